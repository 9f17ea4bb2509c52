#include "workflow/batch/destination.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "formats/common/side_files.h"
#include "workflow/digest.h"
#include "workflow/engines/engines.h"
#include "workflow/loading.h"
#include "workflow/outputs.h"

namespace understudy {
namespace fs = std::filesystem;

namespace {

Character load_for(const Job& job, const std::string& name) {
  RigChoice choice = job.target_rig;
  choice.pose = job.settings.target_pose;
  Character character =
      prepare_character(load_character(name, choice),
                        {job.engine, job.add_root, stated_extension(job.output, job.format)});
  if (job.meshes) check_is_skinned(character.asset, character.prepared.extension);
  return character;
}

}  // namespace

Destination::Destination(const Job& job, const std::string& character, std::string name)
    : job_(job), name_(std::move(name)), character_(load_for(job, character)) {
  const std::optional<CharacterLibrary>& library = job.target_rig.library;
  const bool is_saved = library && names_saved_character(character);
  if (is_saved && job.target_rig.rig_file.empty()) saved_pairs_ = library->pairs(character);
  if (!names_folder(job.output)) return;
  folder_ = job.characters.size() > 1 ? job.output / path_from_utf8(name_) : job.output;
  const fs::path& file = character_.asset.file.path;
  ingredients_ = {.character = {is_saved ? Digest().add(lower_case(character)).text()
                                         : digest_of_place(file, folder_),
                                digest_of_file(file)},
                  .skeleton = &character_.asset.skeleton};
  digest_ = digest_of_all();
}

Settings Destination::settings_for(const Rig& source, Settings settings) const {
  for (const ChainPair& pair : saved_pairs_) {
    const bool fits = character_.rig.mapping().chain(pair.target) != nullptr &&
                      (pair.source.empty() || source.mapping().chain(pair.source) != nullptr);
    if (fits &&
        find_named(settings.chains, pair.target, &ChainPair::target) == settings.chains.end()) {
      settings.chains.push_back(pair);
    }
  }
  settings.target_pose = job_.settings.target_pose;
  settings.rename.clear();  // The job names its clips before they are solved.
  return fitted_settings(job_.engine, character_.rig, std::move(settings));
}

std::string Destination::digest_of_all() const {
  const Asset& asset = character_.asset;
  Digest digest;
  digest.add(digest_of_program(), ingredients_.character.content,
             digest_of_rig(asset, character_.rig), job_.engine, job_.add_root,
             job_.keep_clips.value_or(false), job_.keep_clips.has_value(), job_.meshes);
  for (const SideFile& file : side_files(asset)) digest.add(digest_of_file(file.found));
  return digest.text();
}

fs::path Destination::file_of_clip(const std::string& clip) const {
  return folder_ /
         path_from_utf8(clip_file_name(job_.engine, name_, clip) + character_.prepared.extension);
}

fs::path Destination::file_of_character() const {
  if (folder_.empty() || !splits_character(job_.engine) || !job_.meshes) return {};
  return folder_ /
         path_from_utf8(character_file_name(job_.engine, name_) + character_.prepared.extension);
}

Delivery Destination::write_clips(const fs::path& path, std::vector<Clip> clips) const {
  if (file_of_character().empty()) {
    return deliver(path, character_, std::move(clips),
                   {job_.keep_clips.value_or(false), job_.meshes});
  }
  Delivery delivery =
      deliver(path, character_, std::move(clips), {.keep_clips = false, .meshes = false});
  // The character's own clips go with the character.
  delivery.report.clips_left_out = 0;
  return delivery;
}

Delivery Destination::write_character_alone(const fs::path& path) const {
  return deliver(path, character_, {}, {.keep_clips = job_.keep_clips.value_or(true)});
}

}  // namespace understudy
