#pragma once
#include <string>
#include <string_view>

#include "formats/format.h"

namespace understudy::fbx {

bool recognises(std::string_view bytes);

Asset read(std::string bytes, const std::filesystem::path& path, const ReadOptions& options);

void write(const WriteRequest& request, WriteReport& report, const Sink& sink);

}  // namespace understudy::fbx
