#include "edit/root_path.h"

#include <algorithm>

#include "rig/anatomy.h"

namespace understudy {
namespace {

/// How far a body sways about its root, in leg lengths and in radians.
constexpr float kSway = 0.22F;
constexpr float kSwayAngle = 25.0F * kDegree;
/// A body that starts turned by less than this is in a fighting stance, and not facing elsewhere.
constexpr float kStanceAngle = 50.0F * kDegree;

template <typename Value>
float widest_gap(const std::vector<Value>& one, const std::vector<Value>& other) {
  float gap = 0.0F;
  for (std::size_t i = 0; i < one.size(); ++i) gap = std::max(gap, glm::length(one[i] - other[i]));
  return gap;
}

/// A loop goes on beyond its ends. Another clip is turned about them, which keeps their values.
template <typename Value>
std::vector<Value> low_passed(const std::vector<Value>& values, float radius, bool loops) {
  const int last = static_cast<int>(values.size()) - 1;
  if (last < 1) return values;
  if (!loops) radius = std::min(radius, static_cast<float>(last));
  const auto reach = static_cast<int>(std::ceil(radius));
  std::vector<Value> padded;
  for (int frame = -reach; frame <= last + reach; ++frame) {
    const int end = std::clamp(frame, 0, last);
    padded.push_back(loops ? values[((frame % last) + last) % last]
                           : (values[end] * 2.0F) - values[(2 * end) - frame]);
  }
  padded = blurred(padded, radius);
  return {padded.begin() + reach, padded.end() - reach};
}

/// The calmest curve that stays within `sway` of `values`: a constant, if one does.
template <typename Value>
std::vector<Value> calmed(const std::vector<Value>& values, float sway, float per_second,
                          bool loops) {
  Value mean = values[0] * 0.0F;
  for (const Value& value : values) mean += value / static_cast<float>(values.size());
  std::vector<Value> calm(values.size(), mean);
  // The widest filter takes out the sway of a whole stride.
  for (const float seconds : {1.0F, 0.7F, 0.5F, 0.35F}) {
    if (widest_gap(calm, values) < sway) break;
    calm = low_passed(values, seconds * per_second, loops);
  }
  return calm;
}

FloorMove cycle_of(const RigData& rig, const Motion& motion, const std::vector<float>& facing) {
  const float yaw = facing.back() - facing.front();
  return move_between(rig, motion.target.front(), motion.target.back(),
                      std::abs(yaw) > kDegree ? yaw : 0.0F);
}

std::vector<FloorMove> body_path(const Setup& setup, const Motion& motion, bool loops,
                                 float turned) {
  const RigData& rig = setup.target;
  // The source's, since a wide pelvis is made to turn less.
  std::vector<float> facing = headings(setup.source, motion.source);
  const float offset = unwrap_angle(facing[0] + turned, 0.0F) - facing[0];
  for (float& angle : facing) angle += offset;
  // A loop is calmed as seen from its own line or arc.
  const FloorMove cycle = loops ? cycle_of(rig, motion, facing) : FloorMove();
  const auto last = static_cast<float>(std::max(motion.frame_count() - 1, 1));
  std::vector<FloorMove> path;
  std::vector<glm::vec3> positions;
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    const FloorMove& along = path.emplace_back(cycle.part(static_cast<float>(frame) / last));
    facing[frame] -= along.yaw;
    positions.push_back(
        relative_to(along.transform(), {floor_position(rig, motion.target[frame])}).translation);
  }
  facing = calmed(facing, kSwayAngle, motion.per_second(), loops);
  positions = calmed(positions, kSway * rig.size, motion.per_second(), loops);

  // A clip that starts about where the character rests starts exactly there, like all such clips.
  const float stance = std::abs(facing[0]) < kStanceAngle ? facing[0] : 0.0F;
  const glm::vec3 rest = floor_position(rig, rig.reference);
  const bool starts_at_rest = glm::distance(positions[0], rest) < 1.5F * kSway * rig.size;
  const glm::vec3 pivot = starts_at_rest ? positions[0] : rest;
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    const float yaw = path[frame].yaw + facing[frame] - stance;
    const glm::vec3 position = transform_point(path[frame].transform(), positions[frame]);
    path[frame] = {yaw, position - glm::angleAxis(yaw, kUp) * pivot};
  }
  return path;
}

