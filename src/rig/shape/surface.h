// The skin of a body as points, each with the joint of the body's chains that moves it.
#pragma once
#include <vector>

#include "rig/rig_data.h"

namespace understudy {

struct SurfacePoint {
  glm::vec3 position{0.0F};
  int owner = kNoNode;
};

struct Surfaces {
  /// The vertices of feet and toes, in the reference pose. None without a mesh.
  std::vector<SurfacePoint> feet;
  /// Spread evenly over the skin, and more densely on the hands, in the aligned pose. Hair, tails
  /// and things held are left out. Without a mesh they lie on an adult of average build.
  std::vector<SurfacePoint> body;
  /// Per node, the centre of the skin that it moves in the reference pose, or its own position.
  std::vector<glm::vec3> centres;
  bool from_mesh = false;
};

Surfaces find_surfaces(const RigData& rig, const Asset& asset);

/// The `body` points of an adult of average build on a biped's aligned pose.
std::vector<SurfacePoint> mannequin_surface(const RigData& rig);

}  // namespace understudy
