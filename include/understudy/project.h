// A studio's project file, as the jobs that export it. docs/projects.md describes it. In tools.
#pragma once
#include "understudy/job.h"

namespace understudy {

inline constexpr std::string_view kProjectExtension = ".understudy";
inline constexpr std::string_view kProjectFormat = "understudy-project";
inline constexpr int kProjectVersion = 1;

struct Build {
  std::vector<Job> jobs;           ///< The character's, and its partner's if it has one.
  std::vector<std::string> notes;  ///< On the files that have moved or changed.
};

/// The clips go into `folder`, or if that is empty where the project says. Throws Error, which
/// names any file that is needed and cannot be found.
[[nodiscard]] Build read_project(const std::filesystem::path& path,
                                 const std::filesystem::path& folder = {});
/// The same from its text. `path` is where that is kept.
[[nodiscard]] Build parse_project(const std::string& text, const std::filesystem::path& path,
                                  const std::filesystem::path& folder = {});

/// A file that a project names.
struct FoundFile {
  std::filesystem::path path;  ///< Where it was, if it is not found.
  bool exists = false;
  std::string note;  ///< Empty if it is where and as it was.
};

/// Finds the files of one project, also where they have been moved or renamed: below the project's
/// folder, or near where they were. A file is known by its content, or else by a name that no other
/// there has.
class FileFinder {
 public:
  explicit FileFinder(const std::filesystem::path& project);
  /// `digest` is that of digest_of_file when the project was saved.
  [[nodiscard]] FoundFile find(const std::string& stated, const std::string& digest);

 private:
  const std::vector<std::filesystem::path>& files_below(const std::filesystem::path& folder);

  std::filesystem::path folder_;
  std::map<std::filesystem::path, std::vector<std::filesystem::path>> listings_;
  std::map<std::filesystem::path, std::string> digests_;
};

}  // namespace understudy
