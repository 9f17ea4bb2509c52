#include "progress_bar.h"

#include <fmt/format.h>

#include <cmath>
#include <cstdio>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace understudy::cli {
namespace {

bool errors_go_to_terminal() {
#ifdef _WIN32
  return _isatty(_fileno(stderr)) != 0;
#else
  return isatty(STDERR_FILENO) != 0;
#endif
}

std::string time_left(double seconds) {
  if (seconds < 90.0) return fmt::format("{:.0f} s", std::ceil(seconds));
  if (seconds < 5400.0) return fmt::format("{:.0f} min", seconds / 60.0);
  return fmt::format("{:.1f} h", seconds / 3600.0);
}

}  // namespace

ProgressBar::ProgressBar() : on_terminal_(errors_go_to_terminal()) {}

ProgressBar::~ProgressBar() {
  if (width_ > 0) std::fprintf(stderr, "\r%*s\r", static_cast<int>(width_), "");
}

void ProgressBar::show(const Progress& progress) {
  constexpr std::size_t kCells = 30;
  constexpr std::chrono::milliseconds kInterval(200);
  const Clock::time_point now = Clock::now();
  if (!on_terminal_ || now - shown_ < kInterval || progress.share <= 0.0) return;
  shown_ = now;
  const double spent = std::chrono::duration<double>(now - start_).count();
  const std::string line =
      fmt::format("[{:-<{}}] {:3.0f}%  {}, {} left",
                  std::string(static_cast<std::size_t>(progress.share * kCells), '#'), kCells,
                  100.0 * progress.share, count_of(progress.clips, "clip"),
                  time_left(spent * (1.0 - progress.share) / progress.share));
  width_ = std::max(width_, line.size());
  fmt::print(stderr, "\r{:<{}}", line, width_);
}

}  // namespace understudy::cli
