// What the studio needs that differs among operating systems.
#pragma once
#include <filesystem>
#include <string>
#include <string_view>

namespace understudy::studio {

/// Hexadecimal digits from the system's source of randomness.
std::string random_digits(int count);

/// Asks the desktop to show `page`. Nothing happens where there is none.
void open_in_browser(const std::filesystem::path& page);

/// `text` as one word for the usual shell: PowerShell on Windows, and else a POSIX one.
std::string shell_word(std::string_view text);

}  // namespace understudy::studio
