#include "math/simd/dispatch.h"

#include <algorithm>
#include <array>

#if defined(__x86_64__) && defined(__GNUC__)
#include <cpuid.h>
#elif defined(_M_X64)
#include <hwy/targets.h>
#endif

namespace understudy {
namespace {

SimdLevel processor_level() {
#if defined(__x86_64__) && defined(__GNUC__)
  // Highway's own test is in a shared library that spends 5 ms on a timer whenever it is loaded.
  const auto has = [](unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; };
  std::array<unsigned, 4> basic{};
  std::array<unsigned, 4> more{};
  __get_cpuid(1, basic.data(), &basic[1], &basic[2], &basic[3]);
  __get_cpuid_count(7, 0, more.data(), &more[1], &more[2], &more[3]);
  unsigned saved = 0;  // The registers that the system keeps for each thread.
  if (has(basic[2], bit_OSXSAVE)) __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
  constexpr unsigned kYmm = 0x06;
  constexpr unsigned kZmm = 0xE6;
  const bool avx2 = has(saved, kYmm) && has(basic[2], bit_FMA) && has(more[1], bit_AVX2 | bit_BMI2);
  const bool avx512 = has(saved, kZmm) && has(more[1], bit_AVX512VL | bit_AVX512DQ | bit_AVX512BW);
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
