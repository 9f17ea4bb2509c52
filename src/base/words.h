#pragma once
#include <array>
#include <string_view>

namespace understudy {

/// Specialised for an enumeration: the word for each of its values, in order.
template <typename Enum>
inline constexpr std::array<const char*, 0> kWords{};

template <typename Enum>
constexpr std::string_view word_for(Enum value) {
  return kWords<Enum>[static_cast<std::size_t>(value)];
}

}  // namespace understudy
