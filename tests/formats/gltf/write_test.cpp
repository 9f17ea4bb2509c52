#include "formats/io/files.h"
#include "math/math.h"
#include "math/skinning.h"
#include "sample.h"

namespace understudy::gltf {
namespace {

using nlohmann::ordered_json;
using test::fails_with;
using testing::ElementsAre;
using testing::HasSubstr;

struct Output : Sample {
  WriteReport report;

  [[nodiscard]] std::vector<float> keys(int animation, int sampler, const char* side) const {
    return floats_in(json.at("animations").at(animation).at("samplers").at(sampler).at(side));
  }
};

Output save(const Asset& character, const std::vector<Clip>& clips, bool keep_clips = false,
            const std::string& name = "out.glb") {
  WriteReport report;
  const std::string glb = gather(
      [&](const Sink& sink) { write({character, clips, {keep_clips}, name}, report, sink); });
  return {Sample::from_glb(glb), report};
}

/// Three frames at 4 a second, in which `node` slides along X.
Clip slide(const Asset& character, int node) {
  Clip clip{.name = "slide", .rate = {4, 1}, .frame_count = 3};
  clip.tracks.resize(character.skeleton.nodes.size());
  clip.tracks[node].translations = {{0, 1, 0}, {1, 1, 0}, {2, 1, 0}};
  return clip;
}

/// Everything but the animations and where the data lies is the same, in the same order.
void expect_same_document(const Sample& before, const Sample& after) {
  const auto without_data = [](ordered_json json) {
    for (const char* key : {"animations", "accessors", "bufferViews", "buffers"}) json.erase(key);
    return json.dump();
  };
  EXPECT_TRUE(without_data(before.json) == without_data(after.json));
  std::vector<int> accessors;
  for (const auto& skin : before.json.value("skins", ordered_json()))
    accessors.push_back(skin.at("inverseBindMatrices"));
  for (const auto& mesh : before.json.at("meshes")) {
    for (const auto& primitive : mesh.at("primitives")) {
      for (const int accessor : primitive.at("attributes")) accessors.push_back(accessor);
    }
  }
  std::vector<int> views;
  for (const auto& image : before.json.value("images", ordered_json()))
    views.push_back(image.at("bufferView"));
  for (const int accessor : accessors) {
    EXPECT_EQ(before.json["accessors"][accessor], after.json["accessors"].at(accessor));
    views.push_back(before.json["accessors"][accessor].at("bufferView"));
  }
  for (const int view : views) {
    if (before.json["bufferViews"][view]["buffer"] != 0) continue;
    EXPECT_TRUE(before.bytes_in(view) == after.bytes_in(view)) << view;
  }
}

TEST(GltfWrite, AddsClipsAndLeavesTheRestAlone) {
  Sample sample = skinned_sample();
  sample.key(2, "scale", {0, 1}, {7, 7, 7, 8, 8, 8});
  const int secret = sample.floats({1, 2, 3}, "VEC3");
  sample.json["extensions"]["ACME_thing"] = {{"z", secret}, {"a", 0.1}, {"licence", "é"}};
  const Asset character = sample.load();
  const Output output = save(character, {slide(character, 1)});

  expect_same_document(sample, output);
  EXPECT_THAT(output.floats_in(secret), ElementsAre(1, 2, 3));
  EXPECT_EQ(output.report.clips_left_out, 1);
  EXPECT_EQ(output.binary.find(sample.bytes_in(5)), std::string::npos);
  ASSERT_EQ(output.json["animations"].size(), 1U);
  EXPECT_EQ(output.json["animations"][0]["channels"].dump(),
            R"([{"sampler":0,"target":{"node":2,"path":"translation"}}])");
  EXPECT_THAT(output.keys(0, 0, "input"), ElementsAre(0, 0.25F, 0.5F));
  EXPECT_THAT(output.keys(0, 0, "output"), ElementsAre(0, 1, 0, 1, 1, 0, 2, 1, 0));
}

TEST(GltfWrite, NewClipsComeFirstAndReplaceOnlyTheirNamesakes) {
  Sample sample = skinned_sample();
  sample.key(2, "scale", {0, 1}, {7, 7, 7, 8, 8, 8});
  sample.json["animations"][0]["name"] = "grow";
  sample.json["animations"][1] = sample.json["animations"][0];
  sample.json["animations"][1]["name"] = "Slide";
  const Asset character = sample.load();
  const Output output = save(character, {slide(character, 1), slide(character, 2)}, true);
  EXPECT_EQ(output.report.clips_left_out, 0);
  ASSERT_EQ(output.json["animations"].size(), 3U);
  EXPECT_EQ(output.json["animations"][1]["name"], "slide_2");
  // It shares its keys with the one that was replaced.
  EXPECT_EQ(output.json["animations"][2], sample.json["animations"][0]);
  EXPECT_THAT(output.keys(2, 0, "output"), ElementsAre(7, 7, 7, 8, 8, 8));
  // The second new clip holds the joint that only the first one moves.
  EXPECT_THAT(output.keys(1, 0, "input"), ElementsAre(0, 0.5F));
  EXPECT_THAT(output.keys(1, 0, "output"), ElementsAre(0, 1, 0, 0, 1, 0));
}

TEST(GltfWrite, SplitsAnimatedMatricesAndDrivesMorphsByName) {
  Sample sample = skinned_sample();
  sample.json["nodes"][3]["matrix"] = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1};
  const Asset character = sample.load();
  Clip clip = slide(character, 0);
  clip.curves = {{"smile", {0, 0.5F, 1}}, {"frown", {1, 1, 1}}};
  const Output output = save(character, {clip});
  EXPECT_EQ(output.json["nodes"][3].dump(),
            R"({"name":"Rig","children":[2,4],"translation":[1.0,2.0,3.0],"scale":[2.0,2.0,2.0]})");
  EXPECT_THAT(output.keys(0, 1, "output"), ElementsAre(0, 0.25F, 0.5F, 0.25F, 1, 0.25F));
  EXPECT_THAT(output.report.warnings, ElementsAre(HasSubstr("frown")));
}

TEST(GltfWrite, EmbedsSideFilesButNothingThatIsNoImage) {
  const test::ScratchFolder folder;
  Sample sample = skinned_sample();
  sample.json["buffers"][0]["uri"] = "a.bin";
  sample.json["images"] = {{{"uri", "maps/a%20b.jpg"}}, {{"uri", "../outside.png"}}};
  write_file(folder / "inside/a.bin", sample.binary);
  write_file(folder / "inside/maps/a b.jpg", "\x89PNG inside");
  write_file(folder / "outside.png", "a password");
  const Output output = save(read(sample.json.dump(), folder / "inside/a.gltf", {}), {});
  EXPECT_FALSE(output.json["buffers"][0].contains("uri"));
  EXPECT_EQ(output.bytes_in(1), sample.bytes_in(1));
  EXPECT_EQ(output.json["images"][0]["mimeType"], "image/png");
  EXPECT_EQ(output.bytes_in(output.json["images"][0]["bufferView"]), "\x89PNG inside");
  EXPECT_EQ(output.json["images"][1], sample.json["images"][1]);
  EXPECT_THAT(output.report.warnings, ElementsAre(HasSubstr("../outside.png")));
}

TEST(GltfWrite, BuildsADocumentForACharacterMadeInMemory) {
  Asset character;
  Mesh mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
            .triangles = {{0, 1, 2}},
            .surfaces = {{{"blue", {0, 0, 1, 1}}, 0, 1}},
            .influence_starts = {0, 5, 5, 5}};
  character.skins.resize(1);
  for (int joint = 0; joint < 5; ++joint) {
    character.skeleton.nodes.push_back({.name = "joint", .parent = joint - 1});
    character.skins[0].joints.push_back(joint);
    character.skins[0].bind.emplace_back(1.0);
    mesh.influences.push_back({joint, 0.2F});
  }
  character.meshes = {mesh};
  const Output output = save(character, {slide(character, 4)});
  EXPECT_TRUE(output.json["meshes"][0]["primitives"][0]["attributes"].contains("WEIGHTS_1"));

