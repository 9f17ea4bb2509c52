#pragma once
#include <mutex>

#include "catalogue.h"

namespace understudy::studio {

/// The projects in the home folder, and the one that the command line has named. The page knows
/// each by an id. Threads may share it, and all calls throw Error.
class Projects {
 public:
  Projects(Workspace& workspace, Catalogue& catalogue);

  void give(const std::filesystem::path& project);
  /// The one to start on: the given one, or the newest that is about `files`. Null if none.
  Json to_resume(const std::vector<int>& files);
  /// The newest first.
  Json list();

  /// {"id", "name", "revision"} with what `project_view` gives.
  Json open(const std::string& id);
  /// The same for a dropped project file, which has no id until it is saved.
  Json open_dropped(int file);
  /// For {"id", "name", "revision", "project"}, of which it returns the first three. If the file is
  /// no longer that revision, or there is no id, the project gets a new one.
  Json save(const Json& request);
  Json rename(const std::string& id, const std::string& name);
  void remove(const std::string& id);
  /// Only those in the home folder have one of their own.
  [[nodiscard]] std::filesystem::path folder_of(const std::string& id) const;

 private:
  [[nodiscard]] std::filesystem::path path_of(const std::string& id) const;
  [[nodiscard]] std::string unused_id(const std::string& name) const;
  [[nodiscard]] Json state_of(const std::string& id) const;
  [[nodiscard]] std::vector<std::string> newest_first() const;
  [[nodiscard]] std::filesystem::path kept_in(const std::filesystem::path& files,
                                              const std::filesystem::path& file) const;

  Workspace& workspace_;
  Catalogue& catalogue_;
  std::filesystem::path home_;
  std::filesystem::path given_;
  std::mutex mutex_;
};

}  // namespace understudy::studio
