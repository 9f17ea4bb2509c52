#include "retarget/plan.h"

#include "core/fail.h"
#include "retarget/settings_json.h"

namespace understudy {
namespace {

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

RetargetPlan::RetargetPlan(Rig source, Rig target, const Settings& chosen)
    : source_rig(std::move(source)),
      target_rig(std::move(target)),
      settings(checked(source_rig, target_rig, chosen)) {}

}  // namespace understudy
