// Draws a clip at several frames, below its source, without a GPU. All of it throws Error.
#pragma once

#include "understudy/check.h"

namespace understudy {

struct PreviewOptions {
  std::vector<int> frames;     ///< Of the result's clip. None picks the most extreme poses.
  float view_degrees = 30.0F;  ///< 0 is from the front, 90 from the body's left.
  std::optional<Slot> focus;   ///< A joint to show from close by.
};

/// The bytes of a PNG file.
[[nodiscard]] std::string draw_preview(const Playback& result,
                                       const std::optional<Playback>& source = {},
                                       const PreviewOptions& options = {});

/// Draws the longest clip of a file, and returns its name. `force` replaces a file of another kind.
std::string write_preview(const Review& review, const PreviewOptions& options,
                          const std::filesystem::path& output, bool force = false);

/// Up to `count` frames, in order, whose poses differ most from the usual one and from each other.
[[nodiscard]] std::vector<int> extreme_frames(const Playback& played, int count);

}  // namespace understudy
