#include "workflow/batch/destination.h"

#include <algorithm>

#include "base/fail.h"
#include "base/names.h"
#include "formats/common/side_files.h"
#include "formats/io/files.h"
#include "formats/mmd/mmd.h"
#include "workflow/digest.h"
#include "workflow/engines/godot.h"
#include "workflow/engines/prepared_character.h"
#include "workflow/engines/read_back.h"
#include "workflow/library/library.h"
#include "workflow/outputs.h"
#include "workflow/writing.h"

namespace understudy {
namespace fs = std::filesystem;

Destination::Destination(const Job& job, const std::string& character, std::string name)
    : job_(job),
      name_(std::move(name)),
      character_(prepare_character(job, character, notes_)),
      retargeters_(character_.rig),
      extension_(extension_for(job, character_.asset)) {
  std::ranges::move(engine_notes(job.engine, character_.rig), std::back_inserter(notes_));
  const bool is_saved = names_saved_character(character);
  if (is_saved && job.target_rig.rig_file.empty())
    saved_pairs_ = CharacterLibrary().pairs(character);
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
  return settings_for_character(job_, std::move(settings), character_.rig);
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
  return folder_ / path_from_utf8(clip_file_name(job_.engine, name_, clip) + extension_);
}

fs::path Destination::file_of_character() const {
  if (folder_.empty() || !splits_character(job_.engine) || !job_.meshes) return {};
  return folder_ / path_from_utf8(character_file_name(job_.engine, name_) + extension_);
}

Delivery Destination::write_clips(const fs::path& path, std::vector<Clip> clips) const {
  if (file_of_character().empty()) {
    const bool usually = folder_.empty() && holds_character(extension_);
    return deliver(path, std::move(clips), {job_.keep_clips.value_or(usually), job_.meshes});
  }
  Delivery delivery = deliver(path, std::move(clips), {.keep_clips = false, .meshes = false});
  // The character's own clips go with the character.
  delivery.report.clips_left_out = 0;
  return delivery;
}

Delivery Destination::write_character_alone(const fs::path& path) const {
  return deliver(path, {}, {.keep_clips = job_.keep_clips.value_or(true)});
}

void Destination::add_import_settings(const fs::path& file, FrameRate rate,
                                      Delivery& delivery) const {
  if (job_.engine != Engine::Godot) return;
  std::string advice = godot::write_import_settings(file, rate);
  if (!advice.empty()) delivery.report.warnings.push_back(std::move(advice));
}

Delivery Destination::deliver(const fs::path& path, std::vector<Clip> clips,
                              WriteOptions options) const {
  options.unscaled_armature = job_.engine == Engine::Blender;
  if (job_.engine == Engine::Godot) {
    godot::keep_names_apart(clips,
                            options.keep_clips ? character_.asset.takes : std::vector<Take>());
  }
  Delivery delivery{write_character(path, character_, clips, options)};
  if (job_.engine == Engine::None) return delivery;
  if (mmd::drives_bones(character_.asset)) {
    for (Clip& clip : clips) clip = mmd::with_driven_bones(character_.asset, clip);
  }
  for (const std::string& fault : read_back(path, character_.rig, std::move(clips))) {
    delivery.faults.push_back(fmt::format(
        "{}: was written, but does not read back as it should: {}", path_to_utf8(path), fault));
  }
  return delivery;
}

}  // namespace understudy
