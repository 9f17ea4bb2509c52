#include "project_text.h"

#include "understudy/character.h"
#include "understudy/project.h"
#include "understudy/settings.h"

namespace understudy::studio {
namespace fs = std::filesystem;
namespace {

std::string digest_of_poses(const RigSpec& spec) {
  std::string digests;
  for (const auto& [name, pose] : spec.poses) {
    if (!pose.file.empty()) digests += digest_of_file(pose.file).substr(0, 8);
  }
  return digests;
}

/// A file that is written by hand may leave settings out, or state them in short.
void spell_out_settings(Json& project) {
  const Settings common = parse_settings(project.value("settings", Json::object()).dump());
  project["settings"] = Json::parse(settings_text(common));
  if (!project.contains("clips")) return;
  for (Json& clip : project["clips"]) {
    if (!clip.contains("settings")) continue;
    const Json whole = Json::parse(settings_text(parse_settings(clip["settings"].dump(), common)));
    for (const auto& [key, value] : clip["settings"].items()) value = whole.value(key, value);
  }
}

RigSpec rig_within(const fs::path& within, const Json& rig, const fs::path& path) {
  RigSpec spec = parse_rig_file(rig.dump(), path);
  for (const auto& [name, pose] : spec.poses) {
    if (!within.empty() && !pose.file.empty() && !lies_in(within, pose.file))
      throw Error(ErrorKind::Io,
                  fmt::format("the file of the pose '{}' was not dropped with the project", name));
  }
  return spec;
}

}  // namespace

bool lies_in(const fs::path& folder, const fs::path& path) {
  const fs::path way = fs::absolute(path).lexically_normal().lexically_relative(
      fs::absolute(folder).lexically_normal());
  return !way.empty() && *way.begin() != "..";
}

std::vector<Json*> files_in(Json& project) {
  std::vector<Json*> entries;
  for (const char* key : {"character", "partner"}) {
    if (project.contains(key)) entries.push_back(&project[key]);
  }
  for (const char* key : {"sources", "references"}) {
    if (!project.contains(key)) continue;
    for (Json& entry : project[key]) entries.push_back(&entry);
  }
  return entries;
}

Json parse_stored(const std::string& text, const fs::path& path) {
  Json project = parse_shallow(to_utf8(text), false);
  const auto refuse = [&](ErrorKind kind, const char* why) {
    throw Error(kind, fmt::format("{}: {}", path_to_utf8(path.filename()), why));
  };
  if (!project.is_object() || project.value("format", Json()) != kProjectFormat)
    refuse(ErrorKind::Malformed, "is no project file, or is damaged, as by an unfinished merge");
  if (project.value("version", Json()) != kProjectVersion)
    refuse(ErrorKind::Unsupported, "was saved by a newer Understudy; open it in that one");
  return project;
}

std::string project_text(Catalogue& catalogue, Json project, const fs::path& path,
                         const fs::path& poses, const Placing& place) {
  for (Json* entry : files_in(project)) {
    const int file = entry->at("file").get<int>();
    const Catalogue::Entry known = catalogue.entry(file);
    Json stated{{"file", path_to_utf8(place(known.path).lexically_proximate(path.parent_path()))},
                {"digest", catalogue.digest(file)}};
    if (!known.actor.empty()) stated["actor"] = known.actor;
    for (const auto& [key, value] : entry->items()) {
      if (!stated.contains(key)) stated[key] = value;
    }
    if (stated.contains("rig") && stated["rig"].contains("poses")) {
      const RigSpec spec = catalogue.rig_spec(stated["rig"].dump());
      const fs::path folder = poses / ("poses-" + digest_of_poses(spec));
      stated["rig"] = Json::parse(rig_file_text(with_pose_files_in(folder, spec), path));
    }
    *entry = std::move(stated);
  }
  Json whole{{"format", kProjectFormat}, {"version", kProjectVersion}};
  whole.update(project);
  return whole.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json project_view(Catalogue& catalogue, const std::string& text, const fs::path& path,
                  const fs::path& within) {
  Json project = parse_stored(text, path);
  spell_out_settings(project);
  FileFinder finder(path);
  Json notes = Json::array();
  for (Json* entry : files_in(project)) {
    fs::path stated = path_from_utf8(entry->at("file").get<std::string>());
    if (!within.empty() && !lies_in(within, path.parent_path() / stated))
      stated = stated.filename();
    const std::string digest = entry->value("digest", "");
    const FoundFile found = finder.find(path_to_utf8(stated), digest);
    (*entry)["file"] = catalogue.add({.path = found.path,
                                      .actor = entry->value("actor", ""),
                                      .digest = found.exists ? "" : digest});
    (*entry)["name"] = path_to_utf8(found.path.filename());
    if (!found.exists) (*entry)["fault"] = found.note;
    if (found.exists && !found.note.empty()) notes.push_back(found.note);
    if (entry->contains("rig"))
      (*entry)["rig"] = Json::parse(catalogue.rig_text(rig_within(within, entry->at("rig"), path)));
  }
  return {{"project", std::move(project)}, {"notes", std::move(notes)}};
}

}  // namespace understudy::studio
