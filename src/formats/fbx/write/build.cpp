#include "formats/fbx/write/build.h"

#include <glm/gtc/type_ptr.hpp>

namespace understudy::fbx {
namespace {

/// The sections that the Autodesk SDK expects, in its order.
constexpr std::string_view kBlankFile = R"(FBXHeaderExtension: {
  FBXHeaderVersion: 1003
  FBXVersion: 7400
  Creator: "Understudy"
}
GlobalSettings: {
  Version: 1000
  Properties70: {
    P: "UpAxis", "int", "Integer", "", 1
    P: "UpAxisSign", "int", "Integer", "", 1
    P: "FrontAxis", "int", "Integer", "", 2
    P: "FrontAxisSign", "int", "Integer", "", 1
    P: "CoordAxis", "int", "Integer", "", 0
    P: "CoordAxisSign", "int", "Integer", "", 1
    P: "OriginalUpAxis", "int", "Integer", "", 1
    P: "OriginalUpAxisSign", "int", "Integer", "", 1
    P: "UnitScaleFactor", "double", "Number", "", 1
    P: "OriginalUnitScaleFactor", "double", "Number", "", 1
    P: "TimeMode", "enum", "", "", 6
  }
}
Documents: {
  Count: 1
  Document: 1000, "Scene", "Scene" {
    RootNode: 0
  }
}
References: {
}
Definitions: {
  Version: 100
  Count: 1
  ObjectType: "GlobalSettings" {
    Count: 1
  }
}
Objects: {
}
Connections: {
}
Takes: {
}
)";

Value matrix_value(Draft& draft, const glm::dmat4& matrix) {
  return draft.arena.array<double>('d', {glm::value_ptr(matrix), 16});
}

}  // namespace

glm::dmat4 in_centimetres(glm::dmat4 world) {
  world[3] = glm::dvec4(glm::dvec3(world[3]) * kCentimetresPerMetre, 1.0);
  return world;
}

glm::dmat4 off_centre(glm::dmat4 bind, double distance) {
  bind[3] += glm::normalize(bind[0]) * distance;
  return bind;
}

std::int64_t add_model(Draft& draft, std::string_view name, std::string_view type,
                       std::int64_t parent, const Channels& channels) {
  Record model{.name = "Model"};
  model.add("Version", {int_value(232)});
  // Maya loses joints and skins without these two.
  set_property(model, "InheritType", "enum", "", "", int_value(1));
  set_property(model, "DefaultAttributeIndex", "int", "Integer", "", int_value(0));
  set_vector_property(model, "Lcl Translation", "Lcl Translation", channels.translation);
  set_vector_property(model, "Lcl Rotation", "Lcl Rotation", channels.rotation);
  set_vector_property(model, "Lcl Scaling", "Lcl Scaling", channels.scaling);
  model.add("Shading", {int_value(1, 'C')});
  model.add("Culling", {text_value("CullingOff")});
  const std::int64_t id = draft.add_object(std::move(model), name, "Model", type);
  draft.connect(id, parent);
  if (type != "Mesh") {
    Record attribute{.name = "NodeAttribute"};
    attribute.add("TypeFlags", {text_value(type == "Null" ? "Null" : "Skeleton")});
    draft.connect(draft.add_object(std::move(attribute), name, "NodeAttribute", type), id);
  }
  return id;
}

void add_cluster(Draft& draft, std::int64_t skin, std::int64_t joint, std::string_view name,
                 const ClusterBind& bind, std::span<const std::int32_t> points,
                 std::span<const double> weights) {
  Record cluster{.name = "Deformer"};
  cluster.add("Version", {int_value(100)});
  cluster.add("UserData", {text_value(""), text_value("")});
  if (!points.empty()) {
    cluster.add("Indexes", {draft.arena.deflate(draft.arena.array('i', points))});
    cluster.add("Weights", {draft.arena.deflate(draft.arena.array('d', weights))});
  }
  cluster.add("Transform", {matrix_value(draft, glm::inverse(bind.joint) * bind.mesh)});
  cluster.add("TransformLink", {matrix_value(draft, bind.joint)});
  if (bind.armature) cluster.add("TransformAssociateModel", {matrix_value(draft, *bind.armature)});
  const std::int64_t id = draft.add_object(std::move(cluster), name, "SubDeformer", "Cluster");
  draft.connect(id, skin);
  draft.connect(joint, id);
}

void add_pose_node(Draft& draft, Record& pose, std::int64_t model, const glm::dmat4& world) {
  Record& count = pose.ensure("NbPoseNodes");
  count = {.name = count.name, .values = {int_value(count.integer() + 1)}};
  Record& entry = pose.add("PoseNode");
  entry.add("Node", {int_value(model, 'L')});
  entry.add("Matrix", {matrix_value(draft, world)});
}

std::unique_ptr<FbxDocument> build_document(const Rebuilt& character, bool with_meshes,
                                            WriteReport& report) {
  const FbxDocument blank(std::string(kBlankFile), {});
  Draft draft(blank);
  Record pose{.name = "Pose"};
  pose.add("Type", {text_value("BindPose")});
  pose.add("Version", {int_value(100)});
  const NodeConverter converter(Chain(), blank.scene.space, nullptr);
  std::vector<std::int64_t> ids;
  for (const Node& node : character.skeleton.nodes) {
    const glm::dmat4 bind = in_centimetres(character.bind_pose[ids.size()]);
    ids.push_back(add_model(draft, node.name, node.is_joint ? "LimbNode" : "Null",
                            node.parent == kNoNode ? 0 : ids[node.parent],
                            converter.to_channels(node.rest, glm::dvec3(1.0), glm::dvec3(0.0))));
    add_pose_node(draft, pose, ids.back(), bind);
  }
  if (with_meshes) {
    add_meshes(draft, character, ids, pose, report);
  } else {
    // As in remove_meshes, the top level stays that of the character.
    for (const Mesh& mesh : character.meshes) {
      if (!character.skins[mesh.skin].rigid) add_model(draft, mesh.name, "Null", 0);
    }
  }
  draft.add_object(std::move(pose), "BindPose", "Pose", "BindPose");

  auto document = std::make_unique<FbxDocument>(draft.to_bytes(), "");
  document->node_models.clear();
  for (const std::int64_t id : ids) {
    const Scene& scene = document->scene;
    document->node_models.push_back(scene.model_of(scene.objects.find(int_value(id, 'L'))));
  }
  return document;
}

}  // namespace understudy::fbx
