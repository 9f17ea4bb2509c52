// From the page's wish to jobs that the command line can repeat.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "catalogue.h"
#include "workflow/job.h"

namespace understudy::studio {

/// One run of `understudy retarget`.
struct Command {
  Job job;  ///< Read from the settings file, as the command line reads it.
  std::string line;
  std::filesystem::path save_contacts;  ///< For the caller to write, once the job has run.
  int clips = 0;
};

inline constexpr std::string_view kResultsFolder = "results";
inline constexpr std::string_view kSetupFolder = "setup";

/// Writes settings, rig and contact files into `folder`'s setup folder, for commands that write
/// into its results folder. Clips with unlike settings or rig files get a command each.
/// Throws Error.
std::vector<Command> plan_export(Catalogue& catalogue, const JsonValue& request,
                                 const std::filesystem::path& folder);

}  // namespace understudy::studio
