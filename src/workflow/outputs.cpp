#include "workflow/outputs.h"

#include <algorithm>
#include <array>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

template <std::size_t Count>
bool is_one_of(const std::string& word, const std::array<const char*, Count>& words) {
  return std::ranges::count(words, lower_case(word)) > 0;
}

std::vector<fs::path> list_folder(const fs::path& folder, const fs::path& output) {
  constexpr std::array kExtensions{".fbx", ".bvh", ".gltf", ".glb", ".vrm", ".vrma"};
  std::vector<fs::path> files;
  std::error_code error;
  std::error_code ignored;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const fs::path& path = entry->path();
    // Hidden entries include the "._" twins that macOS leaves in archives.
    if (path_to_utf8(path.filename()).starts_with('.') || fs::equivalent(path, output, ignored)) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory(ignored) &&
               is_one_of(path_to_utf8(path.extension()), kExtensions)) {
      files.push_back(path);
    }
  }
  if (error)
    fail(ErrorKind::Io, "{}: cannot be listed ({})", path_to_utf8(folder), error.message());
  if (files.empty()) {
    fail(ErrorKind::Unusable, "{}: holds no FBX, BVH or glTF files", path_to_utf8(folder));
  }
  std::ranges::sort(files);
  return files;
}

template <typename Value>
void key_part_alike(std::span<Clip> clips, int node, std::vector<Value> Track::* part,
                    const Value& rest) {
  const auto unkeyed = [&](const Clip& clip) { return (clip.tracks[node].*part).empty(); };
  if (std::ranges::all_of(clips, unkeyed)) return;
  for (Clip& clip : clips) {
    if (unkeyed(clip)) (clip.tracks[node].*part).assign(clip.frame_count, rest);
  }
}

}  // namespace

std::vector<fs::path> list_inputs(std::span<const fs::path> named, const fs::path& output) {
  std::vector<fs::path> files;
  for (const fs::path& path : named) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
      std::ranges::move(list_folder(path, output), std::back_inserter(files));
    } else {
      files.push_back(path);
    }
  }
  return files;
}

bool names_folder(const fs::path& output) {
  std::error_code ignored;
  return fs::is_directory(output, ignored) || !output.has_extension();
}

std::string own_extension(Format format) {
  if (format == Format::Fbx) return ".fbx";
  if (format == Format::Bvh) return ".bvh";
  return format == Format::Vrm ? ".vrm" : ".glb";
}

void refuse_overwriting(const fs::path& output, std::span<const fs::path> inputs) {
  std::error_code ignored;
  // A way through a folder that is yet to be made may still lead to an input.
  const fs::path resolved = fs::weakly_canonical(output, ignored);
  if (!fs::exists(resolved, ignored)) return;
  for (const fs::path& input : inputs) {
    if (!fs::equivalent(resolved, input, ignored)) continue;
    fail(ErrorKind::Usage, "{}: is an input, and inputs are never overwritten; choose another name",
         path_to_utf8(output));
  }
}

std::string telling_name(const std::string& take, const fs::path& file, bool is_alone) {
  constexpr std::array kDefaults{"",       "mixamo.com", "take 001",  "take001", "unreal take",
                                 "scene",  "layer0",     "animation", "action",  "armatureaction",
                                 "motion", "animstack"};
  const std::string last = take.substr(take.rfind('|') + 1);
  const bool says_nothing =
      last.empty() || last == "mixamo.com" || (is_alone && is_one_of(last, kDefaults));
  return says_nothing ? to_utf8(path_to_utf8(file.stem())) : take;
}

std::string safe_file_name(std::string_view name) {
  constexpr std::size_t kMostBytes = 120;
  std::size_t length = std::min(name.size(), kMostBytes);
  while (length < name.size() && length > 0 && (name[length] & 0xC0) == 0x80) --length;
  std::string safe(name.substr(0, length));
  for (char& letter : safe) {
    const bool is_control = static_cast<unsigned char>(letter) < 0x20 || letter == 0x7F;
    if (is_control || std::string_view("<>:\"/\\|?*").find(letter) != std::string_view::npos) {
      letter = '_';
    }
  }
  safe.erase(safe.find_last_not_of(". ") + 1);
  safe.erase(0, safe.find_first_not_of(".- "));
  // Windows keeps these names for devices, whatever follows a dot.
  std::string stem = safe.substr(0, safe.find('.'));
  if (stem.size() == 4 && stem.back() >= '0' && stem.back() <= '9') stem.back() = '#';
  if (is_one_of(stem, std::array{"con", "prn", "aux", "nul", "com#", "lpt#"}))
    safe.insert(safe.begin(), '_');
  return safe.empty() ? "clip" : safe;
}

void key_alike(std::span<Clip> clips, const Skeleton& skeleton) {
  for (int node = 0; node < skeleton.size(); ++node) {
    const Transform& rest = skeleton.nodes[node].rest;
    key_part_alike(clips, node, &Track::translations, rest.translation);
    key_part_alike(clips, node, &Track::rotations, rest.rotation);
    key_part_alike(clips, node, &Track::scales, rest.scale);
  }
}

}  // namespace understudy
