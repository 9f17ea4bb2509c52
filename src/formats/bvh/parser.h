// The text of a BVH file as joints and tracks, in the file's own units.
#pragma once
#include <string_view>

#include "understudy/asset.h"

namespace understudy::bvh {

struct ParsedFile {
  Skeleton skeleton;  ///< The rest translations are the OFFSETs.
  /// The translations are the position channels as they stand, and NaN on an axis with no channel.
  Clip clip;
  bool has_motion_section = false;
  std::vector<std::string> warnings;
};

/// `text` is UTF-8.
ParsedFile parse(std::string_view text);

}  // namespace understudy::bvh
