#include "core/files.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>

#include "core/fail.h"
#include "core/limits.h"
#include "core/text.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

std::error_code last_system_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

std::error_code write_bytes(const fs::path& path, std::string_view bytes) {
  errno = 0;
  std::ofstream stream(path, std::ios::binary);
  stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  stream.close();
  return stream ? std::error_code() : last_system_error();
}

}  // namespace

fs::path path_from_utf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

std::string path_to_utf8(const fs::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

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

void write_file(const fs::path& path, std::string_view bytes) {
  std::error_code error;
  std::error_code ignored;
  // Renaming onto a device or a pipe would destroy it.
  if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) {
    fail(ErrorKind::Io, "{}: cannot be written, as it is not a plain file; choose another name",
         path_to_utf8(path));
  }
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  const fs::path draft =
      path.parent_path() / fmt::format(".understudy-{:08x}.part", std::random_device()());
  if (!error) error = write_bytes(draft, bytes);
  if (!error) fs::rename(draft, path, error);
  if (!error) return;
  fs::remove(draft, ignored);
  fail(ErrorKind::Io, "{}: cannot be written ({}); choose another place", path_to_utf8(path),
       error.message());
}

std::optional<fs::path> find_side_file(const fs::path& owner, std::string_view named) {
  if (named.find('\0') != std::string_view::npos) return std::nullopt;
  std::string relative = to_utf8(named);
  std::ranges::replace(relative, '\\', '/');
  // Merely looking up a network path makes Windows contact that host.
  if (relative.starts_with("//")) return std::nullopt;

  std::error_code error;
  const fs::path folder = fs::canonical(fs::absolute(owner, error).parent_path(), error);
  if (error) return std::nullopt;
  fs::path found = fs::canonical(folder / path_from_utf8(relative), error);
  if (error || !fs::is_regular_file(found, error)) return std::nullopt;
  if (std::ranges::mismatch(folder, found).in1 != folder.end()) return std::nullopt;
  return found;
}

}  // namespace understudy
