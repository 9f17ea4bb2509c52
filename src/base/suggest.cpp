
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/text.h"

namespace understudy {
namespace {

constexpr int kEdit = 8;

/// Edit distance, with the start of `known` nearly free, since users leave out namespaces.
int distance(std::string_view unknown, std::string_view known) {
  std::vector<int> row(known.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : unknown) {
    int diagonal = row[0];
    row[0] += kEdit;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const int replaced = diagonal + (known[i - 1] == letter ? 0 : kEdit);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + kEdit, row[i - 1] + (kEdit / 2)});
    }
  }
  return row.back();
}

}  // namespace

std::string suggest(std::string_view unknown, const std::vector<std::string>& known) {
  if (known.empty()) return "there are none";
  constexpr std::size_t kLongestCompared = 100;
  const std::string wanted = lower_case(unknown.substr(0, kLongestCompared));
  std::vector<std::pair<int, std::string>> ranked;
  ranked.reserve(known.size());
  for (const std::string& name : known) {
    ranked.emplace_back(distance(wanted, lower_case(name.substr(0, kLongestCompared))), name);
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min<std::size_t>(ranked.size(), 3));
  std::string text = ranked.size() == 1 ? "the nearest is" : "the nearest are";
  for (const auto& [score, name] : ranked) text += fmt::format(" '{}',", name);
  text.pop_back();
  return text;
}

bool is_slip_of(std::string_view word, std::string_view known) {
  return word != known && std::abs(std::ssize(word) - std::ssize(known)) <= 2 &&
         distance(word, known) <= 2 * kEdit;
}

std::string list_some(const std::vector<std::string>& names, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < std::min(most, names.size()); ++i) {
    text += (i > 0 ? ", " : "") + names[i];
  }
  return names.size() > most ? fmt::format("{} and {} more", text, names.size() - most) : text;
}

std::string count_of(std::ptrdiff_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace understudy
