#include "check/metrics/footing.h"
#include "rig/rig_data.h"
#include "support/support.h"
#include "walker.h"

namespace understudy::test {
namespace {
using enum measure::Figure;

void drop_first_frames(Clip& clip, int count) {
  clip.frame_count -= count;
  for (Track& track : clip.tracks) {
    if (!track.rotations.empty())
      track.rotations.erase(track.rotations.begin(), track.rotations.begin() + count);
    if (track.translations.empty()) continue;
    track.translations.erase(track.translations.begin(), track.translations.begin() + count);
  }
}

Walker with_calibration_frame() {
  Walker walker;
  for (Track& track : walker.clip.tracks) {
    if (!track.rotations.empty()) track.rotations.insert(track.rotations.begin(), kIdentity);
    if (!track.translations.empty()) track.translations.insert(track.translations.begin(), kUp);
  }
  ++walker.clip.frame_count;
  return walker;
}

TEST(Measure, TravelThatWasTakenOutIsPutBack) {
  const Walker travelling;
  Walker in_place;
  std::vector<Transform> travel;
  for (glm::vec3& hips : in_place.track(Slot::Hips).translations) {
    travel.push_back({.translation = {0.0F, 0.0F, std::exchange(hips.z, 0.0F)}});
  }
  const measure::Performance restored(in_place.asset, in_place.rig, in_place.clip, travel);
  const int last = restored.frame_count() - 1;
  const int foot = travelling.joints.node(Slot::LeftFoot);
  const glm::vec3 expected = travelling.performance().pose(last)[foot].translation;
  EXPECT_GT(expected.z, 2.0F);
  EXPECT_TRUE(near(restored.position(foot, last), expected, 1e-5F));
  EXPECT_TRUE(near(restored.pose(last)[foot].translation, expected, 1e-5F));
}

TEST(Measure, ATrueWalkPasses) {
  for (const bool in_place : {false, true}) {
    const Walker walker({.in_place = in_place});
    for (const auto& assessment : {assess(walker), assess(walker, walker)}) {
      EXPECT_TRUE(assessment.passes());
      EXPECT_EQ(assessment.in_place, in_place);
      EXPECT_LT(measurement(assessment, Slide).value(), 0.3F);
      EXPECT_LT(measurement(assessment, LoopSeam).value(), 0.1F);
    }
  }
}

TEST(Measure, FindsTheTrueContactsAndTheSpeedOfATreadmill) {
  const samples::WalkSpec spec{.in_place = true};
  const Walker walker(spec);
  const samples::Walk truth = samples::make_walk({}, spec);
  const auto footing =
      measure::find_footings(measure::line_up(walker.playback(), walker.playback())).result;
  EXPECT_NEAR(footing.ground[0].z, -truth.speed * 0.85F / RigData::of(walker.rig).size, 0.01F);
  for (const measure::FootTrace& foot : footing.feet) {
    int wrong = 0;
    for (int frame = 0; frame + 1 < walker.clip.frame_count; ++frame) {
      const bool down = std::ranges::any_of(truth.contacts, [&](const samples::TrueContact& one) {
        return one.side == foot.side && one.part == samples::FootPart::Ball &&
               one.first_frame <= frame && frame < one.last_frame;
      });
      wrong += down != (foot.support[frame] == measure::Support::Ball) ? 1 : 0;
    }
    EXPECT_LE(wrong, 4);  // One frame at each end of two contacts.
  }
}

TEST(Measure, SlideIsGivenAtHumanSizeAndAnyRate) {
  for (const float height : {0.5F, 1.75F, 4.0F}) {
    for (const int rate : {30, 120}) {
      Walker result({.rate = {rate, 1}}, {.proportions = {.height = height}});
      result.move([](float seconds) { return 0.2F * seconds * kForward; });
      for (const auto& assessment : {assess(result, Walker()), assess(result)}) {
        EXPECT_NEAR(measurement(assessment, Slide).value(), 20.0F, 1.5F)
            << height << " m, " << rate;
        EXPECT_FALSE(assessment.passes());
      }
    }
  }
}

TEST(Measure, SlideOnATreadmillIsWhatDepartsFromTheBelt) {
  Walker result({.in_place = true});
  result.move([](float seconds) { return 0.02F * std::sin(10.0F * seconds) * kLeft; });
  // The mean of |20 cos| is 12.7.
  EXPECT_NEAR(measurement(assess(result, Walker({.in_place = true})), Slide).value(), 12.7F, 1.5F);
}

TEST(Measure, AnInPlaceResultOfATravellingSourceNeitherSlidesNorDrifts) {
  const auto assessment = assess(Walker({.in_place = true}), Walker());
  EXPECT_LT(measurement(assessment, Slide).value(), 0.3F);
  EXPECT_EQ(assessment.find(Drift), nullptr);
  EXPECT_THAT(assessment.notes, testing::Contains(testing::HasSubstr("drift")));
}

TEST(Measure, FloatingAndSinking) {
  Walker high;
  high.move([](float) { return 0.05F * kUp; });
  EXPECT_NEAR(measurement(assess(high, Walker()), Floating).value(), 5.0F, 0.2F);
  EXPECT_NEAR(measurement(assess(high), Floating).value(), 5.0F, 0.2F);
  EXPECT_NEAR(measurement(assess(high, Walker()), HipHeight).value(), 5.0F, 0.1F);

  Walker low;
  low.move(
      [](float seconds) { return std::abs(seconds - 1.0F) < 0.01F ? -0.04F * kUp : 0.0F * kUp; });
  const auto sunk = measurement(assess(low), FloorPenetration);
  EXPECT_NEAR(sunk.value(), 4.0F, 0.2F);
  EXPECT_EQ(sunk.result.worst_frame(), 30);
  EXPECT_FALSE(sunk.passes());
}

TEST(Measure, ASwimmerHasNoContacts) {
  Walker swimmer;
  swimmer.move([](float) { return kUp; });
  EXPECT_EQ(assess(swimmer, swimmer).find(Floating), nullptr);
}

TEST(Measure, AKneePopIsFoundAtItsFrame) {
  Walker result;
  result.track(Slot::LeftLowerLeg).rotations[40] *= glm::angleAxis(25.0F * kDegree, kLeft);
  const auto pop = measurement(assess(result, Walker()), KneePop);
  EXPECT_NEAR(pop.value(), 50.0F, 5.0F);
  EXPECT_EQ(pop.result.worst_frame(), 40);
  EXPECT_FALSE(pop.passes());
}

TEST(Measure, AShakeFromFrameToFrameIsJitterAtAnyRate) {
  for (const int rate : {30, 60, 120}) {
    Walker result({.rate = {rate, 1}});
    std::vector<glm::quat>& turns = result.track(Slot::LeftUpperArm).rotations;
    for (std::size_t frame = 0; frame < turns.size(); frame += 2) {
      turns[frame] *= glm::angleAxis(2.0F * kDegree, kUp);
    }
    const Walker source({.rate = {rate, 1}});
    EXPECT_FALSE(measurement(assess(result, source), Jitter).passes()) << rate;
  }
}

TEST(Measure, LimbErrorIsTheMeanOverBones) {
  Walker source;
  source.stand();
  Walker result;
  result.stand();
  result.track(Slot::LeftLowerArm).rotations = {glm::angleAxis(40.0F * kDegree, kForward)};
  const auto assessment = assess(result, source);
  EXPECT_NEAR(measurement(assessment, ArmError).result.worst(), 40.0F, 0.5F);
  EXPECT_NEAR(measurement(assessment, ArmError).result.mean(), 10.0F, 0.3F);
  EXPECT_LT(measurement(assessment, LegError).value(), 0.1F);
}

TEST(Measure, DriftIsAShareOfTheTravel) {
  const float longer = 1.7F / 1.3F;
  EXPECT_NEAR(
      measurement(assess(Walker({.stride = 1.7F}), Walker({.stride = 1.3F})), Drift).value(),
      100.0F * (longer - 1.0F), 1.0F);
}

TEST(Measure, AnOpenLoopHasASeam) {
  Walker result;
  result.track(Slot::LeftLowerArm).rotations.back() *= glm::angleAxis(15.0F * kDegree, kUp);
  EXPECT_NEAR(measurement(assess(result), LoopSeam).value(), 15.0F, 2.0F);
}

TEST(Measure, AllowsForCalibrationTrimmingRateAndHeading) {
  Walker trimmed;
  drop_first_frames(trimmed.clip, 11);
  Walker turned;
  for (glm::quat& hips : turned.track(Slot::Hips).rotations)
    hips = glm::angleAxis(2.0F, kUp) * hips;
  for (glm::vec3& hips : turned.track(Slot::Hips).translations)
    hips = glm::angleAxis(2.0F, kUp) * hips;
  const Walker source = with_calibration_frame();
  for (const Walker& result : {Walker(), source, trimmed, turned, Walker({.rate = {60, 1}})}) {
    const auto assessment = assess(result, source);
    EXPECT_LT(measurement(assessment, LegError).value(), 0.3F);
    EXPECT_LT(measurement(assessment, Drift).value(), 0.5F);
    EXPECT_TRUE(assessment.passes());
  }
}

TEST(Measure, LimitsCanBeMovedAndLifted) {
  Walker high;
  high.move([](float) { return 0.05F * kUp; });
  const auto passes_with = [&](const char* assignment) {
    measure::Limits limits;
    set_limit(limits, assignment);
    return check_motion(high.playback(), {}, {false, limits}).passes();
  };
  EXPECT_FALSE(passes_with("floating=4"));
  EXPECT_TRUE(passes_with("floating=6"));
  EXPECT_TRUE(passes_with("floating=off"));
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "'slide'", [&] { passes_with("slid=1"); }));
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "no figure", [&] { passes_with(""); }));
  for (const char* wrong : {"slide", "slide=", "slide=-1", "slide=nan", "slide=2cm"}) {
    EXPECT_TRUE(fails_with(ErrorKind::Usage, "needs a number", [&] { passes_with(wrong); }));
  }
}

}  // namespace
}  // namespace understudy::test
