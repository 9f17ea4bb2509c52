// The flags of the settings, made from the library's description of them.
#pragma once
#include <string>
#include <vector>

#include "understudy/settings.h"

namespace understudy::cli {

struct SettingFlag {
  std::string name;   ///< "--root-motion"
  std::string key;    ///< "root.motion"
  std::string value;  ///< What the help calls its value; empty for a switch.
  std::string help;
  std::vector<std::string> words;  ///< Those that it takes, if it takes a word.
  std::string type;                ///< The setting's, in JSON Schema.
  std::string preset;              ///< The JSON that a switch stands for.

  /// `text` is the flag's value. Throws Error.
  void apply(const std::string& text, Settings& settings) const;
};

const std::vector<SettingFlag>& setting_flags();

/// The Speller of the command line.
std::string flag_for(const std::string& key, const std::string& value);

}  // namespace understudy::cli
