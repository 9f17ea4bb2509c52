#include "workflow/engines/godot.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "base/text.h"
#include "formats/io/files.h"

namespace understudy::godot {
namespace {

constexpr std::array kLoopHints{"loop_mode", "loop", "cycle"};

struct Hint {
  std::size_t start = 0;
  std::size_t length = 0;  ///< With its separator.
};

/// A hint follows a $ anywhere, or a - or _ at the end, where figures and spaces do not count.
std::optional<Hint> find_hint(const std::string& name, std::span<const char* const> hints) {
  std::string lower = lower_case(name);
  lower.erase(lower.find_last_not_of("0123456789_ ") + 1);
  for (const std::string hint : hints) {
    const std::size_t length = hint.size() + 1;
    if (const std::size_t at = lower.find('$' + hint); at != std::string::npos)
      return Hint{at, length};
    if (lower.ends_with('-' + hint) || lower.ends_with('_' + hint))
      return Hint{lower.size() - length, length};
  }
  return std::nullopt;
}

Hint loop_hint_or_end(const std::string& name) {
  return find_hint(name, kLoopHints).value_or(Hint{name.size()});
}

std::string as_imported(std::string name) {
  const Hint hint = loop_hint_or_end(name);
  return lower_case(name.erase(hint.start, hint.length));
}

}  // namespace

bool loops(const std::string& clip) {
  const std::string lower = lower_case(clip);
  // The glTF reader has a rule of its own, which needs no separator.
  const auto is_at_an_end = [&](const char* word) {
    return lower.starts_with(word) || lower.ends_with(word);
  };
  return is_at_an_end("loop") || is_at_an_end("cycle") || find_hint(clip, kLoopHints);
}

bool changes_node(const std::string& node) {
  constexpr std::array kHints{"noimp",   "col",     "convcol", "colonly", "convcolonly", "occ",
                              "occonly", "navmesh", "rigid",   "vehicle", "wheel"};
  return find_hint(node, kHints).has_value();
}

void keep_names_apart(std::span<Clip> clips, std::span<const Take> own) {
  std::set<std::string> taken;
  for (const Take& take : own) {
    const bool stays = take.has_keys && find_named(clips, take.name, &Clip::name) == clips.end();
    if (stays) taken.insert(as_imported(take.name));
  }
  for (Clip& clip : clips) {
    const std::string wanted = clip.name;
    for (int number = 2; !taken.insert(as_imported(clip.name)).second; ++number) {
      clip.name =
          std::string(wanted).insert(loop_hint_or_end(wanted).start, '_' + std::to_string(number));
    }
  }
}

std::string write_import_settings(const std::filesystem::path& file, FrameRate rate) {
  const std::filesystem::path settings = std::filesystem::path(file) += ".import";
  const std::string fps = fmt::format("{:.5g}", rate.per_second());
  if (std::error_code ignored; std::filesystem::exists(settings, ignored)) {
    const std::string text = read_file(settings);
    const auto states = [&](const char* end) {
      return text.find("animation/fps=" + fps + end) != std::string::npos;
    };
    return states("\n") || states("\r") || states(".0")
               ? ""
               : "set Animation > FPS to " + fps + " in Godot's Import dock";
  }
  write_file(settings, fmt::format(R"([remap]

importer="scene"

[params]

animation/fps={}
_subresources={{"nodes": {{"PATH:AnimationPlayer": {{"optimizer/enabled": false}}}}}}
)",
                                   fps));
  return {};
}

}  // namespace understudy::godot
