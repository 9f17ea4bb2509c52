#include "retarget/legs.h"

#include "retarget/chain_ik.h"
#include "retarget/two_bone_ik.h"

namespace understudy {
namespace {

/// A leg in one frame, before it is solved.
struct LegSpan {
  LegSpan(const FootPath& path, const Pose& world, int frame)
      : to_hip(world[path.pair.target->bones[0]].translation - path.ankles[frame]) {
    const std::vector<int>& bones = path.pair.target->bones;
    reach = glm::length(offset_between(world, bones.front(), bones.back()));
    for (std::size_t i = 1; i < bones.size(); ++i) {
      length += glm::length(offset_between(world, bones[i - 1], bones[i]));
    }
  }

  /// How far the hip must rise to be `distance` from the goal. A leg that does not stand asks less.
  [[nodiscard]] float rise_for(float distance) const {
    const float aside = glm::length(horizontal(to_hip));
    const float least = 0.3F * distance;
    return std::sqrt(std::max((distance * distance) - (aside * aside), least * least)) - to_hip.y;
  }
  [[nodiscard]] float standing() const { return ramp(0.25F, 0.55F, to_hip.y / length); }

  /// The straighter a knee, the more its angle changes with the height of the hip.
  [[nodiscard]] float touchiness() const {
    return standing() / (1.06F - (reach * reach / (length * length)));
  }

  glm::vec3 to_hip;
  float reach = 0.0F;
  float length = 0.0F;
};

/// Per frame, how far the joint that carries the legs of one role must rise.
std::vector<float> girdle_rises(const Setup& setup, std::span<const FootPath> paths, ChainRole role,
                                const Motion& motion) {
  const int count = motion.frame_count();
  const float rate = motion.per_second();
  // The user's own offset is not undone, unless the feet cannot be reached from there.
  const float asked = setup.settings.hips.offset.y / setup.target.true_scale;
  std::vector<glm::vec2> wishes(count, glm::vec2(0.0F, 0.2F));
  std::vector<float> most(count, INFINITY);
  for (const FootPath& path : paths) {
    for (int frame = 0; frame < count && path.pair.chain->role == role; ++frame) {
      if (!path.planted[frame]) continue;
      const LegSpan leg(path, motion.target[frame], frame);
      wishes[frame] += leg.touchiness() * glm::vec2(leg.rise_for(leg.reach) + asked, 1.0F);
      // An animal's leg opens only part of the way, or its joints would snap.
      const float easy = path.pair.target->has_heel ? kEasyReach * leg.length
                                                    : glm::mix(leg.reach, leg.length, 0.4F);
      const float limit = leg.rise_for(std::max(leg.reach, easy));
      most[frame] = std::min(most[frame], limit + ((1.0F - leg.standing()) * leg.length));
    }
  }
  std::vector<float> rises;
  std::vector<float> drops;
  for (const glm::vec2& wish : blurred(wishes, 0.12F * rate)) {
    rises.push_back(wish.x / wish.y);
    drops.push_back(std::max(rises.back() - most[drops.size()], 0.0F));
  }
  drops = envelope(drops, 0.08F * rate);
  const float deepest = setup.settings.plant.max_drop * setup.target.size;
  for (int frame = 0; frame < count; ++frame) {
    rises[frame] = std::max(rises[frame] - drops[frame], -deepest - std::max(asked, 0.0F));
  }
  return rises;
}

/// Per frame, how much further the ankle must be from the hip for the knee's bend to differ
/// smoothly from the source's.
std::vector<float> calming_reach(const RigData& rig, const FootPath& path, const Motion& motion) {
  const Limb leg = *find_leg(rig.mapping, path.pair.chain->side);
  const float thigh = glm::length(offset_between(rig.aligned, leg.upper, leg.lower));
  const float shin = glm::length(offset_between(rig.aligned, leg.lower, leg.end));
  if (thigh * shin < 1e-4F * rig.size * rig.size) return std::vector(motion.target.size(), 0.0F);
  const float straight = (thigh + shin) * (thigh + shin);
  const auto bend_at = [&](float reach) {
    const float half_sine_squared = (straight - (reach * reach)) / (4.0F * thigh * shin);
    return 2.0F * std::asin(std::sqrt(std::clamp(half_sine_squared, 0.0F, 1.0F)));
  };
  std::vector<float> bends;
  std::vector<float> changes;
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    const LimbPose pose = limb_pose(rig, leg, motion.target[frame]);
    bends.push_back(bend_at(glm::distance(pose.root, pose.end)));
    changes.push_back(bend_at(glm::distance(pose.root, pose.softened(path.ankles[frame]))) -
                      bends.back());
  }
  changes = blurred(changes, 0.1F * motion.per_second());
  std::vector<float> further;
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    const float half_sine =
        std::sin(std::max(bends[frame] + changes[frame], 0.5F * bends[frame]) / 2.0F);
    const float squared = straight - (4.0F * thigh * shin * half_sine * half_sine);
    further.push_back(
        std::sqrt(std::max(squared, 0.0F)) -
        glm::distance(motion.target[frame][leg.upper].translation, path.ankles[frame]));
  }
  return further;
}

