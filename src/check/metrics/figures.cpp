#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "base/fail.h"
#include "base/text.h"
#include "check/metrics/performance.h"

namespace understudy::measure {
namespace {

constexpr std::array<FigureInfo, kFigureCount> kFigures{{
    {.name = "slide",
     .unit = "cm/s",
     .limit = 2.0F,
     .help = "plant the feet with `foot_ik=1`, or correct when they are down with `contacts`"},
    {.name = "floating",
     .unit = "cm",
     .limit = 1.5F,
     .help = "use `foot_ik=1`; if the legs cannot reach, raise `plant.max_drop` or lower `stride`"},
    {.name = "floor_penetration",
     .unit = "cm",
     .by_worst = true,
     .limit = 2.0F,
     .help = "use `foot_ik=1`, or lift the body with `hips.offset`"},
    {.name = "skin_under_floor",
     .unit = "cm",
     .limit = 2.0F,
     .help = "leave out `fk=true`, or lift the body with `hips.offset`"},
    {.name = "lying_gap",
     .unit = "cm",
     .limit = 3.0F,
     .help = "leave out `fk=true`, or lower the body with `hips.offset`"},
    {.name = "body_penetration",
     .unit = "%",
     .limit = 1.5F,
     .baseline = Baseline{2.0F, 2.0F},
     .help = "leave out `avoid=0`, or move the arms out with `arm_spacing`"},
    {.name = "body_depth",
     .unit = "cm",
     .help = "leave out `avoid=0`, or move the arms out with `arm_spacing`"},
    {.name = "touch_gap",
     .unit = "% height",
     .limit = 1.0F,
     .help = "leave out `touch=0`, or use `hand_ik=1`"},
    {.name = "touch_overlap",
     .unit = "% height",
     .help = "leave out `touch=0`, or part the hands with `arm_spacing`"},
    {.name = "knee_pop",
     .unit = "deg",
     .by_worst = true,
     .limit = 1.7F,
     .baseline = Baseline{3.0F, 30.0F},
     .help = "lower `stride`, raise `plant.max_drop`, or lower `foot_ik`"},
    {.name = "jitter",
     .unit = "deg",
     .limit = 1.7F,
     .baseline = Baseline{0.3F, 6.0F},
     .help = "filter a noisy source with `smooth=0.1`, or lower `hand_ik`"},
    {.name = "arm_error",
     .unit = "deg",
     .limit = 30.0F,
     .help = "check the mapping; lower `hand_ik`, or use `touch=0` or "
             "`avoid=0`"},
    {.name = "leg_error",
     .unit = "deg",
     .limit = 12.0F,
     .help = "check the mapping; adjust `stance`, or lower `foot_ik`"},
    {.name = "hip_height",
     .unit = "cm",
     .limit = 8.0F,
     .help = "adjust `hips.offset` or `hips.vertical_scale`, or lower `plant.max_drop`"},
    {.name = "drift",
     .unit = "%",
     .limit = 20.0F,
     .help = "adjust `stride` or `hips.horizontal_scale`"},
    {.name = "loop_seam",
     .unit = "deg",
     .by_worst = true,
     .help = "close the loop with `loop=close`"},
    {.name = "skin_left_behind",
     .unit = "cm",
     .by_worst = true,
     .limit = 50.0F,
     .help = "some skin has no weights, or is on a joint that stays still; retarget it again"},
    {.name = "pop",
     .unit = "deg",
     .by_worst = true,
     .limit = 20.0F,
     .help = "lower `hand_ik` or `foot_ik`, or use `avoid=0`"},
    {.name = "tear",
     .unit = "% height",
     .by_worst = true,
     .limit = 20.0F,
     .help = "check the mapping; or the skin has weights on a distant joint"},
    {.name = "body_touch_gap", .unit = "% height", .limit = 2.5F, .help = "leave out `touch=0`"},
}};

}  // namespace

void Reading::add(float value, int frame) {
  // A broken pose must not pass for a perfect one.
  if (!std::isfinite(value)) value = std::numeric_limits<float>::max();
  if (samples_ == 0 || value > worst_) {
    worst_ = value;
    worst_frame_ = frame;
  }
  sum_ += value;
  ++samples_;
}

const FigureInfo& info(Figure figure) { return kFigures[static_cast<std::size_t>(figure)]; }

void set_limit(Limits& limits, std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string_view name = assignment.substr(0, equals);
  const std::string_view text = assignment.substr(std::min(equals, assignment.size() - 1) + 1);
  std::vector<std::string> known;
  for (int index = 0; index < kFigureCount; ++index) {
    known.emplace_back(kFigures[index].name);
    if (known.back() != name) continue;
    const std::optional<double> value = parse_number(text);
    if (text != "off" && value.value_or(-1.0) < 0.0) {
      fail(ErrorKind::Usage, "the limit '{0}' needs a number from 0 up, as in {1}=2, or {1}=off",
           assignment, name);
    }
    limits[static_cast<Figure>(index)] = value;
    return;
  }
  fail(ErrorKind::Usage, "there is no figure '{}' to limit; {}", name, suggest(name, known));
}

}  // namespace understudy::measure
