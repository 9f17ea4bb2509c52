// Runs the steps, and turns the body that they find into slots, each with its probability.
#include "rig/mapping/mapper.h"

#include <algorithm>
#include <numeric>

#include "rig/mapping/body.h"

namespace understudy {
namespace mapping {
namespace {

constexpr std::array kSpineSlots{Slot::Spine, Slot::Chest, Slot::UpperChest};

/// Real rigs hold surprises that generated ones do not, so evidence counts for less than it was
/// fitted to; for much less where no names bear it out.
float caution_for(const JointTree& tree) { return tree.has_names() ? 1.3F : 2.2F; }

template <typename Guess>
struct Chosen {
  Guess guess{};
  float probability = 0.0F;
};

/// The likeliest of `guesses`, which must not be empty. `weigh(guess, evidence)` adds the cues.
/// The probability includes the guesses that are `alike` to it.
template <typename Guess, typename Weigh, typename Alike = std::equal_to<>>
Chosen<Guess> choose(const JointTree& tree, const std::vector<Guess>& guesses, const Weigh& weigh,
                     const Alike& alike = {}) {
  std::vector<float> scores;
  scores.reserve(guesses.size());
  for (const Guess& guess : guesses) {
    Evidence evidence(tree.weights());
    weigh(guess, evidence);
    scores.push_back(evidence.score());
  }
  Chosen<Guess> chosen{guesses[std::ranges::max_element(scores) - scores.begin()]};
  const std::vector<float> shares = probabilities(scores, caution_for(tree));
  for (std::size_t at = 0; at < guesses.size(); ++at) {
    if (alike(guesses[at], chosen.guess)) chosen.probability += shares[at];
  }
  return chosen;
}

/// First, middle and last of the spine, moved along where a pin would break their order.
std::array<int, 3> spine_slots(const JointTree& tree, std::vector<int> spine) {
  std::erase_if(spine, [&](int node) { return !tree[node].plain(); });
  const int count = static_cast<int>(spine.size());
  const std::array wanted{0, std::max((count - 1) / 2, 1), std::max(count - 1, 2)};
  const auto pinned_position = [&](int slot) {
    const int node = tree.pinned(kSpineSlots[slot]).value_or(kNoNode);
    return static_cast<int>(std::ranges::find(spine, node) - spine.begin());
  };
  std::array nodes{kNoNode, kNoNode, kNoNode};
  int lowest = 0;
  for (int slot = 0; slot < 3; ++slot) {
    int limit = count;
    for (int later = slot + 1; later < 3; ++later) limit = std::min(limit, pinned_position(later));
    const int where = tree.pinned(kSpineSlots[slot])
                          ? pinned_position(slot)
                          : std::max(std::min(wanted[slot], limit - 1), lowest);
    if (where >= limit) continue;
    nodes[slot] = spine[where];
    lowest = where + 1;
  }
  return nodes;
}

int find_root(const JointTree& tree, const Mapping& mapping) {
  const std::vector<bool> mapped = mapped_nodes(tree, mapping);
  for (const int node : tree.path(kNoNode, mapping.node(Slot::Hips))) {
    if (tree[node].is_joint && !mapped[node]) return node;
  }
  return kNoNode;
}

/// The whole bodies that the search found, and how likely each is.
class Hypotheses {
 public:
  explicit Hypotheses(const JointTree& tree) : tree_(&tree) {
    const auto pairs = [&](LimbKind kind) {
      return find_pairs(tree, kind, find_limbs(tree, kind));
    };
    bodies_ = with_heads(tree, find_bodies(tree, pairs(LimbKind::Arm), pairs(LimbKind::Leg)));
    std::vector<float> scores(bodies_.size());
    std::ranges::transform(bodies_, scores.begin(), &Body::score);
    shares_ = probabilities(scores, caution_for(tree));
  }

  [[nodiscard]] const Body& best() const { return bodies_.front(); }

  [[nodiscard]] float of_head() const {
    return share_where(
        [&](const Body& body) { return tree_->interchangeable(body.head, best().head); });
  }
  /// That `node` is at `rank` in a limb of that kind.
  [[nodiscard]] float of_joint(LimbKind kind, int rank, int node) const {
    return share_where([&](const Body& body) {
      return body.plan == best().plan &&
             std::ranges::any_of(body.pair(kind).limbs, [&](const LimbGuess& limb) {
               return tree_->interchangeable(limb.joints[rank], node);
             });
    });
  }
  /// That the trunk runs between the same two places.
  [[nodiscard]] float of_trunk() const {
    return share_where([&](const Body& body) {
      return body.arms.fork == best().arms.fork && body.legs.fork == best().legs.fork;
    });
  }

