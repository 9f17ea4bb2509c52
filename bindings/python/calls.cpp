#include "calls.h"

#include <fmt/format.h>

namespace understudy::python {

namespace {

/// Returns `work()`, and puts `argument` in front of the message of any Error from it.
template <typename Work>
auto naming(std::string_view argument, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(error.kind(), fmt::format("{}: {}", argument, error.what()));
  }
}

RigChoice choice_of(const std::string& rig_path, const std::string& rig_text) {
  if (rig_text.empty()) return {.rig_file = path_from_utf8(rig_path)};
  return {.spec =
              naming("rig", [&] { return parse_rig_file(rig_text, path_from_utf8(rig_path)); })};
}

Settings settings_from(const Character& target, const std::string& file, const std::string& text,
                       Words& notes) {
  Settings stored = default_settings(target);
  if (!file.empty()) stored = read_settings(path_from_utf8(file), stored);
  if (!file.empty() && asks_for_a_job(path_from_utf8(file)))
    notes.push_back(file + ": its 'job' section is for the command line, and was passed over");
  return naming("settings", [&] { return parse_settings(text, stored); });
}

std::optional<Axis> up_axis(const std::string& word) {
  return word.empty() ? std::nullopt : std::optional(parse_axis(word, "up"));
}

}  // namespace

std::string keyword_for(const std::string& key, const std::string& value) {
  if (key == "add_root") return "prepared(add_root=True)";
  if (key == "force") return "force=True";
  if (key == "library.add") return "'understudy character add NAME FILE'";
  std::string literal = key != "rig" && parse_number(value) ? value : "'" + value + "'";
  if (value == "true" || value == "false") literal = value == "true" ? "True" : "False";
  if (value.empty()) return key;
  const std::size_t dot = key.find('.');
  return dot == std::string::npos
             ? key + "=" + literal
             : fmt::format("{}={{'{}': {}}}", key.substr(0, dot), key.substr(dot + 1), literal);
}

// Messages name files, and a file's name need not be UTF-8.
std::string spelt(const std::string& message) { return spell(to_utf8(message), keyword_for); }

Words spelt(Words messages) {
  for (std::string& message : messages) message = spelt(message);
  return messages;
}

Body load(const std::string& name, const std::string& skeleton_file, const std::string& rig_path,
          const std::string& rig_text, const std::string& actor, const std::string& up) {
  RigChoice choice = choice_of(rig_path, rig_text);
  choice.skeleton_file = path_from_utf8(skeleton_file);
  choice.up = up_axis(up);
  choice.actor = actor;
  choice.library.emplace();
  return std::make_shared<Character>(load_character(name, choice));
}

Words actors_of(const Character& body) {
  Words names;
  for (const Actor& actor : split_actors(body.asset)) names.push_back(actor.name);
  return names;
}

Body assemble(const Words& names, const std::vector<int>& parents, const Pose& rest,
              const Motion* motion, const std::string& rig_path, const std::string& rig_text) {
  Asset asset;
  for (int node = 0; node < std::ssize(names); ++node)
    asset.skeleton.nodes.push_back({names[node], parents.at(node), rest.at(node)});
  if (motion != nullptr) {
    check_clip(*motion->keys, asset.skeleton);
    asset.clips.push_back(motion->clip());
    asset.takes.push_back({motion->name, true});
  }
  const Rig rig = describe_rig(asset, choice_of(rig_path, rig_text));
  return std::make_shared<Character>(std::move(asset), rig);
}

std::pair<Skeleton, Motion> fit_positions(std::string array, double fps, const std::string& up) {
  Asset asset =
      naming("positions", [&] { return parse_asset(std::move(array), {.up = up_axis(up)}); });
  Clip& clip = asset.clips.at(0);
  clip.rate = snap_frame_rate(fps);
  return {std::move(asset.skeleton), motion_of(std::move(clip))};
}

