#include <fmt/format.h>

#include <random>

#include "fbx_text.h"
#include "formats/fbx/encoding.h"
#include "formats/fbx/fbx.h"
#include "formats/fbx/objects.h"
#include "formats/io/files.h"
#include "math/math.h"
#include "support/support.h"

namespace understudy::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using namespace std::string_view_literals;

struct Written {
  std::string bytes;
  WriteReport report;
  fbx::Tree tree;

  Written(const Asset& character, const std::vector<Clip>& clips,
          const WriteOptions& options = {.keep_clips = false},
          const std::filesystem::path& path = "out.fbx") {
    bytes = gather(
        [&](const Sink& sink) { fbx::write({character, clips, options, path}, report, sink); });
    tree = fbx::parse_binary(bytes);
  }

  [[nodiscard]] Asset read() const { return fbx::read(bytes, "out.fbx", {}); }
  [[nodiscard]] const fbx::Record& object(std::string_view kind) const {
    return tree.root.child("Objects").child(kind);
  }
  /// The key values of every curve, in the file's order.
  [[nodiscard]] std::vector<std::vector<float>> curves() const {
    std::vector<std::vector<float>> all;
    for (const fbx::Record& record : tree.root.child("Objects").children) {
      if (record.name != "AnimationCurve") continue;
      all.push_back(fbx::ArrayDecoder().numbers<float>(record.child("KeyValueFloat")));
    }
    return all;
  }
};

/// The first node turns about Z by 100 degrees a frame.
Clip spin(const Asset& character, const std::string& name = "spin", FrameRate rate = {}) {
  Clip clip{.name = name, .rate = rate, .frame_count = 5};
  clip.tracks.resize(character.skeleton.size());
  for (int frame = 0; frame < clip.frame_count; ++frame) {
    clip.tracks[0].rotations.push_back(glm::angleAxis(100 * kDegree * frame, kForward));
  }
  return clip;
}

FbxText one_joint(const std::string& property_lines = "") {
  FbxText file;
  file.animate(file.joint("hips", 0, property_lines), "Lcl Translation", "X", keys({0, 1}, "0,1"));
  return file;
}

std::string types_of(const fbx::Record& record) {
  std::string types;
  for (const fbx::Value& value : record.values) types += value.type;
  return types;
}

TEST(FbxWriter, AnglesNeverFlipAndStillPartsGetNoCurve) {
  const Asset character =
      one_joint(property("PreRotation", "0,0,30") + property("RotationActive", "1", "bool")).read();
  const auto curves = Written(character, {spin(character)}).curves();
  ASSERT_EQ(curves.size(), 3U);
  EXPECT_THAT(curves[0], ElementsAre(0, 0));
  EXPECT_THAT(curves[2], testing::Pointwise(testing::FloatNear(1e-3F), {-30, 70, 170, 270, 370}));
}

TEST(FbxWriter, KeepsTheBooksThatTheAutodeskSdkChecks) {
  const Asset character = one_joint().read();
  const Written out(character, {spin(character, "spin", {30000, 1001})});
  const fbx::Record& root = out.tree.root;
  std::vector<std::string_view> sections;
  sections.reserve(root.children.size());
  for (const fbx::Record& record : root.children) sections.push_back(record.name);
  EXPECT_THAT(sections,
              ElementsAre("FBXHeaderExtension", "FileId", "CreationTime", "Creator",
                          "GlobalSettings", "Definitions", "Objects", "Connections", "Takes"));
  EXPECT_EQ(out.bytes.size() % 16, 0U);
  EXPECT_TRUE(out.bytes.ends_with("\x75\x8f\x29\x0b"));
  EXPECT_EQ(root.child("Definitions").child("Count").integer(), 1 + 1 + 1 + 3);
  EXPECT_EQ(fbx::Properties(root.child("GlobalSettings")).integer("TimeMode", 0), 9);

  constexpr std::int64_t kFourFrames = 6'164'312'554;  // 4 * 46186158000 * 1001 / 30000
  EXPECT_EQ(root.child("Takes").child("Current").text(), "spin");
  EXPECT_EQ(root.child("Takes").child("Take").child("LocalTime").integer(1), kFourFrames);
  EXPECT_EQ(fbx::Properties(out.object("AnimationStack")).integer("LocalStop", 0), kFourFrames);
  EXPECT_EQ(out.object("AnimationStack").text(1), "spin\0\1AnimStack"sv);
  EXPECT_TRUE(out.object("AnimationLayer").has_block);
}