  const Asset again = output.load();
  EXPECT_EQ(again.meshes.at(0).surfaces.at(0).material.base_colour, glm::vec4(0, 0, 1, 1));
  const Clip& clip = again.clips.at(0);
  const Pose world = again.skeleton.to_world(clip.pose_at(again.skeleton, clip.frame_count - 1));
  const std::vector<glm::vec3> posed = skin_vertices(again.meshes[0], again.skins[0], world);
  EXPECT_TRUE(test::near(posed[0], {0.4F, 0.2F, 0}, 1e-6F));
  EXPECT_TRUE(test::near(posed[1], {1.4F, 0.2F, 0}, 1e-6F));  // It had no weights.

  character.meshes[0].triangles[0].x = 3;
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "out of range", [&] { save(character, {}); }));
  character.meshes.clear();
  character.skins.clear();
  EXPECT_EQ(save(character, {}).json["skins"][0]["joints"].size(), 5U);
}

TEST(GltfWrite, SaysWhichExtensionsWillWork) {
  Asset character = skinned_sample().load();
  EXPECT_TRUE(
      fails_with(ErrorKind::Unsupported, "use .glb", [&] { save(character, {}, false, "a.VRM"); }));
}

TEST(GltfCorpus, CharactersComeBackUnchanged) {
  SKIP_WITHOUT_CORPUS();
  for (const std::string name : {"kaykit-knight.glb", "vroid-meshopt.glb", "robot-expressive.glb",
                                 "vrm0-cryptovoxels.vrm", "vrm1-pixiv-skeleton.vrm"}) {
    SCOPED_TRACE(name);
    const auto path = test::shared_path("corpus/characters/" + name);
    const Asset character = load_file(path);
    const Sample before = Sample::from_glb(read_file(path));
    const Output after = save(character, {slide(character, 1)}, false, name);
    expect_same_document(before, after);
    EXPECT_EQ(after.load().meshes.back().positions, character.meshes.back().positions);
    if (character.takes.size() > 50) {
      EXPECT_LT(after.glb().size(), before.glb().size() / 4);
    }
  }
}

}  // namespace
}  // namespace understudy::gltf
