// Reference poses that a file does not plainly give.
#include "retarget/solver/stage.h"

namespace understudy::test {
namespace {

class Reference : public testing::Test {
 protected:
  Reference() { source.asset.clips = {samples::make_walk(source.spec).clip}; }

  /// Leaves a frame of the walk as the file's only pose, as bought packs do.
  void lose_the_rest_pose() {
    const Pose pose = source.asset.clips[0].pose_at(source.asset.skeleton, 3);
    for (std::size_t node = 0; node < pose.size(); ++node)
      source.asset.skeleton.nodes[node].rest = pose[node];
  }

  /// The largest turn of the head or a foot away from what the true rest pose gives.
  float worst_error(const Rig& rig) {
    const Clip& walk = source.asset.clips[0];
    const Clip truth = put_on(target, Actor({}), walk, {.fk = true}).clip;
    const Clip result = Retargeter(rig, Rig(target.asset), {.fk = true}).retarget(walk).clip;
    float worst = 0.0F;
    for (const Slot slot : {Slot::Head, Slot::LeftFoot, Slot::LeftUpperLeg, Slot::RightLowerArm}) {
      worst = std::max(worst, angle_between(target.world(truth, 11)[target.node(slot)].rotation,
                                            target.world(result, 11)[target.node(slot)].rotation));
    }
    return worst / kDegree;
  }

  Actor source{{}};
  Actor target{stocky()};
};

TEST_F(Reference, IsRecoveredFromTheMotion) {
  lose_the_rest_pose();
  const Rig rig(source.asset);
  EXPECT_EQ(rig.pose_origin(), PoseOrigin::Recovered);
  EXPECT_LT(worst_error(rig), 5.0F);
  EXPECT_GT(worst_error(Rig(source.asset, {.pose = "node"})), 5.0F);
}

TEST_F(Reference, IsNotSwayedByOurOwnResultsInTheFile) {
  lose_the_rest_pose();
  const float alone = worst_error(Rig(source.asset));
  Clip bowed = still_clip(source, 200);
  rotate(bowed, source.node(Slot::Neck), 40, kLeft);
  source.asset.clips.push_back(put_on(Actor({}), Actor({}), bowed, {.fk = true}).clip);
  EXPECT_FLOAT_EQ(worst_error(Rig(source.asset)), alone);
  source.asset.clips.back().provenance.clear();
  EXPECT_GT(worst_error(Rig(source.asset)), alone + 1.0F);
}

TEST_F(Reference, IsTakenFromATPoseTake) {
  source.asset.clips.push_back(still_clip(source, 1));
  source.asset.clips.back().name = "T-Pose";
  lose_the_rest_pose();
  const Rig rig(source.asset);
  EXPECT_EQ(rig.pose_origin(), PoseOrigin::Take);
  EXPECT_LT(worst_error(rig), 0.1F);
  EXPECT_TRUE(
      fails_with(ErrorKind::Usage, "'T-Pose'", [&] { Rig(source.asset, {.pose = "TPose"}); }));
}

TEST_F(Reference, IsBorrowedFromAnotherFile) {
  const ScratchFolder folder;
  write_asset(folder / "rest.glb", source.asset, {});
  lose_the_rest_pose();
  const Rig rig(source.asset,
                {.poses = {{"other", {.origin = PoseOrigin::File, .file = folder / "rest.glb"}}}});
  EXPECT_LT(worst_error(rig), 0.1F);
}

TEST_F(Reference, AUnitThatLiesIsOverruledByTheBodysSize) {
  Transform& hips = source.asset.skeleton.nodes[source.node(Slot::Hips)].rest;
  hips.scale *= 100.0F;
  hips.translation *= 100.0F;
  source.asset.clips.clear();
  const Clip pose = still_clip(source, 1);
  const float legs = target.leg() / Actor({}).leg();
  const auto scale = [&](const RigSpec& spec) {
    return Retargeter(Rig(source.asset, spec), Rig(target.asset)).retarget(pose).scale;
  };
  EXPECT_NEAR(scale({}), legs, 1e-3F);
  EXPECT_NEAR(scale({.metres_per_unit = 0.02}), legs / 2.0F, 1e-3F);
}

}  // namespace
}  // namespace understudy::test
