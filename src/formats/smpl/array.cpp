#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "base/text.h"
#include "formats/io/byte_reader.h"
#include "formats/smpl/numpy.h"

namespace understudy::smpl {
namespace {

[[noreturn]] void fail_header() {
  fail(ErrorKind::Malformed, "the header of the array is damaged; copy or save it again");
}

/// The header is a Python dictionary. This is the text from the value of `key` on.
std::string_view value_in(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  const std::size_t start = header.find_first_not_of(": ", colon);
  if (start == std::string_view::npos) fail_header();
  return header.substr(start);
}

double from_half(std::uint64_t bits) {
  const auto exponent = static_cast<int>((bits >> 10) & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  if (exponent == 31) return std::numeric_limits<double>::quiet_NaN();
  const double size = std::ldexp(fraction + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
  return (bits >> 15) != 0 ? -size : size;
}

}  // namespace

Array::Array(std::string bytes) : bytes_(std::move(bytes)) {
  ByteReader in(bytes_, "the array");
  if (in.take(kArrayMark.size()) != kArrayMark) fail_header();
  const auto version = in.read<std::array<std::uint8_t, 2>>();
  const std::string_view header =
      in.take(version[0] == 1 ? in.read<std::uint16_t>() : in.read<std::uint32_t>());
  read_type(value_in(header, "descr"));
  is_column_major_ = value_in(header, "fortran_order").starts_with("True");
  read_shape(value_in(header, "shape"));
  start_ = in.position();
  in.take(size_ * width_);
}

void Array::read_type(std::string_view text) {
  if (text.size() < 5) fail_header();
  const char kind = text[2];
  if (kind == 'O') {
    fail(ErrorKind::Unsupported,
         "it holds pickled Python objects, which could run code and are never loaded; save the "
         "numbers alone, as with np.save('joints.npy', results['motion'][0])");
  }
  width_ = static_cast<std::size_t>(text[3] - '0');
  is_big_endian_ = text[1] == '>';
  is_float_ = kind == 'f';
  is_signed_ = kind == 'i';
  const bool is_plain = (is_float_ || is_signed_ || kind == 'u') && text[4] == text[0];
  if (!is_plain || !std::has_single_bit(width_) || width_ > 8 || (is_float_ && width_ == 1)) {
    fail(ErrorKind::Unsupported, "it does not hold plain numbers; save it as float32 or float64");
  }
}

void Array::read_shape(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  const std::size_t close = text.find(')');
  if (!text.starts_with('(') || close > kLongest) fail_header();
  text = text.substr(0, close + 1);
  shape_text_ = to_utf8(text);
  double total = 1.0;
  // Python 2 wrote long integers as 60L.
  for (std::size_t at = 0; (at = text.find_first_not_of("(), L", at)) != std::string_view::npos;) {
    std::uint32_t length = 0;
    const auto [end, error] = std::from_chars(text.data() + at, text.data() + text.size(), length);
    if (error != std::errc()) fail_header();
    at = end - text.data();
    total *= length;
    if (length != 1) shape_.push_back(length);
  }
  if (total > static_cast<double>(bytes_.size())) {
    fail(ErrorKind::Malformed,
         "the shape {} is more than the array holds; it is truncated or damaged, so copy or save "
         "it again",
         shape_text_);
  }
  size_ = static_cast<std::size_t>(total);
}

double Array::operator[](std::size_t index) const {
  if (is_column_major_) {
    std::size_t rest = std::exchange(index, 0);
    std::for_each(shape_.rbegin(), shape_.rend(), [&](std::size_t length) {
      index = (index * length) + (rest % length);
      rest /= length;
    });
  }
  std::array<char, 8> raw{};
  std::memcpy(raw.data(), bytes_.data() + start_ + (index * width_), width_);
  if (is_big_endian_) std::reverse(raw.begin(), raw.begin() + width_);
  const auto bits = std::bit_cast<std::uint64_t>(raw);
  if (!is_float_) {
    const std::size_t unused = 64 - (8 * width_);
    return is_signed_ ? static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused)
                      : static_cast<double>(bits);
  }
  if (width_ == 2) return from_half(bits);
  return width_ == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                     : std::bit_cast<double>(bits);
}

}  // namespace understudy::smpl
