#include "base/text.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/io/encodings.h"

namespace understudy {

std::string to_utf8(std::string_view bytes) {
  if (is_utf8(bytes)) return std::string(bytes);
  // Exporters may write names in UTF-8 and paths in the system's code page, so sound lines stay.
  const auto each_line = [bytes](const auto& visit) {
    for (std::string_view rest = bytes; !rest.empty();) {
      const std::string_view line =
          rest.substr(0, std::min(rest.find_first_of("\r\n"), rest.size()) + 1);
      visit(line, is_utf8(line));
      rest.remove_prefix(line.size());
    }
  };
  std::string others;
  each_line([&](std::string_view line, bool sound) { others += sound ? "" : line; });
  const auto convert = looks_like_shift_jis(others) ? from_shift_jis : from_latin1;
  std::string text;
  each_line([&](std::string_view line, bool sound) {
    text += sound ? std::string(line) : convert(line);
  });
  return text;
}

std::string without_byte_order_mark(std::string bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return std::move(bytes.erase(0, 3));
  const bool big_endian = bytes.starts_with("\xFE\xFF");
  if (big_endian || bytes.starts_with("\xFF\xFE")) {
    return from_utf16(std::string_view(bytes).substr(2),
                      big_endian ? std::endian::big : std::endian::little);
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
