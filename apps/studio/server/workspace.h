#pragma once
#include <fmt/format.h>

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "understudy/error.h"
#include "understudy/files.h"
#include "understudy/text.h"

namespace understudy::studio {

inline constexpr std::uint64_t kUploadBytes = 512ULL << 20;  ///< The most in one dropped file.

/// The folder of one run, for dropped files and exports. It is deleted at the end, unless it holds
/// an export, whose command line needs it; then a run that starts a week later deletes it.
class Workspace {
 public:
  /// Below the folder of the saved characters' home. With a `run` as in Host, it outlasts this
  /// object. Throws Error.
  explicit Workspace(const std::string& run);
  Workspace(const Workspace&) = delete;
  Workspace(Workspace&&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  Workspace& operator=(Workspace&&) = delete;
  ~Workspace();

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// A path in the folder that is yet unused, such as "export-3".
  [[nodiscard]] std::filesystem::path fresh(std::string_view kind);
  /// It is deleted at the end in any case.
  [[nodiscard]] std::filesystem::path start_page() const { return folder_ / "start.html"; }
  [[nodiscard]] bool is_resumable() const { return is_resumable_; }
  void keep() { is_kept_ = true; }

  /// Files of one `drop` share a folder. `name` may have folders, and cannot lead out of that one.
  /// Throws Error.
  std::filesystem::path store(const std::string& drop, const std::string& name,
                              std::string_view bytes);

 private:
  std::filesystem::path folder_;
  bool is_resumable_;
  std::atomic<int> paths_ = 0;
  std::atomic<std::uint64_t> stored_bytes_ = 0;
  std::atomic<bool> is_kept_ = is_resumable_;
};

}  // namespace understudy::studio
