// Chains beyond the humanoid: tails, wings, further limbs, ears, jaws, hair.
#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_map>

#include "rig/mapping/body.h"

namespace understudy::mapping {
namespace {

bool can_bend(const Joint& joint) { return joint.plain() && !joint.has(kTwist); }

/// The run from `first` down the longest branches.
Chain follow(const JointTree& tree, int first) {
  Chain chain{.side = tree[first].side};
  for (int node = first; node != kNoNode;) {
    chain.joints.push_back(node);
    const auto rank = [&](int child) {
      // Lengths are rounded so that mirrored branches tie, and their names decide.
      const Joint& joint = tree[child];
      const auto length = static_cast<long long>((joint.length + joint.reach) / kSamePosition);
      return std::tuple(can_bend(joint), joint.is_end(), joint.height, length,
                        std::string_view(tree.name(child)));
    };
    if (tree[node].children.empty()) break;
    const int next = std::ranges::max(tree[node].children, {}, rank);
    if (tree[next].is_end()) chain.tip = next;
    node = can_bend(tree[next]) ? next : kNoNode;
  }
  return chain;
}

void classify(const JointTree& tree, const Body& body, Chain& chain) {
  const int first = chain.joints.front();
  const NameClass part = tree[first].part;
  const bool unnamed_tail =
      chain.base == body.hips && chain.joints.size() > 2 && points_like_tail(tree, body, first);
  const bool branch =
      part != NameClass::None && chain.base != kNoNode && tree[chain.base].part == part;
  const bool on_head = tree.carries(body.head, first);
  if ((part == NameClass::Tail || unnamed_tail) && !branch && !on_head) {
    chain.role = ChainRole::Tail;
    chain.name = chain.side == Side::Centre ? "tail" : sided_name(chain.side, "Tail");
  } else if (part == NameClass::Wing && !branch) {
    chain.role = ChainRole::Wing;
    chain.name = chain.side == Side::Centre ? "wing" : sided_name(chain.side, "Wing");
  } else {
    const std::string& name = tree.name(first);
    chain.name = name.substr(name.find_last_of(":|") + 1);
    if (chain.name.empty()) chain.name = "chain";
  }
}

/// Numbers the chains that share a name, the longest first, whatever the order of the joints.
void add_uniquely(const JointTree& tree, std::vector<Chain> chains, Mapping& mapping) {
  std::ranges::stable_sort(chains, {}, [&](const Chain& chain) {
    return std::tuple(chain.role, -std::ssize(chain.joints),
                      std::string_view(tree.name(chain.joints.front())));
  });
  std::set<std::string> taken{"spine", "neck"};
  for (const Chain& chain : mapping.chains) taken.insert(chain.name);
  std::unordered_map<std::string, int> repeats;
  for (Chain& chain : chains) {
    const std::string stem = chain.name;
    while (!taken.insert(chain.name).second)
      chain.name = stem + std::to_string(++repeats[stem] + 1);
    mapping.chains.push_back(std::move(chain));
  }
}

}  // namespace

void add_extra_chains(const JointTree& tree, const Body& body, Mapping& mapping) {
  std::vector<bool> used = mapped_nodes(tree, mapping);
  const std::vector<bool> holds_mapped = with_ancestors(tree, used);
  std::vector<int> base(tree.size(), kNoNode);  // What a chain that starts at a node grows from.
  for (const Follower& follower : mapping.followers) base[follower.node] = follower.leader;
  std::vector<Chain> chains;
  for (int node = 0; node < tree.size(); ++node) {
    const Joint& joint = tree[node];
    if (base[node] == kNoNode && joint.parent != kNoNode) {
      base[node] = used[joint.parent] ? joint.parent : base[joint.parent];
    }
    if (used[node] || holds_mapped[node] || base[node] == kNoNode || !can_bend(joint)) continue;
    // What lies beyond a finger's slots is its tip.
    if (joint.part == NameClass::Finger && tree[base[node]].part == NameClass::Finger) continue;
    Chain chain = follow(tree, node);
    const bool stands_alone = joint.part >= NameClass::Wing && joint.part <= NameClass::Ear &&
                              joint.part != NameClass::Face && joint.part != tree[base[node]].part;
    if (chain.joints.size() < 2 && !stands_alone) continue;
    for (const int member : chain.joints) used[member] = true;
    chain.base = base[node];
    classify(tree, body, chain);
    chains.push_back(std::move(chain));
  }
  add_uniquely(tree, std::move(chains), mapping);
}

}  // namespace understudy::mapping
