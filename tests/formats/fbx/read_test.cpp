#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "fbx_text.h"
#include "formats/common/add_root.h"
#include "formats/fbx/encoding.h"
#include "formats/fbx/fbx.h"
#include "formats/gltf/gltf.h"
#include "math/math.h"
#include "support/support.h"

namespace understudy::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

constexpr int kUserCubic = 0x408;
constexpr const char* kIdentity = "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1";

std::string translation(const std::string& values) { return property("Lcl Translation", values); }

Transform last_world(const FbxText& file) {
  const Skeleton skeleton = file.read().skeleton;
  return skeleton.to_world(skeleton.rest_pose()).back();
}

/// Where a point at (1, 0, 0) below a node with these properties lands.
glm::vec3 tip_below(const std::string& lines) {
  FbxText file;
  file.joint("tip", file.joint("base", 0, lines), translation("1,0,0"));
  return last_world(file).translation;
}

std::string take(double start, double stop) {
  return fmt::format("Take: \"own\" {{\nLocalTime: {:.0f},{:.0f}\n}}\n", start * kTicksPerSecond,
                     stop * kTicksPerSecond);
}

FbxText sliding(const std::string& curve) {
  FbxText file;
  file.animate(file.joint("slider"), "Lcl Translation", "X", curve);
  return file;
}

std::vector<float> x_values(const Asset& asset) {
  std::vector<float> values;
  for (const glm::vec3& place : asset.clips.at(0).tracks.at(0).translations) {
    values.push_back(place.x);
  }
  return values;
}

auto values_near(const std::vector<float>& expected) {
  return Pointwise(FloatNear(1e-3F), expected);
}

/// A quad and a triangle, bound 2 m up to joints "a" and "b", with a keyed blend shape.
FbxText skinned() {
  FbxText file;
  const int a = file.joint("a");
  const int b = file.joint("b", a, translation("0,5,0"));
  const int model =
      file.add("Model", "body", "Mesh", properties(property("GeometricTranslation", "0,0,3")));
  file.add("Material", "red", "", properties(property("DiffuseColor", "1,0,0")), model);
  file.add("Material", "plain", "", "", model);
  const int geometry =
      file.add("Geometry", "", "Mesh",
               array("Vertices", "0,0,0,1,0,0,1,1,0,0,1,0") +
                   array("PolygonVertexIndex", "0,1,2,-4,0,1,-3") + "LayerElementMaterial: 0 {\n" +
                   array("Materials", "1,0") + "}\n",
               model);
  const int skin = file.add("Deformer", "", "Skin", "", geometry);
  const auto cluster = [&](int joint, const std::string& body) {
    file.link(joint, file.add("Deformer", "", "Cluster", body, skin));
  };
  const std::string matrices =
      array("Transform", kIdentity) + array("TransformLink", "1,0,0,0,0,1,0,0,0,0,1,0,0,2,0,1");
  cluster(a, array("Indexes", "0,1") + array("Weights", "3,0.5") + matrices);
  cluster(b, array("Indexes", "0") + array("Weights", "1") + matrices);
  cluster(file.joint("unused", b),
          array("Transform", kIdentity) + array("TransformLink", kIdentity));
  const int shapes = file.add("Deformer", "face", "BlendShape", "", geometry);
  file.animate(file.add("Deformer", "face.smile.L", "BlendShapeChannel", "", shapes),
               "DeformPercent", "DeformPercent", keys({0, 0.2}, "0,100"));
  return file;
}

std::string as_binary(const FbxText& file, int version = 7400) {
  return gather([&](const Sink& sink) {
    fbx::write_binary(fbx::parse_ascii(file.text()).root, version, sink);
  });
}

testing::AssertionResult refused(const std::string& bytes, ErrorKind kind,
                                 const std::string& words) {
  return fails_with(kind, words, [&] { fbx::read(bytes, "test.fbx", {}); });
}

