#include <glm/gtc/matrix_transform.hpp>
#include <random>

#include "formats/common/add_root.h"
#include "formats/fbx/fbx.h"
#include "formats/gltf/read/parts.h"
#include "formats/io/files.h"
#include "math/math.h"
#include "math/skinning.h"
#include "sample.h"

namespace understudy::gltf {
namespace {

using nlohmann::ordered_json;
using test::fails_with;
using test::near;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string kOneNode = R"("nodes": [{"name": "a"}])";

std::vector<float> frames_at(double rate, const std::vector<int>& frames) {
  std::vector<float> times;
  times.reserve(frames.size());
  for (const int frame : frames) times.push_back(static_cast<float>(frame / rate));
  return times;
}

TEST(GltfRead, SamplesAllThreeInterpolationsFromTheEarliestKey) {
  Sample sample(kOneNode);
  sample.key(0, "scale", {2, 2.5, 3}, {1, 1, 1, 2, 2, 2, 3, 3, 3}, "STEP");
  sample.key(0, "rotation", {2, 3}, {0, 0, 0, 1, 0, -0.70710678F, 0, -0.70710678F});
  sample.key(0, "translation", {2, 4}, {9, 9, 9, 0, 0, 0, 0, 4, 0, 0, 0, 8, 1, 0, 0, 9, 9, 9},
             "CUBICSPLINE");
  const Clip clip = sample.load().clips.at(0);
  EXPECT_EQ(clip.name, "sample");
  ASSERT_EQ(clip.frame_count, 61);
  const Track& track = clip.tracks[0];
  EXPECT_EQ(track.scales[14].x, 1.0F);
  EXPECT_EQ(track.scales[15].x, 2.0F);
  EXPECT_TRUE(near(track.rotations[10], glm::angleAxis(30 * kDegree, kUp), 1e-3F));
  EXPECT_GT(glm::dot(track.rotations[29], track.rotations[30]), 0.0F);
  // Halfway, Hermite weighs each value by 1/2, and each tangent by 1/8 of the span of 2 s.
  EXPECT_TRUE(near(track.translations[30], {0.5F, 1.0F, -2.0F}, 1e-6F));
}

TEST(GltfRead, WarnsOfChannelsThatItPassesOverOrRepairs) {
  Sample sample(kOneNode);
  sample.key(0, "translation", {0}, {1, 2, 3});
  EXPECT_THAT(sample.load().warnings, ElementsAre());
  sample.key(0, "visibility", {0}, {1, 1, 1});
  sample.key(0, "rotation", {0}, {0, 0, 0, 0});
  const Asset asset = sample.load();
  EXPECT_THAT(asset.warnings, ElementsAre(HasSubstr("'visibility'"), HasSubstr("all zero")));
  EXPECT_THAT(asset.clips.at(0).tracks[0].rotations, ElementsAre(kIdentity));
}

TEST(GltfRead, SkinsThatShareAHierarchyGiveOneSkeleton) {
  Sample sample = skinned_sample();
  sample.json["skins"].push_back({{"joints", {2, 0}}});
  const Asset asset = sample.load();
  EXPECT_EQ(asset.skeleton.size(), 4);
  EXPECT_THAT(asset.skins.at(0).joints, ElementsAre(2, 3, 1));
  EXPECT_THAT(asset.skins.at(1).joints, ElementsAre(1, 2));
}

TEST(GltfRead, InfersRatesFromTheKeys) {
  const auto rate_of_first = [](const std::vector<std::vector<float>>& clips) {
    return infer_timings(clips).front().rate.per_second();
  };
  const std::vector<float> dense = frames_at(24, {1, 2, 3, 4, 5, 6});
  EXPECT_EQ(rate_of_first({dense}), 24.0);
  EXPECT_EQ(rate_of_first({frames_at(60, {0, 7, 8, 100, 401})}), 60.0);
  EXPECT_EQ(rate_of_first({frames_at(30000.0 / 1001, {0, 1, 2, 500, 900})}), 30000.0 / 1001);
  EXPECT_EQ(rate_of_first({{0.0F, 0.033F, 0.067F, 0.1F, 0.133F, 0.167F}}), 30.0);
  EXPECT_EQ(rate_of_first({{0.0F, 0.04F, 0.08F, 0.12F, 0.137F}}), 25.0);
  EXPECT_EQ(rate_of_first({{0.0F, 0.137F, 0.52F, 0.911F}}), 30.0);
  EXPECT_EQ(rate_of_first({{0.0F, 1.0F}, dense}), 24.0);
}

TEST(GltfRead, DecodesSparseQuantisedAndStridedAccessors) {
  Sample sample(kOneNode);
  sample.key(0, "rotation", {0, 0.04F}, {0, 0, 0, 1, 0, 0, 0, 1});
  sample.key(0, "translation", {0, 0.04F}, {0, 0, 0, 0, 0, 0});
  const int packed = sample.view<std::int16_t>({0, 0, 0, 32767, 7, 7, -32768, 0, 0, 32767});
  const int indices = sample.view<std::uint8_t>({1});
  const int values = sample.view<float>({4, 5, 6});
  sample.json["bufferViews"][packed]["byteStride"] = 12;
  sample.json["accessors"][1].update(
      {{"bufferView", packed}, {"componentType", 5122}, {"normalized", true}});
  sample.json["accessors"][3].erase("bufferView");
  sample.json["accessors"][3]["sparse"] = {
      {"count", 1},
      {"indices", {{"bufferView", indices}, {"componentType", 5121}}},
      {"values", {{"bufferView", values}}}};
  const Track track = sample.load().clips.at(0).tracks[0];
  EXPECT_TRUE(near(track.rotations.at(1), glm::angleAxis(-90 * kDegree, kLeft), 1e-3F));
  EXPECT_THAT(track.translations, ElementsAre(glm::vec3(0), glm::vec3(4, 5, 6)));
}

TEST(GltfRead, TellsJointsFromContainersAndMeshes) {
  Sample sample = skinned_sample();
  sample.json["nodes"][0]["children"] = {5, 6};
  sample.json["nodes"].push_back(
      {{"name", "tip"}, {"matrix", {0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1}}});
  sample.json["nodes"].push_back({{"name", "hat"}, {"mesh", 0}});
  sample.key(3, "translation", {0}, {1, 0, 0});
  const Asset asset = sample.load();
  std::vector<std::string> joints;
  joints.reserve(asset.skeleton.nodes.size());
  for (const Node& node : asset.skeleton.nodes)
    joints.push_back(node.name + (node.is_joint ? "" : "?"));
  ASSERT_THAT(joints, ElementsAre("Rig?", "hips", "head", "tip", "foot"));
  EXPECT_TRUE(near(transform_point(asset.skeleton.nodes[3].rest, kLeft), {1, 4, 3}, 1e-6F));

  const Mesh& hat = asset.meshes.at(0);
  EXPECT_TRUE(asset.skins.at(hat.skin).rigid);
  EXPECT_THAT(asset.skins[hat.skin].joints, ElementsAre(2));
  EXPECT_TRUE(near(hat.positions[0], {0, 3.2F, 0}, 1e-6F));
  EXPECT_EQ(hat.surfaces.at(0).material.base_colour, glm::vec4(1, 0, 0, 1));
}

TEST(GltfRead, FindsTheBindPoseWhateverSpaceTheVerticesAreIn) {
  const glm::mat4 same(1.0F);
  const glm::mat4 z_up = glm::rotate(glm::scale(same, glm::vec3(100)), kPi / 2, kLeft);
  const glm::mat4 quantised = glm::translate(glm::scale(same, glm::vec3(1.25F)), {0, -0.8F, 0});
  const glm::quat lean = glm::angleAxis(0.2F, kLeft);
  for (const auto& [store, posed] :
       {std::pair(same, true), {z_up, false}, {quantised, false}, {quantised, true}}) {
    Sample sample = skinned_sample(store);
    if (posed) sample.json["nodes"][2]["rotation"] = {lean.x, lean.y, lean.z, lean.w};
    const Asset asset = sample.load();
    const float tolerance =
        posed && store != same ? 0.03F : 1e-5F;  // The lean lifts the sole 2 cm.
    EXPECT_TRUE(near(glm::vec3(asset.skins.at(0).bind[0][3]), {0, 1.6F, 0}, tolerance));
    EXPECT_TRUE(near(asset.meshes.at(0).positions[1], {0.2F, 0, 0}, tolerance));
    const Pose world = asset.skeleton.to_world(asset.skeleton.rest_pose());
    EXPECT_TRUE(near(skin_vertices(asset.meshes[0], asset.skins[0], world)[0],
                     kUp + (posed ? lean : kIdentity) * (0.6F * kUp), 1e-5F));
  }
}

TEST(GltfRead, JoinsWeightSetsAndNamesCurves) {
  Sample sample = skinned_sample();
  const int weights = sample.floats({0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, "VEC4");
  sample.json["meshes"][0]["primitives"][0]["attributes"].update(
      {{"JOINTS_1", 2}, {"WEIGHTS_1", weights}});
  sample.key(4, "weights", {0, 0.04F}, {0, 1, 0.5F, 0});
  const Asset asset = sample.load();
  EXPECT_THAT(asset.meshes.at(0).influence_starts, ElementsAre(0, 2, 3, 4));
  EXPECT_EQ(asset.meshes[0].influences[1].weight, 0.75F);
  EXPECT_THAT(asset.blend_shapes, ElementsAre("smile", "blink"));
  EXPECT_EQ(asset.clips.at(0).curves.at(1).name, "blink");
  EXPECT_THAT(asset.clips[0].curves[1].values, ElementsAre(1.0F, 0.0F));
}

TEST(GltfRead, TranslatesThumbsByVrmVersion) {
  const std::string start = kOneNode + R"(, "extensions": )";
  const Asset older = Sample(start + R"({"VRM": {"humanoid": {"humanBones":
      [{"bone": "leftThumbProximal", "node": 0}, {"bone": "jaw", "node": -1}]}}})")
                          .load();
  const Asset newer = Sample(start + R"({"VRMC_vrm": {"humanoid": {"humanBones":
      {"leftThumbProximal": {"node": 0}}}}})")
                          .load();
  EXPECT_EQ(older.file.version, "VRM 0.x");
  EXPECT_THAT(older.stated_slots, ElementsAre(testing::Pair(Slot::LeftThumbMetacarpal, 0)));
  EXPECT_THAT(newer.stated_slots, ElementsAre(testing::Pair(Slot::LeftThumbProximal, 0)));
}

