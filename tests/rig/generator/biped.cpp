// The trunk and the limbs of a biped in a T-pose, in the ways that riggers build them.

#include "rig/generator/blueprint.h"

namespace understudy::test {

namespace {

enum class Pelvis : std::uint8_t {
  Plain,
  Split,
  BesideSpine,
  LegsFromSpine,
  UnderTorso,
  UnderControls
};
enum class Twists : std::uint8_t { None, InLine, Halves, Beside, WearTheSkin };
enum class Form : std::uint8_t { Whole, NoEnd, NoMiddle, OneJoint };

/// What the limbs hang from, and how they are all made.
struct Girdles {
  int arms = kNoNode;
  int legs = kNoNode;
  Twists twists = Twists::None;
  bool loose = false;  ///< The limbs hang from the root, as after an export of deforming bones.
};

Build choose_build(Blueprint& rig, Dice& dice) {
  const bool stylised = rig.has(dice.chance(0.45F), "stylised");
  const auto vary = [&](float usual, float low, float high) {
    return usual * (stylised ? dice.scale(low, high) : dice.scale(0.88F, 1.12F));
  };
  return {.leg = vary(0.85F, 0.28F, 1.3F),
          .ankle = vary(0.08F, 0.3F, 1.8F),
          .trunk = vary(0.49F, 0.6F, 1.5F),
          .arm = vary(0.54F, 0.5F, 1.5F),
          .hand = vary(0.18F, 0.6F, 2.0F),
          .head = vary(0.2F, 0.9F, 4.0F),
          .shoulders = vary(0.18F, 0.6F, 2.0F),
          .hips = vary(0.09F, 0.7F, 2.2F),
          .girth = vary(1.0F, 0.6F, 2.2F)};
}

/// Returns the joint that the body hangs from.
int add_roots(Blueprint& rig, Dice& dice, const glm::vec3& hips) {
  const bool at_hips = dice.chance(0.07F);
  int top = kNoNode;
  for (int count = dice.weighted({40, 48, 12}); count > 0; --count) {
    top =
        rig.add({dice.word({"root", "Root", "Reference", "Armature", "Main", "Global", "Motion"}) +
                     std::to_string(count),
                 Side::Centre, top});
  }
  rig.root = top;
  for (int root = 0; root <= top && at_hips; ++root) rig[root].at = hips;
  if (!rig.has(dice.chance(0.2F), "centre of mass")) return top;
  const float height = dice.chance(0.5F) ? 1.0F : dice.between(0.75F, 1.2F);
  top = rig.add({dice.word({"COG", "Bip", "HipsCtrl", "RootNode", "Center", "センター"}),
                 Side::Centre, top, hips * height});
  if (!rig.named) rig.answer(Side::Left, Slot::Hips, top);
  return top;
}

void answer_spine(Blueprint& rig, const std::vector<int>& spine) {
  const auto count = static_cast<int>(spine.size());
  for (int at = 0; at < count; ++at) {
    if (at == 0 || (at == 1 && count > 3)) rig.answer(Side::Left, Slot::Spine, spine[at]);
    if (at > 0 && at < std::max(count - 1, 2)) rig.answer(Side::Left, Slot::Chest, spine[at]);
    if (at > 1 && at >= count - (count > 3 ? 2 : 1))
      rig.answer(Side::Left, Slot::UpperChest, spine[at]);
  }
}

/// Returns the first joint of the neck, or the chest.
int add_neck_and_head(Blueprint& rig, Dice& dice, bool arms_on_neck) {
  const Build& build = rig.build;
  const int count = arms_on_neck ? 1 + dice.weighted({85, 15})
                                 : dice.weighted({build.head > 0.25F ? 22 : 4, 62, 22, 7});
  glm::vec3 base(0.0F, build.shoulder_height() + (build.trunk * dice.between(0.02F, 0.2F)),
                 dice.between(-0.02F, 0.02F));
  const float rise = dice.scale(0.05F, 0.13F) * (count == 0 ? 0.3F : 0.8F + (0.2F * count));
  const glm::vec3 at = base + (rise * glm::vec3(0.0F, 1.0F, dice.between(0.0F, 0.4F)));
  if (count > 1 && !arms_on_neck && dice.chance(0.15F)) base = rig[rig.chest].at;
  const int first = static_cast<int>(rig.bones.size());
  const int last =
      rig.add_run({rig.words.neck, Side::Centre, rig.chest, base, at, 0.05F}, count, dice, 0.003F);
  if (count > 0) rig.answer(Side::Left, Slot::Neck, first);
  if (count > 1) rig.answer(Side::Left, Slot::Neck, first + 1);
  const glm::vec3 crown = at + (build.head * glm::vec3(0.0F, 1.0F, dice.between(0.0F, 0.25F)));
  const int head =
      rig.add({rig.words.head, Side::Centre, last, at, crown, 0.45F * build.head, kNoNode, true});
  rig.answer(Side::Left, Slot::Head, head);
  if (count > 0 && dice.chance(0.04F))
    std::tie(rig[last].tail, rig[last].radius, rig[head].radius) =
        std::tuple(crown, rig[head].radius, 0.02F);
  return count > 0 ? first : rig.chest;
}

/// The hips, and what they hang from.
struct Seat {
  int hips = kNoNode;
  int legs = kNoNode;
  int top = kNoNode;
  int torso = kNoNode;
  std::string name;
};

Seat add_pelvis(Blueprint& rig, Dice& dice, Pelvis pelvis) {
  const Build& build = rig.build;
  const float radius = 0.13F * build.girth;
  const glm::vec3 centre(0.0F, build.hip_height(), 0.0F);
  const float lift =
      dice.chance(0.25F) || pelvis == Pelvis::LegsFromSpine ? 0.0F : dice.between(-0.1F, 0.22F);
  const glm::vec3 at =
      centre + (build.trunk * glm::vec3(0.0F, lift, lift * dice.between(-0.4F, 0.4F)));
  int top = add_roots(rig, dice, at);
  if (pelvis == Pelvis::BesideSpine && (top == rig.root || dice.chance(0.5F))) {
    top = rig.add({dice.word({"腰", "waist"}), Side::Centre, top,
                   dice.chance(0.5F) ? centre : at - (0.04F * kUp)});
    if (!rig.named) rig.answer(Side::Left, Slot::Hips, top);
  }
  int torso = kNoNode;
  if (pelvis == Pelvis::UnderControls) {
    const glm::vec3 waist = centre + (dice.between(0.0F, 0.15F) * build.trunk * kUp);
    torso = rig.add({"torso_ctrl", Side::Centre, top, waist});
    top = rig.add_run({"MCH-spine", Side::Centre, torso, waist + (0.2F * build.trunk * kUp), at},
                      4 + dice.below(3), dice);
  }
  const bool bare = pelvis == Pelvis::Split || dice.chance(0.08F);
  const std::string name =
      pelvis == Pelvis::BesideSpine ? dice.word({"下半身", "LowerBody"}) : rig.words.hips;
  const int hips =
      rig.add({name, Side::Centre, top, at, at + (0.1F * build.trunk * kUp), bare ? 0.0F : radius});
  // Without names, the joint that carries both halves of the body is the best guess.
  const bool by_name = pelvis == Pelvis::BesideSpine && !rig.named;
  rig.answers[0].insert(rig.answers[0].begin(), hips);
  if (by_name) rig.answers[0].insert(rig.answers[0].begin(), top);
  Seat seat{hips, hips, top, torso, name};
  if (pelvis == Pelvis::Split) {
    const glm::vec3 low = glm::mix(at, centre, dice.chance(0.5F) ? 0.0F : 0.4F);
    seat.legs = rig.add({"pelvis", Side::Centre, hips, low, centre - (0.05F * kUp),
                         dice.chance(0.7F) ? radius : 0.0F});
    rig[hips].name = dice.word({"hip", "hip", "Hips", "Root", "body"});
  }
  return seat;
}

Girdles add_trunk(Blueprint& rig, Dice& dice, bool has_head) {
  const Build& build = rig.build;
  const auto pelvis = static_cast<Pelvis>(dice.weighted({66, 10, 10, 8, rig.skinned ? 4 : 0, 3}));
  rig.has(pelvis != Pelvis::Plain, "pelvis " + std::to_string(static_cast<int>(pelvis)));
  const auto [hips, legs, top, torso, name] = add_pelvis(rig, dice, pelvis);
  const glm::vec3 at = rig[hips].at;
  const float radius = 0.13F * build.girth;
  Girdles girdles{.legs = legs};
  const int count =
      pelvis == Pelvis::UnderTorso
          ? 1
          : std::max(dice.weighted({2, 10, 22, 35, 15, 10, 3, 3}), pelvis == Pelvis::Plain ? 0 : 1);
  const bool level = pelvis == Pelvis::BesideSpine || pelvis == Pelvis::UnderTorso ||
                     (dice.chance(0.12F) && pelvis != Pelvis::LegsFromSpine);
  const glm::vec3 low = at + (build.trunk * (level ? 0.0F : dice.between(0.05F, 0.25F)) * kUp);
  const glm::vec3 high(0.0F, build.shoulder_height() + (build.trunk * dice.between(-0.12F, 0.15F)),
                       0.0F);
  const int first = static_cast<int>(rig.bones.size());
  rig.chest =
      rig.add_run({rig.words.spine, Side::Centre, hips, low, high, radius}, count, dice, 0.012F);
  if (count == 0) rig[hips] = {name, Side::Centre, top, at, high, radius};
  std::vector<int> spine;
  for (int bone = first; bone < first + count; ++bone) spine.push_back(bone);
  answer_spine(rig, spine);
  if (count > 1 && dice.chance(0.35F))
    rig[rig.chest].name = dice.word({"Chest", "Ribcage", "UpperChest", "Hub002", "Thorax"});
  if (pelvis == Pelvis::BesideSpine || pelvis == Pelvis::UnderTorso) {
    rig[first].parent = top;
    rig[first].leader = hips;
  }
  if (pelvis == Pelvis::UnderControls)
    std::tie(rig[first].parent, rig[first].leader) = std::pair(torso, hips);
  if (pelvis == Pelvis::UnderTorso) {
    rig[hips].parent = first;
    rig[hips].leader = top == kNoNode ? hips : top;
  }
  if (pelvis == Pelvis::LegsFromSpine) girdles.legs = first;

  const bool arms_on_neck = has_head && count > 0 && pelvis == Pelvis::LegsFromSpine;
  const int neck = has_head ? add_neck_and_head(rig, dice, arms_on_neck) : kNoNode;
  girdles.arms = arms_on_neck ? neck : rig.chest;
  girdles.twists = static_cast<Twists>(dice.weighted({52, 12, 12, 18, 6}));
  rig.has(girdles.twists != Twists::None,
          "twists " + std::to_string(static_cast<int>(girdles.twists)));
  girdles.loose = rig.has(dice.chance(0.05F) && has_head, "loose limbs");
  return girdles;
}

/// Adds one long bone with its twist joints. Returns the joint that the next bone hangs from.
int add_long_bone(Blueprint& rig, Dice& dice, Twists twists, const Bone& bone, Slot slot) {
  const int joint = rig.add(bone);
  rig.answer(bone.side, slot, joint);
  if (twists == Twists::None ||
      (twists != Twists::Halves && twists != Twists::WearTheSkin && dice.chance(0.25F)))
    return joint;
  const int count = twists == Twists::WearTheSkin ? 2 : 1 + dice.weighted({70, 25, 5});
  const bool in_line = twists == Twists::InLine || twists == Twists::Halves;
  const float start = twists == Twists::WearTheSkin || (!in_line && dice.chance(0.3F)) ? 0.0F
                      : twists == Twists::Halves ? 1.0F / (count + 1.0F)
                                                 : dice.between(0.25F, 0.7F);
  const glm::vec3 from = glm::mix(bone.at, bone.tail, start);
  const std::string name =
      bone.name + (twists == Twists::Halves ? dice.word({".00", "Part", "_0"})
                                            : dice.word({"Twist", "_twist_0", "Roll"}));
  const int last = rig.add_run({name, bone.side, joint, from, bone.tail, bone.radius}, count, dice);
  // The first piece may be a short one that is not quite in line.
  if (in_line && dice.chance(0.15F)) {
    rig[joint + 1].at =
        glm::mix(bone.at, from, dice.between(0.4F, 1.0F)) + on(bone.side, dice.within(0.018F));
  }
  rig[joint].tail = from;
  if (twists == Twists::WearTheSkin) rig[joint].radius = 0.0F;
  for (int twist = joint + 1; twist <= last; ++twist) {
    rig[twist].has_end = !in_line;
    if (twists == Twists::Beside) rig[twist].parent = joint;
  }
  return in_line ? last : joint;
}

/// `bones` are the three of a whole limb. Returns the last joint.
int add_limb(Blueprint& rig, Dice& dice, Form form, Twists twists, std::array<Bone, 3> bones,
             Slot top) {
  const Side side = bones[0].side;
  if (form == Form::NoEnd || form == Form::OneJoint)
    bones[1].tail = glm::mix(bones[2].at, bones[2].tail, 0.6F);
  if (form == Form::NoMiddle || form == Form::OneJoint) bones[0].tail = bones[1].tail;
  if (form != Form::Whole) twists = Twists::None;
  if (form != Form::Whole && form != Form::NoEnd && dice.chance(0.7F))
    bones[0].name = top == Slot::LeftUpperArm ? "Arm" : "Leg";
  if (form == Form::NoEnd && dice.chance(0.15F))
    bones[1].name = top == Slot::LeftUpperArm ? "hand" : "foot";
  int last = add_long_bone(rig, dice, twists, bones[0], top);
  if (form == Form::Whole || form == Form::NoEnd) {
    bones[1].parent = last;
    last = add_long_bone(rig, dice, twists, bones[1], next_slot(top));
  }
  if (form == Form::Whole || form == Form::NoMiddle) {
    bones[2].parent = last;
    last = rig.add(bones[2]);
    rig.answer(side, next_slot(top, 2), last);
  }
  rig[last].has_end = true;
  return last;
}

/// A limb with joints missing can only be known by its skin or its names.
Form choose_form(Blueprint& rig, Dice& dice, const std::string& limb) {
  const auto form = static_cast<Form>(dice.weighted({86, 7, 3, 4}));
  const bool shows = rig.skinned || (rig.named && dice.chance(0.3F));
  return rig.has(shows && form != Form::Whole,
                 limb + " form " + std::to_string(static_cast<int>(form)))
             ? form
             : Form::Whole;
}

/// Returns the joint that the arm hangs from.
int add_clavicle(Blueprint& rig, Dice& dice, const Girdles& girdles, Side side,
                 const glm::vec3& shoulder) {
  const int parent = girdles.loose ? rig.root : girdles.arms;
  if (dice.chance(0.18F)) return parent;
  glm::vec3 at = glm::vec3(dice.between(0.05F, 0.55F), 1.0F, 1.0F) * shoulder;
  at += glm::vec3(0.0F, dice.between(-0.05F, 0.04F), dice.between(-0.03F, 0.06F));
  if (dice.chance(0.08F)) at = rig[rig.chest].at;
  const int above = dice.chance(0.06F) && !girdles.loose
                        ? rig.add({rig.words.clavicle + "P", side, parent, at})
                        : parent;
  const int clavicle = rig.add({rig.words.clavicle, side, above, at, shoulder,
                                dice.chance(0.85F) ? 0.06F : 0.0F, rig.chest, true});
  rig.answer(side, Slot::LeftShoulder, clavicle);
  if (girdles.loose) return parent;
  if (!rig.has(dice.chance(0.12F), "scapula")) return clavicle;
  const glm::vec3 blade = dice.chance(0.3F)
                              ? shoulder
                              : glm::mix(at, shoulder, dice.between(0.4F, 0.85F)) + (0.02F * kUp);
  const std::string name =
      blade == shoulder ? rig.words.clavicle + "C" : dice.word({"scapula", "shoulder0"});
  return rig.add({name, side, clavicle, blade, shoulder, blade == shoulder ? 0.0F : 0.05F});
}

void add_arm(Blueprint& rig, Dice dice, const Girdles& girdles, Side side) {
  const Build& build = rig.build;
  const Words& words = rig.words;
  const glm::vec3 out = on(side, kLeft);
  const glm::vec3 shoulder = (build.shoulders * out) + (build.shoulder_height() * kUp);
  const float share =
      0.53F * (dice.chance(0.75F) ? dice.scale(0.9F, 1.1F) : dice.scale(0.65F, 1.3F));
  const glm::vec3 elbow = shoulder + (share * build.arm * out);
  const glm::vec3 wrist = shoulder + (build.arm * out);
  const glm::vec3 knuckles = wrist + (0.5F * build.hand * out);
  const float radius = 0.042F * build.girth;
  const int parent = add_clavicle(rig, dice, girdles, side, shoulder);
  const int clavicle = rig.bone_in(side, Slot::LeftShoulder);
  const Form form = choose_form(rig, dice, "arm");
  int palm = add_limb(rig, dice, form, girdles.twists,
                      {{{words.upper_arm, side, parent, shoulder, elbow, radius,
                         clavicle == kNoNode ? rig.chest : clavicle},
                        {words.forearm, side, kNoNode, elbow, wrist, 0.85F * radius},
                        {words.hand, side, kNoNode, wrist, knuckles, 0.2F * build.hand}}},
                      Slot::LeftUpperArm);
  if (form == Form::Whole && rig.has(dice.chance(0.08F), "wrist and hand")) {
    const glm::vec3 at = wrist + (dice.between(0.15F, 0.45F) * build.hand * out);
    rig[palm].name = "wrist";
    rig[palm].tail = at;
    palm = rig.add({"hand", side, palm, at, knuckles, 0.2F * build.hand, kNoNode, true});
    rig.answer(side, Slot::LeftHand, palm);
  }
  if (form == Form::Whole || (form == Form::NoEnd && dice.chance(0.35F)))
    add_fingers(rig, dice, side, palm, wrist);
  const bool both_hands = dice.chance(0.6F);
  if (rig.has(dice.chance(form == Form::Whole ? 0.18F : 0.4F), "prop") &&
      (both_hands || side == Side::Right)) {
    const glm::vec3 grip = glm::mix(wrist, knuckles, dice.between(0.3F, 1.0F)) - (0.02F * kUp);
    const glm::vec3 point = grip + (dice.scale(0.1F, 0.9F) * kForward);
    rig.add({dice.word({"weapon", "Prop", "handslot", "Sword", "Item", "Attach"}), side, palm, grip,
             point, dice.chance(0.5F) ? 0.02F : 0.0F, kNoNode, true});
  }
}

void add_toes(Blueprint& rig, Dice& dice, Side side, int foot) {
  const glm::vec3 ball = rig[foot].tail;
  const glm::vec3 tip =
      ball + (dice.scale(0.04F, rig.build.head > 0.25F ? 0.16F : 0.09F) * kForward);
  const int kind = dice.weighted({rig.build.head > 0.25F ? 28 : 8, 70, 6, 3});
  if (dice.chance(0.07F))
    rig.add({"heel", side, foot, horizontal(rig[foot].at) - (0.05F * kForward)});
  int parent = foot;
  if (kind == 0) rig[foot].tail = tip;
  if (kind > 0 && dice.chance(0.05F) && rig.named)
    parent = rig.add({"metatarsals", side, foot, glm::mix(rig[foot].at, ball, 0.3F), ball, 0.03F});
  if (kind == 1 || kind == 2) {
    parent = rig.add(
        {rig.words.toes, side, parent, ball, tip, dice.chance(0.9F) ? 0.03F : 0.0F, kNoNode, true});
    rig.answer(side, Slot::LeftToes, parent);
  }
  const int joints = 2 + dice.below(2);
  for (int toe = 0; toe < 5 && rig.has(kind >= 2, "five toes"); ++toe) {
    const glm::vec3 aside =
        on(side, glm::vec3(0.018F * (toe - 2.0F), 0.0F, kind == 2 ? 0.02F : 0.0F));
    rig[rig.add_run({"toe" + std::to_string(toe + 1) + "-", side, parent, ball + aside, tip + aside,
                     0.008F},
                    toe == 0 ? 2 : joints, dice)]
        .has_end = true;
  }
}

void add_leg(Blueprint& rig, Dice dice, const Girdles& girdles, Side side) {
  const Build& build = rig.build;
  const Words& words = rig.words;
  const int hips = rig.bone_in(Side::Left, Slot::Hips);
  const glm::vec3 hip = on(side, {build.hips, build.hip_height(), 0.0F});
  const float share = dice.chance(0.75F) ? dice.between(0.46F, 0.54F) : dice.between(0.35F, 0.72F);
  glm::vec3 knee = hip - (share * build.leg * kUp);
  glm::vec3 ankle = hip - (build.leg * kUp);
  const float toes =
      dice.scale(dice.chance(0.9F) ? 0.07F : 0.005F, build.head > 0.25F ? 0.25F : 0.17F);
  glm::vec3 ball = horizontal(ankle) + on(side, {dice.between(0.0F, 0.03F),
                                                 dice.between(0.0F, 0.3F) * build.ankle, toes});
  if (rig.has(dice.chance(0.07F), "digitigrade")) {
    knee = hip + (build.leg * glm::vec3(0.0F, -0.36F, dice.between(0.1F, 0.28F)));
    ankle =
        hip + (build.leg * glm::vec3(0.0F, -dice.between(0.6F, 0.8F), -dice.between(0.05F, 0.2F)));
    ball.z = dice.between(0.0F, 0.08F);
  }
  int parent = girdles.loose ? rig.root : girdles.legs;
  const int girdle = dice.weighted({84, 9, 7});
  if (rig.has(girdle > 0, "hip bones")) {
    const glm::vec3 at = glm::mix(rig[hips].at, hip, dice.chance(0.6F) ? 0.0F : 0.4F);
    const int bone = rig.add({dice.word({"HipJoint", "pelvis", "Buttock"}), side, parent, at,
                              hip + (0.03F * kUp), 0.06F, hips, true});
    if (girdle == 1) parent = bone;
  }
  const float radius = 0.07F * build.girth;
  const Form form = choose_form(rig, dice, "leg");
  const int foot = add_limb(rig, dice, form, girdles.twists,
                            {{{words.thigh, side, parent, hip, knee, radius, hips},
                              {words.shin, side, kNoNode, knee, ankle, 0.7F * radius},
                              {words.foot, side, kNoNode, ankle, ball, 0.04F}}},
                            Slot::LeftUpperLeg);
  if (form == Form::Whole) add_toes(rig, dice, side, foot);
}

}  // namespace

int Blueprint::add_run(const Bone& whole, int count, Dice& dice, float wander) {
  int last = whole.parent;
  glm::vec3 at = whole.at;
  for (int step = 1; step <= count; ++step) {
    glm::vec3 tail = glm::mix(whole.at, whole.tail, static_cast<float>(step) / count);
    const glm::vec3 off = dice.within(wander);
    if (step < count)
      tail += on(whole.side, {whole.side == Side::Centre ? 0.0F : off.x, off.y, off.z});
    last = add({whole.name + std::to_string(step), whole.side, last, at, tail, whole.radius});
    at = tail;
  }
  return last;
}

void add_biped(Blueprint& rig, Dice& dice) {
  rig.build = choose_build(rig, dice);
  // Part of a body is known by its names.
  const int part = rig.named ? dice.weighted({93, 2, 2, 1, 1, 1}) : 0;
  const bool has_head = !rig.has(part == 1 || part == 3 || part == 5, "no head");
  const bool has_legs = !rig.has(part == 1 || part == 2, "no legs");
  const bool has_arms = !rig.has(part == 3, "no arms");
  const Girdles girdles = add_trunk(rig, dice, has_head);
  const Dice arm = dice.split();
  const Dice leg = dice.split();
  for (const Side side : kSides) {
    if (has_arms && !rig.has(part == 4 && side == Side::Left, "one arm"))
      add_arm(rig, arm, girdles, side);
    if (has_legs) add_leg(rig, leg, girdles, side);
  }
}

}  // namespace understudy::test
