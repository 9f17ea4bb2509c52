#include <set>

#include "base/slots.h"
#include "math/math.h"
#include "samples/figure.h"
#include "samples/walk.h"
#include "support/support.h"

namespace understudy::samples {
namespace {

using test::near;

FigureSpec bare(FigureSpec spec) {
  spec.mesh = false;
  return spec;
}

std::vector<FigureSpec> unlike_figures() {
  return {{},
          bare(runner_spec()),
          bare(gardener_spec()),
          {.arm_drop_degrees = 70.0F,
           .naming = Naming::Dotted,
           .spine_joints = 1,
           .neck_joints = 0,
           .fingers = false,
           .axes = BoneAxes::AlongBone}};
}

Pose world_at(const Skeleton& skeleton, const Clip& clip, int frame) {
  return skeleton.to_world(clip.pose_at(skeleton, frame));
}

TEST(Figure, HasItsHeightItsArmDropAndDistinctNames) {
  for (const FigureSpec& spec : unlike_figures()) {
    const Skeleton skeleton = make_figure(spec).skeleton;
    const Pose world = skeleton.to_world(skeleton.rest_pose());
    std::set<std::string> names;
    float top = 0.0F;
    for (int node = 0; node < skeleton.size(); ++node) {
      EXPECT_TRUE(names.insert(skeleton.nodes[node].name).second);
      top = std::max(top, world[node].translation.y);
    }
    EXPECT_NEAR(top, spec.proportions.height, 1e-5F);
    const FigureJoints joints = figure_joints(spec);
    const glm::vec3 arm = world[joints.node(Slot::RightHand)].translation -
                          world[joints.node(Slot::RightUpperArm)].translation;
    EXPECT_NEAR(angle_between(arm, -kLeft) / kDegree, spec.arm_drop_degrees, 0.01F);
  }
}

TEST(Figure, NamesTheJointsOfItsSlots) {
  const Skeleton skeleton = make_figure(bare(gardener_spec())).skeleton;
  const FigureJoints joints = figure_joints(gardener_spec());
  EXPECT_EQ(joints.root, skeleton.find("root"));
  EXPECT_EQ(joints.node(Slot::UpperChest), skeleton.find("spine_05"));
  EXPECT_EQ(joints.node(Slot::RightToes), skeleton.find("ball_r"));
  EXPECT_EQ(joints.node(Slot::LeftLittleDistal), skeleton.find("pinky_03_l"));
  EXPECT_THAT(joints.slots, testing::Not(testing::Contains(kNoNode)));
  EXPECT_EQ(joints.twists.size(), 8U);
}

void expect_planted(const FigureSpec& figure, const WalkSpec& spec) {
  const Skeleton skeleton = make_figure(figure).skeleton;
  const Walk walk = make_walk(figure, spec);
  EXPECT_GE(std::ssize(walk.contacts), 4 * spec.cycles);
  for (const TrueContact& contact : walk.contacts) {
    const auto on_floor = [&](int frame) {
      const auto floor_moved = static_cast<float>(walk.speed * spec.rate.seconds_at(frame));
      return transform_point(world_at(skeleton, walk.clip, frame)[contact.node], contact.point) +
             (spec.in_place ? floor_moved : 0.0F) * kForward;
    };
    const glm::vec3 planted = reject(on_floor(contact.first_frame), kUp);
    for (int frame = 0; frame < walk.clip.frame_count; ++frame) {
      const bool down = frame >= contact.first_frame && frame <= contact.last_frame;
      EXPECT_TRUE(!down || near(on_floor(frame), planted, 2e-5F)) << "slides at " << frame;
      EXPECT_GT(on_floor(frame).y, -2e-5F) << "sinks at " << frame;
    }
  }
}

TEST(Walk, HoldsItsContactsStillOnTheFloor) {
  for (const FigureSpec& figure : unlike_figures()) expect_planted(figure, {.cycles = 1});
  expect_planted({}, {.rate = {24, 1}, .stride = 0.8F});
  expect_planted({}, {.cycles = 1, .rate = {60, 1}, .stride = 1.8F, .in_place = true});
}

TEST(Walk, LoopsApartFromItsTravel) {
  const Skeleton skeleton = make_figure(bare(gardener_spec())).skeleton;
  const Walk walk = make_walk(gardener_spec());
  const Pose first = world_at(skeleton, walk.clip, 0);
  const Pose last = world_at(skeleton, walk.clip, walk.clip.frame_count - 1);
  const glm::vec3 travel = static_cast<float>(walk.speed * walk.clip.seconds()) * kForward;
  EXPECT_GT(travel.z, 1.0F);
  for (int node = 0; node < skeleton.size(); ++node) {
    EXPECT_TRUE(near(last[node].translation, first[node].translation + travel, 1e-4F));
    EXPECT_TRUE(near(last[node].rotation, first[node].rotation, 0.05F));
  }
}

TEST(Walk, IsTheSameForEveryRestPoseNamingAndRoll) {
  const FigureSpec other{.arm_drop_degrees = 50.0F,
                         .naming = Naming::Engine,
                         .twist_joints = true,
                         .axes = BoneAxes::AlongBone,
                         .seed = 7};
  const Pose a = world_at(make_figure({}).skeleton, make_walk({}).clip, 11);
  const Pose b = world_at(make_figure(other).skeleton, make_walk(other).clip, 11);
  const FigureJoints in_a = figure_joints({});
  const FigureJoints in_b = figure_joints(other);
  for (int slot = 0; slot < kSlotCount; ++slot) {
    EXPECT_TRUE(near(b[in_b.slots[slot]].translation, a[in_a.slots[slot]].translation, 1e-4F))
        << slot_name(slot_at(slot));
  }
}

}  // namespace
}  // namespace understudy::samples
