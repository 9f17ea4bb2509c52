// Pictures go inside the file, so that they open wherever it is put and no folder is named.
#include <algorithm>

#include "base/text.h"
#include "formats/fbx/read/materials.h"
#include "formats/fbx/write/draft.h"
#include "formats/io/files.h"

namespace understudy::fbx {
namespace {

namespace fs = std::filesystem;

void set_paths(Record& texture, std::string_view file) {
  for (Record& field : texture.children) {
    if (field.name == "FileName" || field.name == "Filename") field.values = {text_value(file)};
    if (field.name != "Properties70") continue;
    for (Record& property : field.children) {
      const bool is_path = property.text() == "Path" || property.text() == "RelPath";
      if (is_path && !property.text(4).empty()) property.values[4] = text_value(file);
    }
  }
  texture.ensure("RelativeFilename") = {.name = "RelativeFilename", .values = {text_value(file)}};
}

void set_content(Record& video, std::string_view bytes) {
  video.ensure("Content") = {.name = "Content", .values = {{.type = 'R', .bytes = bytes}}};
}

/// The Textures whose pictures the document does not hold, and their files.
std::vector<std::pair<const Object*, SideFile>> linked_textures(const FbxDocument& document) {
  std::vector<std::pair<const Object*, SideFile>> linked;
  for (const Object& object : document.scene.objects.all()) {
    if (object.kind != "Texture" || !embedded_bytes(object, document.scene.objects).empty()) {
      continue;
    }
    SideFile file = find_texture_file(object, document);
    if (!file.name.empty()) linked.emplace_back(&object, std::move(file));
  }
  return linked;
}

/// Importers unpack all pictures into one folder, by the last part of their paths.
UniqueNames embedded_stems(const FbxDocument& document) {
  UniqueNames stems;
  for (const Object& video : document.scene.objects.all()) {
    if (video.kind != "Video" || video.record->child("Content").values.empty()) continue;
    std::string_view name = video.record->child("RelativeFilename").text();
    name.remove_prefix(name.find_last_of("/\\") + 1);
    stems.take(to_utf8(name.substr(0, name.rfind('.'))));
  }
  return stems;
}

}  // namespace

std::vector<SideFile> FbxDocument::side_files() const {
  std::vector<SideFile> files;
  for (auto& [texture, file] : linked_textures(*this)) {
    files.push_back(std::move(file));
  }
  return files;
}

std::int64_t add_video(Draft& draft, std::string_view file, std::string_view bytes) {
  Record body{.name = "Video"};
  body.add("Type", {text_value("Clip")});
  set_property(body, "Path", "KString", "XRefUrl", "", text_value(file));
  body.add("UseMipMap", {int_value(0)});
  body.add("Filename", {text_value(file)});
  body.add("RelativeFilename", {text_value(file)});
  if (!bytes.empty()) set_content(body, bytes);
  return draft.add_object(std::move(body), file, "Video", "Clip");
}

void embed_textures(Draft& draft, WriteReport& report) {
  const FbxDocument& document = draft.document;
  UniqueNames stems = embedded_stems(document);
  std::map<fs::path, std::string_view> names;
  Losses losses;
  for (const auto& [texture, file] : linked_textures(document)) {
    if (file.found.empty()) {
      // What the character lacked already is no loss.
      if (find_side_file(document.path, file.name, true)) losses.add(kMissingTextures, file.name);
      continue;
    }
    const auto [entry, is_new] = names.try_emplace(file.found);
    std::string_view& name = entry->second;
    if (is_new) {
      const fs::path called = path_from_utf8(file.name);
      name = draft.arena.keep(stems.take(path_to_utf8(called.stem())) +
                              path_to_utf8(called.extension()));
    }
    // Of several Videos of one file, only one has the content.
    const std::string_view bytes = is_new ? draft.arena.keep(read_file(file.found)) : "";
    set_paths(draft.copy_of(*texture), name);
    const std::vector<const Object*> videos = texture->parts("Video");
    if (videos.empty()) draft.connect(add_video(draft, name, bytes), texture->record->integer());
    for (const Object* video : videos) set_paths(draft.copy_of(*video), name);
    if (is_new && !videos.empty()) set_content(draft.copy_of(*videos.front()), bytes);
  }
  losses.report(report.warnings);
}

}  // namespace understudy::fbx
