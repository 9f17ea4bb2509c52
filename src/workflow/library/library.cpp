// An entry is built in the work folder and renamed into place. What a killed writer left there is
// cleared, or put back, by the next process that opens the library.
#include "understudy/library.h"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "base/text.h"
#include "formats/common/side_files.h"
#include "formats/io/files.h"
#include "formats/json/json.h"
#include "understudy/character.h"
#include "workflow/library/folder_lock.h"
#include "workflow/library/skeleton_print.h"
#include "workflow/outputs.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kEntryFormat = "understudy-character";
constexpr int kEntryVersion = 1;
constexpr const char* kEntryFile = "character.json";
constexpr const char* kEntryRig = "character.rig.json";
constexpr const char* kEntryPairs = "character.settings.json";
constexpr const char* kFormerFolder = ".former";
constexpr const char* kWorkFolder = ".work";
constexpr const char* kReplacedFolder = ".work/replaced";

fs::path path_in_environment(const std::string& name) {
#ifdef _WIN32
  const wchar_t* value = _wgetenv(fs::path(name).c_str());
#else
  const char* value = std::getenv(name.c_str());
#endif
  return value == nullptr ? fs::path() : fs::path(value);
}

fs::path default_home() {
  const auto below = [](const char* variable, const char* rest) {
    const fs::path base = path_in_environment(variable);
    return base.is_absolute() ? base / rest : fs::path();
  };
  if (fs::path home = path_in_environment("UNDERSTUDY_HOME"); !home.empty()) return home;
#if defined(_WIN32)
  return below("LOCALAPPDATA", "Understudy");
#elif defined(__APPLE__)
  return below("HOME", "Library/Application Support/Understudy");
#else
  const fs::path home = below("XDG_DATA_HOME", "understudy");
  return home.empty() ? below("HOME", ".local/share/understudy") : home;
#endif
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

void check_done(const std::error_code& error, const fs::path& path) {
  if (!error) return;
  fail(ErrorKind::Io, "{}: cannot be changed ({}); the library is as it was", path_to_utf8(path),
       error.message());
}

void move_entry(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::create_directories(to.parent_path(), error);
  if (!error) fs::rename(from, to, error);
  check_done(error, from);
}

std::vector<fs::path> entry_folders(const fs::path& folder) {
  std::vector<fs::path> folders;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code ignored;
    const bool hidden = path_to_utf8(entry->path().filename()).starts_with('.');
    if (!hidden && entry->is_directory(ignored)) folders.push_back(entry->path());
  }
  std::ranges::sort(folders);
  return folders;
}

/// Needs the lock for writing.
void clear_work(const fs::path& library) {
  for (const fs::path& old : entry_folders(library / kReplacedFolder)) {
    if (!is_there(library / old.filename())) move_entry(old, library / old.filename());
  }
  std::error_code ignored;
  // A replaced entry that is half deleted must never be put back.
  fs::rename(library / kReplacedFolder, library / kWorkFolder / "spent", ignored);
  fs::remove_all(library / kWorkFolder, ignored);
}

std::unique_ptr<FolderLock> lock_for_writing(const fs::path& library) {
  if (library.empty()) fail(ErrorKind::Io, "there is no home folder; set UNDERSTUDY_HOME");
  auto lock = std::make_unique<FolderLock>(library, FolderLock::Use::Write);
  clear_work(library);
  return lock;
}

std::unique_ptr<FolderLock> lock_for_reading(const fs::path& library) {
  if (library.empty()) return nullptr;
  auto lock = std::make_unique<FolderLock>(library, FolderLock::Use::Read);
  if (!is_there(library / kReplacedFolder)) return lock;
  lock.reset();
  return lock_for_writing(library);
}

struct StoredCharacter : SavedCharacter {
  SkeletonPrint skeleton;
};

