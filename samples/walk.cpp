// The feet are placed first and the legs solved to them, so that a planted point cannot slide.
// A phase counts cycles from a heel strike of the side in question. Angles are in degrees.
#include "samples/walk.h"

#include <algorithm>
#include <limits>
#include <optional>

#include "base/fail.h"
#include "samples/anatomy.h"

namespace understudy::samples {
namespace {

constexpr float kFootFlat = 0.11F;
constexpr float kHeelOff = 0.36F;
constexpr float kToeOff = 0.61F;
constexpr float kUsualStride = 1.5F;
constexpr float kFullestReach = 0.997F;  ///< Of the leg's length, so that the knee never locks.

/// 1 at the phase `peak`, and -1 half a cycle later.
float wave(float phase, float peak) { return std::cos(2.0F * kPi * (phase - peak)); }

float side_phase(Side side, float left_phase) {
  return side == Side::Left ? left_phase : left_phase + 0.5F;
}

/// The cubic from `a` to `b` with the given slopes, for `s` from 0 to 1.
template <typename Value>
Value hermite(const Value& a, const Value& a_slope, const Value& b, const Value& b_slope, float s) {
  return glm::mix(a, b, smoothstep(0.0F, 1.0F, s)) +
         (a_slope * (1.0F - s) - b_slope * s) * s * (1.0F - s);
}

/// The left foot. A positive pitch points it down.
struct FootPose {
  glm::vec3 ankle;
  float pitch = 0.0F;
  float toe_pitch = 0.0F;
};

class Gait {
 public:
  Gait(const FigureSpec& figure, const WalkSpec& spec)
      : body_(make_anatomy(figure)),
        leg_(body_.at.leg_length()),
        stride_(spec.stride * leg_),
        vigour_(spec.stride / kUsualStride),
        arm_spread_(8.0F + (20.0F * std::max(0.0F, figure.proportions.girth - 0.9F))),
        in_place_(spec.in_place) {
    lift_ = highest_lift();
  }

  [[nodiscard]] const Anatomy& body() const { return body_; }
  [[nodiscard]] float stride() const { return stride_; }

  /// The local pose, `phase` cycles after the start.
  [[nodiscard]] Pose pose(float phase) const {
    Turns turns(body_.skeleton.nodes.size());
    const glm::quat chest = turn_trunk(turns, phase);
    for (const Side side : kSides) {
      turn_leg(turns, side, side_phase(side, phase));
      turn_arm(turns, side, side_phase(side, phase), chest);
    }
    return to_pose(turns, phase);
  }

 private:
  /// How far each node has turned from its rest, in world space. Unset ones go with their parent.
  using Turns = std::vector<std::optional<glm::quat>>;

  [[nodiscard]] static glm::quat toe_out() { return turn(kUp, 5.0F); }

  /// The foot rolls about the heel, lies flat, and then rolls about the joint of the toes.
  [[nodiscard]] FootPose stance(float phase) const {
    const float landing = std::max(0.0F, 1.0F - (phase / kFootFlat));
    const float leaving = std::max(0.0F, (phase - kHeelOff) / (kToeOff - kHeelOff));
    const float pitch =
        vigour_ * ((54.0F * leaving * leaving) - (17.0F * smoothstep(0, 1, landing)));
    const glm::vec3& ankle = body_.at.leg[2];
    const glm::vec3 pivot = (pitch < 0.0F ? body_.at.heel : body_.at.leg[3]) - ankle;
    const glm::vec3 flat(0.85F * ankle.x, ankle.y, (0.31F * stride_) - (0.55F * body_.at.leg[3].z));
    return {flat + toe_out() * (pivot - turn(kLeft, pitch) * pivot), pitch, std::min(pitch, 0.0F)};
  }

