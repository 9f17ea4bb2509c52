#pragma once
#include <atomic>
#include <filesystem>
#include <mutex>
#include <vector>

#include "catalogue.h"

namespace understudy::studio {

/// Runs one export at a time, and remembers its files by number. Threads may share it.
class Exporter {
 public:
  Exporter(Workspace& workspace, Catalogue& catalogue, std::function<void(double)> on_progress)
      : workspace_(workspace), catalogue_(catalogue), on_progress_(std::move(on_progress)) {}

  /// The files, command line and notes, or null if it was cancelled. Throws Error.
  Json run(const Json& project);
  /// The files of the saved characters, named as below a home folder.
  Json offer_library();
  /// All below the folder, by their names there.
  Json offer_files(const std::filesystem::path& folder);
  /// From 0 to 1.
  [[nodiscard]] double progress() const { return progress_; }
  void cancel() { is_cancelled_ = true; }

  /// Throws Error.
  [[nodiscard]] std::string download(int file) const;

 private:
  Workspace& workspace_;
  Catalogue& catalogue_;
  std::function<void(double)> on_progress_;
  std::mutex running_;
  std::atomic<double> progress_ = 0.0;
  std::atomic<bool> is_cancelled_ = false;
  mutable std::mutex files_mutex_;
  std::vector<std::filesystem::path> files_;
};

}  // namespace understudy::studio
