#include "formats/json/settings_file.h"

#include <nlohmann/json.hpp>
#include <type_traits>

#include "base/fail.h"
#include "edit/clip_edits.h"
#include "formats/io/files.h"
#include "formats/json/json.h"

namespace understudy {
namespace {

struct Range {
  float least = 0.0F;
  float most = 1.0F;
};

/// Calls `visit(key, field, range)` for each field. Reading, writing and checking all go by it.
template <typename Record, typename Visit>
void each_field(Record& r, const Visit& visit) {
  using Type = std::remove_const_t<Record>;
  constexpr Range kWeight;
  constexpr Range kFactor{0.0F, 100.0F};
  constexpr Range kMetres{-100.0F, 100.0F};
  if constexpr (std::is_same_v<Type, Settings>) {
    visit("fk", r.fk, kWeight);
    visit("foot_ik", r.foot_ik, kWeight);
    visit("hand_ik", r.hand_ik, kWeight);
    visit("hand_space", r.hand_space, kWeight);
    visit("foot_offset", r.foot_offset, kMetres);
    visit("hand_offset", r.hand_offset, kMetres);
    visit("hips", r.hips, kWeight);
    visit("stride", r.stride, Range{0.1F, 4.0F});
    visit("stance", r.stance, Range{0.0F, 4.0F});
    visit("arm_spacing", r.arm_spacing, Range{-90.0F, 90.0F});
    visit("smooth", r.smooth, Range{0.0F, 2.0F});
    visit("plant", r.plant, kWeight);
    visit("floor", r.floor, kWeight);
    visit("touch", r.touch, kWeight);
    visit("avoid", r.avoid, kWeight);
    visit("twist", r.twist, kWeight);
    visit("fingers", r.fingers, kWeight);
    visit("same_names", r.same_names, kWeight);
    visit("drop_calibration_frame", r.drop_calibration_frame, kWeight);
    visit("source_pose", r.source_pose, kWeight);
    visit("target_pose", r.target_pose, kWeight);
    visit("chains", r.chains, kWeight);
    visit("props", r.props, kWeight);
    visit("trim", r.trim, kWeight);
    visit("speed", r.speed, Range{0.01F, 100.0F});
    visit("fps", r.fps, Range{0.0F, 1000.0F});
    visit("mirror", r.mirror, kWeight);
    visit("loop", r.loop, kWeight);
    visit("root", r.root, kWeight);
    visit("reduce_keys", r.reduce_keys, kWeight);
    visit("key_error", r.key_error, Range{0.01F, 100.0F});
    visit("rename", r.rename, kWeight);
  } else if constexpr (std::is_same_v<Type, RootSettings>) {
    visit("motion", r.motion, kWeight);
    visit("travel", r.travel, kWeight);
    visit("yaw", r.yaw, kWeight);
    visit("height", r.height, kWeight);
    visit("from_feet", r.from_feet, kWeight);
    visit("to_origin", r.to_origin, kWeight);
    visit("face_forward", r.face_forward, kWeight);
  } else if constexpr (std::is_same_v<Type, Rename>) {
    visit("from", r.from, kWeight);
    visit("to", r.to, kWeight);
  } else if constexpr (std::is_same_v<Type, HipSettings>) {
    visit("horizontal_scale", r.horizontal_scale, kFactor);
    visit("vertical_scale", r.vertical_scale, kFactor);
    visit("offset", r.offset, kMetres);
  } else if constexpr (std::is_same_v<Type, PlantSettings>) {
    visit("weight", r.weight, kWeight);
    visit("blend_seconds", r.blend_seconds, Range{0.0F, 1.0F});
    visit("max_drop", r.max_drop, kWeight);
  } else if constexpr (std::is_same_v<Type, PropPin>) {
    visit("target", r.target, kWeight);
    visit("source", r.source, kWeight);
    visit("rotation", r.rotation, Range{-360.0F, 360.0F});
    visit("scale", r.scale, kFactor);
    visit("two_handed", r.two_handed, kWeight);
  } else {
    static_assert(std::is_same_v<Type, ChainPair>);
    visit("target", r.target, kWeight);
    visit("source", r.source, kWeight);
    visit("rotation", r.rotation, kWeight);
    visit("translation", r.translation, kWeight);
    visit("weight", r.weight, kWeight);
  }
}

template <typename T>
constexpr bool kIsList = false;
template <typename T>
constexpr bool kIsList<std::vector<T>> = true;
template <typename T>
constexpr bool kIsSided = false;
template <typename T>
constexpr bool kIsSided<Sided<T>> = true;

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
    each_field(value, [&](const char* key, auto& field, Range /*range*/) {
      keys.emplace_back(key);
      if (const auto member = json.find(key)) read(*member, field);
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
    each_field(value, [&](const char* key, const auto& field, Range /*range*/) {
      object[key] = written(field);
    });
    return object;
  }
}

template <typename T>
void check(const std::string& name, const T& value, Range range) {
  if constexpr (std::is_same_v<T, float>) {
    if (value >= range.least && value <= range.most) return;
    fail(ErrorKind::Usage, "{} is {}, but must be from {} to {}", name, value, range.least,
         range.most);
  } else if constexpr (std::is_same_v<T, glm::vec3>) {
    for (int axis = 0; axis < 3; ++axis) check(name, value[axis], range);
  } else if constexpr (kIsList<T>) {
    for (const auto& item : value) check(name, item, range);
  } else if constexpr (kIsSided<T>) {
    check(name, value.left, range);
    check(name, value.right, range);
  } else if constexpr (std::is_aggregate_v<T>) {
    each_field(value, [&](const char* key, const auto& field, Range own) {
      check(name.empty() ? key : name + "." + key, field, own);
    });
  }
}

}  // namespace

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

void check_settings(const Settings& settings) {
  check("", settings, {});
  check_trim(settings.trim);
  if (settings.fps > 0.0F) check("fps", settings.fps, {1.0F, 1000.0F});
  for (const Rename& rule : settings.rename) {
    if (rule.to.empty()) fail(ErrorKind::Usage, "rename needs a new name, as NEW or OLD=NEW");
  }
}

Settings read_settings(const std::filesystem::path& path) {
  const std::string text = read_text_file(path);
  return naming_file(path_to_utf8(path), [&] { return parse_settings(text); });
}

void write_settings(const std::filesystem::path& path, const Settings& settings) {
  write_file(path, settings_text(settings));
}

}  // namespace understudy
