#include "math/simd/targets.h"
#include "retarget/kernels/tracking.h"
#include "retarget/solver/chain_ik.h"
#include "retarget/solver/ops.h"
#include "retarget/stretches.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "retarget/solver/legs.cpp"
#include <hwy/foreach_target.h>

#include "retarget/kernels/foot-inl.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

/// A weighted mean over feet and over time. It tends to zero where the weights are small.
class WeightedMean {
 public:
  explicit WeightedMean(int count) : sums_(count, 0.0F), weights_(count, 0.2F) {}

  HWY_INLINE void add(int at, Mask planted, Real weight, Real rise) {
    store(load(sums_, at) + select(planted, weight * rise, 0.0F), sums_, at);
    store(load(weights_, at) + select(planted, weight, 0.0F), weights_, at);
  }

  [[nodiscard]] std::vector<float> smoothed(float radius) const {
    std::vector<float> means = blurred(sums_, radius);
    const std::vector<float> weights = blurred(weights_, radius);
    for (int at = 0; at < std::ssize(means); at += kLanes) {
      store(load(means, at) / load(weights, at), means, at);
    }
    return means;
  }

 private:
  std::vector<float> sums_;
  std::vector<float> weights_;
};

/// Per frame, how far the joint that carries the legs of one role must rise.
std::vector<float> girdle_rises(const Setup& setup, std::span<const FootPath> paths, ChainRole role,
                                const Motion& motion) {
  const int count = motion.frame_count();
  const float rate = motion.per_second();
  // The user's own offset is not undone, unless the feet cannot be reached from there.
  const float asked = setup.settings.hips.offset.y / setup.target.true_scale;
  WeightedMean mean(count);
  std::vector<float> most(count, INFINITY);
  for (const FootPath& path : paths) {
    for (int at = 0; at < count && path.pair->chain->role == role; at += kLanes) {
      const Mask planted = load(path.planted, at) > 0.0F;
      const LegSpan leg(*path.pair->target, motion.target[at], load(path.ankles, at));
      mean.add(at, planted, leg.sensitivity(), leg.rise_for(leg.reach) + asked);
      store(min(load(most, at), select(planted, leg.most_rise(), INFINITY)), most, at);
    }
  }
  std::vector<float> rises = mean.smoothed(0.12F * rate);
  std::vector<float> drops(count);
  for (int frame = 0; frame < count; ++frame)
    drops[frame] = std::max(rises[frame] - most[frame], 0.0F);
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
  const Limb& leg = *path.pair->leg;
  const int count = motion.frame_count();
  const float thigh = glm::length(offset_between(rig.aligned, leg.upper, leg.lower));
  const float shin = glm::length(offset_between(rig.aligned, leg.lower, leg.end));
  std::vector<float> further(count);
  if (thigh * shin < 1e-4F * rig.size * rig.size) return further;
  // The bones may stretch, so they are measured in each frame.
  std::vector<float> straights(count);
  std::vector<float> spreads(count);
  std::vector<float> bends(count);
  std::vector<float> changes(count);
  for (int at = 0; at < count; at += kLanes) {
    const LimbPose pose(rig, leg, motion.target[at]);
    const Real straight = pose.span() * pose.span();
    const Real spread =
        max(4.0F * length(pose.middle - pose.root) * length(pose.end - pose.middle), 1e-20F);
    const auto bend_at = [&](Real reach) HWY_ATTR {
      return 2.0F * asin(sqrt(clamp((straight - (reach * reach)) / spread, 0.0F, 1.0F)));
    };
    store(straight, straights, at);
    store(spread, spreads, at);
    const Real bend = bend_at(length(pose.end - pose.root));
    const Real distance = length(load(path.ankles, at) - pose.root);
    store(bend, bends, at);
    store(bend_at(pose.soft_reach(distance)) - bend, changes, at);
    store(-distance, further, at);
  }
  changes = blurred(changes, 0.1F * motion.per_second());
  for (int at = 0; at < count; at += kLanes) {
    const Real bend = load(bends, at);
    const Real half_sine = sine_and_cosine(0.5F * max(bend + load(changes, at), 0.5F * bend)).sine;
    store(load(further, at) +
              sqrt(max(load(straights, at) - (load(spreads, at) * half_sine * half_sine), 0.0F)),
          further, at);
  }
  return further;
}

