// Decides which models are joints. Exporters disagree: a joint may be a bone, a Null or a mesh.
#include <algorithm>
#include <cmath>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "formats/fbx/document.h"

namespace understudy::fbx {
namespace {

struct Role {
  bool bone = false;  ///< Declared as one, or deforms a skin.
  bool null = false;
  bool animated = false;
  bool above_bone = false;
  bool below_bone = false;
  bool joint = false;
  bool kept = false;
};

bool is_bone(const Object& model) {
  const auto names_bone = [](std::string_view type) {
    return type == "LimbNode" || type == "Limb" || type == "Root";
  };
  return names_bone(model.type) ||
         std::ranges::any_of(model.parts("NodeAttribute"), names_bone, &Object::type) ||
         std::ranges::any_of(model.targets,
                             [](const Link& link) { return link.object->type == "Cluster"; });
}

bool is_stage_equipment(const Object& model) {
  return model.type.starts_with("Camera") || model.type == "Light" ||
         std::ranges::any_of(model.targets,
                             [](const Link& link) { return link.property == "LookAtProperty"; });
}

/// Cameras and lights that have lost their type on the way through another program. They are known
/// by the name, or by the aim point that 3ds Max calls "NAME.Target".
std::set<std::string_view> find_former_equipment(const std::vector<Model>& models) {
  constexpr std::string_view kAim = ".Target";
  std::set<std::string_view> names;
  for (const Model& model : models) {
    const std::string_view name = model.object->name;
    if (name.ends_with(kAim)) names.insert({name, name.substr(0, name.size() - kAim.size())});
    if (lower_case(name).starts_with("camera")) names.insert(name);
  }
  return names;
}

/// A skinned mesh goes where its joints take it, whatever keys it has.
bool is_skinned(const Object& model) {
  return std::ranges::any_of(geometries_of(model), [](const Object* geometry) {
    return !geometry->parts("Deformer", "Skin").empty();
  });
}

std::vector<Role> find_roles(const FbxDocument& document) {
  const std::vector<Model>& models = document.scene.models;
  std::vector<Role> roles(models.size());
  for (const Stack& stack : document.stacks) {
    for (const Layer& layer : stack.layers) {
      for (const auto& [part, target, values] : layer.bindings) {
        if (part < Animated::ShapeWeight && values.has_keys()) roles[target].animated = true;
      }
    }
  }
  const std::set<std::string_view> former_equipment = find_former_equipment(models);
  for (std::size_t index = 0; index < models.size(); ++index) {
    const Object& object = *models[index].object;
    const Role parent = models[index].parent == kNoNode ? Role() : roles[models[index].parent];
    Role& role = roles[index];
    role.bone = is_bone(object);
    role.null = !role.bone && (object.type == "Null" || object.type.empty());
    role.below_bone = parent.bone || parent.below_bone;
    const bool follows = role.null && (parent.joint || role.below_bone);
    const bool moves = role.animated && !(role.null && former_equipment.contains(object.name));
    role.joint =
        role.bone || ((follows || moves) && !is_stage_equipment(object) && !is_skinned(object));
  }
  if (std::ranges::none_of(roles, &Role::joint)) {
    for (std::size_t index = 0; index < models.size(); ++index) {
      const Object& object = *models[index].object;
      roles[index].joint = object.type != "Mesh" && !is_stage_equipment(object);
    }
  }
  return roles;
}

/// Keeps the ancestors of joints, and tells the containers among them from parts of the body.
void settle_ancestors(const std::vector<Model>& models, std::vector<Role>& roles) {
  int bones = 0;
  int nulls = 0;
  for (auto index = std::ssize(models) - 1; index >= 0; --index) {
    Role& role = roles[index];
    role.kept = role.kept || role.joint;
    if (!role.kept) continue;
    bones += static_cast<int>(role.bone);
    nulls += static_cast<int>(role.null);
    if (models[index].parent == kNoNode) continue;
    Role& parent = roles[models[index].parent];
    parent.kept = true;
    parent.above_bone = parent.above_bone || role.bone || role.above_bone;
  }
  constexpr int kMostContainers = 3;
  const bool body_of_nulls = nulls > std::max(bones, kMostContainers);
  for (Role& role : roles) {
    if (role.bone || role.below_bone || (role.null && body_of_nulls)) {
      role.joint = true;
    } else if (role.above_bone) {
      role.joint = false;
    }
  }
}

bool is_finite(const Transform& transform) {
  return std::isfinite(glm::dot(transform.translation, transform.translation) +
                       glm::dot(transform.rotation, transform.rotation) +
                       glm::dot(transform.scale, transform.scale));
}

}  // namespace

Skeleton read_skeleton(FbxDocument& document) {
  const Scene& scene = document.scene;
  std::vector<Role> roles = find_roles(document);
  settle_ancestors(scene.models, roles);

  Skeleton skeleton;
  document.model_nodes.assign(scene.models.size(), kNoNode);
  for (int index = 0; index < std::ssize(scene.models); ++index) {
    if (!roles[index].kept) continue;
    const Model& model = scene.models[index];
    const Transform rest = scene.converter(index).to_local(model.rest, scene.parent_scaling(index));
    if (!is_finite(rest)) {
      fail(ErrorKind::Malformed,
           "the transform of node '{}' is not a number or far too large; mend it and export again",
           shown(model.object->name));
    }
    document.model_nodes[index] = skeleton.size();
    document.node_models.push_back(index);
    skeleton.nodes.push_back(
        {.name = to_utf8(model.object->name),
         .parent = model.parent == kNoNode ? kNoNode : document.model_nodes[model.parent],
         .rest = rest,
         .is_joint = roles[index].joint});
  }
  return skeleton;
}

}  // namespace understudy::fbx
