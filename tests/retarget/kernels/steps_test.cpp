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

}  // namespace
}  // namespace understudy::test
