#include "commands.h"
#include "terminal.h"

namespace understudy::cli {

int run(const ConvertCommand& command) {
  const ConversionReport report = convert(command.conversion);
  say("wrote {} with {}", path_to_utf8(command.conversion.output), count_of(report.clips, "clip"));
  for (const std::string& note : report.notes) print_message("note", note);
  return kDone;
}

}  // namespace understudy::cli