TEST(FbxWriter, GivesTextValuesTheirBinaryTypes) {
  FbxText file;
  file.add("Model", "say &quot;hi&quot;", "LimbNode",
           "Version: 232\nShading: Y\n" +
               properties(property("Lcl Scaling", "1,1,1", "Lcl Scaling") +
                          property("Show", "1", "bool") + property("When", "5", "KTime")));
  file.add("Geometry", "", "Mesh", array("Vertices", "0,0,1") + array("UVIndex", "0"));
  file.add("Video", "", "Clip", "Content: ,\n\"aGk=\",\n\"IQ==\"\n");
  const Written out(file.read(), {});
  const fbx::Record& model = out.object("Model");
  EXPECT_EQ(types_of(model), "LSS");
  EXPECT_EQ(model.text(1), "say \"hi\"\0\1Model"sv);
  EXPECT_EQ(types_of(model.child("Version")) + types_of(model.child("Shading")), "IC");
  std::vector<std::string> types;
  for (const fbx::Record& entry : model.child("Properties70").children) {
    types.push_back(types_of(entry));
  }
  EXPECT_THAT(types, ElementsAre("SSSSDDD", "SSSSI", "SSSSL"));
  EXPECT_EQ(types_of(out.object("Geometry").child("Vertices")), "d");
  EXPECT_EQ(types_of(out.object("Geometry").child("UVIndex")), "i");
  EXPECT_EQ(out.object("Video").child("Content").values.at(0).bytes, "hi!");
}

TEST(FbxWriter, AnyPoseSurvivesAnyChainOfTransforms) {
  std::mt19937 random(3);
  const auto vector = [&](float size) {
    std::uniform_real_distribution<float> number(-size, size);
    return glm::vec3{number(random), number(random), number(random)};
  };
  for (int round = 0; round < 12; ++round) {
    FbxText file;
    file.settings = property("UnitScaleFactor", "10") + property("UpAxis", "2", "int") +
                    property("FrontAxis", "1", "int") +
                    property("FrontAxisSign", round % 2 == 0 ? "1" : "-1", "int");
    for (int node = 0, parent = 0; node < 6; ++node) {
      std::string lines = property("RotationActive", "1", "bool") +
                          property("RotationOrder", std::to_string(random() % 6), "enum") +
                          property("InheritType", std::to_string(random() % 3), "enum") +
                          property("Lcl Scaling", node == 2 ? "-2,2,2" : "1,1,1");
      for (const char* name : {"PreRotation", "PostRotation", "RotationPivot", "ScalingPivot",
                               "RotationOffset", "ScalingOffset", "Lcl Translation"}) {
        const glm::vec3 value = vector(std::string_view(name).ends_with("Rotation") ? 180 : 3);
        lines += property(name, fmt::format("{},{},{}", value.x, value.y, value.z));
      }
      parent = file.joint(std::to_string(node), parent, lines);
    }
    const Asset character = file.read();
    Clip clip{.name = "random", .frame_count = 3, .tracks = std::vector<Track>(6)};
    for (int frame = 0; frame < clip.frame_count; ++frame) {
      for (Track& track : clip.tracks) track.rotations.emplace_back(vector(kPi));
      clip.tracks[0].translations.push_back(vector(1));
      clip.tracks[1].scales.emplace_back(1.0F + (0.5F * frame));
    }
    const Asset result = Written(character, {clip}).read();
    for (int frame = 0; frame < clip.frame_count; ++frame) {
      const Pose expected = character.skeleton.to_world(clip.pose_at(character.skeleton, frame));
      const Transform tip = world_at(result, frame).back();
      EXPECT_TRUE(near(tip.translation, expected.back().translation, 1e-3F));
      EXPECT_TRUE(near(tip.rotation, expected.back().rotation, 0.01F));
      EXPECT_TRUE(near(tip.scale, expected.back().scale, 1e-4F));
    }
  }
}

TEST(FbxWriter, NewClipsComeFirstAndReplaceOnlyTheirNamesakes) {
  FbxText file = one_joint();
  file.add("AnimationStack", "empty", "", "");
  const Asset character = file.read();
  const Written alone(character, {spin(character)}, {.keep_clips = false});
  EXPECT_EQ(alone.report.clips_left_out, 1);
  EXPECT_EQ(alone.read().takes.size(), 1U);

  const Written both(character, {spin(character)}, WriteOptions());
  EXPECT_EQ(both.report.clips_left_out, 0);
  const Asset read = both.read();
  ASSERT_EQ(read.takes.size(), 2U);
  EXPECT_EQ(read.clips.at(0).name, "spin");
  EXPECT_EQ(read.clips.at(1).name, "own");
  EXPECT_DOUBLE_EQ(read.clips[1].seconds(), 1.0);
  EXPECT_EQ(both.tree.root.child("Takes").child("Take").text(), "spin");

  const Written replaced(character, {spin(character, "Own")}, WriteOptions());
  EXPECT_THAT(replaced.report.warnings, ElementsAre(HasSubstr("place of its own 'own'")));
  EXPECT_EQ(replaced.read().takes.size(), 1U);
  EXPECT_EQ(replaced.curves().size(), 3U);
}