TEST(FbxTransforms, PivotsAndOffsetsMoveTheOrigin) {
  const std::string turn = property("Lcl Rotation", "0,0,90");
  EXPECT_TRUE(near(tip_below(turn + property("RotationPivot", "2,0,0")), {2, -1, 0}, 1e-6F));
  EXPECT_TRUE(near(tip_below(turn + property("RotationOffset", "0,0,4")), {0, 1, 4}, 1e-6F));
  EXPECT_TRUE(near(tip_below(turn + property("ScalingOffset", "2,0,0")), {0, 3, 0}, 1e-6F));
  EXPECT_TRUE(near(tip_below(property("Lcl Scaling", "3,3,3") + property("ScalingPivot", "2,0,0")),
                   {-1, 0, 0}, 1e-6F));
}

TEST(FbxTransforms, OrderAndPreAndPostRotationCountOnlyWhenActive) {
  const std::string active = property("RotationActive", "1", "bool");
  const std::string zyx =
      property("Lcl Rotation", "90,0,90") + property("RotationOrder", "5", "enum");
  EXPECT_TRUE(near(tip_below(zyx), {0, 1, 0}, 1e-6F));
  EXPECT_TRUE(near(tip_below(zyx + active), {0, 0, 1}, 1e-6F));
  const std::string both = property("PreRotation", "90,0,0") + property("PostRotation", "0,0,90");
  EXPECT_TRUE(near(tip_below(both), {1, 0, 0}, 1e-6F));
  EXPECT_TRUE(near(tip_below(both + active), {0, 0, -1}, 1e-6F));
}

TEST(FbxTransforms, InheritTypesDifferUnderAMirror) {
  const auto tip = [](const std::string& inherit) {
    FbxText file;
    const int child = file.joint("child", file.joint("top", 0, property("Lcl Scaling", "-2,2,2")),
                                 translation("1,0,0") + property("Lcl Rotation", "0,0,90") +
                                     property("InheritType", inherit, "enum"));
    file.joint("tip", child, translation("1,0,0"));
    return last_world(file).translation;
  };
  EXPECT_TRUE(near(tip("0"), {-2, -2, 0}, 1e-6F));
  EXPECT_TRUE(near(tip("1"), {-2, 2, 0}, 1e-6F));
  EXPECT_TRUE(near(tip("2"), {-2, 1, 0}, 1e-6F));
}

TEST(FbxTransforms, TemplatesUnitsAndAxesApply) {
  FbxText file;
  file.settings = property("UnitScaleFactor", "2.54") + property("UpAxis", "2", "int") +
                  property("FrontAxis", "1", "int") + property("FrontAxisSign", "-1", "int");
  file.definitions = "ObjectType: \"Model\" {\nPropertyTemplate: \"FbxNode\" {\n" +
                     properties(translation("100,-200,300")) + "}\n}\n";
  file.joint("ns:hips");
  EXPECT_TRUE(near(last_world(file).translation, {2.54F, 7.62F, 5.08F}, 1e-5F));
  EXPECT_EQ(file.read().file.up_axis, "+Z");
  EXPECT_EQ(file.read().skeleton.nodes[0].name, "ns:hips");
}

TEST(FbxSkeleton, TellsJointsFromContainersAndScenery) {
  FbxText file;
  const int armature = file.add("Model", "Armature", "Null", "");
  file.animate(armature, "Lcl Translation", "X", keys({0, 1}, "0,1"));
  file.add("Model", "socket", "Null", "", file.joint("hips", armature));
  file.animate(file.add("Model", "camera", "Camera", ""), "Lcl Rotation", "X", keys({0}, "1"));
  file.add("Model", "tree", "Null", "");
  file.add("Constraint", "aim", "Aim", "");
  const Asset asset = file.read();
  std::vector<std::string> nodes;
  nodes.reserve(asset.skeleton.nodes.size());
  for (const Node& node : asset.skeleton.nodes) {
    nodes.push_back(node.name + (node.is_joint ? "" : " (container)"));
  }
  EXPECT_THAT(nodes, ElementsAre("Armature (container)", "hips", "socket"));
  EXPECT_THAT(asset.constraints, ElementsAre("aim (Aim)"));
}

