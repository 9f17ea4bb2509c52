// Skin deformers, and the meshes that follow the skeleton.
#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <numeric>
#include <set>

#include "base/fail.h"
#include "formats/fbx/read/appearance.h"

namespace understudy::fbx {
namespace {

/// One joint's hold on a mesh. The matrices are in the file's space.
struct Cluster {
  const Record* record = nullptr;
  int model = kNoNode;
  std::size_t weight_count = 0;
  std::optional<glm::dmat4> joint_bind;
  std::optional<glm::dmat4> mesh_bind;
};

/// Nothing unless the record holds a finite matrix that can be inverted.
std::optional<glm::dmat4> read_matrix(const Record& record, ArrayDecoder& decoder) {
  if (record.length() != 16) return std::nullopt;
  const std::vector<double> numbers = decoder.numbers<double>(record);
  if (!std::ranges::all_of(numbers, [](double number) { return std::abs(number) < 1e12; })) {
    return std::nullopt;
  }
  glm::dmat4 matrix = glm::make_mat4(numbers.data());
  for (int column = 0; column < 4; ++column) matrix[column].w = column == 3 ? 1.0 : 0.0;
  if (std::abs(glm::determinant(matrix)) < 1e-24) return std::nullopt;
  return matrix;
}

bool alike(const glm::dmat4& a, const glm::dmat4& b) {
  for (int column = 0; column < 4; ++column) {
    if (glm::distance(a[column], b[column]) > 0.01 * glm::length(a[column])) return false;
  }
  return true;
}

void normalise_weights(Mesh& mesh) {
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const std::span own(mesh.influences.begin() + mesh.influence_starts[vertex],
                        mesh.influences.begin() + mesh.influence_starts[vertex + 1]);
    float sum = 0.0F;
    for (const Influence& influence : own) sum += influence.weight;
    for (Influence& influence : own) influence.weight /= sum;
  }
}

class SkinReader {
 public:
  SkinReader(const FbxDocument& document, const ReadOptions& options, ArrayDecoder& decoder,
             Asset& asset)
      : document_(document),
        scene_(document.scene),
        with_meshes_(options.meshes),
        decoder_(decoder),
        asset_(asset) {
    if (options.meshes && options.appearance) appearance_.emplace(document, decoder);
  }

  void read() {
    // For each model, the nearest one at or above it that an unskinned mesh would follow.
    std::vector<int> carriers;
    for (int index = 0; index < std::ssize(scene_.models); ++index) {
      const Model& model = scene_.models[index];
      const int node = document_.model_nodes[index];
      const bool carries = node != kNoNode && (appearance_ || asset_.skeleton.nodes[node].is_joint);
      const int above = model.parent == kNoNode ? kNoNode : carriers[model.parent];
      carriers.push_back(carries ? index : above);
      for (const Object* geometry : geometries_of(*model.object)) {
        const bool wanted = appearance_ ? appearance_->shows(index) : with_meshes_;
        if (add_skinned(*geometry, model, wanted) || !wanted) continue;
        if (appearance_ || carriers.back() != kNoNode) add_rigid(*geometry, model, carriers.back());
      }
    }
    if (appearance_) appearance_->finish(asset_.warnings);
  }

 private:
  std::vector<Cluster> read_clusters(const Object& skin) {
    std::vector<Cluster> clusters;
    for (const Object* object : skin.parts("Deformer", "Cluster")) {
      const std::vector<const Object*> joints = object->parts("Model");
      if (joints.empty()) continue;
      const Record& record = *object->record;
      Cluster cluster{.record = &record,
                      .model = scene_.model_of(joints[0]),
                      .weight_count = record.child("Indexes").length(),
                      .joint_bind = read_matrix(record.child("TransformLink"), decoder_)};
      const auto mesh_to_joint = read_matrix(record.child("Transform"), decoder_);
      if (cluster.joint_bind && mesh_to_joint) {
        cluster.mesh_bind = *cluster.joint_bind * *mesh_to_joint;
      }
      clusters.push_back(cluster);
    }
    return clusters;
  }

  /// Exporters often leave the matrices of a cluster without weights unset.
  [[nodiscard]] bool is_junk(const Cluster& cluster, const glm::dmat4& mesh_bind) const {
    if (cluster.weight_count > 0) return false;
    if (!cluster.mesh_bind || !alike(mesh_bind, *cluster.mesh_bind)) return true;
    return *cluster.joint_bind == glm::dmat4(1.0) &&
           !alike(*cluster.joint_bind, scene_.models[cluster.model].placement.matrix());
  }

  Skin make_skin(const std::vector<Cluster>& clusters) {
    Skin skin;
    for (const Cluster& cluster : clusters) {
      const Model& joint = scene_.models[cluster.model];
      if (!cluster.joint_bind) {
        asset_.warnings.push_back(
            fmt::format("joint '{}' has no usable bind matrix, so its node pose is used",
                        shown(joint.object->name)));
      }
      skin.joints.push_back(document_.model_nodes[cluster.model]);
      skin.bind.push_back(
          scene_.space.to_asset(cluster.joint_bind.value_or(joint.placement.matrix())));
    }
    return skin;
  }

