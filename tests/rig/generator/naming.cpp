#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "rig/generator/blueprint.h"

namespace understudy::test {

namespace {

// Hips, spine, neck, head; clavicle to hand; thigh to toes; thumb to little finger.
constexpr auto kConventions = std::to_array<const char*>({
    "Hips Spine Neck Head Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase HandThumb HandIndex "
    "HandMiddle HandRing HandPinky",
    "Hips Spine Neck Head Shoulder Arm ForeArm Hand UpLeg Leg Foot Toe HandThumb HandIndex "
    "HandMiddle HandRing HandPinky",
    "pelvis spine_0 neck_0 head clavicle upperarm lowerarm hand thigh calf foot ball thumb_0 "
    "index_0 middle_0 ring_0 pinky_0",
    "Hips Spine Neck Head Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot Toes Thumb Index "
    "Middle Ring Little",
    "Pelvis Spine Neck Head Clavicle UpperArm Forearm Hand Thigh Calf Foot Toe0 Finger0 Finger1 "
    "Finger2 Finger3 Finger4",
    "spine spine.00 spine.01 spine.020 shoulder upper_arm forearm hand thigh shin foot toe thumb.0 "
    "f_index.0 f_middle.0 f_ring.0 f_pinky.0",
    "hip abdomen neck head Collar Shldr ForeArm Hand Thigh Shin Foot Toe Thumb Index Mid Ring "
    "Pinky",
    "pelvis spine neck head collar shoulder elbow wrist hip knee ankle foot thumb index middle "
    "ring pinky",
    "Root Spine Neck Head Scapula Shoulder Elbow Wrist Hip Knee Ankle Toes ThumbFinger IndexFinger "
    "MiddleFinger RingFinger PinkyFinger",
    "Hips Spine_0 Neck Head Clavicle Shoulder Elbow Hand UpperLeg LowerLeg Ankle Ball Thumb_0 "
    "IndexFinger_0 MiddleFinger_0 RingFinger_0 PinkyFinger_0",
    "Hips Chest Neck Head Collar Shoulder Elbow Wrist Hip Knee Ankle Toe Thumb Index Middle Ring "
    "Pinky",
    "Hips Spine Neck Head shoulder arm elbow wrist leg knee ankle toe Thumb IndexFinger "
    "MiddleFinger RingFinger LittleFinger",
    "Hub001 Spine Neck Hub003 ArmCollarbone Arm1 Arm2 ArmPalm Leg1 Leg2 LegAnkle LegDigit11 "
    "ArmDigit1 ArmDigit2 ArmDigit3 ArmDigit4 ArmDigit5",
    "Pelvis Spine Neck Head Collarbone Upperarm Forearm Palm Thigh Calf Ankle Toe Digit1 Digit2 "
    "Digit3 Digit4 Digit5",
    "LowerTorso UpperTorso Neck Head Clavicle UpperArm LowerArm Hand UpperLeg LowerLeg Foot "
    "ToeBase Thumb Index Middle Ring Pinky",
    "root_hips spine head_neck_lower head_neck_upper arm_shoulder_1 arm_shoulder_2 arm_elbow "
    "arm_wrist leg_thigh leg_knee leg_ankle leg_toes arm_finger_1_ arm_finger_2_ arm_finger_3_ "
    "arm_finger_4_ arm_finger_5_",
    "body torso neck head shoulder arm1 arm2 hand leg1 leg2 foot toes thumb finger1_ finger2_ "
    "finger3_ finger4_",
    "torso_1 torso_2 neck head arm_0 arm_1 arm_2 arm_3 leg_1 leg_2 leg_3 leg_4 thumb index middle "
    "ring pinky",
    "root back neck head clavicle humerus radius wrist femur tibia foot toes thumb index middle "
    "ring little",
    "Hip Spine0 Neck Head Clavicle Upperarm Forearm Hand Thigh Calf Foot ToeBase Thumb Index Mid "
    "Ring Pinky",
    "waist chest neck head shoulder bicep forearm hand thigh knee foot toe thumb pointer middle "
    "ring pinkie",
    "bassin colonne cou tete epaule bras avantbras main cuisse mollet pied orteil pouce index "
    "majeur annulaire auriculaire",
    "Becken Wirbelsaule Hals Kopf Schulter Oberarm Unterarm Hand Oberschenkel Unterschenkel Fuss "
    "Zehen Daumen Zeigefinger Mittelfinger Ringfinger Kleinerfinger",
    "cadera columna cuello cabeza hombro brazo antebrazo mano muslo pierna pie punta pulgar indice "
    "medio anular menique",
    "下半身 上半身 首 頭 肩 腕 ひじ 手首 足 ひざ 足首 つま先 親指 人指 中指 薬指 小指",
});

// The left, the right, and the middle.
constexpr auto kSideStyles = std::to_array<std::array<const char*, 3>>({
    {"Left{}", "Right{}", "{}"},
    {"{}.L", "{}.R", "{}"},
    {"{}_l", "{}_r", "{}"},
    {"L_{}", "R_{}", "C_{}"},
    {"L {}", "R {}", "{}"},
    {"left_{}", "right_{}", "{}"},
    {"{}_L", "{}_R", "{}_M"},
    {"{}Left", "{}Right", "{}"},
});

constexpr auto kDecorations = std::to_array<const char*>(
    {"{}", "{}", "{}", "{}", "mixamorig:{}", "Bip01 {}", "J_Bip_{}", "{}_jnt", "b_{}",
     "Hero_{}_bind", "CC_Base_{}", "SKEL_{}", "ns7:rig:{}", "{}_SHJnt"});

std::string gibberish(Dice& dice) {
  std::string word;
  for (int syllable = 0; syllable < 3; ++syllable) {
    word += dice.word({"zq", "vy", "kw", "xj", "qz", "jv"});
  }
  return word;
}

}  // namespace

Words choose_words(Dice& dice) {
  std::istringstream text(kConventions[dice.below(kConventions.size())]);
  Words w;
  text >> w.hips >> w.spine >> w.neck >> w.head >> w.clavicle >> w.upper_arm >> w.forearm >> w.hand;
  text >> w.thigh >> w.shin >> w.foot >> w.toes;
  for (std::string& finger : w.fingers) text >> finger;
  return w;
}

std::vector<std::string> full_names(Blueprint& rig, Dice& dice) {
  // "C_" cannot mean both "centre" and "control".
  const bool prefixed =
      std::ranges::any_of(rig.bones, [](const Bone& bone) { return bone.name.starts_with("c_"); });
  const auto& style =
      kSideStyles[std::max<int>(dice.below(prefixed ? 3 : kSideStyles.size()), prefixed ? 1 : 0)];
  const char* decoration = kDecorations[dice.below(kDecorations.size())];
  const bool stands = rig.bone_in(Side::Left, Slot::LeftFoot) != kNoNode &&
                      rig.bone_in(Side::Left, Slot::LeftUpperArm) != kNoNode &&
                      rig.bones.back().at != glm::vec3(0.0F);
  const bool swapped = rig.has(dice.chance(0.04F) && rig.named && stands, "sides named backwards");
  // Names in a language that is not known may still show the sides.
  const bool foreign = rig.has(dice.chance(0.15F) && !rig.named, "only sides named");
  const float unnamed =
      rig.has(dice.chance(0.08F) && rig.named, "some joints unnamed") ? 0.15F : 0.0F;
  std::vector<std::string> names;
  for (const Bone& bone : rig.bones) {
    const int side =
        bone.side == Side::Centre ? 2 : static_cast<int>((bone.side == Side::Right) != swapped);
    std::string name = fmt::format("Bone.{:03}", dice.below(900)) + std::to_string(names.size());
    if (foreign)
      name = fmt::format(fmt::runtime(kSideStyles[1][side]),
                         gibberish(dice) + std::to_string(names.size()));
    if (rig.named && !dice.chance(unnamed)) {
      std::string word = bone.name;
      const std::string_view pattern = style[side];
      if (pattern == "Left{}" || pattern == "Right{}")
        word[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(word[0])));
      name = fmt::format(fmt::runtime(decoration), fmt::format(fmt::runtime(pattern), word));
      if (bone.name.starts_with("c_"))
        name = fmt::format(fmt::runtime(kSideStyles[1][side]), bone.name);
    }
    names.push_back(name);
  }
  return names;
}

}  // namespace understudy::test
