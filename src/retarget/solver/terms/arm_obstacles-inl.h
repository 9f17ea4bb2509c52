// What pushes an arm out of the body and the floor.
#if defined(UNDERSTUDY_ARM_OBSTACLES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_ARM_OBSTACLES_INL_H
#undef UNDERSTUDY_ARM_OBSTACLES_INL_H
#else
#define UNDERSTUDY_ARM_OBSTACLES_INL_H
#endif

#include "retarget/kernels/shape-inl.h"
#include "retarget/plan/limb_pairs.h"
#include "retarget/solver/trial_arm-inl.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

inline constexpr std::array kObstacles{BodyPart::Pelvis, BodyPart::Belly,     BodyPart::Chest,
                                       BodyPart::Head,   BodyPart::LeftThigh, BodyPart::RightThigh};
inline constexpr int kObstacleCount = kObstacles.size();

/// The obstacles that a rig has, in a pose.
class Obstacles {
 public:
  Obstacles(const RigData& rig, bool wanted) : rig_(rig) {
    for (int i = 0; i < kObstacleCount && wanted; ++i) {
      if (rig.shape.part(kObstacles[i])) present_.push_back(i);
    }
  }

  void pose(const Poses& world) {
    for (const int i : present_) parts_[i] = PosedPart(*rig_.shape.part(kObstacles[i]), world);
  }

  /// Indices into kObstacles.
  [[nodiscard]] HWY_INLINE const std::vector<int>& present() const { return present_; }
  [[nodiscard]] HWY_INLINE const PosedPart& operator[](int index) const { return parts_[index]; }

  /// How deep a ball is in an obstacle; 0 if it is outside.
  [[nodiscard]] HWY_INLINE Real depth(int index, const Vec& centre, float radius) const {
    return max(radius - parts_[index].distance(centre, radius), 0.0F);
  }

 private:
  const RigData& rig_;
  std::vector<int> present_;
  std::array<PosedPart, kObstacleCount> parts_;
};

/// Per probe of a target arm and per obstacle, how deep the one may sink into the other: as far as
/// in the reference pose, and a little more where flesh gives, as where an arm lies on the ribs.
inline std::vector<std::array<float, kObstacleCount>> allowed_depths(const RigData& rig,
                                                                     const Rows& rows, Side side) {
  constexpr std::array kGive{0.3F, 0.15F, 0.0F};  // Per ArmSegment, of the radius.
  const Frames reference(rows, rig.reference);
  Obstacles obstacles(rig, true);
  obstacles.pose(reference[0]);
  std::vector<std::array<float, kObstacleCount>> allowed;
  for (const auto& [centre, radius, segment] : rig.shape.arm(side).probes) {
    allowed.emplace_back();
    for (const int i : obstacles.present()) {
      allowed.back()[i] = std::max(plain(obstacles.depth(i, centre.in(rig.reference), radius)),
                                   kGive[static_cast<int>(segment)] * radius);
    }
  }
  return allowed;
}

/// One arm's probes against the obstacles and the floor.
///
/// Most probes are far from most obstacles. So each pair notes how far the probe must travel
/// before it can touch, and is not looked at again until it has.
class ArmPressure {
 public:
  ArmPressure(const Setup& setup, const ArmPair& pair, const Motion& motion, float length,
              std::span<const std::array<float, kObstacleCount>> allowed)
      : setup_(setup),
        pair_(pair),
        motion_(motion),
        length_(length),
        band_(0.008F * setup.target.size),
        allowed_(allowed),
        ours_(setup.target, motion.target_fingers, pair.target.side),
        theirs_(setup.source, motion.source_fingers, pair.source.side),
        watches_(ours_.size()),
        travels_(ours_.first_of_hand() + 1) {
    for (int i = 0; i < ours_.size(); ++i)
      sharing_[static_cast<int>(ours_.probe(i).segment)] += 1.0F;
  }

  [[nodiscard]] HWY_INLINE const ArmBalls& balls() const { return ours_; }

  void load(const Obstacles& ours, const Obstacles& theirs, int at) {
    const RigData& source = setup_.source;
    const Poses from = motion_.source[at];
    const Real wrist = from.position_of(pair_.source.end).y - source.shape.floor;
    const Real below = 2.0F * min(above_floor(wrist, source.size), 0.0F);
    floor_ =
        motion_.ground.exists ? setup_.target.shape.floor + (motion_.scale * below) : -INFINITY;
    load_source_depths(theirs, at);
    ours_.pose(motion_.target[at], at);
    start_watching(ours, Poses(motion_.target[at]).position_of(pair_.target.end));
  }

  /// Only the `active` lanes need be right.
  void add(ArmEquations& equations, int arm, const TrialArm& trial, const Obstacles& obstacles,
           Mask active) {
    const int hand = ours_.first_of_hand();
    for (int i = 0; i <= hand; ++i) {
      const Vec position =
          i < hand ? trial.moved(ours_.centre(i), ours_.probe(i).segment) : trial.wrist();
      travels_[i] = {position, travels_[i].travelled + length(position - travels_[i].position)};
    }
    for (int i = 0; i < ours_.size(); ++i) {
      const Real travelled = travels_[std::min(i, hand)].travelled;
      if (any(active & (travelled > watches_[i].soonest)))
        add_probe(equations, arm, trial, obstacles, active, i, travelled);
    }
  }

 private:
  /// How far a probe must have travelled before it may touch each obstacle, and before any or the
  /// floor.
  struct Watch {
    std::array<Real, kObstacleCount> due;
    Real soonest;
  };

