#pragma once
#include <cstdint>
#include <filesystem>

namespace understudy {

/// Keeps writers, in this process or another, out of a folder for as long as it lives. The system
/// frees the lock of a process that dies.
class FolderLock {
 public:
  enum class Use : std::uint8_t { Read, Write };

  /// Waits for its turn. Throws Error if a writer cannot have the lock; a reader goes without.
  FolderLock(const std::filesystem::path& folder, Use use);
  FolderLock(const FolderLock&) = delete;
  FolderLock(FolderLock&&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  FolderLock& operator=(FolderLock&&) = delete;
  ~FolderLock();

 private:
  int file_ = -1;
};

}  // namespace understudy
