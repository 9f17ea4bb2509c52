#include "formats/io/encodings.h"

#include <utf8.h>

#include <algorithm>

extern "C" {
#include <b64/cdecode.h>
#include <b64/cencode.h>
}

#include "base/fail.h"

namespace understudy {
namespace {

/// Motion that is not in UTF-8 comes from MMD's tools or from a Western Windows. Detection
/// libraries need far more text than a few joint names. Kana and the common kanji start with a byte
/// below 0xA0, where code page 1252 has only Š Œ Ž ’ š œ ž, and those stand inside words.
const char* code_page_of(std::string_view bytes) {
  const auto at = [&](std::size_t i) { return i < bytes.size() ? bytes[i] & 0xFF : 0; };
  const auto letter = [&](std::size_t i) { return (at(i) | 0x20) >= 'a' && (at(i) | 0x20) <= 'z'; };
  const auto kana = [&](std::size_t i) { return at(i) > 0xA0 && at(i) < 0xE0; };
  for (std::size_t i = 0; i + 1 < bytes.size(); ++i) {
    const bool in_word =
        std::string_view("\x8A\x8C\x8E\x92\x9A\x9C\x9E").find(bytes[i]) != std::string_view::npos &&
        std::ranges::count(std::array{letter(i - 1), letter(i + 1), letter(i + 2)}, true) > 1;
    if ((at(i) > 0x80 && at(i) < 0xA0 && !in_word) || (kana(i) && kana(i + 1) && kana(i + 2))) {
      return decode(bytes, kShiftJis).find(kReplacement) == std::string::npos ? kShiftJis : kLatin1;
    }
    if (in_word || at(i) >= 0xE0) ++i;  // In Shift-JIS the next byte would not start a character.
  }
  return kLatin1;
}

}  // namespace

bool is_utf8(std::string_view bytes) {
  // Whole files come here, and are nearly all ASCII.
  const auto is_high = [](char byte) { return (byte & 0x80) != 0; };
  return utf8::is_valid(std::find_if(bytes.begin(), bytes.end(), is_high), bytes.end());
}

std::string to_utf8(std::string_view bytes) {
  if (is_utf8(bytes)) return std::string(bytes);
  // The FBX SDK writes names in UTF-8 and paths in the system's code page, so sound lines stay.
  std::vector<std::string_view> lines;
  std::string unsound;
  for (; !bytes.empty(); bytes.remove_prefix(lines.back().size())) {
    lines.push_back(bytes.substr(0, std::min(bytes.find_first_of("\r\n"), bytes.size()) + 1));
    if (!is_utf8(lines.back())) unsound += lines.back();
  }
  const char* code_page = code_page_of(unsound);
  std::string text;
  for (const std::string_view line : lines) text += is_utf8(line) ? line : decode(line, code_page);
  return text;
}

std::string without_byte_order_mark(std::string bytes) {
  if (bytes.starts_with("\xFE\xFF")) {
    for (std::size_t at = 1; at < bytes.size(); at += 2) std::swap(bytes[at - 1], bytes[at]);
  }
  if (bytes.starts_with("\xFF\xFE")) bytes = decode(bytes, kUtf16);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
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

std::string from_base64(std::string_view text) {
  base64_decodestate state;
  base64_init_decodestate(&state);
  std::string bytes(text.size(), '\0');
  bytes.resize(
      base64_decode_block(text.data(), static_cast<int>(text.size()), bytes.data(), &state));
  return bytes;
}

std::string to_base64(std::string_view bytes) {
  base64_encodestate state;
  base64_init_encodestate(&state);
  std::string text((2 * bytes.size()) + 8, '\0');
  const std::size_t size =
      base64_encode_block(bytes.data(), static_cast<int>(bytes.size()), text.data(), &state);
  text.resize(size + base64_encode_blockend(&text[size], &state));
  std::erase(text, '\n');
  return text;
}

}  // namespace understudy
