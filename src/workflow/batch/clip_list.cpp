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

template <typename SomeClip>
auto files_of_clip(SomeClip& clip) {
  return std::array{std::pair{"source_rig", &clip.source_rig},
                    std::pair{"face_file", &clip.face.file},
                    std::pair{"character", &clip.character.file},
                    std::pair{"character_rig", &clip.character.rig_file}};
}

/// A part or a partner has none of its own.
ListedClip read_listed_clip(const JsonValue& json, const fs::path& folder, bool is_nested) {
  std::vector<std::string> keys{"name",       "source",   "actor",     "take",       "take_name",
                                "source_rig", "settings", "face_file", "face_offset"};
  if (is_nested) keys.insert(keys.end(), {"how", "blend", "character", "character_rig", "leads"});
  if (!is_nested) keys.insert(keys.end(), {"parts", "beside"});
  json.allow_only(keys);
  const auto index_at = [&](const char* key) {
    const int number = json.at(key).integer();
    if (number < 1) json.at(key).refuse("is counted from 1");
    return number - 1;
  };
  ListedClip clip{.name = json.at("name").text()};
  if (const auto parts = json.find("parts")) {
    for (const JsonValue& part : parts->items())
      clip.parts.push_back(read_listed_clip(part, folder, true));
  }
  clip.source = clip.parts.empty() ? index_at("source") : clip.parts[0].source;
  if (clip.parts.empty()) clip.take = index_at("take");
  if (const auto actor = json.find("actor")) clip.actor = actor->text();
  if (const auto name = json.find("take_name")) clip.take_name = name->text();
  for (const auto& [key, file] : files_of_clip(clip)) {
    if (const auto stated = json.find(key)) *file = folder / path_from_utf8(stated->text());
  }
  if (const auto offset = json.find("face_offset")) clip.face.offset = offset->number();
  if (const auto how = json.find("how")) clip.join.mode = how->word<JoinMode>();
  if (const auto blend = json.find("blend"))
    clip.join.blend_seconds = static_cast<float>(blend->number());
  if (const auto leads = json.find("leads")) clip.leads = leads->boolean();
  if (const auto beside = json.find("beside")) {
    clip.beside.push_back(read_listed_clip(*beside, folder, true));
    if (clip.beside[0].character.file.empty()) beside->refuse("'character' is missing");
  }
  if (const auto settings = json.find("settings")) {
    clip.settings = settings->dump();
    naming_file(fmt::format("clip '{}'", clip.name), [&] { return parse_settings(clip.settings); });
  }
  return clip;
}

Json listed_json(const ListedClip& clip, const fs::path& folder) {
  Json entry{{"name", clip.name}};
  if (clip.parts.empty()) entry.update(Json{{"source", clip.source + 1}, {"take", clip.take + 1}});
  if (!clip.take_name.empty()) entry["take_name"] = clip.take_name;
  if (!clip.actor.empty()) entry["actor"] = clip.actor;
  for (const auto& [key, file] : files_of_clip(clip)) {
    if (!file->empty()) entry[key] = path_to_utf8(file->lexically_proximate(folder));
  }
  if (clip.face.offset) entry["face_offset"] = *clip.face.offset;
  if (clip.leads) entry["leads"] = true;
  if (const Json own = Json::parse(clip.settings); !own.empty()) entry["settings"] = own;
  for (const ListedClip& part : clip.parts) {
    Json& added = entry["parts"].emplace_back(listed_json(part, folder));
    added.update(Json{{"how", word_for(part.join.mode)}, {"blend", tidy(part.join.blend_seconds)}});
  }
  if (!clip.beside.empty()) entry["beside"] = listed_json(clip.beside.front(), folder);
  return entry;
}

}  // namespace

std::vector<ListedClip> read_clip_list(const fs::path& path) {
  const std::string text = read_text_file(path);
  return naming_file(path_to_utf8(path), [&] {
    const JsonValue json = JsonValue::parse(text, kClipListFormat, kClipListVersion);
    json.allow_only({"clips"});
    std::vector<ListedClip> clips;
    for (const JsonValue& item : json.at("clips").items())
      clips.push_back(read_listed_clip(item, path.parent_path(), false));
    if (clips.empty()) json.at("clips").refuse("must list a clip");
    return clips;
  });
}

void write_clip_list(const fs::path& path, const std::vector<ListedClip>& clips) {
  Json json = versioned_json(kClipListFormat, kClipListVersion);
  for (const ListedClip& clip : clips)
    json["clips"].push_back(listed_json(clip, path.parent_path()));
  write_file(path, to_text(json));
}

}  // namespace understudy
