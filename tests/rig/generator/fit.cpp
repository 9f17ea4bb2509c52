// Fits the weights of the body model to generated rigs, and writes them into body_model.h.
// Each step of the mapper is a softmax over its guesses, and the weights climb the log of the
// probability of the right ones.
#include <fmt/format.h>

#include <fstream>
#include <functional>
#include <future>
#include <span>

#include "rig/generator/generated_rig.h"
#include "rig/mapping/body.h"
#include "rig/mapping/clues.h"
#include "rig/pose/pose.h"

namespace understudy::test {
namespace {

using namespace mapping;

constexpr int kRigs = 60'000;
constexpr int kRigsPerStep = 24;
constexpr float kFirstRate = 0.08F;
/// Pulls weights towards zero, so that no cue comes to count for more than the rigs show.
constexpr float kDecay = 4e-5F;
/// The early steps of the search only need to keep the right guess in the beam.
constexpr float kBeamShare = 0.15F;

/// What one rig teaches.
class Lesson {
 public:
  Lesson(const GeneratedRig& rig, const JointTree& tree, Weights& gradient)
      : rig_(rig), tree_(tree), gradient_(gradient) {}

  void learn() {
    Body truth{true_pair(LimbKind::Arm), true_pair(LimbKind::Leg), rig_.plan,
               rig_.answer(Slot::Head)};
    const std::vector<LimbPair> arms = learn_pairs(LimbKind::Arm, truth.arms);
    const std::vector<LimbPair> legs = learn_pairs(LimbKind::Leg, truth.legs);
    learn_bodies(find_bodies(tree_, arms, legs), truth);
    learn_trunk(truth);
    if (truth.arms.both() && truth.legs.both()) {
      teach(
          kAllSwaps, 1.0F, [&](Swaps swaps) { return !swaps[0] && !swaps[1]; },
          [&](Swaps swaps, Evidence& evidence) { weigh_sides(tree_, truth, swaps, evidence); });
    }
    if (rig_.plan == BodyPlan::Biped && truth.arms.both()) learn_ends(truth);
  }

 private:
  template <typename Guess>
  void teach(const std::vector<Guess>& guesses, float share, const auto& is_right,
             const auto& weigh) {
    std::vector<Weights> cues(guesses.size());
    std::vector<double> scores;
    std::vector<bool> right;
    for (std::size_t at = 0; at < guesses.size(); ++at) {
      Evidence evidence(tree_.weights(), &cues[at]);
      weigh(guesses[at], evidence);
      scores.push_back(evidence.score());
      right.push_back(is_right(guesses[at]) && !evidence.is_ruled_out());
    }
    const double best = std::ranges::max(scores);
    double all = 0.0;
    double good = 0.0;
    for (std::size_t at = 0; at < guesses.size(); ++at) {
      scores[at] = std::exp(scores[at] - best);
      all += scores[at];
      good += right[at] ? scores[at] : 0.0;
    }
    for (std::size_t at = 0; at < guesses.size() && good > 0.0; ++at) {
      const auto pull =
          static_cast<float>((right[at] ? scores[at] / good : 0.0) - (scores[at] / all));
      for (std::size_t cue = 0; cue < gradient_.size(); ++cue)
        gradient_[cue] += share * pull * cues[at][cue];
    }
  }

  [[nodiscard]] LimbPair true_pair(LimbKind kind) const {
    std::array<LimbGuess, 2> limbs;
    for (const Side side : kSides) {
      for (int rank = 0; rank < 3; ++rank) {
        limbs[index_of(side)].joints[rank] =
            rig_.answer(on_side(side, next_slot(top_slot(kind), rank)));
      }
    }
    if (!limbs[0].found()) std::swap(limbs[0], limbs[1]);
    return limbs[0].found() ? pair_up(tree_, limbs[0], limbs[1]) : LimbPair{};
  }

  [[nodiscard]] bool is_limb(LimbKind kind, Side side, const LimbGuess& limb) const {
    // Any run down an animal's leg leads to the whole of it.
    if (rig_.plan == BodyPlan::Quadruped) {
      const int top = rig_.answer(on_side(side, top_slot(kind)));
      return limb.whole() && tree_.carries(limb.top(), limb.end()) &&
             tree_.carries(top, limb.top());
    }
    const int end = rig_.answer(on_side(side, next_slot(top_slot(kind), 2)));
    if (limb.end() != kNoNode && end != kNoNode && tree_[limb.end()].height == 0 &&
        tree_[end].height > 0)
      return false;
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int rank) {
      return rig_.accepts(on_side(side, next_slot(top_slot(kind), rank)), limb.joints[rank]);
    });
  }

