// Text in other encodings, by the system's own tables.
#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>

#ifdef _WIN32
#include <windows.h>
#else
#include <iconv.h>
#endif

#include "base/fail.h"
#include "formats/io/encodings.h"

namespace understudy {
namespace {

constexpr const char* kUtf8 = "UTF-8";

#ifdef _WIN32

UINT code_page_number(std::string_view encoding) {
  return encoding == kUtf8 ? CP_UTF8 : std::atoi(encoding.data() + 2);
}

/// One at a time, since Windows would put a likely letter in place of a broken one.
std::wstring wide_letters(std::string_view text, UINT page) {
  std::wstring wide;
  for (std::size_t at = 0; at < text.size();) {
    const int length = IsDBCSLeadByteEx(page, text[at]) != 0 ? 2 : 1;
    if (at + length > text.size()) break;
    wchar_t letter = 0;
    const bool known =
        MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, &text[at], length, &letter, 1) == 1 &&
        (page != 932 || letter < L'\uE000' || letter > L'\uF8FF' || length == 2);
    wide += known ? letter : L'\uFFFD';
    at += known ? length : 1;
  }
  return wide;
}

std::string recode(std::string_view text, std::string_view from, std::string_view to) {
  const auto size = static_cast<int>(text.size());
  std::wstring wide(from == kUtf16 ? size / 2 : size, L'\0');
  if (from == kUtf16) {
    std::memcpy(wide.data(), text.data(), 2 * wide.size());
    if (!wide.empty() && IS_HIGH_SURROGATE(wide.back())) wide.pop_back();
  } else if (from == kUtf8) {
    wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  } else {
    wide = wide_letters(text, code_page_number(from));
  }
  if (to == kUtf16) return {reinterpret_cast<const char*>(wide.data()), 2 * wide.size()};
  std::string recoded(kReplacement.size() * wide.size(), '\0');
  recoded.resize(WideCharToMultiByte(code_page_number(to), 0, wide.data(),
                                     static_cast<int>(wide.size()), recoded.data(),
                                     static_cast<int>(recoded.size()), nullptr, nullptr));
  return recoded;
}

#else

std::string recode(std::string_view text, const char* from, const char* to) {
  iconv_t opened = iconv_open(to, from);
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    fail(ErrorKind::Unsupported, "this system's iconv cannot convert {} to {}", from, to);
  }
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> owner(opened,
                                                                                iconv_close);
  const std::size_t unit = std::string_view(from) == kUtf16 ? 2 : 1;
  std::string recoded(kReplacement.size() * text.size(), '\0');
  char* in = const_cast<char*>(text.data());
  char* out = recoded.data();
  std::size_t in_left = text.size();
  std::size_t out_left = recoded.size();
  while (iconv(opened, &in, &in_left, &out, &out_left) == SIZE_MAX && errno == EILSEQ) {
    // Windows reads the five gaps of its code page as control characters, so names stay distinct.
    const std::string stand_in =
        std::string_view(from) == kLatin1 ? std::string{'\xC2', *in} : std::string(kReplacement);
    out = std::ranges::copy(stand_in, out).out;
    out_left -= stand_in.size();
    in += unit;
    in_left -= unit;
  }
  recoded.resize(recoded.size() - out_left);
  return recoded;
}

#endif

}  // namespace

std::string decode(std::string_view bytes, const char* encoding) {
  return recode(bytes, encoding, kUtf8);
}

std::optional<std::string> encode(std::string_view utf8, const char* encoding) {
  // Systems differ in what they put for a missing letter, but it does not come back.
  std::string bytes = recode(utf8, kUtf8, encoding);
  return decode(bytes, encoding) == utf8 ? std::optional(bytes) : std::nullopt;
}

}  // namespace understudy
