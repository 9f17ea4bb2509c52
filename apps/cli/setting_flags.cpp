#include "setting_flags.h"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "terminal.h"

namespace understudy::cli {

namespace {

using Json = nlohmann::ordered_json;

Json value_of(const SettingFlag& flag, const std::string& text) {
  if (flag.argument.empty()) return Json::parse(flag.value);
  if (flag.value.starts_with('"')) return to_utf8(text);
  const bool is_sided = flag.value.starts_with('{');
  const std::size_t comma = is_sided ? text.find(',') : std::string::npos;
  const auto left = parse_number(text.substr(0, comma));
  const auto right = comma == std::string::npos ? left : parse_number(text.substr(comma + 1));
  if (!left || !right) {
    throw Error(ErrorKind::Usage, fmt::format("{} is '{}', but must be a number{}", flag.name, text,
                                              is_sided ? ", or LEFT,RIGHT" : ""));
  }
  return is_sided ? Json{{"left", *left}, {"right", *right}} : Json(*left);
}

}  // namespace

std::string help_of(const SettingFlag& flag) {
  constexpr std::size_t kWidth = 62;
  std::string help = flag.help;
  const Json usual = flag.argument.empty() ? Json() : Json::parse(flag.value);
  if (usual.is_object())
    help += fmt::format("; one weight or LEFT,RIGHT (default {})", usual["left"].get<double>());
  if (usual.is_number()) help += fmt::format(" (default {})", usual.get<double>());
  if (!flag.words.empty()) help += fmt::format(" (default {})", usual.get<std::string>());
  for (std::size_t start = 0; help.size() - start > kWidth;) {
    start = help.rfind(' ', start + kWidth);
    help.at(start++) = '\n';
  }
  return help;
}

void apply_flag(const SettingFlag& flag, const std::string& text, Settings& settings) {
  std::string pointer = "/" + flag.key;
  std::ranges::replace(pointer, '.', '/');
  Json change;
  change[Json::json_pointer(pointer)] = value_of(flag, text);
  try {
    settings = parse_settings(change.dump(), settings);
  } catch (const Error& error) {
    throw Error(error.kind(), fmt::format("{}: {}", flag.name, error.what()));
  }
}

std::string flag_for(const std::string& key, const std::string& value) {
  if (key == "library.add") return "'understudy character add NAME FILE'";
  static const std::map<std::string, std::string> kUnlike{
      {"characters", "to"},  {"face_file", "face"},         {"meshes", "no-mesh"},
      {"reports", "report"}, {"skeleton_file", "skeleton"}, {"up", "source-up"}};
  std::string name = "--" + (kUnlike.contains(key) ? kUnlike.at(key) : key);
  std::ranges::replace(name, '_', '-');
  if (key.find('.') != std::string::npos)
    name = key;  // Unless it has a flag, it is for a settings file.
  for (const SettingFlag& flag : setting_flags()) {
    if (flag.key != key) continue;
    if (!flag.argument.empty()) {
      name = flag.name;
    } else if (flag.value == value || flag.value == '"' + value + '"') {
      return flag.name;
    }
  }
  if (value.empty() || value == "false") return name;
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::strchr("+-_.", letter) != nullptr;
  };
  return std::ranges::all_of(value, is_plain) ? name + " " + value : name + " '" + value + "'";
}

}  // namespace understudy::cli
