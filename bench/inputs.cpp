#include "inputs.h"

#include <random>

#include "formats/io/files.h"
#include "samples/figure.h"
#include "samples/walk.h"

namespace understudy::bench {
namespace fs = std::filesystem;
namespace {

struct Scratch {
  fs::path folder =
      fs::temp_directory_path() / ("understudy-bench-" + std::to_string(std::random_device()()));

  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }
};

fs::path real_or_generated(const fs::path& real, bool with_walk) {
  if (fs::exists(real)) return real;
  fs::path path = scratch_file(with_walk ? "generated-walk" : "generated-character");
  path.replace_extension(real.extension() == ".bvh" ? ".bvh" : ".glb");
  if (fs::exists(path)) return path;
  samples::FigureSpec figure = with_walk ? samples::runner_spec() : samples::gardener_spec();
  figure.mesh = !with_walk;
  std::vector<Clip> clips;
  if (with_walk) clips.push_back(samples::make_walk(figure, {.cycles = 30}).clip);
  write_asset(path, samples::make_figure(figure), clips);
  return path;
}

}  // namespace

fs::path shared_file(const std::string& relative) {
  return path_from_utf8(UNDERSTUDY_SHARED_DIR) / relative;
}

fs::path scratch_file(const std::string& name) {
  static const Scratch kScratch;
  return kScratch.folder / name;
}

fs::path clip_file(const std::string& name) {
  return real_or_generated(shared_file("corpus/clips/" + name), true);
}

fs::path character_file(const std::string& name) {
  return real_or_generated(shared_file("corpus/characters/" + name), false);
}

}  // namespace understudy::bench
