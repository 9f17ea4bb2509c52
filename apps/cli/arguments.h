// The kinds of argument that the commands share.
#pragma once
#include <CLI/CLI.hpp>

#include "commands.h"
#include "launch.h"
#include "setting_flags.h"

namespace understudy::cli {

namespace fs = std::filesystem;

/// Set by the chosen command once its arguments are parsed.
using Action = std::function<int()>;

inline constexpr const char* kSkeletonHelp =
    "The PMX model of a VMD file, or the ASF file of an AMC file";

template <typename Setting, typename Value>
void add_switch(CLI::App& app, const std::string& name, Setting& setting, Value value,
                const std::string& help) {
  app.add_flag_callback(name, [&setting, value] { setting = value; }, help);
}

template <typename Command>
std::pair<CLI::App&, Command&> add_command(CLI::App& parent, Action& action,
                                           const std::string& name, const std::string& about,
                                           const std::string& examples) {
  const auto command = std::make_shared<Command>();
  CLI::App& app = *parent.add_subcommand(name, about)->footer("Examples:\n" + examples);
  app.callback([&action, command] { action = [command] { return run(*command); }; });
  return {app, *command};
}

inline CLI::Option* add_text(CLI::App& app, const std::string& name, const std::string& type,
                             const std::function<void(const std::string&)>& take,
                             const std::string& help) {
  return app.add_option_function<std::string>(name, take, help)->type_name(type);
}

inline CLI::Option* add_path(CLI::App& app, const std::string& name, fs::path& path,
                             const std::string& help) {
  return add_text(
      app, name, "FILE", [&path](const std::string& text) { path = path_from_utf8(text); }, help);
}

inline CLI::Option* add_paths(CLI::App& app, const std::string& name, std::vector<fs::path>& paths,
                              const std::string& help) {
  const auto take = [&paths](const std::vector<std::string>& texts) {
    for (const std::string& text : texts)
      std::ranges::copy(expand_wildcards(path_from_utf8(text)), std::back_inserter(paths));
  };
  return app.add_option_function<std::vector<std::string>>(name, take, help);
}

/// A reference pose is named either by a file or by a word.
inline void add_pose(CLI::App& app, const std::string& name, std::string& pose, fs::path& file) {
  const auto take = [&pose, &file](const std::string& text) {
    std::error_code ignored;
    const fs::path path = path_from_utf8(text);
    const bool is_file = path.has_extension() && fs::is_regular_file(path, ignored);
    pose = is_file ? "" : text;
    file = is_file ? path : fs::path();
  };
  add_text(app, name, "POSE", take,
           "Reference pose: bind, node, first-frame, recovered, a take,\n"
           "a pose of the rig file, or a file with the same skeleton");
}

/// The words are kept as its name, for the shell completions.
inline CLI::Validator one_of(const std::vector<std::string>& words) {
  return CLI::IsMember(words).description("").name(CLI::detail::join(words, " "));
}

inline std::string written_formats() { return CLI::detail::join(written_extensions(), ", "); }

inline void add_no_mesh(CLI::App& app, bool& meshes) {
  add_switch(app, "--no-mesh", meshes, false, "Write the hierarchy and the clips alone");
}

inline void add_outside_files(CLI::App& app, const std::vector<bool*>& switches) {
  const auto allow = [switches] {
    for (bool* allowed : switches) *allowed = true;
  };
  app.add_flag_callback("--outside-files", allow,
                        "Let a file name any other file as its texture or buffer");
}

inline void add_force(CLI::App& app, bool& force) {
  app.add_flag("--force", force, "Replace a file of another kind, or one that holds edits");
}

inline void add_up(CLI::App& app, const std::string& name, std::optional<Axis>& up) {
  const auto take = [name, &up](const std::string& text) { up = parse_axis(text, name); };
  add_text(app, name, "AXIS", take, "Which way is up in a NumPy file: Y, Z, -Y and so on");
}

inline void add_actor(CLI::App& app, std::string& actor) {
  app.add_option("--actor", actor,
                 "Of a take with several actors, this one: a name, or a\nnumber from 1")
      ->type_name("NAME");
}

inline void add_setting(CLI::App& app, const SettingFlag& flag, Settings& settings) {
  const auto take = [flag, &settings](const std::string& text) {
    apply_flag(flag, text, settings);
  };
  if (flag.argument.empty()) {
    app.add_flag_callback(flag.name, [take] { take(""); }, flag.help);
  } else if (CLI::Option* option = add_text(app, flag.name, flag.argument, take, help_of(flag));
             !flag.words.empty()) {
    option->check(one_of(flag.words));
  }
}

void add_retarget(CLI::App& parent, Action& action);

}  // namespace understudy::cli
