// Changes to the hierarchy of the user's own document: a root joint in, or the meshes out.
#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "formats/fbx/write/build.h"

namespace understudy::fbx {
namespace {

void reparent(Draft& draft, std::int64_t model, std::int64_t from, std::int64_t to) {
  for (Record& link : draft.root.ensure("Connections").children) {
    if (link.text() == "OO" && link.integer(1) == model && link.integer(2, -1) == from) {
      link.values[2] = int_value(to, 'L');
      return;
    }
  }
  draft.connect(model, to);
}

/// How `skin` would bind a joint that stood at `joint`; nothing if no cluster tells.
std::optional<ClusterBind> bind_in(const Object& skin, const glm::dmat4& joint,
                                   ArrayDecoder& decoder) {
  for (const Object* cluster : skin.parts("Deformer", "Cluster")) {
    const auto matrix = [&](std::string_view name) {
      const auto numbers = decoder.numbers<double>(cluster->record->child(name));
      return numbers.size() == 16 ? std::optional(glm::make_mat4(numbers.data())) : std::nullopt;
    };
    const auto link = matrix("TransformLink");
    const auto mesh = matrix("Transform");
    if (cluster->record->child("Indexes").length() > 0 && link && mesh) {
      return ClusterBind{joint, *link * *mesh, matrix("TransformAssociateModel")};
    }
  }
  return std::nullopt;
}

bool belongs_to_meshes(const Object& object) {
  constexpr std::array<std::string_view, 8> kKinds{
      "Geometry", "Deformer",       "Material",       "Texture",
      "Video",    "LayeredTexture", "Implementation", "BindingTable"};
  return std::ranges::count(kKinds, object.kind) > 0;
}

}  // namespace

std::shared_ptr<const Document> FbxDocument::with_root(const NewRoot& root) const {
  if (!is_editable()) return nullptr;
  const Model* const parent =
      root.parent == kNoNode ? nullptr : &scene.models[node_models[root.parent]];
  const std::int64_t parent_id = parent != nullptr ? parent->object->record->integer() : 0;
  // To the other side than in a new document, whose hips may be the child.
  const glm::dmat4 bind =
      off_centre(parent != nullptr ? parent->placement.matrix() : glm::dmat4(1.0),
                 -1e-6 / scene.space.metres_per_unit);
  Draft draft(*this);
  const std::int64_t id = add_model(draft, root.name, "LimbNode", parent_id);
  for (const int node : root.children) {
    const Model& child = scene.models[node_models[node]];
    reparent(draft, child.object->record->integer(), parent_id, id);
    // The child shed its parent's scale, which now reaches it through the root.
    if (parent != nullptr && child.chain.inherit == Inherit::Compensated) {
      set_vector_property(draft.copy_of(*child.object), "Lcl Scaling", "Lcl Scaling",
                          child.rest.scaling / parent->rest.scaling);
    }
  }
  ArrayDecoder decoder;
  for (const Object& object : scene.objects.all()) {
    if (object.kind == "Pose" && object.type == "BindPose") {
      add_pose_node(draft, draft.copy_of(object), id, bind);
    } else if (const auto cluster = bind_in(object, bind, decoder)) {
      add_cluster(draft, object.record->integer(), id, root.name, *cluster);
    }
  }
  return std::make_shared<FbxDocument>(draft.to_bytes(), path, outside_files);
}

void remove_meshes(Draft& draft) {
  const FbxDocument& document = draft.document;
  std::set<std::int64_t> removed;
  for (const Object& object : document.scene.objects.all()) {
    if (belongs_to_meshes(object)) removed.insert(object.record->integer());
  }
  for (const Record& link : draft.root.child("Connections").children) {
    // The curves of blend shapes go with them.
    if (link.text(3).ends_with("DeformPercent")) removed.insert(link.integer(1));
  }
  // A mesh beside the skeleton stays as an empty node: Unity folds a lone top node into the prefab,
  // and the clip's paths would then differ from the character's. One on a joint would become a
  // bone.
  std::vector<bool> on_a_joint;
  for (const Model& model : document.scene.models) {
    const int node = document.model_nodes[on_a_joint.size()];
    const bool hangs = model.parent != kNoNode && on_a_joint[model.parent];
    on_a_joint.push_back(hangs || (node != kNoNode && document.skeleton.nodes[node].is_joint));
    if (hangs && node == kNoNode) {
      removed.insert(model.object->record->integer());
    } else if (model.object->type == "Mesh") {
      draft.copy_of(*model.object).values[2] = text_value("Null");
    }
  }
  draft.remove(removed);
  for (Record& pose : draft.root.ensure("Objects").children) {
    Record* const count = pose.find("NbPoseNodes");
    if (count == nullptr) continue;
    const auto is_gone = [&](const Record& entry) {
      return entry.name == "PoseNode" && removed.contains(entry.child("Node").integer());
    };
    count->values = {int_value(count->integer() - std::ranges::count_if(pose.children, is_gone))};
    std::erase_if(pose.children, is_gone);
  }
}

}  // namespace understudy::fbx
