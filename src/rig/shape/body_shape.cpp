#include "rig/shape/body_shape.h"

#include <algorithm>
#include <map>

#include "base/slots.h"
#include "math/statistics.h"
#include "rig/anatomy.h"
#include "rig/shape/surface.h"

namespace understudy {
namespace {

using Cloud = std::vector<glm::vec3>;

template <typename Keep>
Cloud points_where(const Surfaces& surfaces, const Keep& keep) {
  Cloud points;
  for (const SurfacePoint& point : surfaces.body) {
    if (keep(point)) points.push_back(point.position);
  }
  return points;
}

Cloud points_of(const Surfaces& surfaces, int owner) {
  return points_where(surfaces, [&](const SurfacePoint& point) { return point.owner == owner; });
}

void set_part(BodyShape& shape, BodyPart name, const RigData& rig, int node, Cloud points) {
  if (points.size() < 12) return;
  for (glm::vec3& point : points) point -= rig.aligned[node].translation;
  shape.parts[static_cast<std::size_t>(name)] =
      PartShape{node, glm::conjugate(rig.aligned[node].rotation), Hull(points)};
}

/// The slices overlap, so that a point deep in the trunk finds its way out sideways.
void fit_trunk(BodyShape& shape, const RigData& rig, const Surfaces& surfaces) {
  const Chain* spine = find_chain(rig.mapping, ChainRole::Spine);
  const Chain* neck = find_chain(rig.mapping, ChainRole::Neck);
  if (spine == nullptr) return;
  std::vector<int> trunk_joints(rig.skeleton.nodes.size(), kNoNode);
  trunk_joints[rig.mapping.node(Slot::Hips)] = rig.mapping.node(Slot::Hips);
  for (const Chain& chain : rig.mapping.chains) {
    for (const int joint : chain.joints) {
      if (chain.role == ChainRole::Spine) trunk_joints[joint] = joint;
      if (chain.role == ChainRole::Clavicle) trunk_joints[joint] = spine->joints.back();
    }
  }
  const float bottom = hip_centre(rig.mapping, rig.aligned).y;
  const float top = rig.aligned[neck ? neck->joints.front() : spine->joints.back()].translation.y;
  for (const auto& slice :
       {std::tuple{BodyPart::Pelvis, -0.3F, 0.4F}, std::tuple{BodyPart::Belly, 0.2F, 0.7F},
        std::tuple{BodyPart::Chest, 0.5F, 1.3F}}) {
    std::map<int, int> votes;
    Cloud points = points_where(surfaces, [&](const SurfacePoint& point) {
      const float height = (point.position.y - bottom) / (top - bottom);
      const bool inside = trunk_joints[point.owner] != kNoNode && height > std::get<1>(slice) &&
                          height < std::get<2>(slice);
      if (inside) ++votes[trunk_joints[point.owner]];
      return inside;
    });
    if (votes.empty()) continue;
    const int node = std::ranges::max_element(votes, {}, &std::pair<const int, int>::second)->first;
    set_part(shape, std::get<0>(slice), rig, node, std::move(points));
  }
}

struct Box {
  glm::vec3 low;
  glm::vec3 high;

