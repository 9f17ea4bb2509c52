// Comes before Highway's own headers, and says which instruction sets it compiles for.
#pragma once

#if defined(__x86_64__) || defined(_M_X64)
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_EMU128 | HWY_SCALAR))
#else
// A vector of no fixed size cannot be a member of a struct.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#define HWY_COMPILE_ONLY_STATIC
#endif

#include "math/simd/dispatch.h"
