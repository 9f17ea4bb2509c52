#include "terminal.h"

#include <array>
#include <cstdio>

#include "understudy/rig.h"

namespace understudy::cli {

void print_line(std::string_view line) { fmt::print("{}\n", printable(line)); }

void print_message(std::string_view kind, std::string_view message) {
  std::fflush(stdout);
  fmt::print(stderr, "{}: {}\n", kind, printable(spell(message, flag_for)));
}

void print_json(const std::string& text) {
  // JSON need not escape the C1 controls, but a terminal obeys them.
  std::string shown;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\xC2' && static_cast<unsigned char>(text[at + 1]) < 0xA0) {
      shown += fmt::format("\\u{:04x}", static_cast<unsigned char>(text[++at]));
    } else {
      shown += text[at];
    }
  }
  fmt::print("{}", shown);
}

void finish_printing() {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
  throw Error(ErrorKind::Io, fmt::format("standard output cannot be written ({})",
                                         std::generic_category().message(errno)));
}

std::string describe(const RigSummary& rig) {
  constexpr std::array kOrigins{"automatic",   "bind pose",   "node pose",
                                "a pose take", "first frame", "recovered from the motion",
                                "another file"};
  return fmt::format("{}, {}, {} body and {} finger slots, reference: {}", word_for(rig.plan),
                     count_of(rig.joints, "joint"), rig.body_slots, rig.finger_slots,
                     kOrigins[static_cast<std::size_t>(rig.pose)]);
}

std::string describe(int frames, FrameRate rate) {
  return fmt::format("{} at {:.5g} fps", count_of(frames, "frame"), rate.per_second());
}

}  // namespace understudy::cli
