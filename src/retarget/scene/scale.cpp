#include "retarget/kernels/tracking.h"
#include "retarget/scene/scene.h"
#include "retarget/scene/stretch.h"
#include "rig/anatomy.h"

namespace understudy {
namespace {

float legs_of(const RigData& rig) { return leg_length(rig.mapping, rig.reference); }

/// Whether it stands on straight legs with three joints each, as a person does.
bool has_plain_legs(const RigData& rig) {
  return rig.mapping.plan == BodyPlan::Biped && !rig.has_own_stance && legs_of(rig) > 0.0F &&
         std::ranges::all_of(rig.shape.feet,
                             [](const Foot& foot) { return foot.bones.size() > 2; });
}

bool has_legs(const RigData& rig) { return legs_of(rig) > 0.0F || !rig.shape.feet.empty(); }

float hip_height(const RigData& rig) {
  return hip_centre(rig.mapping, rig.reference).y - rig.shape.floor;
}

}  // namespace

float body_ratio(const Setup& setup, const Pairing& pairing, float legs_in_clip) {
  const auto& [source, target, settings] = setup;
  const bool plain = has_plain_legs(source) && has_plain_legs(target);
  if (!plain && has_legs(source) && has_legs(target) && hip_height(source) > 0.0F &&
      hip_height(target) > 0.0F) {
    return hip_height(target) / hip_height(source);
  }
  if (legs_of(source) > 0.0F && legs_of(target) > 0.0F) {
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
  // Bipeds are scaled about their ankles, so that legs at the same angles reach the floor. Legs
  // that are bent by their build, or lack joints, are scaled about the standing hips.
  const bool about_ankles = has_plain_legs(source) && has_plain_legs(target);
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

SceneMap fixed_scene(const Setup& setup, float true_ratio) {
  const auto& [source, target, settings] = setup;
  return {source.shape.floor * kUp, target.shape.floor * kUp,
          glm::vec3(true_ratio * source.true_scale / target.true_scale), true};
}

void measure_scale(const Setup& setup, const Pairing& pairing, Motion& motion) {
  const float legs = unstretched(leg_lengths(setup.source, motion.source), legs_of(setup.source));
  motion.scale = body_ratio(setup, pairing, legs);
  motion.scene = map_scene(setup, motion.scale);
}

}  // namespace understudy
