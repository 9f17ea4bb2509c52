#pragma once
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "understudy/rig.h"

namespace understudy {

/// Reads a written file, and lists where its hierarchy, scale, rates, lengths or root motion are
/// not those of `character` and `clips`. Places may be off by a thousandth of the legs' length.
std::vector<std::string> read_back(const std::filesystem::path& path, const Rig& character,
                                   std::span<const Clip> clips);

}  // namespace understudy
