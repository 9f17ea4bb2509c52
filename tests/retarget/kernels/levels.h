#pragma once
#include <random>

#include "math/simd/dispatch.h"
#include "support/support.h"

namespace understudy::test {

/// Runs its tests once for each instruction set that this processor has.
class EachLevel : public testing::TestWithParam<SimdLevel> {
 protected:
  void SetUp() override {
    limit_simd_level(GetParam());
    if (simd_level() != GetParam())
      GTEST_SKIP() << "this processor lacks " << simd_level_name(GetParam());
  }
  void TearDown() override { limit_simd_level(SimdLevel::Avx512); }

  float number(float most = 1.0F) { return std::uniform_real_distribution(-most, most)(random_); }
  glm::vec3 vector(float most = 1.0F) { return {number(most), number(most), number(most)}; }
  glm::quat rotation() { return glm::normalize(glm::quat{number(), number(), number(), number()}); }

 private:
  std::mt19937 random_{7};
};

inline std::string level_name(const testing::TestParamInfo<SimdLevel>& level) {
  return std::array{"Baseline", "Avx2", "Avx512"}[level.index];
}

#define FOR_EACH_LEVEL(Suite)                                                            \
  INSTANTIATE_TEST_SUITE_P(                                                              \
      , Suite, testing::Values(SimdLevel::Baseline, SimdLevel::Avx2, SimdLevel::Avx512), \
      level_name)

}  // namespace understudy::test
