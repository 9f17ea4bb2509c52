#include "retarget/arm_solver.h"

#include <glm/mat3x4.hpp>

#include "retarget/least_squares.h"
#include "retarget/soles.h"
#include "retarget/trial_arm.h"

namespace understudy {
namespace {

// Costs per squared radian that a joint is turned from the source's pose.
constexpr float kUpperArmCost = 1.3F;
constexpr float kForearmCost = 0.3F;
constexpr float kClavicleCost = 0.06F;
// Forces, in cost per arm length. They are limited, so that a body too bulky for a pose keeps the
// gist of it. A push of 1 turns an arm by some 30 degrees at most.
constexpr std::array kPush{0.35F, 1.15F, 2.2F};  ///< Per ArmSegment, out of the body.
constexpr float kFloorPush = 2.0F;
constexpr float kLinkPull = 2.2F;
/// Per ArmSegment, how much of its radius may sink in: flesh gives where an arm lies on the ribs.
constexpr std::array kGive{0.3F, 0.15F, 0.0F};

/// Each round starts from the last one's result, smoothed over `seconds`, and pays `loyalty` per
/// squared radian for leaving it. That gives corrections a lead-in, and makes neighbouring frames
/// leave an obstacle on the same side.
struct Round {
  float seconds;
  float loyalty;
};
constexpr std::array<Round, 3> kRounds{{{0.0F, 0.15F}, {0.2F, 2.0F}, {0.1F, 40.0F}}};

constexpr std::array kObstacles{PartName::Pelvis, PartName::Belly,     PartName::Chest,
                                PartName::Head,   PartName::LeftThigh, PartName::RightThigh};
using Depths = std::array<float, kObstacles.size()>;

/// A column per arm: the shoulder's rotation vector in world space, and the elbow's added bend.
/// The third holds how far each clavicle swings forward.
using ArmTurns = glm::mat3x4;
constexpr int kUnknowns = 10;
constexpr int kFirstClavicle = 8;
using ArmEquations = LeastSquares<kUnknowns>;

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
      for (const Probe& probe : arms_[arm].shape->probes) {
        arms_[arm].sharing[static_cast<int>(probe.segment)] += 1.0F;
      }
      arms_[arm].at_rest = probe_depths(rig_, arms[arm].target.side, rig_.reference);
    }
    length_ = std::max(limb_pose(rig_, arms[0].target, rig_.aligned).length(), 0.01F * rig_.size);
    band_ = 0.008F * rig_.size;
  }

  /// The turns nearest to `start` that satisfy one frame.
  ArmTurns solve(int frame, std::span<const Link> links, const ArmTurns& start, float loyalty) {
    loyalty_ = loyalty;
    load(frame);
    ArmTurns best = loyalty == kRounds[0].loyalty ? outside_start() : start;
    ArmEquations equations = linearised(best, start, links);
    float damping = 1.0F;
    for (int round = 0; round < 30 && equations.cost() > 1e-9F; ++round) {
      const ArmEquations::Vector step = equations.solve(damping);
      const float longest = std::abs(std::ranges::max(step, {}, [](float v) { return v * v; }));
      if (longest < 3e-4F) break;
      ArmTurns trial = best;
      const float share = std::min(1.0F, 0.25F / longest);
      for (int i = 0; i < kUnknowns; ++i) trial[i / 4][i % 4] += share * step[i];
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
    std::array<float, 3> sharing{};  ///< Per segment, the probes that share its push.
    LimbPose limb;
    Clavicle clavicle;
    float bend = 0.0F;
    float floor = 0.0F;
    glm::vec3 open_side{0.0F};  ///< Away from the trunk, on the side of the source's hand.
    std::vector<glm::vec3> probes;
    std::array<Depths, 3> in_source{};  ///< Per segment; what the source does is no fault.
  };

  /// An arm that is deep in the body may find no way out from there, so it starts outstretched on
  /// the side where the source has its hand, and comes in from outside.
  [[nodiscard]] ArmTurns outside_start() const {
    ArmTurns turns(0.0F);
    for (int index = 0; index < std::ssize(pairs_); ++index) {
      const Arm& arm = arms_[index];
      float depth = 0.0F;
      for (const std::optional<PlacedPart>& part : obstacles_) {
        for (const glm::vec3& point : {arm.limb.end, arm.probes.back()}) {
          if (!part || !part->near(point, 0.0F)) continue;
          depth = std::max(depth, -part->hull().distance(part->to_hull(point)));
        }
      }
      const float share = 0.5F * ramp(0.0F, 0.1F, depth / length_);
      if (share == 0.0F) continue;
      const glm::vec3 upper = arm.limb.middle - arm.limb.root;
      const float unbend = -share * std::max(arm.bend - (20.0F * kDegree), 0.0F);
      const glm::vec3 hand =
          upper + glm::angleAxis(unbend, arm.limb.hinge) * (arm.limb.end - arm.limb.middle);
      const glm::vec3 axis = unit_or(glm::cross(hand, arm.open_side), kUp);
      turns[index] = {share * angle_between(hand, arm.open_side) * axis, unbend};
    }
    return turns;
  }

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
      arm.clavicle = clavicle_of(rig_, pairs_[index].target, world);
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
    if (const std::optional<Part>& chest = source.shape.part(PartName::Chest)) {
      const glm::quat turn = source.turn_of(world, chest->node);
      const glm::vec3 hand = offset_between(world, chest->node, limb.end) / source.size;
      const glm::vec3 own_side = turn * (limb.side == Side::Left ? kLeft : -kLeft);
      arm.open_side =
          unit_or(reject(hand, turn * kUp), own_side) + 0.6F * own_side - 0.3F * (turn * kUp);
    }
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

  static void put(ArmEquations::Vector& row, int arm, const Slope& slope, float factor = 1.0F) {
    for (int i = 0; i < 4; ++i) row[(4 * arm) + i] += factor * slope.arm[i];
    row[kFirstClavicle + arm] += factor * slope.clavicle;
  }

  /// The cost sets in gently over a thin band, so that a graze leaves no kink in the motion.
  void add_depth(ArmEquations& equations, int arm, const Slope& outward, float depth,
                 float push) const {
    const float onset = std::min((depth + band_) / (2.0F * band_), 1.0F);
    ArmEquations::Vector row{};
    put(row, arm, outward, -onset);
    equations.add_limited(row, depth < band_ ? band_ * onset * onset : depth,
                          push / (length_ * band_), band_);
  }

  /// Both bones would rather point as the source's do.
  void add_pose(ArmEquations& equations, int index, const TrialArm& trial) const {
    const LimbPose& limb = arms_[index].limb;
    const glm::vec3 elbow = trial.moved(limb.middle, ArmSegment::Upper);
    const glm::vec3 wrist = trial.moved(limb.end, ArmSegment::Lower);
    const auto add_bone = [&](const glm::vec3& was, const glm::vec3& now, bool is_lower) {
      const float weight = (is_lower ? kForearmCost : kUpperArmCost) /
                           std::max(glm::dot(was, was), 1e-4F * length_ * length_);
      for (const glm::vec3& axis : {kLeft, kUp, kForward}) {
        glm::vec4 slope = trial.slope(elbow, ArmSegment::Upper, axis).arm;
        if (is_lower) slope = trial.slope(wrist, ArmSegment::Lower, axis).arm - slope;
        ArmEquations::Vector row{};
        put(row, index, {slope});
        equations.add(row, glm::dot(now - was, axis), weight);
      }
    };
    add_bone(limb.middle - limb.root, elbow - trial.moved(limb.root, ArmSegment::Upper), false);
    add_bone(limb.end - limb.middle, wrist - elbow, true);
  }

  void add_obstacles(ArmEquations& equations, int index, const TrialArm& trial) const {
    const Arm& arm = arms_[index];
    for (std::size_t probe = 0; probe < arm.probes.size(); ++probe) {
      const auto& [centre, radius, segment] = arm.shape->probes[probe];
      const auto kind = static_cast<int>(segment);
      const glm::vec3 place = trial.moved(arm.probes[probe], segment);
      if (const float depth = arm.floor + radius - place.y - band_; depth > -band_) {
        add_depth(equations, index, trial.slope(place, segment, kUp), depth,
                  kFloorPush * setup_.settings.floor);
      }
      float deepest = -band_;
      float total = 0.0F;
      glm::vec3 outward(0.0F);
      for (std::size_t i = 0; i < obstacles_.size(); ++i) {
        const std::optional<PlacedPart>& part = obstacles_[i];
        if (!part || !part->near(place, radius + band_)) continue;
        const float allowed =
            std::max({arm.at_rest[probe][i], arm.in_source[kind][i], kGive[kind] * radius});
        const float depth = radius - part->hull().distance(part->to_hull(place)) - allowed -
                            (allowed > 0.0F ? band_ : 0.0F);
        if (depth <= -band_) continue;
        const float share = std::pow((depth + band_) / rig_.size, 4.0F);
        deepest = std::max(deepest, depth);
        outward += share * part->normal(place);
        total += share;
      }
      if (total <= 1e-30F) continue;
      add_depth(equations, index, trial.slope(place, segment, outward / total), deepest,
                setup_.settings.avoid * kPush[kind] / arm.sharing[kind]);
    }
  }

  void add_link(ArmEquations& equations, const Link& link,
                const std::array<TrialArm, 2>& trials) const {
    const bool carried = link.other_arm != Link::kNoArm;
    const glm::vec3 palm = trials[link.arm].moved(link.palm, ArmSegment::Hand);
    const glm::vec3 other =
        carried ? trials[link.other_arm].moved(link.other, link.other_segment) : link.other;
    const glm::vec3 error = palm - other - link.wanted;
    const float slack = 0.005F * length_ / (1.0F + loyalty_);
    for (const glm::vec3& hold :
         {link.firmness * kLeft, link.firmness * kUp, link.firmness * kForward, link.normal}) {
      const glm::vec3 direction = unit_or(hold, kUp);
      ArmEquations::Vector row{};
      put(row, link.arm, trials[link.arm].slope(palm, ArmSegment::Hand, direction));
      if (carried) {
        put(row, link.other_arm, trials[link.other_arm].slope(other, link.other_segment, direction),
            -1.0F);
      }
      equations.add_limited(row, glm::dot(error, direction),
                            glm::length(hold) * kLinkPull / (length_ * slack), slack);
    }
  }

  [[nodiscard]] ArmEquations linearised(const ArmTurns& turns, const ArmTurns& start,
                                        std::span<const Link> links) const {
    ArmEquations equations;
    for (int i = 0; i < kUnknowns; ++i) {
      equations.add(i, turns[i / 4][i % 4] - start[i / 4][i % 4], loyalty_);
    }
    std::array<TrialArm, 2> trials;
    for (int arm = 0; arm < std::ssize(pairs_); ++arm) {
      trials[arm] = TrialArm(arms_[arm].limb, turns[arm], arms_[arm].clavicle, turns[2][arm]);
      const float swing = turns[2][arm];
      const float strain = swing - std::clamp(swing, -10.0F * kDegree, 50.0F * kDegree);
      equations.add(kFirstClavicle + arm, swing, kClavicleCost);
      if (strain != 0.0F) equations.add(kFirstClavicle + arm, strain, 100.0F);
      add_pose(equations, arm, trials[arm]);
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
  float length_ = 1.0F;
  float band_ = 0.0F;
  float loyalty_ = 0.0F;
};

}  // namespace

void solve_arms(const Setup& setup, std::span<const ArmPair> arms, const Links& links,
                Motion& motion) {
  if (arms.empty()) return;
  ArmProblem problem(setup, arms, motion);
  std::vector<ArmTurns> turns(links.size(), ArmTurns(0.0F));
  for (const auto& [seconds, loyalty] : kRounds) {
    turns = blurred(turns, seconds * motion.per_second());
    for (int frame = 0; frame < motion.frame_count(); ++frame) {
      turns[frame] = problem.solve(frame, links[frame], turns[frame], loyalty);
    }
  }
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    for (int arm = 0; arm < std::ssize(arms); ++arm) {
      const glm::vec4& turn = turns[frame][arm];
      if (turn == glm::vec4(0.0F)) continue;
      Pose& world = motion.target[frame];
      if (const Clavicle clavicle = clavicle_of(setup.target, arms[arm].target, world);
          clavicle.node != kNoNode) {
        const glm::quat upper = world[arms[arm].target.upper].rotation;
        setup.target.tree.turn(world, clavicle.node,
                               glm::angleAxis(turns[frame][2][arm], clavicle.axis));
        setup.target.tree.orient(world, arms[arm].target.upper, upper);
      }
      const glm::vec3 hinge = limb_pose(setup.target, arms[arm].target, world).bend_axis();
      apply_turns(setup.target, arms[arm].target, world,
                  {from_rotation_vector(turn), glm::angleAxis(turn.w, hinge)});
    }
  }
}

}  // namespace understudy
