// Motion on the SMPL joints in NumPy's files: poses in .npz, and joint positions in .npy.
#pragma once
#include <string>
#include <string_view>

#include "formats/format.h"

namespace understudy::smpl {

/// Whether `bytes` begin as a NumPy array does, or as a zip archive of them.
bool recognises(std::string_view bytes);

/// Whether `bytes` are an archive with a body's shape and no motion, as AMASS has for each actor.
bool holds_shape_alone(std::string_view bytes);

Asset read(std::string bytes, const std::filesystem::path& path, const ReadOptions& options);

}  // namespace understudy::smpl
