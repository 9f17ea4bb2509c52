// From any format to any other, with and without a new root.
#include <algorithm>

#include "formats/common/add_root.h"
#include "formats/common/bare_vertices.h"
#include "formats/io/files.h"
#include "math/math.h"
#include "math/skinning.h"
#include "samples/walk.h"
#include "support/support.h"

namespace understudy::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::HasSubstr;

Asset through(const fs::path& path, const Asset& asset, WriteOptions options = {}) {
  options.keep_clips = true;
  write_asset(path, asset, {}, options);
  return read_asset(path, {.appearance = true});
}

Pose middle_pose(const Asset& asset) {
  if (asset.clips.empty()) return asset.skeleton.to_world(asset.skeleton.rest_pose());
  const Clip& clip = asset.clips.back();
  return asset.skeleton.to_world(clip.pose_at(asset.skeleton, clip.frame_count / 2));
}

/// The corners of all triangles, skinned, with every blend shape half on.
std::vector<glm::vec3> posed_corners(const Asset& asset) {
  std::vector<glm::vec3> corners;
  for (Mesh mesh : asset.meshes) {
    for (const Morph& morph : mesh.morphs) {
      for (std::size_t at = 0; at < morph.vertices.size(); ++at) {
        mesh.positions[morph.vertices[at]] += 0.5F * morph.offsets[at];
      }
    }
    const auto points = skin_vertices(mesh, asset.skins[mesh.skin], middle_pose(asset));
    for (const glm::uvec3& t : mesh.triangles) {
      corners.insert(corners.end(), {points[t.x], points[t.y], points[t.z]});
    }
  }
  return corners;
}

/// Writers reorder meshes and triangles, so each axis is compared in rising order.
void expect_same_skin(const Asset& actual, const Asset& expected) {
  std::vector<glm::vec3> found = posed_corners(actual);
  std::vector<glm::vec3> wanted = posed_corners(expected);
  ASSERT_EQ(found.size(), wanted.size());
  float worst = 0.0F;
  float size = 0.0F;
  for (int axis = 0; axis < 3 && !found.empty(); ++axis) {
    const auto along = [axis](const glm::vec3& point) { return point[axis]; };
    std::ranges::sort(found, {}, along);
    std::ranges::sort(wanted, {}, along);
    size = std::max(size, along(wanted.back()) - along(wanted.front()));
    for (std::size_t at = 0; at < found.size(); ++at) {
      worst = std::max(worst, std::abs(along(found[at]) - along(wanted[at])));
    }
  }
  EXPECT_LE(worst, 1e-4F * size);
}

void expect_same_joints(const Asset& actual, const Asset& expected) {
  const Pose found = middle_pose(actual);
  const Pose wanted = middle_pose(expected);
  for (int node = 0; node < expected.skeleton.size(); ++node) {
    const std::string& name = expected.skeleton.nodes[node].name;
    ASSERT_NE(actual.skeleton.find(name), kNoNode) << name;
    ASSERT_TRUE(
        near(found[actual.skeleton.find(name)].translation, wanted[node].translation, 1e-4F))
        << name;
  }
}

std::map<std::string, std::string> parents_of(const Skeleton& skeleton) {
  std::map<std::string, std::string> parents;
  for (const Node& node : skeleton.nodes) {
    parents[node.name] = node.parent == kNoNode ? "" : skeleton.nodes[node.parent].name;
  }
  return parents;
}

/// A walking figure with no root, a triangle on each bone, a hat and a blend shape.
Asset walker() {
  const samples::FigureSpec spec{.fingers = false, .axes = samples::BoneAxes::AlongBone};
  Asset asset = samples::make_figure(spec);
  asset.clips = {samples::make_walk(spec, {.cycles = 1}).clip};
  const Pose world = asset.skeleton.to_world(asset.skeleton.rest_pose());
  Mesh body{.name = "body", .influence_starts = {0}, .morphs = {{"bulge", 0, {1}, {0.1F * kUp}}}};
  Skin skin;
  for (int node = 0; node < asset.skeleton.size(); ++node) {
    skin.joints.push_back(node);
    skin.bind.push_back(to_matrix(world[node]));
    body.triangles.push_back(glm::uvec3(0, 1, 2) + static_cast<unsigned>(3 * node));
    for (const glm::vec3& side : {kLeft, kUp, kForward}) {
      body.positions.push_back(world[node].translation + 0.05F * side);
      body.influences.insert(body.influences.end(), {{node, 0.75F}, {node / 2, 0.25F}});
      body.influence_starts.push_back(static_cast<std::uint32_t>(body.influences.size()));
    }
  }
  const int head = asset.skeleton.find("Head");
  asset.skins = {skin, {{head}, {to_matrix(world[head])}, true}};
  asset.meshes = {body,
                  {.name = "hat",
                   .skin = 1,
                   .positions = {{0, 2, 0}, {0.1F, 1.8F, 0}, {0, 1.8F, 0.1F}},
                   .triangles = {{0, 1, 2}},
                   .influence_starts = {0, 1, 2, 3},
                   .influences = std::vector<Influence>(3, {0, 1.0F})}};
  return asset;
}