  explicit Box(const Cloud& points) : low(0.0F), high(0.0F) {
    std::vector<float> values(points.size());
    for (int axis = 0; axis < 3; ++axis) {
      for (std::size_t i = 0; i < points.size(); ++i) values[i] = points[i][axis];
      low[axis] = percentile(values, 0.02F);
      high[axis] = percentile(values, 0.98F);
    }
  }
  [[nodiscard]] glm::vec3 centre() const { return (low + high) / 2.0F; }
  [[nodiscard]] glm::vec3 half() const { return (high - low) / 2.0F; }
};

/// `points` in `count` slabs of equal thickness along an axis.
std::vector<Cloud> slabs(const Cloud& points, int axis, int count) {
  const Box box(points);
  const float length = std::max(box.high[axis] - box.low[axis], 1e-9F);
  std::vector<Cloud> pieces(count);
  for (const glm::vec3& point : points) {
    const float slice_at = (point[axis] - box.low[axis]) / length * static_cast<float>(count);
    pieces[static_cast<int>(std::clamp(slice_at, 0.0F, static_cast<float>(count - 1)))].push_back(
        point);
  }
  std::erase_if(pieces, [](const Cloud& piece) { return piece.size() < 3; });
  return pieces;
}

/// In the aligned pose an arm lies along X with its palm down, so boxes along the axes fit it.
ArmShape fit_arm(const RigData& rig, const Limb& limb, const Surfaces& surfaces) {
  ArmShape arm;
  const auto add = [&](int node, const glm::vec3& centre, float radius, ArmSegment segment) {
    arm.probes.push_back({BodyPoint::at(rig.aligned, node, centre), radius, segment,
                          BodyPoint::at(rig.aligned, limb.end, centre).offset});
  };
  const auto add_round = [&](int node, const Cloud& points, ArmSegment segment) {
    const Box box(points);
    add(node, box.centre(), (box.half().y + box.half().z) / 2.0F, segment);
  };
  // Nearer the shoulder, an arm that hangs always presses into the side.
  const glm::vec3 shoulder = rig.aligned[limb.upper].translation;
  const float upper_length = glm::length(offset_between(rig.aligned, limb.upper, limb.lower));
  const Cloud upper = points_where(surfaces, [&](const SurfacePoint& point) {
    return point.owner == limb.upper &&
           std::abs(point.position.x - shoulder.x) > 0.55F * upper_length;
  });
  for (const Cloud& slab : slabs(upper, 0, 1)) add_round(limb.upper, slab, ArmSegment::Upper);
  for (const Cloud& slab : slabs(points_of(surfaces, limb.lower), 0, 3)) {
    add_round(limb.lower, slab, ArmSegment::Lower);
  }

  // The balls at the end of a hand or a finger reach to its very tip.
  const float outward = limb.side == Side::Left ? 1.0F : -1.0F;
  const auto at_tip = [&](const Box& box, float radius) {
    return box.centre() + (outward * std::max(box.half().x - radius, 0.0F) * kLeft);
  };
  arm.first_of_hand = static_cast<int>(arm.probes.size());
  const Cloud hand = points_of(surfaces, limb.end);
  const glm::vec3 palm = hand.empty() ? rig.aligned[limb.end].translation : Box(hand).centre();
  arm.palm = BodyPoint::at(rig.aligned, limb.end, palm);
  const auto pieces_along = [](const Box& box, int axis, int most) {
    const float ratio = box.half()[axis] / std::max(box.half().y, 1e-9F);
    return static_cast<int>(std::clamp(std::round(ratio), 1.0F, static_cast<float>(most)));
  };
  for (const Cloud& slab : slabs(hand, 0, pieces_along(Box(hand), 0, 4))) {
    for (const Cloud& piece : slabs(slab, 2, pieces_along(Box(slab), 2, 3))) {
      const Box box(piece);
      const bool is_last = outward * (box.centre().x - palm.x) > box.half().x;
      add(limb.end, is_last ? at_tip(box, box.half().y) : box.centre(), box.half().y,
          ArmSegment::Hand);
    }
  }
  if (hand.size() < 3) add(limb.end, palm, 0.03F * rig.size, ArmSegment::Hand);
  for (const Chain& finger : rig.mapping.chains) {
    if (finger.role != ChainRole::Finger || finger.side != limb.side) continue;
    for (std::size_t i = finger.joints.size() > 2 ? 1 : 0; i < finger.joints.size(); ++i) {
      const Cloud points = points_of(surfaces, finger.joints[i]);
      if (points.size() < 3) continue;
      const Box box(points);
      const glm::vec3 half = box.half();
      const float radius = std::min({half.x, half.y, half.z});
      add(finger.joints[i], at_tip(box, radius), radius, ArmSegment::Hand);
    }
  }
  for (const Probe& probe : arm.probes) {
    if (probe.segment != ArmSegment::Hand) continue;
    const float reach = glm::distance(probe.centre.in(rig.aligned), palm) + probe.radius;
    arm.hand_reach = std::max(arm.hand_reach, reach);
  }
  return arm;
}

void fit_parts(BodyShape& shape, const RigData& rig, const Surfaces& surfaces) {
  const auto fit = [&](BodyPart name, int node) {
    if (node != kNoNode) set_part(shape, name, rig, node, points_of(surfaces, node));
  };
  fit_trunk(shape, rig, surfaces);
  fit(BodyPart::Head, rig.mapping.node(Slot::Head));
  for (const Limb& limb : find_limbs(rig.mapping)) {
    fit(on_side(limb.side, limb.is_leg ? BodyPart::LeftThigh : BodyPart::LeftUpperArm), limb.upper);
    fit(on_side(limb.side, limb.is_leg ? BodyPart::LeftShin : BodyPart::LeftForearm), limb.lower);
    if (!limb.is_leg) shape.arms[limb.side == Side::Right ? 1 : 0] = fit_arm(rig, limb, surfaces);
  }
}

}  // namespace

BodyShape fit_shape(const RigData& rig, const Surfaces& surfaces) {
  BodyShape shape{.from_mesh = surfaces.from_mesh};
  fit_feet(shape, rig, surfaces);
  if (rig.mapping.plan == BodyPlan::Biped) fit_parts(shape, rig, surfaces);
  fit_lumps(shape, rig, surfaces);
  return shape;
}

}  // namespace understudy