  [[nodiscard]] FootPose swing(float phase) const {
    constexpr float kStep = 0.01F;
    constexpr float kToSlope = (1.0F - kToeOff) / kStep;
    const float s = (phase - kToeOff) / (1.0F - kToeOff);
    const FootPose from = stance(kToeOff);
    const FootPose before = stance(kToeOff - kStep);
    const FootPose to = stance(0.0F);
    FootPose foot;
    foot.ankle = hermite(from.ankle, (from.ankle - before.ankle) * kToSlope,
                         to.ankle + stride_ * kForward, -0.08F * leg_ * kUp, s);
    foot.ankle.y += 0.6F * body_.at.foot_unit * s * s * (1.0F - s) * (1.0F - s);
    foot.pitch =
        hermite(from.pitch, 0.4F * (from.pitch - before.pitch) * kToSlope, to.pitch, 0.0F, s);
    foot.toe_pitch = foot.pitch - (std::max(foot.pitch, 0.0F) * (1.0F - smoothstep(0.1F, 0.8F, s)));
    return foot;
  }

  /// Seen from a point that travels with the figure.
  [[nodiscard]] FootPose foot(float phase) const {
    phase = glm::fract(phase);
    FootPose pose = phase <= kToeOff ? stance(phase) : swing(phase);
    pose.ankle.z -= phase * stride_;
    return pose;
  }

  /// How the hips have moved and turned from their rest, without the travel.
  [[nodiscard]] Transform pelvis(float phase) const {
    const float bob = 0.018F * vigour_ * vigour_ * wave(2.0F * phase, 0.52F);
    return {.translation = leg_ * glm::vec3(0.022F * wave(phase, 0.28F), bob, 0.0F) + lift_ * kUp,
            .rotation = turn(kUp, -6.0F * vigour_ * wave(phase, 0.0F)) *
                        turn(kForward, 3.0F * wave(phase, 0.2F))};
  }

  [[nodiscard]] glm::vec3 hip_joint(float phase) const {
    return body_.at.hips + transform_point(pelvis(phase), body_.at.leg[0] - body_.at.hips);
  }

  /// The most that the hips can be raised with the legs still reaching the feet.
  [[nodiscard]] float highest_lift() const {
    constexpr int kSamples = 200;
    const float reach = kFullestReach * leg_;
    float lift = std::numeric_limits<float>::max();
    for (int sample = 0; sample < kSamples; ++sample) {
      const float phase = static_cast<float>(sample) / kSamples;
      const glm::vec3 gap = hip_joint(phase) - foot(phase).ankle;
      lift = std::min(lift, std::sqrt((reach * reach) - (gap.x * gap.x) - (gap.z * gap.z)) - gap.y);
    }
    return lift;
  }

  void set(Turns& turns, Side side, Slot left, const glm::quat& left_turn) const {
    const int node = body_.joints.node(on_side(side, left));
    if (node != kNoNode) turns[node] = mirrored(side, left_turn);
  }

  /// Returns the turn of the chest.
  glm::quat turn_trunk(Turns& turns, float phase) const {
    const auto spread = [&](const std::vector<int>& column, const glm::quat& from,
                            const glm::quat& to, std::size_t steps) {
      for (std::size_t i = 0; i < column.size(); ++i) {
        turns[column[i]] = glm::slerp(from, to, (i + 1.0F) / static_cast<float>(steps));
      }
    };
    const FigureJoints& joints = body_.joints;
    const glm::quat hips = pelvis(phase).rotation;
    const glm::quat chest = turn(kUp, 6.0F * vigour_ * wave(phase, 0.02F)) *
                            turn(kForward, -1.5F * wave(phase, 0.22F)) *
                            turn(kLeft, 3.0F + (0.7F * wave(2.0F * phase, 0.2F)));
    const glm::quat head =
        turn(kUp, 1.5F * wave(phase, 0.06F)) * turn(kLeft, 0.8F * wave(2.0F * phase, 0.35F));
    turns[joints.node(Slot::Hips)] = hips;
    spread(joints.spine, hips, chest, joints.spine.size());
    spread(joints.neck, chest, head, joints.neck.size() + 1);
    turns[joints.node(Slot::Head)] = head;
    return chest;
  }