StoredCharacter read_entry(const fs::path& folder) {
  const fs::path path = folder / kEntryFile;
  const std::string text = read_text_file(path);
  return naming_file(path_to_utf8(path), [&] {
    const JsonValue root = JsonValue::parse(text, kEntryFormat, kEntryVersion);
    root.allow_only({"name", "file", "joints"});
    const auto file = find_side_file(path, root.at("file").text());
    if (!file) root.at("file").refuse("the file is gone; add the character again");
    StoredCharacter saved{{root.at("name").text(), *file, folder / kEntryRig}};
    for (const auto& [name, joint] : root.at("joints").members()) {
      saved.skeleton[name] = {joint.at("node").integer(), joint.at("parent").text(),
                              static_cast<float>(joint.at("length").number())};
    }
    saved.joints = static_cast<int>(saved.skeleton.size());
    return saved;
  });
}

std::vector<StoredCharacter> read_entries(const fs::path& library) {
  std::vector<StoredCharacter> entries;
  for (const fs::path& folder : entry_folders(library)) {
    try {
      entries.push_back(read_entry(folder));
    } catch (const Error& error) {
      entries.push_back({{.name = path_to_utf8(folder.filename()), .fault = error.what()}});
    }
  }
  return entries;
}

/// Looks among the folders that exist, so that no name leads out of the library.
fs::path find_entry(const fs::path& library, const std::string& name) {
  std::vector<std::string> names;
  for (const fs::path& folder : entry_folders(library)) {
    names.push_back(path_to_utf8(folder.filename()));
    if (lower_case(names.back()) == lower_case(name)) return folder;
  }
  fail(ErrorKind::Usage, "there is no saved character '{}'; {}", name,
       names.empty() ? "`library.add` saves one" : suggest(name, names));
}

/// Without its rig file, a character is mapped automatically.
RigSpec saved_spec(const SavedCharacter& saved) {
  return is_there(saved.rig_file) ? read_rig_file(saved.rig_file) : RigSpec{};
}

bool same_bytes(const fs::path& a, const fs::path& b) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(a, error);
  return !error && size == fs::file_size(b, error) && read_file(a) == read_file(b);
}

/// Axes, unit and the origin of a pose belong to one file, and pose offsets to one character.
RigSpec for_another_file(RigSpec spec, bool same_build) {
  spec.up.reset();
  spec.forward.reset();
  spec.metres_per_unit.reset();
  if (!same_build) spec.poses.clear();
  if (!spec.poses.contains(spec.pose)) spec.pose.clear();
  for (auto& [name, pose] : spec.poses) {
    if (pose.origin != PoseOrigin::File) pose = {.offsets = pose.offsets};
  }
  return spec;
}

/// Copies the file into `folder` or below, with its textures and buffers around it as they were.
fs::path copy_with_side_files(const Asset& asset, const fs::path& folder) {
  fs::path copy = folder;
  std::map<fs::path, fs::path> places;  // From the way to a side file, to the file.
  std::ptrdiff_t steps_up = 0;
  for (const SideFile& side : side_files(asset)) {
    if (side.found.empty()) continue;
    fs::path way = path_from_utf8(side.name).lexically_normal();
    if (way.has_root_path()) way = way.filename();
    steps_up = std::max(steps_up, std::ranges::count(way, ".."));
    places.emplace(way, side.found);
  }
  // Deep enough that ../textures is still in the folder.
  for (; steps_up > 0; --steps_up) copy /= "model";
  for (const auto& [way, file] : places) {
    write_file((copy / way).lexically_normal(), read_file(file));
  }
  copy /= asset.file.path.filename();
  write_file(copy, read_file(asset.file.path));
  return copy;
}

/// All but the rig file. Returns the side files that could not be kept.
std::vector<std::string> build_entry(const fs::path& folder, const std::string& name,
                                     const Asset& asset) {
  const fs::path copy = copy_with_side_files(asset, folder / "files");

  Json json = versioned_json(kEntryFormat, kEntryVersion);
  json["name"] = name;
  json["file"] = path_to_utf8(copy.lexically_relative(folder));
  json["joints"] = Json::object();
  for (const auto& [key, joint] : print_of(asset.skeleton)) {
    json["joints"][key] = {
        {"node", joint.node}, {"parent", joint.parent}, {"length", tidy(joint.length)}};
  }
  write_file(folder / kEntryFile, to_text(json));
  return missing_files(asset);
}