void calm_by_hips(const Setup& setup, std::span<const FootPath> paths, Motion& motion) {
  const RigData& rig = setup.target;
  const float most = 0.15F * setup.settings.plant.max_drop * rig.size;
  std::vector<glm::vec2> wishes(motion.target.size(), glm::vec2(0.0F, 0.2F));
  for (const FootPath& path : paths) {
    const std::vector<float> further = calming_reach(rig, path, motion);
    for (int frame = 0; frame < motion.frame_count(); ++frame) {
      if (!path.planted[frame]) continue;
      const float weight = LegSpan(path, motion.target[frame], frame).touchiness();
      wishes[frame] += weight * glm::vec2(std::clamp(further[frame], -most, most), 1.0F);
    }
  }
  wishes = blurred(wishes, 0.05F * motion.per_second());
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    rig.tree.shift(motion.target[frame], rig.mapping.node(Slot::Hips),
                   wishes[frame].x / wishes[frame].y * kUp);
  }
}

void calm_by_foot(const Setup& setup, FootPath& path, const Motion& motion) {
  const RigData& rig = setup.target;
  const float give = 0.006F * rig.size;
  const std::vector<float> further = calming_reach(rig, path, motion);
  const std::vector<float> held = envelope(
      std::vector<float>(path.planted.begin(), path.planted.end()), 0.03F * motion.per_second());
  const Limb leg = *find_leg(rig.mapping, path.pair.chain->side);
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    const LimbPose pose = limb_pose(rig, leg, motion.target[frame]);
    glm::vec3& ankle = path.ankles[frame];
    const glm::vec3 outward = unit_or(ankle - pose.root, -kUp);
    const float upright = ramp(0.2F, 0.5F, -outward.y) / std::max(-outward.y, 0.2F);
    const float hair = give * std::tanh(-further[frame] * upright / give);
    glm::vec3 move = glm::mix(further[frame] * outward, hair * kUp, held[frame]);
    move.y = std::max(move.y, -path.room[frame] - give);
    // What is still out of reach slips.
    const float calm = glm::distance(ankle, pose.root) + further[frame];
    ankle += move;
    if (glm::distance(ankle, pose.root) > calm) {
      const glm::vec3 reached = path.planted[frame] ? ankle : pose.softened(ankle);
      const float most =
          std::max(calm, std::min(glm::distance(reached, pose.root), 0.998F * pose.length()));
      ankle = pose.root + most * glm::normalize(ankle - pose.root);
    }
  }
}

}  // namespace

