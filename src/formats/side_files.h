// The textures and buffers that a file refers to and does not hold.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "understudy/asset.h"

namespace understudy {

struct SideFile {
  std::string name;             ///< As the file refers to it, in UTF-8 and with forward slashes.
  std::filesystem::path found;  ///< Empty if it is missing, or outside the file's folder.
};

/// A name may repeat.
std::vector<SideFile> side_files(const Asset& asset);

namespace fbx {
std::vector<SideFile> side_files(const Document& document);
}
namespace gltf {
std::vector<SideFile> side_files(const Document& document);
}
namespace mmd {
std::vector<SideFile> side_files(const Document& document);
}

}  // namespace understudy
