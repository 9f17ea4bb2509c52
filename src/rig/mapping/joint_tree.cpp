#include "rig/mapping/joint_tree.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <ranges>
#include <set>
#include <utility>

#include "base/slots.h"
#include "math/math.h"

namespace understudy::mapping {
namespace {

void weigh_marks(const Joint& joint, Evidence& evidence) {
  constexpr int kMostWords = 4;
  evidence.add_if(joint.has(kControl), "joint is a control");
  evidence.add_if(joint.has(kHelper), "joint is a helper");
  evidence.add_if(joint.has(kProp), "joint is a prop");
  evidence.add_if(joint.has(kEnd), "joint is an end");
  evidence.add_if(joint.has(kTwist), "joint is a twist");
  evidence.add_if(joint.control_prefix, "joint has a control's prefix");
  evidence.add_if(!joint.skinned, "joint is in no skin");
  if (joint.part == NameClass::None) return;
  evidence.add("joint has unknown words", std::min(joint.unknown_words, kMostWords));
}

/// The greatest distance between two of `points`, or nearly.
template <typename Points, typename Position>
double diameter_of(const Points& points, Position position) {
  const auto farthest_from = [&](const glm::dvec3& from) {
    const auto gap = [&](const auto& point) {
      return glm::distance(from, glm::dvec3(std::invoke(position, point)));
    };
    return glm::dvec3(std::invoke(position, std::ranges::max(points, {}, gap)));
  };
  const glm::dvec3 end = farthest_from(std::invoke(position, points.front()));
  return glm::distance(end, farthest_from(end));
}

/// The skeleton's diameter, unless a stray joint has stretched it.
double skeleton_size(const std::vector<Joint>& joints, std::span<const glm::vec3> positions) {
  constexpr std::size_t kLongBones = 6;
  constexpr double kBonesPerSize = 8.0;
  const double diameter = diameter_of(positions, std::identity{});
  std::vector<double> bones;
  for (std::size_t node = 0; node < joints.size(); ++node) {
    if (joints[node].parent == kNoNode) continue;
    bones.push_back(
        glm::distance(glm::dvec3(positions[node]), glm::dvec3(positions[joints[node].parent])));
  }
  if (bones.size() < 2 * kLongBones) return diameter;
  std::ranges::nth_element(bones, bones.begin() + kLongBones - 1, std::greater{});
  return std::min(diameter, kBonesPerSize * bones[kLongBones - 1]);
}

/// A fixed number of `patches`, each as likely as its area.
std::vector<SkinPatch> of_equal_area(std::span<const SkinPatch> patches, double total) {
  constexpr double kPatches = 400.0;
  std::vector<SkinPatch> even;
  double owed = 0.5;
  for (const SkinPatch& patch : patches) {
    for (owed += patch.area / total * kPatches; owed >= 1.0; owed -= 1.0) even.push_back(patch);
  }
  return even;
}

}  // namespace

JointTree::JointTree(const MapperInput& input, const Weights& weights)
    : skeleton_(&input.skeleton), weights_(&weights), joints_(input.skeleton.nodes.size()) {
  const std::vector<Label> labels = read_names(input.skeleton);
  for (int node = 0; node < size(); ++node) {
    static_cast<Label&>(joints_[node]) = labels[node];
    joints_[node].is_joint = input.skeleton.nodes[node].is_joint;
    joints_[node].is_prop = labels[node].has(kProp);
    joints_[node].skinned = input.skinned.empty();
  }
  for (const int node : input.skinned) joints_[node].skinned = true;
  for (const int node : input.listed) joints_[node].listed = true;
  for (const int node : input.forelegs) joints_[node].is_foreleg = true;
  constexpr std::size_t kFewestParts = 4;
  std::set<NameClass> parts;
  for (const Label& label : labels) parts.insert(label.part);
  has_names_ = parts.size() > kFewestParts;
  link(input.skeleton);
  place(input);
  measure_bones();
  find_meetings();
  pick_frames(input.motion);
  mark_stand_ins();
  mark_handles();
  mark_forearm_ends();
  apply_pins(input.pinned);
}

void JointTree::link(const Skeleton& skeleton) {
  for (int node = 0; node < size(); ++node) {
    const int parent = skeleton.nodes[node].parent;
    if (parent < 0 || parent >= node) continue;
    joints_[node].parent = parent;
    joints_[node].depth = joints_[parent].depth + 1;
    joints_[parent].children.push_back(node);
  }
  for (int node = size() - 1; node >= 0; --node) {
    const Joint& joint = joints_[node];
    if (joint.parent == kNoNode) continue;
    Joint& parent = joints_[joint.parent];
    parent.size += joint.size;
    parent.height = std::max(parent.height, joint.height + 1);
    if (joint.height > 0) ++parent.long_branches;
    if (!joint.is_end()) parent.marks &= ~kEnd;  // "SpineTop" carries more, so it is no end.
  }
  walk_.resize(joints_.size());
  int next_root = 0;
  for (int node = 0; node < size(); ++node) {
    Joint& joint = joints_[node];
    if (joint.parent == kNoNode) joint.order = std::exchange(next_root, next_root + joint.size);
    walk_[joint.order] = node;
    int next = joint.order + 1;
    for (const int child : joint.children) {
      joints_[child].order = std::exchange(next, next + joints_[child].size);
    }
  }
}

void JointTree::place(const MapperInput& input) {
  constexpr int kFewestSkinned = 4;
  constexpr double kFarthest = 1e6;  // Keeps squared distances finite.
  const std::span positions = input.positions;
  const auto finite = [](const glm::vec3& p) { return std::isfinite(p.x + p.y + p.z); };
  if (positions.empty() || std::ssize(positions) != size()) return;
  if (!std::ranges::all_of(positions, finite)) return;
  double scale = skeleton_size(joints_, positions);
  has_geometry_ = scale > 0.0;
  if (!has_geometry_) return;

  // A skin that is far smaller or larger than the skeleton is no body's.
  const double skin = input.skin.empty() ? 0.0 : diameter_of(input.skin, &SkinPatch::position);
  const bool has_body =
      std::ssize(input.skinned) >= kFewestSkinned && skin > scale / 4.0 && skin < scale * 8.0;
  if (has_body) scale = std::max(scale, std::min(skin, 2.0 * scale));
  const auto scaled = [&](const glm::vec3& position) {
    const glm::dvec3 offset = glm::dvec3(position) - glm::dvec3(positions.back());
    return glm::vec3(glm::clamp(offset / scale, -kFarthest, kFarthest));
  };
  for (int node = 0; node < size(); ++node) joints_[node].at = scaled(positions[node]);
  if (!has_body) return;
  std::vector<SkinPatch> patches(input.skin.begin(), input.skin.end());
  for (SkinPatch& patch : patches) patch.position = scaled(patch.position);
  add_skin(patches);
}

void JointTree::add_skin(std::span<const SkinPatch> patches) {
  double total = 0.0;
  for (const SkinPatch& patch : patches) total += patch.area;
  for (const SkinPatch& patch : patches) {
    const auto share = static_cast<float>(patch.area / total);
    joints_[patch.node].own = joints_[patch.node].own + Flesh{share, share * patch.position};
  }
  for (Joint& joint : std::views::reverse(joints_)) {
    joint.own.joints = joint.skinned ? 1 : 0;
    joint.branch = joint.branch + joint.own;
    if (joint.parent == kNoNode) continue;
    joints_[joint.parent].branch = joints_[joint.parent].branch + joint.branch;
  }
  skin_ = of_equal_area(patches, total);
}

void JointTree::measure_bones() {
  for (int node = size() - 1; node >= 0; --node) {
    Joint& joint = joints_[node];
    if (joint.own.shows()) {
      joint.reach = std::max(joint.reach, 2.0F * glm::distance(joint.own.centre(), joint.at));
    }
    if (joint.parent == kNoNode) continue;
    joint.length = distance(node, joint.parent);
    float& reach = joints_[joint.parent].reach;
    reach = std::max(reach, joint.length + (joint.is_prop ? 0.0F : joint.reach));
  }
}

void JointTree::find_meetings() {
  constexpr std::size_t kMostCompared = 32;
  if (!has_geometry_) return;
  // Joints in one place are neighbours in any direction's order.
  const glm::vec3 direction(0.53F, 0.71F, 0.46F);
  std::vector<int> order = walk_;
  std::ranges::stable_sort(order, {},
                           [&](int node) { return glm::dot(joints_[node].at, direction); });
  for (std::size_t first = 0; first < order.size(); ++first) {
    const int a = order[first];
    for (const int b :
         std::span(order).subspan(first + 1, std::min(kMostCompared, order.size() - first - 1))) {
      if (!same_position(a, b) || carries(a, b) || carries(b, a)) continue;
      joints_[a].height_here = std::max(joints_[a].height_here, joints_[b].height);
      joints_[b].height_here = std::max(joints_[b].height_here, joints_[a].height);
    }
  }
}

void JointTree::pick_frames(std::span<const Pose> motion) {
  constexpr int kFewestMoving = 4;
  constexpr float kMoves = 10.0F * kDegree;
  if (!has_geometry_) return;
  for (const Pose& pose : motion) frames_.push_back(&pose);
  int moving = 0;
  for (int node = 0; node < size() && moving < kFewestMoving; ++node) {
    if (turn_between(node, joints_[node].parent) > kMoves) ++moving;
  }
  if (moving < kFewestMoving) frames_.clear();
}

float JointTree::turn_between(int node, int other) const {
  if (frames_.empty() || other == kNoNode) return 0.0F;
  const auto between = [&](const Pose* pose) {
    return glm::conjugate((*pose)[other].rotation) * (*pose)[node].rotation;
  };
  const glm::quat first = between(frames_.front());
  float least = 1.0F;
  for (const Pose* pose : frames_)
    least = std::min(least, std::abs(glm::dot(first, between(pose))));
  return 2.0F * std::acos(least);
}

void JointTree::apply_pins(const std::map<Slot, PinnedSlot>& pinned) {
  for (const auto& [slot, pin] : pinned) {
    const bool usable = pin.node >= 0 && pin.node < size() && !joints_[pin.node].pin;
    pins_[index_of(slot)] = usable ? pin.node : kNoNode;
    if (!usable) continue;
    Joint& joint = joints_[pin.node];
    static_cast<Label&>(joint) = label_for(slot);
    joint.pin = slot;
    joint.is_joint = true;
  }
}

float JointTree::distance(int a, int b) const {
  return glm::distance(joints_[a].at, joints_[b].at);
}

bool JointTree::same_position(int a, int b) const {
  return has_geometry_ && distance(a, b) < kSamePosition;
}

glm::vec3 JointTree::direction(int from, int to) const {
  if (from == kNoNode || to == kNoNode || same_position(from, to)) return glm::vec3(0.0F);
  return unit_or(joints_[to].at - joints_[from].at, glm::vec3(0.0F));
}

bool JointTree::interchangeable(int a, int b) const {
  if (a == b) return true;
  if (carries(b, a)) std::swap(a, b);
  return carries(a, b) && same_position(a, b) &&
         joints_[a].branch.joints - joints_[b].branch.joints <= joints_[a].own.joints;
}

int JointTree::fork(int a, int b) const {
  while (a != kNoNode && !carries(a, b)) a = joints_[a].parent;
  return a;
}

std::vector<int> JointTree::path(int top, int node) const {
  std::vector<int> nodes;
  for (; node != kNoNode && node != top; node = joints_[node].parent) nodes.push_back(node);
  std::ranges::reverse(nodes);
  return nodes;
}

std::span<const int> JointTree::subtree(int top) const {
  return std::span(walk_).subspan(joints_[top].order, joints_[top].size);
}

void JointTree::weigh_joint(int node, Slot slot, Evidence& evidence) const {
  const Joint& joint = joints_[node];
  if (!joint.is_joint || (joint.pin && on_left(*joint.pin) != on_left(slot))) {
    evidence.rule_out();
  } else if (joint.pin) {
    evidence.confirm();
  } else {
    weigh_marks(joint, evidence);
  }
}

float JointTree::quality(int node) const {
  Evidence evidence(*weights_);
  weigh_marks(joints_[node], evidence);
  return evidence.score();
}

}  // namespace understudy::mapping
