#include "setting_flags.h"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "terminal.h"

namespace understudy::cli {

namespace {

using Json = nlohmann::ordered_json;

std::string wrapped(std::string help) {
  constexpr std::size_t kWidth = 62;
  for (std::size_t start = 0; help.size() - start > kWidth;) {
    start = help.rfind(' ', start + kWidth);
    help[start++] = '\n';
  }
  return help;
}

void gather_flags(const Json& schema, const std::string& prefix, std::vector<SettingFlag>& flags) {
  for (const auto& [name, setting] : schema["properties"].items()) {
    if (!setting.contains("flag")) continue;
    const std::string key = prefix + name;
    if (const std::string flag = setting["flag"]; !flag.empty()) {
      const Json& usual = setting["default"];
      std::string help = setting["description"];
      if (usual.is_object())
        help += fmt::format("; one weight or LEFT,RIGHT (default {})", usual["left"].get<double>());
      if (usual.is_number()) help += fmt::format(" (default {})", usual.get<double>());
      if (setting.contains("enum")) help += fmt::format(" (default {})", usual.get<std::string>());
      const std::size_t space = flag.find(' ');
      flags.push_back({flag.substr(0, space), key, flag.substr(space + 1), wrapped(help),
                       setting.value("enum", std::vector<std::string>()), setting["type"]});
    }
    for (const Json& preset : setting["presets"]) {
      flags.push_back({.name = preset["flag"],
                       .key = key,
                       .help = preset["description"],
                       .preset = preset["value"].dump()});
    }
    if (setting.contains("properties")) gather_flags(setting, key + ".", flags);
  }
}

Json value_of(const SettingFlag& flag, const std::string& text) {
  if (!flag.preset.empty()) return Json::parse(flag.preset);
  if (flag.type == "string") return to_utf8(text);
  const bool is_sided = flag.type == "object";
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

void SettingFlag::apply(const std::string& text, Settings& settings) const {
  std::string pointer = "/" + key;
  std::ranges::replace(pointer, '.', '/');
  Json change;
  change[Json::json_pointer(pointer)] = value_of(*this, text);
  settings = parse_settings(change.dump(), settings);
}

const std::vector<SettingFlag>& setting_flags() {
  static const std::vector<SettingFlag> kFlags = [] {
    std::vector<SettingFlag> flags;
    gather_flags(Json::parse(settings_schema()), "", flags);
    return flags;
  }();
  return kFlags;
}

std::string flag_for(const std::string& key, const std::string& value) {
  static const std::map<std::string, std::string> kUnlike{{"characters", "to"},
                                                          {"meshes", "no-mesh"},
                                                          {"reports", "report"},
                                                          {"skeleton_file", "skeleton"},
                                                          {"up", "source-up"}};
  std::string name = "--" + (kUnlike.contains(key) ? kUnlike.at(key) : key);
  std::ranges::replace(name, '_', '-');
  if (key.find('.') != std::string::npos)
    name = key;  // Unless it has a flag, it is for a settings file.
  for (const SettingFlag& flag : setting_flags()) {
    if (flag.key != key) continue;
    if (flag.preset.empty()) name = flag.name;
    if (!value.empty() && (flag.preset == value || flag.preset == '"' + value + '"'))
      return flag.name;
  }
  if (value.empty() || value == "false") return name;
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::strchr("+-_.", letter) != nullptr;
  };
  return std::ranges::all_of(value, is_plain) ? name + " " + value : name + " '" + value + "'";
}

}  // namespace understudy::cli
