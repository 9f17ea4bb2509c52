// Finds when the body rests on the floor or a seat, and its hands on it, each other or a prop.

#include "math/statistics.h"
#include "retarget/kernels/tracking.h"
#include "retarget/scene/scene.h"
#include "retarget/scene/touch_evidence.h"
#include "retarget/stretches.h"

namespace understudy {

namespace {

/// A touch lasts while the evidence is above the first, and must reach the second.
constexpr float kSomeEvidence = 0.3F;
constexpr float kEnoughEvidence = 0.5F;
/// Seconds to either side over which a hand's speed is taken.
constexpr float kSpeedSeconds = 0.1F;

// In leg lengths and seconds.
constexpr float kLowestSeat = 0.2F;
constexpr float kHighestSeat = 0.8F;
constexpr float kSeatedSpeed = 0.15F;
constexpr float kSteepestThigh = 0.6F;  ///< A sine.
constexpr float kShortestSitting = 0.4F;
/// How far beside its feet a body's weight must be for it to need a seat.
constexpr float kOffBalance = 0.22F;

constexpr float kWidestGrip = 0.7F;
constexpr float kGripSeconds = 0.3F;
/// Two hands hold one thing if they go this many times as far as they move against each other.
constexpr float kLeastRigidity = 3.0F;
constexpr float kLeastGripTravel = 0.004F;

class TouchDetector {
 public:
  TouchDetector(const RigData& rig, const Motion& motion)
      : rig_(rig), motion_(motion), count_(motion.frame_count()) {}

  std::vector<Touch> run() && {
    for (const BodyPart part : kRestingParts) {
      if (!motion_.ground.exists || joint_of(rig_, part) == kNoNode) continue;
      add({part, Support::Floor}, [&](int frame) { return pose(frame).on_floor(part); });
    }
    if (motion_.ground.exists && joint_of(rig_, BodyPart::Pelvis) != kNoNode) add_seats();
    const auto left = find_arm(rig_.mapping, Side::Left);
    const auto right = find_arm(rig_.mapping, Side::Right);
    for (const std::optional<Limb>& arm : {left, right}) {
      if (arm) add_hand_on_body(*arm);
    }
    if (left && right) {
      add({BodyPart::LeftHand, Support::Body, BodyPart::RightHand},
          [&](int frame) { return pose(frame).hands_meet(); });
      add_grips(*left, *right);
    }
    std::ranges::stable_sort(touches_, {}, &Touch::first);
    return std::move(touches_);
  }

 private:
  [[nodiscard]] SourcePose pose(int frame) const {
    return {rig_, motion_.source[frame], {&motion_.source_fingers, frame}};
  }

  /// The frames `seconds` before and after, within the motion.
  [[nodiscard]] Span around(int frame, float seconds) const {
    const int reach = std::max(1, static_cast<int>(seconds * motion_.per_second()));
    return {std::max(frame - reach, 0), std::min(frame + reach, count_ - 1)};
  }
  [[nodiscard]] float speed_of(const Span& span, const auto& position) const {
    return glm::distance(position(span.first), position(span.last)) * motion_.per_second() /
           static_cast<float>(std::max(span.size() - 1, 1));
  }

  void add(Touch touch, const auto& evidence_at, float shortest_seconds = 0.0F) {
    const Span& own = motion_.own;
    std::vector<float> evidence(own.size());
    each_stretch(own.size(), motion_.scheduler, [&](Span frames) {
      for (int frame = frames.first; frame <= frames.last; ++frame) {
        const float value = evidence_at(own.first + frame);
        evidence[frame] = value > kSomeEvidence ? value : 0.0F;
      }
    });
    for (const Span& run : runs_of(evidence)) {
      const float most = std::ranges::max(std::span(evidence).subspan(run.first, run.size()));
      const bool is_brief =
          run.size() < std::min<float>(shortest_seconds * motion_.per_second(), own.size());
      if (most < kEnoughEvidence || is_brief) continue;
      touch.first = run.first;
      touch.last = run.last;
      touch.confidence = std::round(100.0F * most) / 100.0F;
      touches_.push_back(touch);
    }
  }

