#include <gmock/gmock.h>

#include "edit/edits.h"
#include "stage.h"

namespace understudy::test {
namespace {

Transform root_at(const Stage& stage, const Clip& clip, int frame) {
  Transform root = stage.world(clip, frame)[stage.joints.root];
  root.rotation *= glm::conjugate(stage.target.skeleton.nodes[stage.joints.root].rest.rotation);
  return root;
}

void expect_same_body(const Stage& stage, const Clip& one, const Clip& other) {
  std::vector nodes(stage.joints.slots.begin(), stage.joints.slots.end());
  for (const Follower& follower : stage.joints.followers) nodes.push_back(follower.node);
  for (int frame = 0; frame < one.frame_count; frame += 3) {
    const Pose ours = stage.world(one, frame);
    const Pose theirs = stage.world(other, frame);
    for (const int node : nodes) {
      ASSERT_TRUE(near(ours[node].translation, theirs[node].translation, 2e-5F)) << node;
    }
  }
}

TEST(Extract, PutsACycleOnAStraightLineAndMovesNoJoint) {
  const Stage stage;
  const Retargeted result = stage.play({.root = {.motion = RootMotion::Extract}});
  expect_same_body(stage, result.clip, stage.play().clip);
  for (int frame = 0; frame < result.clip.frame_count; ++frame) {
    const Transform root = root_at(stage, result.clip, frame);
    const float way = stage.walk.speed * result.scale * static_cast<float>(frame) / 30.0F;
    EXPECT_TRUE(near(root.translation, way * kForward, 0.005F));
    EXPECT_TRUE(near(root.rotation, kIdentity, 0.01F));
  }
}

TEST(Extract, TakesTurnsTravelAndHeightEachOnRequest) {
  Stage stage;
  stage.move_source([](float share) {
    return turned(270.0F * share * share, smoothstep(0.5F, 0.9F, share) * kUp);
  });
  const auto last_root = [&](RootSettings root) {
    root.motion = RootMotion::Extract;
    const Clip clip = stage.play({.root = root}).clip;
    expect_same_body(stage, clip, stage.play().clip);
    return root_at(stage, clip, clip.frame_count - 1);
  };
  const Transform usual = last_root({});
  EXPECT_TRUE(near(usual.rotation, turned(270.0F).rotation, 1.0F));
  EXPECT_TRUE(near(usual.translation, horizontal(stage.travel(stage.play().clip)), 0.1F));
  EXPECT_TRUE(near(last_root({.yaw = false}).rotation, kIdentity, 0.01F));
  EXPECT_TRUE(near(last_root({.travel = false}).translation, glm::vec3(0.0F), 1e-5F));
  EXPECT_NEAR(last_root({.height = true}).translation.y, stage.play().scale, 0.08F);
}

TEST(Extract, DoesNotTurnTheRootInASomersault) {
  Stage stage({.in_place = true});
  stage.move_source([](float share) {
    const glm::quat flip = glm::angleAxis(2.0F * kPi * smoothstep(0.2F, 0.8F, share), kLeft);
    return Transform{kUp - flip * kUp, flip};
  });
  const Clip clip = stage.play({.root = {.motion = RootMotion::Extract}}).clip;
  for (int frame = 0; frame < clip.frame_count; ++frame) {
    EXPECT_TRUE(near(root_at(stage, clip, frame).rotation, kIdentity, 1.0F));
  }
}

TEST(Extract, NamesAddRootWhereThereIsNoRoot) {
  const Stage stage;
  const Retargeter backward(stage.target_rig, stage.source_rig,
                            {.root = {.motion = RootMotion::Extract}});
  EXPECT_THAT(backward.retarget(samples::make_walk(samples::gardener_spec()).clip).notes,
              testing::Contains(testing::HasSubstr("`add_root`")));
}

TEST(InPlace, TakesOutTheTravelAndKeepsTheSway) {
  const Stage stage;
  const Clip plain = stage.play().clip;
  const Retargeted result = stage.play({.root = {.motion = RootMotion::InPlace}});
  EXPECT_NEAR(result.speed, stage.walk.speed * result.scale, 0.005F);
  for (int frame = 0; frame < plain.frame_count; ++frame) {
    const glm::vec3 way = result.speed * static_cast<float>(frame) / 30.0F * kForward;
    EXPECT_TRUE(near(stage.place(result.clip, frame, Slot::Hips) + way,
                     stage.place(plain, frame, Slot::Hips), 1e-3F));
  }
  expect_same_body(stage, with_travel(stage.target.skeleton, result), plain);
}

TEST(TravelFromFeet, GivesATreadmillWalkItsSpeed) {
  const Stage stage({.in_place = true});
  const Retargeted result = stage.play({.root = {.from_feet = true}});
  EXPECT_TRUE(
      near(stage.travel(result.clip), 2.2F * stage.walk.speed * result.scale * kForward, 0.02F));
  EXPECT_LT(stage.slide(result), 0.002);
  EXPECT_NEAR(stage.play().speed, result.speed, 0.01F);
}

TEST(LineUp, StartsOverTheOriginAndFacesForward) {
  Stage stage;
  const glm::vec3 straight = stage.travel(stage.play().clip);
  stage.move_source([](float) { return turned(125.0F, {3.0F, 0.0F, -2.0F}); });
  const Retargeted result = stage.play({.root = {.to_origin = true, .face_forward = true}});
  EXPECT_TRUE(near(horizontal(stage.place(result.clip, 0, Slot::Hips)), glm::vec3(0.0F), 0.02F));
  EXPECT_TRUE(near(stage.travel(result.clip), straight, 0.005F));
  EXPECT_TRUE(near(root_at(stage, result.clip, 9).translation, glm::vec3(0.0F), 1e-5F));
  EXPECT_LT(stage.slide(result), 0.002);
}

TEST(LineUp, TakesTheSourcesOwnRootAlong) {
  const Stage stage;
  Clip walk = samples::make_walk(samples::gardener_spec()).clip;
  const glm::vec3 travel = stage.travel(walk);
  Track& root = walk.tracks[stage.joints.root];
  root.rotations.resize(walk.frame_count,
                        stage.target.skeleton.nodes[stage.joints.root].rest.rotation);
  const Transform move = turned(125.0F, {3.0F, 0.0F, -2.0F});
  for (glm::vec3& place : root.translations) place = transform_point(move, place);
  for (glm::quat& rotation : root.rotations) rotation = move.rotation * rotation;
  for (const RootMotion motion : {RootMotion::Keep, RootMotion::Extract}) {
    const Settings settings{.root = {.motion = motion, .to_origin = true, .face_forward = true}};
    const Clip clip = Retargeter(stage.target_rig, stage.target_rig, settings).retarget(walk).clip;
    const Transform last = root_at(stage, clip, clip.frame_count - 1);
    EXPECT_TRUE(near(last.translation, travel, 0.005F));
    EXPECT_TRUE(near(last.rotation, kIdentity, 0.1F));
  }
}

}  // namespace
}  // namespace understudy::test
