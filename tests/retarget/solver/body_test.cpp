// Hands, props and lying bodies, judged on the skinned mesh where there is one.
#include "math/skinning.h"
#include "retarget/solver/stage.h"
#include "understudy/settings.h"

namespace understudy::test {
namespace {

/// The skinned vertices that mostly follow one of `slots`, or all of them.
std::vector<glm::vec3> skin_of(const Actor& actor, const Clip& clip,
                               const std::vector<Slot>& slots = {}) {
  std::vector<glm::vec3> points;
  for (const Mesh& mesh : actor.asset.meshes) {
    const Skin& skin = actor.asset.skins[mesh.skin];
    const std::vector<glm::vec3> posed =
        skin_vertices(mesh, skin, actor.world(clip, clip.frame_count / 2));
    for (std::size_t vertex = 0; vertex < posed.size(); ++vertex) {
      const auto first = mesh.influences.begin() + mesh.influence_starts[vertex];
      const auto last = mesh.influences.begin() + mesh.influence_starts[vertex + 1];
      const int node =
          skin.joints[std::ranges::max_element(first, last, {}, &Influence::weight)->joint];
      if (slots.empty() ||
          std::ranges::any_of(slots, [&](Slot slot) { return actor.node(slot) == node; })) {
        points.push_back(posed[vertex]);
      }
    }
  }
  return points;
}

float least(const std::vector<glm::vec3>& points, const glm::vec3& direction) {
  float value = INFINITY;
  for (const glm::vec3& point : points) value = std::min(value, glm::dot(point, direction));
  return value;
}

class Body : public testing::Test {
 protected:
  /// Upper arms forward and forearms inward, with the palms facing each other `gap` apart.
  Clip hands_apart(float gap) {
    const auto posed = [&](float bend) {
      Clip pose = still_clip(source, 9);
      for (const Side side : kSides) {
        const float sign = side == Side::Left ? -1.0F : 1.0F;
        rotate(pose, source.node(on_side(side, Slot::LeftUpperArm)), sign * 75.0F, kUp);
        rotate(pose, source.node(on_side(side, Slot::LeftLowerArm)), sign * (15.0F + bend), kUp);
        rotate(pose, source.node(on_side(side, Slot::LeftHand)), -90.0F, kLeft);
        rotate(pose, source.node(on_side(side, Slot::LeftHand)), -sign * bend, kUp);
      }
      return pose;
    };
    float bend = 0.0F;
    while (source.place(posed(bend), Slot::LeftHand, 0).x > gap / 2.0F) bend += 0.5F;
    return posed(bend);
  }

