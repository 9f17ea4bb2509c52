// Acclaim: an ASF skeleton, and the AMC motions that are played on it.
#pragma once
#include <string>
#include <string_view>

#include "formats/format.h"

namespace understudy::acclaim {

/// Whether `bytes` begin as an ASF or an AMC file does. Text has lost its byte-order mark by now.
bool recognises(std::string_view bytes);

/// An AMC file's skeleton is `options.skeleton_file`, or an ASF file beside `path`. To be read with
/// no other file, the motion may follow the skeleton in `bytes`.
Asset read(std::string bytes, const std::filesystem::path& path, const ReadOptions& options);

}  // namespace understudy::acclaim
