// The parts of the solver, each against a plain answer.
#include <random>

#include "retarget/goals/two_bone.h"
#include "retarget/plan/plan.h"
#include "retarget/solver/curves.h"
#include "retarget/solver/stage.h"
#include "retarget/solver/trial_pose.h"

namespace understudy::test {

namespace {

class Parts : public testing::Test {
 protected:
  float number(float most = 1.0F) { return std::uniform_real_distribution(-most, most)(random_); }
  glm::vec3 vector(float most = 1.0F) {
    return glm::vec3{number(most), number(most), number(most)};
  }
  Block block(float most = 1.0F) { return Block{vector(most), number(most)}; }

 private:
  std::mt19937 random_{7};
};

TEST_F(Parts, AHullAnswersAsTheBallThatItIsFittedTo) {
  const glm::vec3 centre(0.3F, -1, 2);
  std::vector<glm::vec3> cloud(2000);
  for (glm::vec3& point : cloud) point = centre + (0.5F * glm::normalize(vector()));
  const Hull hull(cloud);
  for (int round = 0; round < 100; ++round) {
    const glm::vec3 way = glm::normalize(vector());
    const float radius = 0.5F + number(0.2F);
    const float distance = hull.distance(centre + (radius * way));
    ASSERT_NEAR(distance, radius - 0.5F, 0.05F);
    ASSERT_LE(hull.box_distance(centre + (radius * way)), distance + 0.01F);
    ASSERT_TRUE(near(hull.normal(centre + (radius * way), distance), way, 0.3F));
    ASSERT_TRUE(near(hull.surface_along(way), centre + (0.5F * way), 0.05F));
  }
}

TEST_F(Parts, AStepLeavesNoSlopeInTheCost) {
  constexpr int kBlocks = 4;
  struct Row {
    std::array<Block, kBlocks> slopes;
    float wanted;
    float least;
    float most;
  };
  constexpr float kGive = 0.5F;
  for (int round = 0; round < 30; ++round) {
    Equations equations(kBlocks);
    equations.clear();
    std::array<Block, kBlocks> rests{};
    for (int at = 0; at < kBlocks; ++at) equations.add_spring(at, Block(2), rests[at] = block());
    std::vector<Row> rows(7);
    for (std::size_t index = 0; index < rows.size(); ++index) {
      const bool is_bounded = index % 2 == 0;
      Row& row =
          rows[index] = {{}, number(2), is_bounded ? 0 : -INFINITY, is_bounded ? 0.6F : INFINITY};
      Slopes& slopes = equations.add_row(row.wanted, kGive, row.least, row.most);
      for (const std::size_t at : {index % kBlocks, (index + 1) % kBlocks})
        slopes.add(static_cast<int>(at), row.slopes[at] = block());
    }
    const std::span<const Block> step = equations.solve();
    for (int at = 0; at < kBlocks; ++at) {
      Block unbalanced = 2.0F * (rests[at] - step[at]);
      for (const Row& row : rows) {
        float lacking = row.wanted;
        for (int other = 0; other < kBlocks; ++other)
          lacking -= glm::dot(row.slopes[other], step[other]);
        unbalanced += std::clamp(lacking / kGive, row.least, row.most) * row.slopes[at];
      }
      ASSERT_LT(glm::length(unbalanced), 1e-3F) << round;
    }
  }
}

TEST_F(Parts, SlopesSayHowEachJointMoves) {
  const Actor actor(stocky());
  const RetargetPlan plan(Rig(actor.asset), Rig(actor.asset), {});
  const RigData& rig = plan.setup.target;
  const int blocks = plan.solver.linkage.block_count();
  const Frames frames(plan.transfer.rows, rig.reference);
  TrialPose pose(rig, plan.solver.linkage);
  pose.load(frames[0], 0.4F);
  for (const Slot slot : {Slot::Head, Slot::LeftHand, Slot::RightToes, Slot::LeftLowerLeg}) {
    std::vector<Block> corrections(blocks);
    for (Block& one : corrections) one = block(0.15F);
    const BodyPoint point{actor.node(slot), vector(0.1F)};
    const glm::vec3 direction = glm::normalize(vector());
    pose.correct(corrections);
    const glm::vec3 before = point.in(pose);
    Equations equations(blocks);
    equations.clear();
    for (int at = 0; at < blocks; ++at) equations.add_spring(at, Block(1), Block(0));
    pose.add_slopes(equations.add_row(0.005F / rig.shape.bulk, 0), point.node, before, direction,
                    Reach::WholeBody);
    const std::span<const Block> step = equations.solve();
    for (int at = 0; at < blocks; ++at) corrections[at] += pose.to_change(at, step[at]);
    pose.correct(corrections);
    EXPECT_NEAR(glm::dot(point.in(pose)-before, direction), 0.005F, 1e-4F) << slot_name(slot);
  }
}

TEST_F(Parts, SmoothedCurvesDampAWaveAsTheirCostSays) {
  constexpr int kKnots = 121;
  constexpr float kAngle = 2 * kPi / 15;
  Curves wave(kKnots, 1, true);
  for (int knot = 0; knot < kKnots; ++knot) wave[knot][0] = Block(std::sin(kAngle * knot));
  Curves smooth = wave.smoothed(std::array{Block(0.1F)}, std::array{Block(4)}, 1 / 30.0F);
  const float speed = 9 * (2 - (2 * std::cos(kAngle)));
  const float kept = 4 / (4 + (2 * speed) + (speed * speed));
  for (int knot = 0; knot < kKnots; ++knot)
    ASSERT_NEAR(smooth[knot][0].x, kept * wave[knot][0].x, 1e-3F);
}

TEST_F(Parts, ALimbReachesAnyGoalInRangeAndNeverLocks) {
  const Actor actor({});
  const Rig described(actor.asset);
  const RigData& rig = RigData::of(described);
  const Rows rows(rig, body_nodes(rig));
  const Limb leg = find_leg(rig.mapping, Side::Left).value();
  const glm::vec3 hip = rig.reference[leg.upper].translation;
  for (int round = 0; round < 50; ++round) {
    Frames frames(rows, rig.reference);
    const glm::vec3 goal =
        hip + (glm::normalize(vector(0.5F) - kUp) * actor.leg() * (0.6F + number(0.35F)));
    reach_for(rig, leg, goal, frames[0]);
    ASSERT_TRUE(near(frames[0][leg.end].translation, goal, 1e-3F));
    ASSERT_GT(frames[0][leg.lower].translation.z, (hip.z + goal.z) / 2);
    reach_for(rig, leg, hip - (actor.leg() * kUp), frames[0]);
    ASSERT_LT(glm::distance(hip, frames[0][leg.end].translation), 0.995F * actor.leg());
  }
}

}  // namespace

}  // namespace understudy::test
