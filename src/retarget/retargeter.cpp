#include "retarget/clip_run.h"
#include "retarget/order.h"

namespace understudy {

namespace {

Retargeted retarget_by(const RetargetPlan& plan, const Clip& clip, const ClipContacts* given,
                       const Scheduler& scheduler) {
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
