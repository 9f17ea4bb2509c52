#include <random>

#include "check/metrics/solid.h"
#include "rig/rig_data.h"
#include "support/support.h"
#include "walker.h"

namespace understudy::test {
namespace {
using enum measure::Figure;
const CheckOptions kSkin{.with_skin = true};

/// Adds a ball about the origin, bound to node 0. `rings` below 48 leave a hole at the bottom.
void add_ball(measure::Flesh& flesh, float radius, unsigned rings = 48) {
  constexpr unsigned kAround = 96;
  Mesh& mesh = flesh.mesh;
  flesh.skin = {.joints = {0}, .bind = {glm::dmat4(1.0)}};
  if (mesh.influence_starts.empty()) mesh.influence_starts = {0};
  const auto first = static_cast<unsigned>(mesh.positions.size());
  for (unsigned i = 0; i < (rings + 1) * kAround; ++i) {
    const unsigned ring = i / kAround;
    mesh.positions.push_back(glm::angleAxis(2 * kPi * (i % kAround) / kAround, kUp) *
                             glm::angleAxis(kPi * ring / 48, kLeft) * (radius * kUp));
    mesh.influences.push_back({0, 1.0F});
    mesh.influence_starts.push_back(static_cast<unsigned>(mesh.influences.size()));
    if (ring == 0) continue;
    const unsigned next = first + (ring * kAround) + ((i + 1) % kAround);
    mesh.triangles.emplace_back(first + i - kAround, first + i, next);
    mesh.triangles.emplace_back(first + i - kAround, next, next - kAround);
  }
}

TEST(Tear, IsTheGrowthOfAnEdgeBetweenJointsThatPart) {
  Walker walker({}, {.mesh = true});
  EXPECT_TRUE(measurement(assess(walker, kSkin), Tear).passes());
  walker.stand();
  const int head = walker.joints.node(Slot::Head);
  walker.clip.tracks[head].translations = {walker.asset.skeleton.nodes[head].rest.translation +
                                           kUp};
  const measure::Measurement tear = measurement(assess(walker, kSkin), Tear);
  EXPECT_THAT(tear.value(), testing::AllOf(testing::Gt(20), testing::Lt(100 / 1.75F)));
  EXPECT_FALSE(tear.passes());
}

TEST(Pop, IsATurnThatTheSourceDoesNotHave) {
  const Walker source;
  Walker result;
  EXPECT_LT(measurement(assess(result, source), Pop).value(), 0.1F);
  glm::quat& arm = result.track(Slot::LeftUpperArm).rotations[20];
  arm = glm::angleAxis(40 * kDegree, kForward) * arm;
  const measure::Measurement pop = measurement(assess(result, source), Pop);
  EXPECT_NEAR(pop.value(), 36, 4);
  EXPECT_NEAR(pop.result.worst_frame(), 20, 1);
}

TEST(BodyTouchGap, IsMeasuredWhileTheSourcesHandRestsOnItsBody) {
  const auto with_hand_on_hip = [](float shoulder) {
    Walker walker({}, {.mesh = true});
    walker.stand();
    walker.clip.frame_count = 4;
    for (const auto& [slot, degrees] : {std::pair(Slot::LeftUpperArm, shoulder),
                                        {Slot::LeftLowerArm, -92.0F},
                                        {Slot::LeftHand, 47.0F}})
      walker.track(slot).rotations.assign(4, glm::angleAxis(degrees * kDegree, kForward));
    return walker;
  };
  const Walker source = with_hand_on_hip(-48);
  EXPECT_LT(measurement(assess(source, source, kSkin), BodyTouchGap).value(), 0.5F);
  EXPECT_FALSE(measurement(assess(with_hand_on_hip(-20), source, kSkin), BodyTouchGap).passes());
}

TEST(Steps, AFootThatSlidesOnOneIsSeen) {
  Walker source;
  source.move([](float) { return 0.5F * kUp; });
  Walker result = source;
  EXPECT_TRUE(measurement(assess(result, source), Slide).passes());
  result.move([](float seconds) { return 0.05F * seconds * kLeft; });
  EXPECT_NEAR(measurement(assess(result, source), Slide).value(), 5, 1.5F);
}

TEST(Solid, KnowsTheInsideOfClosedOpenLayeredAndMirroredBalls) {
  std::array<measure::Flesh, 4> balls;
  add_ball(balls[0], 1.0F);
  add_ball(balls[1], 1.0F, 44);
  add_ball(balls[2], 1.0F);
  add_ball(balls[2], 0.8F);
  add_ball(balls[3], -1.0F);
  std::mt19937 random(1);
  std::uniform_real_distribution<float> any(-1.1F, 1.1F);
  for (const measure::Flesh& ball : balls) {
    const measure::Flesh thin =
        ball.thinned(std::vector(ball.size(), true), ball.mesh.positions, 0.12F);
    EXPECT_LT(thin.size(), ball.size() / 3);
    measure::Solid solid(thin, Pose(1), 0.48F);
    solid.pose({{.translation = 5.0F * kLeft}});
    for (int i = 0; i < 300; ++i) {
      const glm::vec3 point{any(random), any(random), any(random)};
      const float height = glm::length(point) - 1.0F;
      if (std::abs(height) < 0.06F) continue;
      EXPECT_EQ(solid.contains(point + 5.0F * kLeft), height < 0.0F) << height;
      if (&ball != balls.data()) continue;
      EXPECT_NEAR(solid.distance(point + 5.0F * kLeft, 9.0F), std::abs(height), 0.015F);
    }
  }
}

Walker standing_with_skin() {
  Walker walker({}, {.mesh = true});
  walker.stand();
  return walker;
}

/// Straight arms in front, palm to palm, with the wrists `apart` metres from one another.
Walker reaching(float apart) {
  Walker walker = standing_with_skin();
  const Pose& rest = RigData::of(walker.rig).reference;
  const glm::vec3 shoulder = rest[walker.joints.node(Slot::LeftUpperArm)].translation;
  const float arm = glm::distance(shoulder, rest[walker.joints.node(Slot::LeftHand)].translation);
  const float inward = std::asin((shoulder.x - (apart / 2)) / arm);
  for (const auto& [upper, hand, sign] : {std::tuple{Slot::LeftUpperArm, Slot::LeftHand, -1.0F},
                                          {Slot::RightUpperArm, Slot::RightHand, 1.0F}}) {
    const glm::quat thumb_up = glm::angleAxis(-kPi / 2, kLeft);
    const glm::quat whole = glm::angleAxis(sign * (kPi / 2 + inward), kUp) * thumb_up;
    walker.track(upper).rotations = {whole};
    walker.track(hand).rotations = {glm::conjugate(whole) * glm::angleAxis(sign * kPi / 2, kUp) *
                                    thumb_up};
  }
  return walker;
}

TEST(Skin, AnArmThroughTheChestIsCounted) {
  const Walker clean = standing_with_skin();
  Walker result = standing_with_skin();
  result.track(Slot::LeftUpperArm).rotations = {glm::angleAxis(-110.0F * kDegree, kForward)};
  const auto assessment = assess(result, clean, kSkin);
  const auto inside = measurement(assessment, BodyPenetration);
  // Most of one arm of the two.
  EXPECT_GT(inside.value(), 20.0F);
  EXPECT_LE(inside.value(), 50.5F);
  EXPECT_FALSE(inside.passes());
  EXPECT_EQ(inside.source.value().worst(), 0.0F);
  EXPECT_GT(measurement(assessment, BodyDepth).value(), 3.0F);
  EXPECT_TRUE(measurement(assess(result, result, kSkin), BodyPenetration).passes());
}

TEST(Skin, TheGapBetweenHandsIsMeasuredWhereTheSourcesTouch) {
  const Walker source = reaching(0.02F);
  const auto gap = [&](float apart) {
    return measurement(assess(reaching(apart), source, kSkin), TouchGap);
  };
  EXPECT_EQ(gap(0.02F).value(), 0.0F);
  EXPECT_FALSE(gap(0.15F).passes());
  // 17.5 cm more is a tenth of the figure's height, less what its hair adds.
  EXPECT_NEAR(gap(0.325F).value() - gap(0.15F).value(), 9.8F, 0.4F);
  EXPECT_GT(measurement(assess(reaching(0.005F), source, kSkin), TouchOverlap).value(), 0.3F);
  EXPECT_EQ(assess(source, reaching(0.3F), kSkin).find(TouchGap), nullptr);
}

TEST(Skin, ALyingBodyRestsOnItsLowestVertex) {
  const auto lying_at = [](float height) {
    Walker walker = standing_with_skin();
    walker.track(Slot::Hips) = {{height * kUp * RigData::of(walker.rig).size / 0.85F},
                                {glm::angleAxis(-kPi / 2, kLeft)}};
    return assess(walker, kSkin);
  };
  const float above = measurement(lying_at(0.28F), LyingGap).value();
  const float below = measurement(lying_at(0.0F), SkinUnderFloor).value();
  EXPECT_GT(above, 5.0F);
  EXPECT_GT(below, 5.0F);
  EXPECT_NEAR(above + below, 28.0F, 0.2F);
}

TEST(Skin, WithoutAMeshItSaysSo) {
  const auto assessment = assess(Walker(), kSkin);
  EXPECT_EQ(assessment.find(BodyPenetration), nullptr);
  EXPECT_THAT(assessment.notes, testing::Contains(testing::HasSubstr("no mesh")));
}

}  // namespace
}  // namespace understudy::test
