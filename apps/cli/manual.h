// The manual page and the shell completions, made from the definitions of the arguments.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

namespace understudy::cli {

struct Argument {
  std::vector<std::string> flags;  ///< Such as "-o" and "--output"; none if it goes by position.
  std::string value;               ///< Such as "FILE"; empty for a switch.
  std::string choices;             ///< The words that it takes, with spaces between; or empty.
  std::string help;
  bool required = false;
};

/// The program, or one of its commands.
struct Usage {
  std::string name;
  std::string about;
  std::string examples;  ///< A heading, then one on each line.
  std::vector<Argument> arguments;
  std::vector<Usage> commands;
};

/// Writes understudy.1, understudy.bash and, for zsh, _understudy into `folder`. Throws Error.
void write_manual(const Usage& program, const std::string& version,
                  const std::filesystem::path& folder);

}  // namespace understudy::cli
