// The mapper on the largest common skeleton.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "formats/io/files.h"
#include "inputs.h"
#include "rig/mapping/mapper.h"
#include "samples/figure.h"
#include "understudy/rig.h"

namespace understudy::bench {
namespace {

struct PlacedSkeleton {
  std::string label;
  Skeleton skeleton;
  std::vector<glm::vec3> positions;
};

/// A generated figure, with corrective joints added until it has as many as MetaHuman's body.
PlacedSkeleton crowded_figure() {
  constexpr int kJoints = 342;
  PlacedSkeleton placed{"generated", samples::make_figure(samples::gardener_spec()).skeleton};
  std::vector<Node>& nodes = placed.skeleton.nodes;
  for (int parent = 1; std::ssize(nodes) < kJoints; ++parent) {
    nodes.push_back({nodes[parent].name + "_bulge", parent, {.translation = {0.0F, 0.01F, 0.02F}}});
  }
  for (const Transform& joint : placed.skeleton.to_world(placed.skeleton.rest_pose())) {
    placed.positions.push_back(joint.translation);
  }
  return placed;
}

PlacedSkeleton metahuman_body() {
  const std::filesystem::path path = shared_file("rigs/metahuman_body.json");
  if (!std::filesystem::exists(path)) return crowded_figure();
  PlacedSkeleton placed{"MetaHuman body"};
  const auto rig = nlohmann::json::parse(read_file(path));
  for (const auto& joint : rig["joints"]) {
    placed.skeleton.nodes.push_back({.name = joint["name"], .parent = joint["parent"]});
    const auto& at = joint["position"];
    placed.positions.emplace_back(at[0].get<float>(), at[1].get<float>(), at[2].get<float>());
  }
  return placed;
}

void map_joints(benchmark::State& state, bool with_names) {
  PlacedSkeleton placed = metahuman_body();
  for (Node& node : placed.skeleton.nodes) {
    if (!with_names) node.name.clear();
  }
  for ([[maybe_unused]] const auto round : state) {
    const Mapping mapping = map_skeleton({placed.skeleton, placed.positions});
    if (mapping.node(Slot::LeftHand) == kNoNode) state.SkipWithError("the hand was not found");
  }
  state.SetLabel(fmt::format("{}, {} joints", placed.label, placed.skeleton.size()));
}

/// The mapping, the reference pose and the shape.
void describe_rig(benchmark::State& state) {
  const PlacedSkeleton placed = metahuman_body();
  Asset asset{.skeleton = placed.skeleton};
  for (int node = 0; node < asset.skeleton.size(); ++node) {
    Node& joint = asset.skeleton.nodes[node];
    joint.rest = {placed.positions[node] -
                  (joint.parent == kNoNode ? glm::vec3(0.0F) : placed.positions[joint.parent])};
  }
  for ([[maybe_unused]] const auto round : state) benchmark::DoNotOptimize(Rig(asset));
  state.SetLabel(fmt::format("{}, {} joints", placed.label, placed.skeleton.size()));
}
BENCHMARK(describe_rig)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(map_joints, named, true)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(map_joints, nameless, false)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace understudy::bench
