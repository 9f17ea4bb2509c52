#include "rig/armatures.h"

#include <algorithm>
#include <tuple>

#include "math/math.h"
#include "rig/anatomy.h"
#include "rig/joint_names.h"
#include "rig/mapping/mapper.h"
#include "rig/pose/pose.h"

namespace understudy {
namespace {

constexpr int kSmallestBody = 11;  ///< Joints: the hips, and two or three in each limb.
constexpr int kFewestTwins = 3;
constexpr int kMostNodesCompared = 5000;  ///< Each joint is compared with each other.
// These two are in body sizes.
constexpr float kOnTheSameSpot = 0.02F;
constexpr float kSideBySide = 0.3F;

/// A joint at the top, and all below it.
struct Branch {
  int top = kNoNode;
  std::vector<int> nodes;
  Mapping mapping;   ///< Empty unless it is a whole body.
  int weighted = 0;  ///< Joints that move skin.

  [[nodiscard]] int hips() const { return mapping.node(Slot::Hips); }
  [[nodiscard]] bool is_body() const { return hips() != kNoNode; }
  [[nodiscard]] bool holds(int node) const { return std::ranges::binary_search(nodes, node); }
};

bool is_whole_body(const Mapping& mapping) {
  constexpr float kPlausible = 0.15F;
  const auto arms = std::ranges::count_if(mapping.chains, [](const Chain& chain) {
    return chain.role == ChainRole::Arm || chain.role == ChainRole::Foreleg;
  });
  const auto legs = std::ranges::count_if(mapping.chains, [](const Chain& chain) {
    return chain.role == ChainRole::Leg && chain.joints.size() > 1;
  });
  return mapping.slots[0].confidence > kPlausible && legs == 2 && arms == 2;
}

/// "Hips.001" and "Suit:Hips" are both after "Hips".
bool are_named_alike(const Node& a, const Node& b) {
  const std::string first = loose_name(a.name);
  const std::string second = loose_name(b.name);
  return first.find(second) != std::string::npos || second.find(first) != std::string::npos;
}

class ArmatureFinder {
 public:
  explicit ArmatureFinder(const Asset& asset)
      : asset_(asset),
        nodes_(asset.skeleton.nodes),
        children_(nodes_.size()),
        sizes_(nodes_.size(), 1) {
    for (int node = asset.skeleton.size() - 1; node >= 0; --node) {
      if (nodes_[node].parent == kNoNode) continue;
      sizes_[nodes_[node].parent] += sizes_[node];
      children_[nodes_[node].parent].push_back(node);
    }
  }

  std::vector<Armature> find(std::span<const int> stated) {
    for (int node = 0; node < asset_.skeleton.size(); ++node) {
      if (nodes_[node].parent == kNoNode) add_branches(node);
    }
    const auto could_count = [](const Branch& b) { return std::ssize(b.nodes) >= kFewestTwins; };
    if (std::ranges::count_if(branches_, could_count) < 2) return {};
    for (Branch& branch : branches_) describe(branch);
    const auto holds_stated = [&](const Branch& branch) {
      return std::ranges::any_of(stated, [&](int node) { return branch.holds(node); });
    };
    if (std::ranges::count_if(branches_, holds_stated) > 1) return {};
    std::ranges::stable_sort(branches_, std::greater(), [&](const Branch& branch) {
      return std::tuple(holds_stated(branch), branch.is_body(), branch.weighted > 0,
                        std::ranges::count_if(branch.mapping.slots, [](const SlotMatch& match) {
                          return match.node != kNoNode;
                        }));
    });
    if (!branches_.front().is_body()) return {};
    return sort_into_armatures();
  }

 private:
  [[nodiscard]] Branch branch_at(int top) const {
    Branch branch{top, {top}};
    for (std::size_t at = 0; at < branch.nodes.size(); ++at) {
      const std::vector<int>& below = children_[branch.nodes[at]];
      branch.nodes.insert(branch.nodes.end(), below.begin(), below.end());
    }
    std::ranges::sort(branch.nodes);
    return branch;
  }

  /// Whether `node` only gathers several bodies, as a mocap stage's reference joint does.
  bool gathers_bodies(int node) {
    std::vector<int> large = children_[node];
    std::erase_if(large, [&](int child) { return sizes_[child] < kSmallestBody; });
    if (large.size() == 1) return sizes_[large[0]] == sizes_[node] - 1 && gathers_bodies(large[0]);
    return std::ranges::count_if(large, [&](int child) {
             Branch branch = branch_at(child);
             describe(branch);
             return branch.is_body();
           }) > 1;
  }

