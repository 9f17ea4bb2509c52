#include <functional>
#include <optional>

#include "rig/generator/blueprint.h"

namespace understudy::test {

namespace {

/// Turns about the bones' own positions, each carried on by the bones that it leads.
class Turns {
 public:
  explicit Turns(const Blueprint& rig) : rig_(rig), turns_(rig.bones.size(), kIdentity) {}

  /// `left` is the axis for the left side, and is mirrored for the right.
  void turn(Side side, Slot slot, const glm::vec3& left, float degrees) {
    const glm::vec3 axis = side == Side::Right ? left * glm::vec3(1.0F, -1.0F, -1.0F) : left;
    turn(rig_.bone_in(side, slot), glm::angleAxis(degrees * kDegree, axis));
  }
  void turn(int bone, const glm::quat& rotation) {
    if (bone != kNoNode) turns_[bone] = rotation * turns_[bone];
  }

  [[nodiscard]] std::vector<Transform> moves() const {
    std::vector<std::optional<Transform>> known(turns_.size());
    std::vector<Transform> moves;
    moves.reserve(turns_.size());
    for (int bone = 0; bone < std::ssize(turns_); ++bone) moves.push_back(move_of(bone, known));
    return moves;
  }

 private:
  Transform move_of(int index, std::vector<std::optional<Transform>>& known) const {
    if (known[index]) return *known[index];
    const Bone& bone = rig_.bones[index];
    const int leader = bone.leader != kNoNode ? bone.leader : bone.parent;
    Transform move = rotated_about({}, bone.at, turns_[index]);
    if (leader != kNoNode && leader != index) move = compose(move_of(leader, known), move);
    known[index] = move;
    return move;
  }

  const Blueprint& rig_;
  std::vector<glm::quat> turns_;
};

}  // namespace

void strike_rest_pose(Blueprint& rig, Dice& dice) {
  if (rig.plan != BodyPlan::Biped) return;
  Turns turns(rig);
  const bool straight = dice.chance(0.2F);
  const float drop = std::array{0.0F, dice.between(0.0F, 55.0F),
                                dice.between(55.0F, 88.0F)}[dice.weighted({45, 45, 10})];
  const float elbow = straight            ? 0.0F
                      : dice.chance(0.7F) ? dice.between(-1.0F, 8.0F)
                                          : dice.between(8.0F, 50.0F);
  const float knee = straight             ? 0.0F
                     : dice.chance(0.85F) ? dice.between(-3.0F, 10.0F)
                                          : dice.between(10.0F, 45.0F);
  const float spread =
      dice.chance(0.4F) ? 0.0F : dice.between(-2.0F, dice.chance(0.9F) ? 7.0F : 21.0F);
  const float pointed =
      rig.has(dice.chance(0.07F), "pointed feet") ? dice.between(15.0F, 60.0F) : 0.0F;
  for (const Side side : kSides) {
    turns.turn(side, Slot::LeftUpperArm, kForward, -drop);
    turns.turn(side, Slot::LeftLowerArm, kUp, -elbow);
    turns.turn(side, Slot::LeftUpperLeg, kLeft, -knee / 2.0F);
    turns.turn(side, Slot::LeftUpperLeg, kForward, spread);
    turns.turn(side, Slot::LeftLowerLeg, kLeft, knee);
    turns.turn(side, Slot::LeftFoot, kLeft, pointed - (knee / 2.0F));
  }
  if (rig.has(dice.chance(0.12F), "hunched")) {
    const float lean = dice.between(10.0F, 55.0F);
    turns.turn(Side::Left, Slot::Spine, kLeft, lean);
    turns.turn(Side::Left, Slot::Head, kLeft, -lean);
  }
  const std::vector<Transform> moves = turns.moves();
  for (std::size_t index = 0; index < moves.size(); ++index) {
    Bone& bone = rig.bones[index];
    bone.at = transform_point(moves[index], bone.at);
    bone.tail = transform_point(moves[index], bone.tail);
  }
}

std::vector<Transform> random_frame(const Blueprint& rig, Dice& dice, float vigour) {
  Turns turns(rig);
  const auto swing = [&](int bone, float degrees) {
    turns.turn(bone, from_rotation_vector(dice.within(vigour * degrees * kDegree)));
  };
  const bool animal = rig.plan == BodyPlan::Quadruped;
  for (const Side side : kSides) {
    const int upper = rig.bone_in(side, Slot::LeftUpperArm);
    const int lower = rig.bone_in(side, Slot::LeftLowerArm);
    if (lower != kNoNode) {
      const glm::vec3 along = glm::normalize(rig.bones[lower].at - rig.bones[upper].at);
      const glm::vec3 hinge = animal ? -kLeft : unit_or(glm::cross(along, kForward), kLeft);
      turns.turn(lower, glm::angleAxis(
                            vigour * dice.between(0.0F, animal ? 50.0F : 110.0F) * kDegree, hinge));
      // Arms mostly hang.
      if (!animal) turns.turn(upper, arc(along, glm::mix(along, -kUp, dice.between(0.3F, 0.9F))));
    }
    swing(upper, animal ? 20.0F : 50.0F);
    turns.turn(side, Slot::LeftUpperLeg, kLeft,
               vigour * dice.between(-70.0F, 25.0F) * (animal ? 0.4F : 1.0F));
    turns.turn(side, Slot::LeftLowerLeg, kLeft,
               vigour * dice.between(0.0F, animal ? 40.0F : 100.0F));
    swing(rig.bone_in(side, Slot::LeftUpperLeg), 12.0F);
    for (const Slot slot : {Slot::LeftShoulder, Slot::LeftHand, Slot::LeftFoot})
      swing(rig.bone_in(side, slot), 18.0F);
    // Many captures leave the toes still.
    if (rig.bones.size() % 3 != 0) swing(rig.bone_in(side, Slot::LeftToes), 15.0F);
  }
  for (const Slot slot :
       {Slot::Hips, Slot::Spine, Slot::Chest, Slot::UpperChest, Slot::Neck, Slot::Head}) {
    swing(rig.bone_in(Side::Left, slot), 12.0F);
  }
  return turns.moves();
}

}  // namespace understudy::test
