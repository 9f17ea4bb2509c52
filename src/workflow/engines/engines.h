// What each destination needs of a file. docs/engines.md gives the reasons.
#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "understudy/engine.h"
#include "understudy/retargeter.h"

namespace understudy {

/// Throws Error unless files of that extension can be written, and imported by the engine.
void check_extension(Engine engine, const std::string& extension);

/// The name of that one file, without extension.
std::string character_file_name(Engine engine, const std::string& character);
std::string clip_file_name(Engine engine, const std::string& character, const std::string& clip);

/// `name` in the letters and the length that the engine keeps.
std::string engine_name(Engine engine, std::string name);

/// What the engine will make of the character's hierarchy and names, where that needs telling.
std::vector<std::string> engine_notes(Engine engine, const Rig& character);

/// `settings` as the character can take them in that engine.
Settings fitted_settings(Engine engine, const Rig& character, Settings settings);

/// Gives the clip the length, tracks and loop hint that the engine needs, and adds to its notes.
void fit_to_engine(Engine engine, const Rig& character, const Settings& settings,
                   Retargeted& result);

/// The one above `joint` that has the root motion, in a file of that extension. Unreal climbs
/// from the skin's joints through any Null, but for the "Armature" of an FBX file from Blender.
int first_bone_in_unreal(const Asset& character, int joint, const std::string& extension);

}  // namespace understudy
