// One fuzz target for each parser.
#pragma once
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace understudy::fuzz {

/// Both functions keep their files in `folder`.
struct Target {
  std::string_view name;
  /// Small sound inputs to start from.
  std::vector<std::string> (*seeds)(const std::filesystem::path& folder);
  /// Whether `bytes` were accepted. A refusal is no fault; any exception from here is one.
  bool (*run)(std::string_view bytes, const std::filesystem::path& folder);
};

std::span<const Target> targets();

}  // namespace understudy::fuzz
