// VRM Animation: the humanoid bones alone, unrotated in a T-pose that faces +Z.
#include <algorithm>

#include "base/fail.h"
#include "base/slots.h"
#include "base/text.h"
#include "formats/gltf/write/draft.h"
#include "math/math.h"

namespace understudy::gltf {
namespace {

bool is_required(Slot slot) {
  constexpr std::array kOptional{Slot::Chest,        Slot::UpperChest,    Slot::Neck,
                                 Slot::LeftShoulder, Slot::RightShoulder, Slot::LeftToes,
                                 Slot::RightToes};
  return !is_finger(slot) && std::ranges::count(kOptional, slot) == 0;
}

/// Not for the hips.
Slot slot_above(Slot slot) {
  const Side side = side_of(slot);
  if (slot == on_side(side, Slot::LeftShoulder)) return Slot::UpperChest;
  if (slot == on_side(side, Slot::LeftUpperLeg)) return Slot::Hips;
  const bool knuckle =
      is_finger(slot) && (index_of(slot) - kBodySlotCount) % kFingerJointCount == 0;
  return knuckle ? on_side(side, Slot::LeftHand) : next_slot(slot, -1);
}

class Humanoid {
 public:
  explicit Humanoid(const Asset& character)
      : character_(character), rest_(character.skeleton.to_world(character.skeleton.rest_pose())) {
    const std::map<Slot, int>& slots = character.stated_slots;
    const glm::vec3 left = rest_[slots.at(Slot::LeftUpperLeg)].translation -
                           rest_[slots.at(Slot::RightUpperLeg)].translation;
    if (left.x < 0.0F) facing_ = glm::angleAxis(kPi, kUp);  // VRM 0.x.
    for (const auto& [slot, source] : slots) {
      Node node{.name = std::string(slot_name(slot))};
      glm::vec3 offset = rest_[source].translation;
      if (slot != Slot::Hips) {
        Slot above = slot_above(slot);
        while (!slots.contains(above)) above = slot_above(above);
        node.parent = skeleton.find(slot_name(above));
        offset -= rest_[slots.at(above)].translation;
      }
      node.rest.translation = facing_ * offset;
      skeleton.nodes.push_back(std::move(node));
    }
  }

  [[nodiscard]] Clip normalised(const Clip& clip) const {
    Clip result{clip.name, clip.rate, clip.frame_count, std::vector<Track>(skeleton.nodes.size())};
    result.provenance = clip.provenance;
    result.stepped = clip.stepped;
    for (int frame = 0; frame < clip.frame_count; ++frame) {
      const Pose world = character_.skeleton.to_world(clip.pose_at(character_.skeleton, frame));
      std::vector<glm::quat> turns;
      for (const auto& [slot, source] : character_.stated_slots) {
        Track& track = result.tracks[turns.size()];
        const int parent = skeleton.nodes[turns.size()].parent;
        turns.push_back(facing_ * world[source].rotation *
                        glm::conjugate(facing_ * rest_[source].rotation));
        track.rotations.push_back(parent == kNoNode ? turns.back()
                                                    : glm::conjugate(turns[parent]) * turns.back());
        if (parent == kNoNode) track.translations.push_back(facing_ * world[source].translation);
      }
    }
    return result;
  }

  Skeleton skeleton;

 private:
  const Asset& character_;
  Pose rest_;  ///< World.
  glm::quat facing_ = kIdentity;
};

void check_humanoid(const Asset& character) {
  std::vector<std::string> missing;
  for (int index = 0; index < kSlotCount; ++index) {
    const auto stated = character.stated_slots.find(slot_at(index));
    if (stated == character.stated_slots.end()
            ? is_required(slot_at(index))
            : stated->second < 0 || stated->second >= character.skeleton.size()) {
      missing.emplace_back(slot_name(slot_at(index)));
    }
  }
  if (missing.empty()) return;
  fail(ErrorKind::Unusable, "VRM Animation needs a humanoid, and this one lacks {}; use .glb",
       list_some(missing));
}

}  // namespace

Draft draft_vrma(const Asset& character, const ClipsToWrite& given, WriteReport& report) {
  const std::vector<const Clip*> clips = given.all();
  check_humanoid(character);
  if (clips.empty()) fail(ErrorKind::Unusable, "VRM Animation needs a clip, and there is none");
  if (clips.size() > 1) {
    report.warnings.push_back(fmt::format(
        "VRM players take only the first of the {} clips; write to a folder for a file each",
        clips.size()));
  }
  if (!std::ranges::all_of(clips, [&](const Clip* clip) { return given.curves(*clip).empty(); })) {
    report.warnings.emplace_back("not carried over: blend-shape curves");
  }
  const Humanoid humanoid(character);
  Draft draft = draft_skeleton(humanoid.skeleton);
  Json bones;
  for (const Node& node : humanoid.skeleton.nodes) {
    const std::size_t index = bones.size();
    bones[node.name]["node"] = index;
  }
  draft.append("extensionsUsed", "VRMC_vrm_animation");
  draft.json["extensions"]["VRMC_vrm_animation"] = {{"specVersion", "1.0"},
                                                    {"humanoid", {{"humanBones", bones}}}};
  std::vector<Clip> normalised;
  normalised.reserve(clips.size());
  for (const Clip* clip : clips) normalised.push_back(humanoid.normalised(*clip));
  add_clips(draft, humanoid.skeleton, ClipsToWrite(normalised), report);
  return draft;
}

}  // namespace understudy::gltf
