#include "base/fail.h"
#include "base/text.h"
#include "understudy/files.h"
#include "understudy/project.h"

namespace understudy {
namespace fs = std::filesystem;

FileFinder::FileFinder(const fs::path& project)
    : folder_(fs::absolute(project).lexically_normal().parent_path()) {}

const std::vector<fs::path>& FileFinder::files_below(const fs::path& folder) {
  // The folder may be a whole home.
  constexpr int kDeepest = 4;
  constexpr int kMostEntries = 50'000;
  const auto [listing, is_new] = listings_.try_emplace(folder);
  if (!is_new) return listing->second;
  std::error_code error;
  std::error_code ignored;
  int seen = 0;
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end && ++seen < kMostEntries; entry.increment(error)) {
    const bool is_hidden = path_to_utf8(entry->path().filename()).starts_with('.');
    if (is_hidden || entry.depth() >= kDeepest) entry.disable_recursion_pending();
    if (!is_hidden && entry->is_regular_file(ignored)) listing->second.push_back(entry->path());
  }
  std::ranges::sort(listing->second);
  return listing->second;
}

FoundFile FileFinder::find(const std::string& stated, const std::string& digest) {
  const fs::path was = (folder_ / path_from_utf8(stated)).lexically_normal();
  const std::string name = path_to_utf8(was.filename());
  const auto is_same = [&](const fs::path& file) {
    const auto [known, is_new] = digests_.try_emplace(file);
    if (is_new) known->second = digest_of_file(file);
    return known->second == digest;
  };
  std::error_code ignored;
  if (fs::is_regular_file(was, ignored)) {
    return {was, true,
            digest.empty() || is_same(was)
                ? ""
                : name + " has changed since the project was saved, and is used as it is now"};
  }
  fs::path near = was.parent_path();
  const bool has_its_folder = fs::is_directory(near, ignored);
  near = has_its_folder || near == near.root_path() ? near : near.parent_path();
  const auto moved_to = [&](const fs::path& file, const char* more) {
    const std::string place = path_to_utf8(file.lexically_relative(folder_));
    return FoundFile{file, true, fmt::format("{} has moved to {}{}", name, place, more)};
  };
  std::vector<fs::path> namesakes;
  for (const auto& [folder, is_close] :
       {std::pair{near, true}, {folder_, true}, {near.parent_path(), false}}) {
    if (folder == folder.root_path()) continue;
    for (const fs::path& file : files_below(folder)) {
      const bool has_name = file.filename() == was.filename();
      // Reading every file of a library to find a renamed one would take too long.
      const bool may_be_renamed = is_close && file.extension() == was.extension();
      if ((has_name || may_be_renamed) && !digest.empty() && is_same(file))
        return moved_to(file, "");
      if (has_name && is_close && std::ranges::count(namesakes, file) == 0)
        namesakes.push_back(file);
    }
  }
  // Our own results bear the names of their sources.
  std::erase_if(namesakes, [&](const fs::path& file) {
    return fs::exists(file.parent_path() / ".understudy", ignored);
  });
  if (namesakes.size() == 1)
    return moved_to(namesakes[0], digest.empty() ? "" : ", and has changed");
  return {was, false, fmt::format("{} is no longer at {}, nor near it", name, stated)};
}

}  // namespace understudy
