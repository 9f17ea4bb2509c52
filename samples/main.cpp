// Writes the demo's two characters.
#include <fmt/core.h>

#include <cstdio>
#include <exception>

#include "core/files.h"
#include "samples/figure.h"
#include "samples/walk.h"

int main(int argc, char** argv) {
  using namespace understudy;
  if (argc != 2 || argv[1][0] == '-') {
    std::fputs(
        "usage: understudy-samples FOLDER\n"
        "Writes runner.glb, which has a walk, and gardener.glb, which has no motion.\n",
        stderr);
    return 2;
  }
  try {
    const auto write = [&](const char* name, const samples::FigureSpec& spec,
                           const std::vector<Clip>& clips) {
      const std::filesystem::path path = std::filesystem::path(argv[1]) / name;
      write_asset(path, samples::make_figure(spec), clips);
      fmt::print("Wrote {}\n", path_to_utf8(path));
    };
    write("runner.glb", samples::runner_spec(), {samples::make_walk(samples::runner_spec()).clip});
    write("gardener.glb", samples::gardener_spec(), {});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  }
}
