// The limbs of any body plan, as the measures see them.
#pragma once
#include <cstdint>
#include <utility>
#include <vector>

#include "check/metrics/performance.h"

namespace understudy::measure {

/// An animal's forelegs count as its arms.
enum class Limbs : std::uint8_t { Arms, Legs, All };

struct Bone {
  int from = kNoNode;
  int to = kNoNode;

  [[nodiscard]] glm::vec3 direction(const Performance& body, int frame) const;
};

/// From shoulder to wrist, or from hip to ankle; empty if the body lacks the limb.
std::vector<int> limb_joints(const Mapping& mapping, Limbs limb, Side side);

std::vector<Bone> limb_bones(const Mapping& mapping, Limbs limbs);

/// Bone for bone where two limbs have as many, and else each limb as a whole.
std::vector<std::pair<Bone, Bone>> matching_bones(const Mapping& first, const Mapping& second,
                                                  Limbs limbs);

/// Finds the rotation about the vertical that brings one set of directions nearest to another.
class HeadingFit {
 public:
  void add(const glm::vec3& from, const glm::vec3& to);
  [[nodiscard]] float angle() const;
  /// The sum of the cosines between the directions after that rotation.
  [[nodiscard]] double agreement() const;

 private:
  double vertical_ = 0.0;
  double along_ = 0.0;
  double across_ = 0.0;
};

}  // namespace understudy::measure
