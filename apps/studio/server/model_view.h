#pragma once
#include <filesystem>

#include "packet.h"

namespace understudy::studio {

/// The skeleton, meshes, materials and textures of a file, for the page to draw. Throws Error.
Json model_view(const std::filesystem::path& file, Packet& packet);

}  // namespace understudy::studio