TEST(GltfRead, RefusesARequiredExtensionOnlyWhereItIsInTheWay) {
  Sample sample = skinned_sample();
  sample.json["extensionsRequired"] = {"ACME_squeezing", "ACME_packing"};
  sample.json["meshes"][0]["primitives"][0]["extensions"]["ACME_squeezing"]["bufferView"] = 0;
  sample.json["accessors"][0].erase("bufferView");
  const Asset asset = sample.load();
  EXPECT_TRUE(asset.meshes.empty());
  EXPECT_EQ(asset.skins.size(), 1U);
  EXPECT_THAT(asset.warnings, ElementsAre(HasSubstr("ACME_squeezing")));
  sample.json["bufferViews"][1]["extensions"]["ACME_packing"] = ordered_json::object();
  EXPECT_TRUE(fails_with(ErrorKind::Unsupported, "ACME_packing", [&] { return sample.load(); }));
}

TEST(GltfRead, LoadsBuffersFromDataUrisAndFromFilesOfItsOwnOnly) {
  Sample sample(kOneNode);
  sample.key(0, "translation", {0}, {1, 2, 3});
  const test::ScratchFolder folder;
  write_file(folder / "inside/my data.bin", sample.binary);
  write_file(folder / "outside.bin", sample.binary);
  write_file(folder / "longer.bin", sample.binary + "and more");
  write_file(folder / "keys.txt", sample.binary);
  const auto load_with = [&](const std::string& uri) {
    sample.json["buffers"][0]["uri"] = uri;
    return read(sample.json.dump(), folder / "inside/a.gltf", {})
        .clips.at(0)
        .tracks[0]
        .translations;
  };
  EXPECT_THAT(load_with("my%20data.bin"), ElementsAre(glm::vec3(1, 2, 3)));
  EXPECT_TRUE(fails_with(ErrorKind::Malformed, "base64",
                         [&] { load_with("data:;base64,AAAA!!!!AAAAgD8AAABAAABAQAAAAAAA"); }));
  EXPECT_THAT(load_with("data:application/octet-stream;base64,AAAAAAAAgD8AAABAAABAQA=="),
              ElementsAre(glm::vec3(1, 2, 3)));
  EXPECT_THAT(load_with("../outside.bin"), ElementsAre(glm::vec3(1, 2, 3)));
  for (const std::string& uri :
       std::vector<std::string>{"../longer.bin", "../keys.txt", "%2E%2E%2Fkeys.txt", "gone.bin",
                                path_to_utf8(folder / "outside.bin")}) {
    EXPECT_TRUE(fails_with(ErrorKind::Io, "`outside_files`", [&] { load_with(uri); })) << uri;
  }
}