TEST(FbxKeys, InterpolateAsFlagged) {
  const auto sampled = [](int flags, const std::string& attributes = "0,0,0,0") {
    return x_values(sliding(keys({0, 0.4}, "0,32", flags, attributes)).read());
  };
  EXPECT_THAT(sampled(0x4), values_near({0, 8, 16, 24, 32}));
  EXPECT_THAT(sampled(0x2), values_near({0, 0, 0, 0, 32}));
  EXPECT_THAT(sampled(0x102), values_near({0, 32, 32, 32, 32}));
  EXPECT_THAT(sampled(kUserCubic), values_near({0, 5, 16, 27, 32}));
  // Both slopes are 80, given as the bits of that float, so the curve is the straight line.
  EXPECT_THAT(sampled(kUserCubic, "1117782016,1117782016,0,0"), values_near({0, 8, 16, 24, 32}));
  // With handles of no length it is that line too, although the slopes are flat.
  EXPECT_THAT(sampled(kUserCubic | 0x3000000), values_near({0, 8, 16, 24, 32}));
}

TEST(FbxKeys, AutomaticAndTcbTangentsFollowTheNeighbours) {
  const auto sampled = [](int flags, const std::string& attributes) {
    return x_values(sliding(keys({0, 0.2, 0.4}, "0,8,8", flags, attributes)).read());
  };
  EXPECT_THAT(sampled(0x208, "0,0,0,0"), values_near({0, 4.5F, 8, 8.5F, 8}));
  EXPECT_THAT(sampled(0x208, "1065353216,0,0,0"), values_near({0, 4, 8, 8, 8}));  // Tension 1.
  EXPECT_THAT(sampled(0x2108, "0,0,0,0"), values_near({0, 4.5F, 8, 8.5F, 8}));
  EXPECT_THAT(sampled(0x6108, "0,0,0,0"), values_near({0, 4, 8, 8, 8}));  // No overshoot.
}

TEST(FbxKeys, Extrapolate) {
  const auto sampled = [](const std::string& mode) {
    FbxText file = sliding(keys({0, 0.2}, "0,2") + "Post-Extrapolation:  {\nType: " + mode +
                           "\nRepetition: -1\n}\n");
    file.takes = take(0, 0.5);
    const std::vector<float> values = x_values(file.read());
    return std::vector{values.at(3), values.at(5)};
  };
  EXPECT_THAT(sampled("C"), values_near({2, 2}));
  EXPECT_THAT(sampled("R"), values_near({1, 1}));
  EXPECT_THAT(sampled("A"), values_near({3, 5}));
  EXPECT_THAT(sampled("K"), values_near({3, 5}));
}

TEST(FbxKeys, LayersBlendByTheirAnimatedWeight) {
  const auto sampled = [](const std::string& setting) {
    FbxText file;
    const int joint = file.joint("slider");
    file.animate(joint, "Lcl Translation", "X", keys({0, 0.2}, "2,2"));
    const int layer = file.add("AnimationLayer", "", "", properties(setting), FbxText::kStack);
    file.animate(joint, "Lcl Translation", "X", keys({0}, "10"), layer);
    file.animate(layer, "Weight", "Weight", keys({0, 0.2}, "0,100"), layer);
    return x_values(file.read());
  };
  EXPECT_THAT(sampled(""), values_near({2, 7, 12}));
  EXPECT_THAT(sampled(property("BlendMode", "2", "enum")), values_near({2, 6, 10}));
  EXPECT_THAT(sampled(property("Mute", "1", "bool")), values_near({2, 2, 2}));
}

