#include "workflow/library/folder_lock.h"

#include <fcntl.h>

#include <cerrno>

#ifdef _WIN32
#include <io.h>
#include <sys/stat.h>
#include <windows.h>
#else
#include <sys/file.h>
#include <unistd.h>
#endif

#include "base/fail.h"
#include "formats/io/files.h"

namespace understudy {
namespace {

#ifdef _WIN32
int open_lock(const std::filesystem::path& path, bool writing) {
  return _wopen(path.c_str(), _O_NOINHERIT | (writing ? _O_RDWR | _O_CREAT : _O_RDONLY),
                _S_IREAD | _S_IWRITE);
}

bool wait_for_lock(int file, bool writing) {
  OVERLAPPED start{};
  return LockFileEx(reinterpret_cast<HANDLE>(_get_osfhandle(file)),
                    writing ? LOCKFILE_EXCLUSIVE_LOCK : 0, 0, 1, 0, &start) != 0;
}

void close_lock(int file) { _close(file); }
#else
int open_lock(const std::filesystem::path& path, bool writing) {
  return open(path.c_str(), O_CLOEXEC | (writing ? O_RDWR | O_CREAT : O_RDONLY), 0666);
}

bool wait_for_lock(int file, bool writing) {
  while (flock(file, writing ? LOCK_EX : LOCK_SH) != 0) {
    if (errno != EINTR) return false;
  }
  return true;
}

void close_lock(int file) { close(file); }
#endif

}  // namespace

FolderLock::FolderLock(const std::filesystem::path& folder, Use use) {
  const bool writing = use == Use::Write;
  std::error_code error;
  if (writing) std::filesystem::create_directories(folder, error);
  file_ = open_lock(folder / ".lock", writing);
  if ((file_ >= 0 && wait_for_lock(file_, writing)) || !writing) return;
  if (!error) error = {errno, std::generic_category()};
  if (file_ >= 0) close_lock(file_);
  fail(ErrorKind::Io, "{}: cannot be written ({}); set UNDERSTUDY_HOME to a folder that can",
       path_to_utf8(folder), error.message());
}

FolderLock::~FolderLock() {
  if (file_ >= 0) close_lock(file_);
}

}  // namespace understudy
