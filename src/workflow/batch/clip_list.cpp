#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "formats/io/files.h"
#include "formats/json/json.h"
#include "understudy/job.h"
#include "understudy/settings.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kClipListFormat = "understudy-clips";
constexpr int kClipListVersion = 1;

ListedClip read_listed_clip(const JsonValue& json, const fs::path& folder) {
  json.allow_only(
      {"name", "source", "actor", "take", "source_rig", "settings", "face_file", "face_offset"});
  const auto index_at = [&](const char* key) {
    const int number = json.at(key).integer();
    if (number < 1) json.at(key).refuse("is counted from 1");
    return number - 1;
  };
  ListedClip clip{
      .source = index_at("source"), .take = index_at("take"), .name = json.at("name").text()};
  if (const auto actor = json.find("actor")) clip.actor = actor->text();
  if (const auto rig = json.find("source_rig"))
    clip.source_rig = folder / path_from_utf8(rig->text());
  if (const auto face = json.find("face_file"))
    clip.face.file = folder / path_from_utf8(face->text());
  if (const auto offset = json.find("face_offset")) clip.face.offset = offset->number();
  if (const auto settings = json.find("settings")) {
    clip.settings = settings->dump();
    naming_file(fmt::format("clip '{}'", clip.name), [&] { return parse_settings(clip.settings); });
  }
  return clip;
}

}  // namespace

std::vector<ListedClip> read_clip_list(const fs::path& path) {
  const std::string text = read_text_file(path);
  return naming_file(path_to_utf8(path), [&] {
    const JsonValue json = JsonValue::parse(text, kClipListFormat, kClipListVersion);
    json.allow_only({"clips"});
    std::vector<ListedClip> clips;
    for (const JsonValue& item : json.at("clips").items())
      clips.push_back(read_listed_clip(item, path.parent_path()));
    if (clips.empty()) json.at("clips").refuse("must list a clip");
    return clips;
  });
}

void write_clip_list(const fs::path& path, const std::vector<ListedClip>& clips) {
  Json json = versioned_json(kClipListFormat, kClipListVersion);
  for (const ListedClip& clip : clips) {
    Json entry{{"name", clip.name}, {"source", clip.source + 1}, {"take", clip.take + 1}};
    if (!clip.actor.empty()) entry["actor"] = clip.actor;
    for (const auto& [key, file] :
         {std::pair{"source_rig", clip.source_rig}, {"face_file", clip.face.file}}) {
      if (!file.empty()) entry[key] = path_to_utf8(file.lexically_proximate(path.parent_path()));
    }
    if (clip.face.offset) entry["face_offset"] = *clip.face.offset;
    if (const Json own = Json::parse(clip.settings); !own.empty()) entry["settings"] = own;
    json["clips"].push_back(std::move(entry));
  }
  write_file(path, to_text(json));
}

}  // namespace understudy
