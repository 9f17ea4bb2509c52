// Saved characters: a folder each, with the character's files and an editable rig file.
#pragma once
#include <filesystem>
#include <optional>

#include "understudy/rig.h"
#include "understudy/settings.h"

namespace understudy {

struct SavedCharacter {
  std::string name;
  std::filesystem::path file;
  std::filesystem::path rig_file;
  int joints = 0;
  std::string fault;  ///< Why the entry cannot be used; then only `name` is set.
};

/// Throws Error unless a character may be saved as `name`.
void check_character_name(const std::string& name);

/// Any number of threads and processes may use one library: each call sees a character whole or
/// not at all. Names ignore letter case. All calls throw Error.
class CharacterLibrary {
 public:
  /// The one in $UNDERSTUDY_HOME, or else in the user's data folder.
  CharacterLibrary();
  explicit CharacterLibrary(const std::filesystem::path& home);

  /// Empty where the environment names no home.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::vector<SavedCharacter> list() const;
  [[nodiscard]] SavedCharacter get(const std::string& name) const;
  /// Empty if no such character is saved.
  [[nodiscard]] std::filesystem::path rig_file(const std::string& name) const;

  /// A character's file, and its rig file.
  struct Loaded {
    Asset asset;
    std::filesystem::path rig_file;
    RigSpec spec;
  };
  /// Without `with_rig` the rig file is not read, so that a broken one does no harm.
  [[nodiscard]] Loaded load(const std::string& name, bool with_rig = true) const;

  /// The saved character with this skeleton, the nearest in build if there are several.
  struct Match {
    std::string name;
    bool same_file = false;  ///< It is the very file that was saved.
  };
  [[nodiscard]] std::optional<Match> recognise(const Asset& asset) const;

  /// What of a saved character's rig file holds for `asset`, which must have its skeleton.
  struct Description {
    std::filesystem::path rig_file;
    RigSpec spec;
    bool same_file = false;
  };
  [[nodiscard]] Description description_for(const std::string& name, const Asset& asset) const;

  /// Copies the asset's file with its textures and buffers, and saves the rig.
  /// Returns the names of the side files that could not be kept. Without `pairs`, those of the
  /// character that is replaced stay.
  std::vector<std::string> add(const std::string& name, const Asset& asset, const RigSpec& spec,
                               bool replace, const std::vector<ChainPair>* pairs = nullptr) const;
  /// As `add`, for a new export of a saved character: its rig file stays as it is.
  std::vector<std::string> replace_file(const std::string& name, const Asset& asset) const;
  void remove(const std::string& name) const;
  /// Swaps a character with the one that it has replaced.
  void restore(const std::string& name) const;
  /// The chains of sources that were paired with the character's by hand.
  [[nodiscard]] std::vector<ChainPair> pairs(const std::string& name) const;

 private:
  /// With no `spec`, the rig file of the entry that is replaced is kept.
  std::vector<std::string> store(const std::string& name, const Asset& asset, const RigSpec* spec,
                                 bool replace, const std::vector<ChainPair>* pairs) const;

  std::filesystem::path folder_;
};

}  // namespace understudy
