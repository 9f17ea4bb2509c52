// Files that users bring and that are not read.
#pragma once
#include <filesystem>
#include <string_view>

namespace understudy {

/// Throws Error (Unsupported) that says what the file is, if that is known, and what to do instead.
[[noreturn]] void refuse_unsupported(std::string_view bytes, const std::filesystem::path& path);

}  // namespace understudy
