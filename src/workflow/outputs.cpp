#include "workflow/outputs.h"

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "base/text.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

template <std::size_t Count>
bool is_one_of(const std::string& word, const std::array<const char*, Count>& words) {
  return std::ranges::count(words, lower_case(word)) > 0;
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

bool names_folder(const fs::path& output) {
  std::error_code ignored;
  return fs::is_directory(output, ignored) || !output.has_extension();
}

std::string stated_extension(const fs::path& output, const std::string& format) {
  std::string stated =
      lower_case(format.empty() || format.starts_with('.') ? format : "." + format);
  if (names_folder(output)) return stated;
  std::string own = extension_of(output);
  if (!stated.empty() && stated != own) {
    fail(ErrorKind::Usage, "{}: its extension contradicts the format '{}'; give one of the two",
         path_to_utf8(output), format);
  }
  return own;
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

std::string clip_name(const Asset& asset, const Clip& clip) {
  return asset.file.path.empty()
             ? clip.name
             : telling_name(clip.name, asset.file.path, asset.clips.size() == 1);
}

std::string_view first_bytes(std::string_view text, std::size_t most) {
  std::size_t length = std::min(text.size(), most);
  while (length < text.size() && length > 0 && (text[length] & 0xC0) == 0x80) --length;
  return text.substr(0, length);
}

std::string safe_file_name(std::string_view name, std::size_t most_bytes) {
  std::string safe(first_bytes(name, most_bytes));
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
