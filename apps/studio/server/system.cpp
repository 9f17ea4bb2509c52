#include "system.h"

#include <algorithm>
#include <array>
#include <random>

#ifdef _WIN32
#include <windows.h>
// After windows.h, which it needs.
#include <shellapi.h>
#elif !defined(__EMSCRIPTEN__)
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <thread>

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it.
#endif

namespace understudy::studio {

std::string random_digits(int count) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::random_device source;
  std::string digits(count, '0');
  std::ranges::generate(digits, [&] { return kDigits[source() % kDigits.size()]; });
  return digits;
}

#ifdef _WIN32

/// PowerShell takes the typographic ones for quotes too, and each is escaped by doubling it.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kQuotesInQuotes{
    {{"'", "''"}, {"‘", "‘‘"}, {"’", "’’"}, {"‚", "‚‚"}, {"‛", "‛‛"}}};

void open_in_browser(const std::filesystem::path& page) {
  ShellExecuteW(nullptr, L"open", page.c_str(), nullptr, nullptr, SW_SHOWNORMAL);
}

#else

constexpr std::array<std::pair<std::string_view, std::string_view>, 1> kQuotesInQuotes{
    {{"'", "'\\''"}}};

#ifndef __EMSCRIPTEN__
void open_in_browser(const std::filesystem::path& page) {
#ifdef __APPLE__
  std::string opener = "open";
#else
  std::string opener = "xdg-open";
#endif
  std::string argument = page;
  const std::array<char*, 3> arguments{opener.data(), argument.data(), nullptr};
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const int stream : {0, 1, 2}) {
    posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
  }
  // In a process group of its own, a browser that this starts outlives Ctrl-C.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t child = 0;
  if (posix_spawnp(&child, opener.c_str(), &streams, &attributes, arguments.data(), environ) == 0) {
    std::thread([child] { waitpid(child, nullptr, 0); }).detach();
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
}
#endif

#endif

std::string shell_word(std::string_view text) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:=";
  if (!text.empty() && text.find_first_not_of(kPlain) == std::string_view::npos) {
    return std::string(text);
  }
  std::string word(text);
  for (const auto& [quote, escaped] : kQuotesInQuotes) {
    for (std::size_t at = word.find(quote); at != std::string::npos;
         at = word.find(quote, at + escaped.size()))
      word.replace(at, quote.size(), escaped);
  }
  return "'" + word + "'";
}

}  // namespace understudy::studio