  void turn_leg(Turns& turns, Side side, float phase) const {
    const FootPose goal = foot(phase);
    const glm::vec3 hip = hip_joint(phase);
    const float thigh = body_.at.leg[0].y - body_.at.leg[1].y;
    const float shin = leg_ - thigh;
    const float reach = glm::distance(hip, goal.ankle);
    const glm::vec3 along = (goal.ankle - hip) / reach;
    const glm::vec3 hinge = glm::normalize(glm::cross(toe_out() * kForward, along));
    const float down = ((thigh * thigh) - (shin * shin) + (reach * reach)) / (2.0F * reach);
    const float out = std::sqrt(std::max(0.0F, (thigh * thigh) - (down * down)));
    const glm::vec3 knee = hip + along * down + glm::cross(along, hinge) * out;
    const glm::quat from_rest = glm::conjugate(frame_from(-kUp, kLeft));
    set(turns, side, Slot::LeftUpperLeg, frame_from(knee - hip, hinge) * from_rest);
    set(turns, side, Slot::LeftLowerLeg, frame_from(goal.ankle - knee, hinge) * from_rest);
    set(turns, side, Slot::LeftFoot, toe_out() * turn(kLeft, goal.pitch));
    set(turns, side, Slot::LeftToes, toe_out() * turn(kLeft, goal.toe_pitch));
  }

  /// Works on the left arm in a T-pose, so that every rest pose gives the same motion.
  void turn_arm(Turns& turns, Side side, float phase, const glm::quat& chest) const {
    const glm::quat to_t_pose = glm::conjugate(body_.at.arm_drop);
    const glm::quat base = mirrored(side, chest);
    const float back = vigour_ * wave(phase, 0.02F);
    const glm::quat upper = base * turn(kLeft, 2.0F + (16.0F * back)) *
                            turn(kForward, arm_spread_ - 90.0F) * turn(kLeft, 8.0F);
    const glm::quat lower = upper * turn(kUp, -24.0F + (11.0F * vigour_ * wave(phase, 0.08F)));
    const float roll = 10.0F - (6.0F * wave(phase, 0.1F));
    const glm::quat hand =
        lower * turn(kLeft, roll) * turn(kUp, 5.0F * wave(phase, 0.16F)) * turn(kForward, -5.0F);
    set(turns, side, Slot::LeftShoulder, base * turn(kUp, 2.5F * back) * turn(kForward, -5.0F));
    set(turns, side, Slot::LeftUpperArm, upper * to_t_pose);
    set(turns, side, Slot::LeftLowerArm, lower * to_t_pose);
    set(turns, side, Slot::LeftHand, hand * to_t_pose);
    for (const TwistJoint& twist : body_.joints.twists) {
      if (twist.segment != on_side(side, Slot::LeftLowerArm)) continue;
      turns[twist.node] = mirrored(side, lower * turn(kLeft, 0.5F * roll) * to_t_pose);
    }
    curl_fingers(turns, side, phase, hand * to_t_pose);
  }

  void curl_fingers(Turns& turns, Side side, float phase, const glm::quat& hand) const {
    for (int finger = 0; finger < kFingerCount; ++finger) {
      const auto& points = body_.at.fingers[finger];
      const glm::vec3 inward =
          body_.at.arm_drop * (finger == 0 ? glm::vec3(0.5F, -0.6F, -0.6F) : -kUp);
      const glm::vec3 hinge = glm::normalize(glm::cross(points[1] - points[0], inward));
      const float curl = 12.0F + (3.5F * static_cast<float>(finger)) + (4.0F * wave(phase, 0.65F));
      for (int joint = 0; joint < kFingerJointCount; ++joint) {
        set(turns, side, finger_slot(Side::Left, finger, joint),
            hand * turn(hinge, curl * static_cast<float>(joint + 1)));
      }
    }
  }

