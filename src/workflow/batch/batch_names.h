#pragma once
#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "workflow/engines/engines.h"

namespace understudy {

/// The names of a folder's files. Those of one source follow from the list of sources and its own
/// takes, so every thread and every shard finds the same without reading the other sources.
class BatchNames {
 public:
  /// No clip gets one of the `reserved` names.
  BatchNames(std::span<const std::filesystem::path> sources, std::vector<std::string> reserved,
             Engine engine);

  /// The source's file name, with its folder's in front if another source has it too.
  [[nodiscard]] const std::string& stem(int source) const { return stems_[source]; }

  /// A file name, without extension, for each of a source's clips. A lone source's go by `clips`.
  /// Of several sources, one with a single clip goes by its stem, and others as stem_clip.
  [[nodiscard]] std::vector<std::string> names(int source,
                                               std::span<const std::string> clips) const;

 private:
  [[nodiscard]] bool belongs_to_another(const std::string& name, std::size_t own_length) const;

  Engine engine_;
  std::vector<std::string> reserved_;
  std::vector<std::string> stems_;
  std::set<std::string> taken_;  ///< The stems and reserved names, in lower case.
};

}  // namespace understudy
