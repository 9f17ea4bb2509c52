// The skin of a body as points, each with the joint of the body's chains that moves it.
#pragma once
#include <set>
#include <vector>

#include "rig/rig_data.h"

namespace understudy {

struct SurfacePoint {
  glm::vec3 position{0.0F};
  int owner = kNoNode;
};

/// A mesh in the reference pose.
struct PosedMesh {
  const Mesh* mesh;
  const Skin* skin;
  bool rigid;
  std::vector<glm::vec3> positions;
  std::vector<int> owners;
};

struct Surfaces {
  std::vector<PosedMesh> meshes;
  /// The vertices of feet and toes, in the reference pose. None without a mesh.
  std::vector<SurfacePoint> feet;
  /// Spread evenly over the skin, and more densely on the hands, in the aligned pose. Hair, tails
  /// and things held are left out. A biped without a mesh gets those of an average adult.
  std::vector<SurfacePoint> body;
  /// Per node, the centre of the skin that it moves in the reference pose, or its own position.
  std::vector<glm::vec3> centres;
  std::set<int> clothed;  ///< The joints that had loose clothes taken out of `body`.
  bool from_mesh = false;
};

/// All but `body`. `asset` must outlive the result.
Surfaces find_surfaces(const RigData& rig, const Asset& asset);
/// Fills in `body`, once the rig has its aligned pose.
void spread_over_body(const RigData& rig, Surfaces& surfaces);

/// Takes out the points of wide sleeves and skirts that are weighted to the body's own joints.
void drop_loose_clothes(const RigData& rig, Surfaces& surfaces);

/// The `body` points of an adult of average build on a biped's aligned pose.
std::vector<SurfacePoint> mannequin_surface(const RigData& rig);

}  // namespace understudy
