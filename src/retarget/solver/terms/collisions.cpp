// Limbs stay out of the body and out of each other.

#include "retarget/solver/terms/terms.h"

namespace understudy {

namespace {

/// The parts in the trial pose, each posed when it is first asked for.
class Obstacles {
 public:
  explicit Obstacles(const Trial& trial) : trial_(trial) {}

  const PosedPart& operator[](BodyPart name) {
    std::optional<PosedPart>& part = parts_[static_cast<int>(name)];
    if (!part) {
      const PartShape& shape = trial_.rig().shape.part(name).value();
      part.emplace(shape, trial_.pose[shape.node]);
    }
    return *part;
  }

 private:
  const Trial& trial_;
  std::array<std::optional<PosedPart>, kPartCount> parts_;
};

struct Dent {
  const PosedPart* part;
  glm::vec3 point;  ///< Of the limb.
  glm::vec3 local;  ///< The same in the part's hull.
  float distance;
  float depth;  ///< Beyond what is allowed; below zero if it is only near.
};

/// One row for all the parts that a ball is in. The slices of the trunk overlap, and the deepest
/// knows the way out.
void push_out(const Trial& trial, const SolverPlan::Bumper& bumper, std::span<const Dent> dents) {
  const float deepest = std::ranges::max(dents, {}, &Dent::depth).depth;
  const float rounding = weights::kRounding * trial.unit();
  glm::vec3 outward(0.0F);
  glm::vec3 point(0.0F);
  float total = 0.0F;
  for (const Dent& dent : dents) {
    const float share = std::max(1.0F - ((deepest - dent.depth) / rounding), 0.0F);
    if (share == 0.0F) continue;
    outward +=
        share * dent.part->to_world_axes(dent.part->hull().normal(dent.local, dent.distance));
    point += share * (dent.point - dents.front().point);
    total += share;
  }
  trial.pose.add_slopes(trial.push(deepest, bumper.strength), bumper.centre.node,
                        dents.front().point + (point / total), outward / total, Reach::Limb);
}

void add_bumper(const Trial& trial, const SolverPlan::Bumper& bumper, Obstacles& obstacles) {
  const RigData& rig = trial.rig();
  const Transform joint = trial.pose[bumper.centre.node];
  const glm::vec3 centre = joint.translation + joint.rotation * bumper.centre.offset;
  const float watched = trial.watched_gap();
  std::array<Dent, kPartCount> dents;
  std::size_t count = 0;
  for (const auto& [name, allowed] : bumper.obstacles) {
    const PosedPart& part = obstacles[name];
    const float near = bumper.radius - allowed + watched;
    if (!part.may_be_within(centre, near)) continue;
    Dent dent{&part, centre, part.to_hull(centre), 0.0F, 0.0F};
    if (part.hull().box_distance(dent.local) > near) continue;
    dent.distance = part.hull().distance(dent.local);
    if (dent.distance > near) continue;
    dent.depth = bumper.radius - allowed - dent.distance;
    if (bumper.hand != Side::Centre) {
      const glm::vec3 outward = part.to_world_axes(part.hull().normal(dent.local, dent.distance));
      dent.point = PosedHand(rig, bumper.hand, trial.goals.fingers, joint).outermost(-outward);
      dent.depth =
          -allowed - std::min(dent.distance, part.hull().distance(part.to_hull(dent.point)));
    }
    if (dent.depth > -watched) dents[count++] = dent;
  }
  if (count > 0) push_out(trial, bumper, std::span(dents).first(count));
}

}  // namespace

void add_collisions(const Trial& trial) {
  Obstacles obstacles(trial);
  for (const SolverPlan::Bumper& bumper : trial.plan.bumpers) add_bumper(trial, bumper, obstacles);
}

}  // namespace understudy
