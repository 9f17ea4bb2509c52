#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "formats/common/add_root.h"
#include "formats/gltf/gltf.h"
#include "rig/rig_data.h"
#include "understudy/character.h"
#include "workflow/engines/engines.h"

namespace understudy {
namespace {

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

Character with_added_root(const Character& character, bool is_on_top) {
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

bool has_fit_root(const Character& character, std::optional<int> first_bone) {
  const Mapping& mapping = character.rig.mapping();
  return mapping.root != kNoNode && top_joints(character.asset.skeleton).size() == 1 &&
         first_bone.value_or(mapping.root) == mapping.root;
}

/// Unreal refuses a mesh whose joints lead up to more than one first bone.
bool is_refused_by_unreal(const Character& character, const std::string& extension) {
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
std::string settle_root_for(const Preparation& wanted, Character& character) {
  std::optional<int> first_bone;
  if (wanted.engine == Engine::Unreal) {
    const std::string& extension = wanted.extension;
    if (!wanted.add_root && is_refused_by_unreal(character, extension)) {
      character = with_added_root(character, true);
      return "has several top joints, which Unreal refuses, so a root was put above them";
    }
    first_bone =
        first_bone_in_unreal(character.asset, character.rig.mapping().node(Slot::Hips), extension);
  }
  if (!wanted.add_root) {
    if (first_bone) character.rig = with_unreal_root(character.rig, *first_bone);
  } else if (has_fit_root(character, first_bone)) {
    return fmt::format("has the root joint '{}' already, so none was added",
                       character.asset.skeleton.nodes[character.rig.mapping().root].name);
  } else {
    character = with_added_root(character, first_bone.has_value());
  }
  return {};
}

/// The character's rig, or another with the reference pose that the settings ask for.
Rig posed(const Character& character, const std::string& pose) {
  RigSpec spec = character.rig.spec();
  if (pose.empty() || pose == spec.pose) return character.rig;
  spec.pose = pose;
  Rig rig(character.asset, spec);
  if (character.prepared.engine != Engine::Unreal) return rig;
  return with_unreal_root(rig, first_bone_in_unreal(character.asset, rig.mapping().node(Slot::Hips),
                                                    character.prepared.extension));
}

}  // namespace

Character prepare_character(Character character, const Preparation& preparation) {
  Preparation wanted = preparation;
  const Engine engine = wanted.engine;
  if (wanted.extension.empty())
    wanted.extension = engine_extension(engine, character.asset.file.format);
  check_extension(engine, wanted.extension);
  std::vector<std::string> notes = std::move(character.notes);
  naming_file(path_to_utf8(character.asset.file.path), [&] {
    // A web page brings its own decoders.
    if (type_of_extension(wanted.extension)->format == Format::Gltf && engine != Engine::None &&
        engine != Engine::Web) {
      character.asset.document = gltf::unpacked(character.asset.document);
    }
    if (std::string note = settle_root_for(wanted, character); !note.empty())
      notes.push_back(std::move(note));
  });
  std::ranges::move(engine_notes(engine, character.rig), std::back_inserter(notes));
  character.notes = std::move(notes);
  character.prepared = std::move(wanted);
  return character;
}

Settings default_settings(const Character& target) {
  Settings settings;
  apply_engine_defaults(target.prepared.engine, settings);
  return settings;
}

Retargeted retarget(const Character& source, const Clip& clip, const Character& target,
                    const std::optional<Settings>& settings, const ClipContacts* contacts,
                    int threads) {
  const Engine engine = target.prepared.engine;
  const Settings fitted =
      fitted_settings(engine, target.rig, settings.value_or(default_settings(target)));
  const Retargeter retargeter(posed(source, fitted.source_pose), posed(target, fitted.target_pose),
                              fitted);
  Retargeted result = contacts == nullptr ? retargeter.retarget(clip, threads)
                                          : retargeter.retarget(clip, *contacts, threads);
  result.notes.insert(result.notes.begin(), retargeter.notes().begin(), retargeter.notes().end());
  result.clip.name = engine_name(engine, result.clip.name);
  fit_to_engine(engine, target.rig, fitted, result);
  return result;
}

}  // namespace understudy
