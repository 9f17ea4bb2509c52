// Which of its builds a kernel runs in. Highway compiles each for AVX-512, AVX2 and the baseline.
#pragma once
#include <cstdint>
#include <string_view>

namespace understudy {

enum class SimdLevel : std::uint8_t { Baseline, Avx2, Avx512 };

/// The best that the processor has, or less if that was asked for.
SimdLevel simd_level() noexcept;
/// For tests and benchmarks. No other thread may be in a kernel.
void limit_simd_level(SimdLevel most) noexcept;
std::string_view simd_level_name(SimdLevel level);

/// A build that was not compiled is null.
template <typename Kernel>
Kernel* chosen_kernel(Kernel* baseline, decltype(baseline) avx2, decltype(baseline) avx512) {
  const SimdLevel level = simd_level();
  if (avx512 != nullptr && level >= SimdLevel::Avx512) return avx512;
  return avx2 != nullptr && level >= SimdLevel::Avx2 ? avx2 : baseline;
}

}  // namespace understudy

#define UNDERSTUDY_KERNEL(name) \
  chosen_kernel(&HWY_STATIC_DISPATCH(name), HWY_CHOOSE_AVX2(name), HWY_CHOOSE_AVX3(name))
