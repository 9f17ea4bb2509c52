#include "commands.h"
#include "understudy/project.h"

namespace understudy::cli {

int run(const BuildCommand& command) {
  Build build = read_project(command.project, command.output);
  for (const std::string& note : build.notes) print_message("note", note);
  int status = kDone;
  for (Job& job : build.jobs) {
    job.execution = command.execution;
    job.records.speller = flag_for;
    status = std::max(status, run(RetargetCommand{std::move(job)}));
  }
  return status;
}

}  // namespace understudy::cli
