// A source file, read and described, with the clips that a job takes from it.
#pragma once
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "understudy/job.h"

namespace understudy {

struct Performer {
  Asset asset;  ///< Without its clips and its document.
  Rig rig;
  std::string digest;  ///< Of the rig.
};

/// Another character in a clip's scene.
struct ScenePartner {
  Retargeter retargeter;
  Clip clip;
  std::string name;  ///< In the contacts.
  bool leads = false;
  std::string digest;
};

struct SourceClip {
  Clip clip;           ///< Under the name that it gets inside the output.
  std::string take;    ///< Its name in the source.
  int take_index = 0;  ///< Among the file's clips; the same for all its actors.
  std::shared_ptr<const Performer> performer;
  Settings settings;
  std::string name;         ///< Unique in the job: in a folder, that of its file.
  std::string listed_name;  ///< In the job's list of clips, if it has one.
  /// The others only hold their names, so that `clip` and `actor` give a clip the name that it has
  /// without them.
  bool is_wanted = true;
  std::shared_ptr<const ScenePartner> partner;
};

struct Source {
  std::vector<SourceClip> picks;
  std::vector<std::string> offered;  ///< All the names that `clip` could choose its clips by.
  std::vector<std::string> notes;
};

/// A take that has only an exporter's default name is called `stem`. A .vmd file is played on the
/// PMX file `model`, if there is one and the job names no other. Throws Error.
Source read_source(const Job& job, const std::filesystem::path& file, const std::string& stem,
                   const std::filesystem::path& model);

class Destination;

/// The same for a job that lists its clips: those of its source `index`. Joined ones are made on
/// the destination's character.
Source read_listed_source(const Job& job, int index, const std::filesystem::path& model,
                          const Destination& destination, const ContactSheet& contacts);

// The steps that those two share.
Asset read_motion(const Job& job, const std::filesystem::path& file,
                  const std::filesystem::path& model);
/// Leaves `asset` its clips alone, which help to describe it.
std::shared_ptr<const Performer> describe_performer(Asset& asset, RigChoice choice,
                                                    const Settings& settings, Source& source);
void join_face(const FaceChoice& face, SourceClip& pick, Source& source);

}  // namespace understudy
