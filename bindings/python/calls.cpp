#include "calls.h"

#include <algorithm>

#include "base/axes.h"
#include "base/clip_check.h"
#include "base/fail.h"
#include "base/frame_rate.h"
#include "base/limits.h"
#include "base/suggest.h"
#include "base/text.h"
#include "base/unique_names.h"
#include "formats/io/files.h"
#include "formats/json/contacts_file.h"
#include "formats/json/rig_file.h"
#include "formats/json/settings_file.h"
#include "formats/smpl/smpl.h"
#include "retarget/scene/source_survey.h"
#include "rig/joint_names.h"
#include "rig/rig_data.h"
#include "workflow/batch/job_settings.h"
#include "workflow/engines/prepared_character.h"
#include "workflow/outputs.h"
#include "workflow/overwriting.h"
#include "workflow/reports/report_json.h"
#include "workflow/writing.h"

namespace understudy::python {
namespace {

Body described(Asset asset, const std::string& rig_path, const std::string& rig_text) {
  RigSpec spec;
  if (!rig_text.empty()) {
    spec = naming_file("rig", [&] { return parse_rig_file(rig_text, path_from_utf8(rig_path)); });
  } else if (!rig_path.empty()) {
    spec = read_rig_file(path_from_utf8(rig_path));
  }
  const Rig rig(asset, spec);
  return std::make_shared<RiggedAsset>(RiggedAsset{std::move(asset), rig});
}

/// The body's rig, or another with the reference pose that the settings ask for.
Rig posed(const RiggedAsset& body, const std::string& pose) {
  RigSpec spec = RigData::of(body.rig).spec;
  if (pose.empty() || pose == spec.pose) return body.rig;
  spec.pose = pose;
  return Rig(body.asset, spec);
}

Settings settings_from(const std::string& file, const std::string& text, Words& notes) {
  Settings stored;
  if (!file.empty()) {
    stored = read_settings(path_from_utf8(file));
    if (asks_for_a_job(path_from_utf8(file))) {
      notes.push_back(file + ": its 'job' section is for the command line, and was passed over");
    }
  }
  return naming_file("settings", [&] { return parse_settings(text, stored); });
}

std::optional<Axis> up_axis(const std::string& word) {
  return word.empty() ? std::nullopt : std::optional(parse_axis(word, "up"));
}

}  // namespace

Body load(const std::string& name, const std::string& skeleton_file, const std::string& rig_path,
          const std::string& rig_text, const std::string& actor, const std::string& up) {
  RigChoice choice{.skeleton_file = path_from_utf8(skeleton_file),
                   .up = up_axis(up),
                   .actor = actor,
                   .option = "rig="};
  if (!rig_text.empty()) return described(NamedAsset(name, choice).asset, rig_path, rig_text);
  choice.rig_file = path_from_utf8(rig_path);
  return std::make_shared<RiggedAsset>(load_character(name, choice));
}

Words actors_of(const RiggedAsset& body) {
  Words names;
  if (std::ranges::count(RigData::of(body.rig).bystanders, true) == 0) return names;
  for (const Actor& actor : split_actors(body.asset)) names.push_back(actor.name);
  return names;
}

Body assemble(const Words& names, const std::vector<int>& parents, const Pose& rest,
              const Motion* motion, const std::string& rig_path, const std::string& rig_text) {
  limits::kNodes.check(names.size());
  Asset asset;
  for (int node = 0; node < std::ssize(names); ++node) {
    asset.skeleton.nodes.push_back({names[node], parents.at(node), rest.at(node)});
  }
  if (motion != nullptr) {
    check_clip(*motion->keys, asset.skeleton);
    asset.clips.push_back(motion->clip());
    asset.takes.push_back({motion->name, true});
  }
  return described(std::move(asset), rig_path, rig_text);
}

std::pair<Skeleton, Motion> fit_positions(std::string array, double fps, const std::string& up) {
  Asset asset = naming_file("positions",
                            [&] { return smpl::read(std::move(array), {}, {.up = up_axis(up)}); });
  Clip& clip = asset.clips.at(0);
  clip.rate = snap_frame_rate(fps);
  return {std::move(asset.skeleton), motion_of(std::move(clip))};
}

std::vector<std::pair<Motion, bool>> motions_of(const Body& body) {
  const Asset& asset = body->asset;
  std::vector<std::pair<Motion, bool>> motions;
  for (const Clip& clip : asset.clips) {
    const std::string name =
        asset.file.path.empty() ? clip.name
                                : telling_name(clip.name, asset.file.path, asset.clips.size() == 1);
    motions.emplace_back(Motion{{body, &clip}, name}, is_rest_pose(RigData::of(body->rig), clip));
  }
  return motions;
}

Words notes_of(const RiggedAsset& body) {
  Words notes = body.asset.warnings;
  std::ranges::copy(body.rig.notes(), std::back_inserter(notes));
  return notes;
}

Outcome retarget(const RiggedAsset& source, const Motion& motion, const RiggedAsset& target,
                 const std::string& settings_file, const std::string& settings_text, int threads) {
  Outcome outcome;
  const Settings settings = settings_from(settings_file, settings_text, outcome.notes);
  const Retargeter retargeter(posed(source, settings.source_pose),
                              posed(target, settings.target_pose), settings);
  Retargeted result = retargeter.retarget(motion.clip(), threads);

  outcome.motion = motion_of(std::move(result.clip));
  outcome.motion.removed_travel = std::move(result.removed_travel);
  if (result.edited_source) outcome.edited_source = motion_of(std::move(*result.edited_source));
  for (const Contact& contact : result.contacts) {
    outcome.contacts.emplace_back(contact.limb, word_for(contact.part), contact.first, contact.last,
                                  contact.height);
  }
  std::ranges::copy(retargeter.notes(), std::back_inserter(outcome.notes));
  std::ranges::move(result.notes, std::back_inserter(outcome.notes));
  Words unused;
  for (const int node : result.unused_joints) {
    unused.push_back(joint_label(source.asset.skeleton, node));
  }
  if (!unused.empty()) {
    outcome.notes.push_back("these joints move but drive nothing: " + list_some(unused));
  }
  outcome.scale = result.scale;
  outcome.speed = result.speed;
  outcome.loops = result.loops;
  return outcome;
}

std::string check(const RiggedAsset& body, const Motion& motion, const RiggedAsset* source,
                  const Motion* source_motion, const Words& limits) {
  measure::Limits chosen;
  for (const std::string& limit : limits) set_limit(chosen, limit);
  const Clip& clip = *motion.keys;
  check_clip(clip, body.asset.skeleton);
  std::optional<measure::Performance> original;
  if (source != nullptr && source_motion != nullptr) {
    check_clip(*source_motion->keys, source->asset.skeleton);
    original.emplace(source->asset, source->rig, *source_motion->keys);
  }
  const measure::Comparison comparison =
      measure::line_up({body.asset, body.rig, clip, motion.removed_travel}, original);
  return check_json({}, {{motion.name, clip.frame_count, clip.rate,
                          assess(comparison, measure::Depth::Skin, chosen)}});
}

Words save(const std::string& path, const RiggedAsset& body, const std::vector<Motion>& motions,
           const Words& inputs, WriteOptions options, bool force) {
  const std::filesystem::path file = path_from_utf8(path);
  InputGuard guard({});
  guard.add(body.asset);
  for (const std::string& input : inputs) guard.add(path_from_utf8(input));
  guard.refuse(file);
  if (!force) check_replaceable(file);
  if (!holds_character(extension_of(file))) {
    options.keep_clips = false;
  } else if (options.meshes) {
    naming_file(path_to_utf8(body.asset.file.path), [&] { check_is_skinned(body.asset); });
  }

  UniqueNames names;
  std::vector<Clip> clips;
  for (const Motion& motion : motions) {
    check_clip(*motion.keys, body.asset.skeleton);
    clips.emplace_back(motion.clip()).name = names.take(motion.name);
  }
  key_alike(clips, body.asset.skeleton);
  return write_character(file, body, clips, options).warnings;
}

}  // namespace understudy::python
