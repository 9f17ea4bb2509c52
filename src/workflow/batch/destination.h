#pragma once
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "understudy/job.h"
#include "workflow/batch/stamps.h"
#include "workflow/writing.h"

namespace understudy {

/// One character of a job, ready to take clips, and where its files go. Threads may share it.
class Destination {
 public:
  /// `name` stands for the character in the names of files and folders. Throws Error.
  Destination(const Job& job, const std::string& character, std::string name);

  [[nodiscard]] const Character& character() const { return character_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  /// The settings that a clip of `source` gets on this character.
  [[nodiscard]] Settings settings_for(const Rig& source, Settings settings) const;

  /// The rest is for a job whose output is a folder.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// With the character alone.
  [[nodiscard]] const Ingredients& ingredients() const { return ingredients_; }
  /// Of the program, the character, its rig and the job's options.
  [[nodiscard]] const std::string& digest() const { return digest_; }
  [[nodiscard]] std::filesystem::path file_of_clip(const std::string& clip) const;
  /// Empty unless the engine takes the character apart from its clips.
  [[nodiscard]] std::filesystem::path file_of_character() const;

  /// For an engine, these read the file back too. They throw Error.
  [[nodiscard]] Delivery write_clips(const std::filesystem::path& path,
                                     std::vector<Clip> clips) const;
  [[nodiscard]] Delivery write_character_alone(const std::filesystem::path& path) const;

 private:
  [[nodiscard]] std::string digest_of_all() const;

  const Job& job_;
  std::string name_;
  Character character_;
  std::vector<ChainPair> saved_pairs_;
  std::filesystem::path folder_;
  Ingredients ingredients_;
  std::string digest_;
};

}  // namespace understudy
