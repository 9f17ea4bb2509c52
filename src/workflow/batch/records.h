// The reports, settings and contacts that a job writes beside its clips.
#pragma once

#include "understudy/job.h"
#include "workflow/overwriting.h"

namespace understudy {

/// Before any work is done: they are all different, and destroy nothing. Throws Error.
void check_records(const Job& job, InputGuard inputs);
/// Empty if the job draws none.
std::filesystem::path picture_folder(const Job& job);
void write_records(const Job& job, JobReport& report);

}  // namespace understudy
