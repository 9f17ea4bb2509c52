#include <cmath>

#include "formats/io/png.h"
#include "formats/mmd/model.h"
#include "read_files.h"
#include "samples/walk.h"
#include "understudy/job.h"
#include "workflow/writing.h"

namespace understudy::test {
namespace {

using samples::leg_pmx;
using samples::pmx_file;
using samples::vmd_file;

class Mmd : public ReadFiles {
 protected:
  [[nodiscard]] Asset play(const std::string& vmd,
                           const samples::PmxSpec& model = leg_pmx()) const {
    return read_asset(save("a.vmd", vmd), {.skeleton_file = save("a.pmx", pmx_file(model))});
  }

  /// In the file's own unit and axes.
  static testing::AssertionResult is_at(const Asset& asset, const std::string& bone, int frame,
                                        const glm::vec3& place) {
    return near(joint_at(asset, bone, frame).translation * glm::vec3(12.5F, 12.5F, -12.5F), place,
                2e-3F);
  }

  [[nodiscard]] std::filesystem::path walk_file(FrameRate rate = {}) const {
    const Clip walk = samples::make_walk({}, {.rate = rate}).clip;
    write_asset(folder / "walk.glb", samples::make_figure({}), {&walk, 1});
    return folder / "walk.glb";
  }

  static float farthest_apart(const Asset& one, const Asset& other,
                              const std::vector<std::string>& bones) {
    float most = 0.0F;
    for (int frame = 0; frame < one.clips.at(0).frame_count; frame += 3) {
      for (const std::string& bone : bones) {
        most = std::max(most, glm::distance(joint_at(one, bone, frame).translation,
                                            joint_at(other, bone, frame).translation));
      }
    }
    return most;
  }
};

TEST_F(Mmd, AModelIsReadWithItsSkinInEveryEncoding) {
  const std::array<std::uint8_t, 4> pixel{255, 0, 0, 128};
  (void)save("tex/skin.png", encode_png(pixel.data(), 1, 1, 4));
  for (const int width : {1, 2, 4}) {
    const Asset asset = read_asset(save("a.pmx", pmx_file({leg_pmx().bones, width != 2, width})),
                                   {.appearance = true});
    const Mesh& mesh = asset.meshes.at(0);
    EXPECT_TRUE(near(asset.skeleton.nodes.at(4).rest.translation, {0, 0, 0.16F}, 1e-6F));
    EXPECT_TRUE(near(mesh.positions.at(1), {0.08F, 0.44F, 0}, 1e-6F));
    const auto corner = [&](int at) { return mesh.positions[mesh.triangles.at(0)[at]]; };
    EXPECT_TRUE(near(glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0))),
                     kForward, 1e-6F));
    EXPECT_TRUE(near(mesh.normals.at(0), kForward, 1e-6F));
    ASSERT_EQ(mesh.influences.size(), 6U);
    EXPECT_EQ(asset.skeleton.nodes[mesh.influences[4].joint].name, "左足D");
    EXPECT_THAT(asset.blend_shapes, testing::ElementsAre("あ", "half"));
    EXPECT_TRUE(near(mesh.morphs.at(1).offsets.at(0), {0, 0.04F, 0}, 1e-6F));
    EXPECT_NEAR(mesh.surfaces.at(0).material.base_colour.g, 0.214F, 1e-3F);
    EXPECT_EQ(mesh.surfaces[0].material.alpha, AlphaMode::Blend);
  }
  convert({.input = folder / "a.pmx", .output = folder / "out/a.glb"});
  const Asset converted = read_asset(folder / "out/a.glb", {.appearance = true});
  ASSERT_TRUE(converted.meshes.at(0).surfaces.at(0).material.colour_map.image);
  EXPECT_EQ(converted.meshes[0].surfaces[0].material.colour_map.image->bytes,
            read_file(folder / "tex/skin.png"));

  const auto near_by =
      save("inner/b.pmx", pmx_file({leg_pmx().bones, true, 1, "..\\tex\\skin.png"}));
  EXPECT_TRUE(read_asset(near_by, {.appearance = true})
                  .meshes.at(0)
                  .surfaces.at(0)
                  .material.colour_map.image);
  (void)save("Pictures/me.png", read_file(folder / "tex/skin.png"));
  const auto inner =
      save("inner/a.pmx", pmx_file({leg_pmx().bones, true, 1, "..\\Pictures\\me.png"}));
  const Asset fenced = read_asset(inner, {.appearance = true});
  EXPECT_FALSE(fenced.meshes.at(0).surfaces.at(0).material.colour_map.image);
  EXPECT_THAT(fenced.warnings, testing::Contains(testing::HasSubstr("../Pictures/me.png")));
  const Asset allowed = read_asset(inner, {.appearance = true, .outside_files = true});
  EXPECT_TRUE(allowed.meshes.at(0).surfaces.at(0).material.colour_map.image);
}

