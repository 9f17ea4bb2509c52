// The words that files, reports and fronts use for the enumerations.
#pragma once
#include <array>
#include <string_view>

namespace understudy {

/// The word for each value of an enumeration, in order. It is specialised beside the enumeration.
template <typename Enum>
inline constexpr std::array<const char*, 0> kWords{};

template <typename Enum>
[[nodiscard]] constexpr std::string_view word_for(Enum value) {
  return kWords<Enum>[static_cast<std::size_t>(value)];
}

}  // namespace understudy
