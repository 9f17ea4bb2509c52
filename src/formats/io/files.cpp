#include "formats/io/files.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <vector>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/io/file_draft.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

/// `relative` below `folder`, each step spelt as the disk has it. Files made on Windows and macOS
/// often name their textures in another case.
fs::path with_case_on_disk(fs::path folder, const fs::path& relative) {
  for (const fs::path& step : relative) {
    fs::path next = folder / step;
    std::error_code error;
    if (!fs::exists(next, error)) {
      const std::string wanted = lower_case(path_to_utf8(step));
      std::vector<fs::path> matches;
      for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
           entry.increment(error)) {
        if (lower_case(path_to_utf8(entry->path().filename())) == wanted) matches.push_back(*entry);
      }
      if (matches.size() != 1) return {};
      next = matches.front();
    }
    folder = std::move(next);
  }
  return folder;
}

}  // namespace

std::error_code last_system_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

std::string read_file(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (!error) {
    naming_file(path_to_utf8(path), [size] { limits::kFileBytes.check(size); });
    errno = 0;
    std::string bytes(size, '\0');
    std::ifstream stream(path, std::ios::binary);
    if (stream.read(bytes.data(), static_cast<std::streamsize>(size))) return bytes;
    error = last_system_error();
  }
  fail(ErrorKind::Io, "{}: cannot be read ({}); check the path", path_to_utf8(path),
       error.message());
}

fs::path whole_path(const fs::path& path) {
  std::error_code ignored;
  return path.empty() ? path : fs::absolute(path, ignored);
}

std::string read_part(const fs::path& path, std::uintmax_t offset, std::size_t count) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error || offset >= size) return {};
  std::string bytes(std::min<std::uintmax_t>(count, size - offset), '\0');
  std::ifstream stream(path, std::ios::binary);
  stream.seekg(static_cast<std::streamoff>(offset));
  stream.read(bytes.data(), std::ssize(bytes));
  bytes.resize(stream.gcount());
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
  FileDraft file(path);
  file.append(bytes);
  file.commit();
}

std::optional<fs::path> find_side_file(const fs::path& owner, std::string_view named,
                                       bool anywhere) {
  if (owner.empty() || named.find('\0') != std::string_view::npos) return std::nullopt;
  std::string relative = to_utf8(named);
  std::ranges::replace(relative, '\\', '/');
  // Merely looking up a network path makes Windows contact that host.
  if (relative.starts_with("//")) return std::nullopt;

  std::error_code error;
  const fs::path folder = fs::canonical(fs::absolute(owner, error).parent_path(), error);
  if (error) return std::nullopt;
  fs::path found = fs::canonical(with_case_on_disk(folder, path_from_utf8(relative)), error);
  if (error || !fs::is_regular_file(found, error)) return std::nullopt;
  if (!anywhere && std::ranges::mismatch(folder, found).in1 != folder.end()) return std::nullopt;
  return found;
}

}  // namespace understudy
