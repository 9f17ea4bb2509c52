// Presets for where the files go. docs/engines.md gives the reasons, and character.h applies them.
#pragma once

#include "understudy/asset.h"
#include "understudy/settings.h"

namespace understudy {

enum class Engine : std::uint8_t { None, Unreal, Unity, Godot, Blender, Web };

template <>
inline constexpr std::array kWords<Engine>{"none", "unreal", "unity", "godot", "blender", "web"};

/// By its word. Throws Error.
[[nodiscard]] Engine engine_named(const std::string& word);

/// Lays the engine's defaults over `settings`. Whatever the user states is applied after this.
void apply_engine_defaults(Engine engine, Settings& settings);

/// Those that the engine imports, with their dots; the usual one first.
[[nodiscard]] std::vector<std::string> extensions_for(Engine engine);
/// The extension, with its dot, of a folder's files for a character in that format.
[[nodiscard]] std::string engine_extension(Engine engine, Format character);
/// Whether a folder gets the character once, and its clips without meshes.
[[nodiscard]] bool splits_character(Engine engine);

/// What prepare_character makes a character ready for.
struct Preparation {
  Engine engine = Engine::None;
  bool add_root = false;  ///< Gives it a root joint on the floor, unless it has one.
  std::string
      extension;  ///< Of the file that it will be saved as, with the dot; empty for the engine's.
};

}  // namespace understudy
