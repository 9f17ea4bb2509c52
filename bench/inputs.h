// What the benchmarks run on: real files where ../shared is beside the checkout, and generated ones
// where it is not. Each result is labelled with the name of its input.
#pragma once
#include <filesystem>
#include <string>

#include "understudy/asset.h"

namespace understudy::bench {

/// A path below ../shared.
std::filesystem::path shared_file(const std::string& relative);
/// A path in a folder that is removed at exit.
std::filesystem::path scratch_file(const std::string& name);

/// A file of the corpus, or else a generated walk as BVH or GLB.
std::filesystem::path clip_file(const std::string& name);
/// A file of the corpus, or else a generated character as GLB.
std::filesystem::path character_file(const std::string& name);

}  // namespace understudy::bench
