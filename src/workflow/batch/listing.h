// From the files and folders that the user names to the source files of a job.
#pragma once
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "understudy/error.h"

namespace understudy {

struct Listing {
  std::vector<std::filesystem::path> files;
  std::vector<std::string> notes;  ///< On what was passed over.
  std::vector<Error> failures;  ///< Folders that cannot be read or hold no clips, and dead links.
};

/// The files themselves, and the motion files in and below the folders, in a stable order. A file
/// that is reached twice comes once. Left out of a folder are `output`, if that is a folder below
/// it, and our own results, unless it holds nothing else.
Listing list_inputs(std::span<const std::filesystem::path> named,
                    const std::filesystem::path& output);

}  // namespace understudy
