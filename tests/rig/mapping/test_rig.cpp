#include "rig/mapping/test_rig.h"

#include <algorithm>
#include <random>
#include <set>

#include "base/slots.h"
#include "math/math.h"

namespace understudy::test {
namespace {

bool is_under(const Skeleton& skeleton, int node, int top) {
  while (node != kNoNode && node != top) node = skeleton.nodes[node].parent;
  return node == top;
}

std::string with_side(std::string name, char side) {
  std::ranges::replace(name, '#', side);
  return name;
}

}  // namespace

void TestRig::add(const std::string& name, const std::string& parent, const glm::vec3& at) {
  skeleton.nodes.push_back({.name = name, .parent = skeleton.find(parent)});
  positions.push_back(at);
}

void TestRig::add_pair(const std::string& name, const std::string& parent, const glm::vec3& left) {
  add(with_side(name, 'L'), with_side(parent, 'L'), left);
  add(with_side(name, 'R'), with_side(parent, 'R'), {-left.x, left.y, left.z});
}

void TestRig::bend(const std::string& name, const glm::vec3& axis, float degrees) {
  const int pivot = skeleton.find(name);
  const glm::quat turn = glm::angleAxis(degrees * kDegree, axis);
  for (int node = pivot + 1; node < skeleton.size(); ++node) {
    if (!is_under(skeleton, node, pivot)) continue;
    positions[node] = positions[pivot] + turn * (positions[node] - positions[pivot]);
  }
}

TestRig TestRig::shuffled(unsigned seed) const {
  std::mt19937 random(seed);
  TestRig result;
  std::vector<int> places(skeleton.nodes.size(), kNoNode);
  std::vector<int> ready;
  const auto release_children = [&](int parent) {
    for (int node = 0; node < skeleton.size(); ++node) {
      if (skeleton.nodes[node].parent == parent) ready.push_back(node);
    }
  };
  for (release_children(kNoNode); !ready.empty();) {
    std::swap(ready[random() % ready.size()], ready.back());
    const int node = ready.back();
    ready.pop_back();
    places[node] = result.skeleton.size();
    Node& copy = result.skeleton.nodes.emplace_back(skeleton.nodes[node]);
    if (copy.parent != kNoNode) copy.parent = places[copy.parent];
    if (!positions.empty()) result.positions.push_back(positions[node]);
    release_children(node);
  }
  for (const int node : skinned) result.skinned.push_back(places[node]);
  return result;
}

TestRig TestRig::moved(unsigned seed) const {
  std::mt19937 random(seed);
  const auto any = [&] { return (static_cast<float>(random() % 2001) / 1000.0F) - 1.0F; };
  const glm::quat turn = glm::normalize(glm::quat{any(), any(), any(), any()});
  const glm::vec3 shift{any(), any(), any()};
  const float unit = std::pow(1000.0F, any());
  TestRig result = *this;
  for (glm::vec3& at : result.positions) at = unit * (turn * at + shift);
  return result;
}

TestRig TestRig::nameless() const {
  TestRig result = *this;
  for (int node = 0; node < skeleton.size(); ++node) {
    result.skeleton.nodes[node].name = "j" + std::to_string(node);
  }
  return result;
}

Mapping TestRig::map(const std::map<Slot, PinnedSlot>& pinned) const {
  return map_skeleton({skeleton, positions, skinned, pinned});
}

std::string TestRig::name(int node) const {
  return node == kNoNode ? "-" : skeleton.nodes[node].name;
}

std::string TestRig::chain(const Mapping& mapping, const std::string& chain_name) const {
  const Chain* found = mapping.chain(chain_name);
  if (found == nullptr) return "none";
  std::string text = name(found->base) + ":";
  for (const int node : found->joints) text += " " + name(node);
  return found->tip == kNoNode ? text : text + " > " + name(found->tip);
}

std::vector<std::string> TestRig::twists(const Mapping& mapping) const {
  std::vector<std::string> texts;
  texts.reserve(mapping.twists.size());
  for (const TwistJoint& twist : mapping.twists) {
    texts.push_back(name(twist.node) + " of " + std::string(slot_name(twist.segment)));
  }
  return texts;
}

std::vector<std::string> TestRig::followers(const Mapping& mapping) const {
  std::vector<std::string> texts;
  texts.reserve(mapping.followers.size());
  for (const Follower& follower : mapping.followers) {
    texts.push_back(name(follower.node) + (follower.snaps ? " on " : " with ") +
                    name(follower.leader));
  }
  return texts;
}

testing::AssertionResult is_well_formed(const Skeleton& skeleton, const Mapping& mapping) {
  const auto fault = [&](int node, const char* what) {
    return testing::AssertionFailure() << skeleton.nodes[node].name << ' ' << what;
  };
  std::set<int> slotted;
  for (const SlotMatch& match : mapping.slots) {
    if (match.node == kNoNode) continue;
    if (!slotted.insert(match.node).second) return fault(match.node, "fills two slots");
    const bool explained = match.confidence > 0.0F && match.confidence <= 1.0F;
    if (!explained || match.reason.empty()) return fault(match.node, "lacks confidence or reason");
  }
  std::set<int> driven{mapping.node(Slot::Hips)};
  std::set<std::string> names;
  for (const Chain& chain : mapping.chains) {
    if (chain.joints.empty() || !names.insert(chain.name).second) {
      return testing::AssertionFailure() << chain.name << " is empty or repeats";
    }
    for (const int node : chain.joints) {
      if (!driven.insert(node).second) return fault(node, "is in two chains");
    }
  }
  // The face drives the eyes and the jaw.
  for (const Slot slot : kFaceSlots) slotted.erase(mapping.node(slot));
  for (const int node : slotted) {
    if (!driven.contains(node)) return fault(node, "has a slot but no chain");
  }
  for (const TwistJoint& twist : mapping.twists) {
    if (!driven.insert(twist.node).second) return fault(twist.node, "twists and is in a chain");
  }
  for (const Follower& follower : mapping.followers) {
    if (is_under(skeleton, follower.leader, follower.node) ||
        is_under(skeleton, mapping.node(Slot::Hips), follower.node)) {
      return fault(follower.node, "follows a joint that it carries");
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace understudy::test
