#include <algorithm>
#include <optional>

#include "base/clip_check.h"
#include "base/fail.h"
#include "base/limits.h"
#include "edit/clip_edits.h"
#include "edit/edits.h"
#include "retarget/order.h"
#include "retarget/plan/plan.h"
#include "retarget/provenance.h"
#include "retarget/scene/cycle.h"
#include "retarget/scene/scene.h"
#include "retarget/scene/stretch.h"
#include "retarget/solver/ops.h"
#include "retarget/solver/short_legs.h"
#include "retarget/solver/tails.h"
#include "retarget/stretches.h"
#include "rig/anatomy.h"
#include "rig/joint_names.h"
#include "understudy/retargeter.h"

namespace understudy {
namespace {

std::vector<Curve> matching_curves(const Clip& clip, const RigData& target) {
  std::vector<Curve> curves;
  for (const std::string& shape : target.blend_shapes) {
    auto match = std::ranges::find(clip.curves, shape, &Curve::name);
    if (match == clip.curves.end()) {
      match = std::ranges::find(clip.curves, loose_name(shape),
                                [](const Curve& curve) { return loose_name(curve.name); });
    }
    if (match == clip.curves.end()) continue;
    curves.push_back({shape, match->values});
  }
  return curves;
}

/// The ops of order.h on a whole clip. They fill in `motion`, and then `result`.
struct ClipOps {
  const RetargetPlan& plan;
  const Clip& clip;
  const ClipContacts* given;
  Motion& motion;
  Retargeted& result;
  const Setup& setup = plan.setup;
  const Settings& settings = plan.settings;
  std::vector<FootPath> paths;

  /// Whether any term of the arm solver has a weight.
  [[nodiscard]] bool has_arm_terms() const {
    return settings.touch > 0.0F || settings.avoid > 0.0F || settings.floor > 0.0F ||
           plan.props.grip();
  }

  void pose_source() {
    motion.source = pose_clip(plan.transfer.source, clip, motion.scheduler);
    motion.own = {0, motion.frame_count() - 1};
    if (!settings.fk) extend_loop(setup.source, motion);
  }
  void measure_scale() { understudy::measure_scale(setup, plan.pairing, motion); }

  void find_contacts() {
    find_ground(setup.source, motion);
    if (has_arm_terms() || hand_comes_low(setup.source, motion, Side::Left) ||
        hand_comes_low(setup.source, motion, Side::Right)) {
      track_fingers(setup, plan.hands, clip, motion);
    }
    result.contacts = given != nullptr ? given->contacts : detect_contacts(setup.source, motion);
    for (Contact& contact : result.contacts) {
      // A file may have the name in another letter case.
      if (const Chain* limb = setup.source.mapping.chain(contact.limb)) contact.limb = limb->name;
    }
    adopt_contacts(setup.source, result.contacts, motion);
  }

  void transfer() { transfer_motion(plan.transfer, motion); }
  void space_arms() { understudy::space_arms(setup, plan.arms, motion); }

  void on_short_legs(decltype(stand_on_short_legs) step) {
    for (int frame = 0; frame < motion.frame_count() && !plan.short_legs.empty(); ++frame) {
      step(setup, plan.short_legs, motion.scene, motion.source[frame], motion.target[frame]);
    }
  }

  void plant_feet() {
    on_short_legs(stand_on_short_legs);
    temper_pelvis(setup, plan.feet, motion);
    paths.resize(plan.feet.size());
    each_task(static_cast<int>(paths.size()), motion.scheduler,
              [&](int foot) { paths[foot] = plan_foot(setup, plan.feet[foot], motion); });
    settle_hips(setup, paths, motion);
    calm_knees(setup, paths, motion);
    reach_feet(setup, paths, motion);
  }

  void rest_on_floor() {
    if (!motion.ground.exists || settings.floor == 0.0F ||
        (paths.empty() && plan.short_legs.empty()) || !setup.both_bipeds())
      return;
    // Knees, seat and chest each move the others, so this is repeated.
    for (int round = 0; round < 3; ++round) {
      if (round < 2) rest_upper_body(setup, motion);
      if (!rest_hips(setup, motion)) break;
      reach_feet(setup, paths, motion);
      on_short_legs(level_short_legs);
    }
  }

  void lift_tails() {
    for (const Chain* tail : plan.pairing.idle_tails) {
      for (int frame = 0; frame < motion.frame_count() && motion.ground.exists; ++frame)
        lift_tail(setup, *tail, motion.target[frame]);
    }
  }

  void pull_hands() { understudy::pull_hands(setup, plan.arms, motion); }
  void solve_arms() {
    if (has_arm_terms()) understudy::solve_arms(setup, plan.arms, plan.props.grip(), motion);
  }

  void attach_props() {
    crop_to_own(motion);
    plan.props.attach(motion);
  }

  void move_root() {
    result.loops = ends_as_it_starts(setup.source, clip);
    if (result.loops && settings.loop != LoopMode::Keep) seal_loop(setup.target, motion);
    apply_root_motion(setup, plan.pairing, motion, result);
  }

