// The textures and buffers that a file refers to and does not hold.
#pragma once
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "understudy/asset.h"

namespace understudy {

struct SideFile {
  /// The way that leads to it from its owner's folder, or if none does, what the owner calls it.
  /// In UTF-8 and with forward slashes.
  std::string name;
  std::filesystem::path found;  ///< Empty if it is missing, or not the owner's to name.
};

/// The image that `owner` calls `named`: by that path, or else by its file name in the usual
/// folders. Unless `anywhere`, it is in the owner's folder or in a folder near by.
SideFile find_texture(const std::filesystem::path& owner, std::string_view named, bool anywhere);

/// The buffer of `bytes` bytes that `owner` calls `named`. Unless `anywhere`, it is in the owner's
/// folder, or is a .bin file of that very size in a folder near by.
SideFile find_buffer(const std::filesystem::path& owner, std::string_view named,
                     std::uintmax_t bytes, bool anywhere);

/// A name may repeat.
std::vector<SideFile> side_files(const Asset& asset);

}  // namespace understudy
