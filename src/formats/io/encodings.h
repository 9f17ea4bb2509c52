// Bytes to text and back.
#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "understudy/text.h"

namespace understudy {

/// Encodings as iconv names them.
inline constexpr const char* kShiftJis = "CP932";
inline constexpr const char* kUtf16 = "UTF-16LE";
inline constexpr const char* kLatin1 = "CP1252";

inline constexpr std::string_view kReplacement = "\uFFFD";

/// UTF-8 of text in the encoding that its format states. What is no character becomes U+FFFD. Half
/// a character at the end is dropped, since fields of fixed length cut names there.
std::string decode(std::string_view bytes, const char* encoding);

/// None if the encoding lacks one of the characters.
std::optional<std::string> encode(std::string_view utf8, const char* encoding);

bool is_utf8(std::string_view bytes);

/// A text file without its byte-order mark, and as UTF-8 if the mark says UTF-16.
std::string without_byte_order_mark(std::string bytes);

/// Letters outside the alphabet are passed over.
std::string from_base64(std::string_view text);
std::string to_base64(std::string_view bytes);

}  // namespace understudy
