#include <rapidcheck.h>

#include <numeric>
#include <random>

#include "retarget/solver/stage.h"

namespace understudy::test {
namespace {

const Settings kFk{.fk = true};

/// Checks a property on a fixed sequence of cases.
template <typename Property>
bool holds_for(int cases, Property property) {
  rc::detail::TestParams params;
  params.seed = 20;
  params.maxSuccess = cases;
  const auto result =
      rc::detail::checkTestable(std::move(property), rc::detail::TestMetadata{}, params);
  if (result.template is<rc::detail::SuccessResult>()) return true;
  rc::detail::printResultMessage(result, std::cerr);
  return false;
}

int pick(int from, int below) { return *rc::gen::resize(100, rc::gen::inRange(from, below)); }

TEST(Transfer, LimbsPointAsTheSourcesWhateverTheRestPose) {
  const Actor source({});
  const Actor target(stocky());
  const Clip walk = samples::make_walk(source.spec).clip;
  const Retargeted result = put_on(target, source, walk, kFk);
  ASSERT_EQ(result.clip.frame_count, walk.frame_count);
  EXPECT_NEAR(result.scale, target.leg() / source.leg(), 1e-3F);
  for (int frame = 0; frame < walk.frame_count; frame += 5) {
    for (const Slot slot : kLimbBones) {
      EXPECT_LT(
          angle_between(source.bone(walk, slot, frame), target.bone(result.clip, slot, frame)),
          0.1F * kDegree)
          << slot_name(slot) << " at " << frame;
    }
  }
}

TEST(Transfer, PalmsAndFingersFaceAsTheSources) {
  const Actor source({});
  const Actor target(stocky());
  Clip clip = still_clip(source, 1);
  rotate(clip, source.node(Slot::LeftHand), 70.0F, kLeft);
  rotate(clip, source.node(Slot::LeftIndexProximal), -60.0F, kForward);
  const Clip result = put_on(target, source, clip, kFk).clip;
  const auto knuckles = [](const Actor& actor, const Clip& of) {
    return actor.place(of, Slot::LeftIndexProximal, 0) -
           actor.place(of, Slot::LeftLittleProximal, 0);
  };
  EXPECT_LT(angle_between(knuckles(source, clip), knuckles(target, result)), 2.0F * kDegree);
  for (const Slot slot : {Slot::LeftIndexProximal, Slot::LeftThumbProximal}) {
    EXPECT_LT(angle_between(source.bone(clip, slot, 0), target.bone(result, slot, 0)), kDegree);
  }
}

TEST(Transfer, AClipOnItsOwnRigKeepsRotationsHipsAndRoot) {
  const Actor actor(stocky());
  const Clip walk = samples::make_walk(actor.spec).clip;
  const Clip result = put_on(actor, actor, walk, kFk).clip;
  for (int frame = 0; frame < walk.frame_count; frame += 7) {
    const Pose before = walk.pose_at(actor.asset.skeleton, frame);
    const Pose after = result.pose_at(actor.asset.skeleton, frame);
    for (const int node : actor.joints.slots) {
      EXPECT_TRUE(near(after[node].rotation, before[node].rotation, 0.05F));
    }
    for (const int node : {actor.joints.root, actor.node(Slot::Hips)}) {
      EXPECT_TRUE(near(after[node].translation, before[node].translation, 1e-4F));
    }
  }
}

TEST(Transfer, IkJointsSitOnTheirLimbs) {
  const Actor source({});
  const Actor target(stocky());
  const Pose world =
      target.world(put_on(target, source, samples::make_walk(source.spec).clip).clip, 9);
  ASSERT_FALSE(target.joints.followers.empty());
  for (const Follower& follower : target.joints.followers) {
    EXPECT_TRUE(near(world[follower.node].translation, world[follower.leader].translation, 1e-4F));
  }
}

TEST(Transfer, AForearmsTwistJointTakesItsShareOfTheRoll) {
  const Actor source({});
  const Actor target({.twist_joints = true});
  Clip clip = still_clip(source, 1);
  rotate(clip, source.node(Slot::LeftHand), 80.0F, kLeft);
  const auto twist =
      std::ranges::find(target.joints.twists, Slot::LeftLowerArm, &TwistJoint::segment);
  const Pose world = target.world(put_on(target, source, clip, kFk).clip, 0);
  EXPECT_TRUE(near(world[twist->node].rotation, glm::angleAxis(40.0F * kDegree, kLeft), 1.0F));
}

TEST(Transfer, FingersCanBeLeftAtRest) {
  const Actor actor({});
  Clip clip = still_clip(actor, 1);
  rotate(clip, actor.node(Slot::LeftIndexProximal), -60.0F, kForward);
  const Clip result = put_on(actor, actor, clip, {.fk = true, .fingers = false}).clip;
  const Pose pose = result.pose_at(actor.asset.skeleton, 0);
  EXPECT_TRUE(near(pose[actor.node(Slot::LeftIndexProximal)].rotation, kIdentity, 0.01F));
}

TEST(Transfer, ChainsCanBePairedAndWeightedByHand) {
  const Actor actor({});
  Clip clip = still_clip(actor, 1);
  rotate(clip, actor.node(Slot::LeftUpperLeg), -40.0F, kLeft);
  Settings settings = kFk;
  settings.chains = {{.target = "rightLeg", .source = "leftLeg"},
                     {.target = "leftLeg", .weight = 0.5F}};
  const Clip result = put_on(actor, actor, clip, settings).clip;
  EXPECT_NEAR(angle_between(actor.bone(result, Slot::RightUpperLeg, 0), -kUp), 40 * kDegree, 0.01F);
  EXPECT_NEAR(angle_between(actor.bone(result, Slot::LeftUpperLeg, 0), -kUp), 20 * kDegree, 0.01F);
  settings.chains = {{.target = "leftLge"}};
  EXPECT_TRUE(
      fails_with(ErrorKind::Usage, "'leftLeg'", [&] { put_on(actor, actor, clip, settings); }));
}

TEST(Transfer, UnmappedNamesakesAndBlendShapesCarryOver) {
  Actor source({});
  Actor target({.proportions = {.legs = 0.8F}, .neck_joints = 2});
  for (Actor* actor : {&source, &target}) {
    actor->asset.skeleton.nodes.push_back(
        {"Jaw", actor->node(Slot::Head), {.translation = {0, 0, 0.03F}}});
  }
  target.asset.blend_shapes = {"Smile"};
  Clip clip = still_clip(source, 2);
  rotate(clip, source.asset.skeleton.find("Jaw"), 20.0F, kLeft);
  clip.curves = {{"smile", {0.25F, 0.5F}}, {"frown", {1.0F, 1.0F}}};
  const Clip result = put_on(target, source, clip, kFk).clip;
  EXPECT_TRUE(near(result.pose_at(target.asset.skeleton, 1).back().rotation,
                   glm::angleAxis(20.0F * kDegree, kLeft), 0.05F));
  ASSERT_EQ(result.curves.size(), 1U);
  EXPECT_EQ(result.curves[0].name, "Smile");
  EXPECT_THAT(result.curves[0].values, testing::ElementsAre(0.25F, 0.5F));
}

TEST(Transfer, ACalibrationFrameIsDroppedWithANote) {
  const Actor actor({});
  Clip walk = samples::make_walk(actor.spec).clip;
  for (Track& track : walk.tracks) {
    if (!track.rotations.empty()) track.rotations[0] = kIdentity;
  }
  const Retargeted result = put_on(actor, actor, walk);
  EXPECT_EQ(result.clip.frame_count, walk.frame_count - 1);
  EXPECT_THAT(result.notes, testing::Contains(testing::HasSubstr("calibration")));
}

/// The same performer and clip as another program might store them.
struct Stored {
  Asset asset;
  Clip clip;

