#include "retarget/arm_solver.h"

#include <glm/mat2x4.hpp>

#include "retarget/least_squares.h"
#include "retarget/soles.h"
#include "retarget/two_bone_ik.h"

namespace understudy {
namespace {

// Costs per squared arm length, against 1 per squared radian that an arm is turned.
constexpr float kLinkCost = 1500.0F;
constexpr float kDepthCost = 250.0F;

constexpr std::array kObstacles{PartName::Pelvis, PartName::Belly,     PartName::Chest,
                                PartName::Head,   PartName::LeftThigh, PartName::RightThigh};
using Depths = std::array<float, kObstacles.size()>;

/// A column per arm: the shoulder's rotation vector in world space, and the elbow's added bend.
using ArmTurns = glm::mat2x4;
using ArmEquations = LeastSquares<8>;

/// An arm with trial turns. The hand keeps its world rotation, so it moves as the wrist does.
class TrialArm {
 public:
  TrialArm() = default;
  TrialArm(const LimbPose& limb, const glm::vec4& turns)
      : limb_(limb), upper_(glm::mat3_cast(from_rotation_vector(turns))) {
    lower_ = upper_ * glm::mat3_cast(glm::angleAxis(turns.w, limb.hinge));
    elbow_ = limb.root + upper_ * (limb.middle - limb.root);
    wrist_ = elbow_ + lower_ * (limb.end - limb.middle);
  }

  [[nodiscard]] glm::vec3 moved(const glm::vec3& point, ArmSegment segment) const {
    if (segment == ArmSegment::Upper) return limb_.root + upper_ * (point - limb_.root);
    if (segment == ArmSegment::Lower) return elbow_ + lower_ * (point - limb_.middle);
    return wrist_ + point - limb_.end;
  }

  /// How fast the turns move a point that is now at `place` along `direction`.
  [[nodiscard]] glm::vec4 slope(const glm::vec3& place, ArmSegment segment,
                                const glm::vec3& direction) const {
    const glm::vec3& lever = segment == ArmSegment::Hand ? wrist_ : place;
    const float elbow = glm::dot(upper_ * limb_.hinge, glm::cross(lever - elbow_, direction));
    return {glm::cross(lever - limb_.root, direction), segment == ArmSegment::Upper ? 0.0F : elbow};
  }

 private:
  LimbPose limb_;
  glm::mat3 upper_{1.0F};
  glm::mat3 lower_{1.0F};
  glm::vec3 elbow_{0.0F};
  glm::vec3 wrist_{0.0F};
};

/// How deep each probe of an arm is in each obstacle.
std::vector<Depths> probe_depths(const RigData& rig, Side side, const Pose& world) {
  const std::vector<Probe>& probes = rig.shape.arm(side).probes;
  std::vector<Depths> depths(probes.size(), Depths{});
  for (std::size_t obstacle = 0; obstacle < kObstacles.size(); ++obstacle) {
    if (!rig.shape.part(kObstacles[obstacle])) continue;
    const PlacedPart part(*rig.shape.part(kObstacles[obstacle]), world);
    for (std::size_t i = 0; i < probes.size(); ++i) {
      const glm::vec3 centre = probes[i].centre.in(world);
      if (!part.near(centre, probes[i].radius)) continue;
      const float depth = probes[i].radius - part.hull().distance(part.to_hull(centre));
      depths[i][obstacle] = std::max(depth, 0.0F);
    }
  }
  return depths;
}

class ArmProblem {
 public:
  ArmProblem(const Setup& setup, std::span<const ArmPair> arms, const Motion& motion)
      : setup_(setup), rig_(setup.target), pairs_(arms), motion_(motion) {
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      arms_[arm].shape = &rig_.shape.arm(arms[arm].target.side);
      arms_[arm].at_rest = probe_depths(rig_, arms[arm].target.side, rig_.reference);
    }
    const float length = limb_pose(rig_, arms[0].target, rig_.aligned).length();
    per_area_ = 1.0F / std::max(length * length, 1e-4F * rig_.size * rig_.size);
    band_ = 0.008F * rig_.size;
  }