TEST_F(Mmd, ADamagedModelIsRepairedOrRefused) {
  samples::PmxSpec spec = leg_pmx();
  spec.bones[0].parent = 5;  // A parent may come late.
  spec.bones[4].position[0] = NAN;
  spec.bones[6].parent = 99;
  const Asset asset = read_asset(save("a.pmx", pmx_file(spec)));
  EXPECT_EQ(asset.skeleton.nodes.at(0).name, "左足ＩＫ");
  EXPECT_EQ(asset.skeleton.nodes[asset.meshes.at(0).influences.at(0).joint].name, "左ひざ");
  EXPECT_THAT(asset.warnings, testing::ElementsAre(testing::HasSubstr("taken as 0"),
                                                   testing::HasSubstr("dropped")));
  spec.bones[0].parent = 2;
  EXPECT_TRUE(refused(ErrorKind::Malformed, "its own ancestor", "a.pmx", pmx_file(spec)));
  const std::string whole = pmx_file(leg_pmx());
  for (std::size_t size = 4; size + 12 < whole.size(); size += 7) {
    ASSERT_TRUE(refused(ErrorKind::Malformed, "truncated", "a.pmx", whole.substr(0, size))) << size;
  }
}

TEST_F(Mmd, EachAxisFollowsTheCurveOfTheKeyAhead) {
  samples::VmdKey end{"センター", 8, {8, 8, 8}, {0, std::sqrt(0.5F), 0, std::sqrt(0.5F)}};
  // With its handles at x = 0, a curve has x = t^3, so t is 1/2 on frame 1.
  end.curves = {{{0, 127, 0, 127}, {20, 20, 107, 107}, {0, 0, 0, 127}, {0, 0, 0, 127}}};
  const Asset asset = play(
      vmd_file({end, {"センター", 0, {5, 5, 5}}, {"センター"}}, {{"あ"}, {"あ", 4, 1}, {"idle"}}));
  EXPECT_EQ(asset.clips.at(0).frame_count, 9);
  EXPECT_TRUE(is_at(asset, "センター", 1, {7, 9, 4}));
  // A left-handed turn about Y takes +X to -Z.
  EXPECT_TRUE(is_at(asset, "左足", 1, {7 + std::sqrt(0.5F), 11, 4 - std::sqrt(0.5F)}));
  ASSERT_EQ(asset.clips[0].curves.size(), 1U);
  EXPECT_EQ(asset.clips[0].curves[0].name, "あ");
  EXPECT_THAT(asset.clips[0].curves[0].values,
              testing::ElementsAre(0, 0.25, 0.5, 0.75, 1, 1, 1, 1, 1));
}

TEST_F(Mmd, IkBendsTheKneeForwardAndKeepsTheFootFlatUntilItIsSwitchedOff) {
  const Asset asset = play(vmd_file({{"センター", 0, {0, -4, 0}},
                                     {"左足", 0},
                                     {"左足", 1, {}, {0, std::sqrt(0.5F), 0, std::sqrt(0.5F)}},
                                     {"左足", 2}},
                                    {}, {{"左足ＩＫ", 0, 1}, {"左足ＩＫ", 2, 0}}));
  EXPECT_TRUE(is_at(asset, "左ひざ", 0, {1, 3, -4}));  // Two triangles of 3, 4 and 5.
  EXPECT_TRUE(is_at(asset, "左足首", 0, {1, 0, 0}));
  EXPECT_TRUE(is_at(asset, "左つま先", 0, {1, 0, -2}));
  EXPECT_TRUE(
      near(joint_at(asset, "左足D", 0).rotation, joint_at(asset, "左足", 0).rotation, 0.01F));
  EXPECT_TRUE(is_at(asset, "左ひざ", 1, {-3, 3, 0}));  // The thigh's key aims the knee.
  EXPECT_TRUE(is_at(asset, "左足首", 2, {1, -4, 0}));
}

