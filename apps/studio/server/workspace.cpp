#include "workspace.h"

#include <chrono>

#include "base/fail.h"
#include "base/text.h"
#include "formats/io/files.h"
#include "system.h"
#include "workflow/library/library.h"
#include "workflow/outputs.h"

namespace understudy::studio {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kRunPrefix = "run-";
constexpr Limit kStoredBytes{"bytes of dropped files in one run", 8ULL << 30};

void sweep_old_runs(const fs::path& runs) {
  const auto oldest = fs::file_time_type::clock::now() - std::chrono::days(7);
  std::error_code error;
  for (const fs::directory_entry& run : fs::directory_iterator(runs, error)) {
    const bool is_old = run.last_write_time(error) < oldest && !error;
    if (is_old && path_to_utf8(run.path().filename()).starts_with(kRunPrefix)) {
      fs::remove_all(run.path(), error);
    }
  }
}

/// A glTF file finds its side files by name, so a name is changed only where a system forbids it.
fs::path plain_name(std::string_view name) {
  const std::string text = to_utf8(name);
  const std::string safe = safe_file_name(text);
  const bool is_only_long = safe == first_bytes(text, safe.size()) && safe.size() > 64 &&
                            text.find_first_of("<>:\"\\|?*") == std::string::npos &&
                            printable(text) == text;
  return path_from_utf8(is_only_long ? text : safe);
}

}  // namespace

Workspace::Workspace() {
  const fs::path characters = CharacterLibrary().folder();
  if (characters.empty()) fail(ErrorKind::Io, "there is no home folder; set UNDERSTUDY_HOME");
  const fs::path runs = fs::absolute(characters).parent_path() / "studio";
  sweep_old_runs(runs);
  folder_ = runs / (std::string(kRunPrefix) + random_digits(8));
  std::error_code error;
  if (!fs::create_directories(folder_, error)) {
    fail(ErrorKind::Io, "{}: cannot be made ({}); set UNDERSTUDY_HOME to a folder of yours",
         path_to_utf8(folder_), error.message());
  }
  fs::permissions(folder_, fs::perms::owner_all, error);
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::remove_all(is_kept_ ? start_page() : folder_, ignored);
}

fs::path Workspace::fresh(std::string_view kind) {
  return folder_ / fmt::format("{}-{}", kind, ++paths_);
}

fs::path Workspace::store(const std::string& drop, const std::string& name,
                          std::string_view bytes) {
  kUploadBytes.check(bytes.size());
  kStoredBytes.check(stored_bytes_ + bytes.size());
  fs::path path = folder_ / plain_name("drop-" + drop);
  for (std::size_t start = 0; start <= name.size();) {
    const std::size_t end = std::min(name.find('/', start), name.size());
    const std::string part = name.substr(start, end - start);
    if (part.empty() || part == "." || part == "..") {
      fail(ErrorKind::Usage, "'{}' is no name of a file in a folder", name);
    }
    path /= plain_name(part);
    start = end + 1;
  }
  write_file(path, bytes);
  stored_bytes_ += bytes.size();
  return path;
}

}  // namespace understudy::studio
