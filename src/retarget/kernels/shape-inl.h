// The parts and hands of a body in the poses of the lanes, and how near things are to them.
#if defined(UNDERSTUDY_SHAPE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_SHAPE_INL_H
#undef UNDERSTUDY_SHAPE_INL_H
#else
#define UNDERSTUDY_SHAPE_INL_H
#endif

#include "retarget/kernels/floor-inl.h"
#include "retarget/motion.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

HWY_INLINE Real slab_distance(const Hull::Slab& slab, const Vec& point) {
  return abs(dot(point, slab.normal) - slab.middle) - slab.half_width;
}

/// The distance from the hull's box, which is never more than that from the hull.
HWY_INLINE Real box_distance(const Hull& hull, const Vec& point) {
  const auto& slabs = hull.slabs();
  return max(max(abs(point.x - slabs[0].middle) - slabs[0].half_width,
                 abs(point.y - slabs[1].middle) - slabs[1].half_width),
             abs(point.z - slabs[2].middle) - slabs[2].half_width);
}

/// Negative inside. Outside it is a little short near corners.
HWY_INLINE Real hull_distance(const Hull& hull, const Vec& point) {
  Real distance = box_distance(hull, point);
  for (std::size_t i = 3; i < hull.slabs().size(); i += 2) {
    distance = max(distance, max(slab_distance(hull.slabs()[i], point),
                                 slab_distance(hull.slabs()[i + 1], point)));
  }
  return distance;
}

/// The way out from `point`, which is at `distance`; it turns smoothly from one plane to the next.
inline Vec hull_normal(const Hull& hull, const Vec& point, Real distance) {
  const Real least = distance - (0.08F * hull.radius());
  Vec sum(glm::vec3(0.0F));
  for (const Hull::Slab& slab : hull.slabs()) {
    const Real across = dot(point, slab.normal) - slab.middle;
    const Real limit = least + slab.half_width;
    const Real front = max(across - limit, 0.0F);
    const Real back = min(across + limit, 0.0F);
    sum = sum + Vec(slab.normal) * ((front * front) - (back * back));
  }
  return unit_or(sum * (1.0F / (hull.radius() * hull.radius())), kForward);
}

HWY_INLINE Vec hull_normal(const Hull& hull, const Vec& point) {
  return hull_normal(hull, point, hull_distance(hull, point));
}

/// Where a ray from the centre leaves the hull.
inline Vec hull_surface_along(const Hull& hull, const Vec& direction) {
  const Vec unit = unit_or(direction, kForward);
  Real reach = hull.radius();
  for (const Hull::Slab& slab : hull.slabs()) {
    const Real closing = dot(unit, slab.normal);
    const Real room =
        slab.half_width - times_sign(glm::dot(hull.centre(), slab.normal) - slab.middle, closing);
    reach = select(abs(closing) > 1e-3F, min(reach, room / abs(closing)), reach);
  }
  return hull.centre() + unit * max(reach, 0.0F);
}

class PosedPart {
 public:
  PosedPart() = default;
  HWY_INLINE PosedPart(const PartShape& part, const Poses& world)
      : hull_(&part.hull),
        axes_(world.rotation_of(part.node) * Quat(part.unalign)),
        origin_(world.position_of(part.node)) {}

  [[nodiscard]] HWY_INLINE const Hull& hull() const { return *hull_; }
  [[nodiscard]] HWY_INLINE const Axes& axes() const { return axes_; }
  [[nodiscard]] HWY_INLINE Vec to_hull(const Vec& point) const {
    return axes_.unrotate(point - origin_);
  }
  [[nodiscard]] HWY_INLINE Vec to_world(const Vec& point) const {
    return origin_ + axes_.rotate(point);
  }

  /// The distance of a point in world space, or something less if that is beyond `far` in all
  /// lanes.
  [[nodiscard]] HWY_INLINE Real distance(const Vec& point, Real far) const {
    const Vec local = to_hull(point);
    const Real bound = box_distance(*hull_, local);
    return any(bound < far) ? hull_distance(*hull_, local) : bound;
  }

  /// The height of the lowest point.
  [[nodiscard]] Real lowest() const {
    const Vec up(axes_.x.y, axes_.y.y, axes_.z.y);
    Real height = INFINITY;
    for (const glm::vec3& corner : hull_->corners()) height = min(height, dot(up, corner));
    return origin_.y + height;
  }

 private:
  const Hull* hull_ = nullptr;
  Axes axes_;
  Vec origin_;
};

/// The balls that fill an arm, in the order of its probes.
class ArmBalls {
 public:
  ArmBalls(const RigData& rig, const FingerTracks& fingers, Side side)
      : shape_(&rig.shape.arm(side)),
        fingers_(&fingers[side == Side::Right ? 1 : 0]),
        centres_(shape_->probes.size()) {
    while (first_of_hand_ < size() && probe(first_of_hand_).segment != ArmSegment::Hand)
      ++first_of_hand_;
  }

  /// `world` is at frame `at`.
  void pose(const Poses& world, int at) {
    const Vec wrist = world.position_of(shape_->palm.node);
    const Axes hand(world.rotation_of(shape_->palm.node));
    for (int i = 0; i < first_of_hand_; ++i) centres_[i] = world.position_of(probe(i).centre);
    for (int i = first_of_hand_; i < size(); ++i) {
      const std::vector<glm::vec3>& track = (*fingers_)[i];
      centres_[i] =
          wrist + hand.rotate(track.empty() ? Vec(probe(i).centre.offset) : load(track, at));
    }
  }

  [[nodiscard]] HWY_INLINE const ArmShape& shape() const { return *shape_; }
  [[nodiscard]] HWY_INLINE int size() const { return static_cast<int>(centres_.size()); }
  [[nodiscard]] HWY_INLINE int first_of_hand() const { return first_of_hand_; }
  [[nodiscard]] HWY_INLINE const Probe& probe(int i) const { return shape_->probes[i]; }
  [[nodiscard]] HWY_INLINE const Vec& centre(int i) const { return centres_[i]; }

 private:
  const ArmShape* shape_;
  const std::vector<std::vector<glm::vec3>>* fingers_;
  std::vector<Vec> centres_;
  int first_of_hand_ = 0;
};

/// The height above the floor of the lowest point of a hand; only a lower bound where that is far.
inline Real hand_height(const RigData& rig, ArmBalls& arm, const Poses& world, int at) {
  if (arm.size() == 0) return INFINITY;
  const Real bound =
      world.position_of(arm.shape().palm).y - rig.shape.floor - arm.shape().hand_reach;
  const Mask far = bound > 0.4F * rig.size;
  if (all(far)) return bound;
  arm.pose(world, at);
  Real lowest = INFINITY;
  for (int i = arm.first_of_hand(); i < arm.size(); ++i) {
    lowest = min(lowest, arm.centre(i).y - arm.probe(i).radius);
  }
  return select(far, bound, lowest - rig.shape.floor);
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
