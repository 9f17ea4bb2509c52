// Rotates shoulders and elbows as little as it takes to keep the hands' goals, and to keep the arms
// out of the body and the floor: damped Gauss-Newton over both arms at once.
#if defined(UNDERSTUDY_ARM_SOLVER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef UNDERSTUDY_ARM_SOLVER_INL_H
#undef UNDERSTUDY_ARM_SOLVER_INL_H
#else
#define UNDERSTUDY_ARM_SOLVER_INL_H
#endif

#include "retarget/solver/terms/arm_obstacles-inl.h"
#include "retarget/solver/terms/arm_pose-inl.h"
#include "retarget/solver/terms/hand_goal-inl.h"
#include "retarget/stretches.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

/// Each round starts from the last one's result, smoothed over `seconds`, and pays `prior_weight`
/// per squared radian for leaving it. That gives corrections a lead-in, and makes neighbouring
/// frames leave an obstacle on the same side.
struct Round {
  float seconds;
  float prior_weight;
  float least_step;  ///< Radians. A round that is smoothed afterwards need not be exact.
};
inline constexpr std::array<Round, 3> kRounds{
    {{0.0F, 0.15F, 3e-3F}, {0.2F, 2.0F, 1.5e-3F}, {0.1F, 40.0F, 3e-4F}}};

using AllowedDepths = std::vector<std::vector<std::array<float, kObstacleCount>>>;

class ArmProblem {
 public:
  /// `allowed` has one entry per arm.
  ArmProblem(const Setup& setup, std::span<const ArmPair> pairs, const Motion& motion,
             const AllowedDepths& allowed, const Round& round)
      : setup_(setup),
        pairs_(pairs),
        motion_(motion),
        round_(round),
        obstacles_(setup.target, setup.settings.avoid > 0.0F),
        source_obstacles_(setup.source,
                          setup.settings.avoid > 0.0F && setup.source.shape.from_mesh) {
    const Pose& aligned = setup.target.aligned;
    const Limb& limb = pairs[0].target;
    length_ = std::max(glm::length(offset_between(aligned, limb.upper, limb.lower)) +
                           glm::length(offset_between(aligned, limb.lower, limb.end)),
                       0.01F * setup.target.size);
    pressures_.reserve(pairs.size());
    for (std::size_t arm = 0; arm < pairs.size(); ++arm) {
      pressures_.emplace_back(setup, pairs[arm], motion, length_, allowed[arm]);
    }
  }

  /// The rotations nearest to `start` that satisfy the frames from `at` on.
  ArmAngles solve(int at, std::span<const HandGoal> goals, const ArmAngles& start) {
    load_frames(at);
    ArmAngles best = round_.seconds == 0.0F ? outside_start(at) : start;
    Mask active = first_lanes(motion_.frame_count() - at);
    linearise(equations_, best, start, goals, active);
    Real damping = 1.0F;
    for (int iteration = 0; iteration < 30; ++iteration) {
      active = active & (equations_.cost() > 1e-9F);
      if (!any(active)) break;
      ArmAngles trial = equations_.solve(damping);
      Real longest = 0.0F;
      for (const Real& step : trial) longest = max(longest, abs(step));
      active = active & (longest > round_.least_step);
      if (!any(active)) break;
      const Real share = min(1.0F, 0.25F / longest);
      for (int i = 0; i < kUnknowns; ++i)
        trial[i] = select(active, best[i] + (share * trial[i]), best[i]);
      linearise(next_, trial, start, goals, active);
      const Mask better = active & (next_.cost() < equations_.cost());
      damping = damping * select(better, 0.4F, 6.0F);
      for (int i = 0; i < kUnknowns; ++i) best[i] = select(better, trial[i], best[i]);
      equations_.adopt(better, next_);
    }
    return best;
  }

 private:
  struct Arm {
    LimbPose limb;
    Clavicle clavicle;
    Real bend;
    Vec palm;
  };

