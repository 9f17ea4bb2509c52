// The mapper against the answer key of real rig conventions in ../shared/rigs.
#include <algorithm>
#include <fstream>
#include <glm/geometric.hpp>
#include <iostream>
#include <nlohmann/json.hpp>

#include "base/slots.h"
#include "rig/mapping/test_rig.h"
#include "support/support.h"

namespace understudy::test {
namespace {

struct KeyedRig {
  std::string name;
  TestRig rig;
  std::map<Slot, std::vector<std::string>> key;  ///< The acceptable joints of each slot.
};

KeyedRig read_rig(const std::string& name) {
  std::ifstream file(shared_path("rigs/" + name + ".json"));
  const auto json = nlohmann::json::parse(file);
  KeyedRig keyed{.name = name};
  TestRig& rig = keyed.rig;
  rig.skeleton.nodes.push_back({.name = "Armature", .is_joint = false});
  rig.positions.emplace_back(0.0F);
  for (const auto& joint : json["joints"]) {
    rig.skinned.push_back(rig.skeleton.size());
    rig.skeleton.nodes.push_back({.name = joint["name"], .parent = joint["parent"].get<int>() + 1});
    const auto& at = joint["position"];
    if (!at.is_null()) rig.positions.emplace_back(at[0], at[1], at[2]);
  }
  if (rig.positions.size() != rig.skeleton.nodes.size()) rig.positions.clear();
  for (const auto& [slot, names] : json["slots"].items()) {
    keyed.key[slot_from_name(slot).value()] = names.is_string()
                                                  ? std::vector{names.get<std::string>()}
                                                  : names.get<std::vector<std::string>>();
  }
  return keyed;
}

std::vector<KeyedRig> read_rigs(bool with_positions) {
  std::vector<KeyedRig> rigs;
  for (const auto& entry : std::filesystem::directory_iterator(shared_path("rigs"))) {
    if (entry.path().extension() != ".json") continue;
    KeyedRig keyed = read_rig(entry.path().stem().string());
    if (keyed.rig.positions.empty() != with_positions) rigs.push_back(std::move(keyed));
  }
  std::ranges::sort(rigs, {}, &KeyedRig::name);
  return rigs;
}

bool is_core(Slot slot) {
  const std::string_view name = slot_name(slot);
  return std::ranges::any_of(std::array{"hips", "head", "Arm", "Hand", "Leg", "Foot"},
                             [&](const char* end) { return name.ends_with(end); });
}

struct Tally {
  int slots = 0;
  int wrong = 0;
  int rigs = 0;
  int unusable = 0;  ///< Rigs with hips, head or a limb wrong.

  [[nodiscard]] double percent_right() const { return 100.0 - (100.0 * wrong / slots); }
};

bool is_right(const KeyedRig& keyed, const TestRig& rig, Slot slot, int node, bool nameless) {
  if (node == kNoNode || !keyed.key.contains(slot)) return false;
  return std::ranges::any_of(keyed.key.at(slot), [&](const std::string& name) {
    const int right = rig.skeleton.find(name);
    // Without names, joints in one place cannot be told apart.
    return node == right ||
           (nameless && glm::distance(rig.positions[node], rig.positions[right]) < 1e-4F);
  });
}

/// Counts the slots that the key or the mapper fills; without names, the body's only.
Tally judge(const std::vector<KeyedRig>& rigs, bool nameless) {
  Tally tally;
  for (const KeyedRig& keyed : rigs) {
    const TestRig rig = nameless ? keyed.rig.shuffled(1) : keyed.rig;
    const Mapping mapping = nameless ? rig.nameless().map() : rig.map();
    EXPECT_TRUE(is_well_formed(rig.skeleton, mapping)) << keyed.name;
    bool unusable = false;
    for (int index = 0; index < (nameless ? kBodySlotCount : kSlotCount); ++index) {
      const Slot slot = slot_at(index);
      const int node = mapping.node(slot);
      if (node == kNoNode && !keyed.key.contains(slot)) continue;
      ++tally.slots;
      if (is_right(keyed, rig, slot, node, nameless)) continue;
      ++tally.wrong;
      unusable = unusable || is_core(slot);
      std::cout << keyed.name << ": " << slot_name(slot) << " = " << rig.name(node) << '\n';
    }
    ++tally.rigs;
    tally.unusable += unusable ? 1 : 0;
  }
  std::cout << tally.percent_right() << "% of " << tally.slots << " slots right; hips, head or a "
            << "limb wrong in " << tally.unusable << " of " << tally.rigs << " rigs\n";
  return tally;
}

TEST(AnswerKey, NamedRigs) {
  SKIP_WITHOUT_CORPUS();
  const Tally tally = judge(read_rigs(true), false);
  EXPECT_GE(tally.percent_right(), 99.0);
  EXPECT_EQ(tally.unusable, 0);
}

TEST(AnswerKey, NamelessShuffledRigs) {
  SKIP_WITHOUT_CORPUS();
  const Tally tally = judge(read_rigs(true), true);
  EXPECT_GE(tally.percent_right(), 90.0);
  EXPECT_LE(tally.unusable, tally.rigs / 5);
}

TEST(AnswerKey, RigsWithoutPositions) {
  SKIP_WITHOUT_CORPUS();
  const Tally tally = judge(read_rigs(false), false);
  EXPECT_GT(tally.rigs, 0);
  EXPECT_EQ(tally.wrong, 0);
}

}  // namespace
}  // namespace understudy::test