void temper_pelvis(const Setup& setup, std::span<const FootPair> feet, Motion& motion) {
  const RigData& rig = setup.target;
  const Chain* spine = find_chain(rig.mapping, ChainRole::Spine);
  if (feet.size() != 2 || !feet[0].target->has_heel || spine == nullptr) return;
  const auto source_hip = [&](int foot) {
    return setup.source.shape.feet[feet[foot].source].bones[0];
  };
  const std::array carried{feet[0].target->bones[0], feet[1].target->bones[0], spine->joints[0]};
  const float theirs =
      glm::length(offset_between(setup.source.aligned, source_hip(0), source_hip(1)));
  const float ours = glm::length(offset_between(rig.aligned, carried[0], carried[1]));
  const float eased =
      setup.settings.plant.weight * std::min(1.0F - (1.5F * motion.scale * theirs / ours), 0.6F);
  if (!(eased > 0.0F)) return;

  const int hips = rig.mapping.node(Slot::Hips);
  std::vector<glm::vec3> lines;
  lines.reserve(motion.target.size());
  for (const Pose& world : motion.target)
    lines.push_back(offset_between(world, carried[0], carried[1]));
  const std::vector<glm::vec3> steady = blurred(lines, 0.8F * motion.per_second());
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    Pose& world = motion.target[frame];
    // A spin or a fall is no sway.
    const float sway =
        1.0F - ramp(20.0F * kDegree, 70.0F * kDegree, angle_between(lines[frame], steady[frame]));
    const glm::vec3 centre = hip_centre(rig.mapping, world);
    const std::array kept{world[carried[0]].rotation, world[carried[1]].rotation,
                          world[carried[2]].rotation};
    rig.tree.turn(world, hips,
                  arc(lines[frame], glm::mix(lines[frame], steady[frame], eased * sway)));
    for (std::size_t i = 0; i < carried.size(); ++i) rig.tree.orient(world, carried[i], kept[i]);
    rig.tree.shift(world, hips, centre - hip_centre(rig.mapping, world));
  }
}

void calm_knees(const Setup& setup, std::span<FootPath> paths, Motion& motion) {
  const auto is_biped = [](const FootPath& path) { return path.pair.target->has_heel; };
  if (!std::ranges::all_of(paths, is_biped)) return;
  for (int round = 0; round < 3; ++round) calm_by_hips(setup, paths, motion);
  for (FootPath& path : paths) calm_by_foot(setup, path, motion);
}

void settle_hips(const Setup& setup, std::span<const FootPath> paths, Motion& motion) {
  const RigData& rig = setup.target;
  const int hips = rig.mapping.node(Slot::Hips);
  const std::vector<float> hind = girdle_rises(setup, paths, ChainRole::Leg, motion);
  const auto foreleg = std::ranges::find(
      paths, ChainRole::Foreleg, [](const FootPath& path) { return path.pair.chain->role; });
  const std::vector<float> front =
      foreleg == paths.end() ? hind : girdle_rises(setup, paths, ChainRole::Foreleg, motion);
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    Pose& world = motion.target[frame];
    const glm::vec3 centre = hip_centre(rig.mapping, world);
    if (foreleg != paths.end()) {
      const glm::vec3 back = world[foreleg->pair.target->bones[0]].translation - centre;
      const float height =
          std::clamp((back.y + front[frame] - hind[frame]) / glm::length(back), -1.0F, 1.0F);
      const glm::vec3 tilted =
          height * kUp + std::sqrt(1.0F - (height * height)) * unit_or(horizontal(back), kForward);
      rig.tree.turn(world, hips, arc(back, tilted));
    }
    rig.tree.shift(world, hips, centre + hind[frame] * kUp - hip_centre(rig.mapping, world));
  }
}

void reach_feet(const Setup& setup, std::span<const FootPath> paths, Motion& motion) {
  const RigData& rig = setup.target;
  for (const FootPath& path : paths) {
    const Foot& foot = *path.pair.target;
    const auto leg = foot.has_heel ? find_leg(rig.mapping, path.pair.chain->side) : std::nullopt;
    const auto habits = leg ? std::vector<glm::vec3>() : bending_habits(foot.bones, motion.target);
    for (int frame = 0; frame < motion.frame_count(); ++frame) {
      Pose& world = motion.target[frame];
      if (leg) {
        apply_turns(rig, *leg, world,
                    solve_two_bone(limb_pose(rig, *leg, world), path.ankles[frame]));
      } else {
        reach_with_chain(rig.tree, foot.bones, habits, world, path.ankles[frame]);
      }
      rig.tree.orient(world, foot.ankle(), path.rotations[frame]);
      if (foot.toes != kNoNode) rig.tree.orient(world, foot.toes, path.toe_rotations[frame]);
    }
  }
}

}  // namespace understudy