/// The rig file as it is, with the user's comments, and all that its pose files need.
void copy_rig_file(const fs::path& entry, const fs::path& draft) {
  const auto copy = [&](const fs::path& file) {
    std::error_code error;
    const fs::path way = fs::relative(file, entry, error);
    check_done(error, file);
    if (!way.empty() && *way.begin() != "..") write_file(draft / way, read_file(file));
  };
  copy(entry / kEntryRig);
  for (const auto& [name, pose] : read_rig_file(entry / kEntryRig).poses) {
    if (pose.origin != PoseOrigin::File) continue;
    copy(pose.file);
    for (const SideFile& side : side_files(read_pose_file(pose.file))) {
      if (!side.found.empty()) copy(side.found);
    }
  }
}

std::vector<ChainPair> saved_pairs(const fs::path& entry) {
  return is_there(entry / kEntryPairs) ? read_settings(entry / kEntryPairs).chains
                                       : std::vector<ChainPair>();
}

/// The entry that was there is kept, in place of the one before it.
void install_entry(const fs::path& draft, const fs::path& entry) {
  const fs::path library = entry.parent_path();
  const fs::path replaced = library / kReplacedFolder / entry.filename();
  const fs::path former = library / kFormerFolder / entry.filename();
  if (is_there(entry)) move_entry(entry, replaced);
  move_entry(draft, entry);
  if (is_there(former)) move_entry(former, library / kWorkFolder / "removed");
  if (is_there(replaced)) move_entry(replaced, former);
  clear_work(library);
}

}  // namespace

RigSpec with_pose_files_in(const fs::path& folder, RigSpec spec) {
  int count = 0;
  for (auto& [name, pose] : spec.poses) {
    if (pose.origin != PoseOrigin::File) continue;
    const Asset asset = read_pose_file(pose.file);
    pose.file = copy_with_side_files(asset, folder / fmt::format("pose-{}", ++count));
  }
  return spec;
}

void check_character_name(const std::string& name) {
  // With a dot, a name could be taken for a file.
  if (name != safe_file_name(to_utf8(name)) || name.find('.') != std::string::npos) {
    fail(ErrorKind::Usage,
         "'{}' cannot be a character's name; use letters, figures, spaces, - and _, as in 'hero-2'",
         name);
  }
}

CharacterLibrary::CharacterLibrary() : CharacterLibrary(default_home()) {}

CharacterLibrary::CharacterLibrary(const fs::path& home)
    : folder_(home.empty() ? home : home / "characters") {}

std::vector<SavedCharacter> CharacterLibrary::list() const {
  const auto lock = lock_for_reading(folder_);
  const std::vector<StoredCharacter> stored = read_entries(folder_);
  std::vector<SavedCharacter> entries(stored.begin(), stored.end());
  for (SavedCharacter& saved : entries) {
    try {
      saved_spec(saved);
    } catch (const Error& error) {
      saved = {.name = saved.name, .fault = error.what()};
    }
  }
  return entries;
}

SavedCharacter CharacterLibrary::get(const std::string& name) const {
  const auto lock = lock_for_reading(folder_);
  return read_entry(find_entry(folder_, name));
}

fs::path CharacterLibrary::rig_file(const std::string& name) const {
  check_character_name(name);
  const auto lock = lock_for_reading(folder_);
  const fs::path path = folder_ / path_from_utf8(lower_case(name)) / kEntryRig;
  return is_there(path) ? path : fs::path();
}

CharacterLibrary::Loaded CharacterLibrary::load(const std::string& name, bool with_rig) const {
  const auto lock = lock_for_reading(folder_);
  const StoredCharacter saved = read_entry(find_entry(folder_, name));
  return {read_asset(saved.file), saved.rig_file, with_rig ? saved_spec(saved) : RigSpec{}};
}

