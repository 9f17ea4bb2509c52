#pragma once
#include <filesystem>
#include <string>

#include "workflow/batch/job.h"

namespace understudy {

/// Every page has this near its start.
inline constexpr std::string_view kReportTitle = "<title>Understudy report</title>";

/// One page without scripts, with the worst clips first. `page` is where it will be kept, for the
/// way to the pictures.
std::string job_html(const JobReport& report, const std::filesystem::path& page);

}  // namespace understudy