  void add_branches(int top) {
    for (std::vector waiting{top}; !waiting.empty();) {
      const int node = waiting.back();
      waiting.pop_back();
      if (nodes_[node].is_joint && !gathers_bodies(node)) {
        branches_.push_back(branch_at(node));
      } else {
        waiting.insert(waiting.end(), children_[node].begin(), children_[node].end());
      }
    }
  }

  void describe(Branch& branch) {
    if (rest_.empty()) {
      placed_ = node_pose(asset_);
      rest_ = bind_pose(asset_).value_or(placed_);
      weighted_ = weighted_joints(asset_);
      samples_ = motion_samples(asset_);
    }
    branch.weighted = static_cast<int>(
        std::ranges::count_if(branch.nodes, [&](int node) { return weighted_[node]; }));
    if (std::ssize(branch.nodes) < kSmallestBody) return;
    std::vector<bool> chosen(nodes_.size());
    for (const int node : branch.nodes) chosen[node] = true;
    const SubSkeleton alone(asset_.skeleton, chosen);
    // A bare skeleton's rest may be a heap.
    for (const Pose* pose : std::initializer_list<const Pose*>{&rest_, samples_.data()}) {
      if (branch.is_body() || (pose != &rest_ && samples_.empty())) return;
      const Mapping mapping = map_skeleton({alone.skeleton, positions_of(alone.pick(*pose))});
      if (is_whole_body(mapping)) branch.mapping = alone.in_whole(mapping);
    }
  }

  [[nodiscard]] std::vector<Follower> find_twins(const Branch& copy, const Branch& body) const {
    const float reach = kOnTheSameSpot * body_size(body.mapping, rest_);
    std::vector<int> twin_of(nodes_.size(), kNoNode);
    std::vector<Follower> twins;
    for (const int node : copy.nodes) {
      const auto gap = [&](int own) { return glm::length(offset_between(rest_, node, own)); };
      std::vector<int> near = body.nodes;
      std::erase_if(near, [&](int own) { return gap(own) > reach; });
      if (near.empty()) continue;
      const int above = node == copy.top ? kNoNode : twin_of[nodes_[node].parent];
      twin_of[node] = std::ranges::max(near, {}, [&](int own) {
        const bool is_next = nodes_[own].parent == above || (above == kNoNode && own == body.top);
        return std::tuple(loose_name(nodes_[node].name) == loose_name(nodes_[own].name),
                          are_named_alike(nodes_[node], nodes_[own]), is_next, -gap(own));
      });
      twins.push_back({node, twin_of[node]});
    }
    return twins;
  }

  /// Whether `joint` is elsewhere than the body's joint `own`, or goes its own way in the clips.
  [[nodiscard]] bool is_apart(int joint, int own, const Branch& body) const {
    const float most = kSideBySide * body_size(body.mapping, rest_);
    const auto is_far = [&](const Pose& pose) {
      return glm::length(offset_between(pose, joint, own)) > most;
    };
    // Clothes that a clip forgot stay where they were put.
    const auto has_left = [&](const Pose& pose) {
      return is_far(pose) &&
             glm::distance(pose[joint].translation, placed_[joint].translation) > 0.01F * most;
    };
    return is_far(placed_) || std::ranges::any_of(samples_, has_left);
  }

  [[nodiscard]] bool has_own_container(const Branch& branch, const Branch& body) const {
    return nodes_[branch.top].parent != nodes_[body.top].parent;
  }

  /// A control rig also lies on the body's joints, but it has other names and moves no skin.
  [[nodiscard]] bool is_copy(const Branch& branch, const Branch& body,
                             const std::vector<Follower>& twins) const {
    if (std::ssize(twins) < kFewestTwins || is_apart(twins[0].node, twins[0].leader, body) ||
        is_apart(twins.back().node, twins.back().leader, body)) {
      return false;
    }
    // A whole body of other proportions has a few joints on the same spots too.
    if (branch.is_body() && 2 * twins.size() < std::min(branch.nodes.size(), body.nodes.size())) {
      return false;
    }
    const auto namesakes = std::ranges::count_if(twins, [&](const Follower& twin) {
      return are_named_alike(nodes_[twin.node], nodes_[twin.leader]);
    });
    if (2 * namesakes > std::ssize(twins)) return branch.weighted > 0 || branch.is_body();
    return branch.weighted > 0 && has_own_container(branch, body);
  }

