// Keeps textures within reach when the output goes to another folder.
#include <algorithm>

#include "core/files.h"
#include "core/text.h"
#include "formats/fbx/draft.h"
#include "formats/fbx/materials.h"
#include "formats/side_files.h"

namespace understudy::fbx {
namespace {

namespace fs = std::filesystem;

void set_paths(Record& texture, const Value& absolute, const Value& relative) {
  for (Record& field : texture.children) {
    if (field.name == "FileName" || field.name == "Filename") field.values = {absolute};
    if (field.name == "RelativeFilename") field.values = {relative};
    if (field.name != "Properties70") continue;
    for (Record& property : field.children) {
      if (property.text(4).empty()) continue;
      if (property.text() == "Path") property.values[4] = absolute;
      if (property.text() == "RelPath") property.values[4] = relative;
    }
  }
}

}  // namespace

std::vector<SideFile> side_files(const Document& document) {
  const auto& fbx = dynamic_cast<const FbxDocument&>(document);
  std::vector<SideFile> files;
  std::set<std::string> embedded;
  for (const Object& object : fbx.scene.objects.all()) {
    if (object.kind != "Texture" && object.kind != "Video") continue;
    const Record& texture = *object.record;
    std::string name;
    for (const std::string_view field : {"RelativeFilename", "FileName", "Filename"}) {
      if (name.empty()) name = to_utf8(texture.child(field).text());
    }
    std::ranges::replace(name, '\\', '/');
    if (!texture.child("Content").values.empty()) embedded.insert(name);
    if (!name.empty()) files.push_back({name, find_texture_file(texture, fbx).value_or("")});
  }
  std::erase_if(files, [&](const SideFile& file) {
    return file.found.empty() && embedded.contains(file.name);
  });
  return files;
}

void relocate_textures(Draft& draft, const fs::path& output) {
  std::error_code error;  // A failure leaves an empty path, and the absolute one is used.
  const fs::path folder = fs::absolute(output, error).parent_path();
  for (Record& object : draft.root.ensure("Objects").children) {
    if (object.name != "Texture" && object.name != "Video") continue;
    const auto file = find_texture_file(object, draft.document);
    if (!file) continue;
    const fs::path relative = fs::relative(*file, folder, error);
    set_paths(object, draft.arena.text(path_to_utf8(*file)),
              draft.arena.text(path_to_utf8(relative.empty() ? *file : relative)));
  }
}

}  // namespace understudy::fbx
