#include "catalogue.h"

#include "project_text.h"
#include "understudy/character.h"
#include "understudy/rig.h"

namespace understudy::studio {
namespace fs = std::filesystem;

namespace {

constexpr const char* kListFile = "files.json";
constexpr int kListVersion = 1;

}  // namespace

Catalogue::Catalogue(Workspace& workspace) : workspace_(workspace) {
  if (!fs::exists(workspace.folder() / kListFile)) return;
  const Json list = Json::parse(read_file(workspace.folder() / kListFile));
  if (list.at("version") != kListVersion)
    throw Error(ErrorKind::Unsupported, "A newer studio has used this tab; open it in a new one.");
  for (const Json& file : list.at("files")) {
    const auto text = [&](int index) { return file.at(index).get<std::string>(); };
    entries_.push_back(
        {path_from_utf8(text(0)), text(1), path_from_utf8(text(2)), text(3), {}, text(4)});
  }
}

void Catalogue::write_list() const {
  if (!workspace_.is_resumable()) return;
  Json files = Json::array();
  for (const Entry& file : entries_) {
    files.push_back(Json::array({path_to_utf8(file.path), file.saved_name,
                                 path_to_utf8(file.skeleton_file), file.actor, file.digest}));
  }
  write_file(workspace_.folder() / kListFile,
             Json{{"version", kListVersion}, {"files", std::move(files)}}.dump());
}

int Catalogue::add(Entry entry) {
  std::error_code ignored;
  entry.written = fs::last_write_time(entry.path, ignored);
  const std::scoped_lock lock(mutex_);
  for (int file = 0; file < std::ssize(entries_); ++file) {
    const Entry& known = entries_[file];
    if (known.path == entry.path && known.skeleton_file == entry.skeleton_file &&
        known.actor == entry.actor && known.written == entry.written) {
      return file;
    }
  }
  entries_.push_back(std::move(entry));
  write_list();
  return static_cast<int>(entries_.size()) - 1;
}

Catalogue::Entry Catalogue::entry(int file) const {
  const std::scoped_lock lock(mutex_);
  if (file < 0 || file >= std::ssize(entries_))
    throw Error(ErrorKind::Usage, fmt::format("there is no file {}", file));
  return entries_[file];
}

int Catalogue::file(const Json& request) {
  const int own = request.at("file").get<int>();
  return request.contains("playedOn")
             ? add({.path = entry(own).path,
                    .skeleton_file = entry(request.at("playedOn").get<int>()).path})
             : own;
}

std::shared_ptr<const Asset> Catalogue::asset(int file) {
  return assets_.get(std::to_string(file), [&] {
    const Entry wanted = entry(file);
    ReadOptions options{.skeleton_file = wanted.skeleton_file, .skeleton_optional = true};
    Asset asset = with_actor_alone(read_asset(wanted.path, options), wanted.actor);
    // The meshes of a prop or a set follow no joint, and such are read only with their looks.
    options.appearance =
        std::ranges::none_of(asset.skeleton.nodes, &Node::is_joint) && asset.meshes.empty();
    if (options.appearance) asset = read_asset(wanted.path, options);
    check_unchanged(file);
    if (asset.file.format != Format::Pmx) asset.document.reset();
    return asset;
  });
}

void Catalogue::check_unchanged(int file) {
  const fs::path path = entry(file).path;
  const std::string digest = digest_of_file(path);
  const std::scoped_lock lock(mutex_);
  std::string& first = entries_[file].digest;
  if (first.empty()) {
    first = digest;
    write_list();
  }
  if (first == digest) return;
  throw Error(ErrorKind::Usage,
              fmt::format("{}: has changed or gone since it was opened; drop it on the page again",
                          path_to_utf8(path.filename())));
}

std::string Catalogue::digest(int file) {
  if (entry(file).digest.empty()) check_unchanged(file);
  return entry(file).digest;
}

void Catalogue::follow(const fs::path& from, const fs::path& to) {
  const std::scoped_lock lock(mutex_);
  for (Entry& entry : entries_) {
    for (fs::path* path : {&entry.path, &entry.skeleton_file}) {
      if (!path->empty() && lies_in(from, *path)) *path = to / path->lexically_relative(from);
    }
  }
  write_list();
}

Body Catalogue::body(const Json& request) {
  const int number = file(request);
  const std::string text = request.at("rig").get<std::string>();
  Body body{.asset = asset(number), .key = fmt::format("{} {}", number, text)};
  body.rig = rigs_.get(body.key, [&] { return Rig(*body.asset, rig_spec(text)); });
  return body;
}

std::string Catalogue::rig_text(const RigSpec& spec) {
  return rig_file_text(with_pose_files_in(workspace_.fresh("poses"), spec),
                       workspace_.folder() / "rig.json");
}

RigSpec Catalogue::rig_spec(const std::string& text) const {
  return parse_rig_file(text, workspace_.folder() / "rig.json");
}

}  // namespace understudy::studio
