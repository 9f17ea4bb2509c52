#include "formats/io/encodings.h"

#include <cstdint>
#include <memory>

#include "base/fail.h"

#ifdef _WIN32
#define NOMINMAX
#include <windows.h>
#else
#include <iconv.h>
#endif

namespace understudy {
namespace {

constexpr char32_t kReplacement = U'\uFFFD';

unsigned byte_at(std::string_view bytes, std::size_t at) {
  return at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 0U;
}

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

bool is_ascii(std::string_view bytes) {
  unsigned char bits = 0;
  for (const char letter : bytes) bits |= static_cast<unsigned char>(letter);
  return bits < 0x80;
}

bool is_surrogate(char32_t code) { return code >= 0xD800 && code < 0xE000; }

bool opens_pair(unsigned byte) {
  return (byte >= 0x81 && byte <= 0x9F) || (byte >= 0xE0 && byte <= 0xFC);
}
bool closes_pair(unsigned byte) { return byte >= 0x40 && byte <= 0xFC && byte != 0x7F; }
bool is_half_width_kana(unsigned byte) { return byte >= 0xA1 && byte <= 0xDF; }
bool is_ascii_letter(unsigned byte) { return (byte | 0x20U) >= 'a' && (byte | 0x20U) <= 'z'; }

/// Whether the pair at `at` is rather one of Š Œ Ž ’ š œ ž in a Western word, such as "cœur".
bool is_in_western_word(std::string_view bytes, std::size_t at) {
  if (std::string_view("\x8A\x8C\x8E\x92\x9A\x9C\x9E").find(bytes[at]) == std::string_view::npos) {
    return false;
  }
  const bool before = at > 0 && is_ascii_letter(byte_at(bytes, at - 1));
  const bool after = is_ascii_letter(byte_at(bytes, at + 2));
  return is_ascii_letter(byte_at(bytes, at + 1)) ? before || after : before && after;
}

enum class Toward : std::uint8_t { Utf8, ShiftJis };

/// The system's table of code page 932. None if any of `text` has no counterpart.
#ifdef _WIN32
std::optional<std::string> recode(std::string_view text, Toward toward) {
  constexpr UINT kShiftJis = 932;
  if (text.empty()) return std::string();
  const bool to_utf8 = toward == Toward::Utf8;
  std::wstring wide(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  const int units = MultiByteToWideChar(to_utf8 ? kShiftJis : CP_UTF8, MB_ERR_INVALID_CHARS,
                                        text.data(), size, wide.data(), size);
  if (units == 0) return std::nullopt;
  std::string recoded(3 * wide.size(), '\0');
  BOOL lost = FALSE;
  recoded.resize(WideCharToMultiByte(
      to_utf8 ? CP_UTF8 : kShiftJis, to_utf8 ? 0 : WC_NO_BEST_FIT_CHARS, wide.data(), units,
      recoded.data(), static_cast<int>(recoded.size()), nullptr, to_utf8 ? nullptr : &lost));
  if (recoded.empty() || lost) return std::nullopt;
  return recoded;
}
#else
using Converter = std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)>;

Converter open_converter(const char* to, const char* from) {
  iconv_t converter = iconv_open(to, from);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    fail(ErrorKind::Unsupported,
         "this system cannot convert Shift-JIS text; install its iconv module for CP932");
  }
  return {converter, iconv_close};
}

std::optional<std::string> recode(std::string_view text, Toward toward) {
  // Opening one loads a library, which takes far longer than converting a name.
  thread_local const Converter kToUtf8 = open_converter("UTF-8", "CP932");
  thread_local const Converter kToShiftJis = open_converter("CP932", "UTF-8");
  std::string given(text);
  std::string recoded(3 * text.size(), '\0');
  char* in = given.data();
  char* out = recoded.data();
  std::size_t in_left = given.size();
  std::size_t out_left = recoded.size();
  const Converter& converter = toward == Toward::Utf8 ? kToUtf8 : kToShiftJis;
  if (iconv(converter.get(), &in, &in_left, &out, &out_left) != 0) return std::nullopt;
  recoded.resize(recoded.size() - out_left);
  return recoded;
}
#endif

}  // namespace

bool is_utf8(std::string_view bytes) {
  constexpr std::size_t kBlock = 64;  // Whole files come here, and are nearly all ASCII.
  while (bytes.size() >= kBlock && is_ascii(bytes.substr(0, kBlock))) bytes.remove_prefix(kBlock);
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

std::string from_utf16(std::string_view bytes, std::endian order) {
  const auto unit_at = [&](std::size_t at) -> char32_t {
    const unsigned first = byte_at(bytes, at);
    const unsigned second = byte_at(bytes, at + 1);
    return order == std::endian::big ? (first * 256U) + second : (second * 256U) + first;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit_at(at);
    if (code >> 10U == 0x36 && at + 3 < bytes.size() && unit_at(at + 2) >> 10U == 0x37) {
      at += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit_at(at) & 0x3FFU);
    }
    append_utf8(text, is_surrogate(code) ? kReplacement : code);
  }
  return text;
}

std::string from_latin1(std::string_view bytes) {
  constexpr std::u32string_view kFrom128 = U"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
  static_assert(kFrom128.size() == 32);
  std::string text;
  for (const char letter : bytes) {
    const char32_t code = static_cast<unsigned char>(letter);
    append_utf8(text, code >= 0x80 && code < 0xA0 ? kFrom128[code - 0x80] : code);
  }
  return text;
}

std::string from_shift_jis(std::string_view bytes) {
  if (auto whole = recode(bytes, Toward::Utf8)) return *std::move(whole);
  std::string text;
  while (!bytes.empty()) {
    const bool opens = opens_pair(byte_at(bytes, 0));
    if (opens && bytes.size() == 1) break;
    const std::size_t size = opens && closes_pair(byte_at(bytes, 1)) ? 2 : 1;
    if (const auto letter = recode(bytes.substr(0, size), Toward::Utf8)) {
      text += *letter;
    } else {
      append_utf8(text, kReplacement);
    }
    bytes.remove_prefix(size);
  }
  return text;
}

std::optional<std::string> to_shift_jis(std::string_view utf8) {
  return recode(utf8, Toward::ShiftJis);
}

// Kana and the common kanji open with a byte below 0xA0, where Latin-1 has next to no letters.
bool looks_like_shift_jis(std::string_view bytes) {
  constexpr int kShortestKanaWord = 3;
  bool japanese = false;
  int kana_in_a_row = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const unsigned byte = byte_at(bytes, at);
    kana_in_a_row = is_half_width_kana(byte) ? kana_in_a_row + 1 : 0;
    japanese = japanese || kana_in_a_row >= kShortestKanaWord;
    if (byte < 0x80 || kana_in_a_row > 0) continue;
    if (!opens_pair(byte)) return false;
    if (at + 1 == bytes.size()) break;  // A name that was cut.
    if (!closes_pair(byte_at(bytes, at + 1))) return false;
    japanese = japanese || (byte < 0xA0 && !is_in_western_word(bytes, at));
    ++at;
  }
  return japanese;
}

}  // namespace understudy
