#include "workspace.h"

#include <chrono>

#include "system.h"
#include "understudy/library.h"

namespace understudy::studio {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kRunPrefix = "run-";
constexpr std::uint64_t kStoredBytes = 8ULL << 30;  ///< The most that is dropped in one run.

/// With `only`, all runs but that one count as old.
void sweep_old_runs(const fs::path& runs, const fs::path& only) {
  const auto oldest = fs::file_time_type::clock::now() - std::chrono::days(7);
  std::error_code error;
  for (const fs::directory_entry& run : fs::directory_iterator(runs, error)) {
    const bool is_old =
        only.empty() ? run.last_write_time(error) < oldest && !error : run.path() != only;
    if (is_old && path_to_utf8(run.path().filename()).starts_with(kRunPrefix)) {
      fs::remove_all(run.path(), error);
    }
  }
}

/// A glTF file finds its side files by name, so a name is changed only where a system forbids it.
fs::path plain_name(std::string_view name) {
  constexpr std::size_t kLongestName = 255;
  return path_from_utf8(safe_file_name(to_utf8(name), kLongestName));
}

}  // namespace

Workspace::Workspace(const std::string& run) : is_resumable_(!run.empty()) {
  const fs::path characters = CharacterLibrary().folder();
  if (characters.empty())
    throw Error(ErrorKind::Io, "there is no home folder; set UNDERSTUDY_HOME");
  const fs::path runs = fs::absolute(characters).parent_path() / "studio";
  folder_ = runs / plain_name(std::string(kRunPrefix) + (is_resumable_ ? run : random_digits(8)));
  sweep_old_runs(runs, is_resumable_ ? folder_ : fs::path());
  std::error_code error;
  if (!fs::create_directories(folder_, error) && (error || !is_resumable_)) {
    throw Error(ErrorKind::Io,
                fmt::format("{}: cannot be made ({}); set UNDERSTUDY_HOME to a folder of yours",
                            path_to_utf8(folder_), error.message()));
  }
  fs::permissions(folder_, fs::perms::owner_all, error);
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::remove_all(is_kept_ ? start_page() : folder_, ignored);
}

fs::path Workspace::fresh(std::string_view kind) {
  fs::path path;
  while (path.empty() || fs::exists(path)) path = folder_ / fmt::format("{}-{}", kind, ++paths_);
  return path;
}

fs::path Workspace::store(const std::string& drop, const std::string& name,
                          std::string_view bytes) {
  if (stored_bytes_ + bytes.size() > kStoredBytes) {
    throw Error(ErrorKind::TooLarge,
                fmt::format("one run takes {} GiB of dropped files at most; start the studio again",
                            kStoredBytes >> 30));
  }
  fs::path path = folder_ / plain_name("drop-" + drop);
  for (std::size_t start = 0; start <= name.size();) {
    const std::size_t end = std::min(name.find('/', start), name.size());
    const std::string part = name.substr(start, end - start);
    if (part.empty() || part == "." || part == "..") {
      throw Error(ErrorKind::Usage, fmt::format("'{}' is no name of a file in a folder", name));
    }
    path /= plain_name(part);
    start = end + 1;
  }
  write_file(path, bytes);
  stored_bytes_ += bytes.size();
  return path;
}

}  // namespace understudy::studio
