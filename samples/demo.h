#pragma once
#include <filesystem>
#include <vector>

namespace understudy::samples {

/// Writes runner.glb, which has a walk, and gardener.glb, which has no motion. Throws Error.
std::vector<std::filesystem::path> write_demo(const std::filesystem::path& folder);

}  // namespace understudy::samples
