#include "understudy/live.h"

#include <atomic>
#include <cstdlib>

#include "retarget/solver/motions.h"

namespace {
std::atomic<int> allocations = 0;
}

void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(std::max<std::size_t>(size, 1))) return memory;
  throw std::bad_alloc();
}
// ASan has its own, which would not come to the one above.
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(std::max<std::size_t>(size, 1));
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace understudy::test {
namespace {

class Live : public testing::Test {
 protected:
  [[nodiscard]] LiveRetargeter make(const Settings& settings = {}, int delay = 0) const {
    return {Rig(source.asset), Rig(target.asset), settings, delay};
  }
  [[nodiscard]] Pose source_pose(int frame) const {
    return walk.clip.pose_at(source.asset.skeleton, std::min(frame, walk.clip.frame_count - 1));
  }
  [[nodiscard]] float seconds() const { return static_cast<float>(walk.clip.rate.seconds_at(1)); }

  /// The local poses for the walk's frames, with the delay taken out.
  [[nodiscard]] std::vector<Pose> play(const Settings& settings = {}, int delay = 0) const {
    const LiveRetargeter retargeter = make(settings, delay);
    LiveState state = retargeter.make_state();
    std::vector<Pose> poses(walk.clip.frame_count, target.rest());
    for (int step = 0; step < walk.clip.frame_count + delay; ++step) {
      EXPECT_EQ(
          retargeter.step(state, seconds(), source_pose(step), poses[std::max(step - delay, 0)]),
          LiveStatus::Done);
    }
    return poses;
  }

  [[nodiscard]] glm::vec3 ball(const Pose& local, Side side) const {
    return target.asset.skeleton.to_world(local)[target.node(on_side(side, Slot::LeftToes))]
        .translation;
  }

  /// The most that a ball strays while the source's is truly planted, after its first `settling`
  /// frames.
  [[nodiscard]] float worst_stray(const std::vector<Pose>& poses, int settling) const {
    float worst = 0.0F;
    for (const samples::TrueContact& contact : walk.contacts) {
      const int first = contact.first_frame + settling;
      for (int frame = first; frame < contact.last_frame && contact.part == samples::FootPart::Ball;
           ++frame) {
        worst = std::max(worst, glm::length(horizontal(ball(poses[frame], contact.side) -
                                                       ball(poses[first], contact.side))));
      }
    }
    return worst;
  }

  static void expect_alike(const Pose& actual, const Pose& expected, float degrees) {
    for (std::size_t node = 0; node < expected.size(); ++node) {
      ASSERT_TRUE(near(actual[node].rotation, expected[node].rotation, degrees)) << node;
      ASSERT_TRUE(near(actual[node].translation, expected[node].translation, 0.01F * degrees))
          << node;
    }
  }

  Actor source{{}};
  Actor target{stocky()};
  samples::Walk walk = samples::make_walk(source.spec, {.cycles = 3});
};

TEST_F(Live, FkIsThatOfTheOfflinePath) {
  const Settings settings{.fk = true, .arm_spacing = 10.0F};
  const Clip offline = put_on(target, source, walk.clip, settings).clip;
  for (const int delay : {0, 3}) {
    const std::vector<Pose> poses = play(settings, delay);
    for (int frame = 0; frame < offline.frame_count; frame += 3) {
      expect_alike(poses[frame], offline.pose_at(target.asset.skeleton, frame), 0.02F);
    }
  }
}

TEST_F(Live, FeetHoldFromThePastAlone) {
  EXPECT_GT(worst_stray(play({.fk = true}), 1), 0.015F);
  EXPECT_LT(worst_stray(play(), 1), 0.001F);
}

TEST_F(Live, AFootHoldsWhileWideHipsTurnOverIt) {
  FigureSpec squat = stocky();
  squat.proportions.legs = 0.5F;
  squat.proportions.hip_width = 2.0F;
  target = Actor(squat);
  Clip& clip = walk.clip = still_clip(source, 40);
  for (int frame = 0; frame < clip.frame_count; ++frame) {
    bend_legs(clip, source, frame, 30, 60);
    set_turn(clip, source, Slot::LeftLowerLeg, frame, 130, kLeft);
    set_turn(clip, source, Slot::Hips, frame, 80 * smoothstep(5, 35, frame), kUp);
  }
  hang_by(clip, source, Slot::RightToes,
          [&](int) { return source.rest()[source.node(Slot::RightToes)].translation; });
  const auto stray = [&](const std::vector<Pose>& poses) {
    return glm::distance(ball(poses[3], Side::Right), ball(poses.back(), Side::Right));
  };
  EXPECT_GT(stray(play({.fk = true})), 0.1F);
  EXPECT_LT(stray(play()), 0.005F);
}

TEST_F(Live, ADelayHoldsThemFromTheFrameTheyLand) {
  EXPECT_LT(worst_stray(play({}, 2), 0), 0.001F);
}

TEST_F(Live, FeetStayNearTheOfflineResultAndOutOfTheFloor) {
  const Clip offline = put_on(target, source, walk.clip).clip;
  const std::vector<Pose> poses = play();
  const float standing = ball(target.asset.skeleton.rest_pose(), Side::Left).y;
  for (int frame = 0; frame < offline.frame_count; ++frame) {
    const glm::vec3 place = ball(poses[frame], Side::Left);
    ASSERT_GT(place.y, standing - 0.002F) << frame;
    ASSERT_TRUE(near(place, target.place(offline, Slot::LeftToes, frame), 0.04F)) << frame;
  }
}

TEST_F(Live, FindsAFloorThatIsOff) {
  carry(walk.clip, source, [](int) { return 0.08F * kUp; });
  const std::vector<Pose> poses = play();
  float lowest = INFINITY;
  for (std::size_t frame = poses.size() - 33; frame < poses.size(); ++frame)
    lowest = std::min(lowest, ball(poses[frame], Side::Left).y);
  EXPECT_NEAR(lowest, ball(target.asset.skeleton.rest_pose(), Side::Left).y, 0.003F);
}

TEST_F(Live, FeetGoWithTheFloorOfAWalkOnTheSpot) {
  walk = samples::make_walk(source.spec, {.cycles = 4, .in_place = true});
  const auto unevenness = [&](const Settings& settings) {
    const std::vector<Pose> poses = play(settings);
    const samples::TrueContact contact = *std::ranges::find_if(walk.contacts, [](const auto& one) {
      return one.part == samples::FootPart::Ball && one.first_frame > 80;
    });
    std::vector<float> speeds;
    for (int frame = contact.first_frame + 2; frame < contact.last_frame - 1; ++frame)
      speeds.push_back(
          glm::distance(ball(poses[frame], contact.side), ball(poses[frame + 1], contact.side)) /
          seconds());
    return std::ranges::max(speeds) - std::ranges::min(speeds);
  };
  EXPECT_GT(unevenness({.fk = true}), 0.08F);
  EXPECT_LT(unevenness({}), 0.02F);
}

TEST_F(Live, EachFootStandsOnTheGamesGround) {
  struct Kerb : LiveGround {
    [[nodiscard]] float height_at(const glm::vec3& position) const noexcept override {
      return position.x > 0 ? 0.45F : 0.3F;
    }
  } kerb;
  const LiveRetargeter retargeter = make();
  LiveState state = retargeter.make_state();
  state.set_ground(&kerb);
  Pose result = target.rest();
  for (int step = 0; step < 10; ++step)
    ASSERT_EQ(retargeter.step(state, seconds(), source.asset.skeleton.rest_pose(), result),
              LiveStatus::Done);
  const float standing = ball(target.asset.skeleton.rest_pose(), Side::Left).y;
  EXPECT_NEAR(ball(result, Side::Left).y, standing + 0.45F, 0.003F);
  EXPECT_NEAR(ball(result, Side::Right).y, standing + 0.3F, 0.003F);
}

TEST_F(Live, HandsTouchAndAvoidTheBodyAsOffline) {
  const auto expect_as_offline = [&](const Settings& without) {
    const glm::vec3 offline =
        target.place(put_on(target, source, walk.clip).clip, Slot::LeftHand, 19);
    const auto live = [&](const Settings& settings) {
      return target.asset.skeleton.to_world(play(settings).back())[target.node(Slot::LeftHand)]
          .translation;
    };
    EXPECT_GT(std::abs(live(without).x - offline.x), 0.04F);
    EXPECT_TRUE(near(live({}), offline, 0.02F));
  };
  target = Actor(
      {.proportions = {.shoulder_width = 0.8F, .hip_width = 1.4F, .girth = 1.4F}, .mesh = true});
  walk.clip = still_clip(source, 20);
  rotate(walk.clip, source.node(Slot::LeftUpperArm), -88, kForward);
  expect_as_offline({.avoid = 0});

  target = Actor({.proportions = {.shoulder_width = 1.5F}, .mesh = true});
  rotate(walk.clip, source.node(Slot::LeftUpperArm), 43, kForward);
  rotate(walk.clip, source.node(Slot::LeftLowerArm), -92, kForward);
  rotate(walk.clip, source.node(Slot::LeftHand), 47, kForward);
  expect_as_offline({.touch = 0});
}

TEST_F(Live, AStepAllocatesNothing) {
  const LiveRetargeter retargeter = make({.hand_ik = {1.0F, 0.5F}, .arm_spacing = 5.0F}, 2);
  const int at_first = allocations;
  LiveState state = retargeter.make_state();
  ASSERT_GT(allocations, at_first);
  Pose result = target.rest();
  for (int frame = 0; frame < 40; ++frame) {
    const Pose pose = source_pose(frame);
    const int before = allocations;
    const LiveStatus status = retargeter.step(state, seconds(), pose, result);
    ASSERT_EQ(allocations - before, 0) << frame;
    ASSERT_EQ(status, LiveStatus::Done);
  }
}

TEST_F(Live, CharactersInOneCallKeepToThemselves) {
  const std::vector<Pose> alone = play();
  const LiveRetargeter retargeter = make();
  std::array states{retargeter.make_state(), retargeter.make_state()};
  const std::size_t size = alone[0].size();
  Pose results(2 * size);
  for (int frame = 0; frame < 40; ++frame) {
    Pose poses = source_pose(frame + 17);
    for (const Transform& node : source_pose(frame)) poses.push_back(node);
    if (frame == 20) poses[3].rotation.x = NAN;
    ASSERT_EQ(retargeter.step(states, seconds(), poses, results),
              frame == 20 ? LiveStatus::BadNumber : LiveStatus::Done);
    expect_alike({results.begin() + size, results.end()}, alone[frame], 1e-4F);
    ASSERT_TRUE(std::isfinite(results[target.node(Slot::LeftFoot)].rotation.w));
  }
}

TEST_F(Live, AResetForgetsEverything) {
  const std::vector<Pose> fresh = play({}, 2);
  const LiveRetargeter retargeter = make({}, 2);
  LiveState state = retargeter.make_state();
  Pose result = target.rest();
  for (int frame = 30; frame < 55; ++frame)
    ASSERT_EQ(retargeter.step(state, seconds(), source_pose(frame), result), LiveStatus::Done);
  state.reset();
  for (int frame = 0; frame < 20; ++frame) {
    ASSERT_EQ(retargeter.step(state, seconds(), source_pose(frame), result), LiveStatus::Done);
    if (frame >= 2) expect_alike(result, fresh[frame - 2], 1e-4F);
  }
}

TEST_F(Live, APauseKeepsThePose) {
  const LiveRetargeter retargeter = make();
  LiveState state = retargeter.make_state();
  Pose result = target.rest();
  for (int frame = 0; frame <= 20; ++frame)
    ASSERT_EQ(retargeter.step(state, seconds(), source_pose(frame), result), LiveStatus::Done);
  Pose paused = result;
  ASSERT_EQ(retargeter.step(state, 0.0F, source_pose(20), paused), LiveStatus::Done);
  expect_alike(paused, result, 0.05F);
}

TEST_F(Live, MistakesAreReportedAndChangeNothing) {
  const LiveRetargeter retargeter = make();
  LiveState state = retargeter.make_state();
  LiveState foreign = make().make_state();
  Pose result = target.rest();
  Pose pose = source_pose(0);
  EXPECT_EQ(retargeter.step(foreign, seconds(), pose, result), LiveStatus::WrongState);
  EXPECT_EQ(retargeter.step(state, -1.0F, pose, result), LiveStatus::BadNumber);
  EXPECT_EQ(retargeter.step(state, seconds(), pose, std::span(result).first(3)),
            LiveStatus::WrongSize);
  pose.pop_back();
  EXPECT_EQ(retargeter.step(state, seconds(), pose, result), LiveStatus::WrongSize);
  expect_alike(result, target.rest(), 1e-4F);
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "from 0 to 60", [&] { std::ignore = make({}, 61); }));
}

}  // namespace
}  // namespace understudy::test
