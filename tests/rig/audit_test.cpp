// Each fault is put into a sound generated character, and must be the only finding.
#include "understudy/audit.h"

#include <algorithm>

#include "math/math.h"
#include "samples/figure.h"
#include "support/support.h"

namespace understudy::test {
namespace {

Asset sound_character() {
  static const Asset kSound =
      samples::make_figure({.naming = samples::Naming::Engine, .mesh = true});
  return kSound;
}

Node& node_named(Asset& asset, const std::string& name) {
  return asset.skeleton.nodes[asset.skeleton.find(name)];
}

/// The findings as "check: problem", a line each.
std::string audited(const Asset& asset) {
  const Rig rig(asset);
  std::string text;
  for (const Finding& finding : audit(asset, &rig)) {
    EXPECT_FALSE(finding.fix.empty()) << finding.check;
    text += finding.check + ": " + finding.problem + "\n";
  }
  return text;
}

testing::AssertionResult finds_only(const Asset& asset, const std::string& check,
                                    const std::string& words) {
  const std::string text = audited(asset);
  if (std::ranges::count(text, '\n') == 1 && text.starts_with(check + ": ") &&
      text.find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "the audit says: " << text;
}

/// Gives new weights to the vertices for which `choose` returns some.
template <typename Choose>
void reweigh(Mesh& mesh, const Choose& choose) {
  const Mesh old = mesh;
  mesh.influences.clear();
  for (std::size_t vertex = 0; vertex < old.positions.size(); ++vertex) {
    const std::vector<Influence> weights = choose(vertex).value_or(
        std::vector(old.influences.begin() + old.influence_starts[vertex],
                    old.influences.begin() + old.influence_starts[vertex + 1]));
    mesh.influences.insert(mesh.influences.end(), weights.begin(), weights.end());
    mesh.influence_starts[vertex + 1] = mesh.influences.size();
  }
}
using NewWeights = std::optional<std::vector<Influence>>;

TEST(Audit, SoundCharactersHaveNoFindings) {
  EXPECT_EQ(audited(sound_character()), "");
  EXPECT_EQ(audited(samples::make_figure(samples::gardener_spec())), "");
}

TEST(Audit, FindsEachKindOfScale) {
  Asset asset = sound_character();
  glm::vec3& scale = node_named(asset, "head").rest.scale;
  scale = glm::vec3(1.5F);
  EXPECT_TRUE(finds_only(asset, "unapplied-scale", "head (1.5)"));
  scale = {1.0F, 1.2F, 1.0F};
  EXPECT_TRUE(finds_only(asset, "non-uniform-scale", "head (1, 1.2, 1)"));
  scale = {-1.0F, 1.0F, 1.0F};
  EXPECT_THAT(audited(asset), testing::StartsWith("negative-scale: "));
}

TEST(Audit, FindsAUnitThatContradictsTheSize) {
  Asset asset = samples::make_figure({.naming = samples::Naming::Engine});
  for (Node& node : asset.skeleton.nodes) node.rest.translation *= 100.0F;
  EXPECT_TRUE(finds_only(asset, "unit", "at the stated 1 m a unit"));
  const Rig overruled(asset, {.metres_per_unit = 0.01});
  EXPECT_THAT(audit(asset, &overruled), testing::IsEmpty());
}

TEST(Audit, FindsANodePoseUnlikeTheBindPose) {
  Asset asset = sound_character();
  node_named(asset, "upperarm_l").rest.rotation = glm::angleAxis(40 * kDegree, kForward);
  EXPECT_TRUE(finds_only(asset, "node-pose", "1 joint: upperarm_l is turned by 40 degrees"));
}

TEST(Audit, FindsSeveralRootsOrNone) {
  Asset asset = sound_character();
  asset.skeleton.nodes.push_back({.name = "stray", .rest = {.translation = {3, 0, 0}}});
  EXPECT_EQ(audited(asset), "");
  asset.skeleton.nodes.push_back({.name = "stray_end", .parent = asset.skeleton.size() - 1});
  EXPECT_TRUE(finds_only(asset, "several-roots", "2 roots: root, stray"));
  EXPECT_TRUE(finds_only(samples::make_figure({}), "no-root", "hips"));
  EXPECT_EQ(audit(Asset{}, nullptr).at(0).check, "no-skeleton");
  EXPECT_EQ(audit(Asset{.skeleton = {{{"box"}, {"lid", 0}}}}, nullptr).at(0).check, "no-body");
}

TEST(Audit, FindsDuplicateNamesEmptyTakesAndConstraints) {
  Asset asset = sound_character();
  node_named(asset, "spine_02").name = "spine_01";
  EXPECT_TRUE(finds_only(asset, "duplicate-names", "spine_01 (2 times)"));
  asset = sound_character();
  asset.takes = {{"Walk", true}, {"Take 001", false}};
  EXPECT_TRUE(finds_only(asset, "empty-takes", ": 'Take 001'"));
  asset = sound_character();
  asset.constraints = {"look (Aim)"};
  EXPECT_TRUE(finds_only(asset, "constraints", "look (Aim)"));
}

TEST(Audit, CountsUnweightedVertices) {
  Asset asset = sound_character();
  const glm::uvec3 corners = asset.meshes[0].triangles[0];
  reweigh(asset.meshes[0], [&](std::size_t vertex) {
    return vertex == corners.x || vertex == corners.y ? NewWeights(std::in_place) : std::nullopt;
  });
  EXPECT_TRUE(finds_only(asset, "unweighted-vertices", "(2 of "));
}

TEST(Audit, FindsAVertexOnTheWrongFoot) {
  Asset asset = sound_character();
  Mesh& mesh = asset.meshes[0];
  const auto lowest_left = std::ranges::min_element(
      mesh.positions, {}, [](const glm::vec3& at) { return at.x > 0.0F ? at.y : 1.0F; });
  const std::vector<Influence> wrong{{asset.skeleton.find("foot_r"), 1.0F}};
  reweigh(mesh, [&](std::size_t vertex) {
    return &mesh.positions[vertex] == &*lowest_left ? NewWeights(wrong) : std::nullopt;
  });
  EXPECT_TRUE(finds_only(asset, "weights-tear", "left hip, right hip, left knee, right knee"));
}

TEST(Audit, FindsAShinThatIsHalfTheThighs) {
  Asset asset = sound_character();
  Mesh& mesh = asset.meshes[0];
  const std::vector<Influence> blurred{{asset.skeleton.find("thigh_l"), 0.5F},
                                       {asset.skeleton.find("calf_l"), 0.5F}};
  reweigh(mesh, [&](std::size_t vertex) {
    const glm::vec3 at = mesh.positions[vertex];
    return at.x > 0.0F && at.y < 0.5F ? NewWeights(blurred) : std::nullopt;
  });
  EXPECT_TRUE(finds_only(asset, "weights-collapse", "at the left knee:"));
}

TEST(Audit, TheWellKnownCharactersHaveNoWarnings) {
  SKIP_WITHOUT_CORPUS();
  for (const std::string name :
       {"mixamo-xbot.glb", "mixamo-michelle.glb", "ue4-mannequin.fbx", "ue5-manny.fbx",
        "readyplayerme-brunette.glb", "rocketbox-female-adult-01.fbx", "kaykit-knight.glb"}) {
    const Asset asset = read_asset(shared_path("corpus/characters/" + name));
    const Rig rig(asset);
    for (const Finding& finding : audit(asset, &rig)) {
      EXPECT_EQ(finding.severity, Severity::Note) << name << ": " << finding.problem;
    }
  }
}

}  // namespace
}  // namespace understudy::test
