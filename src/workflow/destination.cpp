#include "workflow/destination.h"

#include <algorithm>

#include "core/fail.h"
#include "core/files.h"
#include "formats/mmd/mmd.h"
#include "formats/side_files.h"
#include "retarget/settings_json.h"
#include "workflow/digest.h"
#include "workflow/outputs.h"
#include "workflow/prepared_character.h"
#include "workflow/read_back.h"
#include "workflow/writing.h"

namespace understudy {
namespace fs = std::filesystem;

Destination::Destination(const Job& job, const std::string& character, std::string name)
    : job_(job),
      name_(std::move(name)),
      character_(prepare_character(job, character, notes_)),
      settings_(settings_for_character(job, job.settings, character_.rig)),
      retargeters_(character_.rig, settings_),
      extension_(stated_extension(job.output, job.format)) {
  std::ranges::move(engine_notes(job.engine, character_.rig), std::back_inserter(notes_));
  if (!names_folder(job.output)) return;
  if (extension_.empty()) extension_ = engine_extension(job.engine, character_.asset.file.format);
  folder_ = job.characters.size() > 1 ? job.output / path_from_utf8(name_) : job.output;
  digest_ = digest_of_all();
}

std::string Destination::digest_of_all() const {
  const Asset& asset = character_.asset;
  Digest digest;
  digest.add(digest_of_program(), digest_of_file(asset.file.path),
             digest_of_rig(asset, character_.rig), settings_text(settings_), job_.engine,
             job_.add_root, job_.keep_clips.value_or(false), job_.keep_clips.has_value(),
             job_.meshes);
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
    return deliver(path, std::move(clips),
                   {job_.keep_clips.value_or(folder_.empty()), job_.meshes});
  }
  Delivery delivery = deliver(path, std::move(clips), {.keep_clips = false, .meshes = false});
  // The character's own clips go with the character.
  delivery.report.clips_left_out = 0;
  return delivery;
}

Delivery Destination::write_character_alone() const {
  return deliver(file_of_character(), {}, {.keep_clips = job_.keep_clips.value_or(true)});
}

Delivery Destination::deliver(const fs::path& path, std::vector<Clip> clips,
                              const WriteOptions& options) const {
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
