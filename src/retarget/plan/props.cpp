#include "retarget/plan/props.h"

#include "base/fail.h"
#include "math/euler.h"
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
    props_.push_back(
        {&pin, target, find_joint(setup.source.skeleton, pin.source, "a prop's source"),
         pin.scale * setup.source.true_scale / setup.target.true_scale,
         glm::quat(from_euler(pin.rotation, {0, 1, 2})) * setup.target.aligned[target].rotation});
  }
}

/// The hand that carries the source's prop, or else the one that stays nearest to it.
template <typename Worlds>
Side Props::holder(const Prop& prop, const Worlds& source) const {
  const auto remoteness = [&](const ArmPair& arm) {
    double sum = 0.0;
    if (setup_.source.tree.carries(arm.source.end, prop.source)) return sum;
    for (const FrameView world : source) {
      sum += glm::length(offset_between(world, arm.source.end, prop.source));
    }
    return sum;
  };
  return std::ranges::min(arms_, {}, remoteness).source.side;
}

std::optional<float> Props::grip() const {
  std::optional<float> scale;
  for (const Prop& prop : props_) {
    if (prop.pin->two_handed) scale = prop.scale;
  }
  return scale;
}

void Props::attach(const Prop& prop, Side side, FrameView from, const Frame& to) const {
  const auto& [source, target, settings] = setup_;
  const glm::vec3 grip = from[prop.source].translation - source.shape.arm(side).palm.in(from);
  const glm::vec3 position = target.shape.arm(side).palm.in(to) + prop.scale * grip;
  to.orient(prop.target, source.delta_of(from, prop.source) * prop.aligned);
  to.shift(prop.target, position - to[prop.target].translation);
}

void Props::attach(Motion& motion) const {
  for (const Prop& prop : props_) {
    const Side side = holder(prop, motion.source);
    for (int frame = 0; frame < motion.frame_count(); ++frame) {
      attach(prop, side, motion.source[frame], motion.target[frame]);
    }
  }
}

std::optional<int> Props::hand_with(int node, const Motion& motion) const {
  const auto prop = std::ranges::find(props_, node, &Prop::target);
  if (prop == props_.end()) return std::nullopt;
  return setup_.target.shape.arm(holder(*prop, motion.source)).palm.node;
}

void Props::attach(FrameView from, const Frame& to) const {
  for (const Prop& prop : props_) attach(prop, holder(prop, std::array{from}), from, to);
}

}  // namespace understudy
