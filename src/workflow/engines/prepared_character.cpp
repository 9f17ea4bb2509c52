#include "workflow/engines/prepared_character.h"

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "formats/common/add_root.h"
#include "formats/gltf/gltf.h"
#include "formats/io/files.h"
#include "rig/joint_names.h"
#include "rig/rig_data.h"
#include "workflow/outputs.h"

namespace understudy {
namespace {

int count_top_joints(const Skeleton& skeleton) {
  std::vector<bool> below_joint(skeleton.size(), false);
  int count = 0;
  for (int node = 0; node < skeleton.size(); ++node) {
    const int parent = skeleton.nodes[node].parent;
    below_joint[node] =
        parent != kNoNode && (skeleton.nodes[parent].is_joint || below_joint[parent]);
    if (skeleton.nodes[node].is_joint && !below_joint[node]) ++count;
  }
  return count;
}

/// `spec` for the same skeleton with a joint put in at `root`: labels such as "#12" move up.
RigSpec with_new_root(RigSpec spec, const Skeleton& skeleton, int root) {
  const auto moved = [root](const std::string& label) {
    const auto index = label.starts_with('#') ? parse_number(label.substr(1)) : std::nullopt;
    return index && *index >= root ? fmt::format("#{:.0f}", *index + 1.0) : label;
  };
  for (auto& [slot, label] : spec.slots) label = moved(label);
  for (ChainSpec& chain : spec.chains) {
    std::ranges::transform(chain.joints, chain.joints.begin(), moved);
  }
  for (auto& [name, pose] : spec.poses) {
    std::map<std::string, glm::vec3> offsets;
    for (const auto& [label, turn] : pose.offsets) offsets[moved(label)] = turn;
    pose.offsets = std::move(offsets);
  }
  spec.root = joint_label(skeleton, root);
  return spec;
}

RiggedAsset with_added_root(const RiggedAsset& character, bool is_on_top) {
  const RigData& data = RigData::of(character.rig);
  Asset rooted =
      add_root(character.asset, data.mapping.node(Slot::Hips), {is_on_top, data.bystanders});
  const std::vector<Node>& nodes = rooted.skeleton.nodes;
  const auto is_new = [&](const Node& node) { return data.skeleton.find(node.name) == kNoNode; };
  const int root = static_cast<int>(std::ranges::find_if(nodes, is_new) - nodes.begin());
  Rig rig(rooted, with_new_root(data.spec, rooted.skeleton, root));
  return {std::move(rooted), std::move(rig)};
}

/// `first_bone` carries the travel, if it stands on the floor.
Rig with_unreal_root(const Rig& rig, int first_bone) {
  const RigData& data = RigData::of(rig);
  if (first_bone == data.mapping.root || first_bone == data.mapping.node(Slot::Hips) ||
      !data.is_near_floor(first_bone)) {
    return rig;
  }
  return RigData::changed(rig, [&](RigData& changed) { changed.mapping.root = first_bone; });
}

bool has_fit_root(const RiggedAsset& character, std::optional<int> first_bone) {
  const Mapping& mapping = character.rig.mapping();
  return mapping.root != kNoNode && count_top_joints(character.asset.skeleton) == 1 &&
         first_bone.value_or(mapping.root) == mapping.root;
}

/// Unreal refuses a mesh whose joints lead up to more than one first bone.
bool is_refused_by_unreal(const RiggedAsset& character, const std::string& extension) {
  const std::vector<bool>& bystanders = RigData::of(character.rig).bystanders;
  std::set<int> first_bones;
  for (const Skin& skin : character.asset.skins) {
    for (const int joint : skin.joints) {
      if (skin.rigid || bystanders[joint]) continue;
      first_bones.insert(first_bone_in_unreal(character.asset, joint, extension));
    }
  }
  return first_bones.size() > 1;
}

/// Returns what the user should know of the root, if anything.
std::string settle_root_for(const Job& job, RiggedAsset& character) {
  std::optional<int> first_bone;
  if (job.engine == Engine::Unreal) {
    const std::string extension = extension_for(job, character.asset);
    if (!job.add_root && is_refused_by_unreal(character, extension)) {
      character = with_added_root(character, true);
      return "has several top joints, which Unreal refuses, so a root was put above them";
    }
    first_bone =
        first_bone_in_unreal(character.asset, character.rig.mapping().node(Slot::Hips), extension);
  }
  if (!job.add_root) {
    if (first_bone) character.rig = with_unreal_root(character.rig, *first_bone);
  } else if (has_fit_root(character, first_bone)) {
    return fmt::format("has the root joint '{}' already, so none was added",
                       character.asset.skeleton.nodes[character.rig.mapping().root].name);
  } else {
    character = with_added_root(character, first_bone.has_value());
  }
  return {};
}

}  // namespace

void check_is_skinned(const Asset& character) {
  const auto refuse = [](const Mesh& mesh) {
    fail(
        ErrorKind::Unusable,
        "its mesh '{}' has no weights, so it would stay behind; bind it to the skeleton and export "
        "it again, or write the clips alone with --no-mesh",
        mesh.name);
  };
  for (const Mesh& mesh : character.meshes) {
    if (mesh.influences.empty() && !mesh.triangles.empty() && !character.skins[mesh.skin].rigid)
      refuse(mesh);
  }
  if (!character.meshes.empty() || !character.document) return;
  // Meshes that follow no joint are read only with the appearance.
  for (const Mesh& mesh : character.document->with_appearance().meshes) refuse(mesh);
}

std::string extension_for(const Job& job, const Asset& character) {
  const std::string stated = stated_extension(job.output, job.format);
  return stated.empty() ? engine_extension(job.engine, character.file.format) : stated;
}

RiggedAsset prepare_character(const Job& job, const std::string& name,
                              std::vector<std::string>& notes) {
  RigChoice choice = job.target_rig;
  choice.pose = job.settings.target_pose;
  RiggedAsset character = load_character(name, choice);
  notes = character.asset.warnings;
  std::ranges::copy(character.rig.notes(), std::back_inserter(notes));
  naming_file(path_to_utf8(character.asset.file.path), [&] {
    const std::string extension = extension_for(job, character.asset);
    const bool is_gltf = extension == ".glb" || extension == ".gltf";
    if (job.meshes && holds_character(extension)) check_is_skinned(character.asset);
    // A web page brings its own decoders.
    if (is_gltf && job.engine != Engine::None && job.engine != Engine::Web) {
      character.asset.document = gltf::unpacked(character.asset.document);
    }
    if (std::string note = settle_root_for(job, character); !note.empty())
      notes.push_back(std::move(note));
  });
  return character;
}

Settings settings_for_character(const Job& job, Settings settings, const Rig& rig) {
  settings.target_pose = job.settings.target_pose;
  settings.rename.clear();  // The job names its clips before they are solved.
  // Clips that travel get a note that names --add-root; the others lose nothing.
  if (job.engine == Engine::Unreal && rig.mapping().root == kNoNode &&
      settings.root.motion == RootMotion::Extract) {
    settings.root.motion = RootMotion::Keep;
  }
  return settings;
}

}  // namespace understudy
