#include "rig/rig_data.h"
#include "stage.h"

namespace understudy::test {
namespace {

float millimetre_of(const Stage& stage) { return RigData::of(stage.target_rig).size / 850.0F; }

TEST(KeyReduction, StaysWithinItsErrorAndIsTighterOnPlantedFeet) {
  const Stage stage({.rate = {120, 1}});
  const Clip exact = stage.play().clip;
  for (const float error : {1.0F, 10.0F}) {
    const Retargeted result = stage.play({.reduce_keys = true, .key_error = error});
    const float most = error * millimetre_of(stage);
    const float found = furthest_apart(stage.target.skeleton, exact, result.clip);
    EXPECT_LE(found, most);
    EXPECT_GT(found, 0.1F * most);
    ASSERT_FALSE(result.contacts.empty());
    for (const Contact& contact : result.contacts) {
      const Slot toes = contact.limb == "leftLeg" ? Slot::LeftToes : Slot::RightToes;
      for (int frame = contact.first; frame <= contact.last; ++frame) {
        ASSERT_TRUE(near(stage.place(result.clip, frame, toes), stage.place(exact, frame, toes),
                         0.1F * most));
      }
    }
  }
}

TEST(KeyReduction, MakesSmallerFilesThatKeepTheRateAndTheError) {
  const Stage stage({.cycles = 4, .rate = {120, 1}});
  const ScratchFolder folder;
  const Clip exact = stage.play().clip;
  const Clip reduced = stage.play({.reduce_keys = true, .key_error = 2.0F}).clip;
  // FBX is written into a file of its own kind.
  const auto check = [&](const Asset& character, const Clip& full, const Clip& fewer,
                         const std::string& extension, float most) {
    const auto written = [&](const std::string& name, std::span<const Clip> clips) {
      write_asset(folder / (name + extension), character, clips);
      return std::filesystem::file_size(folder / (name + extension));
    };
    const auto bare = written("bare", {});
    EXPECT_LT(written("fewer", {&fewer, 1}) - bare, (written("full", {&full, 1}) - bare) * 3 / 4);
    const Asset back = read_asset(folder / ("fewer" + extension));
    ASSERT_EQ(back.clips[0].rate, full.rate);
    ASSERT_EQ(back.clips[0].frame_count, full.frame_count);
    const Clip all_keys = read_asset(folder / ("full" + extension)).clips[0];
    EXPECT_LE(furthest_apart(back.skeleton, all_keys, back.clips[0]), most) << extension;
  };
  check(stage.target, exact, reduced, ".glb", 2.0F * millimetre_of(stage));

  SKIP_WITHOUT_CORPUS();
  const Asset manny = read_asset(shared_path("corpus/characters/ue5-manny.fbx"));
  const Rig rig(manny);
  const auto on_manny = [&](const Settings& settings) {
    return Retargeter(stage.source_rig, rig, settings).retarget(stage.walk.clip).clip;
  };
  check(manny, on_manny({}), on_manny({.reduce_keys = true, .key_error = 2.0F}), ".fbx",
        2.0F * RigData::of(rig).size / 850.0F);
}

}  // namespace
}  // namespace understudy::test
