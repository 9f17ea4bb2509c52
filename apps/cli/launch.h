// How the program was started. Only Windows leaves anything to do here.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

namespace understudy::cli {

/// Readies the process, and returns the arguments in UTF-8, without the program's name.
std::vector<std::string> begin_process(int argc, char** argv);

/// Whether it came from a double click or a drop, and not from a shell.
bool has_own_window();

/// The files that `*` and `?` stand for, where no shell has seen to that. Else `path` alone.
std::vector<std::filesystem::path> expand_wildcards(const std::filesystem::path& path);

}  // namespace understudy::cli
