// Finds the sole of a foot in its skin: seen from the side, the longest stretch of its underside
// that it could stand on. With a high heel, that runs from the heel's tip to the ball.
#include <algorithm>

#include "base/slots.h"
#include "math/math.h"
#include "rig/pose/pose.h"
#include "rig/shape/surface.h"

namespace understudy {

namespace {

/// A toe spring or a soft sole tilts by less; a shin's back is steeper.
constexpr float kLeastPitch = 12.0F * kDegree;
constexpr float kMostPitch = 72.0F * kDegree;

/// How far the foot is pitched toes down; 0 if it lies flat. `points` are forward and up.
float pitch_of(std::span<const glm::vec2> points, float foot_length) {
  constexpr float kStep = 3.0F * kDegree;
  constexpr float kTouching = 0.035F;  // Of the foot's length.
  constexpr float kLonger = 1.6F;      // What a pitched sole must be, against the flat one.
  const auto footprint = [&](float pitch) {
    const glm::vec2 along(std::cos(pitch), -std::sin(pitch));
    const glm::vec2 up(-along.y, along.x);
    float lowest = INFINITY;
    for (const glm::vec2& point : points) lowest = std::min(lowest, glm::dot(point, up));
    float back = INFINITY;
    float front = -INFINITY;
    for (const glm::vec2& point : points) {
      if (glm::dot(point, up) > lowest + (kTouching * foot_length)) continue;
      back = std::min(back, glm::dot(point, along));
      front = std::max(front, glm::dot(point, along));
    }
    return front - back;
  };
  const float flat = std::max(footprint(0.0F), footprint(kLeastPitch / 2.0F));
  if (kLonger * flat > foot_length) return 0.0F;
  // Neighbouring pitches touch along the same stretch, so the middle one of them is taken.
  std::vector<float> lengths;
  for (int step = 0; static_cast<float>(step) * kStep < kMostPitch; ++step)
    lengths.push_back(footprint(static_cast<float>(step) * kStep));
  const float longest = std::ranges::max(lengths);
  float sum = 0.0F;
  int count = 0;
  for (std::size_t step = 0; step < lengths.size(); ++step) {
    if (lengths[step] < 0.9F * longest) continue;
    sum += static_cast<float>(step) * kStep;
    ++count;
  }
  const float pitch = sum / static_cast<float>(count);
  return longest > kLonger * flat && pitch > kLeastPitch ? pitch : 0.0F;
}

/// Returns how far its lowest point has risen, or none if the foot stays as it is.
std::optional<float> level_foot(RigData& rig, const Limb& leg, const Surfaces& surfaces) {
  constexpr float kShortestFoot = 0.1F;  // Leg lengths; anything less is a peg or a hoof.
  const glm::vec3 ankle = rig.reference[leg.end].translation;
  std::vector<SurfacePoint> skin;
  std::vector<glm::vec2> side_view;
  float length = 0.0F;
  for (const SurfacePoint& point : surfaces.feet) {
    if (!rig.tree.carries(leg.end, point.owner)) continue;
    skin.push_back(point);
    length = std::max(length, glm::length(side_view.emplace_back(point.position.z - ankle.z,
                                                                 point.position.y - ankle.y)));
  }
  if (length < kShortestFoot * rig.size || is_digitigrade(rig, leg)) return std::nullopt;
  const float pitch = pitch_of(side_view, length);
  if (pitch == 0.0F) return std::nullopt;

  const Pose before = rig.reference;
  rig.tree.rotate(rig.reference, leg.end, glm::angleAxis(-pitch, kLeft));
  // On tiptoe, the toes lay flat already.
  if (const int toes = rig.mapping.node(on_side(leg.side, Slot::LeftToes)); toes != kNoNode) {
    const glm::vec3 along = rig.skin_centres[toes] - before[toes].translation;
    const float dip = std::atan2(-along.y, along.z);
    if (along != glm::vec3(0.0F) && dip < pitch / 2.0F)
      rig.tree.orient(rig.reference, toes, before[toes].rotation);
  }
  float was = INFINITY;
  float is = INFINITY;
  for (const auto& [position, owner] : skin) {
    was = std::min(was, position.y);
    is = std::min(is, BodyPoint::at(before, owner, position).in(rig.reference).y);
  }
  return is - was;
}

}  // namespace

bool level_feet(RigData& rig, const Surfaces& surfaces) {
  const auto left = find_leg(rig.mapping, Side::Left);
  const auto right = find_leg(rig.mapping, Side::Right);
  if (!left || !right || surfaces.feet.empty()) return false;
  const Pose before = rig.reference;
  const auto first = level_foot(rig, *left, surfaces);
  const auto second = level_foot(rig, *right, surfaces);
  if (!first || !second) {
    rig.reference = before;
    return false;
  }
  rig.tree.shift(rig.reference, rig.mapping.node(Slot::Hips), -std::min(*first, *second) * kUp);
  rig.notes.emplace_back("its feet rest pointed or on tiptoe, and were laid flat");
  return true;
}

}  // namespace understudy
