// The flags of the settings, which the library describes.
#pragma once
#include <string>

#include "understudy/settings.h"

namespace understudy::cli {

/// In lines, and with the default.
std::string help_of(const SettingFlag& flag);

/// `text` is the flag's argument. Throws Error.
void apply_flag(const SettingFlag& flag, const std::string& text, Settings& settings);

/// The Speller of the command line.
std::string flag_for(const std::string& key, const std::string& value);

}  // namespace understudy::cli
