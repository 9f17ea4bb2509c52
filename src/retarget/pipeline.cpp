#include <algorithm>

#include "base/clip_check.h"
#include "base/fail.h"
#include "base/limits.h"
#include "edit/clip_edits.h"
#include "edit/key_reduction.h"
#include "edit/root_motion.h"
#include "edit/source_edits.h"
#include "retarget/provenance.h"
#include "retarget/scene/cycle.h"
#include "retarget/scene/source_survey.h"
#include "retarget/solve.h"
#include "retarget/solver/tracks.h"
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

Retargeted retarget_by(const RetargetPlan& plan, const Clip& original, const ClipContacts* given,
                       int threads) {
  const Setup& setup = plan.setup;
  const Settings& settings = plan.settings;
  const Pairing& pairing = plan.pairing;
  const RigData& source = setup.source;
  const RigData& target = setup.target;
  check_clip(original, source.skeleton);
  Retargeted result;
  edit_source(setup, original, result);
  const Clip& clip = result.edited_source ? *result.edited_source : original;
  // Two keys on one joint can ask for a day of frames, and each frame is held as two whole poses.
  constexpr Limit kPoses{"frames times nodes of both skeletons", 200'000'000};
  kPoses.check(static_cast<double>(clip.frame_count) *
               (source.skeleton.size() + target.skeleton.size()));
  if (given != nullptr && given->rate != clip.rate) {
    fail(ErrorKind::Usage, "the contacts are for {:.4g} fps, but the result has {:.4g}",
         given->rate.per_second(), clip.rate.per_second());
  }

  Motion motion{.rate = clip.rate, .threads = clip.frame_count > kStretchFrames ? threads : 1};
  result.contacts = solve_motion(plan, clip, given, motion);
  result.loops = ends_as_it_starts(source, clip);
  if (result.loops && settings.loop != LoopMode::Keep) seal_loop(target, motion);
  apply_root_motion(setup, pairing, motion, result);

  result.clip = {renamed(clip.name, settings), clip.rate, motion.frame_count()};
  result.clip.provenance = provenance_text(original, settings);
  result.clip.tracks = bake_tracks(setup, pairing, plan.bake, clip, motion);
  motion.target = {};
  if (const int node = first_unsound_track(result.clip); node != kNoNode) {
    fail(ErrorKind::Unusable,
         "the motion of '{}' overflows, since a position or scale in the clip or the character is "
         "far out of proportion; correct that and export it again",
         target.skeleton.nodes[node].name);
  }
  if (settings.reduce_keys) reduce_keys(setup, pairing, result.contacts, result.clip);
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

Retargeted Retargeter::retarget(const Clip& clip, int threads) const {
  return retarget_by(*plan_, clip, nullptr, threads);
}

Retargeted Retargeter::retarget(const Clip& clip, const ClipContacts& contacts, int threads) const {
  return retarget_by(*plan_, clip, &contacts, threads);
}

}  // namespace understudy