  Actor source{{}};
  Actor target{stocky(true)};
  Clip clip = still_clip(source, 9);
};

TEST_F(Body, PalmsThatTouchInTheSourceTouchOnBroadShoulders) {
  FigureSpec broad = stocky(true);
  broad.proportions.shoulder_width = 1.5F;
  // Thumbs at rest would meet before the palms do.
  broad.fingers = false;
  source = Actor({.fingers = false});
  const Actor wide(broad);
  clip = hands_apart(0.04F);
  const auto gap = [&](const Settings& settings) {
    const Clip result = put_on(wide, source, clip, settings).clip;
    return least(skin_of(wide, result, {Slot::LeftHand}), kLeft) +
           least(skin_of(wide, result, {Slot::RightHand}), -kLeft);
  };
  EXPECT_GT(gap({.touch = 0.0F}), 0.08F);
  EXPECT_NEAR(gap({}), 0.0F, 0.01F * broad.proportions.height);
}

TEST_F(Body, AHangingHandIsKeptOutOfWideHips) {
  FigureSpec pear = stocky(true);
  pear.proportions.shoulder_width = 0.8F;
  const Actor wide(pear);
  rotate(clip, source.node(Slot::LeftUpperArm), -88.0F, kForward);
  const auto clearance = [&](const Settings& settings) {
    const Clip result = put_on(wide, source, clip, settings).clip;
    const float height = wide.place(result, Slot::LeftMiddleProximal, 4).y;
    std::vector<glm::vec3> hips = skin_of(wide, result, {Slot::Hips, Slot::LeftUpperLeg});
    std::erase_if(hips, [&](const glm::vec3& point) { return std::abs(point.y - height) > 0.08F; });
    return wide.place(result, Slot::LeftMiddleProximal, 4).x + least(hips, -kLeft);
  };
  EXPECT_LT(clearance({.avoid = 0.0F}), -0.02F);
  EXPECT_THAT(clearance({}), testing::AllOf(testing::Gt(0.0F), testing::Lt(0.08F)));
}

TEST_F(Body, AHandOnTheHipStaysThereOnBroadShoulders) {
  const Actor wide({.proportions = {.shoulder_width = 1.5F}, .mesh = true});
  rotate(clip, source.node(Slot::LeftUpperArm), -45.0F, kForward);
  rotate(clip, source.node(Slot::LeftLowerArm), -92.0F, kForward);
  rotate(clip, source.node(Slot::LeftHand), 47.0F, kForward);
  const auto gap = [&](const Settings& settings) {
    const Clip result = put_on(wide, source, clip, settings).clip;
    const std::vector<glm::vec3> trunk =
        skin_of(wide, result, {Slot::Hips, Slot::Spine, Slot::LeftUpperLeg});
    float nearest = INFINITY;
    for (const glm::vec3& hand : skin_of(wide, result, {Slot::LeftHand, Slot::LeftThumbDistal})) {
      for (const glm::vec3& point : trunk) nearest = std::min(nearest, glm::distance(hand, point));
    }
    return nearest;
  };
  EXPECT_GT(gap({.touch = 0.0F}), 0.04F);
  EXPECT_LT(gap({}), 0.01F * wide.spec.proportions.height);
}

TEST_F(Body, ArmSpacingLiftsAHangingArm) {
  rotate(clip, source.node(Slot::LeftUpperArm), -90.0F, kForward);
  const Clip result = put_on(target, source, clip, {.fk = true, .arm_spacing = 15.0F}).clip;
  EXPECT_NEAR(signed_angle(-kUp, target.bone(result, Slot::LeftUpperArm, 0), kForward),
              15 * kDegree, 0.005F);
}

TEST_F(Body, HandIkReachesAPlaceFixedInTheWorld) {
  const Actor longer({.proportions = {.height = 1.85F, .arms = 1.1F}});
  clip = hands_apart(0.3F);
  const Settings settings{.hand_ik = {1.0F, 0.0F}, .hand_space = HandSpace::World};
  const Clip result = put_on(longer, source, clip, settings).clip;
  EXPECT_TRUE(
      near(longer.place(result, Slot::LeftHand, 4), source.place(clip, Slot::LeftHand, 4), 1e-3F));
  EXPECT_FALSE(near(longer.place(result, Slot::RightHand, 4),
                    source.place(clip, Slot::RightHand, 4), 0.05F));
}

TEST_F(Body, HandIkInTheSceneIsScaledAsTheBodyIs) {
  // Twice the size with wider shoulders, so neither FK nor the body's space gives twice the
  // position.
  const float height = 2.0F * source.spec.proportions.height;
  const Actor giant({.proportions = {.height = height, .arms = 1.1F, .shoulder_width = 1.3F}});
  clip = hands_apart(0.3F);
  const glm::vec3 expected = 2.0F * source.place(clip, Slot::LeftHand, 4);
  const auto hand = [&](HandSpace space) {
    return giant.place(
        put_on(giant, source, clip,
               {.hand_ik = {1.0F, 1.0F}, .hand_space = space, .touch = 0.0F, .avoid = 0.0F})
            .clip,
        Slot::LeftHand, 4);
  };
  EXPECT_TRUE(near(hand(HandSpace::Scene), expected, 0.003F));
  EXPECT_FALSE(near(hand(HandSpace::Body), expected, 0.03F));
}

TEST_F(Body, AHandOffsetGoesByTheBodysOwnAxes) {
  clip = hands_apart(0.3F);
  rotate(clip, source.node(Slot::Hips), 90.0F, kUp);  // It faces +X, and its left is -Z.
  Settings settings{.touch = 0.0F, .avoid = 0.0F};
  const Clip plain = put_on(source, source, clip, settings).clip;
  settings.hand_offset.left = {0.02F, 0.03F, -0.05F};
  const Clip moved = put_on(source, source, clip, settings).clip;
  const auto shift = [&](Slot hand) {
    return source.place(moved, hand, 4) - source.place(plain, hand, 4);
  };
  EXPECT_TRUE(near(shift(Slot::LeftHand), {-0.05F, 0.03F, -0.02F}, 0.002F));
  EXPECT_TRUE(near(shift(Slot::RightHand), {0.0F, 0.0F, 0.0F}, 1e-5F));
}

TEST_F(Body, BothHandsStayOnAStaff) {
  // The staff runs along the body's left axis through both of the source's hands.
  Actor holder({.proportions = {.shoulder_width = 1.4F}, .naming = samples::Naming::Engine});
  source.asset.skeleton.nodes.push_back(
      {"Staff", source.node(Slot::RightHand), {.translation = -0.05F * kLeft}});
  holder.asset.skeleton.nodes.push_back({"weapon", holder.joints.root, {}});
  clip = hands_apart(0.3F);
  for (int frame = 0; frame < clip.frame_count; ++frame) {
    clip.tracks[source.node(Slot::Spine)].rotations[frame] =
        glm::angleAxis(0.05F * static_cast<float>(frame), kUp);
  }
  const auto grip = [&](const Actor& actor, const Clip& of, Slot hand) {
    const Pose world = actor.world(of, 6);
    return relative_to(world.back(), world[actor.node(hand)]).translation;
  };
  Settings settings{.touch = 0.0F, .props = {{.target = "weapon", .source = "Staff"}}};
  const Clip loose = put_on(holder, source, clip, settings).clip;
  EXPECT_TRUE(
      near(grip(holder, loose, Slot::RightHand), grip(source, clip, Slot::RightHand), 0.003F));
  EXPECT_FALSE(
      near(grip(holder, loose, Slot::LeftHand), grip(source, clip, Slot::LeftHand), 0.05F));
  settings.props[0].two_handed = true;
  const Clip held = put_on(holder, source, clip, settings).clip;
  for (const Slot hand : {Slot::LeftHand, Slot::RightHand}) {
    EXPECT_TRUE(near(grip(holder, held, hand), grip(source, clip, hand), 0.003F));
  }
  settings.props[0].target = "pelvis";
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "part of the body",
                         [&] { put_on(holder, source, clip, settings); }));
}

