#include "math/simd/dispatch.h"

#include <algorithm>

#if defined(_M_X64) && !defined(__GNUC__)
#include <hwy/targets.h>
#endif

namespace understudy {
namespace {

SimdLevel processor_level() {
#if defined(__x86_64__) && defined(__GNUC__)
  // Highway's own test is in a shared library that spends 5 ms on a timer whenever it is loaded.
  __builtin_cpu_init();
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi2");
  const bool avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw");
#elif defined(_M_X64)
  const bool avx2 = (hwy::SupportedTargets() & HWY_AVX2) != 0;
  const bool avx512 = (hwy::SupportedTargets() & HWY_AVX3) != 0;
#else
  const bool avx2 = false;
  const bool avx512 = false;
#endif
  if (!avx2) return SimdLevel::Baseline;
  return avx512 ? SimdLevel::Avx512 : SimdLevel::Avx2;
}

SimdLevel& level_in_use() {
  static SimdLevel level = processor_level();
  return level;
}

}  // namespace

SimdLevel simd_level() noexcept { return level_in_use(); }

void limit_simd_level(SimdLevel most) noexcept {
  level_in_use() = std::min(processor_level(), most);
}

std::string_view simd_level_name(SimdLevel level) {
  if (level == SimdLevel::Baseline) return "baseline";
  return level == SimdLevel::Avx2 ? "AVX2" : "AVX-512";
}

}  // namespace understudy
