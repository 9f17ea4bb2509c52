// Two characters in one scene.

#include "retarget/solver/motions.h"

namespace understudy::test {

namespace {

/// Two actors face each other, and the first raises its right arm onto the second's chest.
class Together : public testing::Test {
 protected:
  Together() {
    for (int frame = 0; frame < 40; ++frame) {
      const float raised = smoothstep(0, 20, frame);
      pushing.tracks[actor.node(Slot::RightUpperArm)].rotations[frame] =
          glm::angleAxis(-45 * kDegree * raised, kLeft) * glm::angleAxis(85 * kDegree, kForward);
      set_turn(pushing, actor, Slot::RightLowerArm, frame, 65 * raised, kUp);
    }
    rotate(pushed, actor.node(Slot::Hips), 180, kUp);
    const glm::vec3 tip = actor.place(pushing, Slot::RightMiddleDistal, 39);
    carry(pushed, actor, [&](int) { return horizontal(tip) + (0.15F * kForward); });
  }

  [[nodiscard]] std::vector<Retargeted> play(const Actor& first, const Actor& second,
                                             const Settings& settings = {}) const {
    const std::array roles{Role{{Rig(actor.asset), Rig(first.asset), settings}, &pushing},
                           Role{{Rig(actor.asset), Rig(second.asset), settings}, &pushed}};
    return retarget_together(roles);
  }

  Actor actor{{}};
  Actor small{{.proportions = {.height = 1.5F}}};
  Actor tall{{.proportions = {.height = 1.9F}}};
  Clip pushing = with_arms_down(actor, 40);
  Clip pushed = with_arms_down(actor, 40);
};

TEST_F(Together, TheyKeepTheirSpacingAtTheirMeanSizeOrTheWorlds) {
  const float apart =
      actor.place(pushed, Slot::LeftFoot, 0).z - actor.place(pushing, Slot::LeftFoot, 0).z;
  for (const bool world : {false, true}) {
    const std::vector<Retargeted> results = play(small, tall, {.world = world});
    EXPECT_NEAR(tall.place(results[1].clip, Slot::LeftFoot, 0).z -
                    small.place(results[0].clip, Slot::LeftFoot, 0).z,
                apart * (world ? 1 : 1.7F / 1.75F), 0.005F);
  }
}

TEST_F(Together, AHandLandsOnTheSamePlaceOfTheOthersChest) {
  const glm::vec3 wanted = (1.9F / 1.75F) * (actor.place(pushing, Slot::RightMiddleDistal, 35) -
                                             actor.place(pushed, Slot::UpperChest, 35));
  const auto miss = [&](const Settings& settings) {
    const std::vector<Retargeted> results = play(small, tall, settings);
    return glm::distance(small.place(results[0].clip, Slot::RightMiddleDistal, 35) -
                             tall.place(results[1].clip, Slot::UpperChest, 35),
                         wanted);
  };
  EXPECT_GT(miss({.touch = 0}), 0.2F);
  EXPECT_LT(miss({}), 0.05F);
}

TEST_F(Together, ACharacterThatRestsFacingBackwardStillFacesTheOther) {
  Actor turned = tall;
  Transform& hips = turned.asset.skeleton.nodes[turned.node(Slot::Hips)].rest;
  hips.rotation = glm::angleAxis(kPi, kUp);
  const Clip usual = play(small, tall)[1].clip;
  const Clip result = play(small, turned)[1].clip;
  for (const Slot slot : {Slot::LeftToes, Slot::RightHand})
    EXPECT_TRUE(near(turned.place(result, slot, 30), tall.place(usual, slot, 30), 0.005F));
}

TEST_F(Together, ClipsOfUnlikeLengthsAreNoScene) {
  pushed = with_arms_down(actor, 30);
  EXPECT_TRUE(fails_with(ErrorKind::Unusable, "40 and 30 frames",
                         [&] { std::ignore = play(small, tall); }));
}

}  // namespace

}  // namespace understudy::test
