#include "math/statistics.h"
#include "retarget/kernels/tracking.h"
#include "retarget/scene/scene.h"
#include "rig/anatomy.h"

namespace understudy {
namespace {

float legs_of(const RigData& rig) { return leg_length(rig.mapping, rig.reference); }

bool both_have_legs(const Setup& setup) {
  return legs_of(setup.source) > 0.0F && legs_of(setup.target) > 0.0F;
}

float hip_height(const RigData& rig) {
  return hip_centre(rig.mapping, rig.reference).y - rig.shape.floor;
}

}  // namespace

float body_ratio(const Setup& setup, const Pairing& pairing, float legs_in_clip) {
  const auto& [source, target, settings] = setup;
  if (both_have_legs(setup)) {
    if (!setup.both_bipeds() && hip_height(source) > 0.0F && hip_height(target) > 0.0F) {
      return hip_height(target) / hip_height(source);
    }
    return legs_of(target) /
           (legs_in_clip > 0.0F && !pairing.same_skeleton ? legs_in_clip : legs_of(source));
  }
  const float source_torso = torso_length(source.mapping, source.reference);
  const float target_torso = torso_length(target.mapping, target.reference);
  return source_torso > 0.0F && target_torso > 0.0F ? target_torso / source_torso
                                                    : source.true_scale / target.true_scale;
}

SceneMap map_scene(const Setup& setup, float ratio) {
  const auto& [source, target, settings] = setup;
  // Bipeds are scaled about their ankles, so that legs at the same angles reach the floor. An
  // animal's legs are bent by its build, so it is scaled about its standing hips.
  const bool about_ankles = both_have_legs(setup) && setup.both_bipeds();
  const auto anchor = [about_ankles](const RigData& rig) {
    glm::vec3 point = hip_centre(rig.mapping, rig.reference);
    if (about_ankles) point.y = feet_centre(rig.mapping, rig.reference)->y;
    return point;
  };
  const HipSettings& hips = settings.hips;
  const float across = hips.horizontal_scale * (settings.fk ? 1.0F : settings.stride);
  SceneMap scene{anchor(source), anchor(target),
                 ratio * glm::vec3(across, hips.vertical_scale, across)};
  // The vertical scale leaves a standing body as it is.
  const float standing =
      hip_centre(target.mapping, target.aligned).y -
      (about_ankles ? feet_centre(target.mapping, target.aligned)->y : scene.target_anchor.y);
  scene.target_anchor.y += (1.0F - hips.vertical_scale) * standing;
  return scene;
}

void measure_scale(const Setup& setup, const Pairing& pairing, Motion& motion) {
  motion.scale = body_ratio(setup, pairing, median(leg_lengths(setup.source, motion.source)));
  motion.scene = map_scene(setup, motion.scale);
}

}  // namespace understudy
