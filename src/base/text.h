// Names as users type them, and the endings of files.
#pragma once
#include <algorithm>
#include <span>

#include "understudy/text.h"

namespace understudy {

/// Lower-cases ASCII letters only.
std::string lower_case(std::string_view text);

/// The parts between the separators, empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);

/// Whether `word` is `known` but for a slip of a letter or two. Both are in lower case.
bool is_slip_of(std::string_view word, std::string_view known);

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

/// With its dot, and in lower case.
std::string extension_of(const std::filesystem::path& path);
/// `extension` is spelt likewise.
bool has_extension(const std::filesystem::path& path, std::string_view extension);
bool has_any_extension(const std::filesystem::path& path, std::span<const char* const> extensions);

/// The shortest decimal that reads back as `value`: 0.1 and not 0.10000000149.
double tidy(float value);

}  // namespace understudy
