// The digits of a hand: which run of joints is which finger, and where in it the knuckle is.
#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "math/math.h"
#include "rig/mapping/body.h"

namespace understudy::mapping {
namespace {

/// A run of joints from the hand to a finger's end; it may include a metacarpal and a tip.
struct Digit {
  std::vector<int> joints;
  int finger = kNoDigit;
  bool is_pinned = false;
  float score = 0.0F;
};

constexpr int kDeepestFinger = 16;
constexpr std::size_t kMostDigits = 8;

bool could_be_finger(const Joint& joint) {
  const bool suits = joint.part == NameClass::None || joint.part == NameClass::Palm ||
                     joint.part == NameClass::Finger || joint.part == NameClass::Hand;
  return suits && joint.plain() && !joint.has(kTwist);
}

Digit digit_to(const JointTree& tree, int hand, int top, int leaf) {
  Digit digit;
  for (const int node : tree.path(top, leaf)) {
    const Joint& joint = tree[node];
    if (joint.has(kHelper | kProp) && !digit.joints.empty()) break;
    const bool is_palm = joint.long_branches > 2 && !joint.pin && joint.digit == kNoDigit;
    if (node == hand || is_palm || !could_be_finger(joint)) continue;
    // What hangs beside the hand needs a name to count.
    if (!tree.carries(hand, node) && joint.part != NameClass::Finger) continue;
    if (joint.digit == kNoDigit && tree.same_position(node, hand)) continue;
    if (!digit.joints.empty() && !joint.pin && tree.same_position(node, digit.joints.back())) {
      if (tree.quality(node) > tree.quality(digit.joints.back())) digit.joints.back() = node;
    } else {
      digit.joints.push_back(node);
    }
  }
  for (const int node : digit.joints) {
    const Joint& joint = tree[node];
    if (joint.digit != kNoDigit && !digit.is_pinned) digit.finger = joint.digit;
    digit.score += (joint.part == NameClass::Finger ? 2.0F : 1.0F) + 0.1F * tree.quality(node);
    digit.is_pinned = digit.is_pinned || joint.pin;
  }
  return digit;
}

/// The best runs of joints that share no more than a palm, one for each finger that is named.
std::vector<Digit> find_digits(const JointTree& tree, const LimbGuess& arm) {
  const int hand = arm.last();
  const int top = tree.carries(arm.joints[1], hand) ? arm.joints[1] : hand;
  std::vector<Digit> runs;
  for (const int node : tree.subtree(top)) {
    if (tree[node].height > 0 || tree[node].depth - tree[top].depth > kDeepestFinger) continue;
    Digit run = digit_to(tree, hand, top, node);
    if (run.joints.size() > (run.finger == kNoDigit ? 1U : 0U)) runs.push_back(std::move(run));
  }
  std::ranges::stable_sort(runs, std::greater{},
                           [](const Digit& run) { return std::pair(run.is_pinned, run.score); });

  std::vector<Digit> digits;
  std::set<int> taken;
  for (Digit& run : runs) {
    const auto shared = std::erase_if(run.joints, [&](int node) { return taken.contains(node); });
    const bool repeats =
        run.finger != kNoDigit && std::ranges::count(digits, run.finger, &Digit::finger) > 0;
    if (repeats || shared > 1 || run.joints.size() <= shared) continue;
    taken.insert(run.joints.begin(), run.joints.end());
    digits.push_back(std::move(run));
    if (digits.size() == kMostDigits) break;
  }
  return digits;
}

float way_from_wrist(const JointTree& tree, int hand, const Digit& digit) {
  float way = 0.0F;
  for (const int node : digit.joints) way += tree.distance(std::exchange(hand, node), node);
  return way;
}

/// Puts the thumb first, as the shortest digit, and the rest in their order across the palm.
void order_by_position(const JointTree& tree, int hand, std::vector<Digit>& digits) {
  std::ranges::stable_sort(digits, {},
                           [&](const Digit& digit) { return way_from_wrist(tree, hand, digit); });
  const auto base = [&](const Digit& digit) {
    return tree[digit.joints[std::min<std::size_t>(1, digit.joints.size() - 1)]].at;
  };
  const std::span fingers = std::span(digits).subspan(1);
  glm::vec3 across(0.0F);
  for (const Digit& a : fingers) {
    for (const Digit& b : fingers) {
      if (glm::distance(base(a), base(b)) > glm::length(across)) across = base(b) - base(a);
    }
  }
  float thumbward = 0.0F;
  for (const Digit& finger : fingers) thumbward += glm::dot(base(digits[0]) - base(finger), across);
  if (thumbward > 0.0F) across = -across;
  std::ranges::stable_sort(fingers, {},
                           [&](const Digit& digit) { return glm::dot(base(digit), across); });
}

/// Gives the digits that no word names a finger, by their numbers or by their positions.
void identify(const JointTree& tree, int hand, std::vector<Digit>& digits) {
  const auto worded = [&](const Digit& digit) {
    return std::ranges::any_of(
        digit.joints, [&](int node) { return tree[node].digit != kNoDigit && !tree[node].pin; });
  };
  const auto generic = [&](const Digit& digit) {
    return std::ranges::any_of(digit.joints,
                               [&](int node) { return tree[node].part == NameClass::Finger; });
  };
  if (const auto known = std::ranges::count_if(digits, worded); known > 0) {
    // Beside four named fingers, a whole fifth needs no name that we know.
    std::erase_if(digits, [&](const Digit& digit) {
      const bool fifth = known == kFingerCount - 1 && digit.joints.size() >= kFingerJointCount;
      return digit.finger == kNoDigit && !generic(digit) && !fifth;
    });
  }
  digits.resize(std::min<std::size_t>(digits.size(), kFingerCount));
  if (digits.empty() || (digits.size() == 1 && !generic(digits[0]))) return;

  const auto number = [&](const Digit& digit) {
    int found = -1;
    for (const int node : digit.joints) found = std::max(found, tree[node].finger_number);
    return found;
  };
  std::set<int> numbers;
  for (const Digit& digit : digits) numbers.insert(number(digit));
  if (numbers.size() == digits.size()) {
    std::ranges::sort(digits, {}, number);
  } else {
    order_by_position(tree, hand, digits);
  }
  int next = digits.size() == 1 ? 1 : kThumb;  // A mitten's one digit is no thumb.
  for (Digit& digit : digits) {
    while (std::ranges::count(digits, next, &Digit::finger) > 0) ++next;
    if (digit.finger == kNoDigit && next < kFingerCount) digit.finger = next;
  }
}

/// Keeps the first joint of each bone, where a finger's bones are each cut into equal pieces.
void join_segments(const JointTree& tree, Digit& digit) {
  constexpr std::size_t kMostUncut = 5;  // A metacarpal, three bones and a tip.
  constexpr float kEqual = 0.03F;        // Of a piece's length.
  const std::vector<int>& joints = digit.joints;
  if (joints.size() <= kMostUncut || digit.is_pinned) return;
  std::vector<int> kept{joints.front()};
  for (std::size_t at = 1; at + 1 < joints.size(); ++at) {
    const glm::vec3 before = tree[joints[at]].at - tree[joints[at - 1]].at;
    const glm::vec3 after = tree[joints[at + 1]].at - tree[joints[at]].at;
    if (glm::distance(before, after) > kEqual * glm::length(before)) kept.push_back(joints[at]);
  }
  if (kept.size() < kFingerJointCount || kept.size() > kMostUncut) {
    // The pieces are uneven, so they are counted off.
    const std::size_t first = tree[joints.front()].has(kMetacarpal) ? 1 : 0;
    const std::size_t pieces = (joints.size() - first) / kFingerJointCount;
    kept = {joints[first], joints[first + pieces], joints[first + (2 * pieces)]};
  }
  digit.joints = std::move(kept);
}

bool starts_in_palm(const JointTree& tree, int hand, const Digit& digit) {
  const Joint& first = tree[digit.joints.front()];
  const std::size_t count = digit.joints.size();
  if (first.part == NameClass::Hand) return true;
  if (digit.finger == kThumb) return count > 4 || (first.part == NameClass::Palm && count > 3);
  if (first.has(kMetacarpal)) return true;
  if (count < 3 || !tree.has_geometry()) return count > 4;
  // A knuckle is further from the wrist than from the next joint; a metacarpal is not.
  const float to_wrist = tree.distance(hand, digit.joints[0]);
  return to_wrist < (count > 3 ? 1.0F : 0.5F) * tree.distance(digit.joints[0], digit.joints[1]);
}

/// The index in `digit.joints` of the finger's first slot; -1 if that slot has no joint.
int first_slot_index(const JointTree& tree, int hand, const Digit& digit) {
  for (int rank = 0; rank < std::ssize(digit.joints); ++rank) {
    const auto pin = tree[digit.joints[rank]].pin;
    if (pin && is_finger(*pin)) {
      return rank - (index_of(*pin) - kBodySlotCount) % kFingerJointCount;
    }
  }
  if (starts_in_palm(tree, hand, digit)) return 1;
  const bool short_thumb =
      digit.finger == kThumb && digit.joints.size() == 2 &&
      tree.distance(hand, digit.joints[0]) > 1.4F * tree.distance(digit.joints[0], digit.joints[1]);
  return short_thumb ? -1 : 0;
}

}  // namespace

Hand find_fingers(const JointTree& tree, const Body& body, int limb) {
  Hand fingers;
  const LimbGuess& arm = body.arms.limbs[limb];
  if (!arm.found()) return fingers;
  std::vector<Digit> digits = find_digits(tree, arm);
  // Motion capture suits have one stub for the thumb and one for all the fingers.
  const auto jointed = [&](const Digit& digit) {
    return digit.joints.size() > (tree[digit.joints.front()].part == NameClass::Hand ? 2U : 1U);
  };
  if (std::ranges::none_of(digits, jointed)) return fingers;
  for (Digit& digit : digits) join_segments(tree, digit);
  identify(tree, arm.last(), digits);
  // Going by the feet, leaves only mark where bones end.
  const int foot = body.legs.limbs[0].end();
  const bool has_end_joints = foot != kNoNode && tree[foot].height == 2 && tree[foot].size == 3 &&
                              tree[tree.subtree(foot).back()].is_joint;
  for (Digit& digit : digits) {
    if (digit.finger == kNoDigit) continue;
    const Joint& last = tree[digit.joints.back()];
    const int first = first_slot_index(tree, arm.last(), digit);
    const bool is_marker = tree.has_skin() ? last.own.joints == 0 : has_end_joints;
    if (is_marker && last.part == NameClass::None && last.height == 0) digit.joints.pop_back();
    for (int joint = 0; joint < kFingerJointCount; ++joint) {
      const int rank = first + joint;
      if (rank >= 0 && rank < std::ssize(digit.joints)) {
        fingers[digit.finger].joints[joint] = digit.joints[rank];
      }
    }
  }
  return fingers;
}

float finger_ends(const JointTree& tree, int hand) {
  if (hand == kNoNode || tree[hand].long_branches < 2) return 0.0F;
  // The thumb is the shortest, as it has no bone in the palm besides its three.
  int joints = tree[hand].height;
  for (const int child : tree[hand].children) {
    if (tree[child].height > 1) joints = std::min(joints, tree[child].height + 1);
  }
  return joints > kFingerJointCount ? 1.0F : -1.0F;
}

void weigh_finger(const JointTree& tree, const Hand& hand, int finger, Evidence& evidence) {
  const auto [first, second, third] = hand[finger].joints;
  const int node = first != kNoNode ? first : second;
  if (node == kNoNode) return;
  const bool whole = first != kNoNode && third != kNoNode;
  const auto is_there = [](const Finger& other) { return other.joints[1] != kNoNode; };
  evidence.add("finger is found");
  evidence.add_if(tree[node].digit == finger, "finger is named");
  evidence.add_if(tree[node].digit == kNoDigit && tree[node].finger_number >= 0,
                  "finger is numbered");
  evidence.add_if(std::ranges::all_of(hand, is_there), "finger is one of five");
  evidence.add_if(whole, "finger has three joints");
  evidence.add_if(whole && tree[third].part == NameClass::None && tree[third].children.empty() &&
                      !tree.has_skin(),
                  "finger ends in an unnamed leaf");
  evidence.add_if(finger == kThumb && !whole, "finger is a short thumb");
  evidence.add_if(!tree.has_geometry(), "finger has no positions");
}

}  // namespace understudy::mapping
