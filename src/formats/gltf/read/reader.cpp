#include <algorithm>
#include <set>

#include "base/fail.h"
#include "formats/common/bare_vertices.h"
#include "formats/common/stray_weights.h"
#include "formats/gltf/draco.h"
#include "formats/gltf/gltf.h"
#include "formats/gltf/read/parts.h"
#include "formats/gltf/vrm_face.h"
#include "rig/humanoid.h"

namespace understudy::gltf {
namespace {

FileInfo describe(const Value& root, const std::filesystem::path& path, bool binary) {
  FileInfo info{.path = path,
                .format = Format::Gltf,
                .version = binary ? "glTF 2.0 binary" : "glTF 2.0",
                .creator = std::string(root["asset"]["generator"].text())};
  const Value extensions = root["extensions"];
  if (extensions["VRMC_vrm"] || extensions["VRM"]) {
    info.format = Format::Vrm;
    info.version = extensions["VRMC_vrm"] ? "VRM 1.0" : "VRM 0.x";
  } else if (extensions["VRMC_vrm_animation"]) {
    info.version = "VRM Animation 1.0";
  }
  return info;
}

std::vector<std::string> list_blend_shapes(const Value& root) {
  std::vector<std::string> names;
  std::set<std::string> seen_names;
  std::set<std::size_t> seen_meshes;
  for (const Value& node : root["nodes"].items()) {
    if (!node["mesh"] || !seen_meshes.insert(node["mesh"].whole()).second) continue;
    for (std::string& name : morph_names(node["mesh"])) {
      if (seen_names.insert(name).second) names.push_back(std::move(name));
    }
  }
  return names;
}

/// What an Asset cannot hold, apart from the losses of meshes and materials.
Losses find_losses(const Value& root, const NodeTree& tree) {
  constexpr auto kCarried = std::to_array<std::string_view>(
      {"EXT_meshopt_compression", "KHR_meshopt_compression", "KHR_draco_mesh_compression",
       "KHR_mesh_quantization", "KHR_texture_transform", "EXT_texture_webp",
       "KHR_lights_punctual"});
  Losses losses;
  for (const Value& used : root["extensionsUsed"].items()) {
    if (std::ranges::count(kCarried, used.text()) == 0) losses.add("extensions", used.text());
  }
  for (std::size_t index = 0; index < tree.nodes.size(); ++index) {
    const Value node = root["nodes"][index];
    const std::string_view name = node["name"].text();
    if (node["camera"] || node["extensions"]["KHR_lights_punctual"]) {
      losses.add("cameras and lights", name);
    } else if (tree.nodes[index].in_skeleton == kNoNode && !node["mesh"]) {
      losses.add("nodes that are neither joints nor meshes", name);
    } else if (node["extras"]) {
      losses.add("the custom properties of", name);
    }
  }
  return losses;
}

}  // namespace

bool recognises(std::string_view bytes) {
  if (bytes.starts_with(kGlbMagic)) return true;
  // One buffer in 256 opens with a brace too, but no text has zero bytes.
  constexpr std::size_t kStart = 256;
  const std::size_t first = bytes.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos || bytes[first] != '{') return false;
  return bytes.substr(first, kStart).find('\0') == std::string_view::npos;
}

Asset GltfDocument::read(const ReadOptions& options) const {
  Asset asset{.file = describe(root(), path, binary)};
  const NodeTree tree = read_nodes(root(), asset);
  const bool has_face_nodes = !find_face_nodes(root()).empty();
  if (asset.skeleton.nodes.empty() && !options.skeleton_optional && !has_face_nodes) {
    fail(ErrorKind::Unusable,
         "the file has no skeleton; rig the model, or export it with its armature and skinning");
  }
  asset.blend_shapes = list_blend_shapes(root());
  asset.stated_face = read_vrm_face(root());

  Accessors accessors(*this);
  const std::vector<glm::dmat4> bind_frames = read_skins(root(), tree, accessors, asset);
  if (options.meshes && options.appearance) {
    Losses losses = find_losses(root(), tree);
    read_meshes(root(), tree, bind_frames, accessors, &losses, asset);
    losses.report(asset.warnings);
  } else if (options.meshes) {
    read_meshes(root(), tree, bind_frames, accessors, nullptr, asset);
  }
  // The weights in a Draco mesh cannot be mended, so there the joint must follow the body.
  const auto is_draco = [](const Value& used) { return used.text() == kDracoExtension; };
  if (std::ranges::none_of(root()["extensionsUsed"].items(), is_draco)) {
    unbind_neutral_bone(asset);
    unbind_strays(asset);
  }
  read_animations(root(), tree, accessors, options.clips, asset);
  return asset;
}

Asset read(std::string bytes, const std::filesystem::path& path, const ReadOptions& options) {
  const std::shared_ptr<GltfDocument> document =
      open_document(std::move(bytes), path, options.outside_files);
  Asset asset = document->read(options);
  asset.file.path = path;
  if (asset.stated_slots.empty() && !find_face_nodes(document->root()).empty())
    return with_stand_in_body(std::move(asset));
  asset.document = document;
  return asset;
}

}  // namespace understudy::gltf
