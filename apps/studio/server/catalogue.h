#pragma once
#include <filesystem>
#include <mutex>
#include <string>
#include <vector>

#include "packet.h"
#include "recent.h"
#include "understudy/job.h"
#include "workspace.h"

namespace understudy::studio {

/// A file with the rig that the page has chosen for it.
struct Body {
  std::shared_ptr<const Asset> asset;
  std::shared_ptr<const Rig> rig;
  std::string key;  ///< Equal for equal bodies.
};

/// The files that the page may use, by number: it never names a path. Threads may share it, and all
/// calls throw Error.
class Catalogue {
 public:
  explicit Catalogue(Workspace& workspace);

  struct Entry {
    std::filesystem::path path;
    std::string saved_name;               ///< Empty unless it is a saved character.
    std::filesystem::path skeleton_file;  ///< As in ReadOptions.
    std::string actor;                    ///< One of several in the file, or empty for all of it.
    std::filesystem::file_time_type written;  ///< Set by `add`.
    std::string digest;                       ///< Of the file as it was first read.
  };
  /// A file that has been replaced since it was added gets a new number.
  int add(Entry entry);
  [[nodiscard]] Entry entry(int file) const;
  /// For {"file": number, "playedOn": number}. The second is optional: the PMX model of a VMD file.
  /// Such a pair has a number of its own.
  int file(const Json& request);

  /// Read as the command line reads it. Only a PMX model keeps its document, which drives bones.
  std::shared_ptr<const Asset> asset(int file);
  /// Refuses a file that is no longer what the page shows. For what reads it again by its path.
  void check_unchanged(int file);
  /// Of the file as the page shows it.
  std::string digest(int file);
  /// After a folder has been renamed.
  void follow(const std::filesystem::path& from, const std::filesystem::path& to);
  /// For a request as `file` takes it, with "rig": the text of a rig file.
  Body body(const Json& request);

  /// The text of a rig file for the page, and back. Pose files are copied into the workspace.
  std::string rig_text(const RigSpec& spec);
  [[nodiscard]] RigSpec rig_spec(const std::string& text) const;

 private:
  /// For the next start of a resumable workspace. The mutex must be held.
  void write_list() const;

  Workspace& workspace_;
  mutable std::mutex mutex_;
  std::vector<Entry> entries_;
  Recent<Asset> assets_{12};
  Recent<Rig> rigs_{32};
};

}  // namespace understudy::studio
