#include "workflow/review.h"

#include <algorithm>
#include <array>

#include "core/fail.h"
#include "core/files.h"
#include "core/suggest.h"
#include "core/text.h"
#include "retarget/source_survey.h"
#include "rig/rig_data.h"
#include "workflow/outputs.h"

namespace understudy {
namespace {

RiggedAsset load_animated(const std::filesystem::path& file, const RigChoice& choice) {
  Asset asset = read_asset(file, {.outside_files = choice.outside_files,
                                  .skeleton_file = skeleton_for(file, choice.skeleton_file)});
  if (asset.clips.empty()) {
    fail(ErrorKind::Unusable, "{}: has no animation keys, so there is nothing to look at",
         path_to_utf8(file));
  }
  Rig rig = describe_rig(asset, choice);
  return {std::move(asset), std::move(rig)};
}

std::vector<std::string> names_of_clips(const Asset& asset) {
  std::vector<std::string> names;
  names.reserve(asset.clips.size());
  for (const Clip& clip : asset.clips) names.push_back(clip.name);
  return names;
}

/// By its own name, or by the one that retargeting gives it.
const Clip* find_clip(const Asset& asset, const std::string& name) {
  for (const Clip& clip : asset.clips) {
    if (clip.name == name) return &clip;
  }
  for (const Clip& clip : asset.clips) {
    if (telling_name(clip.name, asset.file.path, asset.clips.size() == 1) == name) return &clip;
  }
  return nullptr;
}

/// The clip of that name; without a name, all but rest poses, unless there is nothing else.
std::vector<const Clip*> clips_to_review(const RiggedAsset& file, const std::string& name) {
  if (!name.empty()) {
    if (const Clip* clip = find_clip(file.asset, name)) return {clip};
    fail(ErrorKind::Usage, "{}: there is no clip '{}'; {}", path_to_utf8(file.asset.file.path),
         name, suggest(name, names_of_clips(file.asset)));
  }
  std::vector<const Clip*> clips;
  for (const Clip& clip : file.asset.clips) {
    if (!is_rest_pose(RigData::of(file.rig), clip)) clips.push_back(&clip);
  }
  if (clips.empty()) clips.push_back(&file.asset.clips.front());
  return clips;
}

class ReviewedFiles {
 public:
  explicit ReviewedFiles(const Review& review)
      : review_(review), result_(load_animated(review.result, review.rig)) {
    if (!review.source.empty()) source_ = load_animated(review.source, review.source_rig);
  }

  /// Of a result that was made from many files, those that came from this source.
  [[nodiscard]] std::vector<const Clip*> clips() const {
    std::vector<const Clip*> clips = clips_to_review(result_, review_.clip);
    const auto is_foreign = [&](const Clip* clip) {
      return find_clip(source_->asset, clip->name) == nullptr;
    };
    if (source_ && !std::ranges::all_of(clips, is_foreign)) std::erase_if(clips, is_foreign);
    return clips;
  }

  [[nodiscard]] measure::Comparison compare(const Clip& clip) const {
    std::optional<measure::Performance> source;
    if (source_) source.emplace(source_->asset, source_->rig, source_of(clip));
    return measure::line_up({result_.asset, result_.rig, clip}, source);
  }

 private:
  [[nodiscard]] const Clip& source_of(const Clip& clip) const {
    const Clip* namesake = find_clip(source_->asset, clip.name);
    if (namesake != nullptr && review_.source_clip.empty()) return *namesake;
    const std::vector<const Clip*> offered = clips_to_review(*source_, review_.source_clip);
    if (offered.size() > 1) {
      fail(ErrorKind::Usage, "{}: has no clip '{}'; choose one with --source-clip: {}",
           path_to_utf8(review_.source), clip.name, list_some(names_of_clips(source_->asset)));
    }
    if (clips().size() > 1) {
      fail(ErrorKind::Usage, "{}: has several clips; choose the source's result with --clip: {}",
           path_to_utf8(review_.result), list_some(names_of_clips(result_.asset)));
    }
    return *offered.front();
  }

  const Review& review_;
  RiggedAsset result_;
  std::optional<RiggedAsset> source_;
};

}  // namespace

std::vector<CheckedClip> check_clips(const Review& review, const measure::Limits& limits) {
  const ReviewedFiles files(review);
  std::vector<CheckedClip> checked;
  for (const Clip* clip : files.clips()) {
    checked.push_back({clip->name, clip->frame_count, clip->rate,
                       assess(files.compare(*clip), measure::Depth::Skin, limits)});
  }
  return checked;
}

std::string write_preview(const Review& review, const preview::SheetOptions& options,
                          const std::filesystem::path& output) {
  if (lower_case(path_to_utf8(output.extension())) != ".png") {
    fail(ErrorKind::Usage, "{}: a preview is a PNG, so its name must end in .png",
         path_to_utf8(output));
  }
  refuse_overwriting(output, std::array{review.result, review.source});
  const ReviewedFiles files(review);
  const Clip& clip = *std::ranges::max(files.clips(), {}, &Clip::seconds);
  write_file(output, preview::draw_sheet(files.compare(clip), options).to_png());
  return clip.name;
}

}  // namespace understudy
