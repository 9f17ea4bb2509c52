#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "formats/common/stray_weights.h"
#include "formats/fbx/document.h"
#include "formats/fbx/encoding.h"
#include "formats/fbx/fbx.h"
#include "formats/io/files.h"

namespace understudy::fbx {
namespace {

/// The application that saved the file, where the file names one, and else the library.
std::string creator_of(const Record& root) {
  const Record& header = root.child("FBXHeaderExtension");
  for (const Record& property : header.child("SceneInfo").child("Properties70").children) {
    if (property.text() == "LastSaved|ApplicationName" && !property.text(4).empty()) {
      return to_utf8(property.text(4));
    }
  }
  return to_utf8((root.find("Creator") != nullptr ? root : header).child("Creator").text());
}

std::vector<std::string> blend_shape_names(const Scene& scene) {
  std::vector<std::string> names;
  std::set<std::string_view> seen;
  for (const Shape& shape : scene.shapes) {
    if (seen.insert(shape.name).second) names.push_back(shape.name);
  }
  return names;
}

std::vector<std::string> constraint_names(const Scene& scene) {
  std::vector<std::string> names;
  for (const Object& object : scene.objects.all()) {
    if (object.kind != "Constraint") continue;
    const std::string_view type = object.record->child("Type").text();
    names.push_back(
        fmt::format("{} ({})", to_utf8(object.name), to_utf8(type.empty() ? object.type : type)));
  }
  return names;
}

}  // namespace

bool recognises(std::string_view bytes) {
  if (bytes.starts_with(kBinaryMagic)) return true;
  // Text opens with its header record, after any comments.
  while (true) {
    bytes.remove_prefix(std::min(bytes.find_first_not_of(" \t\r\n"), bytes.size()));
    if (bytes.starts_with("; FBX") || bytes.starts_with("FBXHeaderExtension:")) return true;
    if (!bytes.starts_with(';')) return false;
    bytes.remove_prefix(std::min(bytes.find_first_of("\r\n"), bytes.size()));
  }
}

FbxDocument::FbxDocument(std::string bytes, std::filesystem::path file, bool outside)
    : path(std::move(file)),
      outside_files(outside),
      scene(std::move(bytes)),
      stacks(read_stacks(scene)) {
  skeleton = read_skeleton(*this);
}

Asset FbxDocument::read(const ReadOptions& options) const {
  Asset asset{.file = {.path = path,
                       .format = Format::Fbx,
                       .version = fmt::format("FBX {} {}", scene.tree.version,
                                              scene.tree.binary ? "binary" : "ASCII"),
                       .creator = creator_of(scene.tree.root),
                       .metres_per_unit = scene.space.metres_per_unit,
                       .up_axis = scene.up_axis},
              .skeleton = skeleton,
              .blend_shapes = blend_shape_names(scene),
              .constraints = constraint_names(scene),
              .warnings = scene.warnings};
  for (const Stack& stack : stacks) asset.takes.push_back({stack.name, stack.has_keys()});
  ArrayDecoder decoder;
  if (options.clips) asset.clips = bake_clips(*this, decoder);
  read_skins(*this, options, decoder, asset);
  unbind_strays(asset);
  return asset;
}

Asset read(std::string bytes, const std::filesystem::path& path, const ReadOptions& options) {
  // Without a path, no texture is looked for.
  auto document =
      std::make_shared<FbxDocument>(std::move(bytes), whole_path(path), options.outside_files);
  Asset asset = document->read(options);
  asset.file.path = path;
  asset.document = std::move(document);
  return asset;
}

}  // namespace understudy::fbx