TEST(FbxClips, KeepWholeTurnsAndLeaveStillPartsEmpty) {
  FbxText file;
  file.animate(file.joint("wheel"), "Lcl Rotation", "Z", keys({1, 2}, "0,720"));
  const Track track = file.read().clips.at(0).tracks.at(0);
  EXPECT_TRUE(track.translations.empty() && track.scales.empty());
  ASSERT_EQ(track.rotations.size(), 11U);
  for (int frame = 1; frame <= 10; ++frame) {
    EXPECT_NEAR(glm::dot(track.rotations[frame - 1], track.rotations[frame]),
                std::cos(36 * kDegree), 1e-5F);
  }
}

TEST(FbxClips, TakeTheRateAndRangeOfBakedKeys) {
  FbxText file = sliding(keys({1, 1.02, 1.04, 1.06, 1.08, 1.1, 1.12, 1.14}, "0,1,2,3,4,5,6,7"));
  file.takes = take(0, 9);
  EXPECT_EQ(file.read().clips.at(0).rate, (FrameRate{50, 1}));
  EXPECT_THAT(x_values(file.read()), values_near({0, 1, 2, 3, 4, 5, 6, 7}));
  const Asset listed = file.read({.clips = false});
  EXPECT_TRUE(listed.clips.empty() && listed.takes.at(0).has_keys);
}

TEST(FbxClips, UseTheNewTimeBaseWhereTheHeaderSaysSo) {
  FbxText file = sliding(array("KeyTime", "0,141120000") + array("KeyValueFloat", "0,1"));
  file.header = "FBXHeaderVersion: 1004\nOtherFlags:  {\nTCDefinition: 0\n}\n";
  EXPECT_EQ(file.read().clips.at(0).frame_count, 11);
}

TEST(FbxClips, ComeFromTheTakesOfVersion6) {
  const Asset asset = fbx::read(R"(FBXHeaderExtension: { FBXVersion: 6100 }
    Objects: { Model: "Model::a", "Limb" { Properties60: {
      Property: "Lcl Translation", "Lcl Translation", "A+",0,700,0 } } }
    Connections: { Connect: "OO", "Model::a", "Model::Scene" }
    Takes: { Take: "old" { Model: "Model::a" { Channel: "Transform" { Channel: "T" { Channel: "X" {
      KeyCount: 3
      Key: 0,0,U,s,0,0,n,18474463200,3200,L
           ,27711694800,0,C,n } } } } } }
    Version5: { Settings: { FrameRate: "10" } })",
                                "old.fbx", {});
  EXPECT_THAT(x_values(asset), values_near({0, 5, 16, 27, 32, 16, 0}));
  EXPECT_FLOAT_EQ(world_at(asset, 1)[0].translation.y, 7);

  std::string bytes;
  serialise_asset(bytes, ".fbx", asset, {});
  const Asset again = parse_asset(bytes);
  EXPECT_EQ(again.file.version, "FBX 7400 binary");
  EXPECT_THAT(x_values(again), values_near({0, 5, 16, 27, 32, 16, 0}));
}

TEST(FbxMeshes, AreInBindSpaceWithNormalisedWeights) {
  const Asset asset = skinned().read();
  const Mesh& mesh = asset.meshes.at(0);
  EXPECT_TRUE(near(mesh.positions.at(2), {1, 3, 3}, 1e-6F));
  EXPECT_THAT(mesh.influence_starts, ElementsAre(0, 2, 3, 3, 3));
  EXPECT_FLOAT_EQ(mesh.influences.at(1).weight, 0.25F);
  EXPECT_FLOAT_EQ(mesh.influences.at(2).weight, 1.0F);
  EXPECT_EQ(mesh.surfaces.at(0).material.base_colour, glm::vec4(1, 0, 0, 1));
  EXPECT_EQ(mesh.surfaces.at(1).first_triangle, 1U);
  EXPECT_EQ(mesh.surfaces.at(1).triangle_count, 2U);
  EXPECT_THAT(asset.blend_shapes, ElementsAre("smile.L"));
  EXPECT_THAT(asset.clips.at(0).curves.at(0).values, values_near({0, 0.5F, 1}));
}

