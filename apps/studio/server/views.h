// What the page shows of a file and its rig. All of these throw Error.
#pragma once
#include "catalogue.h"
#include "packet.h"

namespace understudy::studio {

/// The file's name and clips, and the rig file that the command line would use for it.
Json file_view(Catalogue& catalogue, int file);
/// The mapping, the reference pose and how the body stands.
Json rig_view(const Rig& rig, Packet& packet);
Json audit_view(const Body& body);

/// The skeleton, meshes, materials and textures of a file, for the page to draw.
Json model_view(Catalogue& catalogue, int file, Packet& packet);

}  // namespace understudy::studio
