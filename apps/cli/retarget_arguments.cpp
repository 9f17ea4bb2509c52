#include "arguments.h"

namespace understudy::cli {

namespace {

void add_renaming(CLI::App& app, Settings& settings) {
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
    read_job_settings(command.job.records.inputs.emplace_back(path_from_utf8(text)), command.job);
  };
  add_text(app, "--settings", "FILE", take_file,
           "Read the settings from a file; flags overrule it");
  const std::vector<std::string> words(kWords<Engine>.begin(), kWords<Engine>.end());
  const auto take_engine = [&job](const std::string& text) {
    const Engine engine = engine_named(text);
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
    throw Error(
        ErrorKind::Usage,
        fmt::format("--shard is '{}', but must be I/N with I from 1 to N, such as 2/8", text));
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
  add_paths(app, "--report", command.job.records.reports,
            "Write a .json or .html report; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
  app.add_flag("--pictures", command.job.records.pictures, "Draw each clip for the HTML report");
}

}  // namespace

void add_retarget(CLI::App& parent, Action& action) {
  auto [app, command] = add_command<RetargetCommand>(
      parent, action, "retarget", "Put clips on a character, in the character's own file",
      "  understudy retarget walk.fbx --to hero.fbx -o hero-walk.fbx\n"
      "  understudy retarget mocap/ --to hero.fbx --engine unreal -o out/ --report out.html\n"
      "  understudy retarget library.glb --clip Jump --to hero.vrm --hand-ik 1 -o jump.vrm");
  Job& job = command.job;
  job.source_rig.library = job.target_rig.library = CharacterLibrary();
  job.records.speller = flag_for;
  add_paths(app, "CLIP", job.sources, "Files with motion, or folders of them")
      ->type_name("")
      ->required();
  const auto take_characters = [&job](const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      for (const fs::path& path : expand_wildcards(path_from_utf8(name)))
        job.characters.push_back(path_to_utf8(path));
    }
  };
  app.add_option_function<std::vector<std::string>>(
         "--to", take_characters, "A file, or the name of a saved character; may be repeated")
      ->type_name("CHARACTER")
      ->allow_extra_args(false)
      ->required();
  add_path(app, "-o,--output", job.output,
           "A file for all the clips, or a folder for a file each:\n" + written_formats())
      ->type_name("OUT")
      ->required();
  app.add_option("--clip", job.clip_names, "Take only this clip; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);
  add_actor(app, job.source_rig.actor);
  const auto take_list = [&command](const std::string& text) {
    command.job.listed_clips =
        read_clip_list(command.job.records.inputs.emplace_back(path_from_utf8(text)));
  };
  add_text(app, "--clip-list", "FILE", take_list,
           "Take these clips, each with a name and settings of its own")
      ->excludes("--clip", "--actor");
  add_presets(app, command);
  add_path(app, "--face", job.face.file,
           "Join this take of the face, such as Live Link Face's CSV");
  app.add_option("--face-offset", job.face.offset,
                 "Start it this long after the body (default: by timecode)")
      ->type_name("SECONDS");
  app.add_option("--format", job.format, "The format of a folder's files")->type_name("EXT");
  add_switch(app, "--keep-clips", job.keep_clips, true,
             "Keep the character's own clips in a folder's files too");
  add_switch(app, "--no-keep-clips", job.keep_clips, false, "Leave the character's own clips out");
  add_switch(app, "--add-root", job.add_root, true, "Give a character that has none a root joint");
  add_switch(
      app, "--together", job.together, true,
      "Put a take's actors on the characters, first on first, and keep\ntheir spacing and touches");
  add_no_mesh(app, job.meshes);
  add_outside_files(app, {&job.source_rig.outside_files, &job.target_rig.outside_files});
  for (const SettingFlag& flag : setting_flags()) add_setting(app, flag, job.settings);
  add_pose(app, "--source-pose", job.settings.source_pose, job.source_rig.pose_file);
  add_pose(app, "--target-pose", job.settings.target_pose, job.target_rig.pose_file);
  add_renaming(app, job.settings);
  add_path(app, "--skeleton", job.source_rig.skeleton_file, kSkeletonHelp);
  add_path(app, "--source-rig", job.source_rig.rig_file,
           "A rig file for the clips' skeleton, or a saved character");
  add_up(app, "--source-up", job.source_rig.up);
  add_path(app, "--target-rig", job.target_rig.rig_file,
           "A rig file for the character, or a saved character");
  add_path(app, "--contacts", job.contacts, "Plant by these contacts, not the detected ones");
  add_path(app, "--save-contacts", job.records.contacts,
           "Write the contacts and footsteps, to edit");
  add_path(app, "--save-settings", job.records.settings, "Write the settings of this run");
  add_batch(app, command);
  app.add_flag("--json", command.json, "Print the summary as JSON");
}

}  // namespace understudy::cli
