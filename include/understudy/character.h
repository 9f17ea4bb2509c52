// Characters, as the fronts use them: loaded, made ready for an engine, given clips and saved.
// All of it throws Error.
//
//   const Character walker = load_character("walk.fbx");
//   const Character hero = prepare_character(load_character("hero.glb"), {Engine::Godot});
//   const Clip clip = retarget(walker, walker.asset.clips.at(0), hero).clip;
//   save_character("hero-walk.glb", hero, {clip});
#pragma once
#include <filesystem>
#include <optional>

#include "understudy/engine.h"
#include "understudy/library.h"
#include "understudy/retargeter.h"

namespace understudy {

/// A file's content, with what its skeleton means.
struct Character {
  /// Described automatically.
  explicit Character(Asset content);
  Character(Asset content, Rig described);

  Asset asset;
  Rig rig;
  std::vector<std::string> notes;  ///< What was repaired, guessed or changed, for the user to read.
  Preparation prepared;            ///< Set by prepare_character.
};

/// The user's say in how a file is read and its skeleton described. Empty members are automatic.
struct RigChoice {
  std::filesystem::path rig_file;  ///< Or the name of a saved character with the same skeleton.
  std::optional<RigSpec> spec;     ///< In place of a rig file.
  std::string pose;                ///< As RigSpec::pose.
  std::filesystem::path pose_file;
  std::filesystem::path skeleton_file;  ///< As in ReadOptions.
  bool outside_files = false;           ///< Likewise. No settings file can set it.
  std::optional<Axis> up;               ///< Likewise.
  std::string actor;                    ///< Of a file with several: a name, or a number from 1.
  /// Without one, no saved character is consulted. With one, names stand for its characters, and
  /// the very file that was saved there gets its saved rig file.
  std::optional<CharacterLibrary> library;
  std::string key = "rig";  ///< What notes call `rig_file`.
};

/// `file` is a path, or the name of a saved character if no file has that name.
[[nodiscard]] Character load_character(const std::string& file, const RigChoice& choice = {});
/// The saved character of that name, whatever files there are.
[[nodiscard]] Character load_saved_character(const CharacterLibrary& library,
                                             const std::string& name);
[[nodiscard]] Rig describe_rig(const Asset& asset, const RigChoice& choice);

/// A take of the face, to join to one of the body.
struct FaceChoice {
  std::filesystem::path file;    ///< Empty for none.
  std::optional<double> offset;  ///< As in `with_face`.
};

/// The longest clip with a face in any file, with or without a body. `warnings` gets its reader's.
[[nodiscard]] FaceTake read_face_take(const std::filesystem::path& file,
                                      std::vector<std::string>* warnings = nullptr);

/// The asset itself if it has one body, or if `actor` is empty.
[[nodiscard]] Asset with_actor_alone(Asset asset, const std::string& actor);
/// The clip's own name, or its file's where that is only an exporter's default.
[[nodiscard]] std::string clip_name(const Asset& asset, const Clip& clip);

struct RigSummary {
  std::filesystem::path file;
  BodyPlan plan = BodyPlan::Biped;
  int joints = 0;
  int body_slots = 0;
  int finger_slots = 0;
  PoseOrigin pose = PoseOrigin::Node;
};

[[nodiscard]] RigSummary summarise(const Asset& asset, const Rig& rig);

/// Changes when the character's file, or its rig's corrections, do.
[[nodiscard]] std::string digest_of_character(const Character& character);

/// The character with the root that the engine needs or `add_root` asks for. Its nodes may get new
/// indices, so do this before retargeting.
[[nodiscard]] Character prepare_character(Character character, const Preparation& preparation);

/// The engine's defaults, for a prepared character.
[[nodiscard]] Settings default_settings(const Character& target);

/// Puts a clip of `source` on `target`, with the name, length and tracks that its engine needs. The
/// notes are all that there is to tell. `contacts` take the place of the detected ones.
[[nodiscard]] Retargeted retarget(const Character& source, const Clip& clip,
                                  const Character& target,
                                  const std::optional<Settings>& settings = {},
                                  const ClipContacts* contacts = nullptr, int threads = 1);

struct SaveOptions {
  /// Whether the character's own clips stay. By default they do, in a file that has its meshes.
  std::optional<bool> keep_clips;
  bool meshes = true;                         ///< As in WriteOptions.
  bool force = false;                         ///< Replaces a file of another kind.
  std::vector<std::filesystem::path> inputs;  ///< Like the character's own files, never replaced.
};

/// As write_asset, but any biped can be written as VRM Animation or VMD, and a file for an engine
/// is read back and checked. docs/results.md has the rules.
WriteReport save_character(const std::filesystem::path& path, const Character& character,
                           std::vector<Clip> clips, const SaveOptions& options = {});

/// Writes the whole mapping as a rig file. It never replaces a file that `choice` or the character
/// names, and one that may hold edits only with `force`.
void save_rig_file(const std::filesystem::path& path, const Character& character,
                   const RigChoice& choice, bool force = false);
/// `spec` with copies of its pose files below `folder`, as a rig file may name only those near it.
[[nodiscard]] RigSpec with_pose_files_in(const std::filesystem::path& folder, RigSpec spec);

struct Conversion {
  std::filesystem::path input;
  std::filesystem::path output;
  RigChoice rig;     ///< How it is read, and for VRM Animation and VMD how it is described.
  std::string clip;  ///< Empty takes all.
  bool meshes = true;
  bool force = false;  ///< Replaces a file of another kind.
};

struct ConversionReport {
  int clips = 0;
  std::vector<std::string> notes;
};

/// Writes the input, with its own clips, in the format of the output's extension.
ConversionReport convert(const Conversion& conversion);

}  // namespace understudy
