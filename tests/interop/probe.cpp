// Prints, as JSON, where a character's joints and vertices are in memory. No writer has a part in
// this, so it is what the readers of a written file must find. With --play it plays a file as it
// is.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <set>

#include "formats/common/add_root.h"
#include "math/skinning.h"
#include "understudy/retargeter.h"

namespace understudy {
namespace {

std::string to_list(const std::vector<glm::vec3>& points) {
  std::string text;
  for (const glm::vec3& p : points) {
    text += fmt::format("{}[{},{},{}]", text.empty() ? "" : ",", p.x, p.y, p.z);
  }
  return "[" + text + "]";
}

/// As three.js and FBX2glTF load a mesh.
Mesh with_four_weights(Mesh mesh) {
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const std::span own(mesh.influences.begin() + mesh.influence_starts[vertex],
                        mesh.influences.begin() + mesh.influence_starts[vertex + 1]);
    std::ranges::stable_sort(own, std::greater<>(), &Influence::weight);
    float sum = 0.0F;
    for (std::size_t at = 0; at < own.size(); ++at) sum += own[at].weight *= at < 4 ? 1.0F : 0.0F;
    for (Influence& influence : own) influence.weight /= sum;
  }
  return mesh;
}

std::string describe_frame(const Asset& character, const Clip& clip, int frame) {
  const Skeleton& skeleton = character.skeleton;
  const Pose world = skeleton.to_world(clip.pose_at(skeleton, frame));
  std::string joints;
  for (int node = 0; node < skeleton.size(); ++node) {
    if (!skeleton.nodes[node].is_joint) continue;
    const glm::vec3& p = world[node].translation;
    joints += fmt::format("{}\"{}\":[{},{},{}]", joints.empty() ? "" : ",",
                          skeleton.nodes[node].name, p.x, p.y, p.z);
  }
  std::vector<glm::vec3> exact;
  std::vector<glm::vec3> cut;
  for (const Mesh& mesh : character.meshes) {
    const Skin& skin = character.skins[mesh.skin];
    std::ranges::copy(skin_vertices(mesh, skin, world), std::back_inserter(exact));
    std::ranges::copy(skin_vertices(with_four_weights(mesh), skin, world), std::back_inserter(cut));
  }
  return fmt::format(R"({{"seconds":{},"joints":{{{}}},"vertices":{},"four_weights":{}}})",
                     clip.rate.seconds_at(frame), joints, to_list(exact), to_list(cut));
}

/// The first clip: the joints on every frame, and the skin on the middle one.
std::string describe_playback(const Asset& file) {
  const Clip& clip = file.clips.at(0);
  const Skeleton& skeleton = file.skeleton;
  const int skin_frame = clip.frame_count / 2;
  std::vector<std::string> frames;
  std::vector<glm::vec3> vertices;
  for (int frame = 0; frame < clip.frame_count; ++frame) {
    const Pose world = skeleton.to_world(clip.pose_at(skeleton, frame));
    std::vector<glm::vec3> joints;
    for (int node = 0; node < skeleton.size(); ++node) {
      if (skeleton.nodes[node].is_joint) joints.push_back(world[node].translation);
    }
    frames.push_back(to_list(joints));
    if (frame != skin_frame) continue;
    for (const Mesh& mesh : file.meshes) {
      const std::vector<glm::vec3> posed = skin_vertices(mesh, file.skins[mesh.skin], world);
      // Importers drop the vertices that no triangle uses.
      std::set<std::uint32_t> used;
      for (const glm::uvec3& corners : mesh.triangles)
        used.insert({corners.x, corners.y, corners.z});
      for (const std::uint32_t vertex : used) vertices.push_back(posed[vertex]);
    }
  }
  std::vector<std::string> names;
  std::vector<std::string> others;
  for (const Node& node : skeleton.nodes) (node.is_joint ? names : others).push_back(node.name);
  for (const Mesh& mesh : file.meshes) others.push_back(mesh.name);
  return fmt::format(
      R"({{"fps":{},"names":{},"others":{},"joints":[{}],"skin_frame":{},"vertices":{}}})",
      clip.rate.per_second(), nlohmann::json(names).dump(), nlohmann::json(others).dump(),
      fmt::join(frames, ","), skin_frame, to_list(vertices));
}

}  // namespace
}  // namespace understudy

int main(int argc, char** argv) {
  using namespace understudy;
  if (argc != 3 && argc != 4) {
    std::fputs("usage: understudy-probe CLIP CHARACTER [OUTPUT_WITH_ADDED_ROOT] | --play FILE\n",
               stderr);
    return 2;
  }
  try {
    if (std::string_view(argv[1]) == "--play") {
      fmt::print("{}\n", describe_playback(read_asset(argv[2], {.appearance = true})));
      return 0;
    }
    const Asset source = read_asset(argv[1]);
    Asset character = read_asset(argv[2]);
    if (argc == 4) character = add_root(character, Rig(character).mapping().node(Slot::Hips));
    const Clip clip = Retargeter(Rig(source), Rig(character)).retarget(source.clips.back()).clip;
    if (argc == 4) write_asset(argv[3], character, {&clip, 1});
    fmt::print("[{},{}]\n", describe_frame(character, clip, clip.frame_count / 3),
               describe_frame(character, clip, clip.frame_count - 1));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  }
}
