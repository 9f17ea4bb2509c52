// A source file, read and described, with the clips that a job takes from it.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "workflow/job.h"

namespace understudy {

struct Pick {
  Clip clip;         ///< Under the name that it gets inside the output.
  std::string name;  ///< Unique in the job: in a folder, that of its file.
  /// The others only hold their names, so that --clip gives a clip the name that it has without.
  bool is_wanted = true;
};

struct Source {
  Asset asset;  ///< Without its clips and its document.
  Rig rig;
  std::string digest;  ///< Of the rig.
  std::vector<Pick> picks;
  std::vector<std::string> offered;  ///< All the names that --clip could choose its clips by.
  std::vector<std::string> notes;
};

/// A take that has only an exporter's default name is called `stem`. A .vmd file is played on the
/// PMX file `model`, if there is one and the job names no other. Throws Error.
Source read_source(const Job& job, const std::filesystem::path& file, const std::string& stem,
                   const std::filesystem::path& model = {});

}  // namespace understudy
