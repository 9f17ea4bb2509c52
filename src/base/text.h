// Text from users' files. Nothing here depends on the locale.
#pragma once
#include <optional>
#include <string>
#include <string_view>

namespace understudy {

/// A name or a whole text as UTF-8: unchanged if it is valid, else taken as Shift-JIS or Latin-1.
std::string to_utf8(std::string_view bytes);
/// A text file without its byte-order mark, and converted to UTF-8 if it was UTF-16.
std::string without_byte_order_mark(std::string bytes);
/// Text for a terminal: control characters become visible escapes.
std::string printable(std::string_view text);
/// Lower-cases ASCII letters only.
std::string lower_case(std::string_view text);
/// The whole of `text` as a finite number; a leading + is fine.
std::optional<double> parse_number(std::string_view text);

}  // namespace understudy
