#include "retarget/fixes/soles.h"
#include "retarget/solver/motions.h"

namespace understudy::test {
namespace {

class Fixes : public testing::Test {
 protected:
  [[nodiscard]] Clip fixed(const Clip& clip, std::vector<Fix> fixes, Settings settings = {}) const {
    settings.fixes = std::move(fixes);
    return put_on(target, source, clip, settings).clip;
  }
  [[nodiscard]] glm::vec3 moved(const Clip& clip, const Clip& from, Slot slot, int frame) const {
    return target.place(clip, slot, frame) - target.place(from, slot, frame);
  }
  /// Faces +Z with bent knees and elbows, so that every limb has room to move.
  [[nodiscard]] Clip standing() const {
    Clip clip = with_arms_down(source, 60);
    for (int frame = 0; frame < clip.frame_count; ++frame) bend_legs(clip, source, frame, 25, 50);
    rotate(clip, source.node(Slot::LeftLowerArm), -70, kUp);
    rotate(clip, source.node(Slot::RightLowerArm), 70, kUp);
    hang_by(clip, source, Slot::LeftToes,
            [&](int) { return source.rest()[source.node(Slot::LeftToes)].translation; });
    return clip;
  }

  Actor source{{}};
  Actor target{stocky()};
  samples::Walk walk = samples::make_walk(source.spec, {.cycles = 3});
  Clip stand = standing();
};

TEST_F(Fixes, AJointGoesWhereItIsMoved) {
  const Clip plain = fixed(stand, {});
  for (const auto& [name, move] : {std::pair{"leftHand", glm::vec3(0.05F, 0.1F, 0.0F)},
                                   {"rightFoot", {-0.06F, 0.0F, 0.04F}},
                                   {"leftFoot", {0.0F, 0.12F, 0.0F}},
                                   {"hips", {0.03F, -0.08F, 0.0F}},
                                   {"head", {0.04F, -0.015F, 0.08F}}}) {
    const Clip clip = fixed(stand, {{.joint = name, .move = move}});
    EXPECT_TRUE(near(moved(clip, plain, slot_from_name(name).value(), 30), move, 0.01F)) << name;
  }
}

TEST_F(Fixes, ARaisedHandDoesNotBreakItsWrist) {
  const auto wrist = [&](const Clip& clip) {
    const Pose world = target.world(clip, 30);
    return glm::conjugate(world[target.node(Slot::LeftLowerArm)].rotation) *
           world[target.node(Slot::LeftHand)].rotation;
  };
  const Clip raised = fixed(stand, {{.joint = "leftHand", .move = {0.0F, 0.35F, 0.0F}}});
  EXPECT_TRUE(near(wrist(raised), wrist(fixed(stand, {})), 21.0F));
}

TEST_F(Fixes, AMoveIsInTheAxesOfTheBody) {
  rotate(stand, source.node(Slot::Hips), 90, kUp);
  const Clip clip = fixed(stand, {{.joint = "hips", .move = {0.0F, -0.03F, 0.05F}}});
  EXPECT_TRUE(near(moved(clip, fixed(stand, {}), Slot::Hips, 30), {0.05F, -0.03F, 0.0F}, 0.005F));
}

TEST_F(Fixes, AnElbowOrKneeSwingsAndLeavesItsEnd) {
  const Clip plain = fixed(stand, {});
  for (const auto& [name, end] :
       {std::pair{"leftLowerArm", Slot::LeftHand}, {"leftLowerLeg", Slot::LeftFoot}}) {
    const Clip clip = fixed(stand, {{.joint = name, .move = {0.05F, 0.0F, 0.0F}}});
    EXPECT_NEAR(moved(clip, plain, slot_from_name(name).value(), 30).x, 0.05F, 0.015F) << name;
    EXPECT_LT(glm::length(moved(clip, plain, end, 30)), 0.004F) << name;
  }
}

TEST_F(Fixes, PlantedFeetStayPlanted) {
  const std::vector<Fix> fixes{
      {.joint = "hips", .move = {0.04F, -0.08F, 0.0F}, .frames = "40:55"},
      {.joint = "hips", .turn = {0, 20, 0}, .frames = "40:55"},
      {.joint = "leftFoot", .move = {0.08F, 0.0F, 0.03F}, .frames = "40:45", .fade = 0.6F},
      {.joint = "leftFoot", .turn = {0, 25, 0}},
      {.joint = "rightUpperLeg", .turn = {-15, 0, 0}, .frames = "40:55"}};
  for (const Fix& fix : fixes)
    EXPECT_LT(worst_slide(target, fixed(walk.clip, {fix}), walk), 0.004F)
        << fix.joint << fix.turn.y;
}

TEST_F(Fixes, AContactTakesAllOfAFixOrNone) {
  const Clip plain = fixed(walk.clip, {});
  const Clip clip =
      fixed(walk.clip, {{.joint = "leftFoot", .move = {0.08F, 0.0F, 0.0F}, .frames = "42:43"}});
  // The left foot is down from frames 0, 33 and 66.
  EXPECT_NEAR(moved(clip, plain, Slot::LeftFoot, 36).x, 0.08F, 0.004F);
  EXPECT_NEAR(moved(clip, plain, Slot::LeftFoot, 10).x, 0.0F, 0.002F);
  EXPECT_NEAR(moved(clip, plain, Slot::LeftFoot, 72).x, 0.0F, 0.002F);
}

TEST_F(Fixes, EveryJointTurns) {
  stand = still_clip(source, 3);
  const Settings fk{.fk = true};
  const Pose plain = target.world(fixed(stand, {}, fk), 1);
  for (int node = 0; node < target.asset.skeleton.size(); ++node) {
    const std::string& name = target.asset.skeleton.nodes[node].name;
    const Pose now = target.world(fixed(stand, {{.joint = name, .turn = {0, 0, 20}}}, fk), 1);
    const glm::quat turn = now[node].rotation * glm::conjugate(plain[node].rotation);
    EXPECT_NEAR(angle_between(turn, kIdentity) / kDegree, 20.0F, 0.1F) << name;
    // The figure's thumbs do not rest as in the T-pose, so their axes are others.
    if (name.starts_with("thumb")) continue;
    EXPECT_TRUE(near(turn, glm::angleAxis(20 * kDegree, kForward), 1.0F)) << name;
  }
}

TEST_F(Fixes, FramesAreThoseOfTheSource) {
  const std::vector<Fix> fixes{
      {.joint = "hips", .move = {0.0F, -0.1F, 0.0F}, .frames = "40:50", .fade = 0.2F}};
  const Settings edits{.trim = "20:80", .speed = 0.5F, .fps = 60.0F};
  const Clip plain = fixed(walk.clip, {}, edits);
  const Clip clip = fixed(walk.clip, fixes, edits);
  for (const auto& [frame, drop] :
       {std::pair{60, 0.0F}, {74, 0.05F}, {80, 0.1F}, {120, 0.1F}, {140, 0.0F}})
    EXPECT_NEAR(-moved(clip, plain, Slot::Hips, frame).y, drop, 0.015F) << frame;
}

TEST_F(Fixes, ASlotServesUnderAnyBoneNames) {
  FigureSpec spec = stocky();
  spec.naming = samples::Naming::Dotted;
  const Actor renamed(spec);
  const std::vector<Fix> fixes{{.joint = "leftHand", .move = {0.05F, 0.1F, 0.1F}}};
  const Clip clip = put_on(renamed, source, walk.clip, {.fixes = fixes}).clip;
  EXPECT_TRUE(near(renamed.place(clip, Slot::LeftHand, 20),
                   target.place(fixed(walk.clip, fixes), Slot::LeftHand, 20), 0.001F));
}

TEST_F(Fixes, ALoopFadesAcrossItsSeam) {
  const Clip clip =
      fixed(walk.clip, {{.joint = "leftHand", .move = {0.0F, 0.15F, 0.0F}, .frames = "0:5"}});
  const Clip plain = fixed(walk.clip, {});
  EXPECT_NEAR(moved(clip, plain, Slot::LeftHand, clip.frame_count - 1).y, 0.15F, 0.01F);
  EXPECT_NEAR(moved(clip, plain, Slot::LeftHand, 50).y, 0.0F, 0.002F);
}

TEST_F(Fixes, APinHoldsAHandStill) {
  const Clip plain = fixed(walk.clip, {});
  const glm::vec3 point = target.place(plain, Slot::LeftHand, 44) + glm::vec3(0.05F, 0.2F, 0.0F);
  const Clip at_point = fixed(
      walk.clip, {{.joint = "leftHand", .frames = "40:48", .pin = PinMode::Point, .at = point}});
  const Clip at_start =
      fixed(walk.clip, {{.joint = "leftHand", .frames = "40:44", .pin = PinMode::Start}});
  for (int frame = 40; frame <= 48; ++frame)
    EXPECT_TRUE(near(target.place(at_point, Slot::LeftHand, frame), point, 0.005F)) << frame;
  EXPECT_TRUE(near(target.place(at_start, Slot::LeftHand, 44),
                   target.place(plain, Slot::LeftHand, 40), 0.005F));
}

TEST_F(Fixes, APinGoesWithAProp) {
  target.asset.skeleton.nodes.push_back({"staff", target.joints.root, {}, true});
  for (int frame = 0; frame < stand.frame_count; ++frame)
    set_turn(stand, source, Slot::RightLowerArm, frame, 70.0F + (0.5F * frame), kUp);
  const Settings holds{.props = {{.target = "staff", .source = "RightHand"}}};
  const Clip clip =
      fixed(stand, {{.joint = "leftHand", .pin = PinMode::Start, .on = "staff"}}, holds);
  const auto on_staff = [&](int frame) {
    const Pose world = target.world(clip, frame);
    return relative_to(world.back(), world[target.node(Slot::LeftHand)]).translation;
  };
  EXPECT_GT(
      glm::distance(target.place(clip, Slot::LeftHand, 0), target.place(clip, Slot::LeftHand, 50)),
      0.05F);
  EXPECT_TRUE(near(on_staff(50), on_staff(0), 0.005F));
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "holds itself", [&] {
    (void)fixed(stand, {{.joint = "rightHand", .pin = PinMode::Start, .on = "staff"}}, holds);
  }));
}