  [[nodiscard]] bool is_pair(LimbKind kind, const LimbPair& pair) const {
    const auto& [a, b] = pair.limbs;
    return (is_limb(kind, Side::Left, a) && is_limb(kind, Side::Right, b)) ||
           (is_limb(kind, Side::Left, b) && is_limb(kind, Side::Right, a));
  }

  void weigh_whole_pair(LimbKind kind, const LimbPair& pair, Evidence& evidence) const {
    for (const LimbGuess& limb : pair.limbs) {
      if (!limb.found()) continue;
      weigh_limb(tree_, kind, limb, evidence);
      weigh_limb_in_clips(tree_, kind, limb, evidence);
    }
    weigh_pair(tree_, kind, pair, evidence);
  }

  std::vector<LimbPair> learn_pairs(LimbKind kind, const LimbPair& truth) {
    std::vector<LimbGuess> limbs = find_limbs(tree_, kind);
    std::vector<LimbPair> found = find_pairs(tree_, kind, limbs);
    if (!truth.found()) return found;
    const auto right_limb = [&](const LimbGuess& limb) {
      return is_limb(kind, Side::Left, limb) || is_limb(kind, Side::Right, limb);
    };
    if (std::ranges::none_of(limbs, right_limb)) limbs.push_back(truth.limbs[0]);
    teach(limbs, kBeamShare, right_limb, [&](const LimbGuess& limb, Evidence& evidence) {
      weigh_limb(tree_, kind, limb, evidence);
    });
    std::vector<LimbPair> pairs = found;
    const auto right_pair = [&](const LimbPair& pair) { return is_pair(kind, pair); };
    if (std::ranges::none_of(pairs, right_pair)) pairs.push_back(truth);
    teach(pairs, kBeamShare, right_pair, [&](const LimbPair& pair, Evidence& evidence) {
      weigh_whole_pair(kind, pair, evidence);
    });
    return found;
  }

  void learn_bodies(std::vector<Body> bodies, const Body& truth) {
    constexpr std::size_t kMostBodies = 32;
    const auto right_limbs = [&](const Body& body) {
      return body.plan == rig_.plan && is_pair(LimbKind::Arm, body.arms) &&
             is_pair(LimbKind::Leg, body.legs);
    };
    const auto weigh_limbs = [&](const Body& body, Evidence& evidence) {
      weigh_whole_pair(LimbKind::Arm, body.arms, evidence);
      weigh_whole_pair(LimbKind::Leg, body.legs, evidence);
      weigh_body(tree_, body, evidence);
    };
    std::vector<Body> whole = with_heads(tree_, bodies);
    whole.resize(std::min(whole.size(), kMostBodies));
    if (std::ranges::none_of(bodies, right_limbs)) bodies.push_back(truth);
    teach(bodies, kBeamShare, right_limbs, weigh_limbs);
    const auto right = [&](const Body& body) {
      return right_limbs(body) && rig_.accepts(Slot::Head, body.head);
    };
    if (std::ranges::none_of(whole, right)) whole.push_back(truth);
    teach(whole, 1.0F, right, [&](const Body& body, Evidence& evidence) {
      weigh_limbs(body, evidence);
      weigh_trial(tree_, body, evidence);
      weigh_head(tree_, body, body.head, evidence);
    });
  }

  void learn_trunk(Body& truth) {
    teach(
        hips_guesses(tree_, truth), 1.0F, [&](int node) { return node == rig_.answer(Slot::Hips); },
        [&](int node, Evidence& evidence) { weigh_hips(tree_, truth, node, evidence); });
    truth.hips = rig_.answer(Slot::Hips);
    const std::vector<int> line = trunk_line(tree_, truth);
    const auto neck = std::ranges::find(line, rig_.answer(Slot::Neck));
    truth.spine.assign(line.begin(), neck);
    std::vector<int> splits;
    for (int split = 0; split <= std::ssize(line); ++split) splits.push_back(split);
    teach(
        splits, 1.0F, [&](int split) { return split == neck - line.begin(); },
        [&](int split, Evidence& evidence) { weigh_neck(tree_, truth, line, split, evidence); });
  }

