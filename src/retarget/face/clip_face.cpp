#include "retarget/face/clip_face.h"

#include <algorithm>

#include "base/fail.h"
#include "base/slots.h"
#include "base/text.h"
#include "edit/edits.h"

namespace understudy {
namespace {

/// Weights and turns below these are rounding.
constexpr float kFaintWeight = 1e-4F;
constexpr float kFaintTurn = 0.1F * kDegree;
/// The neck's share of a turn of the head.
constexpr float kNeckShare = 0.4F;

bool is_active(const Curve& curve) {
  return std::ranges::any_of(curve.values,
                             [](float value) { return std::abs(value) > kFaintWeight; });
}

/// A clip's face, to be read frame by frame.
class PlayedFace {
 public:
  PlayedFace(const RigData& rig, const Clip& clip) : rig_(rig), clip_(clip) {
    for (const Curve& curve : clip.curves) names.push_back(curve.name);
    for (std::size_t joint = 0; joint < hinges_.size(); ++joint)
      moving[joint] = turns(hinges_[joint]);
  }

  [[nodiscard]] glm::quat turn_at(const Hinged& hinge, int frame) const {
    return hinge.turn([&](int node) {
      const std::vector<glm::quat>& rotations = clip_.tracks[node].rotations;
      return rotations.empty() ? rig_.skeleton.nodes[node].rest.rotation : rotations[frame];
    });
  }

  /// A joint that stays where the file rests it says nothing, wherever it was bound.
  [[nodiscard]] bool turns(const Hinged& hinge) const {
    return std::ranges::any_of(hinge.nodes(), [&](int node) {
      return std::ranges::any_of(clip_.tracks[node].rotations, [&](const glm::quat& rotation) {
        return differ(rotation, rig_.skeleton.nodes[node].rest.rotation, kFaintTurn);
      });
    });
  }

  /// Calls `take(frame, pose)` for each frame, and returns a curve for each of the shapes.
  template <typename Take>
  std::vector<Curve> play(FaceTransfer& transfer, const Take& take) const {
    std::vector<Curve> curves;
    for (const std::string& shape : transfer.shapes())
      curves.push_back({shape, std::vector<float>(clip_.frame_count)});
    std::vector<float> values(names.size());
    std::vector<float> weights(curves.size());
    for (int frame = 0; frame < clip_.frame_count; ++frame) {
      for (std::size_t curve = 0; curve < values.size(); ++curve)
        values[curve] = clip_.curves[curve].values[frame];
      FaceTurns now;
      for (std::size_t joint = 0; joint < now.size(); ++joint)
        now[joint] = moving[joint] ? turn_at(hinges_[joint], frame) : kIdentity;
      take(frame, transfer.step(values, now, weights));
      for (std::size_t shape = 0; shape < weights.size(); ++shape)
        curves[shape].values[frame] = weights[shape];
    }
    return curves;
  }

  [[nodiscard]] bool is_blank() const { return names.empty() && moving == FaceFlags(); }

  std::vector<std::string> names;
  FaceFlags moving{};

