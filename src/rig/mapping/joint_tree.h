// A skeleton as the mapper sees it: each joint with its name, place, skin and motion. Lengths are
// in body sizes, which are about the height.
#pragma once
#include <optional>
#include <vector>

#include "rig/mapping/evidence.h"
#include "rig/mapping/mapper.h"
#include "rig/mapping/slot_names.h"

namespace understudy::mapping {

/// Joints nearer than this are in one place.
inline constexpr float kSamePosition = 1e-3F;

/// Some of the skin.
struct Flesh {
  float share = 0.0F;      ///< Of the whole skin's area.
  glm::vec3 moment{0.0F};  ///< Its centre times its share.
  int joints = 0;          ///< How many joints move it.

  /// Whether it is enough to have a centre.
  [[nodiscard]] bool shows() const { return share > 1e-4F; }
  [[nodiscard]] glm::vec3 centre() const { return moment / share; }
  Flesh operator+(const Flesh& other) const {
    return {share + other.share, moment + other.moment, joints + other.joints};
  }
  Flesh operator-(const Flesh& other) const {
    return {share - other.share, moment - other.moment, joints - other.joints};
  }
};

struct Joint : Label {
  int parent = kNoNode;
  std::vector<int> children;
  int depth = 0;
  int order = 0;          ///< Its index in a depth-first walk.
  int size = 1;           ///< Nodes in its subtree.
  int height = 0;         ///< Bones on the longest way down to a leaf.
  int long_branches = 0;  ///< Children that have children.
  int height_here = 0;    ///< The greatest height of any joint in its place that is not above it.
  glm::vec3 at{0.0F};     ///< World position.
  float length = 0.0F;    ///< Distance from its parent.
  float reach = 0.0F;     ///< Length of the longest way down to a leaf, or to the end of the skin.
  Flesh own;              ///< What it moves itself.
  Flesh branch;           ///< What it and all below it move.
  bool is_joint = true;
  bool skinned = true;      ///< True also when the skin is unknown.
  bool listed = false;      ///< In a skin, if only with no weight.
  bool is_prop = false;     ///< By its name; a pin leaves this as it is.
  bool is_foreleg = false;  ///< By the user's word.
  std::optional<Slot> pin;

  /// Not a container, control, helper, prop or end.
  [[nodiscard]] bool plain() const { return is_joint && !has(kControl | kHelper | kProp | kEnd); }
  [[nodiscard]] bool is_end() const { return has(kEnd) || (!is_joint && children.empty()); }
  /// Where the skin of its branch ends, if that is a rod which starts at the joint.
  [[nodiscard]] glm::vec3 skin_end() const {
    return branch.shows() ? (2.0F * branch.centre()) - at : at;
  }
};

class JointTree {
 public:
  explicit JointTree(const MapperInput& input, const Weights& weights = fitted_weights());

  const Joint& operator[](int node) const { return joints_[node]; }
  [[nodiscard]] int size() const { return static_cast<int>(joints_.size()); }
  [[nodiscard]] const std::string& name(int node) const { return skeleton_->nodes[node].name; }
  [[nodiscard]] const Weights& weights() const { return *weights_; }
  /// Whether the names say what the main parts of the body are.
  [[nodiscard]] bool has_names() const { return has_names_; }
  [[nodiscard]] bool has_geometry() const { return has_geometry_; }
  [[nodiscard]] float distance(int a, int b) const;
  [[nodiscard]] bool same_position(int a, int b) const;
  /// A unit vector; zero if a joint is missing or both are in one place.
  [[nodiscard]] glm::vec3 direction(int from, int to) const;

  /// Whether `node` is `top` or below it. False if either is kNoNode.
  [[nodiscard]] bool carries(int top, int node) const {
    if (top == kNoNode || node == kNoNode) return false;
    const int offset = joints_[node].order - joints_[top].order;
    return offset >= 0 && offset < joints_[top].size;
  }
  /// Whether they are one joint, or stacked in one place so that either would do.
  [[nodiscard]] bool interchangeable(int a, int b) const;
  /// The lowest node that carries both, or kNoNode.
  [[nodiscard]] int fork(int a, int b) const;
  /// The nodes below `top` down to `node`; from the root on if `top` does not carry `node`.
  [[nodiscard]] std::vector<int> path(int top, int node) const;
  /// `top` and all below it, parents first.
  [[nodiscard]] std::span<const int> subtree(int top) const;

  /// False also for a mesh that is only a prop or a marker.
  [[nodiscard]] bool has_skin() const { return !skin_.empty(); }
  /// A few hundred patches of equal area.
  [[nodiscard]] std::span<const SkinPatch> skin() const { return skin_; }
  /// A few world poses from the clips, in the file's unit; none if nothing moves in them.
  [[nodiscard]] std::span<const Pose* const> frames() const { return frames_; }
  /// The most that `node` turns against `other` in those, in radians.
  [[nodiscard]] float turn_between(int node, int other) const;

  /// The node that the user or the file put in `slot`; kNoNode if they keep it empty.
  [[nodiscard]] std::optional<int> pinned(Slot slot) const { return pins_[std::size_t(slot)]; }
  /// Adds what speaks for `node` in any slot: a pin, the marks in its name, being in a skin.
  void weigh_joint(int node, Slot slot, Evidence& evidence) const;
  /// The score of those marks alone; higher for a plain deforming joint than for a helper.
  [[nodiscard]] float quality(int node) const;

 private:
  void link(const Skeleton& skeleton);
  void place(const MapperInput& input);
  void add_skin(std::span<const SkinPatch> patches);
  void measure_bones();
  void find_meetings();
  void pick_frames(std::span<const Pose> motion);
  void apply_pins(const std::map<Slot, PinnedSlot>& pinned);
  // These are in misnomers.cpp.
  void mark_stand_ins();
  void mark_handles();
  void mark_forearm_ends();
  void promote_first_halves(const std::map<std::pair<NameClass, Side>, int>& stand_ins);

  const Skeleton* skeleton_;
  const Weights* weights_;
  std::vector<Joint> joints_;
  std::vector<int> walk_;
  std::vector<SkinPatch> skin_;
  std::vector<const Pose*> frames_;
  std::array<std::optional<int>, kSlotCount> pins_;
  bool has_names_ = false;
  bool has_geometry_ = false;
};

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
