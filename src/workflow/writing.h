// Writes a character in any format, with the help of its rig where the format needs it.
#pragma once
#include <filesystem>
#include <span>

#include "workflow/loading.h"

namespace understudy {

/// As write_asset, but any biped can be written as VRM Animation or VMD.
WriteReport write_character(const std::filesystem::path& path, const RiggedAsset& character,
                            std::span<const Clip> clips, const WriteOptions& options);

struct Conversion {
  std::filesystem::path input;
  std::filesystem::path output;
  std::filesystem::path skeleton_file;  ///< As in ReadOptions.
  std::string clip;                     ///< Empty takes all.
  bool meshes = true;
  bool outside_files = false;
  std::optional<Axis> up;  ///< As in ReadOptions.
  bool force = false;      ///< Replaces a file of another kind.
};

struct ConversionReport {
  int clips = 0;
  std::vector<std::string> notes;
};

/// Writes the input, with its own clips, in the format of the output's extension. Throws Error.
ConversionReport convert(const Conversion& conversion);

}  // namespace understudy
