#pragma once
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "workflow/batch/job.h"
#include "workflow/batch/stamps.h"
#include "workflow/retargeter_cache.h"

namespace understudy {

struct Delivery {
  WriteReport report;
  std::vector<std::string> faults;  ///< What reading the file back has found.
};

/// One character of a job, ready to take clips, and where its files go. Threads may share it.
class Destination {
 public:
  /// `name` stands for the character in the names of files and folders. Throws Error.
  Destination(const Job& job, const std::string& character, std::string name);

  [[nodiscard]] const RiggedAsset& character() const { return character_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  /// The settings that a clip of `source` gets on this character.
  [[nodiscard]] Settings settings_for(const Rig& source, Settings settings) const;
  RetargeterCache& retargeters() { return retargeters_; }

  /// The rest is for a job whose output is a folder, but for write_clips.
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
  /// Once `file` is in its place, and has clips of that rate at most.
  void add_import_settings(const std::filesystem::path& file, FrameRate rate,
                           Delivery& delivery) const;

 private:
  [[nodiscard]] Delivery deliver(const std::filesystem::path& path, std::vector<Clip> clips,
                                 WriteOptions options) const;
  [[nodiscard]] std::string digest_of_all() const;

  const Job& job_;
  std::string name_;
  std::vector<std::string> notes_;
  RiggedAsset character_;
  std::vector<ChainPair> saved_pairs_;
  RetargeterCache retargeters_;
  std::string extension_;
  std::filesystem::path folder_;
  Ingredients ingredients_;
  std::string digest_;
};

}  // namespace understudy
