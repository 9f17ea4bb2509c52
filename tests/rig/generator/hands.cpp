#include "rig/generator/blueprint.h"

namespace understudy::test {

namespace {

struct HandStyle {
  int joints;  ///< In each finger.
  int pieces;  ///< That each of its bones is cut into.
  bool metacarpals;
  float curl;  ///< Radians at each joint.
};

void add_digit(Blueprint& rig, const HandStyle& style, int finger, Bone bone, glm::vec3 way,
               float length) {
  constexpr std::array kShares{0.45F, 0.3F, 0.25F};
  const std::string stem = rig.words.fingers[finger];
  const int joints = style.joints;
  for (int joint = 0; joint < joints; ++joint) {
    const float share = joints == kFingerJointCount ? kShares[joint] : 1.0F / joints;
    for (int piece = 0; piece < style.pieces; ++piece) {
      bone.name = stem + std::to_string(joint + 1) + (piece > 0 ? "_" + std::to_string(piece) : "");
      bone.tail = bone.at + (way * share * length / static_cast<float>(style.pieces));
      bone.has_end = true;
      bone.parent = rig.add(bone);
      bone.at = bone.tail;
      if (piece > 0) continue;
      rig.answer(bone.side, finger_slot(Side::Left, finger, joint), bone.parent);
      // Conventions differ on which two slots a short thumb fills.
      if (finger == 0 && joints == 2)
        rig.answer(bone.side, finger_slot(Side::Left, 0, joint + 1), bone.parent);
    }
    way = glm::normalize(way - (style.curl * kUp));
  }
  if (finger > 0 || joints != 2) return;
  for (const int joint : {0, 2}) rig.answer(bone.side, finger_slot(Side::Left, 0, joint), kNoNode);
}

}  // namespace

void add_fingers(Blueprint& rig, Dice& dice, Side side, int palm, const glm::vec3& wrist) {
  const int count = dice.weighted({30, 0, 5, 5, 10, 50});
  const float size = rig.build.hand;
  const glm::vec3 out = on(side, kLeft);
  if (count == 0) rig[palm].tail = wrist + (size * out);
  if (rig.has(count == 0 && rig.has_ends && dice.chance(0.25F), "finger stubs")) {
    // A suit has one stub for the thumb and one for all the fingers.
    const glm::vec3 base = wrist + (dice.chance(0.5F) ? 0.0F : 0.3F * size) * out;
    rig.add({"Thumb", side, palm, wrist, wrist + (0.25F * size * (out + kForward)), 0.01F, kNoNode,
             true});
    const int stub =
        rig.add({"FingerBase", side, palm, base, base + (0.3F * size * out), 0.01F, kNoNode, true});
    if (!rig.named) rig.answer(side, Slot::LeftHand, base == wrist ? stub : palm);
  }
  const bool cut = rig.has(dice.chance(0.05F) && count > 0, "fingers in segments");
  const HandStyle style{.joints = !cut && dice.chance(0.15F) ? 2 : 3,
                        .pieces = cut ? 2 + dice.below(2) : 1,
                        .metacarpals = dice.chance(0.25F),
                        .curl = dice.chance(0.4F) ? 0.0F : dice.between(0.0F, 0.3F)};
  constexpr std::array kLengths{0.55F, 0.47F, 0.5F, 0.47F, 0.38F};
  for (int finger = 0; finger < count; ++finger) {
    const float across = 0.14F - (0.115F * (finger - 1.0F));
    glm::vec3 at = wrist + (size * ((dice.between(0.46F, 0.53F) * out) + (across * kForward)));
    glm::vec3 way = glm::normalize(out + (0.3F * across * kForward));
    int parent = palm;
    if (finger == 0) {
      at = wrist +
           (size * ((dice.between(0.08F, 0.25F) * out) + (0.14F * kForward) - (0.06F * kUp)));
      way = glm::normalize(out + (dice.between(0.3F, 1.3F) * kForward) - (0.3F * kUp));
    } else if (style.metacarpals) {
      const std::string name = rig.words.fingers[finger] + dice.word({"_metacarpal", "_palm"});
      parent = rig.add({name, side, palm, glm::mix(wrist, at, 0.3F), at, 0.05F * size});
    }
    add_digit(rig, style, finger,
              {.side = side, .parent = parent, .at = at, .radius = 0.05F * size}, way,
              size * kLengths[finger] * dice.between(0.92F, 1.08F));
  }
}

}  // namespace understudy::test
