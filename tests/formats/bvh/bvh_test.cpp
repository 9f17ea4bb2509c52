#include "formats/bvh/bvh.h"

#include <fmt/format.h>

#include <random>

#include "formats/io/files.h"
#include "math/math.h"
#include "support/support.h"

namespace understudy::bvh {
namespace {

using test::fails_with;
using test::near;
using testing::ElementsAre;
using testing::HasSubstr;

// In centimetres: a leg of 100 below the hips, and an arm that ends 130 from them.
const std::string kFigure = R"(HIERARCHY
ROOT Hips
{
  OFFSET 0 100 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT rig:Left Leg
  {
    OFFSET 0 -50 0
    CHANNELS 3 Xrotation Yrotation Zrotation
    End Site
    {
      OFFSET 0 -50 0
    }
  }
  JOINT Chest
  {
    OFFSET 0 60 0
    CHANNELS 0
    End Site
    {
      OFFSET 70 0 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.033333
0 100 0 0 0 0 0 0 0
12.5 100 0 0 0 0 90 0 90
)";

std::string with(std::string text, const std::string& from, const std::string& to) {
  EXPECT_THAT(text, HasSubstr(from));
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

Asset load(const std::string& text) { return read(text, "folder/take one.bvh", {}); }

glm::vec3 place(const Asset& asset, const std::string& name, int frame) {
  const Skeleton& skeleton = asset.skeleton;
  return skeleton.to_world(asset.clips.at(0).pose_at(skeleton, frame))
      .at(skeleton.find(name))
      .translation;
}

std::string save(const Asset& character, std::span<const Clip> clips) {
  std::string bytes;
  serialise_asset(bytes, ".bvh", character, clips);
  return bytes;
}

/// The figure with position channels on its leg, and both of its frames as `row`.
std::string with_leg_positions(const std::string& row) {
  const std::string text = with(kFigure, "CHANNELS 3", "CHANNELS 6 Xposition Yposition Zposition");
  return text.substr(0, text.find("0 100 0 0")) + row + "\n" + row;
}

TEST(BvhRead, GivesTheSkeletonAndOneClip) {
  const Asset asset = load(kFigure);
  EXPECT_EQ(asset.file.metres_per_unit, 0.01);
  ASSERT_EQ(asset.skeleton.size(), 5);
  EXPECT_EQ(asset.skeleton.nodes[2].name, "rig:Left Leg_End");
  EXPECT_FALSE(asset.skeleton.nodes[2].is_joint);
  EXPECT_EQ(asset.clips.at(0).name, "take one");
  EXPECT_EQ(asset.clips[0].rate, (FrameRate{30, 1}));
  EXPECT_TRUE(asset.clips[0].tracks[3].empty());
  EXPECT_TRUE(near(place(asset, "Chest_End", 1), {0.825F, 1.6F, 0.0F}, 1e-6F));
}

TEST(BvhRead, TurnsByTheLastListedChannelFirst) {
  EXPECT_TRUE(near(place(load(kFigure), "rig:Left Leg_End", 1), {0.625F, 0.5F, 0.0F}, 1e-6F));
  const Asset other =
      load(with(kFigure, "3 Xrotation Yrotation Zrotation", "3 Zrotation Yrotation Xrotation"));
  EXPECT_TRUE(near(place(other, "rig:Left Leg_End", 1), {0.125F, 0.5F, -0.5F}, 1e-6F));
}

TEST(BvhRead, TakesEveryWayOfSavingAlike) {
  const std::vector<std::pair<std::string, std::string>> changes{{"\n", "\r\n"},
                                                                 {"\n", "\r"},
                                                                 {"\n", " \n\n"},
                                                                 {"  ", "\t"},
                                                                 {".", ","},
                                                                 {"12.5", "+1.25E+001"},
                                                                 {"OFFSET", "offset"},
                                                                 {"End Site", "END SITE"},
                                                                 {"rotation", "ROTATION"},
                                                                 {"Frames: ", "frames :"},
                                                                 {"\n  {", " {"},
                                                                 {"0 90\n", "0 90"},
                                                                 {"    CHANNELS 0\n", ""},
                                                                 {"0.033333", "0.033"},
                                                                 {"100 0 0 0 0 ", "100 0 0 0 0\n"}};
  for (const auto& [from, to] : changes) {
    SCOPED_TRACE(testing::Message() << from << " to " << to);
    const Asset asset = load(with(kFigure, from, to));
    EXPECT_TRUE(near(place(asset, "rig:Left Leg_End", 1), {0.625F, 0.5F, 0.0F}, 1e-6F));
    EXPECT_EQ(asset.clips[0].rate, (FrameRate{30, 1}));
    EXPECT_THAT(asset.warnings, ElementsAre());
  }
}

TEST(BvhRead, TellsReplacingChannelsFromAdditiveOnes) {
  for (const char* row : {"0 100 0 0 0 0 0 -52 0 0 0 0", "0 0 0 0 0 0 0 -2 0 0 0 0",
                          "0 0 0 0 0 0 0 -52 0 0 0 0", "0 100 0 0 0 0 0 -2 0 0 0 0"}) {
    EXPECT_TRUE(
        near(place(load(with_leg_positions(row)), "rig:Left Leg", 1), {0.0F, 0.48F, 0.0F}, 1e-6F))
        << row;
  }
}

TEST(BvhRead, TakesBoneLengthsFromChannelsWhereOffsetsAreZero) {
  const Asset asset = load(with(with_leg_positions("0 100 0 0 0 0 0 -50 0 0 0 0"),
                                "OFFSET 0 -50 0\n    CH", "OFFSET 0 0 0\n    CH"));
  EXPECT_TRUE(near(asset.skeleton.nodes[1].rest.translation, {0.0F, -0.5F, 0.0F}, 1e-6F));
}

TEST(BvhRead, GuessesTheUnitFromTheBody) {
  const auto unit_for = [](double span) {
    return load(fmt::format("HIERARCHY ROOT a {{ OFFSET 900 0 0 End Site {{ OFFSET {} 0 0 }} }}",
                            span))
        .file.metres_per_unit;
  };
  EXPECT_EQ(unit_for(2.1), 1.0);
  EXPECT_EQ(unit_for(90.0), 0.0254);
  EXPECT_EQ(unit_for(2400.0), 0.001);
  EXPECT_NEAR(unit_for(0.023), 100.0, 1e-3);
  EXPECT_EQ(unit_for(0.0), 1.0);
}

TEST(BvhRead, ReadsSeveralRoots) {
  std::string text =
      with(kFigure, "MOTION", "ROOT Ball\n{\nOFFSET 1 2 3\nCHANNELS 1 Yposition\n}\nMOTION");
  text = with(with(text, "0 0 0\n12", "0 0 0 5\n12"), "0 90\n", "0 90 7\n");
  EXPECT_TRUE(near(place(load(text), "Ball", 1), {0.01F, 0.07F, 0.03F}, 1e-6F));
}

TEST(BvhRead, TrustsTheRowsWhenTheCountIsALittleOff) {
  for (const char* count : {"Frames: 1", "Frames: 3"}) {
    const Asset asset = load(with(kFigure, "Frames: 2", count));
    EXPECT_EQ(asset.clips.at(0).frame_count, 2);
    EXPECT_THAT(asset.warnings, ElementsAre(HasSubstr("there are 2")));
  }
}

TEST(BvhRead, NamesWhatIsWrong) {
  const auto refuses = [](const std::string& from, const std::string& to, const char* words) {
    return fails_with(ErrorKind::Malformed, words, [&] { load(with(kFigure, from, to)); });
  };
  EXPECT_TRUE(refuses("Frames: 2", "Frames: 2147483648", "truncated"));
  EXPECT_TRUE(refuses("90 0 90\n", "90", "line 29: frame 2 has 7 of its 9 values"));
  EXPECT_TRUE(refuses("90 0 90", "90 0 90 1", "line 29"));
  EXPECT_TRUE(refuses("12.5", "1.#QNAN", "line 29: expected a number"));
  EXPECT_TRUE(refuses("3 Xrotation", "3 Wrotation", "line 9"));
  EXPECT_TRUE(refuses("CHANNELS 0", "CHANNELS 2000000000", "line 19"));
  std::string deep = "HIERARCHY\nROOT a\n{\n";
  for (int level = 0; level < 100'000; ++level) deep += "JOINT a\n{\n";
  EXPECT_TRUE(fails_with(ErrorKind::TooLarge, "nesting", [&] { load(deep); }));
}

TEST(BvhRead, DamageGivesAnErrorOrFiniteMotion) {
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string text = kFigure;
    constexpr std::string_view kLetters = "0123456789-e. \n{}\xFF";
    text[random() % text.size()] = kLetters[random() % kLetters.size()];
    if (round % 4 == 0) text.resize(random() % text.size());
    try {
      const Asset asset = load(text);
      EXPECT_THAT(save(asset, asset.clips), testing::Not(HasSubstr("nan"))) << text;
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
  EXPECT_LT(refused, 3000);
}

/// A keyed container in centimetres over two trees, with turned, mirrored and scaled joints.
Asset awkward_character() {
  const glm::quat tilt = glm::angleAxis(1.0F, glm::normalize(glm::vec3(1, 2, 3)));
  Asset asset;
  asset.skeleton.nodes = {{"Armature", kNoNode, {{0, 0, 1}, tilt, glm::vec3(0.01F)}, false},
                          {"hips", 0, {{0, 90, 0}, tilt}},
                          {"left arm", 1, {{60, 0, 0}, tilt, {-1, 1, 1}}},
                          {"left arm", 2, {{0, 60, 0}, tilt}},
                          {"", 1, {{0, -80, 0}}},
                          {"prop\n}", 0, {{10, 0, 0}}}};
  Clip clip{.name = "spin", .rate = {24, 1}, .frame_count = 40, .tracks = std::vector<Track>(6)};
  for (int frame = 0; frame < clip.frame_count; ++frame) {
    const float t = 0.3F * static_cast<float>(frame);
    clip.tracks[0].rotations.push_back(glm::angleAxis(t, kUp) * tilt);
    clip.tracks[2].rotations.push_back(glm::angleAxis(t, kForward));
    clip.tracks[2].scales.push_back(glm::vec3(-1, 1, 1) * (1.0F + (0.02F * t)));
    clip.tracks[4].translations.emplace_back(t, -80, 0);
  }
  asset.clips.push_back(clip);
  return asset;
}

TEST(BvhWrite, KeepsWorldPositionsUnderOneRoot) {
  const Asset character = awkward_character();
  const Asset written = load(save(character, character.clips));
  EXPECT_EQ(written.skeleton.nodes[0].name, "Root");
  EXPECT_EQ(written.clips.at(0).rate, (FrameRate{24, 1}));
  const std::array names{"hips", "left_arm", "left_arm_2", "Joint", "prop__"};
  const auto to_metres = static_cast<float>(0.01 / written.file.metres_per_unit);
  for (int frame = 0; frame < 40; ++frame) {
    const Pose world =
        character.skeleton.to_world(character.clips[0].pose_at(character.skeleton, frame));
    for (std::size_t joint = 0; joint < names.size(); ++joint) {
      EXPECT_TRUE(near(place(written, names[joint], frame) * to_metres,
                       world[joint + 1].translation, 1e-5F));
    }
  }
}

TEST(BvhWrite, WritesKnownTextAndLetsAnglesRunPastAHalfTurn) {
  Asset character;
  character.skeleton.nodes = {{"a", kNoNode, {{0, 1, 0}}}};
  Clip clip{.frame_count = 3, .tracks = std::vector<Track>(1)};
  for (const float degrees : {0.0F, 120.0F, 240.0F}) {
    clip.tracks[0].rotations.push_back(glm::angleAxis(degrees * kDegree, kUp));
  }
  const std::string text = save(character, {&clip, 1});
  EXPECT_THAT(text,
              testing::StartsWith("HIERARCHY\nROOT a\n{\n\tOFFSET 0.000000 100.000000 0.000000\n"
                                  "\tCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation "
                                  "Yrotation\n\tEnd Site\n"));
  EXPECT_NEAR(std::stod(text.substr(text.rfind(' '))), 240.0, 1e-3);
}

TEST(BvhWrite, KeepsTheUnitsAndNamesOfABvhCharacter) {
  const Asset inches = load(with(with(with(kFigure, "-50", "-20"), "60", "25"), "70", "25"));
  ASSERT_EQ(inches.file.metres_per_unit, 0.0254);
  const std::string leg = "JOINT rig:Left Leg\n\t{\n\t\tOFFSET 0.000000 -";
  EXPECT_THAT(save(inches, inches.clips), testing::AnyOf(testing::HasSubstr(leg + "20.0000"),
                                                         testing::HasSubstr(leg + "19.9999")));
}

TEST(BvhWrite, RefusesSeveralClips) {
  const Asset character = load(kFigure);
  const std::vector<Clip> clips(2, character.clips[0]);
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "folder", [&] { save(character, clips); }));
}

TEST(BvhCorpus, ReadsFramesRatesAndUnits) {
  SKIP_WITHOUT_CORPUS();
  const std::vector<std::tuple<std::string, int, int, double>> files{
      {"cmu-walk-02-01", 344, 120, 0.0254 / 0.45},
      {"lafan1-walk", 1800, 30, 0.01},
      {"bandai-walk", 195, 30, 0.01},
      {"sfu-walk-0005", 270, 120, 0.0254},
      {"optitrack-style-boxing", 3070, 100, 0.01},
      {"smpl-style-22-joints", 192, 20, 1.0},
      {"rokoko-dance", 1007, 100, 0.01},
      {"quadruped-dog-walk", 195, 30, 0.01}};
  for (const auto& [name, frames, rate, unit] : files) {
    SCOPED_TRACE(name);
    const Asset asset = load(read_file(test::shared_path("corpus/clips/" + name + ".bvh")));
    EXPECT_EQ(asset.clips.at(0).frame_count, frames);
    EXPECT_EQ(asset.clips[0].rate, (FrameRate{rate, 1}));
    EXPECT_EQ(asset.file.metres_per_unit, unit);
    const Asset again = load(save(asset, asset.clips));
    for (const Node& node : asset.skeleton.nodes) {
      if (!node.is_joint) continue;
      EXPECT_TRUE(
          near(place(again, node.name, frames - 1), place(asset, node.name, frames - 1), 1e-4F))
          << node.name;
    }
  }
}

}  // namespace
}  // namespace understudy::bvh