TEST_F(Fixes, HandPosesCurlTheRightFingers) {
  for (const Side side : kSides) {
    const auto reach = [&](HandPose pose, int finger) {
      const Clip clip =
          fixed(stand, {{.joint = side == Side::Left ? "leftHand" : "rightHand", .pose = pose}});
      return glm::distance(target.place(clip, finger_slot(side, finger, 2), 30),
                           target.place(clip, on_side(side, Slot::LeftHand), 30));
    };
    EXPECT_GT(reach(HandPose::Flat, 2), reach(HandPose::Relaxed, 2));
    EXPECT_GT(reach(HandPose::Relaxed, 2), reach(HandPose::Grip, 2));
    EXPECT_GT(reach(HandPose::Grip, 2), reach(HandPose::Fist, 2));
    EXPECT_NEAR(reach(HandPose::Point, 1), reach(HandPose::Flat, 1), 0.003F);
    EXPECT_NEAR(reach(HandPose::Point, 2), reach(HandPose::Fist, 2), 0.003F);
  }
}

TEST_F(Fixes, WhatCannotBeDoneIsRefused) {
  const auto refuses = [&](const Fix& fix, const std::string& words) {
    return fails_with(ErrorKind::Usage, words, [&] { (void)fixed(stand, {fix}); });
  };
  EXPECT_TRUE(refuses({.joint = "tail"}, "tail"));
  EXPECT_TRUE(refuses({.joint = "chest", .move = kUp}, "can only be turned"));
  EXPECT_TRUE(refuses({.joint = "head", .pose = HandPose::Fist}, "no hand"));
  EXPECT_TRUE(refuses({.joint = "leftHand", .pin = PinMode::Start, .on = "leftLowerArm"},
                      "carries itself"));
  EXPECT_TRUE(refuses({.joint = "head", .frames = "9:2"}, "the fix of 'head'"));
}

}  // namespace
}  // namespace understudy::test
