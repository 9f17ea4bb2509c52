#include "core/file_draft.h"

#include <cerrno>
#include <random>

#include "core/fail.h"
#include "core/files.h"

namespace understudy {
namespace fs = std::filesystem;

FileDraft::~FileDraft() {
  stream_.close();
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
}

/// Renaming onto a device or a pipe would destroy it.
bool FileDraft::is_blocked() const {
  std::error_code ignored;
  return fs::exists(path_, ignored) && !fs::is_regular_file(path_, ignored);
}

void FileDraft::open() {
  if (is_blocked()) {
    error_ = std::make_error_code(std::errc::file_exists);
    return;
  }
  if (path_.has_parent_path()) fs::create_directories(path_.parent_path(), error_);
  if (error_) return;
  draft_ = path_.parent_path() / fmt::format(".understudy-{:08x}.part", std::random_device()());
  errno = 0;
  stream_.open(draft_, std::ios::binary);
  if (!stream_) error_ = last_system_error();
}

void FileDraft::append(std::string_view bytes) {
  if (!error_ && draft_.empty()) open();
  if (error_) return;
  errno = 0;
  stream_.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  if (!stream_) error_ = last_system_error();
}

void FileDraft::commit() {
  if (is_blocked()) {
    fail(ErrorKind::Io, "{}: cannot be written, as it is not a plain file; choose another name",
         path_to_utf8(path_));
  }
  append({});
  errno = 0;
  stream_.close();
  if (!error_ && !stream_) error_ = last_system_error();
  if (!error_) fs::rename(draft_, path_, error_);
  if (error_) {
    fail(ErrorKind::Io, "{}: cannot be written ({}); choose another place", path_to_utf8(path_),
         error_.message());
  }
  draft_.clear();
}

}  // namespace understudy
