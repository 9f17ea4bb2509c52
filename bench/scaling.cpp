// Runs each stage on a generated character and on one with ten times the frames, joints or
// vertices. It prints a JSON list of the two CPU times and the two peaks of the heap.
#include <fmt/ranges.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <functional>
#include <limits>
#include <new>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "check/metrics/comparison.h"
#include "inputs.h"
#include "samples/walk.h"
#include "understudy/retargeter.h"
#include "workflow/engines/read_back.h"

namespace understudy::bench {
namespace {

/// Counts the bytes that `new` has given out. Each block has its size in front of it.
struct Heap {
  static constexpr std::size_t kPrefix = alignof(std::max_align_t);
  static inline std::size_t held = 0;
  static inline std::size_t peak = 0;
};

struct Size {
  int cycles = 10;  ///< Of a walk.
  int joints = 100;
  int mesh_copies = 1;
};

/// Hangs moving joints on all parts of the body, in chains of three.
void add_joints(Asset& asset, int count) {
  std::vector<Node>& nodes = asset.skeleton.nodes;
  std::vector<Track>& tracks = asset.clips.front().tracks;
  const int own = asset.skeleton.size();
  const Track swing{.rotations = tracks[asset.skeleton.find("calf_l")].rotations};
  for (int node = own; node < count; ++node) {
    const int parent = (node - own) % 3 == 0 ? 1 + (node / 3 % (own - 1)) : node - 1;
    const glm::vec3 offset(0.01F, 0.002F * static_cast<float>(node % 7), 0.02F);
    nodes.push_back({fmt::format("trinket_{}", node), parent, {.translation = offset}});
    tracks.push_back(swing);
  }
}

/// Lays copies of the mesh over it, each a little further out.
void multiply_mesh(Mesh& mesh, int copies) {
  const Mesh one = mesh;
  for (int copy = 1; copy < copies; ++copy) {
    const auto vertices = static_cast<std::uint32_t>(mesh.positions.size());
    const auto influences = static_cast<std::uint32_t>(mesh.influences.size());
    for (std::size_t vertex = 0; vertex < one.positions.size(); ++vertex) {
      mesh.positions.push_back(one.positions[vertex] +
                               one.normals[vertex] * (1e-4F * static_cast<float>(copy)));
      mesh.normals.push_back(one.normals[vertex]);
      mesh.influence_starts.push_back(influences + one.influence_starts[vertex + 1]);
    }
    mesh.influences.insert(mesh.influences.end(), one.influences.begin(), one.influences.end());
    for (const glm::uvec3& triangle : one.triangles) mesh.triangles.push_back(triangle + vertices);
  }
  mesh.surfaces = {{.triangle_count = static_cast<std::uint32_t>(mesh.triangles.size())}};
}

Asset make_walker(const Size& size) {
  const samples::FigureSpec spec = samples::gardener_spec();
  Asset asset = samples::make_figure(spec);
  asset.clips.push_back(samples::make_walk(spec, {.cycles = size.cycles}).clip);
  add_joints(asset, size.joints);
  for (Mesh& mesh : asset.meshes) multiply_mesh(mesh, size.mesh_copies);
  return asset;
}

/// What the stages work on.
struct Subject {
  Asset walker;
  Rig rig{walker};
  std::string name;
  Asset read_again;

