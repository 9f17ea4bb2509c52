// The hints that Godot's importer reads in names. It matches them as resource_importer_scene.cpp and
// gltf_document.cpp of Godot 4 do.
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

}  // namespace understudy::godot