  void load_frames(int at) {
    const Poses world = motion_.target[at];
    obstacles_.pose(world);
    source_obstacles_.pose(motion_.source[at]);
    for (std::size_t index = 0; index < pairs_.size(); ++index) {
      Arm& arm = arms_[index];
      LimbPose& limb = arm.limb = LimbPose(setup_.target, pairs_[index].target, world);
      limb.hinge = limb.bend_axis();
      arm.clavicle = Clavicle(setup_.target, pairs_[index].target, world);
      arm.bend = signed_angle(limb.middle - limb.root, limb.end - limb.middle, limb.hinge);
      arm.palm = world.position_of(pressures_[index].balls().shape().palm);
      pressures_[index].load(obstacles_, source_obstacles_, at);
    }
  }

  /// Away from the trunk, on the side of the source's hand.
  [[nodiscard]] Vec open_side(const Limb& limb, const Poses& world) const {
    const std::optional<PartShape>& chest = setup_.source.shape.part(BodyPart::Chest);
    if (!chest) return glm::vec3(0.0F);
    const Axes axes(world.delta_of(setup_.source, chest->node));
    const Vec hand = world.offset(chest->node, limb.end) * (1.0F / setup_.source.size);
    const Vec own_side = limb.side == Side::Left ? axes.x : -axes.x;
    return unit_or(reject(hand, axes.y), own_side) + own_side * 0.6F - axes.y * 0.3F;
  }

  /// An arm that is deep in the body may find no way out from there, so it starts outstretched on
  /// the side where the source has its hand, and comes in from outside.
  [[nodiscard]] ArmAngles outside_start(int at) const {
    ArmAngles angles;
    for (Real& rotation : angles) rotation = 0.0F;
    for (std::size_t index = 0; index < pairs_.size(); ++index) {
      const LimbPose& limb = arms_[index].limb;
      const ArmBalls& balls = pressures_[index].balls();
      Real depth = 0.0F;
      for (const int i : obstacles_.present()) {
        depth = max(depth, max(obstacles_.depth(i, limb.end, 0.0F),
                               obstacles_.depth(i, balls.centre(balls.size() - 1), 0.0F)));
      }
      if (!any(depth > 0.0F)) continue;
      const Real share = 0.5F * smoothstep(0.0F, 0.1F, depth / length_);
      const Real unbend = -share * max(arms_[index].bend - (20.0F * kDegree), 0.0F);
      const Vec hand =
          limb.middle - limb.root + angle_axis(unbend, limb.hinge) * (limb.end - limb.middle);
      const Vec side = open_side(pairs_[index].source, motion_.source[at]);
      const Vec rotation = unit_or(cross(hand, side), kUp) * (share * angle_between(hand, side));
      Real* own = &angles[index * kArmUnknowns];
      own[0] = rotation.x;
      own[1] = rotation.y;
      own[2] = rotation.z;
      own[kElbow] = unbend;
    }
    return angles;
  }

  void add_goal(ArmEquations& equations, const HandGoal& goal, Mask active) const {
    constexpr float kPull = 2.2F;  // In cost per arm length.
    const bool carried = goal.other_arm != HandGoal::kNoArm;
    const Vec palm = trials_[goal.arm].moved(arms_[goal.arm].palm, ArmSegment::Hand);
    const Vec other =
        carried ? trials_[goal.other_arm].moved(goal.other, goal.other_segment) : goal.other;
    const Vec error = palm - other - goal.wanted;
    const float slack = 0.005F * length_ / (1.0F + round_.prior_weight);
    const std::array<Real, 4> holds{goal.weight.x, goal.weight.y, goal.weight.z,
                                    length(goal.normal)};
    const std::array<Vec, 4> directions{kLeft, kUp, kForward,
                                        goal.normal * (1.0F / max(holds[3], 1e-30F))};
    for (std::size_t i = 0; i < holds.size(); ++i) {
      if (!any(active & (holds[i] > 0.0F))) continue;
      const Real residual = dot(error, directions[i]);
      const Real weight =
          equations.limited(residual, holds[i] * (kPull / (length_ * slack)), slack);
      const Jacobian own = trials_[goal.arm].jacobian(palm, ArmSegment::Hand, directions[i]);
      if (!carried) {
        equations.add(goal.arm, own, residual, weight);
        continue;
      }
      std::array<Jacobian, 2> jacobians;
      jacobians[goal.arm] = own;
      jacobians[goal.other_arm] =
          trials_[goal.other_arm].jacobian(other, goal.other_segment, -directions[i]);
      equations.add(jacobians, residual, weight);
    }
  }

