#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "formats/io/files.h"
#include "formats/json/json.h"
#include "math/math.h"
#include "understudy/job.h"
#include "understudy/settings.h"
#include "workflow/loading.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

template <typename SomeJob>
auto switches_of(SomeJob& job) {
  return std::array{std::pair{"add_root", &job.add_root}, std::pair{"meshes", &job.meshes},
                    std::pair{"together", &job.together}};
}

template <typename SomeJob>
auto files_of(SomeJob& job) {
  return std::array{std::pair{"source_rig", &job.source_rig.rig_file},
                    std::pair{"target_rig", &job.target_rig.rig_file},
                    std::pair{"source_pose_file", &job.source_rig.pose_file},
                    std::pair{"target_pose_file", &job.target_rig.pose_file},
                    std::pair{"skeleton", &job.source_rig.skeleton_file},
                    std::pair{"contacts", &job.contacts},
                    std::pair{"face_file", &job.face.file}};
}

/// A rig may also be a saved character's name.
fs::path read_place(const std::string& key, const JsonValue& json, const fs::path& folder) {
  const fs::path file = folder / path_from_utf8(json.text());
  std::error_code ignored;
  const bool is_name =
      key.ends_with("_rig") && names_saved_character(json.text()) && !fs::exists(file, ignored);
  return is_name ? path_from_utf8(json.text()) : file;
}

std::string place_text(const fs::path& file, const fs::path& folder) {
  if (names_saved_character(path_to_utf8(file))) return path_to_utf8(file);
  std::error_code ignored;
  return path_to_utf8(fs::proximate(fs::absolute(file, ignored), folder, ignored));
}

void read_job_section(const JsonValue& json, const fs::path& folder, Job& job) {
  std::vector<std::string> keys{"engine", "format", "keep_clips", "source_up", "face_offset"};
  if (const auto engine = json.find("engine")) job.engine = engine->word<Engine>();
  apply_engine_defaults(job.engine, job.settings);
  if (const auto format = json.find("format")) job.format = format->text();
  if (const auto keep = json.find("keep_clips")) job.keep_clips = keep->boolean();
  if (const auto up = json.find("source_up")) job.source_rig.up = up->word<Axis>();
  if (const auto offset = json.find("face_offset")) job.face.offset = offset->number();
  for (const auto& [key, value] : switches_of(job)) {
    keys.emplace_back(key);
    if (const auto stated = json.find(key)) *value = stated->boolean();
  }
  for (const auto& [key, file] : files_of(job)) {
    keys.emplace_back(key);
    if (const auto stated = json.find(key)) *file = read_place(key, *stated, folder);
  }
  json.allow_only(keys);
}

Json job_section(const fs::path& path, const Job& job) {
  Json section{{"engine", word_for(job.engine)}, {"format", job.format}};
  for (const auto& [key, value] : switches_of(job)) section[key] = *value;
  if (job.keep_clips) section["keep_clips"] = *job.keep_clips;
  std::error_code ignored;
  const fs::path folder = fs::absolute(path, ignored).parent_path();
  for (const auto& [key, file] : files_of(job)) {
    if (!file->empty()) section[key] = place_text(*file, folder);
  }
  if (job.source_rig.up) section["source_up"] = word_for(*job.source_rig.up);
  if (job.face.offset) section["face_offset"] = *job.face.offset;
  return section;
}

}  // namespace

void read_job_settings(const fs::path& path, Job& job) {
  const std::string text = read_text_file(path);
  naming_file(path_to_utf8(path), [&] {
    if (const auto section =
            JsonValue::parse(text, kSettingsFormat, kSettingsVersion).find("job")) {
      read_job_section(*section, path.parent_path(), job);
    }
    job.settings = parse_settings(text, job.settings);
  });
}

void write_job_settings(const fs::path& path, const Job& job) {
  Json json = Json::parse(settings_text(job.settings));
  json["job"] = job_section(path, job);
  write_file(path, to_text(json));
}

bool asks_for_a_job(const fs::path& path) {
  Job job;
  read_job_settings(path, job);
  return job_section(path, job) != job_section(path, {});
}

}  // namespace understudy
