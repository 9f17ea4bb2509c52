#include "formats/common/bare_vertices.h"
#include "math/math.h"
#include "samples/walk.h"
#include "support/support.h"
#include "understudy/asset.h"

namespace understudy::test {

namespace {

/// A figure whose topmost vertices, on its head, are weighted to `slot`.
Asset with_speck(Slot slot) {
  Asset asset = samples::make_figure({.mesh = true});
  Mesh& mesh = asset.meshes.at(0);
  // One stretch of skin, as an automatic rigger gets it.
  const auto joint_of = [&](Slot of) {
    const std::vector<int>& joints = asset.skins[0].joints;
    return static_cast<int>(std::ranges::find(joints, samples::figure_joints({}).node(of)) -
                            joints.begin());
  };
  constexpr unsigned kSide = 30;
  const auto first = static_cast<unsigned>(mesh.positions.size());
  for (unsigned at = 0; at < kSide * kSide; ++at) {
    const unsigned row = at / kSide;
    mesh.positions.emplace_back((0.004F * (at % kSide)) - 0.06F, 1.8F + (0.004F * row), 0);
    mesh.normals.push_back(kForward);
    mesh.influences.push_back({joint_of(at + 1 == kSide * kSide ? slot : Slot::Head), 1});
    mesh.influence_starts.push_back(static_cast<unsigned>(mesh.influences.size()));
    if (row == 0 || at % kSide == 0) continue;
    const unsigned here = first + at;
    mesh.triangles.insert(mesh.triangles.end(), {{here, here - 1, here - kSide},
                                                 {here - 1, here - kSide - 1, here - kSide}});
    mesh.surfaces.back().triangle_count += 2;
  }
  return asset;
}

int topmost_joint(const Asset& asset) {
  for (const Mesh& mesh : asset.meshes) {
    for (std::size_t at = 0; at < mesh.positions.size(); ++at) {
      if (glm::distance(mesh.positions[at], {0.056F, 1.916F, 0}) > 1e-4F) continue;
      const std::span own = mesh.influences_of(at);
      return own.size() == 1 ? asset.skins[mesh.skin].joints[own[0].joint] : kNoNode;
    }
  }
  return kNoNode;
}

TEST(StrayWeights, ASpeckOnADistantJointGetsItsNeighboursInGltfAndFbx) {
  const ScratchFolder folder;
  for (const std::string name : {"a.glb", "a.fbx"}) {
    write_asset(folder / name, with_speck(Slot::LeftLowerArm), {});
    const Asset faulty = read_asset(folder / name);
    EXPECT_THAT(faulty.warnings, testing::Contains(testing::HasSubstr("spikes"))) << name;
    write_asset(folder / ("mended-" + name), faulty, {});
    const Asset mended = read_asset(folder / ("mended-" + name));
    EXPECT_THAT(mended.warnings, testing::IsEmpty()) << name;
    EXPECT_EQ(topmost_joint(mended), mended.skeleton.find("Head")) << name;
  }
}

TEST(StrayWeights, ASpeckThatIsAllOfItsJointsSkinIsLeft) {
  const ScratchFolder folder;
  Asset asset = with_speck(Slot::Head);
  const std::vector<int>& joints = asset.skins[0].joints;
  const Mesh& mesh = asset.meshes[0];
  int unused = 0;
  while (std::ranges::count(mesh.influences, unused, &Influence::joint) > 0) ++unused;
  ASSERT_LT(unused, std::ssize(joints));
  asset.meshes[0].influences.back().joint = unused;
  write_asset(folder / "a.glb", asset, {});
  EXPECT_FALSE(has_bare_vertices(read_asset(folder / "a.glb")));
}

}  // namespace

}  // namespace understudy::test