  void linearise(ArmEquations& equations, const ArmAngles& angles, const ArmAngles& start,
                 std::span<const HandGoal> goals, Mask active) {
    equations.reset(angles, start, round_.prior_weight);
    for (int arm = 0; arm < std::ssize(pairs_); ++arm) {
      const Real* own = &angles[arm * kArmUnknowns];
      trials_[arm].pose(arms_[arm].limb, arms_[arm].clavicle, own);
      add_pose(equations, arm, own, trials_[arm], arms_[arm].limb, arms_[arm].bend, length_);
      pressures_[arm].add(equations, arm, trials_[arm], obstacles_, active);
    }
    for (const HandGoal& goal : goals) add_goal(equations, goal, active);
  }

  Setup setup_;
  std::span<const ArmPair> pairs_;
  const Motion& motion_;
  Round round_;
  float length_ = 1.0F;
  std::vector<ArmPressure> pressures_;
  Obstacles obstacles_;
  Obstacles source_obstacles_;
  std::array<Arm, 2> arms_;
  std::array<TrialArm, 2> trials_;
  ArmEquations equations_;
  ArmEquations next_;
};

inline void rotate_arm(const RigData& rig, const Limb& arm, const Poses& world,
                       const Real* angles) {
  const Vec shoulder(angles[0], angles[1], angles[2]);
  if (!any(dot(shoulder, shoulder) + abs(angles[kElbow]) > 0.0F)) return;
  if (const Clavicle clavicle(rig, arm, world); clavicle.node != kNoNode) {
    const Quat upper = world.rotation_of(arm.upper);
    world.rotate(clavicle.node, angle_axis(angles[kClavicle], clavicle.axis));
    world.orient(arm.upper, upper);
  }
  const Vec hinge = LimbPose(rig, arm, world).bend_axis();
  apply_rotations(arm, world, {from_rotation_vector(shoulder), angle_axis(angles[kElbow], hinge)});
}

inline void minimise_terms(const Setup& setup, std::span<const ArmPair> arms, HandGoals& goals,
                           Motion& motion) {
  AllowedDepths allowed;
  for (const ArmPair& arm : arms) {
    allowed.push_back(allowed_depths(setup.target, motion.target.rows(), arm.target.side));
  }
  std::array<std::vector<float>, kUnknowns> series;
  series.fill(std::vector<float>(motion.frame_count()));
  for (const Round& round : kRounds) {
    for (std::vector<float>& one : series)
      one = blurred(std::move(one), round.seconds * motion.per_second());
    each_stretch(motion.frame_count(), motion.scheduler, [&](Span frames) HWY_ATTR {
      ArmProblem problem(setup, arms, motion, allowed, round);
      for (int at = frames.first; at <= frames.last; at += kLanes) {
        ArmAngles angles;
        for (int i = 0; i < kUnknowns; ++i) angles[i] = load(series[i], at);
        angles = problem.solve(at, goals.at(at), angles);
        for (int i = 0; i < kUnknowns; ++i) store(angles[i], series[i], at);
      }
    });
  }
  // An arm that changes sides of an obstacle grazes it for a moment, and does not jump.
  constexpr float kFastestCorrection = 200.0F * kDegree;  // A second.
  for (std::vector<float>& one : series)
    one = slew_limited(std::move(one), kFastestCorrection / motion.per_second());
  each_stretch(motion.frame_count(), motion.scheduler, [&](Span frames) HWY_ATTR {
    for (int at = frames.first; at <= frames.last; at += kLanes) {
      ArmAngles angles;
      for (int i = 0; i < kUnknowns; ++i) angles[i] = load(series[i], at);
      for (std::size_t arm = 0; arm < arms.size(); ++arm) {
        rotate_arm(setup.target, arms[arm].target, motion.target[at], &angles[arm * kArmUnknowns]);
      }
    }
  });
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();
#endif