void calm_by_hips(const Setup& setup, std::span<const FootPath> paths, Motion& motion) {
  const float most = 0.15F * setup.settings.plant.max_drop * setup.target.size;
  WeightedMean mean(motion.frame_count());
  for (const FootPath& path : paths) {
    const std::vector<float> further = calming_reach(setup.target, path, motion);
    for (int at = 0; at < motion.frame_count(); at += kLanes) {
      const LegSpan leg(*path.pair->target, motion.target[at], load(path.ankles, at));
      mean.add(at, load(path.planted, at) > 0.0F, leg.sensitivity(),
               clamp(load(further, at), -most, most));
    }
  }
  raise_body(motion.target, mean.smoothed(0.05F * motion.per_second()), 1.0F);
}

void calm_by_foot(const RigData& rig, FootPath& path, const Motion& motion) {
  const float give = 0.006F * rig.size;
  const std::vector<float> reaches = calming_reach(rig, path, motion);
  const std::vector<float> held = envelope(path.planted, 0.03F * motion.per_second());
  for (int at = 0; at < motion.frame_count(); at += kLanes) {
    const LimbPose pose(rig, *path.pair->leg, motion.target[at]);
    const Real further = load(reaches, at);
    Vec ankle = load(path.ankles, at);
    const Vec outward = unit_or(ankle - pose.root, -kUp);
    const Real upright = smoothstep(0.2F, 0.5F, -outward.y) / max(-outward.y, 0.2F);
    const Real hair = give * tanh(-further * upright / give);
    Vec move = mix(outward * further, Vec(0.0F, hair, 0.0F), load(held, at));
    move.y = max(move.y, -load(path.room, at) - give);
    // An ankle that is still out of reach is pulled in, even if it is planted.
    const Real calm = length(ankle - pose.root) + further;
    ankle = ankle + move;
    const Real distance = length(ankle - pose.root);
    const Real reached = select(load(path.planted, at) > 0.0F, distance, pose.soft_reach(distance));
    const Real most = max(calm, min(reached, 0.998F * pose.span()));
    store(select(distance > calm, mix(pose.root, ankle, most / distance), ankle), path.ankles, at);
  }
}

void temper_pelvis(const Setup& setup, std::span<const FootPair> feet, Motion& motion) {
  const RigData& rig = setup.target;
  const Chain* spine = find_chain(rig.mapping, ChainRole::Spine);
  if (feet.size() != 2 || !feet[0].target->has_heel || spine == nullptr) return;
  const std::array carried{feet[0].target->bones[0], feet[1].target->bones[0], spine->joints[0]};
  const std::vector<Foot>& their_feet = setup.source.shape.feet;
  const float theirs =
      glm::length(offset_between(setup.source.aligned, their_feet[feet[0].source].bones[0],
                                 their_feet[feet[1].source].bones[0]));
  const float ours = glm::length(offset_between(rig.aligned, carried[0], carried[1]));
  const float eased =
      setup.settings.plant.weight * std::min(1.0F - (1.5F * motion.scale * theirs / ours), 0.6F);
  if (!(eased > 0.0F)) return;

  const int hips = rig.mapping.node(Slot::Hips);
  std::vector<glm::vec3> lines(motion.frame_count());
  for (int at = 0; at < motion.frame_count(); at += kLanes) {
    const Poses world = motion.target[at];
    store(world.position_of(carried[1]) - world.position_of(carried[0]), lines, at);
  }
  const std::vector<glm::vec3> steady_lines = blurred(lines, 0.8F * motion.per_second());
  for (int at = 0; at < motion.frame_count(); at += kLanes) {
    const Poses world = motion.target[at];
    const Vec line = load(lines, at);
    const Vec steady = load(steady_lines, at);
    // Large swings are left alone, as they are a spin or a fall and not sway.
    const Real sway =
        1.0F - smoothstep(20.0F * kDegree, 70.0F * kDegree, angle_between(line, steady));
    const Vec centre = world.hip_centre();
    const std::array kept{world.rotation_of(carried[0]), world.rotation_of(carried[1]),
                          world.rotation_of(carried[2])};
    world.rotate(hips, arc(line, mix(line, steady, eased * sway)));
    for (std::size_t i = 0; i < carried.size(); ++i) world.orient(carried[i], kept[i]);
    world.shift(hips, centre - world.hip_centre());
  }
}

