#include "retarget/soles.h"

#include "rig/anatomy.h"

namespace understudy {

SoleTrack track_sole(const RigData& source, const Motion& motion, int foot) {
  const Foot& shape = source.shape.feet[foot];
  const float floor = source.shape.floor + motion.ground.lifts[foot];
  SoleTrack track;
  for (const Pose& world : motion.source) {
    track.ball.push_back(shape.ball.in(world) - (floor + shape.ball_height) * kUp);
    track.heel.push_back(shape.has_heel ? shape.heel.in(world)-floor * kUp : track.ball.back());
    const bool faces_down = (source.turn_of(world, shape.ankle()) * kUp).y > 0.82F;
    const float rise = offset_between(world, shape.ankle(), shape.bones.front()).y;
    track.upright.push_back((faces_down || !shape.has_heel) && rise > 0.25F * source.size);
  }
  return track;
}

std::vector<SoleTrack> track_soles(const RigData& source, const Motion& motion) {
  std::vector<SoleTrack> soles;
  soles.reserve(source.shape.feet.size());
  for (int foot = 0; foot < std::ssize(source.shape.feet); ++foot) {
    soles.push_back(track_sole(source, motion, foot));
  }
  return soles;
}

std::vector<bool> find_still(const RigData& source, const Motion& motion,
                             std::vector<glm::vec3> path) {
  const int count = motion.frame_count();
  const float rate = motion.per_second();
  const int window = std::max(1, static_cast<int>(std::lround(rate / 30.0F)));
  for (int frame = 0; frame < count; ++frame) {
    path[frame] -= motion.ground.step * static_cast<float>(frame);
  }
  if (motion.ground.noise > 0.0F) path = blurred(path, 0.07F * rate);

  const int hips = source.mapping.node(Slot::Hips);
  // A sprinter's foot is down too briefly to come to a full stop between frames, and a paw rolls
  // over its last joint. So they may keep this share of the body's speed.
  const float share = source.mapping.plan == BodyPlan::Biped ? 0.14F : 0.3F;
  const auto is_slow = [&](int from, int to) {
    if (from < 0 || to >= count) return false;
    const auto frames = static_cast<float>(to - from);
    const glm::vec3 travel = motion.source[to][hips].translation -
                             motion.source[from][hips].translation - motion.ground.step * frames;

    const float most = std::max(0.2F * source.size * frames / rate, share * glm::length(travel));
    return glm::distance(path[from], path[to]) < most + (0.5F * motion.ground.noise);
  };
  std::vector<bool> still(count, count <= window);
  for (int frame = 0; frame < count; ++frame) {
    if (is_slow(frame - window, frame) || is_slow(frame, frame + window)) still[frame] = true;
  }
  return still;
}

float hand_height(const RigData& rig, Side side, const Pose& world) {
  const ArmShape& arm = rig.shape.arm(side);
  if (arm.probes.empty()) return INFINITY;
  const float palm = arm.palm.in(world).y - rig.shape.floor;
  if (palm - arm.hand_reach > 0.4F * rig.size) return palm - arm.hand_reach;
  float lowest = INFINITY;
  for (const Probe& probe : arm.probes) {
    if (probe.segment != ArmSegment::Hand) continue;
    lowest = std::min(lowest, probe.centre.in(world).y - probe.radius);
  }
  return lowest - rig.shape.floor;
}

}  // namespace understudy
