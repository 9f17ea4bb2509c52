#include "rig/generator/blueprint.h"

namespace understudy::test {

namespace {

/// From the top joint down to the floor, in a zigzag. `zig` is how far the second joint is ahead.
void add_animal_leg(Blueprint& rig, Dice dice, Slot slot, Bone bone, float zig, int naming) {
  const bool front = slot == Slot::LeftUpperArm;
  const Words& words = rig.words;
  std::array<std::string, 5> names{words.thigh, words.shin, words.foot, words.toes,
                                   words.toes + "2"};
  if (front && naming == 0)
    names = {words.upper_arm, words.forearm, words.hand, "finger1", "finger2"};
  const std::string prefix = naming == 0 ? "" : (front ? "Front_" : "Hind_");
  const glm::vec3 top = bone.at;
  if (dice.chance(front ? 0.7F : 0.25F)) {
    const glm::vec3 at = top * glm::vec3(0.4F, dice.between(1.05F, 1.3F), dice.between(0.5F, 1.0F));
    bone.parent = rig.add({front ? dice.word({"scapula", "clavicle"}) : "pelvis", bone.side,
                           bone.parent, at, top, bone.radius});
  }
  const int count = 3 + dice.weighted({20, 55, 25});
  const std::array heights{dice.between(0.52F, 0.7F),
                           front ? dice.between(0.12F, 0.3F) : dice.between(0.25F, 0.4F), 0.07F,
                           0.03F, 0.02F};
  const std::array aheads{zig, front ? 0.0F : -dice.between(0.05F, 0.25F), front ? 0.03F : -0.08F,
                          0.06F, 0.12F};
  for (int joint = 0; joint < count; ++joint) {
    bone.name = prefix + names[joint];
    bone.tail = horizontal(top) + (top.y * glm::vec3(0.0F, heights[joint], aheads[joint]));
    bone.has_end = true;
    bone.parent = rig.add(bone);
    if (joint < 3) rig.answer(bone.side, next_slot(slot, joint), bone.parent);
    bone.at = bone.tail;
    bone.radius *= 0.75F;
  }
}

}  // namespace

void add_quadruped(Blueprint& rig, Dice& dice) {
  rig.plan = BodyPlan::Quadruped;
  rig.has(true, "quadruped");
  const float length = 0.75F;
  const float height = length * dice.scale(0.4F, 1.4F);
  const float width = length * dice.scale(0.08F, 0.28F);
  const float withers = height * dice.between(0.8F, 1.1F);
  rig.build = {height, 0.03F, length, withers, 0.1F, 0.25F, width, width, 1.0F};
  if (dice.chance(0.6F)) rig.root = rig.add({"root"});
  const glm::vec3 at(0.0F, height * dice.between(1.0F, 1.2F),
                     (-length / 2.0F) + dice.between(-0.06F, 0.08F));
  const glm::vec3 front(0.0F, withers * dice.between(1.05F, 1.3F),
                        length * dice.between(0.45F, 0.6F));
  const glm::vec3 loin = glm::mix(at, front, dice.between(0.1F, 0.3F));
  const int hips = rig.add({rig.words.hips, Side::Centre, rig.root, at, loin, 1.6F * width});
  rig.answer(Side::Left, Slot::Hips, hips);
  const int spine = 2 + dice.below(4);
  rig.chest = rig.add_run({rig.words.spine, Side::Centre, hips, loin, front, 1.7F * width}, spine,
                          dice, 0.02F);
  rig.answer(Side::Left, Slot::Spine, hips + 1);
  for (int joint = 2; joint <= std::max(spine - 1, 2); ++joint)
    rig.answer(Side::Left, Slot::Chest, hips + joint);
  if (spine > 2) rig.answer(Side::Left, Slot::UpperChest, rig.chest);
  const glm::vec3 skull = front + (dice.scale(0.12F, 0.6F) *
                                   glm::normalize(glm::vec3(0.0F, dice.between(0.0F, 1.6F), 1.0F)));
  const int neck =
      rig.add_run({rig.words.neck, Side::Centre, rig.chest, front, skull, 0.8F * width},
                  1 + dice.weighted({35, 35, 20, 10}), dice, 0.01F);
  rig.answer(Side::Left, Slot::Neck, rig.chest + 1);
  const glm::vec3 nose =
      skull + (dice.scale(0.15F, 0.4F) * glm::vec3(0.0F, -dice.between(0.0F, 0.6F), 1.0F));
  rig.answer(Side::Left, Slot::Head,
             rig.add({rig.words.head, Side::Centre, neck, skull, nose, 0.09F, kNoNode, true}));
  const int naming = dice.below(2);
  const Dice fore = dice.split();
  const Dice hind = dice.split();
  const float elbow = -dice.between(0.0F, 0.2F);
  const float knee = dice.between(0.03F, 0.25F);
  for (const Side side : kSides) {
    add_animal_leg(
        rig, fore, Slot::LeftUpperArm,
        {"", side, rig.chest, on(side, {width, withers, length / 2.0F}), {}, 0.6F * width}, elbow,
        naming);
    add_animal_leg(rig, hind, Slot::LeftUpperLeg,
                   {"", side, hips, on(side, {width, height, -length / 2.0F}), {}, 0.8F * width},
                   knee, naming);
  }
}

}  // namespace understudy::test