TEST(FbxWriter, KeepsATakeThatMovesOnlyALens) {
  FbxText file;
  file.joint("hips", 0, "");
  file.animate(file.add("NodeAttribute", "lens", "Camera", ""), "FieldOfView", "X",
               keys({0, 1}, "40,20"));
  const Asset character = file.read();
  EXPECT_THAT(Written(character, {spin(character)}, WriteOptions()).curves(),
              testing::Contains(ElementsAre(40, 20)));
}

TEST(FbxWriter, ClipsOfUnlikeRatesKeepThem) {
  const Asset character = one_joint().read();
  const Asset read =
      Written(character, {spin(character, "a", {24, 1}), spin(character, "b", {60, 1})}).read();
  EXPECT_EQ(read.clips.at(0).rate, (FrameRate{24, 1}));
  EXPECT_EQ(read.clips.at(0).frame_count, 5);
  EXPECT_EQ(read.clips.at(1).rate, (FrameRate{60, 1}));
}

TEST(FbxWriter, CurvesDriveTheBlendShapesOfTheirName) {
  FbxText file = one_joint();
  file.add("Deformer", "smile", "BlendShapeChannel", "");
  const Clip clip{.name = "face",
                  .frame_count = 3,
                  .tracks = std::vector<Track>(1),
                  .curves = {{"frown", {1, 1, 1}}, {"smile", {0, 0.25F, 1}}}};
  const Written out(file.read(), {clip});
  // One without a shape is an attribute, and not in percent.
  EXPECT_THAT(out.curves(), ElementsAre(ElementsAre(0, 25, 100), ElementsAre(1, 1)));
  EXPECT_THAT(out.read().clips.at(0).curves,
              testing::Contains(testing::Field(&Curve::name, "smile")));
}

TEST(FbxWriter, SwitchesOffOnlyTheLimitsThatTheMotionPasses) {
  std::string limits;
  for (const char* flag : {"RotationActive", "RotationMaxX", "RotationMinZ", "RotationMaxZ"}) {
    limits += property(flag, "1", "bool");
  }
  const Asset character = one_joint(limits).read();
  const Written out(character, {spin(character)});
  const fbx::Properties written(out.object("Model"));
  EXPECT_EQ(written.integer("RotationMaxX", -1), 1);
  EXPECT_EQ(written.integer("RotationMinZ", -1), 1);
  EXPECT_EQ(written.integer("RotationMaxZ", -1), 0);
  EXPECT_THAT(out.report.warnings, ElementsAre(HasSubstr("'hips'")));
}

TEST(FbxWriter, TexturesGoInsideAndNameNoFolder) {
  const ScratchFolder folder;
  for (const char* name : {"in/maps/a.png", "in/b.png", "in/hero.fbm/c.png", "textures/a.png"}) {
    write_file(folder / name, std::string("\x89PNG ") + name);
  }
  write_file(folder / "in/notes.txt", "private");
  write_file(folder / "key.png", "private");
  FbxText file = one_joint();
  for (const std::string named : {R"(maps\a.png)", R"(C:\art\b.png)", "c.png", "../textures/a.png",
                                  "notes.txt", "../key.png"}) {
    file.add("Texture", "", "", "RelativeFilename: \"" + named + "\"\n");
  }
  const Written out(fbx::read(file.text(), folder / "in/hero.fbx", {}), {}, {},
                    folder / "out/deep/walk.fbx");
  std::map<std::string_view, std::string_view> pictures;
  for (const fbx::Record& video : out.tree.root.child("Objects").children) {
    if (video.name != "Video") continue;
    pictures[video.child("RelativeFilename").text()] =
        video.child("Content").values.at(0).bytes.substr(5);
  }
  using testing::Pair;
  EXPECT_THAT(pictures,
              ElementsAre(Pair("a.png", "in/maps/a.png"), Pair("a_2.png", "textures/a.png"),
                          Pair("b.png", "in/b.png"), Pair("c.png", "in/hero.fbm/c.png")));
  EXPECT_EQ(out.bytes.find("private"), std::string::npos);
  EXPECT_EQ(out.bytes.find(path_to_utf8(folder.path().filename())), std::string::npos);
}

}  // namespace
}  // namespace understudy::test
