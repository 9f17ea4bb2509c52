#include "math/math.h"

#include <random>

#include "base/limits.h"
#include "math/euler.h"
#include "support/support.h"
#include "understudy/clip.h"

namespace understudy {
namespace {
using test::near;

constexpr std::array<EulerOrder, 6> kOrders{
    {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}};

TEST(Arc, TurnsOneDirectionOntoAnotherEvenItsOpposite) {
  EXPECT_TRUE(near(arc(kLeft, kUp * 3.0F), glm::angleAxis(kPi / 2, kForward), 1e-3F));
  EXPECT_TRUE(near(arc(kUp, -kUp) * kUp, -kUp, 1e-6F));
  EXPECT_TRUE(near(arc(kLeft, glm::vec3(0.0F)), kIdentity, 1e-3F));
}

TEST(TwistAngle, IgnoresSwingAndSign) {
  const glm::quat q = glm::angleAxis(1.0F, kUp) * glm::angleAxis(-0.7F, kLeft);
  EXPECT_NEAR(twist_angle(q, kLeft), -0.7F, 1e-5F);
  EXPECT_NEAR(twist_angle(-q, kLeft), -0.7F, 1e-5F);
}

TEST(Compose, AgreesWithMatricesUnderMirroredScale) {
  const Transform parent{{1, 2, 3}, glm::angleAxis(0.6F, kUp), {-2, 2, 2}};
  const Transform child{{0.5F, 0, 1}, glm::angleAxis(1.1F, glm::vec3(0.6F, 0, 0.8F)), {1, 3, 1}};
  const glm::vec3 point(0.3F, -0.2F, 0.9F);
  const Transform world = compose(parent, child);
  EXPECT_TRUE(near(transform_point(world, point),
                   glm::vec3(to_matrix(parent) * to_matrix(child) * glm::dvec4(point, 1)), 1e-5F));
  EXPECT_TRUE(near(relative_to(parent, world).rotation, child.rotation, 1e-3F));
  EXPECT_TRUE(near(relative_to(parent, world).translation, child.translation, 1e-5F));
}

TEST(Decompose, HandlesTinyAndMirroredScale) {
  const Transform made{{1, 2, 3}, glm::angleAxis(2.0F, kForward), {1e-4F, -1e-4F, 2e-4F}};
  const Transform found = decompose(to_matrix(made), made.scale);
  EXPECT_TRUE(near(found.rotation, made.rotation, 1e-3F));
  EXPECT_TRUE(near(found.scale, made.scale, 1e-9F));
}

TEST(Euler, FirstAxisActsFirst) {
  const glm::quat q = from_euler({90, 0, 90}, {0, 1, 2});
  EXPECT_TRUE(near(q * kUp, kForward, 1e-6F));
  EXPECT_TRUE(near(q * kLeft, kUp, 1e-6F));
}

TEST(Euler, RecoversAnyAnglesNearThePreviousOnes) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> angle(-700, 700);
  for (const EulerOrder& order : kOrders) {
    for (int trial = 0; trial < 200; ++trial) {
      const glm::dvec3 made{angle(random), angle(random), angle(random)};
      EXPECT_TRUE(near(to_euler(from_euler(made, order), order, made + 5.0), made, 1e-3F));
    }
  }
}

TEST(Euler, AgreesWithThreePlainTurnsToTenDigits) {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> angle(-180, 180);
  for (const EulerOrder& order : kOrders) {
    for (int trial = 0; trial < 500; ++trial) {
      glm::dvec3 made{angle(random), angle(random), angle(random)};
      made[order[1]] *= 0.49;
      glm::dquat plain(1.0, 0.0, 0.0, 0.0);
      for (const int axis : order) {
        plain = glm::angleAxis(glm::radians(made[axis]), glm::dmat3(1.0)[axis]) * plain;
      }
      EXPECT_LT(glm::length(from_euler(made, order) - plain), 1e-14);
      EXPECT_LT(glm::distance(to_euler(plain, order, made + 20.0), made), 1e-10);
    }
  }
}

TEST(Euler, HoldsStillInGimbalLock) {
  for (const EulerOrder& order : kOrders) {
    glm::dvec3 made(25.0);
    made[order[1]] = 90.0;
    EXPECT_TRUE(near(to_euler(from_euler(made, order), order, made), made, 1e-3F));
  }
}

TEST(FrameRate, SnapsRoundedFigures) {
  EXPECT_EQ(snap_frame_rate(1 / 0.008333), (FrameRate{120, 1}));
  EXPECT_EQ(snap_frame_rate(1 / 0.0333), (FrameRate{30, 1}));
  EXPECT_EQ(snap_frame_rate(1 / 0.033367), (FrameRate{30000, 1001}));
  EXPECT_EQ(snap_frame_rate(12.5), (FrameRate{25, 2}));
  EXPECT_TRUE(test::fails_with(ErrorKind::Malformed, "rate", [] { return snap_frame_rate(0.0); }));
}

}  // namespace
}  // namespace understudy
