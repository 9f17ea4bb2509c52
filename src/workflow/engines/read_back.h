#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "understudy/rig.h"

namespace understudy {

/// Reads a written file, and lists where its hierarchy, scale, rates, lengths or root motion are
/// not those of `character` and `clips`. Places may be off by a thousandth of the legs' length.
/// The clips are freed before the file is read.
std::vector<std::string> read_back(const std::filesystem::path& path, const Rig& character,
                                   std::vector<Clip> clips);

}  // namespace understudy
