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
  constexpr std::array kExtensions{".fbx",  ".bvh", ".gltf", ".glb", ".vrm",
                                   ".vrma", ".vmd", ".amc",  ".npz", ".npy"};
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
    fail(ErrorKind::Unusable, "{}: holds no FBX, BVH, glTF, VMD, AMC or NumPy files",
         path_to_utf8(folder));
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
      if (fs::equivalent(path, output, ignored)) {
        fail(ErrorKind::Usage,
             "{}: holds the clips, so the next run would take results for clips; choose another "
             "folder, which may be inside it",
             path_to_utf8(output));
      }
      std::ranges::move(list_folder(path, output), std::back_inserter(files));
    } else {
      files.push_back(path);
    }
  }
  std::set<fs::path::string_type> seen;
  std::erase_if(files, [&](const fs::path& file) {
    std::error_code ignored;
    return !seen.insert(fs::absolute(file, ignored).lexically_normal().native()).second;
  });
  return files;
}

bool names_folder(const fs::path& output) {
  std::error_code ignored;
  return fs::is_directory(output, ignored) || !output.has_extension();
}

std::string own_extension(Format format) {
  if (format == Format::Fbx) return ".fbx";
  if (format == Format::Bvh) return ".bvh";
  if (format == Format::Pmx || format == Format::Vmd) return ".vmd";
  return format == Format::Vrm ? ".vrm" : ".glb";
}

std::string stated_extension(const fs::path& output, const std::string& format) {
  std::string stated =
      lower_case(format.empty() || format.starts_with('.') ? format : "." + format);
  if (names_folder(output)) return stated;
  std::string own = lower_case(path_to_utf8(output.extension()));
  if (!stated.empty() && stated != own) {
    fail(ErrorKind::Usage, "{}: its extension contradicts the format '{}'; give one of the two",
         path_to_utf8(output), format);
  }
  return own;
}

InputGuard::InputGuard(std::span<const fs::path> inputs) {
  for (const fs::path& input : inputs) add(input);
}

void InputGuard::add(const fs::path& input) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(input, error);
  if (!error) by_size_.emplace(size, input.native());
}

void InputGuard::refuse(const fs::path& output) const {
  std::error_code error;
  // A way through a folder that is yet to be made may still lead to an input.
  const fs::path resolved = fs::weakly_canonical(output, error);
  const std::uintmax_t size = fs::file_size(resolved, error);
  if (error) return;
  for (auto [input, end] = by_size_.equal_range(size); input != end; ++input) {
    if (!fs::equivalent(resolved, input->second, error)) continue;
    fail(ErrorKind::Usage, "{}: is an input, and inputs are never overwritten; choose another name",
         path_to_utf8(output));
  }
}

void refuse_overwriting(const fs::path& output, std::span<const fs::path> inputs) {
  InputGuard(inputs).refuse(output);
}

bool says_nothing(const std::string& take, bool is_alone) {
  constexpr std::array kDefaults{"",       "mixamo.com", "take 001",  "take001", "unreal take",
                                 "scene",  "layer0",     "animation", "action",  "armatureaction",
                                 "motion", "animstack"};
  const std::string last = take.substr(take.rfind('|') + 1);
  return last.empty() || last == "mixamo.com" || (is_alone && is_one_of(last, kDefaults));
}

std::string telling_name(const std::string& take, const fs::path& file, bool is_alone) {
  return says_nothing(take, is_alone) ? to_utf8(path_to_utf8(file.stem())) : take;
}

std::string_view first_bytes(std::string_view text, std::size_t most) {
  std::size_t length = std::min(text.size(), most);
  while (length < text.size() && length > 0 && (text[length] & 0xC0) == 0x80) --length;
  return text.substr(0, length);
}

std::string safe_file_name(std::string_view name) {
  // A character's, a source's and a clip's together stay below the systems' 255 bytes.
  constexpr std::size_t kMostBytes = 76;
  std::string safe(first_bytes(name, kMostBytes));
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
