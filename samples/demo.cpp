#include "samples/demo.h"

#include "samples/figure.h"
#include "samples/walk.h"

namespace understudy::samples {

std::vector<std::filesystem::path> write_demo(const std::filesystem::path& folder) {
  std::vector files{folder / "runner.glb", folder / "gardener.glb"};
  const Clip walk = make_walk(runner_spec()).clip;
  write_asset(files[0], make_figure(runner_spec()), {&walk, 1});
  write_asset(files[1], make_figure(gardener_spec()), {});
  return files;
}

}  // namespace understudy::samples
