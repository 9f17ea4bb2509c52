// What Godot's importer makes of a file: the hints that it reads in names, as Godot 4's
// resource_importer_scene.cpp and gltf_document.cpp match them, and its settings.
#pragma once
#include <span>
#include <string>

#include "understudy/asset.h"

namespace understudy::godot {

/// Whether Godot loops a clip of that name.
bool loops(const std::string& clip);

/// Whether Godot drops a node of that name, or turns it into something else.
bool changes_node(const std::string& node);

/// Numbers the clips that would be namesakes, of each other or of the character's `own` takes, once
/// the hints are off their names.
void keep_names_apart(std::span<Clip> clips, std::span<const Take> own);

/// By default Godot resamples at 30 fps and drops keys, which moves joints by millimetres. This
/// writes the settings that keep it from both beside `file`, unless there are some. Returns what
/// the user has to set instead, if anything. Throws Error.
std::string write_import_settings(const std::filesystem::path& file, FrameRate rate);

}  // namespace understudy::godot