  /// Of a probe of the arm, or of the whole hand.
  struct Travel {
    Vec position;
    Real travelled;
  };

  /// Allows as much penetration as the source has.
  void load_source_depths(const Obstacles& obstacles, int at) {
    for (auto& depths : in_source_) {
      for (Real& depth : depths) depth = 0.0F;
    }
    if (obstacles.present().empty()) return;
    theirs_.pose(motion_.source[at], at);
    for (const int obstacle : obstacles.present()) {
      for (int i = 0; i < theirs_.size(); ++i) {
        Real& deepest = in_source_[static_cast<int>(theirs_.probe(i).segment)][obstacle];
        deepest = max(deepest, motion_.scale * obstacles.depth(obstacle, theirs_.centre(i),
                                                               theirs_.probe(i).radius));
      }
    }
  }

  void start_watching(const Obstacles& obstacles, const Vec& wrist) {
    const int hand = ours_.first_of_hand();
    for (int i = 0; i <= hand; ++i) travels_[i] = {i < hand ? ours_.centre(i) : wrist, 0.0F};
    std::array<Real, kObstacleCount> from_wrist;
    for (const int obstacle : obstacles.present()) {
      from_wrist[obstacle] =
          box_distance(obstacles[obstacle].hull(), obstacles[obstacle].to_hull(wrist));
    }
    for (int i = 0; i < ours_.size(); ++i) {
      const float radius = ours_.probe(i).radius;
      const Real reach = length(ours_.centre(i) - wrist) + (radius + band_);
      Watch& watch = watches_[i];
      watch.soonest = ours_.centre(i).y - radius - floor_;
      for (const int obstacle : obstacles.present()) {
        watch.due[obstacle] = from_wrist[obstacle] - reach;
        watch.soonest = min(watch.soonest, watch.due[obstacle]);
      }
    }
  }

  void add_probe(ArmEquations& equations, int arm, const TrialArm& trial,
                 const Obstacles& obstacles, Mask active, int probe, Real travelled) {
    // Forces, in cost per arm length. They are limited, so that a body too bulky for a pose still
    // comes close to it. A push of 1 rotates an arm by some 30 degrees at most.
    constexpr std::array kPush{0.35F, 1.15F, 2.2F};  // Per ArmSegment, out of the body.
    constexpr float kFloorPush = 2.0F;
    const float radius = ours_.probe(probe).radius;
    const ArmSegment segment = ours_.probe(probe).segment;
    const auto kind = static_cast<int>(segment);
    const Vec position = trial.moved(ours_.centre(probe), segment);
    Watch& watch = watches_[probe];
    const Real height = position.y - radius - floor_;
    watch.soonest = travelled + height;
    if (any(active & (height < 0.0F))) {
      add_depth(equations, arm, trial.jacobian(position, segment, kUp), max(-height, 0.0F),
                kFloorPush * setup_.settings.floor);
    }
    Real deepest = 0.0F;
    Real total = 0.0F;
    Vec outward(glm::vec3(0.0F));
    for (const int i : obstacles.present()) {
      if (any(active & (travelled > watch.due[i]))) {
        const Hull& hull = obstacles[i].hull();
        const Real allowed = max(allowed_[probe][i], in_source_[kind][i]);
        const Real reach = radius - allowed + select(allowed > 0.0F, 0.0F, band_);
        const Vec local = obstacles[i].to_hull(position);
        Real distance = box_distance(hull, local);
        if (any(active & (distance < reach))) distance = hull_distance(hull, local);
        watch.due[i] = travelled + distance - reach;
        if (any(active & (distance < reach))) {
          const Real depth = max(reach - distance, 0.0F);
          const Real part = depth * (1.0F / setup_.target.size);
          const Real share = (part * part) * (part * part);
          deepest = max(deepest, depth);
          outward =
              outward + obstacles[i].axes().rotate(hull_normal(hull, local, distance)) * share;
          total = total + share;
        }
      }
      watch.soonest = min(watch.soonest, watch.due[i]);
    }
    const Mask presses = total > 1e-30F;
    if (!any(presses)) return;
    add_depth(equations, arm,
              trial.jacobian(position, segment, outward * select(presses, 1.0F / total, 0.0F)),
              select(presses, deepest, 0.0F), setup_.settings.avoid * kPush[kind] / sharing_[kind]);
  }

  /// The cost sets in gently over a thin band, so that a graze leaves no kink in the motion.
  /// `depth` counts from the outside of that band.
  HWY_INLINE void add_depth(ArmEquations& equations, int arm, Jacobian outward, Real depth,
                            float push) const {
    const Real onset = min(depth * (0.5F / band_), 1.0F);
    for (Real& jacobian : outward) jacobian = jacobian * -onset;
    const Real residual = select(onset < 1.0F, band_ * onset * onset, depth - band_);
    equations.add(arm, outward, residual,
                  equations.limited(residual, push / (length_ * band_), band_));
  }

  Setup setup_;
  const ArmPair& pair_;
  const Motion& motion_;
  float length_;
  float band_;
  std::span<const std::array<float, kObstacleCount>> allowed_;
  std::array<float, 3> sharing_{};  ///< Per segment, the probes that share its push.
  ArmBalls ours_;
  ArmBalls theirs_;
  std::vector<Watch> watches_;
  std::vector<Travel> travels_;
  std::array<std::array<Real, kObstacleCount>, 3> in_source_;  ///< Per segment and obstacle.
  Real floor_;
};

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
