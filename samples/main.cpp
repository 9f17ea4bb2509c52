// Writes the demo's two characters.
#include <fmt/format.h>

#include <cstdio>
#include <exception>

#include "formats/io/files.h"
#include "samples/demo.h"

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
    for (const auto& path : samples::write_demo(argv[1]))
      fmt::print("Wrote {}\n", path_to_utf8(path));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  }
}
