// A skeleton as the mapper sees it. Every score is a sum of evidence on one scale, roughly a
// log-likelihood: a name that fits is worth 3, and a length far from the usual costs 2 to 4.
#pragma once
#include <optional>
#include <vector>

#include "rig/mapping/mapper.h"
#include "rig/mapping/names.h"

namespace understudy::mapping {

inline constexpr float kNameFits = 3.0F;
inline constexpr float kPinned = 40.0F;
inline constexpr float kImpossible = -1000.0F;
/// Joints nearer than this, in body sizes, are in one place.
inline constexpr float kSamePosition = 1e-3F;

struct Joint : Label {
  int parent = kNoNode;
  std::vector<int> children;
  int depth = 0;
  int order = 0;         ///< Its index in a depth-first walk.
  int size = 1;          ///< Nodes in its subtree.
  int height = 0;        ///< Bones on the longest way down to a leaf.
  glm::vec3 at{0.0F};    ///< World position, in body sizes.
  float length = 0.0F;   ///< Distance from its parent.
  float reach = 0.0F;    ///< Length of the longest way down to a leaf.
  float quality = 0.0F;  ///< Zero for a plain deforming joint; lower for controls and helpers.
  bool is_joint = true;
  bool skinned = true;   ///< True also when the skin is unknown.
  bool is_prop = false;  ///< By its name; a pin leaves this as it is.
  std::optional<Slot> pin;

  /// Not a container, control, helper, prop or end.
  [[nodiscard]] bool plain() const { return is_joint && !has(kControl | kHelper | kProp | kEnd); }
  [[nodiscard]] bool is_end() const { return has(kEnd) || (!is_joint && children.empty()); }
};

class JointTree {
 public:
  explicit JointTree(const MapperInput& input);

  const Joint& operator[](int node) const { return joints_[node]; }
  [[nodiscard]] int size() const { return static_cast<int>(joints_.size()); }
  [[nodiscard]] const std::string& name(int node) const { return skeleton_->nodes[node].name; }
  [[nodiscard]] bool has_geometry() const { return has_geometry_; }
  [[nodiscard]] float distance(int a, int b) const;
  [[nodiscard]] bool same_position(int a, int b) const;

  /// Whether `node` is `top` or below it. False if either is kNoNode.
  [[nodiscard]] bool carries(int top, int node) const;
  /// The lowest node that carries both, or kNoNode.
  [[nodiscard]] int fork(int a, int b) const;
  /// The nodes below `top` down to `node`; from the root on if `top` does not carry `node`.
  [[nodiscard]] std::vector<int> path(int top, int node) const;
  /// `top` and all below it, parents first.
  [[nodiscard]] std::span<const int> subtree(int top) const;

  /// The node that the user or the file put in `slot`; kNoNode if they keep it empty.
  [[nodiscard]] std::optional<int> pinned(Slot slot) const { return pins_[std::size_t(slot)]; }
  /// What the name of `node` says for its being in the body slot `slot`, on either side.
  [[nodiscard]] float name_fit(int node, Slot slot) const;
  /// The name's fit, the joint's quality and any pin, together.
  [[nodiscard]] float fit(int node, Slot slot) const;

 private:
  void link(const Skeleton& skeleton);
  void set_positions(std::span<const glm::vec3> positions);
  void mark_stand_ins();
  void mark_handles();
  void promote_first_halves(const std::map<std::pair<NameClass, Side>, int>& stand_ins);
  void apply_pins(const std::map<Slot, PinnedSlot>& pinned);

  const Skeleton* skeleton_;
  std::vector<Joint> joints_;
  std::vector<int> walk_;
  std::array<std::optional<int>, kSlotCount> pins_;
  bool has_geometry_ = false;
};

/// The cost of a ratio that should be near `usual`, give or take `spread` in its logarithm.
/// It grows slowly, so that a stylised body is unlikely but never ruled out.
float misfit(float ratio, float usual, float spread);

/// Keeps the node with the highest score above a floor.
struct Best {
  float score = 0.0F;
  int node = kNoNode;

  void offer(int candidate, float candidate_score) {
    if (candidate_score <= score) return;
    score = candidate_score;
    node = candidate;
  }
};

}  // namespace understudy::mapping
