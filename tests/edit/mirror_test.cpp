#include "edit/edits.h"
#include "rig/rig_data.h"
#include "stage.h"

namespace understudy::test {
namespace {

TEST(Mirror, SwapsOnlyWholeWordsForSides) {
  for (const auto& [one, other] : {std::pair{"eyeBlinkLeft", "eyeBlinkRight"},
                                   {"hand_l", "hand_r"},
                                   {"Bip01 L Finger0", "Bip01 R Finger0"},
                                   {"lShldr", "rShldr"},
                                   {"LHipJoint", "RHipJoint"},
                                   {"左腕", "右腕"},
                                   {"bright_cleft", "bright_cleft"},
                                   {"Root_CTRL", "Root_CTRL"},
                                   {"viseme_RR", "viseme_RR"}}) {
    EXPECT_EQ(other_side_name(one), other);
    EXPECT_EQ(other_side_name(other), one);
  }
}

TEST(Mirror, ReflectsAnAPoseWithRolledBones) {
  const Stage stage;
  Clip walk = samples::make_walk(samples::gardener_spec()).clip;
  walk.curves = {{"blink_L", std::vector(walk.frame_count, 1.0F)}};
  const Clip image = mirrored(RigData::of(stage.target_rig), walk);
  EXPECT_EQ(image.curves[0].name, "blink_R");
  for (int frame = 0; frame < walk.frame_count; frame += 5) {
    for (const auto& [one, other] : {std::pair{Slot::LeftToes, Slot::RightToes},
                                     {Slot::RightIndexDistal, Slot::LeftIndexDistal},
                                     {Slot::Head, Slot::Head}}) {
      EXPECT_TRUE(near(stage.place(image, frame, one),
                       stage.place(walk, frame, other) * glm::vec3(-1, 1, 1), 1e-3F));
    }
  }
  EXPECT_LT(
      furthest_apart(stage.target.skeleton, walk, mirrored(RigData::of(stage.target_rig), image)),
      1e-4F);
}

TEST(Mirror, SwapsTheContactsAndTheWay) {
  Stage stage;
  stage.move_source([](float) { return turned(30.0F); });
  const Retargeted plain = stage.play();
  const Retargeted image = stage.play({.mirror = true});
  EXPECT_TRUE(
      near(stage.travel(image.clip), stage.travel(plain.clip) * glm::vec3(-1, 1, 1), 1e-3F));
  for (Contact contact : plain.contacts) {
    contact.limb = other_side_name(contact.limb);
    EXPECT_EQ(std::ranges::count(image.contacts, contact), 1);
  }
  EXPECT_LT(stage.slide(image), 0.002);
}

TEST(Mirror, TwiceGivesRealClipsBack) {
  SKIP_WITHOUT_CORPUS();
  for (const std::string name : {"cmu-walk-02-01.bvh", "ue5-run-fwd.fbx", "bandai-walk.bvh",
                                 "pab-walk.fbx", "quadruped-dog-walk.bvh", "cc-idle.glb"}) {
    const Asset asset = read_asset(shared_path("corpus/clips/" + name));
    const Rig rig(asset);
    const Clip& clip = asset.clips.front();
    const Clip image = mirrored(RigData::of(rig), clip);
    const float size = RigData::of(rig).size;
    EXPECT_GT(furthest_apart(asset.skeleton, clip, image), 0.02F * size) << name;
    EXPECT_LT(furthest_apart(asset.skeleton, clip, mirrored(RigData::of(rig), image)), 2e-4F * size)
        << name;
  }
}

}  // namespace
}  // namespace understudy::test