 private:
  [[nodiscard]] float share_where(const auto& holds) const {
    float share = 0.0F;
    for (std::size_t at = 0; at < bodies_.size(); ++at) {
      if (holds(bodies_[at])) share += shares_[at];
    }
    return share;
  }

  const JointTree* tree_;
  std::vector<Body> bodies_;
  std::vector<float> shares_;
};

/// Makes the choices that are left once the limbs and the head are known, and fills the slots.
class SlotFiller {
 public:
  SlotFiller(const JointTree& tree, const MapperInput& input)
      : tree_(tree), hypotheses_(tree), body_(hypotheses_.best()) {
    mapping_.plan = body_.plan;
    for (const auto& [slot, pin] : input.pinned) {
      mapping_.slots[index_of(slot)] = {*tree.pinned(slot), 1.0F, pin.reason};
    }
  }

  Mapping finish() && {
    fill_trunk();
    const auto sides = choose(
        tree_, kAllSwaps,
        [&](Swaps swaps, Evidence& evidence) { weigh_sides(tree_, body_, swaps, evidence); },
        [&](Swaps a, Swaps b) {
          return (a[0] == b[0] || !body_.arms.found()) && (a[1] == b[1] || !body_.legs.found());
        });
    swap_sides(body_, sides.guess);
    for (const Side side : kSides) {
      if (body_.plan != BodyPlan::Biped) break;
      fill_arm(side, sides.probability);
      fill_leg(side, sides.probability);
    }
    add_body_chains(tree_, body_, mapping_);
    mapping_.root = find_root(tree_, mapping_);
    add_twists(tree_, mapping_);
    add_followers(tree_, mapping_);
    add_extra_chains(tree_, body_, mapping_);
    return std::move(mapping_);
  }

 private:
  Chosen<int> choose_joint(const std::vector<int>& guesses, const auto& weigh) const {
    return choose(tree_, guesses, weigh, [&](int a, int b) { return tree_.interchangeable(a, b); });
  }

  /// One joint fills one slot, and pinned slots stay as they are.
  void fill(Slot slot, int node, float probability, std::string reason) {
    // Only the user's word is certain.
    constexpr float kMostSure = 0.99F;
    constexpr float kLeastSure = 0.01F;
    if (node == kNoNode || tree_.pinned(slot)) return;
    if (std::ranges::count(mapping_.slots, node, &SlotMatch::node) > 0) return;
    const Joint& joint = tree_[node];
    const NameFit fit = is_finger(slot)
                            ? (joint.part == NameClass::Finger ? NameFit::Own : NameFit::Unnamed)
                            : name_fit(joint, slot);
    const bool other_side = joint.side != Side::Centre && joint.side != side_of(slot);
    if (tree_.has_skin())
      reason += joint.branch.joints > 0 ? "; it moves skin" : "; it moves no skin";
    if (fit == NameFit::Other || other_side) {
      reason += "; its name suggests otherwise";
    } else if (fit >= NameFit::Likely) {
      reason += "; its name agrees";
    }
    mapping_.slots[index_of(slot)] = {node, std::clamp(probability, kLeastSure, kMostSure),
                                      std::move(reason)};
  }

