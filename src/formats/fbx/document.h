// What the reader keeps for the writer, and the steps from a Scene to an Asset.
#pragma once
#include <filesystem>
#include <vector>

#include "formats/fbx/read/takes.h"
#include "formats/fbx/scene.h"
#include "formats/format.h"

namespace understudy::fbx {

struct FbxDocument final : Document {
  /// Throws Error.
  FbxDocument(std::string bytes, std::filesystem::path file, bool outside = false);

  [[nodiscard]] Asset read(const ReadOptions& options) const override;
  [[nodiscard]] std::shared_ptr<const Document> with_root(const NewRoot& root) const override;
  [[nodiscard]] std::vector<SideFile> side_files() const override;
  /// FBX 6 is not, and is written anew.
  [[nodiscard]] bool is_editable() const { return scene.tree.version >= 7000; }

  std::filesystem::path path;  ///< Absolute.
  bool outside_files;          ///< As ReadOptions::outside_files.
  Scene scene;
  std::vector<Stack> stacks;
  std::vector<int> node_models;  ///< The model of each node of the skeleton.
  std::vector<int> model_nodes;  ///< The node of each model, or kNoNode.
  Skeleton skeleton;
};

/// Picks the models that make the skeleton, and notes them in `document`.
Skeleton read_skeleton(FbxDocument& document);

/// One clip for each take that has keys.
std::vector<Clip> bake_clips(const FbxDocument& document, ArrayDecoder& decoder);

/// The records that hold a model's meshes: its geometries, or in FBX 6 the model itself.
std::vector<const Object*> geometries_of(const Object& model);

/// Adds the skins to `asset`, whose skeleton is read, and the meshes if `options` ask for them.
void read_skins(const FbxDocument& document, const ReadOptions& options, ArrayDecoder& decoder,
                Asset& asset);

}  // namespace understudy::fbx
