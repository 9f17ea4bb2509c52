// From what the user names to an asset and its rig.
#pragma once
#include <filesystem>
#include <optional>
#include <string>

#include "rig/actors.h"
#include "understudy/rig.h"

namespace understudy {

/// The user's say in how a file is read and its skeleton described. Empty members are automatic.
struct RigChoice {
  std::filesystem::path rig_file;  ///< Or the name of a saved character with the same skeleton.
  std::string pose;                ///< As RigSpec::pose.
  std::filesystem::path pose_file;
  std::filesystem::path skeleton_file;  ///< As in ReadOptions.
  bool outside_files = false;  ///< As ReadOptions::outside_files. No settings file can set it.
  std::optional<Axis> up;      ///< As in ReadOptions.
  std::string actor;           ///< Of a file with several: a name, or a number from 1.
  /// How the front spells `rig_file`, for the note on a saved look-alike. Empty gives no note.
  std::string option = "--rig";
};

/// A file of that name goes before a saved character, and a saved name has no dot and no folder.
bool names_saved_character(const std::string& text);

/// `skeleton_file`, unless that is a .pmx file for an .amc file, or an .asf file for a .vmd file.
/// So one flag can serve a mixed folder, or a result and its source.
std::filesystem::path skeleton_for(const std::filesystem::path& file,
                                   const std::filesystem::path& skeleton_file);

/// As the choice has it read.
Asset read_chosen(const std::filesystem::path& file, const RigChoice& choice);

/// The actors of `asset`, or the asset itself, without a name, if it has one body. A take of
/// several gets each one's name added, after `stem` if its own is an exporter's default.
std::vector<Actor> cast_of(Asset asset, const std::string& stem);

/// The asset itself if it has one body, or if `actor` is empty. Throws Error.
Asset with_actor_alone(Asset asset, const std::string& actor);

struct RiggedAsset {
  Asset asset;
  Rig rig;
};

/// With no rig file in `choice`, a saved character's is used only for the very file that was saved,
/// so that a result does not depend on what else the machine has. Throws Error.
Rig describe_rig(const Asset& asset, const RigChoice& choice);

/// A file or a saved character that has been read, and may or may not have a body.
class NamedAsset {
 public:
  NamedAsset(const std::string& name, const RigChoice& choice);
  /// Throws Error.
  [[nodiscard]] Rig rig() const;

  Asset asset;

 private:
  RigChoice choice_;
  std::optional<RigSpec> saved_spec_;
};

/// `file` is a path, or the name of a saved character. Throws Error.
RiggedAsset load_character(const std::string& file, const RigChoice& choice);
/// The saved character of that name, even if a file has the name too. Throws Error.
RiggedAsset load_saved_character(const std::string& name);

}  // namespace understudy
