#include "understudy/joining.h"

#include "retarget/solver/motions.h"

namespace understudy::test {
namespace {

class Joining : public testing::Test {
 protected:
  [[nodiscard]] Clip joined(const Clip& first, const Clip& second, Join join = {}) const {
    const Rig rig(source.asset);
    return join_clips(Rig(target.asset),
                      std::array{JoinPart{rig, &first}, JoinPart{rig, &second, {}, nullptr, join}});
  }
  [[nodiscard]] glm::vec3 step(const Clip& clip, Slot slot, int frame) const {
    return horizontal(target.place(clip, slot, frame) - target.place(clip, slot, frame - 1));
  }
  /// Metres a frame: the fastest that the stillest ball or ankle ever goes.
  [[nodiscard]] float worst_skate(const Clip& clip) const {
    float worst = 0.0F;
    for (int frame = 1; frame < clip.frame_count; ++frame) {
      float least = INFINITY;
      for (const Slot slot : {Slot::LeftToes, Slot::RightToes, Slot::LeftFoot, Slot::RightFoot})
        least = std::min(least, glm::length(step(clip, slot, frame)));
      worst = std::max(worst, least);
    }
    return worst;
  }

  Actor source{{}};
  Actor target{stocky()};
  Clip slow = samples::make_walk(source.spec, {.cycles = 2, .stride = 1.0F}).clip;
  Clip brisk = samples::make_walk(source.spec, {.cycles = 1, .cycle_seconds = 0.9F}).clip;
};

TEST_F(Joining, TravelGoesOnAndAFootIsAlwaysDown) {
  // The second starts elsewhere, and faces another way.
  Clip elsewhere = brisk;
  rotate(elsewhere, source.node(Slot::Hips), 90, kUp);
  for (glm::vec3& place : elsewhere.tracks[source.node(Slot::Hips)].translations)
    place = (glm::angleAxis(90 * kDegree, kUp) * place) + glm::vec3(3, 0, -2);
  const Clip clip = joined(slow, elsewhere);
  for (int frame = 2; frame < clip.frame_count; ++frame) {
    EXPECT_GT(step(clip, Slot::Hips, frame).z, 0.005F) << frame;
    EXPECT_TRUE(near(step(clip, Slot::Hips, frame), step(clip, Slot::Hips, frame - 1), 0.008F))
        << frame;
  }
  EXPECT_LT(worst_skate(clip), worst_skate(put_on(target, source, brisk).clip) + 0.002F);
}

TEST_F(Joining, AShortCycleIsNotCutAway) {
  const Rig rig(source.asset);
  const Clip clip =
      join_clips(Rig(target.asset),
                 std::array{JoinPart{rig, &brisk}, JoinPart{rig, &brisk}, JoinPart{rig, &brisk}});
  const Clip once = put_on(target, source, brisk).clip;
  const int period = once.frame_count - 1;
  ASSERT_GE(clip.frame_count, (3 * period) + 1);
  for (int frame = 1; frame < clip.frame_count; ++frame) {
    EXPECT_TRUE(near(step(clip, Slot::LeftFoot, frame),
                     step(once, Slot::LeftFoot, 1 + ((frame - 1) % period)), 0.01F))
        << frame;
  }
}

TEST_F(Joining, AClipInPlaceOrAtAnotherRateTravelsAsFast) {
  const Clip other =
      samples::make_walk(source.spec,
                         {.cycles = 3, .rate = {60, 1}, .stride = 1.0F, .in_place = true})
          .clip;
  const Clip clip = joined(slow, other);
  const auto cycle_from = [&](int frame) {
    return target.place(clip, Slot::Hips, frame + 33).z - target.place(clip, Slot::Hips, frame).z;
  };
  EXPECT_EQ(clip.rate, slow.rate);
  EXPECT_NEAR(cycle_from(clip.frame_count - 34), cycle_from(0), 0.02F);
}

TEST_F(Joining, AnUpperBodyGoesOnTheLegsOfAnother) {
  const Clip arms_out = still_clip(source, 50);
  const Clip clip = joined(brisk, arms_out, {JoinMode::UpperBody});
  const Clip legs = put_on(target, source, brisk).clip;
  ASSERT_EQ(clip.frame_count, (2 * legs.frame_count) - 1);  // Whole cycles.
  for (int frame = 0; frame < legs.frame_count; ++frame) {
    EXPECT_TRUE(near(target.place(clip, Slot::LeftFoot, frame),
                     target.place(legs, Slot::LeftFoot, frame), 0.01F))
        << frame;
    EXPECT_TRUE(near(glm::normalize(target.bone(clip, Slot::LeftUpperArm, frame)), kLeft, 0.08F))
        << frame;
  }
}

TEST_F(Joining, PosesAndBlendsOfAnyLengthJoin) {
  const Clip pose = with_arms_down(source, 1);
  for (const float blend : {0.0F, 10.0F}) {
    EXPECT_EQ(joined(pose, pose, {.blend_seconds = blend}).frame_count, 1);
    EXPECT_GE(joined(brisk, pose, {.blend_seconds = blend}).frame_count, brisk.frame_count);
    EXPECT_GT(joined(pose, brisk, {.blend_seconds = blend}).frame_count, brisk.frame_count / 2);
  }
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "a blend lasts",
                         [&] { (void)joined(slow, brisk, {.blend_seconds = -1.0F}); }));
}

}  // namespace
}  // namespace understudy::test
