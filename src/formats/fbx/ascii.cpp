// The ASCII encoding: `Name: value, value { children }`, with comments from `;` to the line's end.
#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <optional>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "formats/fbx/ascii_types.h"
#include "formats/fbx/encoding.h"
#include "formats/io/encodings.h"

namespace understudy::fbx {
namespace {

bool is_space(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

bool ends_word(char letter) {
  return is_space(letter) || letter == ',' || letter == ':' || letter == '{' || letter == '}' ||
         letter == ';' || letter == '"';
}

std::optional<Value> to_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  const char* end = word.data() + word.size();
  std::int64_t integer = 0;
  const auto whole = std::from_chars(word.data(), end, integer);
  if (whole.ec == std::errc() && whole.ptr == end) return int_value(integer, 'L');
  double real = 0.0;
  const auto fraction = fast_float::from_chars(word.data(), end, real);
  if (fraction.ec != std::errc()) return std::nullopt;
  if (fraction.ptr == end) return real_value(real);
  // Old Windows programs print 1.#QNAN, -1.#IND and -nan(ind).
  if (*fraction.ptr != '#' && *fraction.ptr != '(') return std::nullopt;
  return real_value(std::numeric_limits<double>::quiet_NaN());
}

std::string unescape(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, char>, 3> kEscapes{
      {{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}}};
  std::string plain;
  while (!text.empty()) {
    const auto escape = std::ranges::find_if(
        kEscapes, [&](const auto& entry) { return text.starts_with(entry.first); });
    const bool escaped = escape != kEscapes.end();
    plain += escaped ? escape->second : text[0];
    text.remove_prefix(escaped ? escape->first.size() : 1);
  }
  return plain;
}

template <typename Stored, typename Number>
void append(std::string& bytes, Number number) {
  const auto stored = static_cast<Stored>(number);
  bytes.append(reinterpret_cast<const char*>(&stored), sizeof stored);
}

void append_element(std::string& bytes, char type, const Value& number) {
  if (type == 'd') return append<double>(bytes, number.real);
  if (type == 'f') return append<float>(bytes, number.real);
  if (type == 'l') return append<std::int64_t>(bytes, number.integer);
  if (type == 'i') return append<std::int32_t>(bytes, number.integer);
  append<std::uint8_t>(bytes, number.integer);
}

class Parser {
 public:
  Parser(std::string_view text, Tree& tree) : text_(text), tree_(tree) {}

  void read_children(Record& parent, int depth) {
    limits::kNesting.check(depth);
    while (depth == 0 ? has_more() : !accept('}')) {
      kTreeItems.check(++items_);
      Record& record = parent.children.emplace_back();
      record.name = read_word();
      if (record.name.empty() || record.name.size() > 255) fail_here("a record's name");
      expect(':');
      if (accept('*')) {
        record.values.push_back(read_array(record));
        continue;
      }
      read_values(record);
      if (const auto miscount = find_miscount(record)) {
        fail_count(record, miscount->found, miscount->stated);
      }
      if (record.name == "FBXVersion") tree_.version = static_cast<int>(record.integer());
      // FBX 6 is never written back, and its long rows of keys mix the types.
      if (tree_.version / 1000 != 6) restore_types(record, parent.name, tree_.storage);
      const bool opens = accept('{');
      if (!opens && record.values.empty() && !has_more()) fail_here("'{'");
      record.has_block = opens || record.values.empty();
      if (opens) read_children(record, depth + 1);
    }
  }

 private:
  [[nodiscard]] std::ptrdiff_t line_at(std::size_t at) const {
    const std::string_view before = text_.substr(0, at);
    return 1 + std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
  }

  [[noreturn]] void fail_here(std::string_view expected) const {
    fail(ErrorKind::Malformed, "line {}: expected {}; the file is {}, so copy or export it again",
         line_at(at_), expected, at_ < text_.size() ? "damaged" : "truncated");
  }

  /// A decimal comma makes two numbers of one, and nothing tells which two.
  [[noreturn]] void fail_count(const Record& record, std::size_t found, std::size_t stated) const {
    fail(ErrorKind::Malformed, "line {}: '{}' has {} numbers in place of {}; {}",
         line_at(record.name.data() - text_.data()),
         shown(record.text().empty() ? record.name : record.text()), found, stated,
         found > stated ? "if it has decimal commas, export it again with points, or as binary FBX"
                        : "the file is damaged, so copy or export it again");
  }

  /// Skips spaces and comments.
  bool has_more() {
    while (at_ < text_.size()) {
      if (text_[at_] == ';') {
        at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
      } else if (is_space(text_[at_])) {
        ++at_;
      } else {
        return true;
      }
    }
    return false;
  }

  bool accept(char letter) {
    if (!has_more() || text_[at_] != letter) return false;
    ++at_;
    return true;
  }

  void expect(char letter) {
    if (!accept(letter)) fail_here(std::string{'\'', letter, '\''});
  }

  std::string_view read_word() {
    has_more();
    const std::size_t start = at_;
    while (at_ < text_.size() && !ends_word(text_[at_])) ++at_;
    return text_.substr(start, at_ - start);
  }

  Value read_quoted() {
    const std::size_t end = text_.find('"', at_);
    if (end == std::string_view::npos) fail_here("a closing quote");
    const std::string_view text = text_.substr(at_, end - at_);
    at_ = end + 1;
    return text.find('&') == std::string_view::npos ? text_value(text)
                                                    : tree_.storage.text(unescape(text));
  }

  /// Nothing where a brace or the next record's name comes instead.
  std::optional<Value> read_value() {
    if (accept('"')) return read_quoted();
    const std::string_view word = read_word();
    if (word.empty() || text_.substr(at_).starts_with(':')) {
      at_ -= word.size();
      return std::nullopt;
    }
    if (const auto number = to_number(word)) return number;
    if (word.size() > 1) fail_here("a number or text in quotes");
    return int_value(word[0], 'C');
  }

  void read_values(Record& record) {
    accept(',');  // Embedded files begin with one.
    while (const auto value = read_value()) {
      kTreeItems.check(++items_);
      record.values.push_back(*value);
      if (!accept(',')) break;
    }
  }

  /// `*count { a: 1,2,3 }`.
  Value read_array(const Record& record) {
    const std::string_view name = record.name;
    Value array{.type = array_type(name)};
    // From 7200 on, these floats are printed as the integers that have the same bits.
    const char parsed_as = name == "KeyAttrDataFloat" && tree_.version >= 7200 ? 'i' : array.type;
    const auto stated = to_number(read_word());
    if (!stated || stated->integer < 0) fail_here("the array's length");
    expect('{');
    if (accept('a')) expect(':');
    std::string bytes;
    while (!accept('}')) {
      const auto number = to_number(read_word());
      if (!number) fail_here("a number");
      append_element(bytes, number->is_real() ? array.type : parsed_as, *number);
      limits::kDecodedBytes.check(array_bytes_ += element_size(array.type));
      ++array.count;
      accept(',');
    }
    if (array.count != stated->integer) fail_count(record, array.count, stated->integer);
    array.bytes = tree_.storage.keep(std::move(bytes));
    return array;
  }

  std::string_view text_;
  Tree& tree_;
  std::size_t at_ = 0;
  std::uint64_t items_ = 0;
  std::uint64_t array_bytes_ = 0;
};

}  // namespace

Tree parse_ascii(std::string text) {
  if (!is_utf8(text)) text = to_utf8(text);
  Tree tree;
  Parser(tree.storage.keep(std::move(text)), tree).read_children(tree.root, 0);
  return tree;
}

}  // namespace understudy::fbx
