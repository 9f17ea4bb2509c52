// The mapper on generated figures, whose joints are known, in disguises that no table could list.
#include <fmt/format.h>

#include <random>

#include "base/slots.h"
#include "math/math.h"
#include "rig/mapping/test_rig.h"
#include "samples/figure.h"
#include "support/support.h"

namespace understudy::test {
namespace {

constexpr unsigned kFigures = 120;

struct KnownFigure {
  TestRig rig;
  std::array<std::string, kSlotCount> slots;  ///< "-" for an empty one.
  std::vector<std::string> twists;
  std::vector<std::string> followers;
};

samples::FigureSpec random_spec(unsigned seed) {
  std::mt19937 random(seed);
  const auto between = [&](float low, float high) {
    return low + ((high - low) * static_cast<float>(random() % 1001) / 1000.0F);
  };
  return {.proportions = {.legs = between(0.55F, 1.3F),
                          .arms = between(0.7F, 1.35F),
                          .torso = between(0.75F, 1.25F),
                          .head = between(0.9F, 2.2F),
                          .shoulder_width = between(0.8F, 1.5F),
                          .hip_width = between(0.8F, 1.5F)},
          .arm_drop_degrees = between(0.0F, 75.0F),
          .naming = static_cast<samples::Naming>(random() % 3),
          .spine_joints = 1 + static_cast<int>(random() % 6),
          .neck_joints = static_cast<int>(random() % 3),
          .twist_joints = random() % 2 == 0,
          .ik_joints = random() % 3 == 0,
          .fingers = random() % 3 != 0,
          .seed = seed};
}

KnownFigure random_figure(unsigned seed) {
  const samples::FigureSpec spec = random_spec(seed);
  const samples::FigureJoints joints = samples::figure_joints(spec);
  KnownFigure figure{.rig = {.skeleton = samples::make_figure(spec).skeleton}};
  TestRig& rig = figure.rig;
  for (const Transform& joint : rig.skeleton.to_world(rig.skeleton.rest_pose())) {
    rig.positions.push_back(joint.translation);
  }
  for (int slot = 0; slot < kSlotCount; ++slot) figure.slots[slot] = rig.name(joints.slots[slot]);
  const Mapping truth{.twists = joints.twists, .followers = joints.followers};
  figure.twists = rig.twists(truth);
  figure.followers = rig.followers(truth);
  return figure;
}

/// `disguised` has the nodes of `rig`, under any names. Returns the slots that are wrong.
std::string wrong_slots(const KnownFigure& figure, const TestRig& rig, const TestRig& disguised,
                        int slot_count = kSlotCount) {
  const Mapping mapping = disguised.map();
  EXPECT_TRUE(is_well_formed(rig.skeleton, mapping));
  const Chain* spine = mapping.chain("spine");
  // A spine of an even number of joints has two middles.
  const bool two_middles =
      spine != nullptr && spine->joints.size() > 2 && spine->joints.size() % 2 == 0;
  std::string wrong;
  for (int slot = 0; slot < slot_count; ++slot) {
    const std::string found = rig.name(mapping.slots[slot].node);
    if (found == figure.slots[slot] || (slot_at(slot) == Slot::Chest && two_middles)) continue;
    wrong += fmt::format("{}={} ", slot_name(slot_at(slot)), found);
  }
  return wrong;
}

TestRig restyled(TestRig rig, unsigned seed) {
  constexpr std::array kPatterns{"Hero_{}", "rig:ns7:{}",     "{}_jnt",
                                 "B-{}",    "Armature|{}_{}", "bn_{}_SHJnt"};
  int number = 0;
  for (Node& node : rig.skeleton.nodes) {
    node.name = fmt::format(fmt::runtime(kPatterns[seed % kPatterns.size()]), node.name, ++number);
  }
  return rig;
}

TEST(GeneratedFigures, MapInAnyOrderUnitAndOrientation) {
  for (unsigned seed = 0; seed < kFigures; ++seed) {
    SCOPED_TRACE(seed);
    const KnownFigure figure = random_figure(seed);
    const TestRig rig = figure.rig.shuffled(seed).moved(seed);
    EXPECT_EQ(wrong_slots(figure, rig, rig), "");
    const Mapping mapping = rig.map();
    EXPECT_EQ(mapping.plan, BodyPlan::Biped);
    EXPECT_THAT(rig.twists(mapping), testing::UnorderedElementsAreArray(figure.twists));
    EXPECT_THAT(rig.followers(mapping), testing::UnorderedElementsAreArray(figure.followers));
  }
}

TEST(GeneratedFigures, MapUnderPrefixesAndSuffixes) {
  for (unsigned seed = 0; seed < kFigures; ++seed) {
    const KnownFigure figure = random_figure(seed);
    const TestRig rig = figure.rig.shuffled(seed);
    EXPECT_EQ(wrong_slots(figure, rig, restyled(rig, seed)), "") << seed;
  }
}

TEST(GeneratedFigures, MapInTheMiddleOfAMotion) {
  for (unsigned seed = 0; seed < kFigures; ++seed) {
    KnownFigure figure = random_figure(seed);
    std::mt19937 random(seed);
    const auto bend = [&](Slot slot, const glm::vec3& axis, unsigned most) {
      figure.rig.bend(figure.slots[index_of(slot)], axis, static_cast<float>(random() % most));
    };
    for (const Side side : kSides) {
      bend(on_side(side, Slot::LeftLowerLeg), kLeft, 120);
      bend(on_side(side, Slot::LeftUpperLeg), -kLeft, 90);
      bend(on_side(side, Slot::LeftLowerArm), side == Side::Left ? -kUp : kUp, 120);
      bend(on_side(side, Slot::LeftUpperArm), -kLeft, 90);
    }
    bend(Slot::Spine, kLeft, 45);
    const TestRig rig = figure.rig.moved(seed);
    EXPECT_EQ(wrong_slots(figure, rig, rig), "") << seed;
    EXPECT_EQ(rig.map().plan, BodyPlan::Biped) << seed;
  }
}

TEST(GeneratedFigures, MapWithoutPositions) {
  for (unsigned seed = 0; seed < kFigures; ++seed) {
    const KnownFigure figure = random_figure(seed);
    TestRig rig = figure.rig.shuffled(seed);
    rig.positions.clear();
    EXPECT_EQ(wrong_slots(figure, rig, rig), "") << seed;
  }
}

TEST(GeneratedFigures, NineInTenMapWithoutNames) {
  std::string faults;
  unsigned right = 0;
  for (unsigned seed = 0; seed < kFigures; ++seed) {
    const KnownFigure figure = random_figure(seed);
    const TestRig rig = figure.rig.shuffled(seed).moved(seed);
    const std::string wrong = wrong_slots(figure, rig, rig.nameless());
    right += wrong.empty() ? 1 : 0;
    if (!wrong.empty()) faults += fmt::format("{}: {}\n", seed, wrong.substr(0, 150));
  }
  RecordProperty("right", static_cast<int>(right));
  EXPECT_GE(10 * right, 9 * kFigures) << faults;
}

TEST(RandomTrees, GiveAWellFormedMapping) {
  constexpr std::array kNames{"hips",   "spine",  "head",    "neck",      "arm_l",     "arm_r",
                              "hand_l", "hand_r", "thigh_l", "thigh_r",   "shin_l",    "shin_r",
                              "foot_l", "foot_r", "tail",    "thumb_l",   "ik_foot_l", "forearm_l",
                              "root",   "end",    "",        "forearm_r", "twist_l"};
  for (unsigned seed = 0; seed < 400; ++seed) {
    std::mt19937 random(seed);
    TestRig rig;
    const int count = static_cast<int>(random() % 40);
    for (int node = 0; node < count; ++node) {
      const int back = 1 + static_cast<int>(random() % (random() % 3 == 0 ? 12 : 1));
      rig.skeleton.nodes.push_back(
          {.name = kNames[random() % kNames.size()], .parent = std::max(node - back, kNoNode)});
      const glm::vec3 at{random() % 4, random() % 4, random() % 4};
      rig.positions.push_back(at);
    }
    EXPECT_TRUE(is_well_formed(rig.skeleton, rig.map())) << seed;
  }
}

}  // namespace
}  // namespace understudy::test
