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
      // The straighter a knee, the more its angle changes with the reach.
      const float straightness = leg.reach / leg.length;
      const float weight = leg.standing() / (1.06F - (straightness * straightness));
      wishes[frame] += weight * glm::vec2(leg.rise_for(leg.reach) + asked, 1.0F);
      const float limit = leg.rise_for(std::max(leg.reach, kEasyReach * leg.length));
      most[frame] = std::min(most[frame], limit + ((1.0F - leg.standing()) * leg.length));
    }
  }
  std::vector<float> rises;
  std::vector<float> drops;
  for (const glm::vec2& wish : blurred(wishes, 0.15F * rate)) {
    rises.push_back(wish.x / wish.y);
    drops.push_back(std::max(rises.back() - most[drops.size()], 0.0F));
  }
  drops = envelope(drops, 0.1F * rate);
  const float deepest = setup.settings.plant.max_drop * setup.target.size;
  for (int frame = 0; frame < count; ++frame) {
    rises[frame] = std::max(rises[frame] - drops[frame], -deepest - std::max(asked, 0.0F));
  }
  return rises;
}

}  // namespace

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
      rig.tree.turn(world, hips, arc(back, back + (front[frame] - hind[frame]) * kUp));
    }
    rig.tree.shift(world, hips, centre + hind[frame] * kUp - hip_centre(rig.mapping, world));
  }
}

void reach_feet(const Setup& setup, std::span<const FootPath> paths, Motion& motion) {
  const RigData& rig = setup.target;
  for (const FootPath& path : paths) {
    const Foot& foot = *path.pair.target;
    const auto leg = foot.has_heel ? find_leg(rig.mapping, path.pair.chain->side) : std::nullopt;
    for (int frame = 0; frame < motion.frame_count(); ++frame) {
      Pose& world = motion.target[frame];
      if (leg) {
        reach(rig, *leg, world, path.ankles[frame]);
      } else {
        reach_with_chain(rig.tree, foot.bones, world, path.ankles[frame]);
      }
      rig.tree.orient(world, foot.ankle(), path.rotations[frame]);
      if (foot.toes != kNoNode) rig.tree.orient(world, foot.toes, path.toe_rotations[frame]);
    }
  }
}

}  // namespace understudy
