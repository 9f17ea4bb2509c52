// The main job, from files to files.
#pragma once
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "check/figures/assessment.h"
#include "understudy/error.h"
#include "understudy/retargeter.h"
#include "workflow/engines/engines.h"
#include "workflow/loading.h"

namespace understudy {

/// One of several runs that share a batch.
struct Shard {
  int number = 1;  ///< From 1 to `count`.
  int count = 1;

  /// Shards take turns at the files, or at their clips if there are too few files to go round.
  [[nodiscard]] bool reads(int file, int files) const {
    return files < count || file % count == number - 1;
  }
  [[nodiscard]] bool takes(int file, int files, int clip) const {
    return files < count ? (file + clip) % count == number - 1 : reads(file, files);
  }
};

struct Progress {
  double share = 0.0;  ///< Of the work, from 0 to 1.
  int clips = 0;       ///< Done, skipped or failed.
};

/// How a job is run. None of it changes a byte of any clip.
struct Execution {
  int threads = 0;     ///< 0 for one on each core.
  bool force = false;  ///< Redo what is up to date, and replace any file but an input.
  Shard shard;
  std::filesystem::path pictures;  ///< A folder for a picture of each clip, or empty.
  /// Called from any thread, by one at a time.
  std::function<void(const Progress&)> on_progress;
  /// Asked from any thread before each file and clip; true ends the job early.
  std::function<bool()> is_cancelled;
};

/// One clip of a job that lists its clips, each with settings of its own.
struct ListedClip {
  int source = 0;     ///< Index into the job's sources, which must then all be files.
  std::string actor;  ///< As in RigChoice.
  int take = 0;       ///< Index into the clips of that file, or of that actor.
  std::string name;   ///< In the output, of its file in a folder, and in the contacts file.
  std::string settings = "{}";       ///< JSON, which is laid over the job's.
  std::filesystem::path source_rig;  ///< Empty for the job's.
};

struct Job {
  std::vector<std::filesystem::path> sources;  ///< Files or folders.
  std::vector<std::string> clip_names;         ///< None takes every clip that has motion or a pose.
  std::vector<ListedClip> listed_clips;        ///< If there are any, just these.
  std::vector<std::string> characters;         ///< Of several, each gets a folder in the output.
  std::filesystem::path output;  ///< A file for all the clips, or a folder for a file each.
  std::string format;  ///< A folder's file extension; empty for the engine's or the character's.
  Engine engine = Engine::None;  ///< Its part of the settings comes from apply_engine_defaults.
  bool add_root = false;
  RigChoice source_rig{.option = "--source-rig"};
  RigChoice target_rig{.option = "--target-rig"};
  Settings settings;
  std::filesystem::path contacts;  ///< For the clips that it names, in place of the detected ones.
  /// Whether the character's own clips stay. None keeps them but in a file for each clip.
  std::optional<bool> keep_clips;
  bool meshes = true;  ///< As in WriteOptions.
  Execution execution;
};

struct RigSummary {
  std::filesystem::path file;
  BodyPlan plan = BodyPlan::Biped;
  int joints = 0;
  int body_slots = 0;
  int finger_slots = 0;
  PoseOrigin pose = PoseOrigin::Node;
};

struct ClipSummary {
  std::string name;         ///< Unique among a character's clips.
  int source = 0;           ///< Index into the report's sources.
  int character = 0;        ///< Index into its characters.
  std::string output;       ///< A path. As text it takes a fraction of the memory.
  std::string picture;      ///< Likewise, or empty.
  bool up_to_date = false;  ///< An earlier run made it.
  int frames = 0;
  FrameRate rate;
  float scale = 1.0F;
  bool loops = false;
  float speed = 0.0F;  ///< Metres a second.
  std::vector<std::string> unused_joints;
  std::vector<Contact> contacts;
  std::vector<std::string> notes;
  measure::Assessment assessment;  ///< Of the joints only.
};

struct JobReport {
  std::vector<RigSummary> characters;
  std::vector<RigSummary> sources;
  std::vector<ClipSummary> clips;
  /// For an engine that takes the character apart from its clips.
  std::vector<std::filesystem::path> character_files;
  int clips_left_out = 0;  ///< Of the characters' own.
  std::vector<std::string> notes;
  std::vector<std::string> failures;  ///< What was passed over or came out wrong, and why.
  bool cancelled = false;
};

RigSummary summarise(const Asset& asset, const Rig& rig);
ContactSheet contacts_of(const JobReport& report);

/// The files that the job reads, as far as that is known without reading them. Throws Error.
std::vector<std::filesystem::path> inputs_of(const Job& job);

/// A bad source, clip or character among several is listed in the report, and the rest go on.
/// Throws Error when nothing can be done.
JobReport run_job(const Job& job);

}  // namespace understudy
