#include <nlohmann/json.hpp>

#include "support/support.h"
#include "understudy/preview.h"
#include "understudy/reports.h"
#include "walker.h"

namespace understudy::test {
namespace {
using enum measure::Figure;

class Checking : public testing::Test {
 protected:
  /// A clip named "high" floats by 5 cm.
  std::filesystem::path save(const std::string& file, const std::vector<std::string>& names) {
    std::vector<Clip> clips;
    for (const std::string& name : names) {
      Walker walker;
      if (name == "high") walker.move([](float) { return 0.05F * kUp; });
      clips.push_back(walker.clip);
      clips.back().name = name;
    }
    write_asset(folder / file, Walker().asset, clips);
    return folder / file;
  }

  ScratchFolder folder;
};

TEST_F(Checking, JsonGivesEachClipItsVerdict) {
  const Review review{.result = save("result.glb", {"walk", "high"})};
  const auto json = nlohmann::json::parse(check_json(review, check_clips(review, {})));
  EXPECT_EQ(json.at("passed"), false);
  EXPECT_EQ(json.at("clips").at(0).at("passed"), true);
  const auto& floating = json.at("clips").at(1).at("figures").at("floating");
  EXPECT_EQ(floating.at("passed"), false);
  EXPECT_NEAR(floating.at("mean").get<double>(), 5.0, 0.2);
  EXPECT_EQ(floating.at("unit"), "cm");
}

TEST_F(Checking, ClipsArePairedByNameOrByChoice) {
  Review review{save("result.glb", {"walk", "high"}), save("source.glb", {"high"})};
  const auto namesakes = check_clips(review, {});
  ASSERT_EQ(namesakes.size(), 1U);
  EXPECT_LT(measurement(namesakes[0].assessment, HipHeight).value(), 0.1F);

  review.source = save("others.glb", {"one", "two"});
  review.clip = "high";
  EXPECT_TRUE(
      fails_with(ErrorKind::Usage, "`source_clip`", [&] { return check_clips(review, {}); }));
  review.source_clip = "two";
  EXPECT_NEAR(measurement(check_clips(review, {})[0].assessment, HipHeight).value(), 5.0F, 0.1F);
  review.clip = "hihg";
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "'high'", [&] { return check_clips(review, {}); }));
}

TEST_F(Checking, AFileWithoutMotionIsRefused) {
  EXPECT_TRUE(fails_with(ErrorKind::Unusable, "no animation keys",
                         [&] { return check_clips({.result = save("still.glb", {})}, {}); }));
}

TEST_F(Checking, RetargetingReportsWhatCheckingFindsInItsFile) {
  const samples::FigureSpec stout{.proportions = {.legs = 0.7F, .hip_width = 1.5F}};
  write_asset(folder / "stout.glb", samples::make_figure(stout), {});
  Job job{.sources = {save("walk.glb", {"walk"})},
          .characters = {(folder / "stout.glb").string()},
          .output = folder / "result.glb"};
  job.settings.fk = true;
  const measure::Assessment reported = run_job(job).clips.at(0).assessment;
  const measure::Assessment found = check_clips({job.output, job.sources[0]}, {})[0].assessment;
  EXPECT_GT(measurement(reported, Slide).value(), 1.0F);
  for (const measure::Measurement& one : reported.measurements) {
    EXPECT_NEAR(one.value(), measurement(found, one.figure).value(), 0.05F)
        << info(one.figure).name;
  }
}

TEST(CheckingTheCorpus, AnAnimalStandsOnFourFeet) {
  SKIP_WITHOUT_CORPUS();
  Review review{.result = shared_path("corpus/characters/quadruped-khronos-fox.glb"),
                .clip = "Survey"};
  const CheckedClip standing = check_clips(review, {}).at(0);
  EXPECT_GT(measurement(standing.assessment, Slide).result.samples(), 3 * standing.frames);
  EXPECT_LT(measurement(standing.assessment, Slide).value(), 0.1F);
  review.clip = "Walk";
  EXPECT_TRUE(check_clips(review, {}).at(0).assessment.in_place);
}

}  // namespace
}  // namespace understudy::test