TEST_F(Body, LiesOnTheFloorAndNotInIt) {
  const float standing = source.place(clip, Slot::Hips, 0).y;
  rotate(clip, source.node(Slot::Hips), -90.0F, kLeft);
  carry(clip, source, [&](int) { return (0.11F - standing) * kUp; });
  const auto lowest = [&](const Settings& settings) {
    const Clip result = put_on(target, source, clip, settings).clip;
    return least(skin_of(target, result, {Slot::Hips, Slot::Spine, Slot::Chest, Slot::UpperChest}),
                 kUp);
  };
  EXPECT_LT(lowest({.floor = 0.0F}), -0.03F);
  EXPECT_NEAR(lowest({}), 0.0F, 0.015F);
}

TEST_F(Body, APlankRestsOnItsHandsWithArmsOfAnyLength) {
  rotate(clip, source.node(Slot::Hips), 72.0F, kLeft);
  for (const Side side : kSides) {
    const float down = side == Side::Left ? -90.0F : 90.0F;
    rotate(clip, source.node(on_side(side, Slot::LeftUpperArm)), down, kForward);
    rotate(clip, source.node(on_side(side, Slot::LeftUpperArm)), -72.0F, kLeft);
    rotate(clip, source.node(on_side(side, Slot::LeftLowerArm)), down / 4.0F, kUp);
    rotate(clip, source.node(on_side(side, Slot::LeftHand)), -down, kForward);
    rotate(clip, source.node(on_side(side, Slot::LeftHand)), -down / 4.0F, kUp);
  }
  const float wrist = source.place(clip, Slot::LeftHand, 0).y;
  carry(clip, source, [&](int) { return (0.03F - wrist) * kUp; });
  for (const float arms : {0.8F, 1.2F}) {
    const Actor other({.proportions = {.arms = arms}, .mesh = true});
    const auto lowest = [&](const Settings& settings) {
      const Clip result = put_on(other, source, clip, settings).clip;
      return least(skin_of(other, result, {Slot::LeftHand, Slot::LeftThumbDistal}), kUp);
    };
    EXPECT_GT(std::abs(lowest({.floor = 0.0F})), 0.05F) << arms;
    EXPECT_NEAR(lowest({}), 0.0F, 0.015F) << arms;
  }
}

TEST_F(Body, KneelsOnItsKnees) {
  const float knee = source.place(clip, Slot::LeftLowerLeg, 0).y;
  for (const Side side : kSides) {
    rotate(clip, source.node(on_side(side, Slot::LeftLowerLeg)), 100.0F, kLeft);
    rotate(clip, source.node(on_side(side, Slot::LeftFoot)), 50.0F, kLeft);
  }
  carry(clip, source, [&](int) { return (0.08F - knee) * kUp; });
  const Clip result = put_on(target, source, clip).clip;
  EXPECT_NEAR(least(skin_of(target, result, {Slot::LeftUpperLeg, Slot::LeftLowerLeg}), kUp), 0.0F,
              0.02F);
}

TEST(SettingsFile, ReadsWhatAUserWouldWrite) {
  const std::string head = R"({"format": "understudy-settings", "version": 1, )";
  const Settings settings = parse_settings(
      head +
      R"("foot_ik": {"right": 0.5}, "plant": {"max_drop": 0.1}, "props": [{"target": "a", "source": "b"}]})");
  EXPECT_EQ(settings.foot_ik.left, 1.0F);
  EXPECT_EQ(settings.foot_ik.right, 0.5F);
  EXPECT_EQ(settings.plant.max_drop, 0.1F);
  EXPECT_EQ(parse_settings(settings_text(settings)).props.at(0).source, "b");
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "'stride'",
                         [&] { return parse_settings(head + R"("strid": 1})"); }));
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "plant.weight is 2",
                         [&] { return parse_settings(head + R"("plant": {"weight": 2}})"); }));
}

}  // namespace
}  // namespace understudy::test
