// Writes the demo's two characters.
#include <fmt/format.h>

#include <cstdio>
#include <exception>

#include "formats/io/files.h"
#include "samples/demo.h"
#include "samples/files.h"

int main(int argc, char** argv) {
  using namespace understudy;
  const bool all = argc == 3 && std::string_view(argv[2]) == "--all";
  if ((argc != 2 && !all) || argv[1][0] == '-') {
    std::fputs(
        "usage: understudy-samples FOLDER [--all]\n"
        "Writes runner.glb, which has a walk, and gardener.glb, which has no motion.\n"
        "With --all, also model.pmx, and body.asf with bow.amc, for the tests.\n",
        stderr);
    return 2;
  }
  try {
    for (const auto& path : samples::write_demo(argv[1]))
      fmt::print("Wrote {}\n", path_to_utf8(path));
    if (!all) return 0;
    const std::filesystem::path folder = argv[1];
    write_file(folder / "model.pmx", samples::pmx_file(samples::whole_body()));
    write_file(folder / "body.asf", samples::asf_body_file());
    write_file(folder / "bow.amc", samples::amc_body_file());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  }
}
