#include "retarget/kernels/probes.h"

#include "math/simd/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "retarget/kernels/probes.cpp"
#include <hwy/foreach_target.h>

#include "retarget/kernels/limb-inl.h"
#include "retarget/kernels/shape-inl.h"
#include "retarget/solver/arm_equations-inl.h"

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

HullAnswers probe_hull(const Hull& hull, const glm::vec3& point) {
  return {plain(box_distance(hull, point)), plain(hull_distance(hull, point)),
          plain(hull_normal(hull, point)), plain(hull_surface_along(hull, point))};
}

std::array<glm::vec3, 3> probe_limb(const glm::vec3& middle, const glm::vec3& end,
                                    const glm::vec3& goal) {
  LimbPose limb;
  limb.root = glm::vec3(0.0F);
  limb.middle = middle;
  limb.end = end;
  limb.hinge = kLeft;
  const LimbRotations rotations = solve_two_bone(limb, goal);
  const Vec bent = rotations.upper * limb.middle;
  return {plain(bent), plain(bent + rotations.upper * rotations.lower * (limb.end - limb.middle)),
          plain(limb.softened(goal))};
}

std::array<float, 10> probe_equations(std::span<const EquationRow> rows, float damping) {
  ArmAngles zero;
  for (Real& rotation : zero) rotation = 0.0F;
  ArmEquations equations;
  equations.reset(zero, zero, 1.0F);
  for (const EquationRow& row : rows) {
    std::array<Jacobian, 2> jacobians;
    for (int i = 0; i < kUnknowns; ++i) jacobians[i / kArmUnknowns][i % kArmUnknowns] = row[i];
    equations.add(jacobians, row[10], row[11]);
  }
  const ArmAngles step = equations.solve(damping);
  std::array<float, 10> result{};
  for (int i = 0; i < kUnknowns; ++i) result[i] = plain(step[i]);
  return result;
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

HullAnswers probe_hull(const Hull& hull, const glm::vec3& point) {
  return UNDERSTUDY_KERNEL(probe_hull)(hull, point);
}

std::array<glm::vec3, 3> probe_limb(const glm::vec3& middle, const glm::vec3& end,
                                    const glm::vec3& goal) {
  return UNDERSTUDY_KERNEL(probe_limb)(middle, end, goal);
}

std::array<float, 10> probe_equations(std::span<const EquationRow> rows, float damping) {
  return UNDERSTUDY_KERNEL(probe_equations)(rows, damping);
}

}  // namespace understudy
#endif
