// From what the user names to an asset and its rig.
#pragma once
#include <filesystem>
#include <optional>
#include <string>

#include "rig/actors.h"
#include "understudy/character.h"

namespace understudy {

/// A file of that name goes before a saved character, and a saved name has no dot and no folder.
bool names_saved_character(const std::string& text);

/// `skeleton_file`, unless that is a .pmx file for an .amc file, or an .asf file for a .vmd file.
/// So one flag can serve a mixed folder, or a result and its source.
std::filesystem::path skeleton_for(const std::filesystem::path& file,
                                   const std::filesystem::path& skeleton_file);

/// As the choice has it read.
Asset read_chosen(const std::filesystem::path& file, const RigChoice& choice);
/// The same for a source, which may be a face with no body. That gets a stand-in.
Asset read_performance(const std::filesystem::path& file, const RigChoice& choice);

/// The actors of `asset`, or the asset itself, without a name, if it has one body. A take of
/// several gets each one's name added, after `stem` if its own is an exporter's default.
std::vector<Actor> cast_of(Asset asset, const std::string& stem);

}  // namespace understudy
