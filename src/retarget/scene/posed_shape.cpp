#include "retarget/scene/posed_shape.h"

#include "retarget/solver/weights.h"

namespace understudy {

namespace {

/// `extent_of` and `point_of` give, for each of `count` points, how far it lies along `direction`,
/// and where. The result lies as far as the furthest, amid those that nearly do.
glm::vec3 soft_extreme(int count, const glm::vec3& direction, float rounding, const auto& extent_of,
                       const auto& point_of) {
  std::array<float, Hull::kPlanes> extents;
  float most = -INFINITY;
  for (int i = 0; i < count; ++i) most = std::max(most, extents[i] = extent_of(i));
  glm::vec3 sum(0.0F);
  float total = 0.0F;
  for (int i = 0; i < count; ++i) {
    const float share = 1.0F - ((most - extents[i]) / rounding);
    if (share <= 0.0F) continue;
    sum += share * share * point_of(i);
    total += share * share;
  }
  return reject(sum / total, direction) + (most * direction);
}

[[gnu::flatten]] glm::vec3 underside_of(std::span<const glm::vec3> corners, const Transform& joint,
                                        float size) {
  const glm::vec3 down = glm::conjugate(joint.rotation) * -kUp;
  return joint.translation + joint.rotation * soft_extreme(
                                                  static_cast<int>(corners.size()), down,
                                                  weights::kRounding * size,
                                                  [&](int i) { return glm::dot(corners[i], down); },
                                                  [&](int i) { return corners[i]; });
}

std::optional<Side> side_of_hand(BodyPart part) {
  if (part == BodyPart::LeftHand) return Side::Left;
  return part == BodyPart::RightHand ? std::optional(Side::Right) : std::nullopt;
}

}  // namespace

PosedHand::PosedHand(const RigData& rig, Side side, const Fingers& fingers, const Transform& wrist)
    : wrist_(wrist), rounding_(weights::kRounding * rig.size) {
  const ArmShape& arm = rig.shape.arm(side);
  for (int i = arm.first_of_hand; i < std::ssize(arm.probes) && count_ < kMostBalls; ++i) {
    const Probe& probe = arm.probes[i];
    const bool is_tracked = fingers.tracks != nullptr && probe.centre.node != arm.palm.node;
    balls_[count_++] = {
        is_tracked ? (*fingers.tracks)[index_of(side)][i][fingers.frame] : probe.in_hand,
        probe.radius};
  }
}

[[gnu::flatten]] glm::vec3 PosedHand::outermost(const glm::vec3& direction) const {
  const glm::vec3 way = glm::conjugate(wrist_.rotation) * direction;
  return wrist_.translation +
         wrist_.rotation * soft_extreme(
                               count_, way, rounding_,
                               [&](int i) { return glm::dot(balls_[i], glm::vec4(way, 1.0F)); },
                               [&](int i) { return glm::vec3(balls_[i]); });
}

[[gnu::flatten]] float PosedHand::gap_to(const PosedHand& other, const glm::vec3& shift) const {
  const glm::quat undo = glm::conjugate(other.wrist_.rotation);
  const glm::mat3 axes = glm::mat3_cast(undo * wrist_.rotation);
  const glm::vec3 origin = undo * (wrist_.translation + shift - other.wrist_.translation);
  // Their balls, a coordinate to a row, so that the compiler can take four at once.
  std::array<std::array<float, kMostBalls>, 4> theirs;
  const int padded = (other.count_ + 3) / 4 * 4;
  for (int i = 0; i < padded; ++i) {
    for (int row = 0; row < 4; ++row)
      theirs[row][i] = other.balls_[std::min(i, other.count_ - 1)][row];
  }
  std::array<float, 4> gaps{INFINITY, INFINITY, INFINITY, INFINITY};
  for (const glm::vec4& ours : std::span(balls_).first(count_)) {
    const glm::vec3 centre = origin + axes * glm::vec3(ours);
    for (int at = 0; at < padded; at += 4) {
      for (int i = 0; i < 4; ++i) {
        const float x = theirs[0][at + i] - centre.x;
        const float y = theirs[1][at + i] - centre.y;
        const float z = theirs[2][at + i] - centre.z;
        const float gap = std::sqrt((x * x) + (y * y) + (z * z)) - theirs[3][at + i] - ours.w;
        gaps[i] = gap < gaps[i] ? gap : gaps[i];
      }
    }
  }
  return std::ranges::min(gaps);
}

[[gnu::flatten]] float PosedHand::gap_to(const PosedPart& part, float far) const {
  const glm::mat3 axes = glm::mat3_cast(wrist_.rotation);
  for (const glm::vec4& ball : std::span(balls_).first(count_)) {
    const glm::vec3 centre = part.to_hull(wrist_.translation + axes * glm::vec3(ball));
    if (part.hull().box_distance(centre) - ball.w < far)
      far = std::min(far, part.hull().distance(centre) - ball.w);
  }
  return far;
}

int joint_of(const RigData& rig, BodyPart part) {
  if (const auto side = side_of_hand(part)) return rig.shape.arm(*side).palm.node;
  const std::optional<PartShape>& shape = rig.shape.part(part);
  return shape ? shape->node : kNoNode;
}

float knee_radius(const PartShape& shin) {
  constexpr float kOfCalf = 0.9F;
  return kOfCalf * std::min(shin.hull.half_size().x, shin.hull.half_size().z);
}

glm::vec3 underside(const RigData& rig, const Lump& lump, const Transform& joint) {
  return underside_of(lump.corners, joint, rig.size);
}

glm::vec3 underside(const RigData& rig, BodyPart part, const Fingers& fingers,
                    const Transform& joint) {
  if (const auto side = side_of_hand(part))
    return PosedHand(rig, *side, fingers, joint).outermost(-kUp);
  const PartShape& shape = rig.shape.part(part).value();
  if (part == BodyPart::LeftShin || part == BodyPart::RightShin)
    return joint.translation - (knee_radius(shape) * kUp);
  return underside_of(shape.hull.corners(), {joint.translation, joint.rotation * shape.unalign},
                      rig.size);
}

}  // namespace understudy
