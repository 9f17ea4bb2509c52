// MikuMikuDance: PMX models and VMD motion.
#pragma once
#include <string>
#include <string_view>

#include "formats/format.h"

namespace understudy::mmd {

/// Whether `bytes` begin as a PMX or a VMD file does.
bool recognises(std::string_view bytes);
bool recognises_vmd(std::string_view bytes);

Asset read(std::string bytes, const std::filesystem::path& path, const ReadOptions& options);

/// VMD. The character must be one for which `is_model` holds.
void write(const WriteRequest& request, WriteReport& report, const Sink& sink);

/// Whether the asset still has the bones that were read from a PMX file or made for a VMD file.
bool is_model(const Asset& asset);

/// A skeleton with the bones that nearly every model has, for a VMD file that is for none of them.
Asset common_character();

/// Whether the asset is a PMX model, which moves some bones by itself: those that inherit motion,
/// and the IK chains of clothes. Formats other than VMD need them baked.
bool drives_bones(const Asset& asset);
/// `clip` with tracks for those of such bones that it leaves alone.
Clip baked_bones(const Asset& character, const Clip& clip);

}  // namespace understudy::mmd