  [[nodiscard]] Pose to_pose(const Turns& turns, float phase) const {
    const FigureJoints& joints = body_.joints;
    const glm::vec3 travel = (in_place_ ? 0.0F : phase * stride_) * kForward;
    Pose local = body_.skeleton.rest_pose();
    Pose world(local.size());
    for (int node = 0; node < body_.skeleton.size(); ++node) {
      const int parent = body_.skeleton.nodes[node].parent;
      const Transform above = parent == kNoNode ? Transform{} : world[parent];
      Transform& placed = world[node] = compose(above, local[node]);
      if (turns[node]) placed.rotation = *turns[node] * body_.world[node].rotation;
      if (node == joints.root) placed.translation = travel;
      if (node == joints.node(Slot::Hips)) {
        placed.translation = body_.at.hips + pelvis(phase).translation + travel;
      }
      const auto follower = std::ranges::find(joints.followers, node, &Follower::node);
      if (follower != joints.followers.end()) placed = world[follower->leader];
      local[node] = relative_to(above, placed);
    }
    return local;
  }

  Anatomy body_;
  float leg_;     ///< Metres.
  float stride_;  ///< Metres.
  float vigour_;  ///< 1 at the usual stride.
  float arm_spread_;
  bool in_place_;
  float lift_ = 0.0F;  ///< Metres that the hips are above their rest, on average.
};

Clip sample_clip(const Gait& gait, const WalkSpec& spec, int cycle_frames) {
  const FigureJoints& joints = gait.body().joints;
  std::vector<int> moving{joints.node(Slot::Hips)};
  if (joints.root != kNoNode) moving.push_back(joints.root);
  for (const Follower& follower : joints.followers) moving.push_back(follower.node);

  Clip clip{.name = "walk", .rate = spec.rate, .frame_count = (spec.cycles * cycle_frames) + 1};
  clip.tracks.resize(gait.body().skeleton.nodes.size());
  for (int frame = 0; frame < clip.frame_count; ++frame) {
    const Pose pose = gait.pose(static_cast<float>(frame) / static_cast<float>(cycle_frames));
    for (std::size_t node = 0; node < pose.size(); ++node) {
      clip.tracks[node].rotations.push_back(pose[node].rotation);
    }
    for (const int node : moving) clip.tracks[node].translations.push_back(pose[node].translation);
  }
  for (Track& track : clip.tracks) make_continuous(track.rotations);
  return clip;
}

void add_contacts(Walk& walk, const Anatomy& body, Side side, FootPart part, int cycle_frames) {
  const bool heel = part == FootPart::Heel;
  const int node = body.joints.node(on_side(side, heel ? Slot::LeftFoot : Slot::LeftToes));
  const glm::vec3 on_floor = mirrored(side, heel ? body.at.heel : reject(body.at.leg[3], kUp));
  const glm::vec3 point = relative_to(body.world[node], {.translation = on_floor}).translation;
  bool was_down = false;
  for (int frame = 0; frame < walk.clip.frame_count; ++frame) {
    const float phase =
        glm::fract(side_phase(side, static_cast<float>(frame) / static_cast<float>(cycle_frames)));
    const bool down = heel ? phase <= kHeelOff : phase >= kFootFlat && phase <= kToeOff;
    if (down && !was_down) walk.contacts.push_back({side, part, frame, frame, node, point});
    if (down) walk.contacts.back().last_frame = frame;
    was_down = down;
  }
}

}  // namespace

Walk make_walk(const FigureSpec& figure, const WalkSpec& spec) {
  const auto cycle_frames =
      static_cast<int>(std::lround(spec.cycle_seconds * spec.rate.per_second()));
  if (spec.cycles < 1 || cycle_frames < 4 || spec.stride <= 0.0F || spec.stride > 2.0F) {
    fail(ErrorKind::Usage, "a walk needs a cycle of four frames or more, and a stride up to 2");
  }
  const Gait gait(figure, spec);
  Walk walk{.clip = sample_clip(gait, spec, cycle_frames),
            .speed = gait.stride() / static_cast<float>(spec.rate.seconds_at(cycle_frames))};
  for (const Side side : kSides) {
    for (const FootPart part : {FootPart::Heel, FootPart::Ball}) {
      add_contacts(walk, gait.body(), side, part, cycle_frames);
    }
  }
  return walk;
}

}  // namespace understudy::samples
