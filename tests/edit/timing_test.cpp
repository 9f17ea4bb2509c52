#include "edit/clip_edits.h"
#include "stage.h"
#include "understudy/settings.h"

namespace understudy::test {
namespace {

TEST(Trim, TakesFramesOrSecondsAndOpenEnds) {
  const Clip clip{.name = "Walk", .frame_count = 91};
  const auto kept = [&](const std::string& trim) {
    const Span span = frames_to_keep(trim, clip);
    return std::pair(span.first, span.last);
  };
  EXPECT_EQ(kept("10:40"), std::pair(10, 40));
  EXPECT_EQ(kept("0.5s:2s"), std::pair(15, 60));
  EXPECT_EQ(kept("1s:"), std::pair(30, 90));
  EXPECT_EQ(kept(":1e30"), std::pair(0, 90));
  EXPECT_EQ(kept("7:7"), std::pair(7, 7));
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "frames 0:90", [&] { kept("91:"); }));
  for (const std::string bad : {"10", "40:10", "-1:5", "1.5:3", "a:b", "s:", "1:2:3"}) {
    EXPECT_TRUE(fails_with(ErrorKind::Usage, "FROM:TO", [&] { check_settings({.trim = bad}); }));
  }
}

TEST(Trim, CountsContactsInFramesOfTheResult) {
  const Stage stage;
  const Retargeted result = stage.play({.trim = "10:50"});
  EXPECT_EQ(result.first_frame, 10);
  EXPECT_EQ(result.clip.frame_count, 41);
  EXPECT_TRUE(near(stage.place(result.clip, 20, Slot::Hips),
                   stage.place(stage.play().clip, 30, Slot::Hips), 0.005F));
  EXPECT_LT(stage.slide(result), 0.002);
}

TEST(Resampling, FollowsACurveBetweenFramesAndKeepsHolds) {
  Clip clip{.frame_count = 5, .curves = {{"square", {0, 1, 4, 9, 16}}, {"step", {0, 0, 0, 1, 1}}}};
  clip = resampled(clip, 9, 0.5);
  for (int frame = 0; frame < 9; ++frame) {
    EXPECT_NEAR(clip.curves[0].values[frame], frame * frame / 4.0, 1e-5);
  }
  EXPECT_EQ(clip.curves[1].values, std::vector<float>({0, 0, 0, 0, 0, 0.5F, 1, 1, 1}));
}

TEST(Rate, GoesByTimeAndIsExactForNtsc) {
  Stage stage({.cycles = 8});
  Curve& clock = stage.walk.clip.curves.emplace_back(Curve{"seconds"});
  for (int frame = 0; frame < stage.walk.clip.frame_count; ++frame) {
    clock.values.push_back(static_cast<float>(frame) / 30.0F);
  }
  const Retargeted result = stage.play({.trim = ":250", .fps = 29.97F});
  EXPECT_EQ(result.clip.rate, (FrameRate{30000, 1001}));
  EXPECT_NEAR(result.edited_source.value_or(Clip()).curves.at(0).values[240], 8.008, 1e-5);
}

TEST(Rate, KeepsPlantsAndLoops) {
  const Stage stage;
  const glm::vec3 travel = stage.travel(stage.play().clip);
  for (const float fps : {24.0F, 25.0F, 60.0F}) {
    const Retargeted result = stage.play({.fps = fps});
    EXPECT_NEAR(result.clip.seconds(), 2.2, 0.5 / fps);
    EXPECT_TRUE(result.loops);
    EXPECT_TRUE(near(stage.travel(result.clip), travel, 1e-3F));
    EXPECT_LT(stage.slide(result), 0.002) << fps;
  }
}

TEST(Speed, CoversTheSameWayInLessTime) {
  const Stage stage;
  const Retargeted fast = stage.play({.speed = 2.0F});
  EXPECT_EQ(fast.clip.frame_count, 34);
  EXPECT_NEAR(fast.speed, 2.0F * stage.walk.speed * fast.scale, 0.02F);
  EXPECT_EQ(stage.play({.trim = "3:3", .speed = 2.0F, .fps = 60.0F}).clip.frame_count, 1);
}

TEST(Rename, UsesTheFirstRuleThatFits) {
  const Settings settings{.rename = {{"Run", "Sprint"}, {"", "A_*"}}};
  EXPECT_EQ(renamed("Run", settings), "Sprint");
  EXPECT_EQ(renamed("Walk", settings), "A_Walk");
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "new name", [] { check_settings({.rename = {{}}}); }));
}

TEST(EditSettings, HaveAJsonForm) {
  const Settings read = parse_settings(R"({"format": "understudy-settings", "version": 1,
      "trim": "1s:", "loop": "find", "root": {"motion": "in-place", "yaw": true}})");
  EXPECT_EQ(read.loop, LoopMode::Find);
  EXPECT_EQ(read.root.motion, RootMotion::InPlace);
  EXPECT_EQ(parse_settings(settings_text(read)).root.yaw, true);
  EXPECT_EQ(parse_settings(settings_text({})).root.yaw, std::nullopt);
}

}  // namespace
}  // namespace understudy::test
