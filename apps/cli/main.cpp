// Parses the command line.
#include <functional>
#include <memory>

#include "arguments.h"
#include "launch.h"
#include "manual.h"
#include "terminal.h"
#include "understudy/job.h"
#include "understudy/settings.h"

namespace understudy::cli {
namespace {

void add_convert(CLI::App& parent, Action& action) {
  auto [app, command] = add_command<ConvertCommand>(
      parent, action, "convert", "Write a character or a clip in another format",
      "  understudy convert hero.fbx -o hero.glb\n"
      "  understudy convert library.glb --clip Jump --no-mesh -o jump.fbx");
  Conversion& conversion = command.conversion;
  conversion.rig.library.emplace();
  add_path(app, "FILE", conversion.input, "A character or a clip")->type_name("")->required();
  add_path(app, "-o,--output", conversion.output, "The file to write:\n" + written_formats())
      ->required();
  app.add_option("--clip", conversion.clip, "Take only this clip")->type_name("NAME");
  add_path(app, "--skeleton", conversion.rig.skeleton_file, kSkeletonHelp);
  add_no_mesh(app, conversion.meshes);
  add_up(app, "--source-up", conversion.rig.up);
  add_outside_files(app, {&conversion.rig.outside_files});
  add_force(app, conversion.force);
}

void add_rigged_file(CLI::App& app, std::string& file, RigChoice& rig) {
  rig.library.emplace();
  app.add_option("FILE", file, "A character, a clip, or the name of a saved character")
      ->type_name("")
      ->required();
  add_path(app, "--rig", rig.rig_file, "A rig file with corrections, or a saved character");
  add_actor(app, rig.actor);
  add_up(app, "--source-up", rig.up);
  add_pose(app, "--pose", rig.pose, rig.pose_file);
  add_path(app, "--skeleton", rig.skeleton_file, kSkeletonHelp);
  add_outside_files(app, {&rig.outside_files});
}

void add_inspect(CLI::App& parent, Action& action) {
  auto [app, command] = add_command<InspectCommand>(
      parent, action, "inspect", "Show what a file holds, and audit it",
      "  understudy inspect hero.fbx\n  understudy inspect library.glb --json");
  add_rigged_file(app, command.file, command.rig);
  app.add_flag("--json", command.json, "Print JSON");
}

void add_map(CLI::App& parent, Action& action) {
  auto [app, command] = add_command<MapCommand>(
      parent, action, "map", "Show which joint is which, or write that as a rig file to edit",
      "  understudy map hero.fbx\n  understudy map hero.fbx -o hero.rig.json");
  add_rigged_file(app, command.file, command.rig);
  add_path(app, "-o,--output", command.output, "Write a rig file");
  add_force(app, command.force);
  app.add_flag("--json", command.json, "Print JSON");
}

void add_review(CLI::App& app, Review& review) {
  review.rig.library = review.source_rig.library = CharacterLibrary();
  add_path(app, "RESULT", review.result, "Any animation file")->type_name("")->required();
  add_path(app, "--source", review.source, "The file that the motion came from");
  app.add_option("--clip", review.clip, "Take this clip of the result")->type_name("NAME");
  app.add_option("--source-clip", review.source_clip, "The source's clip, if its name differs")
      ->type_name("NAME");
  add_path(app, "--rig", review.rig.rig_file, "A rig file for the result");
  add_path(app, "--source-rig", review.source_rig.rig_file, "A rig file for the source");
  const auto take_skeleton = [&review](const std::string& text) {
    review.rig.skeleton_file = review.source_rig.skeleton_file = path_from_utf8(text);
  };
  add_text(app, "--skeleton", "FILE", take_skeleton, kSkeletonHelp);
  add_actor(app, review.source_rig.actor);
  add_up(app, "--source-up", review.source_rig.up);
  add_outside_files(app, {&review.rig.outside_files, &review.source_rig.outside_files});

  app.option_defaults()->group("How a result that Understudy did not write was made");
  const auto take_file = [&review](const std::string& text) {
    review.edits = read_settings(path_from_utf8(text));
  };
  add_text(app, "--settings", "FILE", take_file, "With these settings; flags overrule them");
  const std::set<std::string> edits{"root.motion", "trim", "speed", "fps", "mirror", "loop"};
  for (const SettingFlag& flag : setting_flags()) {
    if (edits.contains(flag.key)) add_setting(app, flag, review.edits);
  }
  app.option_defaults()->group("Options");
}

void add_check(CLI::App& parent, Action& action) {
  auto [app, command] = add_command<CheckCommand>(
      parent, action, "check", "Measure slide, penetration and other faults of any clip",
      "  understudy check hero-walk.fbx --source walk.fbx\n"
      "  understudy check idle.glb --limit loop_seam=1 --limit floating=off --json");
  add_review(app, command.review);
  app.add_option("--limit", command.limits,
                 "Change the limit past which the exit status is 1, or lift\n"
                 "it with FIGURE=off; may be repeated")
      ->type_name("FIGURE=X")
      ->allow_extra_args(false);
  app.add_flag("--json", command.json, "Print JSON");
}

void add_preview(CLI::App& parent, Action& action) {
  auto [app, command] = add_command<PreviewCommand>(
      parent, action, "preview", "Draw a clip at several frames, below its source",
      "  understudy preview hero-walk.fbx --source walk.fbx -o walk.png\n"
      "  understudy preview hero-clap.glb --frames 0,12,40 --focus leftHand -o hands.png");
  add_review(app, command.review);
  add_path(app, "-o,--output", command.output, "The PNG to write")->required();
  add_force(app, command.force);
  app.add_option("--frames", command.sheet.frames, "Counted from 0 (default: the extreme poses)")
      ->type_name("N,N")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--view", command.sheet.view_degrees,
                 "0 is from the front, 90 from the body's left (default 30)")
      ->type_name("DEGREES");
  app.add_option("--focus", command.focus, "A close-up of a joint, such as leftHand or rightFoot")
      ->type_name("SLOT");
}

void add_character(CLI::App& parent, Action& action) {
  CLI::App& group = *parent.add_subcommand("character", "Save characters, to use them by name");
  group.require_subcommand(1);
  const auto add_name = [](CLI::App& app, std::string& name) {
    app.add_option("NAME", name, "The name that --to takes")->type_name("")->required();
  };
  auto [add, adding] = add_command<AddCharacterCommand>(
      group, action, "add", "Keep a copy of a character, with its textures and its rig file",
      "  understudy character add hero hero.fbx\n  understudy retarget walk.fbx --to hero -o out/");
  add_name(add, adding.name);
  add_path(add, "FILE", adding.file, "The character")->type_name("")->required();
  add_path(add, "--rig", adding.rig.rig_file, "A rig file with corrections");
  add_pose(add, "--pose", adding.rig.pose, adding.rig.pose_file);
  add.add_flag("--replace", adding.replace, "Replace the file, and keep the corrections");

  auto [list, listing] = add_command<ListCharactersCommand>(
      group, action, "list", "List the saved characters", "  understudy character list");
  list.add_flag("--json", listing.json, "Print JSON");

  auto [show, showing] = add_command<ShowCharacterCommand>(
      group, action, "show", "Show a saved character's mapping, and where to edit it",
      "  understudy character show hero");
  add_name(show, showing.name);
  show.add_flag("--json", showing.json, "Print JSON");

  auto [remove, removing] = add_command<RemoveCharacterCommand>(
      group, action, "remove", "Delete a saved character and its rig file",
      "  understudy character remove hero");
  add_name(remove, removing.name);

  auto [restore, restoring] = add_command<RestoreCharacterCommand>(
      group, action, "restore", "Bring back the character that this one has replaced",
      "  understudy character restore hero");
  add_name(restore, restoring.name);
}

void add_studio(CLI::App& parent, Action& action) {
  auto [app, command] = add_command<StudioCommand>(
      parent, action, "studio", "See, correct and export clips in your browser",
      "  understudy studio\n  understudy studio hero.fbx walk.fbx mocap/\n  understudy studio "
      "game/hero.understudy");
  studio::Options& options = command.options;
  add_paths(app, "FILE", options.files,
            "A character and clips, folders of them, or a project\n(default: the last project)")
      ->type_name("");
  app.add_option("--port", options.port, "Listen on this port (default: a free one)")
      ->type_name("N")
      ->check(CLI::Range(0, 65535).description(""));
  add_switch(app, "--no-open", options.opens_browser, false, "Only print the address");
}

void add_build(CLI::App& parent, Action& action) {
  auto [app, command] = add_command<BuildCommand>(
      parent, action, "build", "Export a studio's project, without the page",
      "  understudy build hero.understudy\n  understudy build hero.understudy -o "
      "../game/animations/");
  add_path(app, "PROJECT", command.project, "A .understudy file")->type_name("")->required();
  add_path(app, "-o,--output", command.output,
           "The folder to write into (default: export, beside it)")
      ->type_name("FOLDER");
  app.add_option("--jobs", command.execution.threads,
                 "Use this many threads (default: one for each core)")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
  add_force(app, command.execution.force);
}

void add_stream(CLI::App& parent, Action& action) {
  auto [app, command] = add_command<StreamCommand>(
      parent, action, "stream", "Put live capture (VMC) on a character, send it on and record it",
      "  understudy stream --to hero.vrm --send 39540\n"
      "  understudy stream --to hero.fbx --listen 0.0.0.0:39539 -o scene-1.fbx");
  Job& job = command.job;
  job.source_rig.library = job.target_rig.library = CharacterLibrary();
  app.add_option("--to", job.characters.emplace_back(), "A file, or the name of a saved character")
      ->type_name("CHARACTER")
      ->required();
  app.add_option("--listen", command.listen,
                 "Where the capture comes in (default 127.0.0.1:39539);\n0.0.0.0:39539 lets other "
                 "computers send")
      ->type_name("[HOST:]PORT");
  app.add_option("--send", command.send, "Send the result on as VMC")->type_name("[HOST:]PORT");
  add_path(app, "--record", command.recording, "Keep what comes in as a .take file, for retarget");
  add_path(app, "-o,--output", job.output,
           "Record, and at the end write the cleaned take:\n" + written_formats())
      ->type_name("OUT");
  app.add_option("--seconds", command.seconds, "Stop this long after the first frame")
      ->type_name("N")
      ->check(CLI::NonNegativeNumber.description(""));
  add_switch(app, "--no-studio", command.shows, false, "Do not show it");
  add_switch(app, "--no-open", command.studio.opens_browser, false,
             "Only print the studio's address");
  add_path(app, "--target-rig", job.target_rig.rig_file, "A rig file for the character");
  const auto take_file = [&job](const std::string& text) {
    read_job_settings(path_from_utf8(text), job);
  };
  add_text(app, "--settings", "FILE", take_file,
           "Read the settings from a file; flags overrule it");
  const std::set<std::string> live{"fk",          "foot_ik", "hand_ik", "stride",  "stance",
                                   "arm_spacing", "touch",   "avoid",   "fingers", "face.weight"};
  for (const SettingFlag& flag : setting_flags()) {
    if (live.contains(flag.key)) add_setting(app, flag, job.settings);
  }
  add_force(app, job.execution.force);
}

Usage usage_of(CLI::App& app) {
  Usage usage{app.get_name(), app.get_description(), app.get_footer()};
  for (CLI::Option* option : app.get_options()) {
    if (option->get_group().empty()) continue;
    Argument argument{.help = option->get_description(), .required = option->get_required()};
    for (const std::string& name : option->get_snames()) argument.flags.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) argument.flags.push_back("--" + name);
    if (option->get_positional()) {
      argument.value = option->get_name() + (option->get_items_expected_max() > 1 ? "..." : "");
    } else if (option->get_items_expected_max() > 0) {
      argument.value = option->get_type_name();
    }
    try {
      argument.choices = option->get_validator(0)->get_name();
    } catch (const CLI::OptionNotFound&) {
      argument.choices.clear();
    }
    usage.arguments.push_back(std::move(argument));
  }
  for (CLI::App* command : app.get_subcommands([](CLI::App* /*any*/) { return true; })) {
    usage.commands.push_back(usage_of(*command));
  }
  return usage;
}

