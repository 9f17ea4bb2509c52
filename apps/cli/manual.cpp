#include "manual.h"

#include <fmt/format.h>

#include <algorithm>

#include "understudy/files.h"

namespace understudy::cli {
namespace {

/// Calls `visit(words, usage)` for `usage` and all below it, with words such as "understudy map".
template <typename Visit>
void each_command(const std::string& words, const Usage& usage, const Visit& visit) {
  visit(words, usage);
  for (const Usage& command : usage.commands) {
    each_command(words + " " + command.name, command, visit);
  }
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string joined(const std::vector<std::string>& words, std::string_view between) {
  std::string text;
  for (const std::string& word : words) text.append(text.empty() ? "" : between).append(word);
  return text;
}

bool names_file(const Argument& argument) {
  return argument.value == "FILE" || argument.value == "OUT" || argument.value == "CHARACTER" ||
         argument.value == "POSE";
}

/// One line of text, which roff takes for no request even if it starts with a dot.
std::string roff(const std::string& text) {
  return "\\&" + replaced(replaced(replaced(text, "\\", "\\e"), "-", "\\-"), "\n", " ");
}

std::string man_argument(const Argument& argument, bool briefly) {
  std::vector<std::string> parts;
  if (!argument.flags.empty()) {
    const std::string flags = briefly ? argument.flags.front() : joined(argument.flags, ", ");
    parts.push_back("\\fB" + roff(flags) + "\\fR");
  }
  if (!argument.value.empty()) parts.push_back("\\fI" + roff(argument.value) + "\\fR");
  return joined(parts, " ");
}

std::string man_command(const std::string& words, const Usage& command) {
  std::string synopsis = "\\fB" + words + "\\fR";
  std::string list;
  bool has_options = false;
  for (const Argument& argument : command.arguments) {
    if (std::ranges::count(argument.flags, "--help") > 0) continue;
    if (argument.required) {
      synopsis += " " + man_argument(argument, true);
    } else if (argument.flags.empty()) {
      synopsis += " [" + man_argument(argument, true) + "]";
    } else {
      has_options = true;
    }
    list += fmt::format(".TP\n{}\n{}\n", man_argument(argument, false), roff(argument.help));
  }
  std::string text = fmt::format(".SS \"{}\"\n{}.\n.PP\n{}{}\n{}", words, roff(command.about),
                                 synopsis, has_options ? " [\\fIOPTION\\fR...]" : "", list);
  const std::string examples = replaced(command.examples, "\n  ", "\t");
  return text + ".PP\n" + replaced(roff(examples), "\t", "\n.IP \"\" 2\n") + "\n";
}

std::string man_page(const Usage& program, const std::string& version) {
  std::string commands;
  each_command(program.name, program, [&](const std::string& words, const Usage& command) {
    if (command.commands.empty()) commands += man_command(words, command);
  });
  return fmt::format(R"(.TH UNDERSTUDY 1 "" "Understudy {}" "User Commands"
.nh
.ad l
.SH NAME
understudy \- retarget animation from one skeleton to another
.SH SYNOPSIS
\fBunderstudy\fR \fICOMMAND\fR [\fIARGUMENT\fR...]
.br
\fBunderstudy\fR [\fICOMMAND\fR] \fB\-h\fR | \fB\-\-help\fR
.br
\fBunderstudy \-\-version\fR
.SH DESCRIPTION
{}
An output is written whole or not at all, and never over an input.
.SH COMMANDS
{}.SH "EXIT STATUS"
.TP
0
Done.
.TP
1
Some of a batch failed, or a checked clip is past a limit.
.TP
2
Wrong usage, or input that cannot be used.
.SH ENVIRONMENT
.TP
.B UNDERSTUDY_HOME
Where saved characters are kept, in place of the user's data folder.
.SH "SEE ALSO"
The full manual is installed in \fIshare/doc/understudy\fR.
)",
                     version, roff(program.about), commands);
}

/// The branch of a `case` for one command.
std::string bash_command(const std::string& words, const Usage& command) {
  std::vector<std::string> flags;
  std::vector<std::string> commands;
  std::string values;
  std::ranges::transform(command.commands, std::back_inserter(commands), &Usage::name);
  for (const Argument& argument : command.arguments) {
    flags.insert(flags.end(), argument.flags.begin(), argument.flags.end());
    if (argument.flags.empty() || argument.value.empty()) continue;
    values +=
        fmt::format("        {}) {} ;;\n", joined(argument.flags, " | "),
                    names_file(argument) ? "words=" : "files= words='" + argument.choices + "'");
  }
  return fmt::format(R"(    '{}'*)
      case $previous in
{}        *) if [[ $current == -* ]]; then files= words='{}'; else words='{}'; fi ;;
      esac
      ;;
)",
                     words + " ", values, joined(flags, " "), joined(commands, " "));
}

