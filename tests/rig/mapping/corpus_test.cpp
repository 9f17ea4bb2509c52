// The mapping of real files, read as a user's are.
#include <algorithm>

#include "base/slots.h"
#include "rig/mapping/test_rig.h"
#include "support/support.h"
#include "understudy/rig.h"

namespace understudy::test {
namespace {

std::vector<std::filesystem::path> corpus_files() {
  constexpr std::array kExtensions{".fbx", ".bvh", ".glb", ".gltf", ".vrm", ".vrma"};
  std::vector<std::filesystem::path> files;
  for (const char* folder : {"corpus/characters", "corpus/clips"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(shared_path(folder))) {
      if (std::ranges::count(kExtensions, entry.path().extension().string()) > 0) {
        files.push_back(entry.path());
      }
    }
  }
  return files;
}

/// Everything in a mapping that the solver uses, as text.
std::vector<std::string> outline(const Rig& rig) {
  const TestRig names{.skeleton = rig.skeleton()};
  const Mapping& mapping = rig.mapping();
  std::vector<std::string> lines = names.twists(mapping);
  std::ranges::copy(names.followers(mapping), std::back_inserter(lines));
  for (const SlotMatch& match : mapping.slots) lines.push_back(std::to_string(match.node));
  for (const Chain& chain : mapping.chains) lines.push_back(names.chain(mapping, chain.name));
  lines.push_back(names.name(mapping.root));
  return lines;
}

TEST(CorpusMapping, EveryBodyIsWholeAndSurvivesItsRigFile) {
  SKIP_WITHOUT_CORPUS();
  for (const std::filesystem::path& file : corpus_files()) {
    SCOPED_TRACE(file.filename().string());
    const Asset asset = read_asset(file, {.meshes = false});
    const Rig rig(asset);
    const Mapping& mapping = rig.mapping();
    EXPECT_TRUE(is_well_formed(rig.skeleton(), mapping));
    const bool animal = file.filename().string().starts_with("quadruped");
    EXPECT_EQ(mapping.plan, animal ? BodyPlan::Quadruped : BodyPlan::Biped);
    EXPECT_NE(mapping.node(Slot::Head), kNoNode);
    EXPECT_TRUE(!animal || mapping.chain("tail") != nullptr);
    for (const std::string limb : {"Leg", animal ? "Foreleg" : "Arm"}) {
      const Chain* left = mapping.chain("left" + limb);
      const Chain* right = mapping.chain("right" + limb);
      ASSERT_TRUE(left != nullptr && right != nullptr) << limb;
      const bool handless = limb == "Arm" && file.stem() == "barbarian-french-names";
      EXPECT_GE(left->joints.size(), handless ? 2U : 3U) << limb;
      EXPECT_EQ(left->joints.size(), right->joints.size()) << limb;
    }
    const Rig again(asset, parse_rig_file(rig_file_text(rig.to_spec(), "x.json"), "x.json"));
    EXPECT_EQ(outline(again), outline(rig));
  }
}

TEST(CorpusMapping, FeetThatAreIkTargetsEndTheirLegs) {
  SKIP_WITHOUT_CORPUS();
  const auto left_leg = [](const std::string& file) {
    const Rig rig(read_asset(shared_path("corpus/characters/" + file)));
    return TestRig{.skeleton = rig.skeleton()}.chain(rig.mapping(), "leftLeg");
  };
  EXPECT_THAT(left_leg("robot-expressive.glb"),
              testing::HasSubstr(": UpperLeg.L LowerLeg.L Foot.L"));
  EXPECT_THAT(left_leg("barbarian-french-names.fbx"),
              testing::HasSubstr(": jambe gauche pied gauche pied gauche.001"));
}

}  // namespace
}  // namespace understudy::test
