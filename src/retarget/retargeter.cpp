#include "understudy/retargeter.h"

#include <algorithm>

#include "core/clip_check.h"
#include "core/fail.h"
#include "retarget/arm_solver.h"
#include "retarget/bake.h"
#include "retarget/clip_edits.h"
#include "retarget/contact_detection.h"
#include "retarget/cycle.h"
#include "retarget/ground.h"
#include "retarget/key_reduction.h"
#include "retarget/legs.h"
#include "retarget/props.h"
#include "retarget/resting.h"
#include "retarget/root_motion.h"
#include "retarget/settings_json.h"
#include "retarget/source_edits.h"
#include "retarget/source_survey.h"
#include "retarget/stage_clip.h"
#include "retarget/transfer.h"
#include "retarget/twist.h"
#include "rig/anatomy.h"
#include "rig/joint_names.h"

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

void check_pose(const Rig& rig, const std::string& wanted) {
  if (wanted.empty() || wanted == rig.data().spec.pose) return;
  fail(ErrorKind::Usage, "the settings ask for reference pose '{}'; make the Rig with it", wanted);
}

Settings checked(const Rig& source, const Rig& target, const Settings& settings) {
  check_settings(settings);
  check_pose(source, settings.source_pose);
  check_pose(target, settings.target_pose);
  return settings;
}

}  // namespace

struct Retargeter::Plan {
  Plan(Rig source, Rig target, Settings chosen)
      : source_rig(std::move(source)), target_rig(std::move(target)), settings(std::move(chosen)) {}

  /// The ops, in their order. Returns the contacts: `given`, or else those that it finds.
  std::vector<Contact> solve(Motion& motion, const ClipContacts* given) const {
    std::vector<Contact> contacts;
    motion.own = {0, motion.frame_count() - 1};
    if (!settings.fk) {
      extend_loop(setup.source, motion);
      find_ground(setup.source, motion);
      contacts = given != nullptr ? given->contacts : detect_contacts(setup.source, motion);
      adopt_contacts(setup.source, contacts, motion);
    }
    transfer.run(motion);
    space_arms(setup, arms, motion);
    if (!settings.fk) {
      put_on_ground(motion);
      place_arms(motion);
    }
    crop_to_own(motion);
    twist.run(motion);
    snap_followers(setup.target, motion);
    props.place(motion);
    return contacts;
  }

  void put_on_ground(Motion& motion) const {
    temper_pelvis(setup, feet, motion);
    std::vector<FootPath> paths;
    paths.reserve(feet.size());
    for (const FootPair& pair : feet) paths.push_back(plan_foot(setup, pair, motion));
    settle_hips(setup, paths, motion);
    calm_knees(setup, paths, motion);
    reach_feet(setup, paths, motion);
    if (!motion.ground.exists || settings.floor == 0.0F || paths.empty()) return;
    if (setup.source.mapping.plan != BodyPlan::Biped ||
        setup.target.mapping.plan != BodyPlan::Biped)
      return;
    // Knees, seat and chest each move the others, so they settle in turns.
    for (int round = 0; round < 3; ++round) {
      if (round < 2) rest_upper_body(setup, motion);
      if (!rest_hips(setup, motion)) break;
      reach_feet(setup, paths, motion);
    }
  }

  void place_arms(Motion& motion) const {
    pull_hands(setup, arms, motion);
    Links links(motion.source.size());
    link_hands_together(setup, arms, motion, links);
    link_hands_to_body(setup, arms, motion, links);
    link_hands_to_floor(setup, arms, motion, links);
    props.link_grips(motion, links);
    solve_arms(setup, arms, links, motion);
  }

  [[nodiscard]] Retargeted retarget(const Clip& original, const ClipContacts* given) const;

  Rig source_rig;
  Rig target_rig;
  Settings settings;
  Setup setup{source_rig.data(), target_rig.data(), settings};
  Pairing pairing = pair_rigs(setup);
  std::vector<ArmPair> arms = pair_arms(setup, pairing);
  std::vector<FootPair> feet = pair_feet(setup, pairing);
  Props props{setup, arms};
  Transfer transfer{setup, pairing};
  Twist twist{setup, pairing};
};

Retargeter::Retargeter(const Rig& source, const Rig& target, const Settings& settings)
    : plan_(std::make_shared<Plan>(source, target, checked(source, target, settings))) {}

const std::vector<std::string>& Retargeter::notes() const { return plan_->pairing.notes; }

Retargeted Retargeter::retarget(const Clip& clip) const { return plan_->retarget(clip, nullptr); }

Retargeted Retargeter::retarget(const Clip& clip, const ClipContacts& contacts) const {
  return plan_->retarget(clip, &contacts);
}

Retargeted Retargeter::Plan::retarget(const Clip& original, const ClipContacts* given) const {
  const RigData& source = setup.source;
  const RigData& target = setup.target;
  check_clip(original, source.skeleton);
  Retargeted result;
  edit_source(setup, original, result);
  const Clip& clip = result.edited_source ? *result.edited_source : original;
  if (given != nullptr && given->rate != clip.rate) {
    fail(ErrorKind::Usage, "the contacts are for {:.4g} fps, but the result has {:.4g}",
         given->rate.per_second(), clip.rate.per_second());
  }

  Motion motion{.rate = clip.rate, .source = stage_poses(source, clip)};
  result.contacts = solve(motion, given);
  result.loops = ends_as_it_starts(source, clip);
  if (result.loops && settings.loop != LoopMode::Keep) seal_loop(target, motion);
  apply_root_motion(setup, pairing, motion, result);

  result.clip = {renamed(clip.name, settings), clip.rate, motion.frame_count(),
                 bake_tracks(target, pairing, motion)};
  if (settings.reduce_keys) reduce_keys(setup, pairing, result.contacts, result.clip);
  if (settings.same_names) result.clip.curves = matching_curves(clip, target);
  result.scale = motion.scale * target.true_scale / source.true_scale;
  result.unused_joints = unused_joints(setup, pairing, clip);
  const bool has_fingers = find_chain(target.mapping, ChainRole::Finger, Side::Left) != nullptr;
  if (settings.fingers && has_fingers && clip.frame_count > 2 && !moves_fingers(source, clip)) {
    result.notes.emplace_back("the source has no finger motion, so the fingers hold still");
  }
  if (!settings.fk && !feet.empty() && !motion.ground.exists) {
    result.notes.emplace_back("it never meets a floor, so nothing was planted");
  }
  if (const float step = glm::length(motion.scene.scale * motion.ground.step); step > 0.0F) {
    result.notes.push_back(fmt::format("it stays in place; its feet hold at a speed of {:.3g} m/s",
                                       step * motion.per_second() * target.true_scale));
  }
  return result;
}

}  // namespace understudy
