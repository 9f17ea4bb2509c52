// The main job, from files to files: one clip, or a batch of thousands. docs/batches.md describes
// it.
#pragma once
#include <functional>

#include "understudy/check.h"
#include "understudy/joining.h"
#include "understudy/text.h"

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
  /// Called from any thread, by one at a time.
  std::function<void(const Progress&)> on_progress;
  /// Asked from any thread before each file and clip; true ends the job early.
  std::function<bool()> is_cancelled;
};

/// What a job writes beside its clips. One that cannot be written is a failure in the report.
struct Records {
  std::vector<std::filesystem::path> reports;  ///< Each ends in .json or .html.
  bool pictures = false;                       ///< The page gets a picture of each clip.
  Speller speller;                             ///< For the settings that the reports name.
  std::filesystem::path settings;              ///< As write_job_settings.
  std::filesystem::path contacts;
  std::vector<std::filesystem::path> inputs;  ///< Files that the job came from, never replaced.
};

/// One clip of a job that lists its clips, each with settings of its own.
struct ListedClip {
  int source = 0;     ///< Index into the job's sources, which must then all be files.
  std::string actor;  ///< As in RigChoice.
  int take = 0;       ///< Index into the clips of that file, or of that actor.
  std::string name;   ///< In the output, of its file in a folder, and in the contacts file.
  std::string settings = "{}";         ///< JSON, which is laid over the job's.
  std::filesystem::path source_rig;    ///< Empty for the job's.
  FaceChoice face;                     ///< Likewise.
  std::string take_name;               ///< If the take has another, the one of this name is meant.
  std::optional<RigSpec> source_spec;  ///< In place of a rig file. A clip list does not hold it.

  /// Of a joined clip, whose `source` is that of the first.
  std::vector<ListedClip> parts;
  Join join;  ///< Of a part.

  /// One clip at most, which another character plays in the same scene, as `retarget_together` has
  /// it.
  std::vector<ListedClip> beside;
  struct Player {
    std::filesystem::path file;
    std::filesystem::path rig_file;
    std::optional<RigSpec> spec;
  } character;         ///< Of such a clip.
  bool leads = false;  ///< Likewise: it takes the first role.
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
  /// The actors of each source go onto the characters, first onto first, as `retarget_together` has
  /// it.
  bool together = false;
  RigChoice source_rig{.key = "source_rig"};
  RigChoice target_rig{.key = "target_rig"};
  Settings settings;
  std::filesystem::path contacts;  ///< For the clips that it names, in place of the detected ones.
  /// Whether the character's own clips stay. None keeps them but in a file for each clip.
  std::optional<bool> keep_clips;
  bool meshes = true;  ///< As in WriteOptions.
  Execution execution;
  Records records;
  FaceChoice face;               ///< For all the clips.
  ContactSheet edited_contacts;  ///< As if in the contacts file.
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
  std::vector<Touch> touches;
  Floor floor;
  std::vector<std::string> notes;
  measure::Assessment assessment;  ///< Of the joints only.
  std::vector<std::string> unplaced_curves;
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

[[nodiscard]] ContactSheet contacts_of(const JobReport& report);

/// A bad source, clip or character among several is listed in the report, and the rest go on.
/// Throws Error when nothing can be done.
JobReport run_job(const Job& job);

/// Throws what run_job would about the output, for a job whose sources are yet to be made.
void check_output(const Job& job);

/// Whether an output is a folder: it is one, ends in a slash or has no extension.
[[nodiscard]] bool names_folder(const std::filesystem::path& output);

struct Listing {
  std::vector<std::filesystem::path> files;
  std::vector<std::string> notes;  ///< On what was passed over.
  std::vector<Error> failures;  ///< Folders that cannot be read or hold no clips, and dead links.
};

/// The files themselves, and the motion files in and below the folders, in a stable order. A file
/// that is reached twice comes once. Left out of a folder are `output`, if that is a folder below
/// it, and our own results, unless it holds nothing else.
[[nodiscard]] Listing list_inputs(std::span<const std::filesystem::path> named,
                                  const std::filesystem::path& output);

// A settings file with a "job" section holds all that a run needs but its clips, characters and
// output.

/// Lays the file over `job`. Throws Error.
void read_job_settings(const std::filesystem::path& path, Job& job);
/// Rig, pose, skeleton and contacts files are named relative to `path`. Throws Error.
void write_job_settings(const std::filesystem::path& path, const Job& job);
/// Whether the file's "job" section holds anything but defaults. Throws Error.
[[nodiscard]] bool asks_for_a_job(const std::filesystem::path& path);

/// The JSON form of Job::listed_clips. Rig files are named relative to `path`. These throw Error.
[[nodiscard]] std::vector<ListedClip> read_clip_list(const std::filesystem::path& path);
void write_clip_list(const std::filesystem::path& path, const std::vector<ListedClip>& clips);

}  // namespace understudy
