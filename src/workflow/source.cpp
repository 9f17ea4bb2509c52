#include "workflow/source.h"

#include <algorithm>

#include "core/fail.h"
#include "core/files.h"
#include "retarget/clip_edits.h"
#include "retarget/source_survey.h"
#include "rig/rig_data.h"
#include "workflow/digest.h"
#include "workflow/outputs.h"

namespace understudy {
namespace {

void pick_clips(const Job& job, const std::string& stem, Source& source) {
  const bool is_alone = source.asset.clips.size() == 1;
  const bool takes_all = job.clip_names.empty();
  for (Clip& clip : source.asset.clips) {
    const std::string name = says_nothing(clip.name, is_alone) ? stem : clip.name;
    const std::vector<std::string> aliases{
        name, clip.name, telling_name(clip.name, source.asset.file.path, is_alone)};
    source.offered.insert(source.offered.end(), aliases.begin(), aliases.end());
    const bool is_named = std::ranges::find_first_of(aliases, job.clip_names) != aliases.end();
    if (!is_named && is_rest_pose(RigData::of(source.rig), clip)) {
      if (!takes_all) continue;
      source.notes.push_back(
          fmt::format("take '{}' is only the rest pose, and was skipped", clip.name));
      continue;
    }
    clip.name = engine_name(job.engine, renamed(name, job.settings));
    source.picks.push_back({.clip = std::move(clip), .is_wanted = takes_all || is_named});
  }
  source.asset.clips.clear();
  if (!takes_all) return;
  for (const Take& take : source.asset.takes) {
    if (take.has_keys) continue;
    source.notes.push_back(fmt::format("take '{}' is empty, and was skipped", take.name));
  }
  if (source.picks.empty()) {
    fail(ErrorKind::Unusable, "{}: holds only its rest pose; use --clip '{}' to take that anyway",
         path_to_utf8(source.asset.file.path), source.offered.back());
  }
}

}  // namespace

Source read_source(const Job& job, const std::filesystem::path& file, const std::string& stem,
                   const std::filesystem::path& model) {
  ReadOptions options{.outside_files = job.source_rig.outside_files,
                      .skeleton_file = skeleton_for(file, job.source_rig.skeleton_file)};
  if (options.skeleton_file.empty() && has_extension(file, ".vmd")) options.skeleton_file = model;
  Asset asset = read_asset(file, options);
  if (asset.clips.empty() && !asset.skeleton.nodes.empty()) {
    fail(ErrorKind::Unusable,
         "{}: has no animation keys; export it with its animation baked, or, if it is the "
         "character, name it after --to",
         path_to_utf8(file));
  }
  RigChoice choice = job.source_rig;
  choice.pose = job.settings.source_pose;
  const Rig rig = describe_rig(asset, choice);
  asset.document.reset();
  Source source{.asset = std::move(asset), .rig = rig};
  source.digest = digest_of_rig(source.asset, rig);
  pick_clips(job, stem, source);
  std::ranges::copy(source.asset.warnings, std::back_inserter(source.notes));
  std::ranges::copy(rig.notes(), std::back_inserter(source.notes));
  return source;
}

}  // namespace understudy
