// Parses the command line. CLI11 is slow to compile, so it is used in this file alone.
#include <CLI/CLI.hpp>
#include <functional>
#include <memory>

#include "base/axes.h"
#include "base/fail.h"
#include "base/text.h"
#include "commands.h"
#include "formats/io/files.h"
#include "formats/json/settings_file.h"
#include "heap.h"
#include "manual.h"
#include "terminal.h"
#include "workflow/batch/clip_list.h"
#include "workflow/batch/job_settings.h"

namespace understudy::cli {
namespace {
namespace fs = std::filesystem;

/// Set by the chosen command once its arguments are parsed.
using Action = std::function<int()>;

CLI::Option* add_text(CLI::App& app, const std::string& name, const std::string& type,
                      const std::function<void(const std::string&)>& take,
                      const std::string& help) {
  return app.add_option_function<std::string>(name, take, help)->type_name(type);
}

CLI::Option* add_path(CLI::App& app, const std::string& name, fs::path& path,
                      const std::string& help) {
  return add_text(
      app, name, "FILE", [&path](const std::string& text) { path = path_from_utf8(text); }, help);
}

CLI::Option* add_paths(CLI::App& app, const std::string& name, std::vector<fs::path>& paths,
                       const std::string& help) {
  const auto take = [&paths](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) paths.push_back(path_from_utf8(text));
  };
  return app.add_option_function<std::vector<std::string>>(name, take, help);
}

/// A reference pose is named either by a file or by a word.
void add_pose(CLI::App& app, const std::string& name, std::string& pose, fs::path& file) {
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

void add_weights(CLI::App& app, const std::string& name, Sided<float>& weights,
                 const std::string& help) {
  const auto take = [name, &weights](const std::string& text) {
    const std::size_t comma = text.find(',');
    const auto left = parse_number(text.substr(0, comma));
    const auto right = comma == std::string::npos ? left : parse_number(text.substr(comma + 1));
    if (!left || !right || std::min(*left, *right) < 0.0 || std::max(*left, *right) > 1.0) {
      fail(ErrorKind::Usage, "{} is '{}', but must be a number from 0 to 1, or LEFT,RIGHT", name,
           text);
    }
    weights = {static_cast<float>(*left), static_cast<float>(*right)};
  };
  add_text(app, name, "W", take, help);
}

template <typename Setting, typename Value>
void add_switch(CLI::App& app, const std::string& name, Setting& setting, Value value,
                const std::string& help) {
  app.add_flag_callback(name, [&setting, value] { setting = value; }, help);
}

void add_number(CLI::App& app, const std::string& name, const std::string& type, float& setting,
                const std::string& help) {
  const auto take = [name, &setting](const std::string& text) {
    const auto number = parse_number(text);
    if (!number) fail(ErrorKind::Usage, "{} is '{}', but must be a number", name, text);
    setting = static_cast<float>(*number);
  };
  add_text(app, name, type, take, help);
}

/// The words are kept as its name, for the shell completions.
CLI::Validator one_of(const std::vector<std::string>& words) {
  return CLI::IsMember(words).description("").name(CLI::detail::join(words, " "));
}

template <typename Enum>
void add_word(CLI::App& app, const std::string& name, const std::string& type, Enum& setting,
              const std::string& help) {
  const std::vector<std::string> words(kWords<Enum>.begin(), kWords<Enum>.end());
  const auto take = [words, &setting](const std::string& text) {
    setting = static_cast<Enum>(std::ranges::find(words, text) - words.begin());
  };
  add_text(app, name, type, take, help)->check(one_of(words));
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

void add_root_settings(CLI::App& app, RootSettings& root) {
  add_word(app, "--root-motion", "MODE", root.motion,
           "keep (default): as the source; extract: travel and turns go\n"
           "on the root joint; in-place: the travel is taken out");
  add_switch(app, "--no-root-travel", root.travel, false, "Leave the travel on the hips");
  add_switch(app, "--root-yaw", root.yaw, true, "With in-place, take the turns out too");
  add_switch(app, "--no-root-yaw", root.yaw, false, "With extract, leave the turns on the hips");
  add_switch(app, "--root-height", root.height, true, "Treat jumps and climbs as travel");
  add_switch(app, "--travel-from-feet", root.from_feet, true,
             "Make an in-place source travel as far as its feet step");
  add_switch(app, "--to-origin", root.to_origin, true, "Start over the origin");
  add_switch(app, "--face-forward", root.face_forward, true, "Start facing forward");
}

void add_clip_edits(CLI::App& app, Settings& settings) {
  app.add_option("--trim", settings.trim, "Take these frames (from 0), or seconds as 0.5s:2s")
      ->type_name("FROM:TO");
  add_number(app, "--speed", "X", settings.speed, "Play faster or slower");
  add_number(app, "--fps", "N", settings.fps, "Resample to this rate, such as 30 or 29.97");
  add_switch(app, "--mirror", settings.mirror, true, "Swap left and right");
  add_switch(app, "--loop", settings.loop, LoopMode::Close, "Make the end meet the start");
  add_switch(app, "--find-loop", settings.loop, LoopMode::Find,
             "Cut the best cycle out of a longer take, and close it");
}

void add_keys_and_names(CLI::App& app, Settings& settings) {
  add_switch(app, "--reduce-keys", settings.reduce_keys, true, "Write only the keys that matter");
  add_number(app, "--key-error", "MM", settings.key_error,
             "How far --reduce-keys may move the skin (default 1)");
  const auto take_names = [&settings](const std::vector<std::string>& rules) {
    settings.rename.clear();
    for (const std::string& rule : rules) {
      const std::size_t sign = rule.find('=');
      settings.rename.push_back(sign == std::string::npos
                                    ? Rename{"", rule}
                                    : Rename{rule.substr(0, sign), rule.substr(sign + 1)});
    }
  };
  app.add_option_function<std::vector<std::string>>(
         "--rename", take_names,
         "Rename one clip, or all; * in NEW is the old name; may be\nrepeated")
      ->type_name("[OLD=]NEW")
      ->allow_extra_args(false);
}

/// Options take effect in the order in which they are added, so these two come before the flags
/// that overrule them.
void add_presets(CLI::App& app, RetargetCommand& command) {
  Job& job = command.job;
  const auto take_file = [&command](const std::string& text) {
    command.settings = path_from_utf8(text);
    read_job_settings(command.settings, command.job);
  };
  add_text(app, "--settings", "FILE", take_file,
           "Read the settings from a file; flags overrule it");
  const std::vector<std::string> words(kWords<Engine>.begin(), kWords<Engine>.end());
  const auto take_engine = [words, &job](const std::string& text) {
    const auto engine = static_cast<Engine>(std::ranges::find(words, text) - words.begin());
    // A settings file for the same engine already holds what its author made of the defaults.
    if (std::exchange(job.engine, engine) != engine) apply_engine_defaults(engine, job.settings);
  };
  add_text(
      app, "--engine", "NAME", take_engine,
      "Write for unreal, unity, godot, blender or web, and check\nthe files by reading them back")
      ->check(one_of(words));
}

Shard parse_shard(const std::string& text) {
  const std::size_t slash = text.find('/');
  const auto whole = [](const std::string& part) {
    const auto number = parse_number(part);
    return number && *number >= 1.0 && *number <= 1e6 && *number == std::floor(*number)
               ? static_cast<int>(*number)
               : 0;
  };
  const Shard shard{whole(text.substr(0, slash)), whole(text.substr(slash + 1))};
  if (slash == std::string::npos || shard.number < 1 || shard.number > shard.count) {
    fail(ErrorKind::Usage, "--shard is '{}', but must be I/N with I from 1 to N, such as 2/8",
         text);
  }
  return shard;
}

void add_batch(CLI::App& app, RetargetCommand& command) {
  Execution& execution = command.job.execution;
  app.add_option("--jobs", execution.threads, "Use this many threads (default: one for each core)")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
  app.add_flag("--force", execution.force,
               "Redo files that are up to date, and replace those that are\nnot this run's own");
  add_text(
      app, "--shard", "I/N",
      [&execution](const std::string& text) { execution.shard = parse_shard(text); },
      "Do only part I of N of the batch, counted from 1");
  add_paths(app, "--report", command.reports, "Write a .json or .html report; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
  app.add_flag("--pictures", command.pictures, "Draw each clip for the HTML report");
}

void add_settings(CLI::App& app, RetargetCommand& command) {
  Job& job = command.job;
  Settings& settings = job.settings;
  add_switch(app, "--fk", settings.fk, true,
             "Rotations and scaled hips only: no IK, planting or contact");
  add_weights(app, "--foot-ik", settings.foot_ik,
              "Pull the feet from FK (0) to the source's scaled place (1);\n"
              "one weight or LEFT,RIGHT (default 1)");
  add_weights(app, "--hand-ik", settings.hand_ik, "The same for the hands (default 0)");
  add_word(app, "--hand-space", "SPACE", settings.hand_space,
           "Where --hand-ik reaches: body (default), scene, or world for\na prop that is fixed in "
           "place");
  app.add_flag_callback(
      "--no-touch", [&settings] { settings.touch = 0.0F; },
      "Let hands miss each other and the body");
  app.add_flag_callback(
      "--no-avoid", [&settings] { settings.avoid = 0.0F; }, "Let the arms pass through the body");
  add_number(app, "--stride", "X", settings.stride, "Scale the length of the steps");
  add_number(app, "--stance", "X", settings.stance, "Scale the width between the feet");
  add_number(app, "--arm-spacing", "DEGREES", settings.arm_spacing, "Hold the arms further out");
  add_number(app, "--smooth", "SECONDS", settings.smooth, "Filter a noisy source first; try 0.1");
  add_switch(app, "--no-fingers", settings.fingers, false, "Leave the fingers at rest");
  add_pose(app, "--source-pose", settings.source_pose, job.source_rig.pose_file);
  add_pose(app, "--target-pose", settings.target_pose, job.target_rig.pose_file);
  add_root_settings(app, settings.root);
  add_clip_edits(app, settings);
  add_keys_and_names(app, settings);
}

constexpr const char* kSkeletonHelp = "The PMX model of a VMD file, or the ASF file of an AMC file";

void add_no_mesh(CLI::App& app, bool& meshes) {
  add_switch(app, "--no-mesh", meshes, false, "Write the hierarchy and the clips alone");
}

void add_outside_files(CLI::App& app, const std::vector<bool*>& switches) {
  const auto allow = [switches] {
    for (bool* allowed : switches) *allowed = true;
  };
  app.add_flag_callback("--outside-files", allow,
                        "Let a file name any other file as its texture or buffer");
}

void add_force(CLI::App& app, bool& force) {
  app.add_flag("--force", force, "Replace a file of another kind, or one that holds edits");
}

void add_up(CLI::App& app, const std::string& name, std::optional<Axis>& up) {
  const auto take = [name, &up](const std::string& text) { up = parse_axis(text, name); };
  add_text(app, name, "AXIS", take, "Which way is up in a NumPy file: Y, Z, -Y and so on");
}

void add_actor(CLI::App& app, std::string& actor) {
  app.add_option("--actor", actor,
                 "Of a take with several actors, this one: a name, or a\nnumber from 1")
      ->type_name("NAME");
}

void add_retarget(CLI::App& parent, Action& action) {
  auto [app, command] = add_command<RetargetCommand>(
      parent, action, "retarget", "Put clips on a character, in the character's own file",
      "  understudy retarget walk.fbx --to hero.fbx -o hero-walk.fbx\n"
      "  understudy retarget mocap/ --to hero.fbx --engine unreal -o out/ --report out.html\n"
      "  understudy retarget library.glb --clip Jump --to hero.vrm --hand-ik 1 -o jump.vrm");
  Job& job = command.job;
  add_paths(app, "CLIP", job.sources, "FBX, BVH, glTF, VMD, AMC, .npz or .npy files, or folders")
      ->type_name("")
      ->required();
  app.add_option("--to", job.characters,
                 "A file, or the name of a saved character; may be repeated")
      ->type_name("CHARACTER")
      ->allow_extra_args(false)
      ->required();
  add_path(app, "-o,--output", job.output,
           "A file for all the clips (.fbx, .glb, .gltf, .vrm, .vrma,\n.bvh, .vmd), or a folder "
           "for a file each")
      ->type_name("OUT")
      ->required();
  app.add_option("--clip", job.clip_names, "Take only this clip; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);
  add_actor(app, job.source_rig.actor);
  const auto take_list = [&command](const std::string& text) {
    command.clip_list = path_from_utf8(text);
    command.job.listed_clips = read_clip_list(command.clip_list);
  };
  add_text(app, "--clip-list", "FILE", take_list,
           "Take these clips, each with a name and settings of its own")
      ->excludes("--clip", "--actor");
  add_presets(app, command);
  app.add_option("--format", job.format, "The format of a folder's files")->type_name("EXT");
  add_switch(app, "--keep-clips", job.keep_clips, true,
             "Keep the character's own clips in a folder's files too");
  add_switch(app, "--no-keep-clips", job.keep_clips, false, "Leave the character's own clips out");
  add_switch(app, "--add-root", job.add_root, true, "Give a character that has none a root joint");
  add_no_mesh(app, job.meshes);
  add_outside_files(app, {&job.source_rig.outside_files, &job.target_rig.outside_files});
  add_settings(app, command);
  add_path(app, "--skeleton", job.source_rig.skeleton_file, kSkeletonHelp);
  add_path(app, "--source-rig", job.source_rig.rig_file,
           "A rig file for the clips' skeleton, or a saved character");
  add_up(app, "--source-up", job.source_rig.up);
  add_path(app, "--target-rig", job.target_rig.rig_file,
           "A rig file for the character, or a saved character");
  add_path(app, "--contacts", job.contacts, "Plant by these contacts, not the detected ones");
  add_path(app, "--save-contacts", command.save_contacts,
           "Write the contacts and footsteps, to edit");
  add_path(app, "--save-settings", command.save_settings, "Write the settings of this run");
  add_batch(app, command);
  app.add_flag("--json", command.json, "Print the summary as JSON");
}

void add_convert(CLI::App& parent, Action& action) {
  auto [app, command] = add_command<ConvertCommand>(
      parent, action, "convert", "Write a character or a clip in another format",
      "  understudy convert hero.fbx -o hero.glb\n"
      "  understudy convert library.glb --clip Jump --no-mesh -o jump.fbx");
  Conversion& conversion = command.conversion;
  add_path(app, "FILE", conversion.input, "A character or a clip")->type_name("")->required();
  add_path(app, "-o,--output", conversion.output,
           "A .fbx, .glb, .gltf, .vrm, .vrma, .bvh or .vmd file")
      ->required();
  app.add_option("--clip", conversion.clip, "Take only this clip")->type_name("NAME");
  add_path(app, "--skeleton", conversion.skeleton_file, kSkeletonHelp);
  add_no_mesh(app, conversion.meshes);
  add_up(app, "--source-up", conversion.up);
  add_outside_files(app, {&conversion.outside_files});
  add_force(app, conversion.force);
}

void add_rigged_file(CLI::App& app, std::string& file, RigChoice& rig) {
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
  add_word(app, "--root-motion", "MODE", review.edits.root.motion, "keep, extract or in-place");
  add_clip_edits(app, review.edits);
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
      "  understudy studio\n  understudy studio hero.fbx walk.fbx mocap/");
  studio::Options& options = command.options;
  add_paths(app, "FILE", options.files, "A character and clips to open, or folders of them")
      ->type_name("");
  app.add_option("--port", options.port, "Listen on this port (default: a free one)")
      ->type_name("N")
      ->check(CLI::Range(0, 65535).description(""));
  add_switch(app, "--no-open", options.opens_browser, false, "Only print the address");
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

int parse_and_run(int argc, char** argv) {
  CLI::App app("Understudy puts motion made for one skeleton on your own character.", "understudy");
  app.set_version_flag("--version", "understudy " UNDERSTUDY_VERSION);
  app.footer(
      "Examples:\n"
      "  understudy retarget walk.fbx --to hero.fbx -o hero-walk.fbx\n"
      "  understudy retarget --help");
  app.require_subcommand(0, 1);
  Action action;
  add_retarget(app, action);
  add_convert(app, action);
  add_inspect(app, action);
  add_map(app, action);
  add_check(app, action);
  add_preview(app, action);
  add_character(app, action);
  add_studio(app, action);
  fs::path manual;  // For the build, so --help leaves it out.
  add_path(app, "--write-manual", manual, "")->group("");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    fail(ErrorKind::Usage, "{}; --help shows the usage", error.what());
  }
  if (action) return action();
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
  understudy::cli::tune_heap();
  try {
    const int status = understudy::cli::parse_and_run(argc, argv);
    understudy::cli::finish_printing();
    return status;
  } catch (const std::bad_alloc&) {
    print_message("error", "out of memory; try shorter clips, or a folder as the output");
  } catch (const std::exception& error) {
    print_message("error", error.what());
  }
  return understudy::cli::kUnusable;
}
