// The small steps of the kernels, each beside a plain version of itself.
#include <numeric>

#include "math/filters.h"
#include "math/simd/series.h"
#include "retarget/kernels/levels.h"
#include "retarget/kernels/probes.h"

namespace understudy::test {
namespace {

using Steps = EachLevel;
FOR_EACH_LEVEL(Steps);

TEST_P(Steps, AnglesMatchTheStandardLibrary) {
  for (int round = 0; round < 2000; ++round) {
    const float y = round % 50 == 0 ? 0.0F : number(10.0F);
    const float x = round % 70 == 0 ? 0.0F : number(10.0F);
    ASSERT_TRUE(near(probe_angles(y, x), {std::atan2(y, x), std::sin(x), std::cos(x)}, 1e-6F))
        << y << " " << x;
  }
}

TEST_P(Steps, ArcsAndBlendsMatchThePlainOnes) {
  for (int round = 0; round < 200; ++round) {
    const glm::vec3 from = vector();
    const glm::vec3 to = round % 20 == 0 ? -from : vector(5.0F);
    const glm::quat other = rotation();
    const float share = std::abs(number());
    const auto [delta, blend] = probe_rotations(from, to, other, share);
    ASSERT_TRUE(near(delta, arc(from, to), 0.01F));
    ASSERT_TRUE(near(blend, glm::slerp(delta, other, share), 0.01F));
  }
}

TEST_P(Steps, FiltersMatchPlainLoopsAtEveryLength) {
  for (int size = 1; size < 150; size += 1 + (size / 8)) {
    std::vector<glm::vec3> values(size);
    std::vector<float> heights;
    heights.reserve(size);
    for (glm::vec3& value : values) heights.push_back((value = vector()).y);
    const std::vector<glm::vec3> smooth = blurred(values, 3.0F);
    const std::vector<float> upper = envelope(heights, 3.0F);
    const auto at = [&](int frame) { return values[std::clamp(frame, 0, size - 1)]; };
    for (int frame = 0; frame < size; ++frame) {
      glm::vec4 sum(0.0F);
      float most_sum = 0.0F;
      for (int step = -3; step <= 3; ++step) {
        const float weight = std::pow(1.0F - (step * step / 16.0F), 2.0F);
        float most = -1.0F;
        for (int other = -3; other <= 3; ++other)
          most = std::max(most, at(std::clamp(frame + step, 0, size - 1) + other).y);
        sum += weight * glm::vec4(at(frame + step), 1.0F);
        most_sum += weight * most;
      }
      ASSERT_TRUE(near(smooth[frame], glm::vec3(sum) / sum.w, 1e-6F));
      ASSERT_NEAR(upper[frame], most_sum / sum.w, 1e-6F);
    }
  }
}

TEST_P(Steps, ANumberThatIsNoneIsFoundInAnyPlace) {
  std::vector<float> values(137, -3e5F);
  EXPECT_TRUE(all_ordinary(values));
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = std::array{NAN, INFINITY, -1e30F}[i % 3];
    ASSERT_FALSE(all_ordinary(values)) << i;
    values[i] = 0.0F;
  }
}

HullAnswers plain_hull_answers(const Hull& hull, std::span<const glm::vec3> cloud,
                               const glm::vec3& point) {
  std::vector<glm::vec4> planes;
  for (const Hull::Slab& slab : hull.slabs()) {
    for (const glm::vec3& normal : {slab.normal, -slab.normal}) {
      float extent = -INFINITY;
      for (const glm::vec3& position : cloud) extent = std::max(extent, glm::dot(position, normal));
      planes.emplace_back(normal, -extent);
    }
  }
  const auto above = [](const glm::vec4& plane, const glm::vec3& position) {
    return glm::dot(plane, glm::vec4(position, 1.0F));
  };
  HullAnswers answers{0.0F, -INFINITY, glm::vec3(0.0F)};
  for (const glm::vec4& plane : planes)
    answers.distance = std::max(answers.distance, above(plane, point));
  float reach = hull.radius();
  for (const glm::vec4& plane : planes) {
    const float share =
        std::max(above(plane, point) - answers.distance + (0.08F * hull.radius()), 0.0F);
    answers.normal += glm::vec3(plane) * share * share;
    const float closing = glm::dot(glm::vec3(plane), glm::normalize(point));
    if (closing > 0.0F) reach = std::min(reach, -above(plane, hull.centre()) / closing);
  }
  answers.normal = glm::normalize(answers.normal);
  answers.surface = hull.centre() + reach * glm::normalize(point);
  return answers;
}

TEST_P(Steps, HullsAnswerAsTheirFiftyPlanesDo) {
  std::vector<glm::vec3> cloud(100);
  for (glm::vec3& position : cloud)
    position = glm::normalize(vector()) * glm::vec3(1, 2, 0.5F) + 0.3F;
  const Hull hull(cloud);
  for (int round = 0; round < 60; ++round) {
    const glm::vec3 point = vector(2.0F);
    const HullAnswers found = probe_hull(hull, point);
    const HullAnswers plain = plain_hull_answers(hull, cloud, point);
    ASSERT_NEAR(found.distance, plain.distance, 1e-5F);
    ASSERT_LE(found.box_distance, found.distance);
    ASSERT_TRUE(near(found.normal, plain.normal, 1e-4F));
    ASSERT_TRUE(near(found.surface, plain.surface, 1e-4F));
  }
}

TEST_P(Steps, AStraightLimbBendsAboutItsHinge) {
  const auto [middle, end, softened] = probe_limb({0, -3, 0}, {0, -7, 0}, {0, -5, 0});
  EXPECT_TRUE(near(end, {0, -5, 0}, 1e-4F));
  EXPECT_TRUE(near(middle, {0, -1.8F, 2.4F}, 1e-4F));
}

TEST_P(Steps, ALimbReachesAnyGoalInRange) {
  for (int round = 0; round < 100; ++round) {
    const glm::vec3 goal = glm::normalize(vector()) * (4.0F + number(2.8F));
    ASSERT_TRUE(near(probe_limb({0, -3, 0}, {0, -7, 0}, goal)[1], goal, 1e-3F));
  }
}

TEST_P(Steps, TheSoftLimitNeverLocksALimb) {
  const auto softened = [](float depth) {
    return -probe_limb({0, -1.8F, 2.4F}, {0, -5, 0}, {0, -depth, 0})[2].y;
  };
  EXPECT_EQ(softened(6.0F), 6.0F);
  EXPECT_THAT(softened(7.0F), testing::AllOf(testing::Gt(6.86F), testing::Lt(6.97F)));
}

TEST_P(Steps, TheArmsStepLeavesNoSlopeInTheCost) {
  std::vector<EquationRow> rows(14);
  for (EquationRow& row : rows) {
    for (float& value : row) value = number();
    row[11] = 3.0F + number();
  }
  const std::array<float, 10> step = probe_equations(rows, 0.5F);
  EXPECT_GT(std::ranges::max(step), 0.05F);
  for (std::size_t i = 0; i < step.size(); ++i) {
    float jacobian = 1.5F * step[i];
    for (const EquationRow& row : rows) {
      jacobian +=
          row[11] * row[i] * std::inner_product(step.begin(), step.end(), row.begin(), row[10]);
    }
    EXPECT_NEAR(jacobian, 0.0F, 1e-4F);
  }
}

}  // namespace
}  // namespace understudy::test
