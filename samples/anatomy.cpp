#include "samples/anatomy.h"

#include <random>
#include <utility>

#include "base/fail.h"
#include "samples/names.h"

namespace understudy::samples {
namespace {

/// A left finger of the average adult in a T-pose, from the wrist.
struct FingerShape {
  glm::vec3 base;
  glm::vec3 direction;
  std::array<float, kFingerJointCount> lengths;
};

const std::array<FingerShape, kFingerCount> kFingerShapes{{
    {{0.024F, -0.008F, 0.020F}, {0.68F, -0.25F, 0.69F}, {0.040F, 0.031F, 0.026F}},
    {{0.090F, 0.0F, 0.031F}, {1.0F, 0.0F, 0.14F}, {0.038F, 0.024F, 0.021F}},
    {{0.094F, 0.0F, 0.009F}, {1.0F, 0.0F, 0.02F}, {0.042F, 0.027F, 0.022F}},
    {{0.090F, 0.0F, -0.013F}, {1.0F, 0.0F, -0.10F}, {0.039F, 0.025F, 0.021F}},
    {{0.081F, 0.0F, -0.033F}, {1.0F, 0.0F, -0.24F}, {0.031F, 0.020F, 0.019F}},
}};

void place_fingers(Landmarks& at) {
  for (int finger = 0; finger < kFingerCount; ++finger) {
    const FingerShape& shape = kFingerShapes[finger];
    const glm::vec3 along = at.arm_drop * glm::normalize(shape.direction) * at.hand_unit;
    auto& points = at.fingers[finger];
    points[0] = at.arm[3] + at.arm_drop * shape.base * at.hand_unit;
    for (int joint = 0; joint < kFingerJointCount; ++joint) {
      points[joint + 1] = points[joint] + along * shape.lengths[joint];
    }
  }
}

Landmarks place_landmarks(const FigureSpec& spec) {
  const Proportions& p = spec.proportions;
  const float foot = std::sqrt(p.legs) * std::pow(p.girth, 0.4F);
  const float ankle = 0.085F * foot;
  const float hip = ankle + (0.83F * p.legs);
  const float torso = 0.54F * p.torso;
  const float head = hip + torso + 0.095F;
  const float crown = head + (0.2F * p.head);
  const float u = p.height / crown;

  Landmarks at{.unit = u,
               .foot_unit = u * foot,
               .hand_unit = u * 1.08F * std::sqrt(p.arms * p.girth),
               .head_unit = u * p.head};
  at.hips = u * kUp * (hip + (0.1F * torso));
  at.neck = u * glm::vec3(0.0F, hip + torso, -0.012F);
  at.head = u * kUp * head;
  at.crown = u * kUp * crown;

  const float x = u * 0.092F * p.hip_width;
  at.leg = {glm::vec3(x, u * hip, 0.0F), glm::vec3(x, u * (ankle + (0.41F * p.legs)), 0.0F),
            glm::vec3(x, u * ankle, 0.0F),
            x * kLeft + at.foot_unit * glm::vec3(0.0F, 0.025F, 0.13F),
            x * kLeft + at.foot_unit * glm::vec3(0.0F, 0.025F, 0.2F)};
  at.heel = x * kLeft - at.foot_unit * 0.05F * kForward;

  at.arm_drop = turn(kForward, -spec.arm_drop_degrees);
  const glm::vec3 outward = at.arm_drop * kLeft * u * p.arms;
  at.arm[0] = u * glm::vec3(0.03F * p.shoulder_width, hip + (0.9F * torso), 0.0F);
  at.arm[1] = u * glm::vec3(0.18F * p.shoulder_width, hip + (0.88F * torso), 0.0F);
  at.arm[2] = at.arm[1] + 0.285F * outward;
  at.arm[3] = at.arm[2] + 0.255F * outward;
  place_fingers(at);
  return at;
}

class SkeletonBuilder {
 public:
  explicit SkeletonBuilder(const FigureSpec& spec)
      : spec_(spec), names_(names_of(spec.naming)), at_(place_landmarks(spec)), random_(spec.seed) {
    joints_.slots.fill(kNoNode);
  }

  Anatomy build() && {
    if (spec_.naming != Naming::Plain || spec_.ik_joints) {
      joints_.root = add(names_.root, kNoNode, {});
    }
    add_trunk();
    for (const Side side : kSides) add_arm(side);
    for (const Side side : kSides) add_leg(side);
    if (spec_.ik_joints) add_ik_joints();
    return {at_, std::move(skeleton_), std::move(world_), std::move(joints_)};
  }

 private:
  int add(std::string_view name, int parent, const Transform& world) {
    skeleton_.nodes.push_back(
        {.name = std::string(name),
         .parent = parent,
         .rest = parent == kNoNode ? world : relative_to(world_[parent], world)});
    world_.push_back(world);
    return skeleton_.size() - 1;
  }

  int add_bone(std::string_view name, int parent, const glm::vec3& from, const glm::vec3& to) {
    Transform world{.translation = from};
    if (spec_.axes == BoneAxes::AlongBone) {
      // Not a std distribution: those give other numbers with each standard library.
      const auto roll = static_cast<float>(random_() % 360);
      world.rotation = frame_from(to - from, kUp) * turn(kLeft, roll);
    }
    return add(name, parent, world);
  }