  /// The turns nearest to `start` that satisfy one frame.
  ArmTurns solve(int frame, std::span<const Link> links, const ArmTurns& start) {
    load(frame);
    ArmTurns best = start;
    ArmEquations equations = linearised(best, start, links);
    float damping = 1.0F;
    for (int round = 0; round < 20 && equations.cost() > 0.0F; ++round) {
      const ArmEquations::Vector step = equations.solve(damping);
      const float longest = std::abs(std::ranges::max(step, {}, [](float v) { return v * v; }));
      if (longest < 3e-4F) break;
      ArmTurns trial = best;
      for (int i = 0; i < 8; ++i) trial[i / 4][i % 4] += step[i] * std::min(1.0F, 0.25F / longest);
      const ArmEquations next = linearised(trial, start, links);
      const bool better = next.cost() < equations.cost();
      damping *= better ? 0.4F : 6.0F;
      if (better) std::tie(best, equations) = std::pair{trial, next};
    }
    return best;
  }

 private:
  struct Arm {
    const ArmShape* shape = nullptr;
    std::vector<Depths> at_rest;
    LimbPose limb;
    float bend = 0.0F;
    float floor = 0.0F;
    std::vector<glm::vec3> probes;
    std::array<Depths, 3> in_source{};  ///< Per segment; what the source does is no fault.
  };

  void load(int frame) {
    const Pose& world = motion_.target[frame];
    for (std::size_t i = 0; i < kObstacles.size(); ++i) {
      const std::optional<Part>& part = rig_.shape.part(kObstacles[i]);
      if (part && setup_.settings.avoid > 0.0F) obstacles_[i].emplace(*part, world);
    }
    for (std::size_t index = 0; index < pairs_.size(); ++index) {
      Arm& arm = arms_[index];
      arm.limb = limb_pose(rig_, pairs_[index].target, world);
      arm.limb.hinge = arm.limb.bend_axis();
      arm.bend = signed_angle(arm.limb.middle - arm.limb.root, arm.limb.end - arm.limb.middle,
                              arm.limb.hinge);
      arm.probes.clear();
      for (const Probe& probe : arm.shape->probes) arm.probes.push_back(probe.centre.in(world));
      load_source(arm, pairs_[index].source, motion_.source[frame]);
    }
  }

  void load_source(Arm& arm, const Limb& limb, const Pose& world) const {
    const RigData& source = setup_.source;
    const float wrist = world[limb.end].translation.y - source.shape.floor;
    const float below = 2.0F * std::min(above_floor(wrist, source.size), 0.0F);
    arm.floor = motion_.ground.exists ? rig_.shape.floor + (motion_.scale * below) : -INFINITY;
    if (!source.shape.from_mesh) return;
    arm.in_source = {};
    const std::vector<Depths> depths = probe_depths(source, limb.side, world);
    for (std::size_t probe = 0; probe < depths.size(); ++probe) {
      Depths& deepest =
          arm.in_source[static_cast<int>(source.shape.arm(limb.side).probes[probe].segment)];
      for (std::size_t i = 0; i < deepest.size(); ++i) {
        deepest[i] = std::max(deepest[i], motion_.scale * depths[probe][i]);
      }
    }
  }

  static void put(ArmEquations::Vector& row, int arm, const glm::vec4& slope) {
    for (int i = 0; i < 4; ++i) row[(4 * arm) + i] += slope[i];
  }

  /// The cost sets in gently over a thin band, so that a graze leaves no kink in the motion.
  void add_depth(ArmEquations& equations, int arm, const glm::vec4& outward, float depth,
                 float weight) const {
    const float onset = std::min((depth + band_) / (2.0F * band_), 1.0F);
    ArmEquations::Vector row{};
    put(row, arm, -onset * outward);
    equations.add(row, depth < band_ ? band_ * onset * onset : depth,
                  weight * kDepthCost * per_area_);
  }

  void add_obstacles(ArmEquations& equations, int index, const TrialArm& trial) const {
    const Arm& arm = arms_[index];
    // The weight falls steeply, since even a faint cost pushes an arm most of the way out.
    const float avoid = std::pow(setup_.settings.avoid, 6.0F);
    for (std::size_t probe = 0; probe < arm.probes.size(); ++probe) {
      const auto& [centre, radius, segment] = arm.shape->probes[probe];
      const glm::vec3 place = trial.moved(arm.probes[probe], segment);
      if (const float depth = arm.floor + radius - place.y - band_; depth > -band_) {
        add_depth(equations, index, trial.slope(place, segment, kUp), depth, setup_.settings.floor);
      }
      for (std::size_t i = 0; i < obstacles_.size(); ++i) {
        const std::optional<PlacedPart>& part = obstacles_[i];
        if (!part || !part->near(place, radius + band_)) continue;
        // Flesh gives where an upper arm lies against the ribs.
        const float allowed =
            std::max({arm.at_rest[probe][i], arm.in_source[static_cast<int>(segment)][i],
                      segment == ArmSegment::Upper ? 0.3F * radius : 0.0F});
        const float depth = radius - part->hull().distance(part->to_hull(place)) - allowed -
                            (allowed > 0.0F ? band_ : 0.0F);
        if (depth <= -band_) continue;
        add_depth(equations, index, trial.slope(place, segment, part->normal(place)), depth, avoid);
      }
    }
  }

