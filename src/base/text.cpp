#include "base/text.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/fail.h"
#include "understudy/asset.h"

namespace understudy {

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, separator))
    parts.emplace_back(part.begin(), part.end());
  return parts;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0.0;
  const char* const first = std::to_address(text.begin());
  const char* const last = std::to_address(text.end());
  const auto [stop, error] = fast_float::from_chars(first, last, value);
  if (error != std::errc() || stop != last || !std::isfinite(value)) return std::nullopt;
  return value;
}

Axis parse_axis(const std::string& text, std::string_view name) {
  const std::string wanted = lower_case(text.size() == 1 ? "+" + text : text);
  const auto index = std::ranges::find(kWords<Axis>, wanted, lower_case) - kWords<Axis>.begin();
  if (index < std::ssize(kWords<Axis>)) return static_cast<Axis>(index);
  fail(ErrorKind::Usage, "{} is '{}', but must be an axis, such as Y, Z or -Y", name, text);
}

std::filesystem::path path_from_utf8(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

std::string path_to_utf8(const std::filesystem::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path_to_utf8(path.extension()));
}

bool has_extension(const std::filesystem::path& path, std::string_view extension) {
  return extension_of(path) == extension;
}

bool has_any_extension(const std::filesystem::path& path, std::span<const char* const> extensions) {
  return std::ranges::count(extensions, extension_of(path)) > 0;
}

std::string UniqueNames::take(const std::string& wanted) {
  std::string name = wanted;
  while (!uses_.try_emplace(lower_case(name), 1).second) {
    name = wanted + '_' + std::to_string(++uses_[lower_case(wanted)]);
  }
  return name;
}

double tidy(float value) { return parse_number(fmt::format("{}", value)).value_or(0.0); }

}  // namespace understudy