  void learn_ends(const Body& truth) {
    teach(
        clavicle_guesses(tree_, truth, 0), 1.0F,
        [&](int node) { return rig_.accepts(Slot::LeftShoulder, node); },
        [&](int node, Evidence& evidence) { weigh_clavicle(tree_, truth, 0, node, evidence); });
    teach(
        toes_guesses(tree_, truth, 0), 1.0F,
        [&](int node) { return rig_.accepts(Slot::LeftToes, node); },
        [&](int node, Evidence& evidence) { weigh_toes(tree_, truth, 0, node, evidence); });
    const Hand hand = find_fingers(tree_, truth, 0);
    for (int finger = 0; finger < kFingerCount; ++finger) {
      const bool right = std::ranges::all_of(std::array{0, 1, 2}, [&](int joint) {
        const int node = hand[finger].joints[joint];
        return node == kNoNode || rig_.accepts(finger_slot(Side::Left, finger, joint), node);
      });
      teach(
          std::vector{0, 1}, 1.0F, [&](int trusted) { return (trusted == 1) == right; },
          [&](int trusted, Evidence& evidence) {
            if (trusted == 1) weigh_finger(tree_, hand, finger, evidence);
          });
    }
  }

  const GeneratedRig& rig_;
  const JointTree& tree_;
  Weights& gradient_;
};

/// The gradient from half a step's rigs.
Weights learn_from(unsigned first_seed, const Weights& weights) {
  Weights gradient{};
  for (unsigned seed = first_seed; seed < first_seed + (kRigsPerStep / 2); ++seed) {
    const GeneratedRig rig = generate_rig(seed, seed % 2 == 0);
    const SubSkeleton all(rig.asset.skeleton, std::vector(rig.asset.skeleton.nodes.size(), true));
    const Clues clues(rig.asset, all, node_pose(rig.asset), motion_samples(rig.asset));
    const JointTree tree(clues.input(), weights);
    Lesson(rig, tree, gradient).learn();
  }
  return gradient;
}

/// Adam (Kingma and Ba, 2015), from the weights as they are, at a rate that falls to nothing.
Weights fit(int rigs) {
  constexpr float kMomentum = 0.9F;
  constexpr float kMemory = 0.998F;
  Weights weights = fitted_weights();
  Weights mean{};
  Weights square{};
  const int steps = rigs / kRigsPerStep;
  for (int step = 0; step < steps; ++step) {
    const unsigned seed = kFirstFittingSeed + (step * kRigsPerStep);
    auto beside = std::async(std::launch::async, learn_from, seed, std::cref(weights));
    const Weights first = learn_from(seed + (kRigsPerStep / 2), weights);
    const Weights second = beside.get();
    const float rate = kFirstRate * (1.0F - (static_cast<float>(step) / steps));
    for (std::size_t at = 0; at < weights.size(); ++at) {
      const float pull = ((first[at] + second[at]) / kRigsPerStep) - (kDecay * weights[at]);
      mean[at] = (kMomentum * mean[at]) + ((1.0F - kMomentum) * pull);
      square[at] = (kMemory * square[at]) + ((1.0F - kMemory) * pull * pull);
      const float usual = std::sqrt(square[at] / (1.0F - std::pow(kMemory, step + 1.0F)));
      weights[at] += rate * mean[at] / (usual + 1e-3F);
      // An odd proportion never speaks for a guess.
      if (at >= kCues.size()) weights[at] = std::min(weights[at], 0.0F);
    }
  }
  return weights;
}

/// The rows of the file are in the order of the weights.
void rewrite(const std::string& path, const Weights& weights) {
  std::string text;
  std::ifstream in(path);
  std::size_t row = 0;
  for (std::string line; std::getline(in, line); text += line + '\n') {
    if (!line.starts_with("    {\"")) continue;
    const bool is_cue = row < kCues.size();
    for (int count = is_cue ? 1 : 2; count > 0; --count) line.resize(line.rfind(", "));
    for (int count = is_cue ? 1 : 2; count > 0; --count)
      line += fmt::format(", {:.2f}F", weights.at(row++));
    line += "},";
  }
  in.close();
  if (row != weights.size()) throw std::runtime_error(path + " is not this program's body model");
  std::ofstream(path) << text;
}

}  // namespace
}  // namespace understudy::test

int main(int count, char** arguments) {
  const std::vector<std::string> words(arguments, arguments + count);
  try {
    if (count < 2) throw std::runtime_error("usage: understudy-fit BODY_MODEL_H [RIGS]");
    const int rigs = count > 2 ? std::stoi(words[2]) : understudy::test::kRigs;
    understudy::test::rewrite(words[1], understudy::test::fit(rigs));
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
