#pragma once
#include "catalogue.h"
#include "packet.h"

namespace understudy::studio {

/// The skeleton, meshes, materials and textures of a file, for the page to draw. Throws Error.
Json model_view(Catalogue& catalogue, int file, Packet& packet);

}  // namespace understudy::studio