  [[nodiscard]] std::filesystem::path file(const std::string& format) const {
    return scratch_file(name + "." + format);
  }
};

struct Stage {
  std::string name;
  std::function<void(const Subject&)> work;
  std::function<void(Subject&)> prepare = [](Subject&) {};
};

void check(const Subject& subject, bool with_skin) {
  const Playback walk{subject.walker, subject.rig, subject.walker.clips.front()};
  std::ignore = check_motion(walk, walk, {with_skin});
}

/// In an order in which each finds the files that it needs.
std::vector<Stage> list_stages() {
  std::vector<Stage> stages{{"rig set-up", [](const Subject& s) { const Rig again(s.walker); }},
                            {"solving",
                             [](const Subject& s) {
                               std::ignore = Retargeter(s.rig, s.rig).retarget(s.walker.clips[0]);
                             }},
                            {"checking the joints", [](const Subject& s) { check(s, false); }},
                            {"checking the skin", [](const Subject& s) { check(s, true); }}};
  for (const std::string format : {"fbx", "glb", "bvh"}) {
    stages.push_back({"writing " + format, [=](const Subject& s) {
                        write_asset(s.file(format), s.walker, s.walker.clips);
                      }});
    stages.push_back(
        {"reading " + format, [=](const Subject& s) { std::ignore = read_asset(s.file(format)); }});
    if (format == "bvh") continue;
    stages.push_back(
        {"adding a clip to " + format,
         [=](const Subject& s) { write_asset(s.file(format), s.read_again, s.read_again.clips); },
         [=](Subject& s) { s.read_again = read_asset(s.file(format)); }});
    stages.push_back({"reading back " + format,
                      [=](const Subject& s) { read_back(s.file(format), s.rig, s.walker.clips); }});
  }
  return stages;
}

/// The two subjects take turns, so that they meet the same load, and the best round counts.
std::string costs_of(const Stage& stage, std::span<Subject, 2> subjects) {
  constexpr int kMostRounds = 9;
  constexpr std::clock_t kLongest = CLOCKS_PER_SEC / 2;
  std::array<double, 2> seconds{1e9, 1e9};
  std::array<std::size_t, 2> bytes{};
  std::ranges::for_each(subjects, stage.prepare);
  const std::clock_t end = std::clock() + kLongest;
  for (int round = 0; round < kMostRounds && (round < 2 || std::clock() < end); ++round) {
    for (std::size_t at = 0; at < subjects.size(); ++at) {
      const std::size_t held = Heap::peak = Heap::held;
      const std::clock_t start = std::clock();
      stage.work(subjects[at]);
      seconds[at] =
          std::min(seconds[at], static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
      bytes[at] = Heap::peak - held;
    }
  }
  return fmt::format(R"("seconds": {}, "bytes": {})", seconds, bytes);
}

void print_scaling() {
  struct Growth {
    std::string_view of;
    Size small;
    Size large;
  };
  std::vector<std::string> entries;
  for (const Growth& growth : {Growth{"frames", {.cycles = 30}, {.cycles = 300}},
                               Growth{"joints", {.joints = 400}, {.joints = 4000}},
                               Growth{"vertices", {.mesh_copies = 2}, {.mesh_copies = 20}}}) {
    std::array subjects{Subject{.walker = make_walker(growth.small), .name = "small"},
                        Subject{.walker = make_walker(growth.large), .name = "large"}};
    for (const Stage& stage : list_stages()) {
      entries.push_back(fmt::format(R"({{"of": "{}", "stage": "{}", {}}})", growth.of, stage.name,
                                    costs_of(stage, subjects)));
    }
  }
  fmt::print("[{}]\n", fmt::join(entries, ",\n "));
}

}  // namespace
}  // namespace understudy::bench

// NOLINTBEGIN(cppcoreguidelines-no-malloc)
[[gnu::noinline]] void* operator new(std::size_t size) {
  using understudy::bench::Heap;
  auto* const block = static_cast<char*>(std::malloc(size + Heap::kPrefix));
  if (block == nullptr) throw std::bad_alloc();
  std::memcpy(block, &size, sizeof size);
  Heap::peak = std::max(Heap::peak, Heap::held += size);
  return block + Heap::kPrefix;
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
  using understudy::bench::Heap;
  if (memory == nullptr) return;
  char* const block = static_cast<char*>(memory) - Heap::kPrefix;
  std::size_t size = 0;
  std::memcpy(&size, block, sizeof size);
  Heap::held -= size;
  std::free(block);
}
// NOLINTEND(cppcoreguidelines-no-malloc)

void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }

int main() {
#ifdef __GLIBC__
  // Or the small subject would reuse its pages, while the large one got fresh ones in each round.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
#endif
  try {
    understudy::bench::print_scaling();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  }
}
