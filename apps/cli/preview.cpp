#include "commands.h"
#include "terminal.h"

namespace understudy::cli {
namespace {

Slot slot_to_focus(const std::string& name) {
  if (const auto slot = slot_from_name(name)) return *slot;
  std::vector<std::string> known;
  known.reserve(kAllSlotCount);
  for (int index = 0; index < kAllSlotCount; ++index)
    known.emplace_back(slot_name(static_cast<Slot>(index)));
  throw Error(ErrorKind::Usage,
              fmt::format("there is no slot '{}' to focus on; {}", name, suggest(name, known)));
}

}  // namespace

int run(const PreviewCommand& command) {
  PreviewOptions options = command.sheet;
  if (!command.focus.empty()) options.focus = slot_to_focus(command.focus);
  const std::string clip = write_preview(command.review, options, command.output, command.force);
  say("drew '{}' in {}", clip, path_to_utf8(command.output));
  return kDone;
}

}  // namespace understudy::cli
