#include "retarget/plan/plan.h"

#include "base/fail.h"
#include "base/text.h"
#include "retarget/fixes/timed_fix.h"
#include "rig/rig_data.h"
#include "rig/shape/loose_skin.h"

namespace understudy {
namespace {

void check_pose(const Rig& rig, const std::string& wanted) {
  if (wanted.empty() || lower_case(wanted) == lower_case(RigData::of(rig).spec.pose)) return;
  fail(ErrorKind::Usage, "the settings ask for reference pose '{}'; make the Rig with it", wanted);
}

/// Nothing can be keyed below a collapsed node, as there is no way back from the world to its
/// space.
void check_scales(const RigData& rig) {
  const std::vector<Node>& nodes = rig.skeleton.nodes;
  for (int node = rig.mapping.node(Slot::Hips); node != kNoNode; node = nodes[node].parent) {
    const glm::vec3& scale = nodes[node].rest.scale;
    if (scale.x != 0.0F && scale.y != 0.0F && scale.z != 0.0F) continue;
    fail(ErrorKind::Unusable,
         "the character's node '{}' has a scale of zero; set it to 1 and export it again",
         nodes[node].name);
  }
}

Settings checked(const Rig& source, const Rig& target, Settings settings) {
  check_settings(settings);
  check_pose(source, settings.source_pose);
  check_pose(target, settings.target_pose);
  check_scales(RigData::of(target));
  check_fixes(RigData::of(target), settings.fixes);
  for (ChainPair& pair : settings.chains) {
    // The user may have typed the name in another letter case.
    if (const Chain* chain = target.mapping().chain(pair.target)) pair.target = chain->name;
  }
  return settings;
}

}  // namespace

RetargetPlan::RetargetPlan(Rig source, Rig target, const Settings& chosen, ClipTraits of_clip)
    : source_rig(std::move(source)),
      target_rig(with_skin_on_hips(std::move(target), chosen.root.motion == RootMotion::Extract)),
      settings(checked(source_rig, target_rig, chosen)),
      traits(std::move(of_clip)) {}

}  // namespace understudy