/// Where the source has a root on the floor that travels, its animator has drawn the path already.
void follow_source_root(const Setup& setup, const Motion& motion, const FloorMove& lined_up,
                        std::vector<FloorMove>& path) {
  const RigData& source = setup.source;
  const int root = source.mapping.root;
  if (root == kNoNode || !stands_on_floor(source, root)) return;
  std::vector<FloorMove> drawn;
  float way = 0.0F;
  float angle = 0.0F;
  for (const FrameView world : motion.source) {
    const float yaw = twist_angle(source.delta_of(world, root), kUp);
    const glm::vec3 travel = horizontal(world[root].translation - source.aligned[root].translation);
    drawn.push_back(
        {unwrap_angle(yaw, drawn.empty() ? 0.0F : drawn.back().yaw), motion.scene.scale * travel});
    way = std::max(way, glm::distance(drawn.back().shift, drawn.front().shift));
    angle = std::max(angle, std::abs(drawn.back().yaw - drawn.front().yaw));
  }
  if (way < kSway * setup.target.size) return;
  const RootSettings& settings = setup.settings.root;
  const Transform move = lined_up.transform();
  const glm::vec3 start =
      settings.to_origin ? transform_point(move, drawn[0].shift) : glm::vec3(0.0F);
  const float turned = settings.face_forward ? -drawn[0].yaw : 0.0F;
  for (std::size_t frame = 0; frame < path.size(); ++frame) {
    path[frame].shift = transform_point(move, drawn[frame].shift) - start;
    if (angle > kDegree) path[frame].yaw = drawn[frame].yaw + turned;
  }
}

/// Per frame, the height of what would bear the body: it leaves out bounces and crouches.
std::vector<float> support_heights(const RigData& rig, const Motion& motion, bool loops) {
  std::vector<float> heights;
  for (const FrameView world : motion.target) {
    float height = hip_centre(rig.mapping, world).y - rig.shape.floor;
    for (const Foot& foot : rig.shape.feet) {
      height = std::min(height, foot.ball.in(world).y - foot.ball_height - rig.shape.floor);
    }
    heights.push_back(height);
  }
  heights = low_passed(heights, 0.1F * motion.per_second(), loops);
  for (float& height : heights) height *= smoothstep(0.1F, 0.25F, std::abs(height) / rig.size);
  return heights;
}

}  // namespace

std::vector<FloorMove> find_root_path(const Setup& setup, const Motion& motion, bool loops,
                                      const FloorMove& lined_up) {
  const RigData& rig = setup.target;
  const RootSettings& root = setup.settings.root;
  std::vector<FloorMove> path = body_path(setup, motion, loops, lined_up.yaw);
  follow_source_root(setup, motion, lined_up, path);
  const bool takes_yaw = root.yaw.value_or(root.motion == RootMotion::Extract);
  const glm::vec3 rest = floor_position(rig, rig.reference);
  for (FloorMove& move : path) {
    if (!takes_yaw) move = {0.0F, transform_point(move.transform(), rest) - rest};
    if (!root.travel) move.shift = glm::vec3(0.0F);
  }
  if (!root.height) return path;
  const std::vector<float> heights = support_heights(rig, motion, loops);
  for (std::size_t frame = 0; frame < path.size(); ++frame) path[frame].shift.y = heights[frame];
  return path;
}

float first_heading(const RigData& target, const Motion& motion, bool loops) {
  const std::vector<float> facing = headings(target, motion.target);
  const int last = motion.frame_count() - 1;
  // The longest start that goes straight, since the longer it is the less its sway counts.
  int end = 0;
  float sum = facing[0];
  while (end < last && std::abs(facing[end + 1] - facing[0]) < kSwayAngle) sum += facing[++end];
  if (end < last) return facing[0];
  const float heading = sum / static_cast<float>(end + 1);

  // A walk, forward, backward or sideways, is lined up by its travel.
  const glm::vec3 way =
      floor_position(target, motion.target[end]) - floor_position(target, motion.target[0]);
  const float off = std::remainder(std::atan2(way.x, way.z) - heading, kPi / 2.0F);
  const float least = (loops ? kSway : 1.0F) * target.size;
  return glm::length(way) > least && std::abs(off) < 15.0F * kDegree ? heading + off : heading;
}

}  // namespace understudy