  void add_link(ArmEquations& equations, const Link& link,
                const std::array<TrialArm, 2>& trials) const {
    const bool carried = link.other_arm != Link::kNoArm;
    const glm::vec3 palm = trials[link.arm].moved(link.palm, ArmSegment::Hand);
    const glm::vec3 other =
        carried ? trials[link.other_arm].moved(link.other, link.other_segment) : link.other;
    const glm::vec3 error = palm - other - link.wanted;
    for (int axis = 0; axis < 3; ++axis) {
      glm::vec3 direction(0.0F);
      direction[axis] = 1.0F;
      ArmEquations::Vector row{};
      put(row, link.arm, trials[link.arm].slope(palm, ArmSegment::Hand, direction));
      if (carried) {
        put(row, link.other_arm,
            -trials[link.other_arm].slope(other, link.other_segment, direction));
      }
      equations.add(row, error[axis], link.firmness[axis] * kLinkCost * per_area_);
    }
  }

  [[nodiscard]] ArmEquations linearised(const ArmTurns& turns, const ArmTurns& start,
                                        std::span<const Link> links) const {
    ArmEquations equations;
    for (int i = 0; i < 8; ++i) equations.add(i, turns[i / 4][i % 4] - start[i / 4][i % 4], 1.0F);
    std::array<TrialArm, 2> trials;
    for (int arm = 0; arm < std::ssize(pairs_); ++arm) {
      trials[arm] = TrialArm(arms_[arm].limb, turns[arm]);
      add_obstacles(equations, arm, trials[arm]);
      // An elbow neither locks straight nor folds flat, unless the source's does.
      const float bend = arms_[arm].bend;
      const float within = std::clamp(turns[arm].w, std::min(8.0F * kDegree - bend, 0.0F),
                                      std::max(150.0F * kDegree - bend, 0.0F));
      if (within != turns[arm].w) equations.add((4 * arm) + 3, turns[arm].w - within, 1000.0F);
    }
    for (const Link& link : links) add_link(equations, link, trials);
    return equations;
  }

  Setup setup_;
  const RigData& rig_;
  std::span<const ArmPair> pairs_;
  const Motion& motion_;
  std::array<Arm, 2> arms_;
  std::array<std::optional<PlacedPart>, kObstacles.size()> obstacles_;
  float per_area_ = 1.0F;
  float band_ = 0.0F;
};

}  // namespace

void solve_arms(const Setup& setup, std::span<const ArmPair> arms, const Links& links,
                Motion& motion) {
  if (arms.empty()) return;
  ArmProblem problem(setup, arms, motion);
  std::vector<ArmTurns> turns(links.size(), ArmTurns(0.0F));
  // Each round starts from the last one's result, smoothed, which gives corrections a lead-in and
  // makes neighbouring frames leave an obstacle on the same side.
  for (const float seconds : {0.0F, 0.2F, 0.1F}) {
    turns = blurred(turns, seconds * motion.per_second());
    for (int frame = 0; frame < motion.frame_count(); ++frame) {
      turns[frame] = problem.solve(frame, links[frame], turns[frame]);
    }
  }
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    for (int arm = 0; arm < std::ssize(arms); ++arm) {
      const glm::vec4& turn = turns[frame][arm];
      if (turn == glm::vec4(0.0F)) continue;
      Pose& world = motion.target[frame];
      const glm::vec3 hinge = limb_pose(setup.target, arms[arm].target, world).bend_axis();
      apply_turns(setup.target, arms[arm].target, world,
                  {from_rotation_vector(turn), glm::angleAxis(turn.w, hinge)});
    }
  }
}

}  // namespace understudy