  /// Puts everything under a container that turns and scales it.
  void wrap(const glm::quat& rotation, float scale) {
    for (Node& node : asset.skeleton.nodes) ++node.parent;
    asset.skeleton.nodes.insert(asset.skeleton.nodes.begin(),
                                {"Scene", kNoNode, {{}, rotation, glm::vec3(scale)}, false});
    clip.tracks.insert(clip.tracks.begin(), Track());
  }

  void shuffle(unsigned seed) {
    std::mt19937 random(seed);
    const std::vector<Node> nodes = std::exchange(asset.skeleton.nodes, {});
    const std::vector<Track> tracks = std::exchange(clip.tracks, {});
    std::vector<std::pair<int, int>> ready{{0, kNoNode}};
    while (!ready.empty()) {
      std::swap(ready[random() % ready.size()], ready.back());
      const auto [old, parent] = ready.back();
      ready.pop_back();
      for (int child = 0; child < std::ssize(nodes); ++child) {
        if (nodes[child].parent == old) ready.emplace_back(child, asset.skeleton.size());
      }
      asset.skeleton.nodes.push_back(nodes[old]);
      asset.skeleton.nodes.back().parent = parent;
      clip.tracks.push_back(tracks[old]);
    }
  }
};

TEST(Invariance, UnitsAxesRollFacingAndJointOrderDoNotChangeTheResult) {
  const Actor target(stocky());
  const Rig target_rig(target.asset);
  const Actor plain({});
  const Clip expected =
      put_on(target, plain, samples::make_walk(plain.spec, {.cycles = 1}).clip).clip;
  EXPECT_TRUE(holds_for(25, [&] {
    const FigureSpec spec{.axes = samples::BoneAxes::AlongBone,
                          .seed = static_cast<unsigned>(pick(1, 999))};
    Stored stored{samples::make_figure(spec), samples::make_walk(spec, {.cycles = 1}).clip};
    const glm::quat facing = glm::angleAxis(static_cast<float>(pick(0, 8)) * kPi / 4.0F, kUp);
    const glm::quat up = glm::angleAxis(static_cast<float>(pick(0, 4)) * kPi / 2.0F,
                                        pick(0, 2) == 0 ? kLeft : kForward);
    stored.wrap(up * facing, std::array{0.01F, 0.0254F, 1.0F, 39.37F, 100.0F}[pick(0, 5)]);
    stored.shuffle(pick(0, 9999));
    const Clip result = Retargeter(Rig(stored.asset), target_rig).retarget(stored.clip).clip;
    for (int frame = 0; frame < expected.frame_count; frame += 4) {
      const Pose ours = target.world(result, frame);
      const Pose theirs = target.world(expected, frame);
      for (const int node : target.joints.slots) {
        RC_ASSERT(glm::distance(ours[node].translation, theirs[node].translation) < 1e-3F);
      }
    }
  }));
}

TEST(Invariance, TheTargetsBoneRollAndRestPoseDoNotChangeTheResult) {
  const Actor source({});
  const Clip walk = samples::make_walk(source.spec, {.cycles = 1}).clip;
  const Actor plain({.proportions = {.legs = 0.8F}});
  const Clip expected = put_on(plain, source, walk).clip;
  EXPECT_TRUE(holds_for(15, [&] {
    const Actor target({.proportions = plain.spec.proportions,
                        .arm_drop_degrees = static_cast<float>(pick(0, 60)),
                        .naming = static_cast<samples::Naming>(pick(0, 3)),
                        .axes = samples::BoneAxes::AlongBone,
                        .seed = static_cast<unsigned>(pick(1, 999))});
    const Clip result = put_on(target, source, walk).clip;
    const int frame = pick(0, walk.frame_count);
    for (int slot = 0; slot < kSlotCount; ++slot) {
      RC_ASSERT(glm::distance(target.place(result, slot_at(slot), frame),
                              plain.place(expected, slot_at(slot), frame)) < 1e-3F);
    }
  }));
}

}  // namespace
}  // namespace understudy::test
