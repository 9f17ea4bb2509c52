#include "retarget/clip_run.h"

#include <algorithm>

#include "base/clip_check.h"
#include "base/fail.h"
#include "base/limits.h"
#include "edit/clip_edits.h"
#include "edit/edits.h"
#include "retarget/face/clip_face.h"
#include "retarget/goals/controls.h"
#include "retarget/goals/scenery.h"
#include "retarget/ops.h"
#include "retarget/provenance.h"
#include "retarget/scene/cycle.h"
#include "retarget/scene/stretch.h"
#include "retarget/solver/trajectory.h"
#include "retarget/stretches.h"
#include "rig/anatomy.h"

namespace understudy {

namespace {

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

const Clip* checked(const Clip* clip, const RigData& source) {
  check_clip(*clip, source.skeleton);
  return clip;
}

}  // namespace

ClipRun::ClipRun(const RetargetPlan& usual, const Clip& original, const ClipContacts* given,
                 const Scheduler& scheduler)
    : original_(*checked(&original, usual.setup.source)),
      given_(given),
      footing_(edit_source(usual.setup, original, result_)),
      plan_(*choose_plan(usual)),
      steps_(edited().stepped ? step_frames(edited()) : std::vector<int>()),
      inbetweens_(edited().stepped ? std::optional(with_inbetweens(edited(), steps_))
                                   : std::nullopt),
      clip_(inbetweens_ ? *inbetweens_ : edited()),
      motion_{clip_.rate, clip_.frame_count > kStretchFrames ? scheduler : Scheduler()} {}

const RetargetPlan* ClipRun::choose_plan(const RetargetPlan& usual) {
  check_size(usual.setup, edited(), given_);
  ClipTraits traits = traits_of(usual, edited());
  if (!traits.any()) return &usual;
  return &special_.emplace(usual.source_rig, usual.target_rig, usual.settings, std::move(traits));
}

void ClipRun::pose_source(float turn) {
  motion_.source = pose_clip(plan_.transfer.source, clip_, motion_.scheduler);
  motion_.own = {0, motion_.frame_count() - 1};
  if (turn != 0.0F) {
    for (int frame = 0; frame < motion_.frame_count(); ++frame)
      motion_.source[frame].copy(motion_.source[frame], {.rotation = glm::angleAxis(turn, kUp)});
    if (footing_) footing_->ground.step = glm::angleAxis(turn, kUp) * footing_->ground.step;
  }
  if (!settings_.fk) extend_loop(setup_.source, motion_);
}

void ClipRun::measure_scale() {
  understudy::measure_scale(setup_, plan_.pairing, motion_);
  if (settings_.world) motion_.scene = fixed_scene(setup_, 1.0F);
}

void ClipRun::find_scene() {
  const RigData& source = setup_.source;
  if (footing_) {
    stand_on(source, footing_->ground, motion_);
  } else {
    footing_ = find_footing(source, motion_);
  }
  const float per_second = source.true_scale * motion_.per_second();
  Ground& ground = motion_.ground;
  result_.floor = {ground.exists, {ground.step.x * per_second, ground.step.z * per_second}};
  if (given_ != nullptr && given_->floor && *given_->floor != result_.floor) {
    result_.floor = *given_->floor;
    ground.exists = result_.floor.exists;
    ground.step =
        glm::vec3(result_.floor.velocity[0], 0.0F, result_.floor.velocity[1]) / per_second;
  }
  result_.contacts = given_ != nullptr ? given_->contacts : footing_->contacts;
  for (Contact& contact : result_.contacts) {
    // A file may have the name in another letter case.
    if (const Chain* limb = source.mapping.chain(contact.limb)) contact.limb = limb->name;
  }
  adopt_contacts(source, result_.contacts, motion_);
  track_fingers(setup_, plan_.hands, clip_, motion_);
  result_.touches =
      given_ != nullptr && given_->touches ? *given_->touches : detect_touches(source, motion_);
  check_touches(result_.touches, motion_);
}

void ClipRun::transfer() {
  transfer_motion(plan_.transfer, motion_);
  if (motion_.scene.is_fixed) stand_in_scenery(setup_, result_.touches, motion_);
}

void ClipRun::space_arms() {
  for (int frame = 0; frame < motion_.frame_count() && settings_.arm_spacing != 0.0F; ++frame)
    understudy::space_arms(plan_.solver, motion_.target[frame]);
}

void ClipRun::apply_fixes() {
  if (settings_.fixes.empty()) return;
  const SourceClock clock{original_.rate, result_.first_frame, settings_.speed};
  fixer_.emplace(plan_, clock, motion_).shape_body();
  if (settings_.fk) fixer_->shape_legs({});
}

void ClipRun::solve(const MorePins& more_pins) {
  const ClipGoals goals(plan_.solver, result_.touches, plan_.props.grip(), more_pins,
                        fixer_ ? &*fixer_ : nullptr, motion_);
  solve_trajectory(plan_.solver, [&](int frame) { return goals.at(frame); }, goals.loop(), motion_);
  open_hands_ = {goals.on_floor(Side::Left), goals.on_floor(Side::Right)};
}

void ClipRun::attach_props() {
  crop_to_own(motion_);
  plan_.props.attach(motion_);
}

void ClipRun::move_root() {
  result_.loops = ends_as_it_starts(setup_.source, clip_);
  if (result_.loops && settings_.loop != LoopMode::Keep) seal_loop(setup_.target, motion_);
  apply_root_motion(setup_, plan_.pairing, motion_, result_);
}

void ClipRun::bake() {
  result_.clip = {renamed(clip_.name, settings_), clip_.rate, motion_.frame_count()};
  result_.clip.tracks = bake_tracks(setup_, plan_.pairing, plan_.bake, clip_, motion_);
  motion_.target = {};
  for (const Side side : kSides)
    open_hand(setup_, plan_.pairing, side, open_hands_[index_of(side)], result_.clip.tracks);
  if (fixer_) fixer_->shape_tracks(TurnStage::Tracks, result_.clip.tracks);
}

Retargeted ClipRun::finish() {
  const auto& [source, target, settings] = setup_;
  const Clip& clip = edited();
  Retargeted& result = result_;
  if (clip.stepped) {
    hold_steps(result.clip, steps_);
    hold_steps(result.removed_travel, steps_);
  }
  carry_scales(setup_, plan_.pairing, clip, result.clip);
  result.in_fixed_scene = motion_.scene.is_fixed;
  Settings edits = settings;
  edits.world = result.in_fixed_scene;
  result.clip.provenance = provenance_text(original_, edits);
  if (const int node = first_unsound_track(result.clip); node != kNoNode) {
    fail(ErrorKind::Unusable,
         "the motion of '{}' overflows, since a position or scale in the clip or the character is "
         "far out of proportion; correct that and export it again",
         target.skeleton.nodes[node].name);
  }
  if (settings.reduce_keys && !clip.stepped)
    reduce_keys(setup_, plan_.pairing, result.contacts, result.clip);
  result.scale = motion_.scale * target.true_scale / source.true_scale;
  result.unused_joints = unused_joints(setup_, plan_.pairing, clip);
  transfer_face(setup_, plan_.pairing.same_skeleton, clip, result);
  if (fixer_) fixer_->shape_tracks(TurnStage::Face, result.clip.tracks);
  add_notes();
  return std::move(result);
}

void ClipRun::add_notes() {
  const auto& [source, target, settings] = setup_;
  const bool has_fingers = find_chain(target.mapping, ChainRole::Finger, Side::Left) != nullptr;
  if (settings.fingers && has_fingers && clip_.frame_count > 2 && !moves_fingers(source, clip_)) {
    result_.notes.emplace_back("the source has no finger motion, so the fingers hold still");
  }
  if (!settings.fk && !plan_.solver.feet.empty() && !motion_.ground.exists) {
    result_.notes.emplace_back("it never meets a floor, so nothing was planted");
  }
  if (const float step = glm::length(motion_.scene.scale * motion_.ground.step); step > 0.0F) {
    result_.notes.push_back(fmt::format("it stays in place; its feet hold at a speed of {:.3g} m/s",
                                        step * motion_.per_second() * target.true_scale));
  }
}

}  // namespace understudy
