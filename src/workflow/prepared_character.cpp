#include "workflow/prepared_character.h"

#include <algorithm>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "formats/add_root.h"
#include "rig/joint_names.h"
#include "rig/rig_data.h"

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

}  // namespace

RiggedAsset prepare_character(const Job& job, const std::string& name,
                              std::vector<std::string>& notes) {
  RigChoice choice = job.target_rig;
  choice.pose = job.settings.target_pose;
  RiggedAsset character = load_character(name, choice);
  notes = character.asset.warnings;
  std::ranges::copy(character.rig.notes(), std::back_inserter(notes));
  if (!job.add_root) return character;

  const Skeleton& skeleton = character.asset.skeleton;
  const Mapping& mapping = character.rig.mapping();
  if (mapping.root != kNoNode && count_top_joints(skeleton) == 1) {
    notes.push_back(fmt::format("has the root joint '{}' already, so none was added",
                                skeleton.nodes[mapping.root].name));
    return character;
  }
  Asset rooted = naming_file(path_to_utf8(character.asset.file.path),
                             [&] { return add_root(character.asset, mapping.node(Slot::Hips)); });
  const auto is_new = [&](const Node& node) { return skeleton.find(node.name) == kNoNode; };
  const std::vector<Node>& nodes = rooted.skeleton.nodes;
  const int root = static_cast<int>(std::ranges::find_if(nodes, is_new) - nodes.begin());
  Rig rig(rooted, with_new_root(RigData::of(character.rig).spec, rooted.skeleton, root));
  return {std::move(rooted), std::move(rig)};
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
