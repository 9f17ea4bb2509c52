// Looking at a finished file, ours or not, beside its source.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "preview/sheet.h"
#include "workflow/loading.h"

namespace understudy {

struct Review {
  std::filesystem::path result;
  std::filesystem::path source;  ///< May be empty.
  std::string clip;              ///< Empty for all that have motion.
  std::string source_clip;       ///< Empty for the only one, or the result's namesake.
  RigChoice rig;
  RigChoice source_rig;
};

/// Draws the longest of the clips, and returns its name. Throws Error.
std::string write_preview(const Review& review, const preview::SheetOptions& options,
                          const std::filesystem::path& output);

}  // namespace understudy
