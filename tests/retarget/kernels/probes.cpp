#include "retarget/kernels/probes.h"

#include "math/simd/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "retarget/kernels/probes.cpp"
#include <hwy/foreach_target.h>

#include "math/simd/geometry-inl.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

glm::vec3 probe_angles(float y, float x) {
  const SineAndCosine both = sine_and_cosine(x);
  return plain(Vec(atan2(Real(y), x), both.sine, both.cosine));
}

std::array<glm::quat, 2> probe_rotations(const glm::vec3& from, const glm::vec3& to,
                                         const glm::quat& other, float share) {
  const Quat rotation = arc(from, to);
  return {plain(rotation), plain(slerp(rotation, other, share))};
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace understudy {

glm::vec3 probe_angles(float y, float x) { return UNDERSTUDY_KERNEL(probe_angles)(y, x); }

std::array<glm::quat, 2> probe_rotations(const glm::vec3& from, const glm::vec3& to,
                                         const glm::quat& other, float share) {
  return UNDERSTUDY_KERNEL(probe_rotations)(from, to, other, share);
}

}  // namespace understudy
#endif
