// The bones of an MMD model and the rules that move them, in metres and right-handed.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "math/math.h"

namespace understudy::mmd {

/// No file states it. By custom a figure of 20 units is 1.6 m tall.
inline constexpr float kMetresPerUnit = 0.08F;

/// MMD is left-handed, and its models face -Z. Each of these is its own inverse.
inline glm::vec3 flip_z(const glm::vec3& v) { return {v.x, v.y, -v.z}; }
inline glm::quat flip_z(const glm::quat& q) { return {q.w, -q.x, -q.y, q.z}; }

/// False for what is not a number, or is so large that sums of it might not be.
inline bool is_sane(float value) { return std::abs(value) < 1e7F; }
inline bool is_sane(const glm::vec3& v) { return is_sane(v.x) && is_sane(v.y) && is_sane(v.z); }

struct IkLink {
  int bone = kNoNode;
  bool limited = false;
  glm::vec3 low{0.0F};  ///< Radians about X, Y and Z.
  glm::vec3 high{0.0F};
};

/// Turns `links` so that `effector` comes to the bone that owns the chain.
struct IkChain {
  int effector = kNoNode;
  int rounds = 0;
  float step = 0.0F;          ///< The most that a link turns in a round, in radians.
  std::vector<IkLink> links;  ///< From the effector upward.

  /// Two links, of which the lower is a hinge about X.
  [[nodiscard]] bool is_leg() const;
};

/// A share of another bone's motion that is added to a bone's own.
struct Inheritance {
  int source = kNoNode;
  float share = 0.0F;
  bool turns = false;
  bool moves = false;
};

/// No bone is rotated at rest.
struct Bone {
  std::string name;
  glm::vec3 position{0.0F};  ///< In the world.
  int parent = kNoNode;
  std::int64_t layer = 0;  ///< Lower layers are posed first.
  Inheritance inherits;
  std::optional<IkChain> ik;
};

struct Model {
  std::string name;
  std::vector<Bone> bones;  ///< Parents come first, and a bone's index is its node's.
  std::vector<int> order;   ///< In which inheritance and IK are worked out.

  [[nodiscard]] int size() const { return static_cast<int>(bones.size()); }
  /// From its parent, at rest.
  [[nodiscard]] glm::vec3 offset(int bone) const;
  [[nodiscard]] Skeleton skeleton() const;
};

/// Sets `model`'s bones from a file's, whose indices are in range and whose parents may come late.
/// Returns the new index of each. Throws Error if the parents form a loop.
std::vector<int> set_bones(Model& model, std::vector<Bone> bones);

enum class BoneSet : std::uint8_t {
  Common,        ///< The standard bones, and the second one of the upper body.
  SemiStandard,  ///< Also the groove, waist, twist bones and others that newer motions key.
};

Model standard_model(BoneSet set);

}  // namespace understudy::mmd