TEST(Convert, KeepsJointsSkinAndShapesThroughEveryFormat) {
  const ScratchFolder folder;
  Asset asset = walker();
  for (const char* name : {"a.fbx", "b.gltf", "c.fbx", "d.glb", "e.gltf"}) {
    SCOPED_TRACE(name);
    asset = through(folder / name, asset);
    expect_same_joints(asset, walker());
    expect_same_skin(asset, walker());
    EXPECT_EQ(parents_of(asset.skeleton), parents_of(walker().skeleton));
    EXPECT_THAT(asset.blend_shapes, testing::ElementsAre("bulge"));
  }
}

TEST(Convert, MovesTheScaleOfAContainerIntoTheBones) {
  const ScratchFolder folder;
  Asset small = add_root(walker(), 0);
  small.skeleton.nodes[0] = {"Armature", kNoNode, {.scale = glm::vec3(0.01F)}, false};
  const Asset asset = through(folder / "small.fbx", small);
  for (const Node& node : asset.skeleton.nodes) EXPECT_EQ(node.rest.scale, glm::vec3(1.0F));
  expect_same_skin(asset, small);
}

TEST(Convert, WithoutMeshesKeepsTheHierarchyOfTheCharacter) {
  const ScratchFolder folder;
  for (const char* from : {"from.fbx", "from.glb"}) {
    const Asset character = through(folder / from, walker());
    for (const char* to : {"to.fbx", "to.glb"}) {
      SCOPED_TRACE(std::string(from) + " to " + to);
      const Asset bare = through(folder / to, character, {.meshes = false});
      EXPECT_TRUE(bare.meshes.empty());
      EXPECT_EQ(parents_of(bare.skeleton), parents_of(character.skeleton));
      expect_same_joints(bare, character);
    }
  }
}

TEST(Convert, WithoutMeshesCurvesAreAttributesInFbxAndLostInGltf) {
  const ScratchFolder folder;
  const Asset character = through(folder / "in.fbx", walker());
  Clip clip = character.clips.at(0);
  clip.curves = {{"bulge", std::vector<float>(clip.frame_count, 1.0F)}};
  const auto written = write_asset(folder / "bare.glb", character, {&clip, 1}, {.meshes = false});
  EXPECT_THAT(written.warnings, Contains(HasSubstr("blend-shape curves")));
  write_asset(folder / "out.fbx", character, {&clip, 1}, {.meshes = false});
  EXPECT_EQ(read_asset(folder / "out.fbx").clips.at(0).curves.at(0).values, clip.curves[0].values);
  EXPECT_EQ(read_file(folder / "out.fbx").find("DeformPercent"), std::string::npos);
  write_asset(folder / "out.glb", character, {&clip, 1});
  EXPECT_EQ(read_asset(folder / "out.glb").clips.at(0).curves.at(0).values, clip.curves[0].values);
}

TEST(AddRoot, PutsAJointAboveTheHipsInEveryFormatAndMovesNothing) {
  const ScratchFolder folder;
  for (const Asset& character :
       {walker(), through(folder / "in.fbx", walker()), through(folder / "in.glb", walker())}) {
    const Asset rooted = add_root(character, character.skeleton.find("Hips"));
    for (const char* name : {"out.fbx", "out.glb"}) {
      SCOPED_TRACE(character.file.version + " to " + name);
      const Asset asset = through(folder / name, rooted);
      const int root = asset.skeleton.find("root");
      ASSERT_EQ(root, 0);
      EXPECT_TRUE(asset.skeleton.nodes[root].is_joint);
      EXPECT_EQ(parents_of(asset.skeleton).at("Hips"), "root");
      const Skin& skin = *std::ranges::find(asset.skins, false, &Skin::rigid);
      const auto place = std::ranges::find(skin.joints, root) - skin.joints.begin();
      EXPECT_TRUE(near(glm::vec3(skin.bind.at(place)[3]), glm::vec3(0.0F), 1e-5F));
      expect_same_joints(asset, walker());
      expect_same_skin(asset, walker());
    }
  }
}

