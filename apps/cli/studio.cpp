#include <cstdio>

#include "commands.h"
#include "terminal.h"

namespace understudy::cli {

int run(const StudioCommand& command) {
  studio::serve(command.options, [](const std::string& address) {
    say("The studio is at {}", address);
    say("Ctrl-C stops it.");
    std::fflush(stdout);
  });
  return kDone;
}

}  // namespace understudy::cli
