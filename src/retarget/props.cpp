#include "retarget/props.h"

#include "core/euler.h"
#include "core/fail.h"
#include "rig/joint_names.h"

namespace understudy {

Props::Props(const Setup& setup, std::span<const ArmPair> arms) : setup_(setup), arms_(arms) {
  for (const PropPin& pin : setup.settings.props) {
    const int target = find_joint(setup.target.skeleton, pin.target, "a prop's target");
    if (std::ssize(arms) < (pin.two_handed ? 2 : 1)) {
      fail(ErrorKind::Usage, "the prop '{}' needs mapped arms on both rigs", pin.target);
    }
    for (const ArmPair& arm : arms) {
      if (!setup.target.tree.carries(target, arm.target.end)) continue;
      fail(ErrorKind::Usage, "'{}' is a part of the body, and cannot be a prop", pin.target);
    }
    props_.push_back({&pin, target,
                      find_joint(setup.source.skeleton, pin.source, "a prop's source"),
                      pin.scale * setup.source.true_scale / setup.target.true_scale});
  }
}

/// The hand that carries the source's prop, or else the one that stays nearest to it.
Side Props::holder(const Prop& prop, const Motion& motion) const {
  const auto remoteness = [&](const ArmPair& arm) {
    double sum = 0.0;
    if (setup_.source.tree.carries(arm.source.end, prop.source)) return sum;
    for (const Pose& world : motion.source) {
      sum += glm::length(offset_between(world, arm.source.end, prop.source));
    }
    return sum;
  };
  return std::ranges::min(arms_, {}, remoteness).source.side;
}

void Props::link_grips(const Motion& motion, Links& links) const {
  const auto& [source_left, source_right] = setup_.source.shape.arms;
  const auto& [target_left, target_right] = setup_.target.shape.arms;
  for (const Prop& prop : props_) {
    for (int frame = 0; prop.pin->two_handed && frame < motion.frame_count(); ++frame) {
      const Pose& from = motion.source[frame];
      const Pose& to = motion.target[frame];
      links[frame] = {
          {.arm = 0,
           .palm = target_left.palm.in(to),
           .other_arm = 1,
           .other = target_right.palm.in(to),
           .wanted = prop.scale * (source_left.palm.in(from)-source_right.palm.in(from)),
           .firmness = glm::vec3(4.0F)}};
    }
  }
}

void Props::place(Motion& motion) const {
  const auto& [source, target, settings] = setup_;
  for (const Prop& prop : props_) {
    const Side side = holder(prop, motion);
    const glm::quat aligned =
        glm::quat(from_euler(prop.pin->rotation, {0, 1, 2})) * target.aligned[prop.target].rotation;
    for (int frame = 0; frame < motion.frame_count(); ++frame) {
      const Pose& from = motion.source[frame];
      Pose& to = motion.target[frame];
      const glm::vec3 grip = from[prop.source].translation - source.shape.arm(side).palm.in(from);
      const glm::vec3 place = target.shape.arm(side).palm.in(to) + prop.scale * grip;
      target.tree.orient(to, prop.target, source.turn_of(from, prop.source) * aligned);
      target.tree.shift(to, prop.target, place - to[prop.target].translation);
    }
  }
}

}  // namespace understudy