std::string bash_completion(const Usage& program) {
  std::string cases;
  each_command(program.name, program, [&](const std::string& words, const Usage& command) {
    cases.insert(0, bash_command(words, command));  // A command goes before the one above it.
  });
  return fmt::format(R"sh(# Completes the arguments of understudy in bash.
_understudy() {{
  local current=$2 previous=$3 words files=yes
  case "understudy ${{COMP_WORDS[*]:1:COMP_CWORD-1}} " in
{}  esac
  COMPREPLY=($(compgen -W "$words" -- "$current"))
  if [[ -z $files || -n $words ]]; then compopt +o default 2>/dev/null; fi
}}
complete -o default -F _understudy understudy
)sh",
                     cases);
}

/// For the inside of single quotes, where zsh's completion gives brackets and colons a meaning.
std::string zsh_text(std::string text) {
  for (const std::string_view escaped : {"\\[", "\\]", "\\:"}) {
    text = replaced(text, escaped.substr(1), escaped);
  }
  return replaced(replaced(text, "\n", " "), "'", "'\\''");
}

std::string zsh_arguments(const Usage& command) {
  std::string text = "  _arguments -C";
  for (const Argument& argument : command.arguments) {
    std::string action = names_file(argument) ? "_files" : " ";
    if (!argument.choices.empty()) action = "(" + argument.choices + ")";
    const std::string value =
        argument.value.empty() ? "" : ":" + zsh_text(argument.value) + ":" + action;
    for (const std::string& flag : argument.flags) {
      text += fmt::format(" \\\n    '*{}[{}]{}'", flag, zsh_text(argument.help), value);
    }
  }
  return text;
}

std::string zsh_completion(const Usage& program) {
  std::string text = "#compdef understudy\n";
  each_command(program.name, program, [&](const std::string& words, const Usage& command) {
    const std::string function = "_" + replaced(words, " ", "_") + "_arguments";
    text += fmt::format("\n{}() {{\n  local curcontext=$curcontext state line\n{}", function,
                        zsh_arguments(command));
    if (command.commands.empty()) {
      text += " \\\n    '*:file:_files'\n}\n";
      return;
    }
    text += " \\\n    '1:command:->command' '*::argument:->argument' && return\n";
    text += "  local -a commands=(\n";
    for (const Usage& below : command.commands) {
      text += fmt::format("    '{}:{}'\n", below.name, zsh_text(below.about));
    }
    text += fmt::format(R"(  )
  case $state in
    command) _describe command commands ;;
    argument) _call_function - _{}_${{words[1]}}_arguments ;;
  esac
}}
)",
                        replaced(words, " ", "_"));
  });
  return text + "\n_understudy_arguments \"$@\"\n";
}

}  // namespace

void write_manual(const Usage& program, const std::string& version,
                  const std::filesystem::path& folder) {
  write_file(folder / "understudy.1", man_page(program, version));
  write_file(folder / "understudy.bash", bash_completion(program));
  write_file(folder / "_understudy", zsh_completion(program));
}

}  // namespace understudy::cli
