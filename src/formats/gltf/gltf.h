#pragma once
#include <string>
#include <string_view>

#include "formats/format.h"

namespace understudy::gltf {

bool recognises(std::string_view bytes);

Asset read(std::string bytes, const std::filesystem::path& path, const ReadOptions& options);

/// `document` without meshopt, Draco and quantisation. One that has none of them, or is of another
/// format, is returned as it is. Throws Error.
std::shared_ptr<const Document> unpacked(const std::shared_ptr<const Document>& document);

void write(const WriteRequest& request, WriteReport& report, const Sink& sink);

}  // namespace understudy::gltf