std::vector<std::pair<Motion, bool>> motions_of(const Body& body) {
  std::vector<std::pair<Motion, bool>> motions;
  for (const Clip& clip : body->asset.clips)
    motions.emplace_back(Motion{{body, &clip}, clip_name(body->asset, clip)},
                         body->rig.is_rest_pose(clip));
  return motions;
}

Body prepare(const Character& body, const std::string& engine, bool add_root,
             const std::string& extension) {
  return std::make_shared<Character>(
      prepare_character(body, {engine_named(engine), add_root, extension}));
}

std::pair<Motion, Words> join_face(const Character& body, const Motion& motion,
                                   const std::string& file, std::optional<double> offset) {
  Words notes;
  const FaceTake take = read_face_take(path_from_utf8(file), &notes);
  Clip clip = naming(file, [&] {
    return with_face(body.rig, motion.clip(), take, offset, &notes.emplace_back());
  });
  std::erase(notes, "");
  for (std::string& note : notes) note = fmt::format("{}: {}", file, note);
  return {motion_of(std::move(clip)), spelt(notes)};
}

Outcome retarget(const Character& source, const Motion& motion, const Character& target,
                 const std::string& settings_file, const std::string& settings_text,
                 const std::string& contacts, int threads) {
  Words notes;
  const Settings settings = settings_from(target, settings_file, settings_text, notes);
  std::optional<ClipContacts> given;
  if (!contacts.empty()) {
    given = naming("contacts", [&] { return parse_contacts(contacts).at(""); });
    given->rate = settings.fps > 0.0F ? snap_frame_rate(settings.fps) : motion.keys->rate;
  }
  Retargeted result = understudy::retarget(source, motion.clip(), target, settings,
                                           given ? &*given : nullptr, threads);

  Motion made = motion_of(std::move(result.clip));
  made.removed_travel = std::move(result.removed_travel);
  made.in_fixed_scene = result.in_fixed_scene;
  if (result.unclosed_source)
    made.unclosed_source = std::make_shared<Clip>(std::move(*result.unclosed_source));
  std::optional<Motion> edited;
  if (result.edited_source) edited = motion_of(std::move(*result.edited_source));
  std::vector<ContactRow> rows;
  rows.reserve(result.contacts.size());
  for (const auto& [limb, part, first, last, height, on, confidence] : result.contacts)
    rows.emplace_back(limb, word_for(part), first, last, height, word_for(on), confidence);
  std::ranges::move(result.notes, std::back_inserter(notes));
  Words unused;
  for (const int node : result.unused_joints)
    unused.push_back(joint_label(source.asset.skeleton, node));
  if (!unused.empty()) notes.push_back("these joints move but drive nothing: " + list_some(unused));
  return {made, edited, rows, spelt(notes), result.scale, result.speed, result.loops};
}

std::string check(const Character& body, const Motion& motion, const Character* source,
                  const Motion* source_motion, const Words& limits) {
  CheckOptions options;
  for (const std::string& limit : limits) set_limit(options.limits, limit);
  const Clip& clip = *motion.keys;
  std::optional<Playback> original;
  if (source != nullptr && source_motion != nullptr)
    original.emplace(Playback{source->asset, source->rig, *source_motion->keys});
  const Playback result{
      body.asset,           body.rig, clip, motion.removed_travel, motion.unclosed_source.get(),
      motion.in_fixed_scene};
  return check_json(
      {}, {{motion.name, clip.frame_count, clip.rate, check_motion(result, original, options)}},
      keyword_for);
}

Words save(const std::string& path, const Character& body, const std::vector<Motion>& motions,
           const Words& inputs, bool keep_clips, bool meshes, bool force) {
  SaveOptions options{.meshes = meshes, .force = force};
  if (!keep_clips) options.keep_clips = false;
  std::ranges::transform(inputs, std::back_inserter(options.inputs), path_from_utf8);
  std::vector<Clip> clips(motions.size());
  std::ranges::transform(motions, clips.begin(), &Motion::clip);
  return spelt(save_character(path_from_utf8(path), body, std::move(clips), options).warnings);
}

}  // namespace understudy::python
