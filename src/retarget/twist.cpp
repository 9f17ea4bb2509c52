#include "retarget/twist.h"

#include <algorithm>

#include "core/slots.h"

namespace understudy {
namespace {

/// Gives `node` a world rotation that differs by a roll, and leaves `kept` where it is.
void roll_to(const BodyTree& tree, Pose& world, int node, const glm::quat& rotation, int kept) {
  const glm::vec3 pivot = world[node].translation;
  const glm::quat turn = glm::normalize(rotation * glm::conjugate(world[node].rotation));
  const bool in_line = tree.carries(node, kept);
  for (const int carried : tree.branch(node)) {
    if (in_line && tree.carries(kept, carried)) continue;
    world[carried].translation = pivot + turn * (world[carried].translation - pivot);
    world[carried].rotation = turn * world[carried].rotation;
  }
}

}  // namespace

Twist::Twist(const Setup& setup, const Pairing& pairing) : setup_(setup), pairing_(pairing) {
  if (setup.settings.twist == 0.0F) return;
  for (const Limb& limb : find_limbs(setup.target.mapping)) {
    add_segment(limb, true);
    add_segment(limb, false);
  }
}

void Twist::add_segment(const Limb& limb, bool is_upper) {
  const RigData& rig = setup_.target;
  Segment segment{.before = is_upper ? rig.tree.carrier(limb.upper) : limb.upper,
                  .joint = is_upper ? limb.upper : limb.lower,
                  .after = is_upper ? limb.lower : limb.end,
                  .is_upper = is_upper};
  const glm::vec3 bone = offset_between(rig.reference, segment.joint, segment.after);
  if (segment.before == kNoNode || glm::length(bone) < 1e-4F * rig.size) return;
  segment.axis = glm::normalize(offset_between(rig.aligned, segment.joint, segment.after));

  const Slot slot = next_slot(
      on_side(limb.side, limb.is_leg ? Slot::LeftUpperLeg : Slot::LeftUpperArm), is_upper ? 0 : 1);
  for (const int node : rig.tree.branch(segment.joint)) {
    const auto twist = std::ranges::find(rig.mapping.twists, node, &TwistJoint::node);
    if (twist == rig.mapping.twists.end() || twist->segment != slot) continue;
    const glm::vec3 centre = rig.skin_centres[node] - rig.reference[segment.joint].translation;
    const float place = glm::dot(centre, bone) / glm::dot(bone, bone);
    segment.twists.push_back({node, std::clamp(place, 0.0F, 1.0F)});
  }
  segment.rolls_itself =
      segment.twists.empty() && !is_upper && !limb.is_leg &&
      std::ranges::count(setup_.source.mapping.twists, slot, &TwistJoint::segment) > 0;
  if (segment.rolls_itself || !segment.twists.empty()) segments_.push_back(std::move(segment));
}

/// Whether the twist joints have namesakes that someone has animated; that work is kept.
bool Twist::source_animates(const Segment& segment, const Motion& motion) const {
  const RigData& source = setup_.source;
  return std::ranges::any_of(segment.twists, [&](const Joint& twist) {
    const int namesake = pairing_.drives[twist.node].main_source();
    if (namesake == kNoNode || source.tree.carrier(namesake) == kNoNode) return false;
    return pairing_.same_skeleton || std::ranges::any_of(motion.source, [&](const Pose& world) {
             return angle_between(source.turn_of(world, namesake),
                                  source.turn_of(world, source.tree.carrier(namesake))) > kDegree;
           });
  });
}

/// Per frame, how far `to` has rolled against `from` since the aligned pose.
std::vector<float> Twist::rolls(const Motion& motion, int from, int to,
                                const glm::vec3& axis) const {
  const RigData& rig = setup_.target;
  std::vector<float> angles;
  float previous = 0.0F;
  for (const Pose& world : motion.target) {
    const glm::quat turn = glm::conjugate(rig.turn_of(world, from)) * rig.turn_of(world, to);
    // Roll has no meaning at a half turn of swing, so it is held there.
    const float sure =
        1.0F - ramp(160.0F * kDegree, 178.0F * kDegree, angle_between(turn * axis, axis));
    float angle = unwrap_angle(twist_angle(turn, axis), previous);
    // No limb winds up further than this; past it, the track has gone round the pole.
    if (std::abs(angle) > 1.25F * kPi) angle = unwrap_angle(angle, 0.0F);
    previous = glm::mix(previous, angle, sure);
    angles.push_back(previous);
  }
  return angles;
}

void Twist::spread(const Segment& segment, Motion& motion) const {
  const RigData& rig = setup_.target;
  const float weight = setup_.settings.twist;
  const std::vector<float> own = rolls(motion, segment.before, segment.joint, segment.axis);
  const std::vector<float> next = segment.is_upper
                                      ? std::vector<float>(own.size(), 0.0F)
                                      : rolls(motion, segment.joint, segment.after, segment.axis);
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    Pose& world = motion.target[frame];
    const glm::quat turn = rig.turn_of(world, segment.joint);
    // The skin goes from no roll at the near end to the whole roll at the far end.
    const auto roll = [&](int node, float place) {
      const float angle = (place * (own[frame] + next[frame])) - own[frame];
      const glm::quat rolled = turn * glm::angleAxis(weight * angle, segment.axis);
      roll_to(rig.tree, world, node, rolled * rig.aligned[node].rotation, segment.after);
    };
    if (!segment.is_upper) roll(segment.joint, segment.rolls_itself ? 0.5F : 0.0F);
    for (const Joint& twist : segment.twists) roll(twist.node, twist.place);
  }
}

void Twist::run(Motion& motion) const {
  for (const Segment& segment : segments_) {
    if (!source_animates(segment, motion)) spread(segment, motion);
  }
}

}  // namespace understudy