  /// A body that keeps still with its weight beside its feet, and does not fall, sits.
  void add_seats() {
    const std::size_t first = touches_.size();
    const auto hips = [&](int frame) { return hip_centre(rig_.mapping, motion_.source[frame]); };
    const auto evidence = [&](int frame) {
      const float height = (hips(frame).y - rig_.shape.floor) / rig_.size;
      if (height < kLowestSeat || height > kHighestSeat || motion_.soles.size() != 2) return 0.0F;
      if (speed_of(around(frame, kSpeedSeconds), hips) > kSeatedSpeed * rig_.size) return 0.0F;
      const SourcePose now = pose(frame);
      for (const BodyPart part : kRestingParts) {
        if (joint_of(rig_, part) != kNoNode && now.on_floor(part) > kEnoughEvidence) return 0.0F;
      }
      for (const Foot& foot : rig_.shape.feet) {
        const glm::vec3 thigh =
            offset_between(now.world(), foot.bones.front(), foot.bones[foot.bones.size() / 2]);
        if (-thigh.y > kSteepestThigh * glm::length(thigh)) return 0.0F;
      }
      const glm::vec3 left = horizontal(motion_.soles[0][frame].heel);
      const glm::vec3 across = horizontal(motion_.soles[1][frame].heel) - left;
      const glm::vec3 weight = horizontal(centre_of_mass(rig_, now.world())) - left;
      const float share = glm::dot(weight, across) / (glm::dot(across, across) + 1e-12F);
      const float off = glm::distance(weight, across * std::clamp(share, 0.0F, 1.0F));
      return smoothstep(0.5F * kOffBalance, 1.5F * kOffBalance, off / rig_.size);
    };
    add({BodyPart::Pelvis, Support::Seat}, evidence, kShortestSitting);
    for (Touch& seat : std::span(touches_).subspan(first)) {
      const FrameView middle = motion_.source[motion_.own.first + ((seat.first + seat.last) / 2)];
      const Transform pelvis = middle[joint_of(rig_, BodyPart::Pelvis)];
      seat.height =
          rig_.true_scale * (underside(rig_, BodyPart::Pelvis, {}, pelvis).y - rig_.shape.floor);
    }
  }

  void add_hand_on_body(const Limb& arm) {
    std::vector<float> placed(count_);
    std::vector<glm::vec3> palms(count_);
    for (int frame = motion_.own.first; frame <= motion_.own.last; ++frame) {
      placed[frame] = pose(frame).is_placed(arm);
      palms[frame] = pose(frame).palm(arm.side);
    }
    for (const BodyPart name : touched_parts(arm.side)) {
      if (!rig_.shape.part(name)) continue;
      const auto palm = [&](int frame) {
        return pose(frame).part(name).to_hull(pose(frame).palm(arm.side));
      };
      add(
          {on_side(arm.side, BodyPart::LeftHand), Support::Body, name},
          [&](int frame) {
            if (placed[frame] <= kSomeEvidence) return 0.0F;
            const SourcePose now = pose(frame);
            if (!now.is_near(palms[frame], arm.side, name)) return 0.0F;
            return placed[frame] * now.on_body(arm.side, now.part(name),
                                               speed_of(around(frame, kSpeedSeconds), palm));
          },
          kSpeedSeconds);
    }
  }

  void add_grips(const Limb& left, const Limb& right) {
    const auto evidence = [&](int frame) {
      const SourcePose now = pose(frame);
      if (glm::distance(now.palm(Side::Left), now.palm(Side::Right)) > kWidestGrip * rig_.size)
        return 0.0F;
      const auto in_right_hand = [&](int at) {
        const Transform hand = motion_.source[at][right.end];
        return glm::conjugate(hand.rotation) * (pose(at).palm(Side::Left) - hand.translation);
      };
      const auto [before, after] = around(frame, kGripSeconds);
      float travel = 0.0F;
      float play = kLeastGripTravel * rig_.size / kLeastRigidity;
      for (const int other : {before, after}) {
        travel += glm::distance(pose(other).palm(Side::Left), now.palm(Side::Left));
        play += glm::distance(in_right_hand(other), in_right_hand(frame));
      }
      if (travel < kLeastRigidity * play) return 0.0F;
      // Hands that ride on a walking body go far too, so they must move against the chest.
      const auto from_shoulder = [&](int at) {
        return pose(at).palm(Side::Left) - motion_.source[at][left.upper].translation;
      };
      const float own = glm::distance(from_shoulder(before), from_shoulder(frame)) +
                        glm::distance(from_shoulder(after), from_shoulder(frame));
      return now.is_placed(left) * now.is_placed(right) *
             smoothstep(1.0F, kLeastRigidity, own / play);
    };
    add({BodyPart::LeftHand, Support::Prop}, evidence, kGripSeconds);
  }

  const RigData& rig_;
  const Motion& motion_;
  int count_;
  std::vector<Touch> touches_;
};

}  // namespace

std::vector<Touch> detect_touches(const RigData& source, const Motion& motion) {
  if (source.mapping.plan != BodyPlan::Biped) return {};
  return TouchDetector(source, motion).run();
}

}  // namespace understudy
