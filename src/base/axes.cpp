#include "base/axes.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"

namespace understudy {

Axis parse_axis(const std::string& text, std::string_view option) {
  const std::string wanted = lower_case(text.size() == 1 ? "+" + text : text);
  const auto index = std::ranges::find(kWords<Axis>, wanted, lower_case) - kWords<Axis>.begin();
  if (index < std::ssize(kWords<Axis>)) return static_cast<Axis>(index);
  fail(ErrorKind::Usage, "{} is '{}', but must be an axis, such as Y, Z or -Y", option, text);
}

}  // namespace understudy