 private:
  const RigData& rig_;
  const Clip& clip_;
  std::array<Hinged, 3> hinges_ = face_hinges(rig_);
};

void key_turns(const Hinged& hinge, std::vector<glm::quat> turns, Clip& clip) {
  for (glm::quat& turn : turns) turn = hinge.local(turn);
  make_continuous(turns);
  // A joint between, such as MMD's for both eyes, would add its namesake's turn.
  for (const int node : hinge.nodes()) clip.tracks[node].rotations.clear();
  clip.tracks[hinge.node()].rotations = std::move(turns);
  clip.tracks[hinge.node()].keys.clear();
}

void key_head(const RigData& rig, std::vector<glm::quat> turns, Clip& clip) {
  const int head = rig.mapping.node(Slot::Head);
  const int neck = rig.mapping.node(Slot::Neck);
  if (head == kNoNode) return;
  if (neck != kNoNode) {
    std::vector<glm::quat> shares;
    for (glm::quat& turn : turns) {
      shares.push_back(glm::slerp(kIdentity, turn, kNeckShare));
      turn = glm::conjugate(shares.back()) * turn;
    }
    key_turns({rig, neck, kNoNode}, std::move(shares), clip);
  }
  key_turns({rig, head, neck}, std::move(turns), clip);
}

Hinged head_on_chest(const RigData& rig) {
  const int neck = rig.mapping.node(Slot::Neck);
  return {rig, rig.mapping.node(Slot::Head),
          neck == kNoNode ? kNoNode : rig.skeleton.nodes[neck].parent};
}

void note_unplaced(const FaceTransfer& transfer, const Clip& clip, Retargeted& result) {
  std::vector<std::string> unplaced;
  for (int curve = 0; curve < std::ssize(clip.curves); ++curve) {
    if (is_active(clip.curves[curve]) && !transfer.places(curve))
      unplaced.push_back(clip.curves[curve].name);
  }
  if (unplaced.empty()) return;
  result.notes.push_back(fmt::format("the character has no shape for {}: {}",
                                     count_of(std::ssize(unplaced), "curve"), list_some(unplaced)));
  result.unplaced_curves = std::move(unplaced);
}

}  // namespace

bool is_face_take(const RigData& rig, const Clip& clip) {
  if (clip.curves.empty() || clip.tracks.size() != rig.skeleton.nodes.size()) return false;
  const int neck =
      rig.mapping.node(rig.mapping.node(Slot::Neck) == kNoNode ? Slot::Head : Slot::Neck);
  for (int node = 0; node < rig.skeleton.size(); ++node) {
    if (!clip.tracks[node].empty() && (neck == kNoNode || !rig.tree.carries(neck, node)))
      return false;
  }
  return true;
}

void transfer_face(const Setup& setup, bool same_skeleton, const Clip& clip, Retargeted& result) {
  const auto& [source, target, settings] = setup;
  const PlayedFace played(source, clip);
  if (settings.face.weight == 0.0F) {
    for (const Slot slot : kFaceSlots) {
      if (target.mapping.node(slot) != kNoNode) result.clip.tracks[target.mapping.node(slot)] = {};
    }
    return;
  }
  if (played.is_blank()) return;
  const std::array<Hinged, 3> hinges = face_hinges(target);
  FaceTransfer transfer({source.face, played.moving}, played.names,
                        {target.face, {bool(hinges[0]), bool(hinges[1]), bool(hinges[2])}},
                        settings);
  std::array<std::vector<glm::quat>, 3> turns;
  std::vector<glm::quat> head;
  std::vector<Curve> curves = played.play(transfer, [&](int /*frame*/, const FacePose& pose) {
    for (std::size_t joint = 0; joint < turns.size(); ++joint)
      turns[joint].push_back(pose.turns[joint]);
    head.push_back(pose.head);
  });
  for (std::size_t shape = 0; shape < curves.size(); ++shape) {
    if (is_active(curves[shape]) || transfer.expressions().is_namesake(shape))
      result.clip.curves.push_back(std::move(curves[shape]));
  }
  const auto is_turned = [](const glm::quat& turn) { return differ(turn, kIdentity, kFaintTurn); };
  for (int joint = 0; joint < std::ssize(turns); ++joint) {
    if (!transfer.drives()[joint]) continue;
    const bool is_copied = same_skeleton && settings.face.weight == 1.0F && played.moving[joint] &&
                           !result.clip.tracks[hinges[joint].node()].empty();
    if (!is_copied && std::ranges::any_of(turns[joint], is_turned))
      key_turns(hinges[joint], std::move(turns[joint]), result.clip);
    if (played.moving[joint])
      std::erase(result.unused_joints, source.mapping.node(kFaceSlots[joint]));
  }
  // A phone on a helmet records no turn, and must not stiffen the neck.
  if (transfer.has_head() && settings.face.head.value_or(result.is_face_alone) &&
      std::ranges::any_of(head, is_turned)) {
    key_head(target, std::move(head), result.clip);
  }
  note_unplaced(transfer, clip, result);
}

FaceData vrm_face(const FaceData& own, VrmGaze gaze) {
  // By the canonical name, if that is another.
  std::map<std::string, std::string> presets{{"eyeBlinkLeft", "blinkLeft"},
                                             {"eyeBlinkRight", "blinkRight"}};
  for (const char* name :
       {"blink", "aa", "ih", "ou", "ee", "oh", "happy", "angry", "sad", "relaxed", "surprised"})
    presets.emplace(name, name);
  std::vector<std::string> names;
  for (const auto& [key, name] : own.is_vrm ? own.stated : presets) {
    const bool is_look = key.starts_with("look") && find_expression(key);
    if (is_look && gaze == VrmGaze::LookAt) continue;
    names.push_back(presets.contains(key) ? presets.at(key) : name);
  }
  FaceSpec table;
  for (const std::string& name : names) table.expressions[name] = {{name}};
  return describe_face(std::move(names), table);
}

std::vector<Curve> vrm_expressions(const RigData& rig, const Clip& clip) {
  const PlayedFace played(rig, clip);
  if (played.is_blank()) return {};
  const FaceData face = vrm_face(rig.face, VrmGaze::LookAt);
  FaceTransfer transfer({rig.face, played.moving}, played.names, {face}, {.same_names = false});
  Curve yaw{"lookAtYaw"};
  Curve pitch{"lookAtPitch"};
  std::vector<Curve> curves = played.play(transfer, [&](int /*frame*/, const FacePose& pose) {
    yaw.values.push_back(pose.look_at.x);
    pitch.values.push_back(pose.look_at.y);
  });
  curves.push_back(std::move(yaw));
  curves.push_back(std::move(pitch));
  std::erase_if(curves, [](const Curve& curve) { return !is_active(curve); });
  return curves;
}

std::vector<Curve> face_as_curves(const RigData& rig, const Clip& clip) {
  const PlayedFace played(rig, clip);
  std::vector<Curve> curves = clip.curves;
  if (played.moving != FaceFlags() || !rig.face.stated.empty()) {
    std::vector<std::string> names = expression_names();
    for (const std::string& name : played.names) {
      if (!find_expression(name) && !rig.face.corrected.contains(name)) names.push_back(name);
    }
    const FaceData face = describe_face(std::move(names));
    FaceTransfer transfer({rig.face, played.moving}, played.names, {face}, {});
    curves = played.play(transfer, [](int /*frame*/, const FacePose& /*pose*/) {});
    std::erase_if(curves, [](const Curve& curve) { return !is_active(curve); });
  }
  return with_head_curves(rig, clip, std::move(curves));
}

std::vector<Curve> with_head_curves(const RigData& rig, const Clip& clip,
                                    std::vector<Curve> curves) {
  const PlayedFace played(rig, clip);
  const Hinged head = head_on_chest(rig);
  if (!played.turns(head)) return curves;
  std::array<Curve, 3> angles{{{"headYaw"}, {"headPitch"}, {"headRoll"}}};
  for (int frame = 0; frame < clip.frame_count; ++frame) {
    const glm::quat turn = played.turn_at(head, frame);
    const Gaze gaze = gaze_of(turn);
    angles[0].values.push_back(gaze.x);
    angles[1].values.push_back(gaze.y);
    angles[2].values.push_back(twist_angle(glm::conjugate(rotation_of(gaze)) * turn, kForward));
  }
  std::erase_if(curves, [&](const Curve& curve) {
    return std::ranges::count(angles, expression_key(curve.name), &Curve::name) > 0;
  });
  std::ranges::move(angles, std::back_inserter(curves));
  return curves;
}

Curve mirrored(Curve curve) {
  const std::string key = expression_key(curve.name);
  const std::string other = other_side_name(curve.name);
  // MMD's wink has no side in its name, and MetaHuman's quarters of the lips have one too many.
  curve.name = expression_key(other) == other_side_name(key) ? other : other_side_name(key);
  if (key == "headYaw" || key == "headRoll" || key == "lookAtYaw") {
    for (float& value : curve.values) value = -value;
  }
  return curve;
}

}  // namespace understudy
