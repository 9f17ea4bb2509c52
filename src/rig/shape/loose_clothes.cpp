// Cloth that hangs loose takes up no room that an arm must respect. It is known by the gap between
// it and the body inside; or, where a modeller has deleted that, by flaring where a limb would
// taper.
#include <algorithm>

#include "base/slots.h"
#include "math/statistics.h"
#include "rig/anatomy.h"
#include "rig/shape/surface.h"

namespace understudy {

namespace {

/// In leg lengths: the least air under loose cloth, and the least radius of a limb.
constexpr float kGap = 0.05F;
constexpr float kThinnestLimb = 0.015F;
constexpr int kSlices = 8;  ///< Along a whole limb.
constexpr int kSectors = 6;

/// The points around one straight limb of the aligned pose.
class Sleeve {
 public:
  Sleeve(const Pose& aligned, const Limb& limb)
      : top_(aligned[limb.upper].translation),
        span_(offset_between(aligned, limb.upper, limb.end)),
        axis_(unit_or(span_, kUp)),
        side_(any_perpendicular(axis_)) {}

  /// 0 at the top joint and 1 at the end.
  [[nodiscard]] float along(const glm::vec3& at) const {
    return glm::dot(at - top_, span_) / glm::dot(span_, span_);
  }
  [[nodiscard]] float radius(const glm::vec3& at) const {
    return glm::length(reject(at - top_, axis_));
  }

  void add(std::size_t index, const glm::vec3& at) {
    const float share = along(at);
    if (std::isnan(share) || share < 0.0F || share >= 1.0F) return;
    const float turn = (signed_angle(side_, reject(at - top_, axis_), axis_) + kPi) / (2.0F * kPi);
    const int sector = std::clamp(static_cast<int>(turn * kSectors), 0, kSectors - 1);
    cells_[static_cast<int>(share * kSlices)][sector].emplace_back(radius(at), index);
  }

  /// Marks the points that lie beyond a layer of air.
  void mark_outer_layers(float size, std::vector<bool>& loose) {
    for (auto& slice : cells_) {
      for (Cell& cell : slice) {
        std::ranges::sort(cell);
        auto inner = std::ranges::adjacent_find(cell, [&](const auto& a, const auto& b) {
          return a.first > kThinnestLimb * size && b.first - a.first > kGap * size;
        });
        if (inner == cell.end()) continue;
        while (++inner != cell.end()) loose[inner->second] = true;
      }
    }
  }

  /// Draws the points in to `most` from the bone.
  void tighten(float most, std::vector<SurfacePoint>& body) const {
    for (const auto& slice : cells_) {
      for (const Cell& cell : slice) {
        for (const auto& [out, index] : cell) {
          glm::vec3& at = body[index].position;
          if (out > most) at -= reject(at - top_, axis_) * (1.0F - (most / out));
        }
      }
    }
  }

  /// Of the slices from `first` up to `end`, how far out the nearer part of the skin is; 0 if none.
  [[nodiscard]] float girth(int first, int end) const {
    std::vector<float> radii;
    for (const auto& slice : std::span(cells_).subspan(first, end - first)) {
      for (const Cell& cell : slice) {
        for (const auto& [out, index] : cell) radii.push_back(out);
      }
    }
    return radii.empty() ? 0.0F : percentile(radii, 0.35F);
  }

 private:
  using Cell = std::vector<std::pair<float, std::size_t>>;  ///< Radius and index of each point.

  glm::vec3 top_;
  glm::vec3 span_;
  glm::vec3 axis_;
  glm::vec3 side_;
  std::array<std::array<Cell, kSectors>, kSlices> cells_;
};

void strip_arm(const RigData& rig, const Limb& arm, std::vector<SurfacePoint>& body,
               std::vector<bool>& loose) {
  constexpr float kMostFlare = 1.4F;
  Sleeve sleeve(rig.aligned, arm);
  std::vector<float> hand;
  for (std::size_t index = 0; index < body.size(); ++index) {
    const auto& [position, owner] = body[index];
    if (owner == arm.upper || owner == arm.lower) sleeve.add(index, position);
    if (owner == arm.end && sleeve.along(position) > 1.0F) hand.push_back(sleeve.radius(position));
  }
  sleeve.mark_outer_layers(rig.size, loose);
  // A gauntlet or a great forearm ends in a hand to match.
  const float girth = std::max(sleeve.girth(1, 3), hand.empty() ? 0.0F : median(hand));
  if (girth > 0.0F) sleeve.tighten(kMostFlare * girth, body);
}

void strip_legs(const RigData& rig, const std::array<Limb, 2>& legs,
                std::vector<SurfacePoint>& body, std::vector<bool>& loose) {
  std::array sleeves{Sleeve(rig.aligned, legs[0]), Sleeve(rig.aligned, legs[1])};
  const int hips = rig.mapping.node(Slot::Hips);
  for (std::size_t index = 0; index < body.size(); ++index) {
    const auto& [position, owner] = body[index];
    const auto owns = [owner = owner](const Limb& leg) {
      return owner == leg.upper || owner == leg.lower;
    };
    if (owner != hips && std::ranges::none_of(legs, owns)) continue;
    sleeves[sleeves[0].radius(position) < sleeves[1].radius(position) ? 0 : 1].add(index, position);
  }
  // Thighs can be only so much thicker than the hip joints are apart, and they taper to the knee.
  constexpr float kThickestThigh = 0.8F;
  const float most =
      kThickestThigh * glm::length(offset_between(rig.aligned, legs[0].upper, legs[1].upper));
  for (Sleeve& sleeve : sleeves) {
    sleeve.mark_outer_layers(rig.size, loose);
    if (sleeve.girth(3, 5) > std::max(sleeve.girth(0, 2), most)) sleeve.tighten(most, body);
  }
}

}  // namespace

void drop_loose_clothes(const RigData& rig, Surfaces& surfaces) {
  std::vector<SurfacePoint>& body = surfaces.body;
  std::vector<bool> loose(body.size());
  for (const Side side : kSides) {
    if (const auto arm = find_arm(rig.mapping, side)) strip_arm(rig, *arm, body, loose);
  }
  const auto left = find_leg(rig.mapping, Side::Left);
  const auto right = find_leg(rig.mapping, Side::Right);
  if (left && right && !rig.has_own_stance) strip_legs(rig, {*left, *right}, body, loose);
  std::size_t kept = 0;
  for (std::size_t index = 0; index < body.size(); ++index) {
    if (loose[index]) surfaces.clothed.insert(body[index].owner);
    if (!loose[index]) body[kept++] = body[index];
  }
  body.resize(kept);
}

}  // namespace understudy
