#include "stage.h"

namespace understudy::test {
namespace {

/// The ends meet, and no joint of the body changes its velocity more there than one does elsewhere.
void expect_seamless(const Skeleton& skeleton, const Mapping& mapping, const Clip& clip) {
  const auto world = [&](int frame) { return skeleton.to_world(clip.pose_at(skeleton, frame)); };
  const int last = clip.frame_count - 1;
  const int hips = mapping.node(Slot::Hips);
  std::vector<Pose> frames;
  for (int frame = 0; frame <= last; ++frame) frames.push_back(world(frame));
  const Transform cycle = compose(frames[last][hips], relative_to(frames[0][hips], {}));
  EXPECT_TRUE(near(cycle.rotation * kUp, kUp, 1e-3F));
  EXPECT_NEAR(cycle.translation.y, 0.0F, 2e-3F);
  float seam = 0.0F;
  float sharpest = 0.0F;
  for (int slot = 0; slot < kBodySlotCount; ++slot) {
    const int node = mapping.node(static_cast<Slot>(slot));
    if (node == kNoNode) continue;
    const auto at = [&](int frame) { return frames[frame][node].translation; };
    EXPECT_TRUE(near(transform_point(cycle, at(0)), at(last), 1e-3F)) << skeleton.nodes[node].name;
    seam =
        std::max(seam, glm::length(transform_point(cycle, at(1)) - 2.0F * at(last) + at(last - 1)));
    for (int frame = 1; frame < last; ++frame) {
      sharpest = std::max(sharpest, glm::length(at(frame + 1) - 2.0F * at(frame) + at(frame - 1)));
    }
  }
  EXPECT_LE(seam, sharpest * 1.001F);
}

TEST(Loop, ClosesACycleThatWasCutBadly) {
  const Stage stage({.cycles = 3});
  EXPECT_FALSE(stage.play({.trim = "8:42"}).loops);
  const Retargeted result = stage.play({.trim = "8:42", .loop = LoopMode::Close});
  EXPECT_TRUE(result.loops);
  expect_seamless(stage.target.skeleton, stage.target_rig.mapping(), result.clip);
  EXPECT_LT(stage.slide(result), 0.002);
}

TEST(Loop, AddsTheFrameThatRepeatsTheFirst) {
  const Stage stage({.cycles = 3});
  const Retargeted result = stage.play({.trim = "8:40", .loop = LoopMode::Close});
  ASSERT_EQ(result.clip.frame_count, 34);
  EXPECT_LT(furthest_apart(stage.target.skeleton, result.clip, stage.play({.trim = "8:41"}).clip),
            0.01F);
}

TEST(Loop, StraightensADriftAndKeepsATurn) {
  for (const auto& [degrees, kept] : {std::pair{4.0F, 0.0F}, {40.0F, 40.0F}}) {
    Stage stage;
    stage.move_source([turn = degrees](float share) { return turned(turn * share); });
    const Clip clip = stage.play({.loop = LoopMode::Close}).clip;
    const int hips = stage.joints.node(Slot::Hips);
    EXPECT_TRUE(near(stage.world(clip, clip.frame_count - 1)[hips].rotation,
                     turned(kept).rotation * stage.world(clip, 0)[hips].rotation, 0.1F));
  }
}

TEST(Loop, IsFoundInALongerTake) {
  const Stage stage({.cycles = 4});
  const Retargeted result = stage.play({.trim = "5:110", .loop = LoopMode::Find});
  EXPECT_EQ(result.clip.frame_count, 34);
  EXPECT_GE(result.first_frame, 5);
  EXPECT_NEAR(result.speed, stage.walk.speed * result.scale, 0.01F);
}

TEST(Loop, IsDeclinedWithoutACycle) {
  const Stage stage;
  EXPECT_TRUE(fails_with(ErrorKind::Unusable, "is no loop", [&] {
    static_cast<void>(stage.play({.trim = "0:16", .loop = LoopMode::Close}));
  }));
  EXPECT_TRUE(fails_with(ErrorKind::Unusable, "has no cycle", [&] {
    static_cast<void>(stage.play({.trim = "0:22", .loop = LoopMode::Find}));
  }));
  EXPECT_EQ(stage.play({.trim = "4:4", .loop = LoopMode::Close}).clip.frame_count, 1);
}

TEST(Loop, IsSeamlessInRealCaptures) {
  SKIP_WITHOUT_CORPUS();
  const Stage stage;
  for (const std::string name : {"cmu-walk-02-01.bvh", "lafan1-run.bvh", "lafan1-walk.bvh",
                                 "bandai-walk.bvh", "sfu-walk-0005.bvh"}) {
    SCOPED_TRACE(name);
    const Asset asset = read_asset(shared_path("corpus/clips/" + name));
    const Retargeter retargeter(Rig(asset), stage.target_rig, {.loop = LoopMode::Find});
    const Retargeted result = retargeter.retarget(asset.clips.front());
    expect_seamless(stage.target.skeleton, stage.target_rig.mapping(), result.clip);
    EXPECT_GT(result.speed, 0.2F);
  }
}

}  // namespace
}  // namespace understudy::test