  /// Returns whether the geometry has a skin. If it has several, the first one moves the mesh.
  bool add_skinned(const Object& geometry, const Model& model, bool with_mesh) {
    bool skinned = false;
    for (const Object* deformer : geometry.parts("Deformer", "Skin")) {
      if (!seen_.insert(deformer).second) return true;
      std::vector<Cluster> clusters = read_clusters(*deformer);
      if (clusters.empty()) continue;
      const auto surest = std::ranges::max_element(clusters, {}, [](const Cluster& cluster) {
        return cluster.mesh_bind ? cluster.weight_count + 1 : 0;
      });
      const glm::dmat4 mesh_bind = surest->mesh_bind.value_or(model.placement.matrix());
      std::erase_if(clusters, [&](const Cluster& cluster) { return is_junk(cluster, mesh_bind); });
      if (clusters.empty()) continue;

      Skin skin = make_skin(clusters);
      if (with_mesh && !skinned) {
        Geometry read = read_geometry(geometry, *model.object, mesh_bind, scene_.space,
                                      appearance_.has_value(), decoder_);
        read_weights(clusters, read.mesh);
        add_mesh(std::move(read));
      }
      asset_.skins.push_back(std::move(skin));
      skinned = true;
    }
    return skinned;
  }

  void read_weights(const std::vector<Cluster>& clusters, Mesh& mesh) {
    std::vector<std::pair<std::vector<std::int32_t>, std::vector<float>>> arrays;
    arrays.reserve(clusters.size());
    for (const Cluster& cluster : clusters) {
      arrays.emplace_back(decoder_.numbers<std::int32_t>(cluster.record->child("Indexes")),
                          decoder_.numbers<float>(cluster.record->child("Weights")));
    }
    bool strays = false;
    const auto each_weight = [&](const auto& visit) {
      for (int joint = 0; joint < std::ssize(arrays); ++joint) {
        const auto& [vertices, weights] = arrays[joint];
        for (std::size_t i = 0; i < std::min(vertices.size(), weights.size()); ++i) {
          if (vertices[i] < 0 || vertices[i] >= std::ssize(mesh.positions)) {
            strays = true;
          } else if (weights[i] > 1e-12F && weights[i] < 1e12F) {
            visit(vertices[i], Influence{joint, weights[i]});
          }
        }
      }
    };
    mesh.influence_starts.assign(mesh.positions.size() + 1, 0);
    each_weight([&](int vertex, const Influence&) { ++mesh.influence_starts[vertex + 1]; });
    if (strays) {
      asset_.warnings.push_back(fmt::format(
          "mesh '{}' has weights for points that it lacks; they are ignored", shown(mesh.name)));
    }
    std::partial_sum(mesh.influence_starts.begin(), mesh.influence_starts.end(),
                     mesh.influence_starts.begin());
    std::vector<std::uint32_t> next = mesh.influence_starts;
    mesh.influences.resize(next.back());
    each_weight([&](int vertex, const Influence& one) { mesh.influences[next[vertex]++] = one; });
    normalise_weights(mesh);
  }

  void add_rigid(const Object& geometry, const Model& model, int carrier) {
    if (glm::determinant(model.placement.matrix()) == 0.0) return;
    Geometry read = read_geometry(geometry, *model.object, model.placement.matrix(), scene_.space,
                                  appearance_.has_value(), decoder_);
    Mesh& mesh = read.mesh;
    Skin skin{.rigid = true};
    mesh.influence_starts.resize(mesh.positions.size() + 1);
    if (carrier != kNoNode) {
      mesh.influences.assign(mesh.positions.size(), {.joint = 0, .weight = 1.0F});
      std::iota(mesh.influence_starts.begin(), mesh.influence_starts.end(), 0U);
      skin.joints = {document_.model_nodes[carrier]};
      skin.bind = {scene_.space.to_asset(scene_.models[carrier].placement.matrix())};
    }
    if (add_mesh(std::move(read))) asset_.skins.push_back(std::move(skin));
  }

  /// The mesh belongs to the next skin to be added. Returns false for an empty one.
  bool add_mesh(Geometry read) {
    Mesh mesh = appearance_ ? appearance_->dress(read) : std::move(read.mesh);
    if (mesh.positions.empty()) return false;
    mesh.skin = static_cast<int>(asset_.skins.size());
    asset_.meshes.push_back(std::move(mesh));
    return true;
  }

  const FbxDocument& document_;
  const Scene& scene_;
  bool with_meshes_;
  ArrayDecoder& decoder_;
  Asset& asset_;
  std::set<const Object*> seen_;
  std::optional<AppearanceReader> appearance_;
};

}  // namespace

std::vector<const Object*> geometries_of(const Object& model) {
  if (model.record->find("Vertices") != nullptr) return {&model};
  return model.parts("Geometry", "Mesh");
}

void read_skins(const FbxDocument& document, const ReadOptions& options, ArrayDecoder& decoder,
                Asset& asset) {
  SkinReader(document, options, decoder, asset).read();
}

}  // namespace understudy::fbx
