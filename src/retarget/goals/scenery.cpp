#include "retarget/goals/scenery.h"

#include "retarget/kernels/tracking.h"
#include "retarget/scene/cycle.h"
#include "retarget/scene/scene.h"
#include "rig/anatomy.h"

namespace understudy {

namespace {

/// Seconds to either side over which the body gets onto a seat, or from one step to the next.
constexpr float kSittingDownSeconds = 0.3F;
constexpr float kSteppingSeconds = 0.35F;

/// Per frame, the height of what the feet stand on, or else of the holds that the body hangs from.
std::vector<float> levels_under(const RigData& source, const Motion& motion) {
  constexpr float kRaisedArm = 0.4F;  // Leg lengths above the head's joint.
  std::vector<float> levels(motion.frame_count());
  if (motion.holds.empty()) return levels;
  if (!motion.ground.exists) {
    // With nothing to stand on, the hips keep their place, or their distance under the hands.
    const float reach = torso_length(source.mapping, source.aligned) + (kRaisedArm * source.size);
    for (int frame = 0; frame < motion.frame_count(); ++frame)
      levels[frame] = hip_centre(source.mapping, motion.source[frame]).y - source.shape.floor;
    const bool hangs = std::ranges::any_of(motion.holds, [](const Holds& holds) {
      return std::ranges::count(holds, Support::Hold, &Hold::on) > 0;
    });
    for (float& level : levels) level += hangs ? reach : 0.0F;
    return levels;
  }
  for (const Foot& foot : source.shape.feet) {
    const std::vector<glm::vec2> supports = supports_under(motion.holds[foot.chain], motion);
    for (std::size_t frame = 0; frame < levels.size(); ++frame)
      levels[frame] += (supports[frame].x + supports[frame].y) / (2.0F * source.shape.feet.size());
  }
  return blurred(std::move(levels), kSteppingSeconds * motion.per_second());
}

}  // namespace

std::vector<glm::vec2> seats_of(const RigData& source, std::span<const Touch> touches,
                                const Motion& motion) {
  std::vector<glm::vec2> seats(motion.frame_count(), glm::vec2(0.0F));
  const float radius = kSittingDownSeconds * motion.per_second();
  for (const Touch& touch : touches) {
    if (touch.on != Support::Seat) continue;
    const int first = std::max(touch.first - static_cast<int>(radius), 0);
    const int last = std::min(touch.last + static_cast<int>(radius), motion.own.size() - 1);
    std::fill_n(seats.begin() + motion.own.first + first, last - first + 1,
                glm::vec2(1.0F, touch.height / source.true_scale));
  }
  repeat_loop(seats, motion);
  return blurred(std::move(seats), radius);
}

void stand_in_scenery(const Setup& setup, std::span<const Touch> touches, Motion& motion) {
  const auto& [source, target, settings] = setup;
  const auto standing = [](const RigData& rig) {
    return hip_centre(rig.mapping, rig.aligned).y - rig.shape.floor;
  };
  if (!(standing(source) > 0.0F)) return;
  const float ratio = standing(target) / standing(source);
  const std::vector<glm::vec2> seats = seats_of(source, touches, motion);
  std::vector<float> rises = levels_under(source, motion);
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    const float level = ((1.0F - seats[frame].x) * rises[frame]) + seats[frame].y;
    rises[frame] = hip_centre(source.mapping, motion.source[frame]).y - source.shape.floor - level;
  }
  raise_body(motion.target, rises, ratio - motion.scene.scale.y);
}

}  // namespace understudy
