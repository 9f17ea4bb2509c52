#include "formats/acclaim/lines.h"

#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"

namespace understudy::acclaim {
namespace {

template <typename IsGap>
void split_into(std::vector<std::string_view>& words, std::string_view text, IsGap is_gap) {
  constexpr Limit kWordsInLine{"words in a line", 1'000'000};
  for (auto at = text.begin(); at != text.end();) {
    const auto start = std::find_if_not(at, text.end(), is_gap);
    at = std::find_if(start, text.end(), is_gap);
    if (at != start) words.emplace_back(start, at);
    kWordsInLine.check(words.size());
  }
}

}  // namespace

bool Lines::next() {
  const auto is_break = [](char c) { return c == '\n' || c == '\r'; };
  const auto is_space = [](char c) {
    return static_cast<unsigned char>(c) <= 0x20 || c == '(' || c == ')';
  };
  words_.clear();
  while (words_.empty() && !rest_.empty()) {
    const std::string_view line(rest_.begin(), std::ranges::find_if(rest_, is_break));
    rest_.remove_prefix(line.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
    ++number_;
    split_into(words_, line, is_space);
    // Within a word # is no comment: old Windows programs print 1.#QNAN.
    const auto is_comment = [](std::string_view word) { return word.starts_with('#'); };
    words_.erase(std::ranges::find_if(words_, is_comment), words_.end());
  }
  return !words_.empty();
}

std::string Lines::keyword() const { return lower_case(words_[0]); }

bool Lines::starts_frame() const {
  return words_.size() == 1 && words_[0].find_first_not_of("-0123456789") == std::string::npos;
}

std::vector<double> Lines::numbers(Words words, std::size_t count, std::string_view owner) const {
  std::vector<std::string_view> parts;
  if (words.size() != count) {
    for (const std::string_view word : words) {
      split_into(parts, word, [](char c) { return c == ','; });
    }
    words = parts;
  }
  if (words.size() != count) {
    refuse(fmt::format("'{:.60}' has {} values, but should have {}", owner, words.size(), count));
  }
  std::vector<double> values;
  values.reserve(count);
  for (const std::string_view word : words) {
    std::string text(word.substr(0, word.size() - (word.ends_with(',') ? 1 : 0)));
    std::ranges::replace(text, ',', '.');
    const std::optional<double> value = parse_number(text);
    if (!value || std::abs(*value) > 1e9) {
      refuse(
          fmt::format("'{:.60}' has the value '{:.60}', which is no ordinary number", owner, word));
    }
    values.push_back(*value);
  }
  return values;
}

void Lines::expect_keyword(const std::vector<std::string>& known) const {
  if (std::ranges::count(known, keyword()) > 0) return;
  refuse(fmt::format("'{:.60}' is no keyword here; {}", words_[0], suggest(words_[0], known)));
}

void Lines::refuse_misspelt_section() const {
  const auto check = [this, word = keyword()](std::string_view section) {
    if (!is_slip_of(word, section)) return;
    refuse(fmt::format("'{}' is no keyword; write '{}'", words_[0], section));
  };
  std::ranges::for_each(kSkeletonSections, check);
  std::ranges::for_each(kMotionSections, check);
}

void Lines::refuse(const std::string& cause) const {
  fail(ErrorKind::Malformed, "line {}: {}", number_, cause);
}

std::string joined(Words words) {
  std::string text;
  for (const std::string_view word : words) text.append(text.empty() ? "" : " ").append(word);
  return text;
}

}  // namespace understudy::acclaim