TEST(FbxMeshes, SkinsAreReadWithoutThemAndLoseJunkClusters) {
  const Asset asset = skinned().read({.meshes = false});
  EXPECT_TRUE(asset.meshes.empty());
  EXPECT_THAT(asset.skins.at(0).joints, ElementsAre(0, 1));
  EXPECT_EQ(asset.skins.at(0).bind.at(1)[3], glm::dvec4(0, 2, 0, 1));
}

TEST(FbxMeshes, OneBelowAJointFollowsItAndKeepsItsDent) {
  FbxText file;
  const int hat = file.add("Model", "hat", "Mesh", properties(translation("0,0,1")),
                           file.joint("head", 0, translation("0,0,2")));
  file.add("Geometry", "", "Mesh",
           array("Vertices", "0,0,0,2,1,0,4,0,0,2,4,0") + array("PolygonVertexIndex", "0,1,2,-4"),
           hat);
  const Asset asset = file.read();
  EXPECT_TRUE(asset.skins.at(0).rigid);
  EXPECT_TRUE(near(asset.meshes.at(0).positions.at(1), {2, 1, 3}, 1e-6F));
  EXPECT_THAT(asset.meshes.at(0).triangles, ElementsAre(glm::uvec3(1, 2, 3), glm::uvec3(0, 1, 3)));
}

TEST(FbxEncodings, AllGiveTheSameAsset) {
  const FbxText file = skinned();
  std::string carriage_returns = file.text();
  std::ranges::replace(carriage_returns, '\n', '\r');
  std::string both;
  for (const char letter : file.text()) both += letter == '\n' ? "\r\n" : std::string(1, letter);
  const Asset expected = file.read();
  for (const std::string& bytes :
       {carriage_returns, both, as_binary(file), as_binary(file, 7500)}) {
    ASSERT_TRUE(fbx::recognises(bytes));
    const Asset asset = fbx::read(bytes, "test.fbx", {});
    EXPECT_EQ(asset.meshes.at(0).positions, expected.meshes.at(0).positions);
    EXPECT_EQ(asset.clips.at(0).curves.at(0).values, expected.clips.at(0).curves.at(0).values);
  }
  EXPECT_FALSE(fbx::recognises("; a comment\nHIERARCHY"));
}

TEST(FbxDamage, EveryTruncationIsRefused) {
  const std::string binary = as_binary(skinned());
  const std::size_t footer = binary.find("\xfa\xbc\xab\x09");
  for (std::size_t size = 18; size < footer; size += 3) {
    ASSERT_TRUE(refused(binary.substr(0, size), ErrorKind::Malformed, "truncated")) << size;
  }
  const std::string text = skinned().text();
  for (std::size_t size = 5; size < text.find("Takes:") - 2; size += 3) {
    ASSERT_TRUE(refused(text.substr(0, size), ErrorKind::Malformed, "export it again")) << size;
  }
}

TEST(FbxDamage, ArraysThatClaimTooMuchAreRefused) {
  const auto with_times = [](std::uint32_t claimed) {
    fbx::Tree tree = fbx::parse_ascii(sliding(keys({0}, "0")).text());
    const std::vector<std::int64_t> zeros(1'000'000);
    fbx::Value times = tree.storage.deflate(tree.storage.array<std::int64_t>('l', zeros));
    times.count = claimed;
    tree.root.ensure("Objects").ensure("AnimationCurve").ensure("KeyTime").values = {times};
    return gather([&](const Sink& sink) { fbx::write_binary(tree.root, 7400, sink); });
  };
  EXPECT_TRUE(refused(with_times(1), ErrorKind::Malformed, "'KeyTime' array"));
  EXPECT_TRUE(refused(with_times(29'000'000), ErrorKind::Malformed, "'KeyTime' array"));
  EXPECT_TRUE(refused(with_times(1U << 31U), ErrorKind::TooLarge, "past the limit"));
}

