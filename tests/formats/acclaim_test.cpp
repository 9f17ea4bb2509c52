#include "base/text.h"
#include "read_files.h"
#include "understudy/rig.h"

namespace understudy::test {
namespace {

using samples::amc_file;
using samples::asf_file;

class Acclaim : public ReadFiles {
 protected:
  [[nodiscard]] Asset play(const std::string& asf, const std::string& amc) const {
    (void)save("leg.asf", asf);
    return read_asset(save("leg.amc", amc));
  }

  /// The thigh's X is the world's -Z, so it swings out to -X. The shin then bends to -Z.
  static void expect_kick(const Asset& asset, const std::string& shin = "shin") {
    ASSERT_EQ(asset.clips.at(0).frame_count, 2);
    EXPECT_TRUE(near(joint_at(asset, shin + "_End", 0).translation, {0, 0.0254F, 0}, 1e-5F));
    EXPECT_TRUE(near(joint_at(asset, shin, 1).translation, {-0.254F, 1.0414F, 0}, 1e-5F));
    EXPECT_TRUE(
        near(joint_at(asset, shin + "_End", 1).translation, {-0.254F, 1.0414F, -0.508F}, 1e-5F));
  }
};

TEST_F(Acclaim, TurnsEachBoneAboutItsOwnAxes) {
  const Asset asset = play(asf_file(), amc_file());
  expect_kick(asset);
  EXPECT_EQ(asset.clips[0].rate, (FrameRate{120, 1}));
  EXPECT_THAT(asset.warnings, testing::ElementsAre(testing::HasSubstr("120 fps is assumed")));
  EXPECT_TRUE(read_asset(folder / "leg.asf").clips.empty());
  expect_kick(read_asset(save("both.txt", asf_file() + amc_file())));
}

TEST_F(Acclaim, TurnsInTheOrderOfTheChannels) {
  const std::string amc = ":DEGREES\n1\nroot 0 0 0 90 0 90\n";
  EXPECT_TRUE(near(joint_at(play(asf_file(), amc), "shin", 0).translation, {0, 0, -0.508F}, 1e-5F));
  const Asset reversed = play(with_all(asf_file(), "RX RY RZ", "RZ RY RX"), amc);
  EXPECT_TRUE(near(joint_at(reversed, "shin", 0).translation, {0.508F, 0, 0}, 1e-5F));
}

TEST_F(Acclaim, ReadsTheSameHoweverItWasSaved) {
  const std::pair<const char*, const char*> changes[] = {{"\n", "\r\n"},
                                                         {"\n", "\r"},
                                                         {"\n", " \n\n"},
                                                         {" ", "\t"},
                                                         {".0", ",0"},
                                                         {".0", ".0E+00"},
                                                         {"thigh", "left thigh"},
                                                         {"thigh", "\x91\xBE\x82\xE0\x82\xE0"}};
  for (const auto& [old, fresh] : changes) {
    SCOPED_TRACE(fresh);
    expect_kick(play(with_all(asf_file(), old, fresh), with_all(amc_file(), old, fresh)));
  }
  std::string wide = "\xFF\xFE";
  for (const char letter : asf_file()) wide += {letter, '\0'};
  expect_kick(play(wide, "\xEF\xBB\xBF" + lower_case(amc_file()).substr(0, amc_file().size() - 1)));
  expect_kick(play(with_all(asf_file(), "shin", "F\xFC\xDF"), with_all(amc_file(), "shin", "füß")),
              "Füß");
  expect_kick(play(asf_file(), with_all(amc_file(), "90.0 0 0", "90.0,0,0")));
  expect_kick(
      play(asf_file(), with_all(with_all(amc_file(), "90.0", "1.5707963"), "DEGREES", "RADIANS")));
  expect_kick(play(asf_file(), amc_file().substr(amc_file().find("1\n"))));
}

TEST_F(Acclaim, TakesAStatedRateAndHoldsBonesThatAFrameLeavesOut) {
  const Asset asset = play(asf_file(), ":SAMPLES-PER-SECOND 60\n1\nshin 90\n2\nroot 0 0 0 0 0 0\n");
  EXPECT_EQ(asset.clips.at(0).rate, (FrameRate{60, 1}));
  EXPECT_TRUE(asset.warnings.empty());
  EXPECT_TRUE(near(joint_at(asset, "shin_End", 1).translation, {0, -0.508F, -0.508F}, 1e-5F));
}

TEST_F(Acclaim, TakesAMetricUnitWhereInchesMakeAGiant) {
  const Asset asset = play(with_all(asf_file(), "length 10.0", "length 450"), amc_file());
  EXPECT_DOUBLE_EQ(asset.file.metres_per_unit, 0.001);
}

TEST_F(Acclaim, FindsTheSkeletonThatTheMotionIsNamedAfter) {
  EXPECT_TRUE(refused(ErrorKind::Unusable, "no ASF file is beside it", "11_01.amc", amc_file()));
  const auto other = save("1.asf", with_all(asf_file(), "length 10.0", "length 9"));
  EXPECT_THAT(read_asset(folder / "11_01.amc").warnings,
              testing::Contains(testing::HasSubstr("1.asf")));
  const auto own = save("11.ASF", asf_file());
  expect_kick(read_asset(folder / "11_01.amc"));
  EXPECT_TRUE(refused(ErrorKind::Unusable, "none of 1.asf, 11.ASF", "walk.amc", amc_file()));
  expect_kick(read_asset(folder / "walk.amc", {.skeleton_file = own}));

  const auto inner = save("inner/11.amc", amc_file());
  std::filesystem::create_symlink(other, folder / "inner/11.asf");
  EXPECT_TRUE(fails_with(ErrorKind::Unusable, "no ASF file", [&] { (void)read_asset(inner); }));
}

TEST_F(Acclaim, TheCorpusHandIsTheBoneThatBendsAndNotTheOneThatRolls) {
  SKIP_WITHOUT_CORPUS();
  const Asset asset = read_asset(shared_path("corpus/clips/cmu-11-01.amc"));
  EXPECT_EQ(asset.clips.at(0).frame_count, 597);
  EXPECT_EQ(Rig(asset).mapping().node(Slot::LeftHand), asset.skeleton.find("lhand"));
}

TEST_F(Acclaim, NamesTheLineOfAFault) {
  (void)save("leg.asf", asf_file());
  const std::array<const char*, 3> motions[] = {
      {"shin 90.0", "shin 1.#QNAN", "line 11: 'shin' has the value '1.#QNAN'"},
      {"shin 90.0", "shin 1 2", "line 11: 'shin' has 2 values, but should have 1"},
      {"shin 90.0", "tail 1", "line 11: the skeleton has no bone 'tail'"},
      {"shin 90.0\n", "", "truncated"}};
  for (const auto& [old, fresh, cause] : motions) {
    EXPECT_TRUE(refused(ErrorKind::Malformed, cause, "leg.amc", with_all(amc_file(), old, fresh)));
  }
  const std::array<const char*, 3> skeletons[] = {
      {"thigh shin", "thigh shin\nshin thigh", "line 37: 'thigh' cannot have another parent"},
      {"root thigh", "shin thigh", "does not lead from the root to shin, thigh"},
      {"thigh shin\n  end", "thigh shin", "truncated"},
      {"dof rx\n", "dof qx\n", "line 31: 'qx'"},
      {"length 10.0", "lenght 10.0", "line 18: 'lenght' is no keyword"},
      {"direction 0 -1 0\n", "\n", "line 24: the bone 'thigh' ends without its direction"},
      {"angle deg", "angel deg", "line 5: 'angel' is no keyword"},
      {":units", ":unit", "line 3: ':unit' is no keyword"}};
  for (const auto& [old, fresh, cause] : skeletons) {
    EXPECT_TRUE(refused(ErrorKind::Malformed, cause, "leg.asf", with_all(asf_file(), old, fresh)));
  }
}

TEST_F(Acclaim, RefusesTooManyFramesBeforeItHoldsThem) {
  std::string text = asf_file() + amc_file();
  for (int frame = 0; frame < 2'000'000; ++frame) text += "3\n";
  EXPECT_TRUE(refused(ErrorKind::TooLarge, "frames in a clip", "long.amc", text));
}

}  // namespace
}  // namespace understudy::test
