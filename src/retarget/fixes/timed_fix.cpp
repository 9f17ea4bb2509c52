#include "retarget/fixes/timed_fix.h"

#include "base/fail.h"
#include "edit/clip_edits.h"
#include "retarget/scene/cycle.h"
#include "rig/joint_names.h"

namespace understudy {
namespace {

std::vector<float> weights_of_fix(const Fix& fix, const SourceClock& clock, const Motion& motion) {
  const auto [from, to] = seconds_in(fix.frames, clock.rate);
  const double start = clock.rate.seconds_at(clock.first_frame);
  const double first = (from - start) / clock.speed;
  const double last = (to - start) / clock.speed;
  const double length = motion.rate.seconds_at(motion.own.size() - 1);
  const auto outside = [&](double now) { return std::max({first - now, now - last, 0.0}); };
  // In a loop the fade goes on across the seam.
  const bool wraps = motion.loops() && first <= length && last >= 0.0;
  // With no fade, the frame nearest to the range still takes all of it.
  const double slack = 0.5 / motion.per_second();
  std::vector<float> weights(motion.frame_count());
  for (int frame = 0; frame < motion.own.size(); ++frame) {
    const double now = motion.rate.seconds_at(frame);
    double gap = outside(now);
    if (wraps) {
      gap =
          std::min({gap, length - now + std::max(first, 0.0), now + std::max(length - last, 0.0)});
    }
    float& weight = weights[motion.own.first + frame];
    if (gap < fix.fade) weight = 1.0F - smoothstep(0.0F, fix.fade, static_cast<float>(gap));
    if (gap <= slack) weight = 1.0F;
  }
  repeat_loop(weights, motion);
  return weights;
}

}  // namespace

FixedJoint find_fixed_joint(const RigData& rig, const std::string& name) {
  const auto slot = slot_from_name(name);
  const bool is_slot = slot && rig.mapping.node(*slot) != kNoNode;
  const int node = is_slot ? rig.mapping.node(*slot) : find_joint(rig.skeleton, name, "a fix");
  if (node == rig.mapping.node(Slot::Hips)) return {node, Handle::Hips};
  if (node == rig.mapping.node(Slot::Head)) return {node, Handle::Head};
  for (const Limb& limb : find_limbs(rig.mapping)) {
    if (node == limb.end) return {node, limb.is_leg ? Handle::Foot : Handle::Hand, limb};
    if (node == limb.lower) return {node, limb.is_leg ? Handle::Knee : Handle::Elbow, limb};
  }
  return {node};
}

void check_fixes(const RigData& rig, std::span<const Fix> fixes) {
  for (const Fix& fix : fixes) {
    const FixedJoint joint = find_fixed_joint(rig, fix.joint);
    if ((fix.pin != PinMode::None || fix.pose != HandPose::Source) && joint.handle != Handle::Hand)
      fail(ErrorKind::Usage, "a fix pins or poses '{}', which is no hand", fix.joint);
    if (fix.move != glm::vec3(0.0F) && joint.handle == Handle::None) {
      fail(ErrorKind::Usage,
           "a fix moves '{}', which can only be turned; hands, elbows, feet, knees, the hips and "
           "the head move",
           fix.joint);
    }
    if (fix.pin != PinMode::None && !fix.on.empty() &&
        rig.tree.carries(joint.limb.upper, find_fixed_joint(rig, fix.on).node)) {
      fail(ErrorKind::Usage, "a fix pins '{}' on '{}', which that arm carries itself", fix.joint,
           fix.on);
    }
  }
}

TimedFix::TimedFix(const RigData& rig, const Fix& stated, const SourceClock& clock,
                   const Motion& motion)
    : FixedJoint(find_fixed_joint(rig, stated.joint)),
      fix(&stated),
      turn(to_rotation_vector(glm::quat(stated.turn * kDegree))),
      weights(weights_of_fix(stated, clock, motion)) {
  const auto own = std::span(weights).subspan(motion.own.first, motion.own.size());
  first = motion.own.first + static_cast<int>(std::ranges::max_element(own) - own.begin());
  for (const Limb& leg : find_limbs(rig.mapping))
    is_on_leg = is_on_leg || (leg.is_leg && rig.tree.carries(leg.upper, node));
}

}  // namespace understudy
