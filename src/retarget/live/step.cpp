// One live step, by the steps of the offline kernels with a single lane.
#define UNDERSTUDY_ONE_LANE
#include <cstring>

#include "math/simd/targets.h"
#include "retarget/goals/controls.h"
#include "retarget/live/memory.h"
#include "retarget/order.h"
#include "retarget/scene/scene.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "retarget/live/step.cpp"
#include <hwy/foreach_target.h>

#include "retarget/kernels/bake-inl.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

struct PoseLane {
  [[nodiscard]] HWY_INLINE Vec translation(const Posing::Step& step) const {
    return pose[step.node].translation;
  }
  [[nodiscard]] HWY_INLINE Quat rotation(const Posing::Step& step) const {
    return pose[step.node].rotation;
  }
  [[nodiscard]] HWY_INLINE Vec scale(const Posing::Step& step) const {
    return pose[step.node].scale;
  }

  std::span<const Transform> pose;
};

/// std::copy goes one by one, since a Transform has default values.
HWY_INLINE void copy_pose(std::span<const Transform> from, std::span<Transform> to) {
  std::memcpy(to.data(), from.data(), from.size_bytes());
}

HWY_INLINE void bake_pose(LiveMemory& memory, float seconds, const Poses& world,
                          std::span<const Transform> source, std::span<Transform> target) {
  const Bake& bake = memory.plan->bake;
  copy_pose(bake.still, target);
  for (const DirectJoint& joint : bake.direct) {
    target[joint.node].rotation = plain(direct_rotation(joint, source[joint.source].rotation));
  }
  for (std::size_t i = 0; i < memory.rolls.size(); ++i) {
    const RollReading reading = read_gauge(bake.twist.gauges[i], world);
    memory.angles[i] =
        memory.rolls[i].follow(plain(reading.angle), plain(reading.half_swing_cosine), seconds);
  }
  pose_late(bake, world);
  for (std::size_t i = 0; i < bake.twist.segments.size(); ++i) {
    const TwistSegment& segment = bake.twist.segments[i];
    if (!memory.plan->spread[i]) continue;
    spread_twist(bake, i, memory.angles[segment.own_gauge],
                 segment.next_gauge ? memory.angles[*segment.next_gauge] : 0.0F, world);
  }
  for (const Bake::Output& output : bake.outputs) {
    target[output.node].rotation = plain(local_rotation(output, world));
    if (output.moves) target[output.node].translation = plain(local_translation(output, world));
  }
}

/// The ops of order.h on one pose. Contacts are found in the newest pose, and the rest works on the
/// delayed one.
struct LiveOps {
  LiveMemory& memory;
  std::span<const Transform> source;
  std::span<Transform> target;
  LiveMemory::Waiting& newest;
  LiveMemory::Waiting& due;
  const LivePlan& plan = *memory.plan;
  Frame latest{plan.transfer.source.rows, newest.world.data(), 1};
  Frame from{plan.transfer.source.rows, due.world.data(), 1};
  Frame to{plan.transfer.rows, memory.target.data(), 1};

  void pose_source() {
    if (plan.delay > 0) copy_pose(source, newest.local);
    pose_lanes(plan.transfer.source, PoseLane{source}, latest, memory.scales.data());
  }

  /// The first pose shows how long the source's bones really are.
  void measure_scale() {
    if (!memory.fresh) return;
    for (const int node : latest.rows().nodes()) memory.first_world[node] = latest[node];
    memory.scale = body_ratio(plan.setup, plan.pairing,
                              leg_length(plan.setup.source.mapping, memory.first_world));
    memory.scene = map_scene(plan.setup, memory.scale);
    std::ranges::fill(memory.rolls, RollFollower());
  }

  void find_scene() { observe_feet(memory, latest, newest.seconds); }

  void transfer() {
    // The first pose fills the whole delay.
    if (memory.fresh) std::ranges::fill(memory.waiting, newest);
    transfer_lanes(plan.transfer, memory.scene, memory.scale, from, to);
  }

  void space_arms() { understudy::space_arms(plan.solver, to); }
  void solve() { solve_live(memory, due.seconds, from, to); }
  void attach_props() { plan.props.attach(from, to); }
  void bake() {
    bake_pose(memory, memory.fresh ? INFINITY : due.seconds, to,
              plan.delay > 0 ? std::span<const Transform>(due.local) : source, target);
  }

  /// These need a whole clip.
  static void apply_fixes() {}
  static void move_root() {}
};

void step_live(LiveMemory& memory, float seconds, std::span<const Transform> source,
               std::span<Transform> target) {
  const auto after = [&](std::size_t index) {
    return index + 1 < memory.waiting.size() ? index + 1 : 0;
  };
  memory.newest = after(memory.newest);
  LiveMemory::Waiting& newest = memory.waiting[memory.newest];
  newest.seconds = seconds;
  run_ops(memory.plan->settings,
          LiveOps{memory, source, target, newest, memory.waiting[after(memory.newest)]});
  memory.fresh = false;
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace understudy {

void step_live(LiveMemory& memory, float seconds, std::span<const Transform> source,
               std::span<Transform> target) {
  UNDERSTUDY_KERNEL(step_live)(memory, seconds, source, target);
}

}  // namespace understudy
#endif
