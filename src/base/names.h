// Names as users type them.
#pragma once
#include <algorithm>
#include <functional>
#include <string_view>

#include "base/text.h"

namespace understudy {

/// The first item that is called `name`; failing that, the first whose name differs from it in
/// letter case alone; failing that, the end.
template <typename Items, typename NameOf = std::identity>
auto find_named(Items& items, std::string_view name, NameOf name_of = {}) {
  const auto exact = std::ranges::find_if(
      items, [&](const auto& item) { return std::invoke(name_of, item) == name; });
  if (exact != std::ranges::end(items)) return exact;
  return std::ranges::find(items, lower_case(name), [&](const auto& item) {
    return lower_case(std::invoke(name_of, item));
  });
}

}  // namespace understudy
