// Looking at a finished file, ours or not, beside its source.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "check/figures/assessment.h"
#include "check/preview/sheet.h"
#include "understudy/settings.h"
#include "workflow/loading.h"

namespace understudy {

struct Review {
  std::filesystem::path result;
  std::filesystem::path source;  ///< May be empty.
  std::string clip;              ///< Empty for those that we made, or else all that have motion.
  std::string source_clip;       ///< Empty for the one that the result was made from.
  RigChoice rig;
  RigChoice source_rig{.option = "--source-rig"};
  /// How the result was cut, timed and moved, in place of what it says itself.
  Settings edits;
};

struct CheckedClip {
  std::string name;
  int frames = 0;
  FrameRate rate;
  measure::Assessment assessment;
};

/// Throws Error.
std::vector<CheckedClip> check_clips(const Review& review, const measure::Limits& limits);

/// Draws the longest of the clips, and returns its name. Throws Error.
std::string write_preview(const Review& review, const preview::SheetOptions& options,
                          const std::filesystem::path& output, bool force = false);

}  // namespace understudy