  [[nodiscard]] bool is_another_body(const Branch& branch, const Branch& body) const {
    return branch.is_body() && (is_apart(branch.hips(), body.hips(), body) ||
                                (branch.weighted > 0 && has_own_container(branch, body)));
  }

  /// Adds `branch` to the first armature that it is a copy of.
  bool join_as_copy(const Branch& branch, std::span<const Branch* const> bodies,
                    std::vector<Armature>& armatures) const {
    for (std::size_t index = 0; index < bodies.size(); ++index) {
      const std::vector<Follower> twins = find_twins(branch, *bodies[index]);
      if (!is_copy(branch, *bodies[index], twins)) continue;
      Armature& armature = armatures[index];
      armature.twins.insert(armature.twins.end(), twins.begin(), twins.end());
      for (const int node : branch.nodes) armature.copies[node] = true;
      return true;
    }
    return false;
  }

  void add_with_ancestors(const Branch& branch, Armature& armature) const {
    for (const int node : branch.nodes) armature.nodes[node] = true;
    for (int node = branch.top; node != kNoNode; node = nodes_[node].parent) {
      armature.nodes[node] = true;
    }
  }

  [[nodiscard]] std::vector<Armature> sort_into_armatures() const {
    std::vector<const Branch*> bodies;
    std::vector<const Branch*> others;
    std::vector<Armature> armatures;
    for (const Branch& branch : branches_) {
      if (join_as_copy(branch, bodies, armatures)) continue;
      if (std::ranges::all_of(bodies,
                              [&](const Branch* b) { return is_another_body(branch, *b); })) {
        bodies.push_back(&branch);
        const std::vector<bool> none(nodes_.size());
        add_with_ancestors(
            branch, armatures.emplace_back(Armature{branch.top, branch.hips(), none, {}, none}));
      } else {
        others.push_back(&branch);
      }
    }
    if (armatures.size() == 1 && armatures[0].twins.empty()) return {};
    // A prop or a loose joint is the body's in whose container it is, or else everybody's.
    for (const Branch* other : others) {
      const auto shares_container = [&](const Branch* b) { return !has_own_container(*other, *b); };
      const bool is_claimed = std::ranges::any_of(bodies, shares_container);
      for (std::size_t index = 0; index < bodies.size(); ++index) {
        if (!is_claimed || shares_container(bodies[index]))
          add_with_ancestors(*other, armatures[index]);
      }
    }
    return armatures;
  }

  const Asset& asset_;
  const std::vector<Node>& nodes_;
  std::vector<std::vector<int>> children_;
  std::vector<int> sizes_;
  std::vector<Branch> branches_;
  // These are worked out only for a file that needs them.
  Pose placed_;  ///< The node pose.
  Pose rest_;    ///< The bind pose, if there is one.
  std::vector<bool> weighted_;
  std::vector<Pose> samples_;
};

}  // namespace

std::vector<Armature> find_armatures(const Asset& asset, std::span<const int> stated) {
  if (asset.skeleton.size() > kMostNodesCompared) return {};
  return ArmatureFinder(asset).find(stated);
}

SubSkeleton::SubSkeleton(const Skeleton& whole, const std::vector<bool>& chosen)
    : inner(whole.nodes.size(), kNoNode) {
  for (int node = 0; node < whole.size(); ++node) {
    if (!chosen[node]) continue;
    inner[node] = skeleton.size();
    outer.push_back(node);
    int& parent = skeleton.nodes.emplace_back(whole.nodes[node]).parent;
    if (parent != kNoNode) parent = inner[parent];
  }
}

Mapping SubSkeleton::in_whole(Mapping mapping) const {
  const auto move = [this](int& node) { node = node == kNoNode ? kNoNode : outer[node]; };
  move(mapping.root);
  for (SlotMatch& match : mapping.slots) move(match.node);
  for (Chain& chain : mapping.chains) {
    std::ranges::for_each(chain.joints, move);
    move(chain.base);
    move(chain.tip);
  }
  for (TwistJoint& twist : mapping.twists) move(twist.node);
  for (Follower& follower : mapping.followers) {
    move(follower.node);
    move(follower.leader);
  }
  return mapping;
}

}  // namespace understudy
