#include "projects.h"

#include <chrono>
#include <map>
#include <set>

#include "project_text.h"
#include "system.h"
#include "understudy/library.h"
#include "understudy/project.h"

namespace understudy::studio {
namespace fs = std::filesystem;
namespace {

/// No file name has a colon.
constexpr std::string_view kGivenId = ":given";
constexpr const char* kFilesFolder = "files";

fs::path project_file_in(const fs::path& folder) {
  return folder / path_from_utf8(path_to_utf8(folder.filename()) + std::string(kProjectExtension));
}

/// The folder is there whole or not at all, whenever the program is stopped.
void copy_once(const fs::path& from, const fs::path& to) {
  if (fs::exists(to)) return;
  const fs::path part = to.parent_path() / (".part-" + random_digits(8));
  fs::create_directories(part);
  fs::copy(from, part, fs::copy_options::recursive);
  fs::rename(part, to);
}

/// Whether the project has all of these files, or its character and one of its sources are among
/// them, as when a folder has gained a clip.
bool is_about(const fs::path& path, const std::set<fs::path>& files) try {
  Json project = parse_stored(read_file(path), path);
  const auto path_in = [&](const Json& entry) {
    return (path.parent_path() / path_from_utf8(entry.at("file").get<std::string>()))
        .lexically_normal();
  };
  std::set<fs::path> shared;
  for (const Json* entry : files_in(project)) {
    if (files.contains(path_in(*entry))) shared.insert(path_in(*entry));
  }
  return shared == files ||
         (shared.size() > 1 && shared.contains(path_in(project.at("character"))));
} catch (const std::exception&) {
  return false;  // A damaged project must not keep the studio from starting.
}

}  // namespace

Projects::Projects(Workspace& workspace, Catalogue& catalogue)
    : workspace_(workspace),
      catalogue_(catalogue),
      home_(workspace.folder().parent_path().parent_path() / "projects") {}

void Projects::give(const fs::path& project) {
  if (!given_.empty())
    throw Error(ErrorKind::Usage, "the studio opens one project; name no second");
  given_ = fs::absolute(project).lexically_normal();
  parse_stored(read_file(given_), given_);
}

fs::path Projects::path_of(const std::string& id) const {
  if (id == kGivenId && !given_.empty()) return given_;
  if (id != safe_file_name(id))
    throw Error(ErrorKind::Usage, fmt::format("there is no project '{}'", id));
  return project_file_in(home_ / path_from_utf8(id));
}

std::string Projects::unused_id(const std::string& name) const {
  constexpr std::size_t kLongestName = 64;  // Bytes, which leaves room for a number.
  const std::string wanted = safe_file_name(name, kLongestName);
  std::string id = wanted;
  for (int number = 2; fs::exists(home_ / path_from_utf8(id)); ++number)
    id = fmt::format("{} {}", wanted, number);
  return id;
}

Json Projects::state_of(const std::string& id) const {
  const fs::path path = path_of(id);
  return {{"id", id},
          {"name", path_to_utf8(path.stem())},
          {"path", path_to_utf8(path)},
          {"isGiven", id == kGivenId},
          {"revision", digest_of_file(path)}};
}

std::vector<std::string> Projects::newest_first() const {
  std::multimap<fs::file_time_type, std::string, std::greater<>> by_time;
  std::error_code error;
  for (const fs::directory_entry& folder : fs::directory_iterator(home_, error)) {
    const std::string id = path_to_utf8(folder.path().filename());
    const auto written = fs::last_write_time(project_file_in(folder.path()), error);
    if (!error && id == safe_file_name(id)) by_time.emplace(written, id);
  }
  std::vector<std::string> ids;
  if (!given_.empty()) ids.emplace_back(kGivenId);
  for (const auto& [written, id] : by_time) {
    if (path_of(id) != given_) ids.push_back(id);
  }
  return ids;
}

Json Projects::to_resume(const std::vector<int>& files) {
  std::set<fs::path> given;
  for (const int file : files) given.insert(catalogue_.entry(file).path);
  const std::scoped_lock lock(mutex_);
  for (const std::string& id : newest_first()) {
    if (id == kGivenId || given.empty() || is_about(path_of(id), given)) return id;
  }
  return nullptr;
}

Json Projects::list() {
  const std::scoped_lock lock(mutex_);
  Json projects = Json::array();
  for (const std::string& id : newest_first()) {
    std::error_code ignored;
    const std::chrono::duration<double> age =
        fs::file_time_type::clock::now() - fs::last_write_time(path_of(id), ignored);
    projects.emplace_back(state_of(id))["seconds"] = age.count();
  }
  return projects;
}

Json Projects::open(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  Json json = state_of(id);
  json.update(project_view(catalogue_, read_file(path_of(id)), path_of(id)));
  return json;
}

Json Projects::open_dropped(int file) {
  const fs::path path = catalogue_.entry(file).path;
  const fs::path drop = workspace_.folder() / *path.lexically_relative(workspace_.folder()).begin();
  Json json{{"id", ""},
            {"name", path_to_utf8(path.stem())},
            {"path", ""},
            {"isGiven", false},
            {"revision", ""}};
  json.update(project_view(catalogue_, read_file(path), path, drop));
  return json;
}

/// A file in one of the studio's own folders may go at any time, so the project takes a copy, with
/// the folder that holds its textures and buffers. The user's own files stay where they are.
fs::path Projects::kept_in(const fs::path& files, const fs::path& file) const {
  if (lies_in(files, file) || !fs::exists(file)) return file;
  const auto first_below = [&](const fs::path& folder) {
    return folder / *file.lexically_relative(folder).begin();
  };
  const fs::path characters = fs::absolute(CharacterLibrary().folder());
  fs::path group;
  fs::path name;
  if (lies_in(workspace_.folder(), file)) {
    group = first_below(workspace_.folder());
  } else if (lies_in(characters, file)) {
    group = first_below(characters);
    name = "saved-" + digest_of_file(file).substr(0, 8);
  } else if (lies_in(home_, file) && lies_in(first_below(home_) / kFilesFolder, file)) {
    group = first_below(first_below(home_) / kFilesFolder);
  }
  if (group.empty() || group == file) return file;
  const fs::path copy = files / (name.empty() ? group.filename() : name);
  copy_once(group, copy);
  return copy / file.lexically_relative(group);
}

Json Projects::save(const Json& request) {
  const std::scoped_lock lock(mutex_);
  std::string id = request.at("id").get<std::string>();
  if (id.empty() || digest_of_file(path_of(id)) != request.at("revision").get<std::string>())
    id = unused_id(request.at("name").get<std::string>());
  const fs::path path = path_of(id);
  const fs::path files = path.parent_path() / kFilesFolder;
  write_file(path, project_text(catalogue_, request.at("project"), path, files,
                                [&](const fs::path& file) { return kept_in(files, file); }));
  return state_of(id);
}

Json Projects::rename(const std::string& id, const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const fs::path from = project_file_in(folder_of(id));
  const std::string new_id = unused_id(name);
  const fs::path to = path_of(new_id);
  // The file has both names while its folder is renamed, so that a stop in between loses nothing.
  write_file(from.parent_path() / to.filename(), read_file(from));
  fs::rename(from.parent_path(), to.parent_path());
  fs::remove(to.parent_path() / from.filename());
  catalogue_.follow(from.parent_path(), to.parent_path());
  return state_of(new_id);
}

void Projects::remove(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  if (fs::exists(path_of(id))) fs::remove_all(folder_of(id));
}

fs::path Projects::folder_of(const std::string& id) const {
  if (id == kGivenId)
    throw Error(ErrorKind::Usage, "this project is a file of your own, so it is left as it is");
  return path_of(id).parent_path();
}

}  // namespace understudy::studio
