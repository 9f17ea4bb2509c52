#include "retarget/scene/gait.h"

#include "retarget/kernels/tracking.h"
#include "retarget/scene/contact_limits.h"
#include "retarget/scene/posed_shape.h"
#include "retarget/scene/scene.h"
#include "rig/anatomy.h"

namespace understudy {

SoleSample read_sole(const RigData& rig, const Foot& foot, FrameView world) {
  constexpr float kLevelSole = 0.82F;  // The cosine of 35 degrees.
  constexpr float kLowestHip = 0.25F;  // Over the ankle, in leg lengths.
  const glm::vec3 ball = foot.ball.in(world) - ((rig.shape.floor + foot.ball_height) * kUp);
  const glm::vec3 up = glm::conjugate(rig.delta_of(world, foot.ankle())) * kUp;
  const float rise = world[foot.bones.front()].translation.y -
                     (foot.has_ankle ? world[foot.ankle()].translation : foot.ball.in(world)).y;
  return {foot.has_heel ? foot.heel.in(world) - (rig.shape.floor * kUp) : ball, ball,
          (!foot.has_heel || up.y > kLevelSole) && rise > kLowestHip * rig.size, std::abs(up.x)};
}

std::vector<SoleTrack> track_soles(const RigData& rig, const Frames& world) {
  std::vector<SoleTrack> soles;
  for (const Foot& foot : rig.shape.feet) {
    SoleTrack& sole = soles.emplace_back(world.size());
    for (int frame = 0; frame < world.size(); ++frame)
      sole[frame] = read_sole(rig, foot, world[frame]);
  }
  return soles;
}

std::vector<glm::vec3> path_of(const SoleTrack& sole, glm::vec3 SoleSample::* point) {
  std::vector<glm::vec3> path(sole.size());
  std::ranges::transform(sole, path.begin(), point);
  return path;
}

std::vector<float> stillness(const RigData& source, const Motion& motion, const Ground& ground,
                             std::vector<glm::vec3> path) {
  constexpr float kStepsPerSecond = 30.0F;
  constexpr float kNoiseSeconds = 0.07F;
  const int count = motion.frame_count();
  const float rate = motion.per_second();
  const int window = std::max(1, static_cast<int>(std::lround(rate / kStepsPerSecond)));
  std::vector<float> still(count, count <= window ? 1.0F : 0.0F);
  for (int frame = 0; frame < count; ++frame)
    path[frame] -= ground.step * static_cast<float>(frame);
  if (ground.noise > 0.0F) path = blurred(std::move(path), kNoiseSeconds * rate);

  const std::vector<glm::vec3> hips = track_point(motion.source, {motion.source.rows().hips()});
  const ContactLimits limits(source);
  const float seconds = static_cast<float>(window) / rate;
  for (int frame = 0; frame + window < count; ++frame) {
    const glm::vec3 travel =
        hips[frame + window] - hips[frame] - (ground.step * static_cast<float>(window));
    const float most =
        (limits.speed_at(glm::length(travel) / seconds) * seconds) + (0.5F * ground.noise);
    const float evidence = 1.0F - smoothstep(0.5F * most, 1.5F * most,
                                             glm::distance(path[frame + window], path[frame]));
    still[frame] = std::max(still[frame], evidence);
    still[frame + window] = evidence;
  }
  return still;
}

glm::vec3 centre_of_mass(const RigData& rig, FrameView world) {
  // Shares of an adult's mass, each put on the nearest joint.
  constexpr std::array<std::pair<Slot, float>, 5> kPaired{{{Slot::LeftUpperLeg, 0.19F},
                                                           {Slot::LeftLowerLeg, 0.07F},
                                                           {Slot::LeftFoot, 0.03F},
                                                           {Slot::LeftUpperArm, 0.18F},
                                                           {Slot::LeftLowerArm, 0.03F}}};
  constexpr float kHips = 0.01F;
  const glm::vec3 hips = world[world.rows().hips()].translation;
  glm::vec4 sum(0.0F, 0.0F, 0.0F, kHips);
  for (const auto& [slot, share] : kPaired) {
    for (const Side side : kSides) {
      const int node = rig.mapping.node(on_side(side, slot));
      if (node != kNoNode) sum += share * glm::vec4(world[node].translation - hips, 1.0F);
    }
  }
  return hips + (glm::vec3(sum) / sum.w);
}

Flags find_flight(const RigData& source, const Motion& motion) {
  constexpr float kGravity = 9.81F;
  constexpr float kLeastFall = 0.6F;  // Of gravity; animators take liberties.
  constexpr float kSeconds = 0.1F;
  const int count = motion.frame_count();
  const int reach = std::max(1, static_cast<int>(std::lround(kSeconds * motion.per_second())));
  Flags flies(count);
  if (count <= 2 * reach) return flies;
  std::vector<float> heights(count);
  for (int frame = 0; frame < count; ++frame)
    heights[frame] = centre_of_mass(source, motion.source[frame]).y * source.true_scale;
  const float seconds = static_cast<float>(reach) / motion.per_second();
  for (int frame = 0; frame < count; ++frame) {
    const int middle = std::clamp(frame, reach, count - 1 - reach);
    const float fall = (2.0F * heights[middle]) - heights[middle - reach] - heights[middle + reach];
    flies[frame] = fall > kLeastFall * kGravity * seconds * seconds ? 1 : 0;
  }
  return flies;
}

float floor_under(const RigData& source, FrameView world) {
  float lowest = world[world.rows().hips()].translation.y;
  for (const Foot& foot : source.shape.feet)
    lowest = std::min(lowest, world[foot.ball.node].translation.y);
  for (const Slot slot : {Slot::Head, Slot::LeftHand, Slot::RightHand}) {
    if (const int node = source.mapping.node(slot); node != kNoNode)
      lowest = std::min(lowest, world[node].translation.y);
  }
  return std::min(above_floor(lowest - source.shape.floor, source.size), 0.0F);
}

}  // namespace understudy
