#include "formats/io/file_draft.h"

#include <cerrno>
#include <random>
#include <tuple>

#ifdef _WIN32
#include <io.h>
#else
#include <sys/stat.h>
#include <unistd.h>
#endif
#include <fcntl.h>

#include "base/fail.h"
#include "formats/io/files.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

/// The file that a link leads to, whether or not it is there yet.
fs::path end_of_links(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int step = 0; step < kMostLinks && fs::is_symlink(path, error); ++step) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

/// Without this, a power cut soon after the renaming can leave neither the old bytes nor the new.
bool sync_to_disk(const fs::path& file) {
#ifdef _WIN32
  const int handle = _wopen(file.c_str(), _O_WRONLY);
  const bool synced = handle >= 0 && _commit(handle) == 0;
  if (handle >= 0) _close(handle);
#else
  const int handle = ::open(file.c_str(), O_RDONLY | O_CLOEXEC);
  // Some network and virtual file systems have nothing to sync with.
  const bool synced = handle >= 0 && (fsync(handle) == 0 || errno == EINVAL);
  if (handle >= 0) close(handle);
#endif
  return synced;
}

/// As far as the user may set them, and the file system has them.
void copy_owner_and_mode(const fs::path& from, const fs::path& to) {
#ifndef _WIN32
  if (struct stat old{}; stat(from.c_str(), &old) == 0) {
    std::ignore = chown(to.c_str(), -1, old.st_gid);
    std::ignore = chown(to.c_str(), old.st_uid, -1);
  }
#endif
  std::error_code error;
  const fs::perms mode = fs::status(from, error).permissions();
  if (!error) fs::permissions(to, mode, error);
}

}  // namespace

FileDraft::FileDraft(fs::path path) : named_(std::move(path)), path_(end_of_links(named_)) {}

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
  draft_ = path_.parent_path() / fmt::format("{}{:08x}.part", kDraftPrefix, std::random_device()());
  errno = 0;
  stream_.open(draft_, std::ios::binary);
  if (!stream_) error_ = last_system_error();
  std::error_code ignored;
  replaces_ = fs::exists(path_, ignored);
  // What takes the place of a private file is not for others to read on the way.
  if (replaces_) fs::permissions(draft_, fs::perms::owner_read | fs::perms::owner_write, ignored);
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
         path_to_utf8(named_));
  }
  append({});
  errno = 0;
  stream_.close();
  if (!error_ && !stream_) error_ = last_system_error();
  if (!error_ && replaces_) {
    if (!sync_to_disk(draft_)) error_ = last_system_error();
    copy_owner_and_mode(path_, draft_);
  }
  if (!error_) fs::rename(draft_, path_, error_);
  if (error_) {
    fail(ErrorKind::Io, "{}: cannot be written ({}); choose another place", path_to_utf8(named_),
         error_.message());
  }
  draft_.clear();
}

}  // namespace understudy
