
#include <utility>

#include "base/fail.h"
#include "rig/anatomy.h"
#include "rig/pose/pose.h"
#include "rig/shape/surface.h"

namespace understudy {

constexpr float kAnkleHeight = 0.09F;  ///< In leg lengths.

void place_on_floor(RigData& rig, std::span<const Pose> samples, bool height_is_meant) {
  const int hips = rig.mapping.node(Slot::Hips);
  const glm::vec3 centre = horizontal(hip_centre(rig.mapping, rig.reference));
  if (glm::length(centre) > 0.25F * rig.size && rig.mapping.plan == BodyPlan::Biped) {
    rig.tree.shift(rig.reference, hips, -centre);
  }
  const auto feet = feet_centre(rig.mapping, rig.reference);
  const bool has_ankles =
      feet && !is_short_limb(rig.mapping, *find_chain(rig.mapping, ChainRole::Leg, Side::Left));
  if (!has_ankles || (height_is_meant && feet->y > 0.0F && feet->y < 0.45F * rig.size)) return;
  const float height = standing_height(rig.mapping, samples).value_or(kAnkleHeight * rig.size);
  rig.tree.shift(rig.reference, hips, (height - feet->y) * kUp);
}

float floor_under(const RigData& rig, const Surfaces& surfaces) {
  float joints = INFINITY;
  for (const Chain& chain : rig.mapping.chains) {
    if (is_leg(chain)) joints = std::min(joints, rig.reference[chain.joints.back()].translation.y);
    if (chain.role == ChainRole::Leg && is_short_limb(rig.mapping, chain)) {
      joints = std::min(joints, end_of_short_limb(rig, chain).in(rig.reference).y);
    }
  }
  if (!std::isfinite(joints)) return 0.0F;
  float skin = INFINITY;
  for (const SurfacePoint& point : surfaces.feet) skin = std::min(skin, point.position.y);
  if (std::abs(skin - joints) < 0.7F * rig.size) return skin;

  const auto feet = feet_centre(rig.mapping, rig.reference);
  if (!feet || !find_leg(rig.mapping, Side::Left)) return joints;
  const float ankle = feet->y / rig.size;
  const bool stands_on_origin = ankle > 0.04F && ankle < 0.2F && joints > -0.02F * rig.size;
  return stands_on_origin ? 0.0F : std::min(feet->y - (kAnkleHeight * rig.size), joints);
}

void stand_on_origin(RigData& rig) {
  const float off = std::abs(rig.shape.floor) / rig.size;
  if (!rig.shape.from_mesh || off < 0.06F || off > 0.3F) return;
  const glm::vec3 shift = -std::exchange(rig.shape.floor, 0.0F) * kUp;
  const int hips = rig.mapping.node(Slot::Hips);
  rig.tree.shift(rig.reference, hips, shift);
  rig.tree.shift(rig.aligned, hips, shift);
  for (const int node : rig.tree.branch(hips)) rig.skin_centres[node] += shift;
  rig.notes.push_back(
      fmt::format("its soles rest {:.2g} m {} the origin, and were put level with it",
                  std::abs(shift.y) * rig.true_scale, shift.y < 0.0F ? "above" : "below"));
}

}  // namespace understudy
