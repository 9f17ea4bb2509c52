// The JSON form of a RigSpec.
#pragma once
#include <filesystem>
#include <string>

#include "understudy/rig.h"

namespace understudy {

inline constexpr std::string_view kRigFormat = "understudy-rig";

/// `path` is where the text is kept; pose files are named relative to it.
RigSpec parse_rig_file(const std::string& text, const std::filesystem::path& path);
std::string rig_file_text(const RigSpec& spec, const std::filesystem::path& path);

}  // namespace understudy
