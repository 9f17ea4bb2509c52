#include <algorithm>
#include <array>
#include <cstring>
#include <deque>
#include <set>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/format.h"
#include "formats/io/files.h"
#include "formats/smpl/smpl.h"
#include "retarget/provenance.h"
#include "understudy/job.h"
#include "workflow/batch/stamps.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

/// Motion that is not read, and that the user would miss.
constexpr std::array kUnreadExtensions{".dae", ".c3d",  ".bip",  ".trc",
                                       ".usd", ".usda", ".usdc", ".usdz"};

/// The part of a file in which its clips' provenance would be: a GLB's JSON, or an FBX file's end.
std::string part_with_provenance(const fs::path& file) {
  constexpr std::size_t kTakesBytes = 1 << 16;
  constexpr std::size_t kLengthAt = 12;
  if (has_extension(file, ".gltf")) return read_part(file, 0, limits::kFileBytes.most);
  std::uint32_t length = 0;
  const std::string header = read_part(file, 0, kLengthAt + sizeof(length));
  if (header.starts_with("glTF") && header.size() == kLengthAt + sizeof(length)) {
    std::memcpy(&length, &header[kLengthAt], sizeof(length));
    return read_part(file, header.size(), length);
  }
  if (!header.starts_with("Kaydara")) return {};
  std::error_code ignored;
  const std::uintmax_t size = fs::file_size(file, ignored);
  return read_part(file, size - std::min<std::uintmax_t>(size, kTakesBytes), kTakesBytes);
}

bool has_motion(const fs::path& file) {
  const FileType* type = type_of_extension(extension_of(file));
  return type != nullptr && type->has_motion;
}

bool is_our_result(const fs::path& file) {
  return part_with_provenance(file).find(kProvenanceMark) != std::string::npos ||
         stamped_provenance(file).has_value();
}

bool is_shape_file(const fs::path& file) {
  constexpr std::size_t kLargest = 1 << 20;
  std::error_code ignored;
  return has_extension(file, ".npz") && fs::file_size(file, ignored) <= kLargest &&
         smpl::holds_shape_alone(read_part(file, 0, kLargest));
}

class FolderSearch {
 public:
  FolderSearch(const fs::path& folder, const fs::path& output, Listing& listing)
      : top_(folder), output_(output), listing_(listing), waiting_{folder} {}

  void run() && {
    const std::size_t earlier_failures = listing_.failures.size();
    while (!waiting_.empty()) {
      const fs::path folder = std::move(waiting_.front());
      waiting_.pop_front();
      search(folder);
    }
    std::ranges::sort(files_);
    pass_over([](const fs::path& file) { return has_any_extension(file, kUnreadExtensions); },
              "of a format that is not read");
    pass_over(is_shape_file, "with a body's shape and no motion");
    if (!std::ranges::all_of(files_, is_our_result)) {
      pass_over(is_our_result, "that Understudy made; name such a file to take it as a clip");
    }
    if (files_.empty() && listing_.failures.size() == earlier_failures) {
      listing_.failures.emplace_back(
          ErrorKind::Unusable,
          fmt::format("{}: holds no {} files with motion", path_to_utf8(top_), names_of_formats()));
    }
    std::ranges::move(files_, std::back_inserter(listing_.files));
  }

 private:
  void report(const fs::path& path, std::string_view what, const std::error_code& error) {
    listing_.failures.emplace_back(
        ErrorKind::Io, fmt::format("{}: {} ({})", path_to_utf8(path), what, error.message()));
  }

  void search(const fs::path& folder) {
    std::error_code error;
    const fs::path real = fs::canonical(folder, error);
    if (!error && !searched_.insert(real).second) return;
    std::set<fs::directory_entry> entries;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      entries.insert(*entry);
    }
    if (error) report(folder, "cannot be listed", error);
    for (const fs::directory_entry& entry : entries) take(entry);
  }

  void take(const fs::directory_entry& entry) {
    const fs::path& path = entry.path();
    // Hidden entries include the "._" twins that macOS leaves in archives.
    if (path_to_utf8(path.filename()).starts_with('.')) return;
    std::error_code error;
    std::error_code ignored;
    if (entry.is_directory(error)) {
      if (fs::equivalent(path, output_, ignored)) return;
      // Links wait until the end, so that a folder goes by its own name.
      entry.is_symlink(ignored) ? waiting_.push_back(path) : waiting_.push_front(path);
    } else if (has_motion(path) || has_any_extension(path, kUnreadExtensions)) {
      files_.push_back(path);
    } else if (error && !path.has_extension()) {
      report(path, "cannot be reached", error);
    }
  }

  template <typename Test>
  void pass_over(const Test& is_unwanted, std::string_view reason) {
    std::vector<std::string> names;
    std::erase_if(files_, [&](const fs::path& file) {
      if (!is_unwanted(file)) return false;
      names.push_back(path_to_utf8(file.lexically_relative(top_)));
      return true;
    });
    if (names.empty()) return;
    listing_.notes.push_back(fmt::format("{}: skipped {} ({}) {}", path_to_utf8(top_),
                                         count_of(std::ssize(names), "file"), list_some(names, 3),
                                         reason));
  }

  const fs::path& top_;
  const fs::path& output_;
  Listing& listing_;
  std::deque<fs::path> waiting_;
  std::set<fs::path> searched_;
  std::vector<fs::path> files_;
};

}  // namespace

Listing list_inputs(std::span<const fs::path> named, const fs::path& output) {
  Listing listing;
  std::error_code ignored;
  for (const fs::path& path : named) {
    if (fs::is_directory(path, ignored)) {
      FolderSearch(path, output, listing).run();
    } else {
      listing.files.push_back(path);
    }
  }
  std::set<fs::path::string_type> seen;
  std::erase_if(listing.files, [&](const fs::path& file) {
    return !seen.insert(fs::absolute(file, ignored).lexically_normal().native()).second;
  });
  return listing;
}

}  // namespace understudy
