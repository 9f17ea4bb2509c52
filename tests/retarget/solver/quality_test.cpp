// The bar that every body must clear in every motion: planted feet, no pops, and skin above the
// floor.
#include <random>

#include "math/skinning.h"
#include "retarget/solver/motions.h"

namespace understudy::test {

namespace {

Actor draw_body(unsigned seed) {
  std::mt19937 random(seed);
  const auto between = [&](float low, float high) {
    return glm::mix(low, high, (random() % 1000) / 999.0F);
  };
  FigureSpec spec = seed % 2 == 0 ? stocky(true) : FigureSpec{.mesh = true};
  spec.proportions = {between(0.9F, 2.2F), between(0.5F, 1.3F), between(0.7F, 1.3F),
                      between(0.8F, 1.3F), between(0.9F, 2.6F), between(0.8F, 1.5F),
                      between(0.9F, 1.5F), between(0.8F, 1.7F)};
  return Actor(spec);
}

class Quality : public testing::TestWithParam<unsigned> {
 protected:
  /// Degrees that any joint turns in one frame beyond what it does with FK.
  [[nodiscard]] float worst_pop(const Clip& motion, const Clip& result) const {
    const Clip plain = Retargeter(actors, rig, {.fk = true}).retarget(motion).clip;
    const auto turn = [](const Clip& clip, int node, int frame) {
      const std::vector<glm::quat>& keys = clip.tracks[node].rotations;
      frame = std::clamp(frame, 1, clip.frame_count - 1);
      return keys.empty() ? 0 : angle_between(keys[frame - 1], keys[frame]) / kDegree;
    };
    float worst = 0;
    for (int node = 0; node < body.asset.skeleton.size(); ++node) {
      for (int frame = 1; frame < result.frame_count; ++frame) {
        worst =
            std::max(worst, turn(result, node, frame) -
                                std::max({turn(plain, node, frame - 1), turn(plain, node, frame),
                                          turn(plain, node, frame + 1)}));
      }
    }
    return worst;
  }

  /// Of the lowest vertex, in shares of the body's height.
  [[nodiscard]] float lowest(const Clip& result, int frame) const {
    float height = INFINITY;
    for (const Mesh& mesh : body.asset.meshes) {
      for (const glm::vec3& at :
           skin_vertices(mesh, body.asset.skins[mesh.skin], body.world(result, frame)))
        height = std::min(height, at.y);
    }
    return height / body.spec.proportions.height;
  }

  Actor actor{{}};
  Actor body = draw_body(GetParam());
  Rig actors{actor.asset};
  Rig rig{body.asset};
  Retargeter retargeter{actors, rig};
};

TEST_P(Quality, Gaits) {
  for (const samples::WalkSpec& spec :
       {samples::WalkSpec{.cycles = 1}, {.cycles = 2, .cycle_seconds = 0.5F, .stride = 1.8F}}) {
    const samples::Walk walk = samples::make_walk(actor.spec, spec);
    const Clip result = retargeter.retarget(walk.clip).clip;
    EXPECT_LT(worst_pop(walk.clip, result), 20);
    for (const auto& [side, part, first, last, node, point] : walk.contacts) {
      if (part != samples::FootPart::Ball || last - first < 3) continue;
      const Slot toes = on_side(side, Slot::LeftToes);
      EXPECT_TRUE(
          near(body.place(result, toes, first + 1), body.place(result, toes, last - 1), 0.002F));
      EXPECT_NEAR(lowest(result, (first + last) / 2), 0, 0.01F);
    }
  }
}

TEST_P(Quality, ARollAndAFall) {
  for (const float degrees : {360.0F, -90.0F}) {
    const Clip tumble = make_tumble(actor, degrees);
    const Clip result = retargeter.retarget(tumble).clip;
    EXPECT_LT(worst_pop(tumble, result), 20) << degrees;
    for (int frame = 20; frame < result.frame_count; frame += 5)
      EXPECT_GT(lowest(result, frame), -0.025F) << degrees << " at " << frame;
    EXPECT_LT(lowest(result, result.frame_count - 1), 0.01F) << degrees;
  }
}

TEST_P(Quality, AFastFlip) {
  Clip flip = with_arms_down(actor, 50);
  for (int frame = 0; frame < flip.frame_count; ++frame)
    set_turn(flip, actor, Slot::Hips, frame, -360 * smoothstep(18, 32, frame), kLeft);
  carry(flip, actor, [](int frame) {
    const float seconds = std::clamp(frame - 10, 0, 30) / 30.0F;
    return 4.9F * seconds * (1 - seconds) * kUp;
  });
  EXPECT_LT(worst_pop(flip, retargeter.retarget(flip).clip), 15);
}

INSTANTIATE_TEST_SUITE_P(, Quality, testing::Range(0U, 8U));

TEST(TwistJoints, NeitherFlipInArmCirclesNorInALongRollOfTheWrist) {
  const Actor actor({});
  const Actor body({.twist_joints = true});
  Clip clip = still_clip(actor, 120);
  for (int frame = 0; frame < clip.frame_count; ++frame) {
    clip.tracks[actor.node(Slot::LeftUpperArm)].rotations[frame] =
        glm::angleAxis(-8.0F * frame * kDegree, kLeft) * glm::angleAxis(-70 * kDegree, kForward);
    set_turn(clip, actor, Slot::RightHand, frame, 260 * std::pow(std::sin(kPi * frame / 119), 2.0F),
             kLeft);
  }
  const Clip result = put_on(body, actor, clip, {.fk = true}).clip;
  for (const TwistJoint& twist : body.joints.twists) {
    const std::vector<glm::quat>& keys = result.tracks[twist.node].rotations;
    for (std::size_t frame = 1; frame < keys.size(); ++frame)
      ASSERT_LT(angle_between(keys[frame - 1], keys[frame]) / kDegree, 15) << frame;
  }
}

}  // namespace

}  // namespace understudy::test
