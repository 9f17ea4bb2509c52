// A software rasteriser for one figure on its floor.
#pragma once
#include <vector>

#include "check/preview/model.h"
#include "check/preview/picture.h"

namespace understudy::preview {

inline const glm::vec3 kBackdrop{0.9F, 0.91F, 0.93F};

/// An orthographic view.
struct Camera {
  glm::quat to_view{1.0F, 0.0F, 0.0F, 0.0F};  ///< Into x right, y up and z towards the viewer.
  glm::vec3 centre{0.0F};                     ///< The world point in the middle of the picture.
  float pixels_per_metre = 200.0F;
  int width = 0;
  int height = 0;
};

struct Footprint {
  glm::vec3 heel{0.0F};
  glm::vec3 ball{0.0F};
  glm::vec3 colour{0.0F};
};

struct Floor {
  glm::vec3 centre{0.0F};  ///< It fades with the distance from here.
  glm::vec3 shift{0.0F};   ///< How far it has moved under an in-place clip.
  std::vector<Footprint> footprints;
};

/// What is below the floor shows in magenta.
Picture render(const Model& model, const Floor& floor, const Camera& camera);

}  // namespace understudy::preview