  int add_on(Side side, std::string_view word, int parent, const glm::vec3& from,
             const glm::vec3& to) {
    return add_bone(names_.sided(side, word), parent, mirrored(side, from), mirrored(side, to));
  }

  /// `count` evenly spaced joints, the first at `from` and the last one step short of `to`.
  std::vector<int> add_column(std::string_view word, int count, int parent, const glm::vec3& from,
                              const glm::vec3& to) {
    std::vector<int> column;
    for (int index = 0; index < count; ++index) {
      const float share = static_cast<float>(index) / static_cast<float>(count);
      parent = add_bone(names_.numbered(word, index + 1), parent, glm::mix(from, to, share), to);
      column.push_back(parent);
    }
    return column;
  }

  int& slot(Slot which) { return joints_.slots[index_of(which)]; }

  void add_trunk() {
    slot(Slot::Hips) = add_bone(names_.hips, joints_.root, at_.hips, at_.neck);
    joints_.spine = add_column(names_.spine, spec_.spine_joints, slot(Slot::Hips),
                               glm::mix(at_.hips, at_.neck, 0.16F), at_.neck);
    const std::vector<int>& spine = joints_.spine;
    slot(Slot::Spine) = spine.front();
    if (spine.size() > 1) slot(Slot::Chest) = spine[spine.size() / 2];
    if (spine.size() > 2) slot(Slot::UpperChest) = spine.back();

    joints_.neck = add_column(names_.neck, spec_.neck_joints, spine.back(), at_.neck, at_.head);
    const std::vector<int>& neck = joints_.neck;
    if (!neck.empty()) slot(Slot::Neck) = neck.front();
    slot(Slot::Head) =
        add_bone(names_.head, neck.empty() ? spine.back() : neck.back(), at_.head, at_.crown);
    add_bone(names_.end(names_.head), slot(Slot::Head), at_.crown, at_.crown + kUp);
  }

  /// A joint for each word, in the slots from the left slot `first` on. Returns the last joint.
  int add_limb(Side side, Slot first, int parent, std::span<const std::string_view> words,
               std::span<const glm::vec3> points) {
    for (int index = 0; index < std::ssize(words); ++index) {
      const Slot left = next_slot(first, index);
      const glm::vec3& from = points[index];
      const glm::vec3& to = points[index + 1];
      parent = slot(on_side(side, left)) = add_on(side, words[index], parent, from, to);
      const bool rolls = left == Slot::LeftUpperArm || left == Slot::LeftLowerArm ||
                         left == Slot::LeftUpperLeg || left == Slot::LeftLowerLeg;
      if (rolls && spec_.twist_joints) {
        const int twist = add_on(side, names_.twist(words[index]), parent, 0.5F * (from + to), to);
        joints_.twists.push_back({.node = twist, .segment = on_side(side, left)});
      }
    }
    return parent;
  }

  void add_arm(Side side) {
    const std::array points{at_.arm[0], at_.arm[1], at_.arm[2], at_.arm[3], at_.fingers[2][0]};
    const int hand = add_limb(side, Slot::LeftShoulder, joints_.spine.back(), names_.arm, points);
    if (!spec_.fingers) return;
    for (int finger = 0; finger < kFingerCount; ++finger) {
      const std::string_view word = names_.fingers[finger];
      const auto& knuckles = at_.fingers[finger];
      int parent = hand;
      for (int joint = 0; joint < kFingerJointCount; ++joint) {
        parent = slot(finger_slot(side, finger, joint)) = add_on(
            side, names_.numbered(word, joint + 1), parent, knuckles[joint], knuckles[joint + 1]);
      }
      add_on(side, names_.end(word), parent, knuckles[3], 2.0F * knuckles[3] - knuckles[2]);
    }
  }

  void add_leg(Side side) {
    const int toes = add_limb(side, Slot::LeftUpperLeg, slot(Slot::Hips), names_.leg, at_.leg);
    add_on(side, names_.end(names_.leg[3]), toes, at_.leg[4], at_.leg[4] + kForward);
  }

  int add_follower(std::string_view name, int parent, Slot leader) {
    const int node = add(name, parent, Transform(world_[slot(leader)]));
    joints_.followers.push_back({.node = node, .leader = slot(leader), .snaps = true});
    return node;
  }

  void add_ik_joints() {
    const int feet = add("ik_foot_root", joints_.root, {});
    add_follower("ik_foot_l", feet, Slot::LeftFoot);
    add_follower("ik_foot_r", feet, Slot::RightFoot);
    const int gun =
        add_follower("ik_hand_gun", add("ik_hand_root", joints_.root, {}), Slot::RightHand);
    add_follower("ik_hand_l", gun, Slot::LeftHand);
    add_follower("ik_hand_r", gun, Slot::RightHand);
  }

  FigureSpec spec_;
  Names names_;
  Landmarks at_;
  std::mt19937 random_;
  Skeleton skeleton_;
  Pose world_;
  FigureJoints joints_;
};

}  // namespace

Anatomy make_anatomy(const FigureSpec& spec) {
  if (spec.spine_joints < 1) fail(ErrorKind::Usage, "a figure needs at least one spine joint");
  return SkeletonBuilder(spec).build();
}

}  // namespace understudy::samples
