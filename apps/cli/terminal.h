// All printing. Names from users' files pass through here, so control characters are shown as text.
#pragma once
#include <fmt/format.h>

#include <string>
#include <string_view>

#include "setting_flags.h"
#include "understudy/job.h"

namespace understudy::cli {

void print_line(std::string_view line);
/// To standard error, after "kind: ", with settings spelt as flags.
void print_message(std::string_view kind, std::string_view message);
void print_json(const std::string& text);
/// Throws Error if standard output has not taken all that was printed.
void finish_printing();

template <typename... Args>
void say(fmt::format_string<Args...> format, Args&&... args) {
  print_line(fmt::format(format, std::forward<Args>(args)...));
}

/// "biped, 65 joints, 22 body and 30 finger slots, reference: node pose".
std::string describe(const RigSummary& rig);
/// "32 frames at 30 fps".
std::string describe(int frames, FrameRate rate);

}  // namespace understudy::cli