TEST(FbxDamage, UnsoundScenesGetTheirOwnErrors) {
  FbxText cycle;
  const int first = cycle.joint("first", cycle.last_id + 2);
  cycle.joint("second", first);
  EXPECT_TRUE(refused(cycle.text(), ErrorKind::Malformed, "'first' form a cycle"));

  FbxText not_a_number;
  not_a_number.joint("hips", 0, translation("1.#QNAN,0,0"));
  EXPECT_TRUE(refused(not_a_number.text(), ErrorKind::Malformed, "'hips' is not a number"));

  // Its square is finite, but the solver takes no such number.
  EXPECT_TRUE(
      refused(sliding(keys({0, 1}, "0,5e18")).text(), ErrorKind::Malformed, "far too large"));
  EXPECT_TRUE(refused(sliding(keys({0, 360'000}, "0,1")).text(), ErrorKind::TooLarge, "frames"));
  EXPECT_TRUE(refused(sliding(keys({1, 0}, "0,1")).text(), ErrorKind::Malformed, "out of order"));
  EXPECT_TRUE(refused("; FBX\r\nA: 1\r\nB: *1 { a: x }", ErrorKind::Malformed, "line 3"));
  EXPECT_TRUE(refused("FBXHeaderExtension: { FBXVersion: 5800 }", ErrorKind::Unsupported, "5800"));
  std::string nested;
  for (int level = 0; level < 100'000; ++level) nested += "A: {";
  EXPECT_TRUE(refused(nested, ErrorKind::TooLarge, "nesting"));
}

TEST(FbxDamage, DecimalCommasAreRefusedWhereverTheyAre) {
  FbxText place;
  place.joint("hips", 0, property("Lcl Translation", "0,9,5,0", "Lcl Translation"));
  EXPECT_TRUE(refused(place.text(), ErrorKind::Malformed, "4 numbers in place of 3"));
  std::string curve = sliding(keys({0, 1}, "0,1.5")).text();
  curve.replace(curve.find("0,1.5"), 5, "0,1,5");
  EXPECT_TRUE(refused(curve, ErrorKind::Malformed, "'KeyValueFloat' has 3 numbers in place of 2"));
  EXPECT_TRUE(refused(curve, ErrorKind::Malformed, "decimal commas"));
}

TEST(FbxDamage, MutationsAreRefusedOrGiveASoundAsset) {
  FbxText file = skinned();
  file.animate(file.joint("arm"), "Lcl Rotation", "X", keys({0, 0.3}, "0,90", kUserCubic));
  file.takes = take(0, 0.3);
  std::mt19937 random(7);
  int read_count = 0;
  for (const std::string& original : {file.text(), as_binary(file)}) {
    for (int round = 0; round < 1500; ++round) {
      std::string bytes = original;
      for (int i = 0; i <= round % 3; ++i) {
        bytes[random() % bytes.size()] =
            round % 2 == 0 ? static_cast<char>(random()) : original[random() % original.size()];
      }
      try {
        const Asset asset = fbx::read(bytes, "test.fbx", {});
        ++read_count;
        for (const Clip& clip : asset.clips) {
          for (const Transform& local : clip.pose_at(asset.skeleton, clip.frame_count - 1)) {
            ASSERT_TRUE(std::isfinite(local.translation.x + local.rotation.w + local.scale.x));
          }
        }
        WriteReport report;
        const std::string written = gather([&](const Sink& sink) {
          fbx::write({asset, asset.clips, {}, "out.fbx"}, report, sink);
        });
        ASSERT_TRUE(fbx::recognises(written));
        const Asset rooted = add_root(asset, 0);
        ASSERT_TRUE(gltf::recognises(gather([&](const Sink& sink) {
          gltf::write({rooted, rooted.clips, {}, "out.glb"}, report, sink);
        })));
      } catch (const Error& error) {
        ASSERT_STRNE(error.what(), "");
      }
    }
  }
  EXPECT_GT(read_count, 500);
}

}  // namespace
}  // namespace understudy::test