  void bake() {
    result.clip = {renamed(clip.name, settings), clip.rate, motion.frame_count()};
    result.clip.tracks = bake_tracks(setup, plan.pairing, plan.bake, clip, motion);
    motion.target = {};
  }
};

void check_size(const Setup& setup, const Clip& clip, const ClipContacts* given) {
  // Two keys on one joint can ask for a day of frames, and each frame is held as two whole poses.
  constexpr Limit kPoses{"frames times nodes of both skeletons", 200'000'000};
  kPoses.check(static_cast<double>(clip.frame_count) *
               (setup.source.skeleton.size() + setup.target.skeleton.size()));
  if (given != nullptr && given->rate != clip.rate) {
    fail(ErrorKind::Usage, "the contacts are for {:.4g} fps, but the result has {:.4g}",
         given->rate.per_second(), clip.rate.per_second());
  }
}

/// Whether the source has fingers, and leaves them all straight throughout.
bool has_idle_fingers(const RigData& source, const Clip& clip) {
  constexpr float kStraight = 12.0F * kDegree;
  const Chain* index = source.mapping.chain("leftIndex");
  if (index == nullptr || clip.frame_count < 3 || moves_fingers(source, clip)) return false;
  const Pose pose = source.model_pose(clip, 0);
  return std::ranges::all_of(source.mapping.chains, [&](const Chain& chain) {
    if (chain.role != ChainRole::Finger || chain.name.ends_with("Thumb")) return true;
    return angle_between(source.delta_of(pose, chain.joints.front()),
                         source.delta_of(pose, chain.joints.back())) < kStraight &&
           angle_between(source.delta_of(pose, chain.base),
                         source.delta_of(pose, chain.joints.front())) < 2.0F * kStraight;
  });
}

ClipTraits traits_of(const RetargetPlan& plan, const Clip& clip) {
  return {find_stretches(plan.setup.source, clip),
          !plan.pairing.same_skeleton && has_idle_fingers(plan.setup.source, clip)};
}

/// The whole way of a clip: edit the source, run the ops, reduce the keys.
Retargeted retarget_by(const RetargetPlan& usual, const Clip& original, const ClipContacts* given,
                       const Scheduler& scheduler) {
  check_clip(original, usual.setup.source.skeleton);
  Retargeted result;
  edit_source(usual.setup, original, result);
  const Clip& clip = result.edited_source ? *result.edited_source : original;
  check_size(usual.setup, clip, given);

  std::optional<RetargetPlan> special;
  if (ClipTraits traits = traits_of(usual, clip); traits.any()) {
    special.emplace(usual.source_rig, usual.target_rig, usual.settings, std::move(traits));
  }
  const RetargetPlan& plan = special ? *special : usual;
  const Setup& setup = plan.setup;
  const Pairing& pairing = plan.pairing;
  const auto& [source, target, settings] = setup;
  Motion motion{clip.rate, clip.frame_count > kStretchFrames ? scheduler : Scheduler()};
  if (clip.stepped) {
    // A foot that jumps from pose to pose would seem planted in all of them.
    const std::vector<int> steps = step_frames(clip);
    run_ops(settings, ClipOps{plan, with_inbetweens(clip, steps), given, motion, result});
    hold_steps(result.clip, steps);
    hold_steps(result.removed_travel, steps);
  } else {
    run_ops(settings, ClipOps{plan, clip, given, motion, result});
  }
  carry_scales(setup, pairing, clip, result.clip);
  result.clip.provenance = provenance_text(original, settings);
  if (const int node = first_unsound_track(result.clip); node != kNoNode) {
    fail(ErrorKind::Unusable,
         "the motion of '{}' overflows, since a position or scale in the clip or the character is "
         "far out of proportion; correct that and export it again",
         target.skeleton.nodes[node].name);
  }
  if (settings.reduce_keys && !clip.stepped)
    reduce_keys(setup, pairing, result.contacts, result.clip);
  if (settings.same_names) result.clip.curves = matching_curves(clip, target);
  result.scale = motion.scale * target.true_scale / source.true_scale;
  result.unused_joints = unused_joints(setup, pairing, clip);
  const bool has_fingers = find_chain(target.mapping, ChainRole::Finger, Side::Left) != nullptr;
  if (settings.fingers && has_fingers && clip.frame_count > 2 && !moves_fingers(source, clip)) {
    result.notes.emplace_back("the source has no finger motion, so the fingers hold still");
  }
  if (!settings.fk && !plan.feet.empty() && !motion.ground.exists) {
    result.notes.emplace_back("it never meets a floor, so nothing was planted");
  }
  if (const float step = glm::length(motion.scene.scale * motion.ground.step); step > 0.0F) {
    result.notes.push_back(fmt::format("it stays in place; its feet hold at a speed of {:.3g} m/s",
                                       step * motion.per_second() * target.true_scale));
  }
  return result;
}

}  // namespace

Retargeter::Retargeter(const Rig& source, const Rig& target, const Settings& settings)
    : plan_(std::make_shared<RetargetPlan>(source, target, settings)) {}

const std::vector<std::string>& Retargeter::notes() const { return plan_->pairing.notes; }

Retargeted Retargeter::retarget(const Clip& clip, const Scheduler& scheduler) const {
  return retarget_by(*plan_, clip, nullptr, scheduler);
}

Retargeted Retargeter::retarget(const Clip& clip, const ClipContacts& contacts,
                                const Scheduler& scheduler) const {
  return retarget_by(*plan_, clip, &contacts, scheduler);
}

}  // namespace understudy
