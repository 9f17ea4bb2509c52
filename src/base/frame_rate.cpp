#include <cmath>
#include <numeric>

#include "base/fail.h"
#include "base/limits.h"
#include "understudy/clip.h"

namespace understudy {

FrameRate snap_frame_rate(double per_second) {
  if (!std::isfinite(per_second) || per_second < 0.001 || per_second > kFastestRate) {
    fail(ErrorKind::Malformed, "a rate of {} frames a second cannot be right", per_second);
  }
  // NTSC rates are 0.1% under whole ones, so they get the tighter tolerance.
  for (const int whole : {24, 30, 48, 60, 120}) {
    const FrameRate ntsc{whole * 1000, 1001};
    if (std::abs(per_second / ntsc.per_second() - 1.0) < 2e-4) return ntsc;
  }
  const double whole = std::round(per_second);
  if (std::abs(per_second - whole) < 0.005 * per_second) return {static_cast<int>(whole), 1};
  const auto thousandths = static_cast<int>(std::lround(per_second * 1000.0));
  const int divisor = std::gcd(thousandths, 1000);
  return {thousandths / divisor, 1000 / divisor};
}

}  // namespace understudy
