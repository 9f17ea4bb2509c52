// The whole solver, across instruction sets and threads.
#include "retarget/kernels/levels.h"
#include "retarget/solver/stage.h"

namespace understudy::test {
namespace {

/// A walk with both hands drawn across the belly, which gives every op work on a stout body.
Clip busy_walk(const Actor& actor, int cycles) {
  Clip clip = samples::make_walk(actor.spec, {.cycles = cycles}).clip;
  rotate(clip, actor.node(Slot::LeftLowerArm), -80.0F, kUp);
  rotate(clip, actor.node(Slot::RightLowerArm), 80.0F, kUp);
  rotate(clip, actor.node(Slot::LeftUpperArm), -60.0F, kUp);
  rotate(clip, actor.node(Slot::RightUpperArm), 60.0F, kUp);
  return clip;
}

float widest_angle(const Clip& one, const Clip& other, const Skeleton& skeleton) {
  float widest = 0.0F;
  for (int frame = 0; frame < one.frame_count; ++frame) {
    const Pose a = one.pose_at(skeleton, frame);
    const Pose b = other.pose_at(skeleton, frame);
    for (std::size_t node = 0; node < a.size(); ++node)
      widest = std::max(widest, angle_between(a[node].rotation, b[node].rotation));
  }
  return widest / kDegree;
}

using Whole = EachLevel;
FOR_EACH_LEVEL(Whole);

TEST_P(Whole, ManyFramesAtATimeGiveWhatOneAtATimeDoes) {
  if (GetParam() == SimdLevel::Baseline) GTEST_SKIP() << "it is the measure of the others";
  const Actor source({});
  const Actor target(stocky(true));
  const Clip clip = busy_walk(source, 1);
  const Retargeted wide = put_on(target, source, clip);
  const Clip unfitted = put_on(target, source, clip, {.touch = 0.0F, .avoid = 0.0F}).clip;
  limit_simd_level(SimdLevel::Baseline);
  const Retargeted narrow = put_on(target, source, clip);
  EXPECT_EQ(wide.contacts, narrow.contacts);
  EXPECT_LT(widest_angle(wide.clip, narrow.clip, target.asset.skeleton), 0.2F);
  EXPECT_GT(widest_angle(wide.clip, unfitted, target.asset.skeleton), 10.0F);
}

TEST_P(Whole, TheNumberOfThreadsChangesNoBit) {
  const Actor source({});
  const Retargeter retargeter(Rig(source.asset), Rig(Actor(stocky(true)).asset));
  const Clip clip = busy_walk(source, 36);
  const Retargeted alone = retargeter.retarget(clip);
  ASSERT_GT(alone.clip.frame_count, 1100);
  for (const int threads : {2, 5}) {
    const Retargeted shared = retargeter.retarget(clip, threads);
    EXPECT_EQ(shared.contacts, alone.contacts);
    for (std::size_t node = 0; node < alone.clip.tracks.size(); ++node) {
      ASSERT_TRUE(shared.clip.tracks[node].rotations == alone.clip.tracks[node].rotations);
      ASSERT_TRUE(shared.clip.tracks[node].translations == alone.clip.tracks[node].translations);
    }
  }
}

}  // namespace
}  // namespace understudy::test