void calm_knees(const Setup& setup, std::span<FootPath> paths, Motion& motion) {
  for (const FootPath& path : paths) {
    if (!path.pair->leg) return;
  }
  for (int round = 0; round < 3; ++round) calm_by_hips(setup, paths, motion);
  for (FootPath& path : paths) calm_by_foot(setup.target, path, motion);
}

void settle_hips(const Setup& setup, std::span<const FootPath> paths, Motion& motion) {
  const std::vector<float> hind = girdle_rises(setup, paths, ChainRole::Leg, motion);
  const auto foreleg = std::ranges::find(
      paths, ChainRole::Foreleg, [](const FootPath& path) { return path.pair->chain->role; });
  if (foreleg != paths.end()) {
    const int hips = motion.target.rows().hips();
    const std::vector<float> front = girdle_rises(setup, paths, ChainRole::Foreleg, motion);
    for (int at = 0; at < motion.frame_count(); at += kLanes) {
      const Poses world = motion.target[at];
      const Vec centre = world.hip_centre();
      const Vec back = world.position_of(foreleg->pair->target->bones[0]) - centre;
      const Real height =
          clamp((back.y + load(front, at) - load(hind, at)) / length(back), -1.0F, 1.0F);
      Vec tilted = unit_or(horizontal(back), kForward) * sqrt(max(1.0F - (height * height), 0.0F));
      tilted.y = height;
      world.rotate(hips, arc(back, tilted));
      world.shift(hips, centre - world.hip_centre());
    }
  }
  raise_body(motion.target, hind, 1.0F);
}

void reach_feet(const Setup& setup, std::span<const FootPath> paths, Motion& motion) {
  for (const FootPath& path : paths) {
    const FootPair& pair = *path.pair;
    const std::vector<int>& bones = pair.target->bones;
    const auto habits = pair.leg ? std::vector<glm::vec3>() : bending_habits(bones, motion.target);
    each_stretch(motion.frame_count(), motion.scheduler, [&](Span frames) HWY_ATTR {
      for (int frame = frames.first; frame <= frames.last && !pair.leg; ++frame) {
        reach_with_chain(bones, habits, motion.target[frame], path.ankles[frame]);
      }
      for (int at = frames.first; at <= frames.last; at += kLanes) {
        pose_foot(setup.target, pair, motion.target[at], load(path, at));
      }
    });
  }
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace understudy {

void temper_pelvis(const Setup& setup, std::span<const FootPair> feet, Motion& motion) {
  UNDERSTUDY_KERNEL(temper_pelvis)(setup, feet, motion);
}

void settle_hips(const Setup& setup, std::span<const FootPath> paths, Motion& motion) {
  UNDERSTUDY_KERNEL(settle_hips)(setup, paths, motion);
}

void calm_knees(const Setup& setup, std::span<FootPath> paths, Motion& motion) {
  UNDERSTUDY_KERNEL(calm_knees)(setup, paths, motion);
}

void reach_feet(const Setup& setup, std::span<const FootPath> paths, Motion& motion) {
  UNDERSTUDY_KERNEL(reach_feet)(setup, paths, motion);
}

}  // namespace understudy
#endif
