// The one JSON form of Settings, and their ranges.
#pragma once
#include <string>

#include "base/words.h"
#include "understudy/settings.h"

namespace understudy {

inline constexpr std::string_view kSettingsFormat = "understudy-settings";
inline constexpr int kSettingsVersion = 1;

template <>
inline constexpr std::array kWords<RotationMode>{"auto", "interpolated", "one-to-one", "none"};
template <>
inline constexpr std::array kWords<TranslationMode>{"none", "scaled", "absolute"};
template <>
inline constexpr std::array kWords<HandSpace>{"body", "scene", "world"};
template <>
inline constexpr std::array kWords<RootMotion>{"keep", "extract", "in-place"};
template <>
inline constexpr std::array kWords<LoopMode>{"keep", "close", "find"};

/// `settings` with the keys of a JSON object laid over it. Throws Error.
Settings parse_settings(const std::string& text, Settings settings = {});
std::string settings_text(const Settings& settings);

/// Throws Error, naming the setting, if one is out of its range.
void check_settings(const Settings& settings);

}  // namespace understudy
