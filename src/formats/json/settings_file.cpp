#include <nlohmann/json.hpp>
#include <type_traits>

#include "base/fail.h"
#include "formats/io/files.h"
#include "formats/json/json.h"
#include "retarget/provenance.h"
#include "retarget/setting_table.h"
#include "understudy/settings.h"

namespace understudy {
namespace {

template <typename T>
void read(const JsonValue& json, T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    value = json.boolean();
  } else if constexpr (std::is_same_v<T, std::optional<bool>>) {
    value = json.is_null() ? std::nullopt : std::optional(json.boolean());
  } else if constexpr (std::is_same_v<T, float>) {
    value = static_cast<float>(json.number());
  } else if constexpr (std::is_same_v<T, glm::vec3>) {
    value = json.vector();
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = json.text();
  } else if constexpr (std::is_enum_v<T>) {
    value = json.word<T>();
  } else if constexpr (kIsList<T>) {
    value.clear();
    for (const JsonValue& item : json.items()) read(item, value.emplace_back());
  } else if constexpr (kIsSided<T>) {
    // One value stands for both sides.
    if (json.is_object()) json.allow_only({"left", "right"});
    if (const auto left = json.is_object() ? json.find("left") : json) read(*left, value.left);
    if (const auto right = json.is_object() ? json.find("right") : json) read(*right, value.right);
  } else {
    std::vector<std::string> keys;
    each_field(value, [&](auto& field, const About& about) {
      keys.emplace_back(about.key);
      if (const auto member = json.find(about.key)) read(*member, field);
    });
    // What a run writes, and with which rig files, is the workflow's to read.
    if constexpr (std::is_same_v<T, Settings>) keys.emplace_back("job");
    json.allow_only(keys);
  }
}

template <typename T>
Json written(const T& value) {
  if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, std::string>) {
    return value;
  } else if constexpr (std::is_same_v<T, std::optional<bool>>) {
    return value ? Json(*value) : Json();
  } else if constexpr (std::is_same_v<T, float>) {
    return tidy(value);
  } else if constexpr (std::is_same_v<T, glm::vec3>) {
    return Json::array({tidy(value.x), tidy(value.y), tidy(value.z)});
  } else if constexpr (std::is_enum_v<T>) {
    return word_for(value);
  } else if constexpr (kIsList<T>) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(written(item));
    return list;
  } else if constexpr (kIsSided<T>) {
    return {{"left", written(value.left)}, {"right", written(value.right)}};
  } else {
    Json object = Json::object();
    each_field(value,
               [&](const auto& field, const About& about) { object[about.key] = written(field); });
    return object;
  }
}

template <typename T>
Json schema_of(const T& usual, Bounds bounds) {
  if constexpr (std::is_same_v<T, float>) {
    return {{"type", "number"}, {"minimum", tidy(bounds.least)}, {"maximum", tidy(bounds.most)}};
  } else if constexpr (std::is_same_v<T, glm::vec3>) {
    return {
        {"type", "array"}, {"items", schema_of(0.0F, bounds)}, {"minItems", 3}, {"maxItems", 3}};
  } else if constexpr (std::is_enum_v<T>) {
    return {{"type", "string"}, {"enum", kWords<T>}};
  } else if constexpr (kIsList<T>) {
    return {{"type", "array"}, {"items", schema_of(typename T::value_type(), bounds)}};
  } else if constexpr (kIsSided<T>) {
    const Json side = schema_of(usual.left, bounds);
    return {{"type", "object"}, {"properties", {{"left", side}, {"right", side}}}};
  } else if constexpr (std::is_same_v<T, std::optional<bool>>) {
    return {{"type", Json::array({"boolean", "null"})}};
  } else if constexpr (!std::is_aggregate_v<T>) {
    return {{"type", written(usual).type_name()}};
  } else {
    Json properties = Json::object();
    each_field(usual, [&](const auto& field, const About& about) {
      Json& schema = properties[about.key] = schema_of(field, about.bounds);
      schema["title"] = about.label;
      schema["description"] = about.help;
      schema["default"] = written(field);
    });
    return {{"type", "object"}, {"properties", std::move(properties)}};
  }
}

void gather_flags(const auto& record, const std::string& prefix, std::vector<SettingFlag>& flags) {
  each_field(record, [&]<typename T>(const T& field, const About& about) {
    const std::string key = prefix + about.key;
    if (const std::string flag = about.flag; !flag.empty()) {
      const std::size_t space = flag.find(' ');
      flags.push_back({flag.substr(0, space),
                       flag.substr(space + 1),
                       key,
                       about.help,
                       written(field).dump(),
                       {kWords<T>.begin(), kWords<T>.end()}});
    }
    for (const auto& [flag, value, help] : about.presets)
      flags.push_back({flag, "", key, help, value});
    if constexpr (std::is_aggregate_v<T> && !kIsSided<T>) gather_flags(field, key + ".", flags);
  });
}

}  // namespace

std::vector<SettingFlag> setting_flags() {
  std::vector<SettingFlag> flags;
  gather_flags(Settings(), "", flags);
  return flags;
}

std::string settings_schema() { return schema_of(Settings(), {}).dump(); }

Settings parse_settings(const std::string& text, Settings settings) {
  read(JsonValue::parse(text, kSettingsFormat, kSettingsVersion), settings);
  check_settings(settings);
  return settings;
}

std::string settings_text(const Settings& settings) {
  Json json = versioned_json(kSettingsFormat, kSettingsVersion);
  json.update(written(settings));
  return to_text(json);
}

Settings read_settings(const std::filesystem::path& path, const Settings& usual) {
  const std::string text = read_text_file(path);
  return naming_file(path_to_utf8(path), [&] { return parse_settings(text, usual); });
}

void write_settings(const std::filesystem::path& path, const Settings& settings) {
  write_file(path, settings_text(settings));
}

std::optional<Provenance> parse_provenance(const std::string& text) {
  const std::string head = fmt::format("{}{}", kProvenanceMark, kProvenanceVersion);
  if (!text.starts_with(head) || text.size() < head.size() + kFingerprintDigits) return {};
  try {
    return Provenance{text.substr(head.size(), kFingerprintDigits),
                      parse_settings(text.substr(head.size() + kFingerprintDigits))};
  } catch (const Error&) {
    return {};
  }
}

}  // namespace understudy
