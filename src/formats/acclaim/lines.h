// The lines and words of both files.
#pragma once
#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace understudy::acclaim {

using Words = std::span<const std::string_view>;

// The sections that change what a file means.
inline constexpr std::array<std::string_view, 4> kSkeletonSections{":units", ":root", ":bonedata",
                                                                   ":hierarchy"};
inline constexpr std::array<std::string_view, 6> kMotionSections{
    ":fully-specified",    ":degrees",  ":radians",
    ":samples-per-second", ":asf-file", ":force-all-joints-be-3dof"};

/// Steps through the lines that have words, without their comments. Brackets count as spaces.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  /// False at the end of the text.
  bool next();

  [[nodiscard]] Words words() const { return words_; }
  /// The first word, in lower case.
  [[nodiscard]] std::string keyword() const;
  [[nodiscard]] bool starts_section() const { return words_[0].starts_with(':'); }
  /// Whether the line is a whole number alone, which is how a frame starts.
  [[nodiscard]] bool starts_frame() const;

  /// Exactly `count` numbers, apart by spaces or commas; a comma within one of `count` words is a
  /// decimal comma. Throws Error, which names `owner`.
  [[nodiscard]] std::vector<double> numbers(Words words, std::size_t count,
                                            std::string_view owner) const;
  /// Throws Error unless the line starts with one of `known`.
  void expect_keyword(const std::vector<std::string>& known) const;
  /// Exporters add sections of their own, which are passed over; this throws Error if the line
  /// starts a section that is a misspelling of one that counts.
  void refuse_misspelt_section() const;
  /// Throws Error (Malformed) with the number of the line.
  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  std::string_view rest_;
  std::vector<std::string_view> words_;
  std::size_t number_ = 0;
};

/// With one space between them.
std::string joined(Words words);

}  // namespace understudy::acclaim