  void fill_trunk() {
    // The rest of the body is hung from whichever joint in that place is taken.
    const auto hips = choose(
        tree_, hips_guesses(tree_, body_),
        [&](int node, Evidence& evidence) { weigh_hips(tree_, body_, node, evidence); },
        [&](int a, int b) {
          return a == b || (tree_.carries(a, b) != tree_.carries(b, a) &&
                            tree_.same_position(a, b) && tree_[a].plain() == tree_[b].plain());
        });
    body_.hips = hips.guess == kNoNode ? kNoNode : worn_by(tree_, hips.guess, body_.head);
    if (body_.hips == body_.head) body_.head = kNoNode;
    const std::vector<int> line = trunk_line(tree_, body_);
    std::vector<int> splits(line.size() + 1);
    std::iota(splits.begin(), splits.end(), 0);
    const auto neck = choose(tree_, splits, [&](int split, Evidence& evidence) {
      weigh_neck(tree_, body_, line, split, evidence);
    });
    body_.spine.assign(line.begin(), line.begin() + neck.guess);
    body_.neck.assign(line.begin() + neck.guess, line.end());

    const float base = hypotheses_.of_trunk() * hips.probability;
    fill(Slot::Hips, body_.hips, base,
         body_.legs.found() ? "where the legs and the torso meet" : "the base of the body");
    const std::array spine = spine_slots(tree_, body_.spine);
    fill(Slot::Spine, spine[0], base, "the first joint above the hips");
    fill(Slot::Chest, spine[1], base * neck.probability, "further up the spine");
    fill(Slot::UpperChest, spine[2], base * neck.probability, "the top of the spine");
    const auto first =
        std::ranges::find_if(body_.neck, [&](int node) { return tree_[node].plain(); });
    if (first != body_.neck.end()) {
      // If the only joint of the neck is the head after all, there is no neck.
      const float above = body_.neck.size() == 1 ? hypotheses_.of_head() : hypotheses_.of_trunk();
      fill(Slot::Neck, *first, above * neck.probability,
           "the first joint between the spine and the head");
    }
    fill(Slot::Head, body_.head, hypotheses_.of_head(), "where the line of the spine ends");
  }

  /// Returns the probability of each of the limb's joints.
  std::array<float, 3> fill_limb(LimbKind kind, Side side, float sided,
                                 const std::array<const char*, 3>& reasons) {
    const LimbGuess found = body_.pair(kind).limbs[index_of(side)];
    if (kind == LimbKind::Arm) take_palm_as_hand(tree_, body_.arms.limbs[index_of(side)]);
    // Too much else looks like a limb with joints missing for its shape alone to settle it.
    constexpr float kUnconfirmed = 0.85F;
    const float most = found.whole() || tree_.has_names() ? 1.0F : kUnconfirmed;
    std::array<float, 3> shares{};
    for (int rank = 0; rank < 3; ++rank) {
      const int node = body_.pair(kind).limbs[index_of(side)].joints[rank];
      const int basis = node == found.joints[rank] ? rank : 1;
      shares[rank] = std::min(sided * hypotheses_.of_joint(kind, basis, found.joints[basis]), most);
      fill(on_side(side, next_slot(top_slot(kind), rank)), node, shares[rank], reasons[rank]);
    }
    return shares;
  }

  void fill_arm(Side side, float sided) {
    const int limb = index_of(side);
    const auto shares =
        fill_limb(LimbKind::Arm, side, sided,
                  {"the start of a limb at the top of the torso",
                   "the joint in the middle of the arm", "where the long bones of the arm end"});
    const auto clavicle = choose_joint(
        clavicle_guesses(tree_, body_, limb),
        [&](int node, Evidence& evidence) { weigh_clavicle(tree_, body_, limb, node, evidence); });
    fill(on_side(side, Slot::LeftShoulder), clavicle.guess, shares[0] * clavicle.probability,
         "between the spine and the arm");
    const Hand hand = find_fingers(tree_, body_, limb);
    for (int finger = 0; finger < kFingerCount; ++finger) {
      Evidence evidence(tree_.weights());
      weigh_finger(tree_, hand, finger, evidence);
      const float right = probabilities(std::array{evidence.score(), 0.0F}, caution_for(tree_))[0];
      for (int joint = 0; joint < kFingerJointCount; ++joint) {
        fill(finger_slot(side, finger, joint), hand[finger].joints[joint], shares[2] * right,
             "by its place among the joints that branch from the hand");
      }
    }
  }

  void fill_leg(Side side, float sided) {
    const int limb = index_of(side);
    const auto shares =
        fill_limb(LimbKind::Leg, side, sided,
                  {"the start of a limb at the bottom of the torso",
                   "the joint in the middle of the leg", "where the long bones of the leg end"});
    const auto toes = choose_joint(
        toes_guesses(tree_, body_, limb),
        [&](int node, Evidence& evidence) { weigh_toes(tree_, body_, limb, node, evidence); });
    fill(on_side(side, Slot::LeftToes), toes.guess, shares[2] * toes.probability,
         "the joint ahead of the ankle");
  }

  const JointTree& tree_;
  Hypotheses hypotheses_;
  Body body_;
  Mapping mapping_;
};

}  // namespace
}  // namespace mapping

Mapping map_skeleton(const MapperInput& input) {
  const mapping::JointTree tree(input);
  return mapping::SlotFiller(tree, input).finish();
}

}  // namespace understudy
