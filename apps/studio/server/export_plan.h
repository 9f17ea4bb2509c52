// From the page's project to jobs that the command line can repeat.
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

/// Writes the settings, rig, contact and clip files into `folder`'s setup folder, for commands that
/// write into its results folder: the character's, and its partner's if it has one. Throws Error.
std::vector<Command> plan_export(Catalogue& catalogue, const Json& project,
                                 const std::filesystem::path& folder);

}  // namespace understudy::studio