TEST_F(Mmd, ALongNameIsKnownByItsFirstFifteenBytes) {
  samples::PmxSpec spec = leg_pmx();
  spec.bones[0].name = "とても長いセンターの名前";
  EXPECT_TRUE(is_at(play(vmd_file({{spec.bones[0].name, 0, {1, 0, 0}}}), spec), spec.bones[0].name,
                    0, {1, 8, 0}));
}

TEST_F(Mmd, WithoutAModelTheStandardSkeletonIsPlayed) {
  const Asset asset = read_asset(save(
      "a.vmd",
      vmd_file({{"センター", 0, {0, -3, 0}}, {"右足ＩＫ", 0, {0, 1, 0}}, {"尻尾", 0, {1, 0, 0}}})));
  EXPECT_TRUE(is_at(asset, "左足首", 0, {0.9F, 1.3F, 0.2F}));
  EXPECT_TRUE(is_at(asset, "右足首", 0, {-0.9F, 2.3F, 0.2F}));
  EXPECT_THAT(asset.warnings, testing::ElementsAre(testing::HasSubstr("lacks 尻尾")));
  const Rig rig(asset);
  for (const auto& [slot, name] : {std::pair(Slot::Hips, "下半身"),
                                   {Slot::LeftShoulder, "左肩"},
                                   {Slot::LeftUpperArm, "左腕"},
                                   {Slot::RightLowerLeg, "右ひざ"},
                                   {Slot::RightFoot, "右足首"},
                                   {Slot::RightLittleDistal, "右小指３"},
                                   {Slot::Head, "頭"}}) {
    EXPECT_EQ(rig.mapping().node(slot), asset.skeleton.find(name)) << name;
  }
}

TEST_F(Mmd, ADamagedMotionIsRepairedOrRefused) {
  const Asset asset =
      play(vmd_file({{"センター", 0, {1, 0, 0}, {0, 0, 0, 0}}, {"センター", 1, {NAN, 0, 0}}}));
  EXPECT_TRUE(is_at(asset, "左足", 1, {2, 10, 0}));
  EXPECT_THAT(asset.warnings, testing::ElementsAre(testing::HasSubstr("dropped")));
  EXPECT_TRUE(refused(ErrorKind::TooLarge, "frames", "a.vmd", vmd_file({{"頭", 1U << 31}})));
  std::string bytes = vmd_file({{"頭"}});
  EXPECT_EQ(read_asset(save("a.vmd", bytes.substr(0, 54 + 111))).clips.size(), 1U);
  bytes[53] = '\x80';
  EXPECT_TRUE(refused(ErrorKind::Malformed, "2147483649 bone keys", "a.vmd", bytes));
  const std::string camera = vmd_file({}).substr(0, 58) + '\1' + std::string(3 + 61, '\0');
  EXPECT_TRUE(refused(ErrorKind::Unusable, "camera", "a.vmd", camera));
}

TEST_F(Mmd, AWrittenMotionGivesTheSamePosesWithIkAndWithout) {
  const auto model = save("body.pmx", pmx_file(samples::whole_body()));
  const Job job{
      .sources = {walk_file()}, .characters = {path_to_utf8(model)}, .output = folder / "out"};
  const std::filesystem::path written = path_from_utf8(run_job(job).clips.at(0).output);
  ASSERT_EQ(written.extension(), ".vmd");
  run_job({.sources = job.sources, .characters = job.characters, .output = folder / "a.glb"});
  const Asset baked = read_asset(folder / "a.glb");
  const std::vector<std::string> bones{"左ひざ",   "右ひざD", "左足首D",  "右つま先",
                                       "左足先EX", "右手首",  "左小指先", "頭先"};
  EXPECT_LT(farthest_apart(baked, read_asset(written, {.skeleton_file = model}), bones), 1e-3F);

  samples::PmxSpec without_ik = samples::whole_body();
  for (samples::PmxBone& bone : without_ik.bones) bone.effector = -1;
  EXPECT_LT(farthest_apart(baked, play(read_file(written), without_ik), bones), 1e-3F);
  // The skin follows the legs, and they do walk.
  EXPECT_TRUE(near(joint_at(baked, "左足首D", 20).translation,
                   joint_at(baked, "左足首", 20).translation, 1e-4F));
  EXPECT_GT(joint_at(baked, "左足首D", 60).translation.z, 1.0F);

  // Only bones that every model lets move carry the travel.
  const Asset played = read_asset(written, {.skeleton_file = model});
  for (int node = 0; node < played.skeleton.size(); ++node) {
    const std::string& name = played.skeleton.nodes[node].name;
    if (name == "センター" || name == "全ての親" || name.ends_with("ＩＫ")) continue;
    EXPECT_TRUE(played.clips[0].tracks[node].translations.empty()) << name;
  }
}

