// The JSON that the fronts print or serve.
#pragma once
#include <string>

#include "workflow/batch/job.h"
#include "workflow/inspection.h"
#include "workflow/review.h"

namespace understudy {

inline constexpr std::string_view kReportFormat = "understudy-report";

std::string job_json(const JobReport& report);
std::string check_json(const Review& review, const std::vector<CheckedClip>& clips);
std::string mapping_json(const Rig& rig);
std::string inspection_json(const Inspection& inspection);

}  // namespace understudy
