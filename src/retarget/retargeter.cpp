#include "edit/clip_edits.h"
#include "edit/edits.h"
#include "retarget/clip_run.h"
#include "retarget/face/clip_face.h"
#include "retarget/order.h"
#include "retarget/provenance.h"

namespace understudy {

namespace {

/// The body gets no keys, so that the result can be laid over any other clip.
Retargeted retarget_face(const RetargetPlan& plan, const Clip& original) {
  const auto& [source, target, settings] = plan.setup;
  check_clip(original, source.skeleton);
  Retargeted result{.floor = {.exists = false}, .is_face_alone = true};
  edit_source(plan.setup, original, result);
  Clip clip = result.edited_source.value_or(original);
  clip.curves = with_head_curves(source, clip, clip.curves);
  result.clip = {renamed(clip.name, settings), clip.rate, clip.frame_count,
                 std::vector<Track>(target.skeleton.nodes.size())};
  result.clip.provenance = provenance_text(original, settings);
  transfer_face(plan.setup, false, clip, result);
  if (result.clip.curves.empty() && std::ranges::all_of(result.clip.tracks, &Track::empty)) {
    result.notes.emplace_back("it moves only a face, and nothing of this character follows it");
  }
  return result;
}

Retargeted retarget_by(const RetargetPlan& plan, const Clip& clip, const ClipContacts* given,
                       const Scheduler& scheduler) {
  if (is_face_take(plan.setup.source, clip)) return retarget_face(plan, clip);
  ClipRun run(plan, clip, given, scheduler);
  run_ops(plan.settings, run);
  return run.finish();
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