TEST_F(Mmd, KeysAreNotWrittenUnderANameThatMeansAnotherBone) {
  samples::PmxSpec spec = leg_pmx();
  spec.bones.push_back({"とても長いリボンの一"});
  spec.bones.push_back({"とても長いリボンの二"});
  const auto model = save("ribbons.pmx", pmx_file(spec));
  Clip clip{.frame_count = 1, .tracks = std::vector<Track>(spec.bones.size())};
  clip.tracks.back().translations = {kUp};
  EXPECT_THAT(write_asset(folder / "a.vmd", read_asset(model), {&clip, 1}).warnings,
              testing::ElementsAre(testing::HasSubstr("リボンの二")));
  EXPECT_TRUE(is_at(play(read_file(folder / "a.vmd"), spec), "とても長いリボンの一", 0, {0, 0, 0}));
}

TEST_F(Mmd, AnyBipedsClipBecomesAMotionOfThirtyFramesASecond) {
  convert({.input = walk_file({60, 1}), .output = folder / "walk.vmd"});
  const Asset asset = read_asset(folder / "walk.vmd");
  EXPECT_THAT(asset.warnings, testing::IsEmpty());
  EXPECT_EQ(asset.clips.at(0).frame_count, 67);
  // Two strides of one and a half legs, each of 9.5 units.
  const glm::vec3 travel =
      joint_at(asset, "下半身", 66).translation - joint_at(asset, "下半身", 0).translation;
  EXPECT_TRUE(near(travel, {0, 0, 2.28F}, 0.05F));
  EXPECT_THAT(read_file(folder / "walk.vmd"),
              testing::HasSubstr("\x8D\xB6\x91\xAB\x82\x68\x82\x6A"));  // 左足ＩＫ
}

TEST_F(Mmd, AMotionIsPlayedOnTheModelThatItIsRetargetedTo) {
  const auto model = save("body.pmx", pmx_file(samples::whole_body()));
  const auto motion = save("a.vmd", vmd_file({{"センター"}, {"センター", 9, {0, -2, 0}}}));
  Job job{.sources = {motion}, .characters = {path_to_utf8(model)}, .output = folder / "a.glb"};
  EXPECT_FLOAT_EQ(run_job(job).clips.at(0).scale, 1.0F);
  job.source_rig.skeleton_file = motion;
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "not a PMX model", [&] { run_job(job); }));
}

TEST_F(Mmd, TheCorpusDanceKeepsItsAnklesOnTheirGoals) {
  SKIP_WITHOUT_CORPUS();
  const Asset asset = read_asset(shared_path("corpus/clips/mmd-wavefile-dance.vmd"),
                                 {.skeleton_file = shared_path("corpus/characters/mmd-gene.pmx")});
  ASSERT_EQ(asset.clips.at(0).frame_count, 2810);
  EXPECT_EQ(asset.meshes.at(0).positions.size(), 28646U);
  for (int frame = 0; frame < 2810; frame += 50) {
    const glm::vec3 goal = joint_at(asset, "左足ＩＫ", frame).translation;
    if (glm::distance(joint_at(asset, "左足", frame).translation, goal) > 0.73F) continue;
    EXPECT_TRUE(near(joint_at(asset, "左足首", frame).translation, goal, 1e-4F)) << frame;
  }
}

}  // namespace
}  // namespace understudy::test
