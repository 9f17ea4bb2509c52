#include "core/text.h"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <bit>
#include <cmath>

namespace understudy {
namespace {

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int trailing = 1 + static_cast<int>(code >= 0x800) + static_cast<int>(code >= 0x10000);
  text += static_cast<char>((0xFF80U >> trailing) | (code >> (6 * trailing)));
  for (int i = trailing - 1; i >= 0; --i) {
    text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
  }
}

bool is_surrogate(char32_t code) { return code >= 0xD800 && code < 0xE000; }

bool is_utf8(std::string_view bytes) {
  for (std::size_t at = 0; at < bytes.size();) {
    const auto lead = static_cast<unsigned char>(bytes[at++]);
    if (lead < 0x80) continue;
    const int trailing = std::countl_one(lead) - 1;
    if (trailing < 1 || trailing > 3 || at + trailing > bytes.size()) return false;
    char32_t code = lead & (0x3FU >> trailing);
    for (int i = 0; i < trailing; ++i) {
      const auto next = static_cast<unsigned char>(bytes[at++]);
      if ((next & 0xC0U) != 0x80) return false;
      code = (code << 6U) | (next & 0x3FU);
    }
    const char32_t least = trailing == 1 ? 0x80U : 1U << ((5 * trailing) + 1);
    if (code < least || code > 0x10FFFF || is_surrogate(code)) return false;
  }
  return true;
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit_at = [&](std::size_t at) -> char32_t {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? (first * 256U) + second : (second * 256U) + first;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit_at(at);
    if (code >> 10U == 0x36 && at + 3 < bytes.size() && unit_at(at + 2) >> 10U == 0x37) {
      at += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit_at(at) & 0x3FFU);
    }
    append_utf8(text, is_surrogate(code) ? U'\uFFFD' : code);
  }
  return text;
}

}  // namespace

std::string to_utf8(std::string_view bytes) {
  if (is_utf8(bytes)) return std::string(bytes);
  std::string text;
  for (const char byte : bytes) append_utf8(text, static_cast<unsigned char>(byte));
  return text;
}

std::string without_byte_order_mark(std::string bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return std::move(bytes.erase(0, 3));
  const bool big_endian = bytes.starts_with("\xFE\xFF");
  if (big_endian || bytes.starts_with("\xFF\xFE")) {
    return from_utf16(std::string_view(bytes).substr(2), big_endian);
  }
  return bytes;
}

std::string printable(std::string_view text) {
  const std::string valid = to_utf8(text);
  std::string shown;
  for (std::size_t at = 0; at < valid.size(); ++at) {
    const auto byte = static_cast<unsigned char>(valid[at]);
    if (byte < 0x20 || byte == 0x7F) {
      shown += fmt::format("\\x{:02x}", byte);
    } else if (byte == 0xC2 && static_cast<unsigned char>(valid[at + 1]) < 0xA0) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(valid[++at]));  // C1 controls
    } else {
      shown += valid[at];
    }
  }
  return shown;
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

}  // namespace understudy
