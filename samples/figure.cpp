#include "samples/figure.h"

#include "samples/anatomy.h"
#include "samples/outfits.h"

namespace understudy::samples {

Asset make_figure(const FigureSpec& spec) {
  const Anatomy anatomy = make_anatomy(spec);
  Asset asset;
  asset.skeleton = anatomy.skeleton;
  if (!spec.mesh) return asset;
  Skin& skin = asset.skins.emplace_back();
  for (int node = 0; node < asset.skeleton.size(); ++node) {
    skin.joints.push_back(node);
    skin.bind.push_back(to_matrix(anatomy.world[node]));
  }
  asset.meshes.push_back(make_mesh(spec, anatomy));
  return asset;
}

FigureJoints figure_joints(const FigureSpec& spec) { return make_anatomy(spec).joints; }

FigureSpec runner_spec() {
  return {.proportions = {.height = 1.85F,
                          .legs = 1.08F,
                          .arms = 1.02F,
                          .torso = 0.95F,
                          .head = 1.2F,
                          .shoulder_width = 0.95F,
                          .hip_width = 0.92F,
                          .girth = 0.88F},
          .mesh = true};
}

FigureSpec gardener_spec() {
  return {.proportions = {.height = 1.3F,
                          .legs = 0.66F,
                          .arms = 0.9F,
                          .torso = 1.0F,
                          .head = 1.85F,
                          .shoulder_width = 1.35F,
                          .hip_width = 1.3F,
                          .girth = 1.5F},
          .arm_drop_degrees = 45.0F,
          .naming = Naming::Engine,
          .spine_joints = 5,
          .neck_joints = 2,
          .twist_joints = true,
          .ik_joints = true,
          .axes = BoneAxes::AlongBone,
          .mesh = true,
          .outfit = Outfit::Gardener};
}

}  // namespace understudy::samples
