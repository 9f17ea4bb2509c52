// The way from a character with its clips to a file, for save_character and for jobs.
#pragma once

#include "understudy/character.h"

namespace understudy {

struct Delivery {
  WriteReport report;
  std::vector<std::string> faults;  ///< What reading the file back has found.
};

/// Throws Error if a file of that extension would hold a mesh that is bound to nothing.
void check_is_skinned(const Asset& character, const std::string& extension);

/// Writes the file as the character's engine needs it, and then reads it back. Throws Error.
Delivery deliver(const std::filesystem::path& path, const Character& character,
                 std::vector<Clip> clips, WriteOptions options);

/// Once `file` is in its place, and has clips of that rate at most.
void add_import_settings(Engine engine, const std::filesystem::path& file, FrameRate rate,
                         Delivery& delivery);

/// Both of those, for a file that holds all the clips.
Delivery deliver_together(const std::filesystem::path& path, const Character& character,
                          std::vector<Clip> clips, const SaveOptions& options);

}  // namespace understudy