TEST(AddRoot, GoesIntoAContainerOnlyIfThatIsAtTheOrigin) {
  Asset character = add_root(walker(), 0);
  character.skeleton.nodes[0].is_joint = false;
  EXPECT_EQ(parents_of(add_root(character, 1).skeleton).at("root_2"), "root");
  character.skeleton.nodes[0].rest.translation = kUp;
  EXPECT_EQ(parents_of(add_root(character, 1).skeleton).at("root"), "root_2");
}

TEST(Vrma, HasUnrotatedHumanoidBonesThatFaceForward) {
  const ScratchFolder folder;
  const Asset forward = walker();
  Asset backward = add_root(forward, 0);
  backward.skeleton.nodes[0].rest.rotation = glm::angleAxis(kPi, kUp);
  const samples::FigureJoints joints = samples::figure_joints({.fingers = false});
  for (int slot = 0; slot < kBodySlotCount; ++slot) {
    backward.stated_slots[static_cast<Slot>(slot)] = joints.slots[slot] + 1;
  }
  const Asset asset = through(folder / "walk.vrma", backward);
  ASSERT_EQ(asset.stated_slots.size(), kBodySlotCount);
  for (const auto& [slot, node] : asset.stated_slots) {
    EXPECT_EQ(asset.skeleton.nodes[node].rest.rotation, kIdentity);
    EXPECT_EQ(asset.clips.at(0).tracks[node].translations.empty(), slot != Slot::Hips);
    EXPECT_TRUE(near(middle_pose(asset)[node].translation,
                     middle_pose(forward)[joints.node(slot)].translation, 1e-4F));
  }
  backward.stated_slots.erase(Slot::Head);
  EXPECT_TRUE(
      fails_with(ErrorKind::Unusable, "lacks head", [&] { through(folder / "b.vrma", backward); }));
}

TEST(ConvertCorpus, CharactersKeepTheirSkinInTheOtherFormatAndWithARoot) {
  SKIP_WITHOUT_CORPUS();
  const ScratchFolder folder;
  for (const std::string name :
       {"barbarian-french-names.fbx", "rocketbox-female-adult-01.fbx", "unity-robot-kyle.fbx",
        "kenney-character.fbx", "robot-expressive.glb", "khronos-cesium-man-unnamed.gltf",
        "vrm0-cryptovoxels.vrm"}) {
    SCOPED_TRACE(name);
    Asset character = read_asset(shared_path("corpus/characters/" + name), {.appearance = true});
    const bool is_fbx = character.file.format == Format::Fbx;
    const Asset rooted = add_root(character, character.skeleton.size() - 1);
    for (Mesh& mesh : character.meshes) weigh_bare_vertices(mesh);  // The barbarian's hair.
    expect_same_skin(through(folder / (is_fbx ? "own.fbx" : "own.glb"), rooted), character);
    character.clips.resize(std::min<std::size_t>(character.clips.size(), 1));
    expect_same_skin(through(folder / (is_fbx ? "other.glb" : "other.fbx"), character), character);
  }
}

TEST(ConvertCorpus, Fbx6IsWrittenAsFbx7) {
  SKIP_WITHOUT_CORPUS();
  const ScratchFolder folder;
  for (const std::string name : {"blender-279-sausage-6100-ascii", "maya-human-ik-6100-binary",
                                 "maya-game-sausage-6100-ascii-combined"}) {
    SCOPED_TRACE(name);
    const Asset old =
        read_asset(shared_path("corpus/fbx-conformance/" + name + ".fbx"), {.appearance = true});
    const Asset asset = through(folder / "new.fbx", add_root(old, old.skeleton.size() - 1));
    EXPECT_EQ(asset.file.version, "FBX 7400 binary");
    expect_same_skin(asset, old);
  }
}

}  // namespace
}  // namespace understudy::test
