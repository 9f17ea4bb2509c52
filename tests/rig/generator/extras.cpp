// The joints that are no part of the body's slots, and can be taken for some.
#include <algorithm>

#include "rig/generator/blueprint.h"

namespace understudy::test {

namespace {

void add_strand(Blueprint& rig, Dice& dice, const Bone& whole, int count) {
  rig[rig.add_run(whole, count, dice, 0.06F * glm::distance(whole.at, whole.tail))].has_end = true;
}

/// Calls `add(dice, side)` for both sides with the same dice.
void on_both_sides(Dice& dice, const auto& add) {
  const Dice same = dice.split();
  for (const Side side : kSides) {
    Dice own = same;
    add(own, side);
  }
}

void dress_head(Blueprint& rig, Dice& dice, int head) {
  const glm::vec3 at = rig[head].at;
  const float size = rig.build.head;
  // An automatic rigger may leave the crown on a joint of its own.
  if (dice.chance(0.1F) && rig.has_ends && rig.skinned) {
    rig.add({rig.words.head + "_leaf", Side::Centre, head, glm::mix(at, rig[head].tail, 0.6F),
             rig[head].tail, rig[head].radius});
    rig[head].tail = rig.bones.back().at;
  }
  const bool rooted = dice.chance(0.08F);
  const int face =
      rooted
          ? rig.add({dice.word({"face", "FacialBone"}), Side::Centre, head, at, at + (0.1F * kUp)})
          : head;
  const auto add = [&](const std::string& name, Side side, const glm::vec3& left, float radius) {
    const glm::vec3 place = at + (size * on(side, left));
    return rig.add(
        {name, side, face, place, place + (0.15F * size * kForward), radius * size, kNoNode, true});
  };
  if (dice.chance(0.25F) || rooted) add("jaw", Side::Centre, {0.0F, 0.05F, 0.15F}, 0.15F);
  if (dice.chance(0.35F) || rooted) {
    for (const Side side : kSides) add("eye", side, {0.15F, 0.4F, 0.38F}, 0.05F);
  }
  for (int count = rig.has(dice.chance(0.1F), "face") ? 4 + dice.below(25) : 0; count > 0;
       --count) {
    on_both_sides(dice, [&](Dice& own, Side side) {
      add(own.word({"lip", "cheek", "brow", "lid"}) + std::to_string(count), side,
          own.within(0.2F) + glm::vec3(0.2F, 0.3F, 0.3F), 0.06F);
    });
  }
  for (int count = rig.has(dice.chance(0.25F), "hair") ? 1 + dice.below(6) : 0; count > 0;
       --count) {
    on_both_sides(dice, [&](Dice& own, Side side) {
      const glm::vec3 from =
          at + (size * on(side, own.within(0.3F) + glm::vec3(0.3F, 0.7F, -0.1F)));
      const bool ear = own.chance(0.25F);
      const glm::vec3 way = on(side, own.within(0.3F) + glm::vec3(0.3F, ear ? 1.0F : -1.0F, 0.0F));
      const std::string name = ear ? "ear" : own.word({"hair", "twintail", "bang", "Sec"});
      add_strand(rig, own,
                 {name + std::to_string(count) + "_", side, head, from,
                  from + (own.scale(0.08F, ear ? 0.5F : 1.1F) * way), 0.03F},
                 2 + own.below(5));
    });
  }
}

void dress_body(Blueprint& rig, Dice& dice) {
  const int hips = rig.bone_in(Side::Left, Slot::Hips);
  const bool animal = rig.plan == BodyPlan::Quadruped;
  if (rig.has(dice.chance(animal ? 0.85F : 0.14F), "tail")) {
    const glm::vec3 from = rig[hips].at - (0.1F * kForward);
    const glm::vec3 way(0.0F, dice.between(-0.7F, 0.3F), -1.0F);
    add_strand(rig, dice,
               {"tail", Side::Centre, hips, from, from + (dice.scale(0.15F, 1.6F) * way), 0.04F},
               2 + dice.below(7));
  }
  if (rig.has(dice.chance(0.05F), "wings")) {
    on_both_sides(dice, [&](Dice& own, Side side) {
      const glm::vec3 from = rig[rig.chest].tail + on(side, {0.07F, -0.05F, -0.12F});
      const glm::vec3 way = on(side, {1.0F, own.between(0.0F, 0.7F), -own.between(0.1F, 0.6F)});
      add_strand(rig, own,
                 {"wing", side, rig.chest, from, from + (own.scale(0.3F, 1.1F) * way), 0.06F},
                 2 + own.below(3));
    });
  }
  if (animal) return;
  const Build& build = rig.build;
  const bool cape = dice.chance(0.3F);
  for (int count = rig.has(dice.chance(0.16F), "skirt or cape") ? 1 + dice.below(4) : 0; count > 0;
       --count) {
    on_both_sides(dice, [&](Dice& own, Side side) {
      const float angle = cape ? own.between(2.2F, 3.0F) : own.between(0.3F, 2.8F);
      const glm::vec3 out = on(side, {std::sin(angle), 0.0F, std::cos(angle)});
      const glm::vec3 from = (cape ? build.shoulder_height() : build.hip_height() + 0.08F) * kUp +
                             ((build.hips + 0.05F) * out);
      const glm::vec3 way = (0.3F * out) - kUp;
      const std::string name = cape ? "cape" : own.word({"skirt", "coat", "Flap"});
      add_strand(rig, own,
                 {name + std::to_string(count) + "_", side, cape ? rig.chest : hips, from,
                  from + (build.leg * own.between(0.25F, 0.95F) * way), 0.04F},
                 2 + own.below(4));
    });
  }
  if (dice.chance(0.15F)) {
    on_both_sides(dice, [&](Dice& own, Side side) {
      const glm::vec3 from = on(side, {0.07F, build.shoulder_height() - 0.12F, 0.06F});
      add_strand(rig, own, {"breast", side, rig.chest, from, from + (0.08F * kForward), 0.05F},
                 1 + own.below(2));
    });
  }
}

void add_correctives(Blueprint& rig, Dice& dice, Side side) {
  for (int slot = index_of(Slot::LeftShoulder); slot <= index_of(Slot::LeftFoot); ++slot) {
    const int joint = rig.bone_in(side, slot_at(slot));
    if (joint == kNoNode || dice.chance(0.3F)) continue;
    const Bone bone = rig[joint];
    const int hub =
        dice.chance(0.5F) ? joint : rig.add({bone.name + "_correctiveRoot", side, joint, bone.at});
    for (int count = dice.below(5); count > 0; --count) {
      const glm::vec3 at = bone.at + on(side, dice.within(0.06F));
      rig.add({bone.name + dice.word({"_fwd", "_bck", "_in", "_out", "_share", "_scale", "_pad"}) +
                   std::to_string(count),
               side, hub, at, at + (0.02F * kUp), 0.02F, kNoNode, true});
    }
  }
}

/// Pole and IK targets, and copies of the limb for FK and IK.
void add_controls(Blueprint& rig, Dice& dice, Side side, Slot top) {
  const std::array joints{rig.bone_in(side, top), rig.bone_in(side, next_slot(top)),
                          rig.bone_in(side, next_slot(top, 2))};
  if (std::ranges::count(joints, kNoNode) > 0) return;
  const bool leg = top == Slot::LeftUpperLeg;
  const Bone end = rig[joints[2]];
  const int target =
      rig.add({end.name + dice.word({"IK", "_ik", "Ctrl", "_target"}), side, rig.root, end.at,
               end.at + (dice.between(-0.2F, 0.2F) * kForward), 0.0F, joints[2], true});
  if (leg && dice.chance(0.3F))
    rig.add({dice.word({"toe", "toes_0", "ToeRoll"}) + "2", side, target, end.tail});
  if (dice.chance(0.75F)) {
    const glm::vec3 at =
        rig[joints[1]].at + (dice.between(0.15F, 0.7F) * (leg ? kForward : -kForward));
    const int parent =
        std::array{rig.root, target, rig.chest}[dice.weighted({50, 30, leg ? 0 : 20})];
    rig.add({(leg ? "knee" : "elbow") + dice.word({"", "", "Pole", "IK", "_target", "PV"}), side,
             parent, at, at + (0.1F * kUp), 0.0F, kNoNode, true});
  }
  for (int copy = rig.has(dice.chance(0.3F), "FK and IK copies") ? 2 : 0; copy > 0; --copy) {
    int parent = rig[joints[0]].parent;
    const std::string prefix = dice.word({"", "", "c_"});
    const std::string suffix = !prefix.empty() ? "_bend" : (copy == 1 ? "_FK" : "_IK");
    for (const int joint : joints) {
      parent = rig.add({std::string(prefix).append(rig[joint].name).append(suffix), side, parent,
                        rig[joint].at, rig[joint].tail, 0.0F, joint, true});
    }
  }
  // Something must show that a detached foot is the leg's.
  const bool shows = rig.named || rig.skinned || rig.has_ends;
  if (!rig.has(dice.chance(leg ? 0.3F : 0.05F) && shows, "detached ends")) return;
  rig[end.parent].has_end = true;
  rig[joints[2]].leader = end.parent;
  rig[joints[2]].parent = dice.chance(0.5F) ? target : rig.root;
}

/// Each joint of the limbs hangs from the root, and constraints hold them together.
void scatter_limbs(Blueprint& rig, Side side) {
  for (const Slot slot : {Slot::LeftLowerArm, Slot::LeftHand, Slot::LeftLowerLeg, Slot::LeftFoot}) {
    const int joint = rig.bone_in(side, slot);
    if (joint == kNoNode) continue;
    if (rig[joint].leader == kNoNode) rig[joint].leader = rig[joint].parent;
    rig[joint].parent = rig.root;
  }
}

/// Controls take over the hierarchy of the trunk, and each deforming joint hangs from its own.
void add_handles(Blueprint& rig, Dice& dice) {
  const int style = dice.below(3);
  const int head = rig.bone_in(Side::Left, Slot::Head);
  std::vector<int> joints{rig.bone_in(Side::Left, Slot::LeftShoulder),
                          rig.bone_in(Side::Right, Slot::LeftShoulder)};
  for (int joint = head; joint != kNoNode && joint >= rig.bone_in(Side::Left, Slot::Hips);
       joint = rig[joint].parent) {
    joints.push_back(joint);
  }
  std::erase(joints, kNoNode);
  for (const int joint : joints) {
    const Bone bone = rig[joint];
    const std::array names{"c_" + bone.name, "ORG-" + bone.name, bone.name + "_ctrl"};
    for (Bone& child : rig.bones) {
      if (child.parent != joint || joint == head) continue;
      if (child.leader == kNoNode) child.leader = joint;
      child.parent = static_cast<int>(rig.bones.size());
    }
    if (bone.leader == kNoNode) rig[joint].leader = bone.parent == kNoNode ? joint : bone.parent;
    const int handle =
        rig.add({names[style], bone.side, bone.parent, bone.at, bone.tail, 0.0F, joint});
    rig[joint].parent = handle;
  }
}

void add_ends(Blueprint& rig, Dice& dice) {
  const std::string suffix = dice.word({"_end", "_End", "Nub", "_tip", "_leaf"});
  // The end sites of BVH are no joints, and some exporters give them no length.
  const bool sites = dice.chance(0.3F) && !rig.skinned;
  const bool collapsed =
      dice.chance(0.2F) && sites && rig.traits.find("detached") == std::string::npos;
  const bool head_always = dice.chance(0.5F);
  const auto count = static_cast<int>(rig.bones.size());
  std::vector<bool> is_parent(count);
  for (const Bone& bone : rig.bones) {
    if (bone.parent != kNoNode) is_parent[bone.parent] = true;
  }
  if (const int head = rig.bone_in(Side::Left, Slot::Head); head != kNoNode && head_always)
    is_parent[head] = false;
  for (int index = 0; index < count; ++index) {
    const Bone bone = rig[index];
    if (!bone.has_end || is_parent[index]) continue;
    rig[rig.add({bone.name + suffix, bone.side, index, collapsed ? bone.at : bone.tail})].is_joint =
        !sites;
  }
}

}  // namespace

void add_extras(Blueprint& rig, Dice& dice) {
  if (const int head = rig.bone_in(Side::Left, Slot::Head); head != kNoNode)
    dress_head(rig, dice, head);
  dress_body(rig, dice);
  if (rig.has(dice.chance(0.1F), "correctives")) {
    const int neck = rig.bone_in(Side::Left, Slot::Neck);
    for (int count = neck == kNoNode ? 0 : dice.below(3); count > 0; --count) {
      const glm::vec3 at = rig[neck].at + (dice.between(-0.05F, 0.05F) * kForward);
      rig.add(
          {"neck_fwd" + std::to_string(count), Side::Centre, neck, at, at + (0.02F * kUp), 0.02F});
    }
    on_both_sides(dice, [&](Dice& own, Side side) { add_correctives(rig, own, side); });
  }
  if (rig.has(dice.chance(0.28F), "controls")) {
    on_both_sides(dice, [&](Dice& own, Side side) {
      add_controls(rig, own, side, Slot::LeftUpperLeg);
      if (own.chance(0.7F)) add_controls(rig, own, side, Slot::LeftUpperArm);
    });
  }
  if (rig.has(dice.chance(0.03F) && rig.named && rig.plan == BodyPlan::Biped, "scattered limbs")) {
    for (const Side side : kSides) scatter_limbs(rig, side);
  }
  if (rig.has(dice.chance(0.05F) && rig.traits.find("pelvis") == std::string::npos, "handles"))
    add_handles(rig, dice);
  if (rig.has(rig.has_ends, "end markers")) add_ends(rig, dice);
}

}  // namespace understudy::test
