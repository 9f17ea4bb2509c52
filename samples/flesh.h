// The bare body around a skeleton: its volumes, and the joints that move each of them.
#pragma once
#include <vector>

#include "samples/anatomy.h"
#include "samples/shape.h"

namespace understudy::samples {

/// A joint that takes over from the one before it, across a soft plane.
struct Link {
  int node = kNoNode;
  glm::vec3 point{0.0F};
  glm::vec3 direction{0.0F};
  float half_width = 0.0F;
};

struct Limb {
  Shape shape;
  std::vector<Link> links;
  Side side = Side::Centre;
};

/// Limbs that grow together into one surface.
struct Flesh {
  std::vector<Limb> limbs;
  float softness = 1.0F;  ///< Metres over which one limb's joints give way to another's.

  [[nodiscard]] Shape shape() const;
  /// At most four, by node, summing to 1.
  [[nodiscard]] std::vector<Influence> influences_at(const glm::vec3& point) const;
};

/// Trunk, neck, arms to the wrists and legs to the ankles.
Flesh body_flesh(const Anatomy& anatomy, float girth);
Flesh hand_flesh(const Anatomy& anatomy, Side side);
/// The shape of a shoe.
Flesh foot_flesh(const Anatomy& anatomy, Side side);
Flesh head_flesh(const Anatomy& anatomy);

/// What a shape of the left side is on `side`.
Shape mirrored(Side side, Shape left);

}  // namespace understudy::samples
