// Text encodings that a format states, to and from UTF-8. Where none is stated, to_utf8 in
// base/text.h guesses.
#pragma once
#include <bit>
#include <optional>
#include <string>
#include <string_view>

namespace understudy {

bool is_utf8(std::string_view bytes);

/// A lone surrogate becomes U+FFFD, and an odd last byte is dropped.
std::string from_utf16(std::string_view bytes, std::endian order = std::endian::little);

/// Latin-1 as Windows has it (code page 1252).
std::string from_latin1(std::string_view bytes);

/// Code page 932. A byte that is no character becomes U+FFFD. Half a character at the end is
/// dropped, since fields of fixed length cut names there.
std::string from_shift_jis(std::string_view bytes);
/// None if code page 932 lacks one of the characters.
std::optional<std::string> to_shift_jis(std::string_view utf8);

/// Whether bytes that are not UTF-8 read better as Japanese than as Latin-1.
bool looks_like_shift_jis(std::string_view bytes);

}  // namespace understudy
