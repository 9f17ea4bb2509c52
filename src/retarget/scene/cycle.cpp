#include "retarget/scene/cycle.h"

namespace understudy {
namespace {

/// Longer than any op looks ahead or back.
constexpr float kMarginSeconds = 1.2F;

template <typename World>
Transform hips_step(const RigData& rig, const World& first, const World& last) {
  const int hips = rig.mapping.node(Slot::Hips);
  const float yaw = twist_angle(last[hips].rotation * glm::conjugate(first[hips].rotation), kUp);
  Transform step{.rotation = glm::angleAxis(yaw, kUp)};
  step.translation = horizontal(last[hips].translation - step.rotation * first[hips].translation);
  return step;
}

/// The rotation and travel over the floor that take the first pose to the last, if any do.
template <typename World>
std::optional<Transform> cycle_step(const RigData& rig, const World& first, const World& last) {
  const Transform step = hips_step(rig, first, last);
  for (const Chain& chain : rig.mapping.chains) {
    if (chain.role == ChainRole::Other || chain.role == ChainRole::Finger) continue;
    for (const int joint : chain.joints) {
      const glm::vec3 expected = transform_point(step, first[joint].translation);
      if (glm::distance(expected, last[joint].translation) > 0.006F * rig.size) return std::nullopt;
    }
  }
  return step;
}

}  // namespace

bool ends_as_it_starts(const RigData& rig, const Clip& clip) {
  return clip.frame_count > 2 &&
         cycle_step(rig, rig.model_pose(clip, 0), rig.model_pose(clip, clip.frame_count - 1));
}

void extend_loop(const RigData& source, Motion& motion) {
  Frames& frames = motion.source;
  const int period = motion.frame_count() - 1;
  motion.own = {0, period};
  const auto forward =
      period < 4 ? std::nullopt : cycle_step(source, frames.front(), frames.back());
  if (!forward) return;
  motion.loop_turn = twist_angle(forward->rotation, kUp);
  const Transform backward = relative_to(*forward, {});
  const auto margin = static_cast<int>(std::ceil(kMarginSeconds * motion.per_second()));
  const int before = (margin + kBlockFrames - 1) / kBlockFrames * kBlockFrames;
  motion.own = {before, before + period};
  frames.widen(before, margin);
  for (int frame = before - 1; frame >= 0; --frame)
    frames[frame].copy(frames[frame + period], backward);
  for (int frame = motion.own.last + 1; frame < frames.size(); ++frame) {
    frames[frame].copy(frames[frame - period], *forward);
  }
  frames.fill_spare();
}

void crop_to_own(Motion& motion) {
  motion.source_fingers = motion.target_fingers = {};
  motion.soles = {};
  motion.holds = {};
  motion.source.crop(motion.own);
  motion.target.crop(motion.own);
  motion.own = {0, motion.frame_count() - 1};
}

void seal_loop(const RigData& target, Motion& motion) {
  const FrameView first = motion.target.front();
  const Frame last = motion.target[motion.frame_count() - 1];
  const Transform step = hips_step<FrameView>(target, first, last);
  for (const int node : first.rows().nodes()) {
    if (target.tree.carries(first.rows().hips(), node)) last.set(node, compose(step, first[node]));
  }
}

int own_frame(const Motion& motion, int frame) {
  const int period = motion.own.size() - 1;
  const int offset = frame - motion.own.first;
  return motion.own.holds(frame) ? offset : ((offset % period) + period) % period;
}

}  // namespace understudy
