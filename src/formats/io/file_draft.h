// Writing a file piece by piece, so that a large one is never held in memory.
#pragma once
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <string_view>

namespace understudy {

/// The name of a half-written file starts with this.
inline constexpr std::string_view kDraftPrefix = ".understudy-";

/// Takes the bytes of a file in order.
using Sink = std::function<void(std::string_view)>;

/// All that `write(sink)` gives to its sink.
template <typename Write>
std::string gather(const Write& write) {
  std::string bytes;
  write([&bytes](std::string_view piece) { bytes += piece; });
  return bytes;
}

/// A file beside `path` that takes its place when it is whole, and is removed if it never is.
/// Nothing is made on disk before the first piece. A file that is replaced keeps its mode, and a
/// link stays one.
class FileDraft {
 public:
  explicit FileDraft(std::filesystem::path path);
  FileDraft(const FileDraft&) = delete;
  FileDraft(FileDraft&&) = delete;
  FileDraft& operator=(const FileDraft&) = delete;
  FileDraft& operator=(FileDraft&&) = delete;
  ~FileDraft();

  /// A failure is kept for `commit` to report.
  void append(std::string_view bytes);
  /// Throws Error, naming the path.
  void commit();

 private:
  [[nodiscard]] bool is_blocked() const;
  void open();

  std::filesystem::path named_;
  std::filesystem::path path_;  ///< With links followed.
  bool replaces_ = false;
  std::filesystem::path draft_;
  std::ofstream stream_;
  std::error_code error_;
};

}  // namespace understudy