std::optional<CharacterLibrary::Match> CharacterLibrary::recognise(const Asset& asset) const {
  constexpr float kSameFile = -1.0F;
  const auto lock = lock_for_reading(folder_);
  const std::vector<StoredCharacter> entries = read_entries(folder_);
  if (entries.empty()) return std::nullopt;
  const SkeletonPrint here = print_of(asset.skeleton);
  const SavedCharacter* nearest = nullptr;
  float least = 0.0F;
  for (const StoredCharacter& saved : entries) {
    auto difference = build_difference(saved.skeleton, here);
    if (difference && same_bytes(saved.file, asset.file.path)) difference = kSameFile;
    if (!difference || (nearest != nullptr && *difference >= least)) continue;
    nearest = &saved;
    least = *difference;
  }
  if (nearest == nullptr) return std::nullopt;
  return Match{nearest->name, least == kSameFile};
}

CharacterLibrary::Description CharacterLibrary::description_for(const std::string& name,
                                                                const Asset& asset) const {
  const auto lock = lock_for_reading(folder_);
  const StoredCharacter saved = read_entry(find_entry(folder_, name));
  const RigSpec spec = saved_spec(saved);
  if (same_bytes(saved.file, asset.file.path)) return {saved.rig_file, spec, true};
  const SkeletonPrint here = print_of(asset.skeleton);
  const std::optional<float> difference = build_difference(saved.skeleton, here);
  if (!difference) {
    fail(ErrorKind::Usage, "{}: has not the skeleton of the saved character '{}'",
         path_to_utf8(asset.file.path), saved.name);
  }
  return {saved.rig_file,
          for_another_file(carried_over(spec, saved.skeleton, here), *difference < kSameBuild)};
}

std::vector<std::string> CharacterLibrary::add(const std::string& name, const Asset& asset,
                                               const RigSpec& spec, bool replace,
                                               const std::vector<ChainPair>* pairs) const {
  return store(name, asset, &spec, replace, pairs);
}

std::vector<std::string> CharacterLibrary::replace_file(const std::string& name,
                                                        const Asset& asset) const {
  return store(name, asset, nullptr, true, nullptr);
}

std::vector<std::string> CharacterLibrary::store(const std::string& name, const Asset& asset,
                                                 const RigSpec* spec, bool replace,
                                                 const std::vector<ChainPair>* pairs) const {
  check_character_name(name);
  const auto lock = lock_for_writing(folder_);
  const fs::path entry = folder_ / path_from_utf8(lower_case(name));
  if (is_there(entry) && !replace) {
    fail(ErrorKind::Usage, "'{}' is saved already; choose another name, or add `replace`", name);
  }
  const fs::path draft = folder_ / kWorkFolder / "draft";
  try {
    if (spec == nullptr) {
      copy_rig_file(entry, draft);
    } else {
      write_rig_file(draft / kEntryRig, with_pose_files_in(draft, *spec));
    }
    std::vector<std::string> lacking = build_entry(draft, name, asset);
    const std::vector<ChainPair> kept = pairs != nullptr ? *pairs : saved_pairs(entry);
    if (!kept.empty()) write_settings(draft / kEntryPairs, {.chains = kept});
    install_entry(draft, entry);
    return lacking;
  } catch (const Error&) {
    clear_work(folder_);
    throw;
  }
}

void CharacterLibrary::remove(const std::string& name) const {
  const auto lock = lock_for_writing(folder_);
  const fs::path entry = find_entry(folder_, name);
  move_entry(entry, folder_ / kWorkFolder / "removed");
  std::error_code ignored;
  fs::remove_all(folder_ / kFormerFolder / entry.filename(), ignored);
  clear_work(folder_);
}

void CharacterLibrary::restore(const std::string& name) const {
  const auto lock = lock_for_writing(folder_);
  const fs::path entry = find_entry(folder_, name);
  const fs::path former = folder_ / kFormerFolder / entry.filename();
  if (!is_there(former))
    fail(ErrorKind::Usage, "'{}' has replaced nothing that could come back", name);
  install_entry(former, entry);
}

std::vector<ChainPair> CharacterLibrary::pairs(const std::string& name) const {
  const auto lock = lock_for_reading(folder_);
  return saved_pairs(find_entry(folder_, name));
}

}  // namespace understudy
