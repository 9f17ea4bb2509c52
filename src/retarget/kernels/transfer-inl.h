// The steps of forward kinematics, for the frames in the lanes. Offline and live both take them.
#if defined(UNDERSTUDY_TRANSFER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_TRANSFER_INL_H
#undef UNDERSTUDY_TRANSFER_INL_H
#else
#define UNDERSTUDY_TRANSFER_INL_H
#endif

#include "retarget/kernels/poses-inl.h"
#include "retarget/plan/transfer.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

/// `local` gives each step's translation, rotation and scale. `scales` is scratch, with room for
/// three numbers a row for each frame of a block.
template <typename Local>
HWY_INLINE void pose_lanes(const Posing& posing, const Local& local, const Poses& world,
                           float* scales) {
  for (const Posing::Step& step : posing.steps) {
    Vec scale = local.scale(step);
    if (step.parent == kNoRow) {
      world.set_translation(step.row, Quat(posing.to_model) * local.translation(step));
      world.set_rotation(step.row, Quat(posing.to_model) * local.rotation(step));
    } else {
      const Vec parent_scale = load_vec(scales + (3 * kMostLanes * step.parent));
      const Quat parent = world.rotation(step.parent);
      world.set_translation(step.row, world.translation(step.parent) +
                                          parent * (parent_scale * local.translation(step)));
      Quat rotation = local.rotation(step);
      if (HWY_UNLIKELY(any_negative(parent_scale))) {
        rotation = through_mirrors(rotation, parent_scale);
      }
      world.set_rotation(step.row, parent * rotation);
      scale = scale * parent_scale;
    }
    store(scale, scales + (3 * kMostLanes * step.row));
  }
}

HWY_INLINE Vec seated_translation(const Seat& seat, const Poses& world) {
  if (seat.parent == kNoRow) return seat.offset;
  return world.translation(seat.parent) + world.rotation(seat.parent) * Vec(seat.offset);
}

HWY_INLINE Quat seated_rotation(const Seat& seat, const Poses& world) {
  if (seat.parent == kNoRow) return seat.rotation;
  return world.rotation(seat.parent) * Quat(seat.rotation);
}

HWY_INLINE Quat term_rotation(const Transfer::Term& term, const Poses& source) {
  Quat rotation = source.rotation(term.row);
  if (term.bone_end != kNoRow) {
    const Vec bone = source.translation(term.bone_end) - source.translation(term.row);
    const Vec said = rotation * Vec(term.bone);
    // On most rigs the two directions differ only by rounding, a hundredth of a degree.
    const Vec across = cross(said, bone);
    const Real along = dot(said, bone);
    const Mask agree = dot(across, across) < 3e-8F * along * abs(along);
    if (!all(agree)) rotation = select(agree, rotation, arc(said, bone) * rotation);
  }
  return rotation * Quat(term.factor);
}

HWY_INLINE Quat mean_rotation(std::span<const Transfer::Term> terms, const Poses& source) {
  Quat sum(0.0F, glm::vec3(0.0F));
  for (const Transfer::Term& term : terms) {
    const Quat rotation = term_rotation(term, source);
    sum = terms.size() == 1
              ? rotation
              : sum + rotation * select(dot(sum, rotation) < 0.0F, -term.weight, term.weight);
  }
  return normalize(sum);
}

HWY_INLINE Vec scene_position(const SceneMap& scene, const Vec& point) {
  return Vec(scene.target_anchor) + Vec(scene.scale) * (point - Vec(scene.source_anchor));
}

/// `scale` is the target's size over the source's.
HWY_INLINE void transfer_lanes(const Transfer& transfer, const SceneMap& scene, float scale,
                               const Poses& source, const Poses& target) {
  int row = 0;
  for (const Transfer::Step& step : transfer.steps) {
    Vec position = seated_translation(step.seat, target);
    Quat rotation =
        step.terms.empty() ? seated_rotation(step.seat, target) : mean_rotation(step.terms, source);
    if (const auto& bone = step.stretch) {
      const Real now = length(source.translation(bone->to) - source.translation(bone->from));
      position = mix(target.translation(step.seat.parent), position, now / bone->length);
    }
    if (const auto& by = step.across) {
      const Quat ours = target.rotation(step.seat.parent) * Quat(by->our_unalign);
      const Quat across =
          ours * conjugate(source.rotation(by->their_parent) * Quat(by->their_unalign));
      if (by->rotates) rotation = across * rotation;
      if (by->translation != TranslationMode::None) {
        const Vec moved =
            across * (source.translation(by->their_joint) - source.translation(by->their_parent)) -
            ours * Vec(by->their_offset);
        position =
            position +
            moved * (by->translation == TranslationMode::Scaled ? scale : transfer.absolute_scale);
      }
    }
    if (step.weight < 1.0F)
      rotation = slerp(seated_rotation(step.seat, target), rotation, step.weight);
    if (const auto& root = step.root) {
      const Quat delta = source.rotation(root->source) * Quat(root->their_unalign);
      position =
          Vec(root->aligned.translation) +
          Vec(scene.scale) * (source.translation(root->source) - Vec(root->their_translation));
      rotation = (root->may_tip ? delta : yaw_of(delta)) * Quat(root->aligned.rotation);
    }
    target.set_translation(row, position);
    target.set_rotation(row++, rotation);
  }
  const int hips = transfer.rows.hips();
  Vec goal = scene_position(scene, source.hip_centre());
  if (transfer.hips_offset != glm::vec3(0.0F)) {
    goal = goal + yaw_of(target.rotation_of(hips) * Quat(transfer.hips_unalign)) *
                      Vec(transfer.hips_offset);
  }
  target.shift(hips, goal - target.hip_centre());
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
