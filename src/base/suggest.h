#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace understudy {

/// The end of an error about an unknown name: "the nearest are 'a', 'b', 'c'".
std::string suggest(std::string_view unknown, const std::vector<std::string>& known);

/// Whether `word` is `known` but for a slip of a letter or two. Both are in lower case.
bool is_slip_of(std::string_view word, std::string_view known);

/// "a, b, c and 4 more".
std::string list_some(const std::vector<std::string>& names, std::size_t most = 6);

/// "1 clip", "2 clips".
std::string count_of(std::ptrdiff_t count, std::string_view noun);

}  // namespace understudy
