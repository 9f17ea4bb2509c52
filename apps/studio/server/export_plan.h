// From the page's wish to a job that the command line can repeat.
#pragma once
#include <filesystem>
#include <string>

#include "catalogue.h"
#include "understudy/job.h"

namespace understudy::studio {

/// One run of `understudy retarget`.
struct Command {
  Job job;  ///< Read from its files, as the command line reads it.
  std::string line;
};

inline constexpr std::string_view kResultsFolder = "results";
inline constexpr std::string_view kSetupFolder = "setup";

/// Writes the settings, rig, contact and clip files into `folder`'s setup folder, for a command
/// that writes into its results folder. Throws Error.
Command plan_export(Catalogue& catalogue, const Json& request, const std::filesystem::path& folder);

}  // namespace understudy::studio
