// The mapper on bodies that are not a whole, tidy humanoid.
#include "base/slots.h"
#include "rig/mapping/test_rig.h"
#include "support/support.h"

namespace understudy::test {
namespace {

using testing::IsEmpty;
using testing::UnorderedElementsAre;

TestRig trunk() {
  TestRig rig;
  rig.add("root", "", {0, 0, 0});
  rig.add("hips", "root", {0, 1, 0});
  rig.add("spine", "hips", {0, 1.1, 0});
  rig.add("chest", "spine", {0, 1.3, 0});
  rig.add("neck", "chest", {0, 1.5, 0});
  rig.add("head", "neck", {0, 1.6, 0});
  return rig;
}

void add_arms(TestRig& rig, const std::string& parent = "chest") {
  rig.add_pair("arm.#", parent, {0.18, 1.45, 0});
  rig.add_pair("forearm.#", "arm.#", {0.46, 1.45, -0.01});
  rig.add_pair("hand.#", "forearm.#", {0.72, 1.45, 0});
}

void add_legs(TestRig& rig, const std::string& foot_parent = "shin.#") {
  rig.add_pair("thigh.#", "hips", {0.1, 0.95, 0});
  rig.add_pair("shin.#", "thigh.#", {0.1, 0.52, 0.02});
  rig.add_pair("foot.#", foot_parent, {0.1, 0.08, 0});
  rig.add_pair("toe.#", "foot.#", {0.1, 0.02, 0.14});
}

TestRig animal() {
  TestRig rig;
  rig.add("hips", "", {0, 0.6, -0.35});
  rig.add("spine1", "hips", {0, 0.63, -0.15});
  rig.add("spine2", "spine1", {0, 0.62, 0.05});
  rig.add("spine3", "spine2", {0, 0.6, 0.28});
  rig.add("neck", "spine3", {0, 0.68, 0.42});
  rig.add("head", "neck", {0, 0.8, 0.53});
  rig.add("tail1", "hips", {0, 0.62, -0.45});
  rig.add("tail2", "tail1", {0, 0.58, -0.6});
  rig.add("tail3", "tail2", {0, 0.5, -0.73});
  rig.add_pair("thigh.#", "hips", {0.09, 0.55, -0.35});
  rig.add_pair("shin.#", "thigh.#", {0.09, 0.35, -0.28});
  rig.add_pair("hock.#", "shin.#", {0.09, 0.17, -0.4});
  rig.add_pair("paw.#", "hock.#", {0.09, 0.03, -0.37});
  rig.add_pair("upperarm.#", "spine3", {0.09, 0.52, 0.32});
  rig.add_pair("forearm.#", "upperarm.#", {0.09, 0.32, 0.27});
  rig.add_pair("hand.#", "forearm.#", {0.09, 0.11, 0.3});
  return rig;
}

TEST(Bodies, AWristThatIsAThirdOfTheForearmIsNotTheHand) {
  for (const auto& [wrist, hand] : {std::pair(0.64, "hand.L"), {0.72, "wrist.L"}}) {
    TestRig rig = trunk();
    add_legs(rig);
    rig.add_pair("humerus.#", "chest", {0.18, 1.45, 0});
    rig.add_pair("radius.#", "humerus.#", {0.46, 1.45, 0});
    rig.add_pair("wrist.#", "radius.#", {wrist, 1.45, 0});
    rig.add_pair("hand.#", "wrist.#", {wrist + 0.09, 1.45, 0});
    rig.add_pair("fingers.#", "hand.#", {wrist + 0.13, 1.45, 0});
    EXPECT_EQ(rig.name(rig.map().node(Slot::LeftHand)), hand);
  }
}

TEST(Bodies, FeetThatHangFromTheRootAreInTheirLegs) {
  TestRig rig = trunk();
  add_arms(rig);
  add_legs(rig, "root");
  EXPECT_EQ(rig.chain(rig.map(), "leftLeg"), "hips: thigh.L shin.L foot.L toe.L");
}

TEST(Bodies, AShinsEndMarkerLeadsToItsFootWithoutNames) {
  TestRig rig = trunk();
  add_arms(rig);
  add_legs(rig, "root");
  rig.add_pair("shin_end.#", "shin.#", {0.1, 0.08, 0});
  rig.add_pair("pole.#", "root", {0.1, 0.5, 0.6});
  const Mapping mapping = rig.nameless().map();
  EXPECT_EQ(rig.chain(mapping, "leftLeg"), "hips: thigh.L shin.L foot.L toe.L");
  EXPECT_EQ(rig.chain(mapping, "rightLeg"), "hips: thigh.R shin.R foot.R toe.R");
}

TEST(Bodies, AFootTargetThatPointsBackwardsHasNoTip) {
  for (const float ahead : {0.2F, -0.2F}) {
    TestRig rig = trunk();
    add_arms(rig);
    rig.add_pair("thigh.#", "hips", {0.1, 0.95, 0});
    rig.add_pair("shin.#", "thigh.#", {0.1, 0.52, 0.02});
    rig.add_pair("foot.#", "root", {0.1, 0.08, 0});
    rig.add_pair("foot_end.#", "foot.#", {0.1, 0.08, ahead});
    EXPECT_EQ(rig.name(rig.map().chain("leftLeg")->tip), ahead > 0.0F ? "foot_end.L" : "-");
  }
}

TEST(Bodies, ADigitOnALegIsAToe) {
  TestRig rig = trunk();
  add_arms(rig);
  add_legs(rig);
  for (const std::string side : {"L", "R"}) {
    rig.skeleton.nodes[rig.skeleton.find("toe." + side)].name = side + "LegDigit11";
  }
  EXPECT_EQ(rig.name(rig.map().node(Slot::LeftToes)), "LLegDigit11");
}

TEST(Bodies, AHandAsLongAsTheArmIsItsForearm) {
  TestRig rig = trunk();
  add_legs(rig);
  rig.add_pair("arm.#", "chest", {0.18, 1.45, 0});
  rig.add_pair("hand.#", "arm.#", {0.42, 1.45, 0});
  rig.add_pair("weapon.#", "hand.#", {0.75, 1.45, 0});
  EXPECT_EQ(rig.chain(rig.map(), "leftArm"), "chest: arm.L hand.L");
}

TEST(Bodies, TheMiddlePalmBoneStandsForAMissingHand) {
  TestRig rig = trunk();
  add_legs(rig);
  rig.add_pair("arm.#", "chest", {0.18, 1.45, 0});
  rig.add_pair("forearm.#", "arm.#", {0.35, 1.45, 0});
  rig.add_pair("palm1.#", "forearm.#", {0.75, 1.45, 0});
  rig.add_pair("index.#", "palm1.#", {0.83, 1.45, 0.03});
  rig.add_pair("palm2.#", "forearm.#", {0.75, 1.45, 0});
  rig.add_pair("middle.#", "palm2.#", {0.83, 1.45, 0});
  const Mapping mapping = rig.map();
  EXPECT_EQ(rig.name(mapping.node(Slot::RightHand)), "palm2.R");
  EXPECT_THAT(rig.followers(mapping),
              UnorderedElementsAre("palm1.L with palm2.L", "palm1.R with palm2.R"));
}

TEST(Bodies, AHandleGivesWayToTheJointThatItCarries) {
  TestRig rig = trunk();
  add_legs(rig);
  rig.add_pair("c_shoulder.#", "chest", {0.03, 1.44, 0});
  rig.add_pair("shoulder.#", "c_shoulder.#", {0.03, 1.44, 0});
  add_arms(rig, "c_shoulder.#");
  EXPECT_EQ(rig.name(rig.map().node(Slot::LeftShoulder)), "shoulder.L");
}

TEST(Bodies, TailsWingsAndASecondPairOfArmsAreChains) {
  TestRig rig = trunk();
  add_arms(rig);
  add_legs(rig);
  rig.add("tail1", "hips", {0, 0.95, -0.1});
  rig.add("tail2", "tail1", {0, 0.85, -0.3});
  rig.add_pair("wing1.#", "chest", {0.08, 1.4, -0.12});
  rig.add_pair("wing2.#", "wing1.#", {0.45, 1.6, -0.2});
  rig.add_pair("wing3.#", "wing2.#", {0.85, 1.6, -0.25});
  rig.add_pair("extra1.#", "spine", {0.16, 1.2, 0});
  rig.add_pair("extra2.#", "extra1.#", {0.42, 1.2, 0});
  rig.add_pair("extra3.#", "extra2.#", {0.66, 1.2, 0});
  const Mapping mapping = rig.map();
  EXPECT_EQ(mapping.plan, BodyPlan::Biped);
  EXPECT_EQ(rig.chain(mapping, "leftArm"), "chest: arm.L forearm.L hand.L");
  EXPECT_EQ(rig.chain(mapping, "tail"), "hips: tail1 tail2");
  EXPECT_EQ(rig.chain(mapping, "rightWing"), "chest: wing1.R wing2.R wing3.R");
  EXPECT_EQ(rig.chain(mapping, "extra1.L"), "spine: extra1.L extra2.L extra3.L");
}

TEST(Bodies, AnAnimalHasFourLegsWithOrWithoutNames) {
  const TestRig rig = animal().shuffled(3).moved(3);
  for (const Mapping& mapping : {rig.map(), rig.nameless().map()}) {
    EXPECT_EQ(mapping.plan, BodyPlan::Quadruped);
    EXPECT_EQ(rig.chain(mapping, "leftLeg"), "hips: thigh.L shin.L hock.L paw.L");
    EXPECT_EQ(rig.chain(mapping, "rightForeleg"), "spine3: upperarm.R forearm.R hand.R");
    EXPECT_EQ(rig.chain(mapping, "spine"), "hips: spine1 spine2 spine3");
    EXPECT_EQ(rig.chain(mapping, "neck"), "spine3: neck head");
    EXPECT_EQ(rig.chain(mapping, "tail"), "hips: tail1 tail2 tail3");
  }
}

TEST(Bodies, FirstPersonArmsHangFromTheirCommonJoint) {
  TestRig rig;
  rig.add("base", "", {0, 1.4, 0});
  add_arms(rig, "base");
  const Mapping mapping = rig.map();
  EXPECT_EQ(rig.name(mapping.node(Slot::Hips)), "base");
  EXPECT_EQ(rig.chain(mapping, "rightArm"), "base: arm.R forearm.R hand.R");
  EXPECT_EQ(rig.chain(mapping, "rightLeg"), "none");
  EXPECT_EQ(mapping.node(Slot::Head), kNoNode);
}

TEST(Bodies, ABustHasAHeadAndNoLimbs) {
  TestRig rig = trunk();
  rig.add("jaw", "head", {0, 1.6, 0.04});
  rig.add_pair("eye.#", "head", {0.03, 1.68, 0.08});
  const Mapping mapping = rig.map();
  EXPECT_EQ(rig.name(mapping.node(Slot::Hips)), "hips");
  EXPECT_EQ(rig.chain(mapping, "neck"), "chest: neck head");
  EXPECT_EQ(mapping.node(Slot::LeftUpperArm), kNoNode);
}

TEST(Bodies, AFaceRigThatStartsAtTheNeckStillHasAHead) {
  TestRig rig;
  rig.add("neck", "", {0, 1.5, 0});
  rig.add("head", "neck", {0, 1.6, 0});
  rig.add("jaw", "head", {0, 1.6, 0.04});
  rig.add_pair("eye.#", "head", {0.03, 1.68, 0.08});
  const Mapping mapping = rig.map();
  EXPECT_EQ(rig.name(mapping.node(Slot::Hips)), "neck");
  EXPECT_EQ(rig.name(mapping.node(Slot::Head)), "head");
  EXPECT_TRUE(is_well_formed(rig.skeleton, mapping));
}

TEST(Bodies, ARopeIsNoBody) {
  TestRig rig;
  for (int link = 0; link < 12; ++link) {
    rig.add("link" + std::to_string(link), "link" + std::to_string(link - 1), {0, link, 0});
  }
  EXPECT_EQ(rig.map().node(Slot::Hips), kNoNode);
}

TEST(Bodies, OnePinnedJointTurnsTheSidesRound) {
  TestRig rig = trunk();
  add_arms(rig);
  add_legs(rig);
  const Mapping mapping = rig.map({{Slot::LeftHand, {rig.skeleton.find("hand.R"), "pinned"}}});
  EXPECT_EQ(rig.chain(mapping, "leftArm"), "chest: arm.R forearm.R hand.R");
  EXPECT_EQ(rig.chain(mapping, "rightArm"), "chest: arm.L forearm.L hand.L");
}

TEST(Bodies, ALooseHelmetFollowsTheHeadAndAFloorMarkerNothing) {
  TestRig rig = trunk();
  add_arms(rig);
  add_legs(rig);
  rig.add("Footsteps", "root", {0.09, 0.02, 0.02});
  EXPECT_THAT(rig.followers(rig.map()), IsEmpty());
  rig.add("helmet", "root", {0, 1.65, 0});
  EXPECT_THAT(rig.followers(rig.map()), UnorderedElementsAre("helmet with head"));
}

}  // namespace
}  // namespace understudy::test