TEST(GltfRead, NamesThePlaceOfAFault) {
  const std::vector<std::tuple<std::string, std::string, std::string>> faults{
      {"/nodes/1/translation", "\"up\"", "nodes[1].translation should be an array"},
      {"/nodes/1/translation/0", "1e300", "nodes[1].translation[0]"},
      {"/nodes/0/children", "[3]", "cycle"},
      {"/nodes/0/children", "[1]", "already has a parent"},
      {"/skins/0/joints/1", "99", "skins[0].joints[1] is 99"},
      {"/skins/0/joints", "[0]", "a joint that the skin lacks"},
      {"/accessors/1/count", "null", "accessors[1].count is missing"},
      {"/accessors/1/count", "-1", "whole number"},
      {"/accessors/1/byteOffset", "4", "runs past its buffer view"},
      {"/bufferViews/0/byteLength", "4000000000", "runs past its buffer"},
      {"/buffers/0/byteLength", "9999", "truncated"}};
  for (const auto& [where, value, words] : faults) {
    Sample sample = skinned_sample();
    sample.json[ordered_json::json_pointer(where)] = ordered_json::parse(value);
    EXPECT_TRUE(fails_with(ErrorKind::Malformed, words, [&] { return sample.load(); })) << where;
  }
}

TEST(GltfRead, RefusesWhatIsTooLargeOrNoCharacter) {
  Sample huge = skinned_sample();
  huge.json["accessors"][1].erase("bufferView");
  huge.json["accessors"][1]["count"] = 2147483648U;
  EXPECT_TRUE(fails_with(ErrorKind::TooLarge, "bytes", [&] { return huge.load(); }));
  Sample endless(kOneNode);
  endless.key(0, "scale", {0, 360'000}, {1, 1, 1, 1, 1, 1});
  EXPECT_TRUE(fails_with(ErrorKind::TooLarge, "frames", [&] { return endless.load(); }));
  const auto refuses = [](ErrorKind kind, const char* words, const std::string& text) {
    return fails_with(kind, words, [&] { read(text, "a.gltf", {}); });
  };
  EXPECT_TRUE(refuses(ErrorKind::TooLarge, "nesting", "{\"a\":" + std::string(100'000, '[')));
  EXPECT_TRUE(refuses(ErrorKind::Malformed, "line 2", "{\"asset\":\n{"));
  EXPECT_TRUE(refuses(ErrorKind::Unsupported, "not glTF", "{}"));
  EXPECT_TRUE(refuses(ErrorKind::Unsupported, "glTF 1.0", R"({"asset": {"version": "1.0"}})"));
  EXPECT_TRUE(refuses(ErrorKind::Unusable, "no skeleton", R"({"asset": {"version": "2.0"}})"));
  const std::string glb = skinned_sample().glb();
  for (std::size_t length = 4; length < glb.size(); ++length) {
    ASSERT_TRUE(refuses(ErrorKind::Malformed, "truncated", glb.substr(0, length)));
  }
}

TEST(GltfRead, CountsATurningJointAsAWholeSample) {
  // 30 joints on 1.8 million frames are 54 million samples.
  Sample sample(kOneNode);
  for (int node = 0; node < 30; ++node) {
    if (node > 0) sample.json["nodes"].push_back({{"name", std::to_string(node)}});
    if (node > 0) sample.json["nodes"][0]["children"].push_back(node);
    sample.key(node, "rotation", {0, 1.0F / 30, 60'000}, {0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 1});
  }
  EXPECT_TRUE(fails_with(ErrorKind::TooLarge, "samples", [&] { return sample.load(); }));
}

/// Whether a file is read and written again, as it is and as FBX. Any exception but Error fails the
/// test.
bool goes_through(const Sample& sample) {
  try {
    const Asset asset = sample.load();
    for (const Mesh& mesh : asset.meshes) {
      const Pose world = asset.skeleton.to_world(asset.skeleton.rest_pose());
      for (const glm::vec3& point : skin_vertices(mesh, asset.skins.at(mesh.skin), world)) {
        EXPECT_FALSE(glm::any(glm::isnan(point))) << sample.json;
      }
    }
    WriteReport report;
    return !gather([&](const Sink& sink) {
              write({asset, asset.clips, {}, "out.glb"}, report, sink);
            }).empty() &&
           !gather([&](const Sink& sink) {
              fbx::write({add_root(asset, 0), {}, {.keep_clips = true}, "out.fbx"}, report, sink);
            }).empty();
  } catch (const Error&) {
    return false;
  }
}

TEST(GltfRead, AnyValueMayBeWrong) {
  Sample sound = skinned_sample();
  sound.key(2, "rotation", {0, 0.1F}, {0, 0, 0, 1, 0, 1, 0, 0});
  sound.key(4, "weights", {0, 0.1F}, {0, 1, 1, 0});
  ASSERT_TRUE(goes_through(sound));
  const ordered_json wrong =
      ordered_json::parse(R"([null, -1, 0, 1, 3, 0.5, 4e9, 1e30, "x", [], {}, [[0]], true])");
  const ordered_json leaves = sound.json.flatten();
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 1500; ++round) {
    Sample sample = sound;
    ordered_json::json_pointer where(std::next(leaves.begin(), random() % leaves.size()).key());
    while (random() % 3 == 0 && !where.parent_pointer().empty()) where.pop_back();
    sample.json[where] = wrong[random() % wrong.size()];
    if (round % 3 == 0)
      sample.binary[random() % sample.binary.size()] = static_cast<char>(random());
    refused += static_cast<int>(!goes_through(sample));
  }
  EXPECT_GT(refused, 500);
  EXPECT_LT(refused, 1500);
}

TEST(GltfCorpus, BindPosesStandOnTheFloorAtFullHeight) {
  SKIP_WITHOUT_CORPUS();
  const std::vector<std::pair<std::string, float>> heights{
      {"robot-expressive.glb", 4.44F},
      {"mixamo-soldier.glb", 1.83F},
      {"mixamo-xbot.glb", 1.81F},
      {"mixamo-michelle.glb", 1.66F},
      {"vroid-meshopt.glb", 1.77F},
      {"gdquest-mannequiny.glb", 1.79F},
      {"readyplayerme-brunette.glb", 1.77F},
      {"khronos-cesium-man-unnamed.gltf", 1.51F},
      {"vrm0-cryptovoxels.vrm", 1.51F}};
  for (const auto& [name, height] : heights) {
    float low = height;
    float high = 0.0F;
    for (const Mesh& mesh : load_file(test::shared_path("corpus/characters/" + name)).meshes) {
      for (const glm::vec3& position : mesh.positions) {
        low = std::min(low, position.y);
        high = std::max(high, position.y);
      }
    }
    EXPECT_NEAR(low, 0.0F, 0.03F) << name;
    EXPECT_NEAR(high, height, 0.03F) << name;
  }
}

TEST(GltfCorpus, ReadsLibrariesAndVrmAnimations) {
  SKIP_WITHOUT_CORPUS();
  const Asset library = load_file(test::shared_path("corpus/clips/quaternius-ual/library.gltf"));
  EXPECT_EQ(library.clips.size(), 46U);
  for (const Clip& clip : library.clips) EXPECT_EQ(clip.rate, (FrameRate{24, 1})) << clip.name;
  const Asset idle = load_file(test::shared_path("corpus/clips/vrma-idle-mocopi-names.vrma"));
  EXPECT_EQ(idle.stated_slots.size(), 22U);
  EXPECT_EQ(idle.clips.at(0).frame_count, 250);
}

}  // namespace
}  // namespace understudy::gltf
