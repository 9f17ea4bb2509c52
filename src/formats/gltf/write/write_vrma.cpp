// VRM Animation: the humanoid bones alone, unrotated in a T-pose that faces +Z.
#include <algorithm>

#include "base/fail.h"
#include "base/slots.h"
#include "base/text.h"
#include "formats/gltf/vrm_face.h"
#include "formats/gltf/write/draft.h"
#include "math/math.h"
#include "retarget/face/hinges.h"
#include "rig/humanoid.h"

namespace understudy::gltf {
namespace {

constexpr auto kPresets = std::to_array<std::string_view>(
    {"happy", "angry", "sad", "relaxed", "surprised", "aa", "ih", "ou", "ee", "oh", "blink",
     "blinkLeft", "blinkRight", "neutral"});

bool is_gaze(const Curve& curve) {
  return curve.name == "lookAtYaw" || curve.name == "lookAtPitch";
}

class Humanoid {
 public:
  explicit Humanoid(const Asset& character)
      : character_(character), rest_(character.skeleton.to_world(character.skeleton.rest_pose())) {
    // The eyes go by lookAt, and the jaw by the vowels.
    std::erase_if(slots_, [](const auto& entry) { return is_face(entry.first); });
    SlotSet present;
    for (const auto& [slot, source] : slots_) present.set(index_of(slot));
    const glm::vec3 left = rest_[slots_.at(Slot::LeftUpperLeg)].translation -
                           rest_[slots_.at(Slot::RightUpperLeg)].translation;
    if (left.x < 0.0F) facing_ = glm::angleAxis(kPi, kUp);  // VRM 0.x.
    for (const auto& [slot, source] : slots_) {
      Node node{.name = std::string(slot_name(slot))};
      glm::vec3 offset = rest_[source].translation;
      if (slot != Slot::Hips) {
        const Slot above = slot_above(slot, present);
        node.parent = skeleton.find(slot_name(above));
        offset -= rest_[slots_.at(above)].translation;
      }
      node.rest.translation = facing_ * offset;
      skeleton.nodes.push_back(std::move(node));
    }
  }

  [[nodiscard]] Clip normalised(const Clip& clip) const {
    Clip result{clip.name, clip.rate, clip.frame_count, std::vector<Track>(skeleton.nodes.size())};
    result.provenance = clip.provenance;
    result.stepped = clip.stepped;
    const bool moves_body = clip.curves.empty() || !std::ranges::all_of(clip.tracks, &Track::empty);
    for (int frame = 0; frame < clip.frame_count && moves_body; ++frame) {
      const Pose world = character_.skeleton.to_world(clip.pose_at(character_.skeleton, frame));
      std::vector<glm::quat> turns;
      for (const auto& [slot, source] : slots_) {
        Track& track = result.tracks[turns.size()];
        const int parent = skeleton.nodes[turns.size()].parent;
        turns.push_back(facing_ * world[source].rotation *
                        glm::conjugate(facing_ * rest_[source].rotation));
        track.rotations.push_back(parent == kNoNode ? turns.back()
                                                    : glm::conjugate(turns[parent]) * turns.back());
        if (parent == kNoNode) track.translations.push_back(facing_ * world[source].translation);
      }
    }
    key_face(clip, result);
    return result;
  }

  /// The bones come first, and then these.
  void add_face_nodes(const Clip& clip) {
    for (const Curve& curve : clip.curves) {
      const std::string name(is_gaze(curve) ? kLookAt : curve.name);
      if (face_nodes.emplace(name, skeleton.size()).second) skeleton.nodes.push_back({name});
    }
  }

  std::map<std::string, int> face_nodes;
  Skeleton skeleton;

 private:
  void key_face(const Clip& clip, Clip& result) const {
    std::vector<Gaze> gazes(clip.frame_count, Gaze(0.0F));
    for (const Curve& curve : clip.curves) {
      for (int frame = 0; frame < clip.frame_count; ++frame) {
        if (is_gaze(curve)) {
          gazes[frame][curve.name == "lookAtYaw" ? 0 : 1] = curve.values[frame];
          continue;
        }
        std::vector<glm::vec3>& places = result.tracks[face_nodes.at(curve.name)].translations;
        places.resize(clip.frame_count);
        places[frame] = {std::clamp(curve.values[frame], 0.0F, 1.0F), 0.0F, 0.0F};
      }
    }
    if (std::ranges::none_of(clip.curves, is_gaze)) return;
    std::ranges::transform(
        gazes, std::back_inserter(result.tracks[face_nodes.at(std::string(kLookAt))].rotations),
        rotation_of);
  }

  const Asset& character_;
  std::map<Slot, int> slots_ = character_.stated_slots;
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
  Humanoid humanoid(character);
  Json extension{{"specVersion", "1.0"}};
  for (int node = 0; node < humanoid.skeleton.size(); ++node)
    extension["humanoid"]["humanBones"][humanoid.skeleton.nodes[node].name]["node"] = node;
  for (const Clip* clip : clips) humanoid.add_face_nodes(*clip);
  for (const auto& [name, node] : humanoid.face_nodes) {
    const char* group = std::ranges::count(kPresets, name) > 0 ? "preset" : "custom";
    (name == kLookAt ? extension[name] : extension["expressions"][group][name])["node"] = node;
  }
  Draft draft = draft_skeleton(humanoid.skeleton);
  draft.append("extensionsUsed", "VRMC_vrm_animation");
  draft.json["extensions"]["VRMC_vrm_animation"] = std::move(extension);
  std::vector<Clip> normalised;
  normalised.reserve(clips.size());
  for (const Clip* clip : clips) normalised.push_back(humanoid.normalised(*clip));
  add_clips(draft, humanoid.skeleton, ClipsToWrite(normalised), report);
  return draft;
}

}  // namespace understudy::gltf