/// A double click gives no arguments, and a drop gives whole paths.
bool is_from_desktop(const std::vector<std::string>& arguments) {
  return has_own_window() && std::ranges::all_of(arguments, [](const std::string& text) {
           return path_from_utf8(text).is_absolute();
         });
}

int parse_and_run(std::vector<std::string> arguments) {
  CLI::App app("Understudy puts motion made for one skeleton on your own character.", "understudy");
  app.set_version_flag("--version", "understudy " UNDERSTUDY_VERSION);
  app.footer(
      "Examples:\n"
      "  understudy retarget walk.fbx --to hero.fbx -o hero-walk.fbx\n"
      "  understudy retarget --help");
  app.require_subcommand(0, 1);
  app.allow_windows_style_options(false);  // A path may start with a slash.
  Action action;
  add_retarget(app, action);
  add_convert(app, action);
  add_inspect(app, action);
  add_map(app, action);
  add_check(app, action);
  add_preview(app, action);
  add_character(app, action);
  add_studio(app, action);
  add_build(app, action);
  add_stream(app, action);
  fs::path manual;  // For the build, so --help leaves it out.
  add_path(app, "--write-manual", manual, "")->group("");
  bool describes = false;  // For scripts/generate.py.
  app.add_flag("--describe", describes)->group("");
  try {
    std::ranges::reverse(arguments);  // As CLI11 takes them.
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    throw Error(ErrorKind::Usage, fmt::format("{}; --help shows the usage", error.what()));
  }
  if (action) return action();
  if (describes) {
    print_line(settings_schema());
    print_line(names_of_formats());
    for (const FileType& type : file_types()) {
      if (type.has_motion) print_line(type.extension);
    }
    return kDone;
  }
  if (!manual.empty()) {
    write_manual(usage_of(app), UNDERSTUDY_VERSION, manual);
    return kDone;
  }
  fmt::print(stderr, "{}", app.help());
  return kUnusable;
}

}  // namespace
}  // namespace understudy::cli

int main(int argc, char** argv) {
  using understudy::cli::print_message;
  bool from_desktop = false;
  try {
    std::vector<std::string> arguments = understudy::cli::begin_process(argc, argv);
    from_desktop = understudy::cli::is_from_desktop(arguments);
    if (from_desktop) arguments.insert(arguments.begin(), "studio");
    const int status = understudy::cli::parse_and_run(std::move(arguments));
    understudy::cli::finish_printing();
    return status;
  } catch (const std::bad_alloc&) {
    print_message("error", "out of memory; try shorter clips, or a folder as the output");
  } catch (const std::exception& error) {
    print_message("error", error.what());
  }
  if (from_desktop) {
    std::fputs("Press Enter to close this window.\n", stderr);
    std::getchar();
  }
  return understudy::cli::kUnusable;
}
