#include <algorithm>
#include <functional>

#include "base/fail.h"
#include "base/text.h"
#include "retarget/provenance.h"
#include "understudy/preview.h"
#include "understudy/retargeter.h"
#include "workflow/batch/stamps.h"
#include "workflow/loading.h"
#include "workflow/outputs.h"
#include "workflow/overwriting.h"

namespace understudy {
namespace {

/// A clip with its body.
struct Played {
  const Character* body = nullptr;
  const Clip* clip = nullptr;

  [[nodiscard]] const std::string& name() const { return clip->name; }
  /// The name that retargeting gives it.
  [[nodiscard]] std::string result_name() const { return clip_name(body->asset, *clip); }
  [[nodiscard]] std::optional<Provenance> provenance() const {
    return parse_provenance(clip->provenance);
  }
};

using Playlist = std::vector<Played>;

std::vector<std::string> names_in(const Playlist& clips) {
  std::vector<std::string> names(clips.size());
  std::ranges::transform(clips, names.begin(), &Played::name);
  return names;
}

/// Those that pass the test, or all if none does.
template <typename Test>
Playlist preferring(Playlist clips, const Test& test) {
  if (std::ranges::any_of(clips, test)) std::erase_if(clips, std::not_fn(test));
  return clips;
}

class AnimatedFile {
 public:
  /// With `splits`, each actor in it is a body of its own.
  AnimatedFile(const std::filesystem::path& file, const RigChoice& choice, bool splits)
      : path_(path_to_utf8(file)) {
    Asset asset = with_actor_alone(read_chosen(file, choice), choice.actor);
    if (asset.clips.empty()) {
      fail(ErrorKind::Unusable, "{}: has no animation keys, so there is nothing to look at", path_);
    }
    std::string& provenance = asset.clips.front().provenance;
    if (provenance.empty()) provenance = stamped_provenance(file).value_or("");
    const auto add = [&](Asset body) {
      Rig rig = describe_rig(body, choice);
      bodies_.emplace_back(std::move(body), std::move(rig));
    };
    if (splits) {
      for (Actor& actor : cast_of(std::move(asset), to_utf8(path_to_utf8(file.stem()))))
        add(std::move(actor.asset));
    } else {
      add(std::move(asset));
    }
  }

  [[nodiscard]] Playlist all() const {
    Playlist clips;
    for (const Character& body : bodies_) {
      for (const Clip& clip : body.asset.clips) clips.push_back({&body, &clip});
    }
    return clips;
  }

  [[nodiscard]] std::optional<Played> find(const std::string& name) const {
    const Playlist clips = all();
    auto found = find_named(clips, name, &Played::name);
    if (found == clips.end()) found = find_named(clips, name, &Played::result_name);
    return found == clips.end() ? std::nullopt : std::optional(*found);
  }

  /// The clip of that name; without a name, all but rest poses, unless there is nothing else.
  [[nodiscard]] Playlist choose(const std::string& name) const {
    if (!name.empty()) {
      if (const auto clip = find(name)) return {*clip};
      fail(ErrorKind::Usage, "{}: there is no clip '{}'; {}", path_, name,
           suggest(name, names_in(all())));
    }
    const auto moves = [](const Played& one) { return !one.body->rig.is_rest_pose(*one.clip); };
    Playlist clips = preferring(all(), moves);
    if (clips.empty()) fail(ErrorKind::Unusable, "{}: none of its bodies moves", path_);
    if (!moves(clips.front())) clips.resize(1);
    return clips;
  }

  void guard(InputGuard& inputs) const {
    for (const Character& body : bodies_) inputs.add(body.asset);
  }

 private:
  std::string path_;
  std::vector<Character> bodies_;
};

class ReviewedFiles {
 public:
  explicit ReviewedFiles(const Review& review)
      : review_(review), result_(review.result, review.rig, false) {
    if (!review.source.empty()) source_.emplace(review.source, review.source_rig, true);
    clips_ = result_.choose(review.clip);
    // A result also holds the character's own clips, and may have been made from many files.
    if (source_)
      clips_ = preferring(clips_, [&](const Played& one) { return origin_of(one).has_value(); });
    clips_ = preferring(clips_, [](const Played& one) { return one.provenance().has_value(); });
    if (source_ && !origin_of(clips_.front())) {
      clips_ = preferring(clips_,
                          [&](const Played& one) { return source_->find(one.name()).has_value(); });
    }
  }

  [[nodiscard]] const Playlist& clips() const { return clips_; }

  void refuse_as_output(const std::filesystem::path& output) const {
    InputGuard inputs({});
    result_.guard(inputs);
    if (source_) source_->guard(inputs);
    inputs.refuse(output);
  }

  /// Returns `look(result, source)`, whose arguments live no longer.
  template <typename Look>
  auto compare(const Played& result, const Look& look) const {
    const Character& body = *result.body;
    if (!source_) return look({body.asset, body.rig, *result.clip}, {});
    const Played source = source_of(result);
    const Retargeted edited = replay(source, result);
    const Clip& original = edited.edited_source ? *edited.edited_source : *source.clip;
    return look(playback_of(body.asset, body.rig, *result.clip, edited),
                Playback{source.body->asset, source.body->rig, original});
  }

 private:
  /// The source's clip that the result says it was made from.
  [[nodiscard]] std::optional<Played> origin_of(const Played& result) const {
    const std::optional<Provenance> provenance = result.provenance();
    if (!provenance || !source_) return std::nullopt;
    Playlist clips = source_->choose(review_.source_clip);
    std::erase_if(
        clips, [&](const Played& one) { return fingerprint_of(*one.clip) != provenance->source; });
    clips =
        preferring(clips, [&](const Played& one) { return one.result_name() == result.name(); });
    return clips.empty() ? std::nullopt : std::optional(clips.front());
  }

  [[nodiscard]] Played source_of(const Played& result) const {
    if (const auto origin = origin_of(result)) return *origin;
    const AnimatedFile& file = source_.value();
    const auto namesake = file.find(result.name());
    if (namesake && review_.source_clip.empty()) return *namesake;
    const Playlist offered = file.choose(review_.source_clip);
    if (offered.size() > 1) {
      fail(ErrorKind::Usage, "{}: has no clip '{}'; choose one with `source_clip`: {}",
           path_to_utf8(review_.source), result.name(), list_some(names_in(file.all())));
    }
    if (clips_.size() > 1) {
      fail(ErrorKind::Usage, "{}: has several clips; choose the source's result with `clip`: {}",
           path_to_utf8(review_.result), list_some(names_in(result_.all())));
    }
    return offered.front();
  }

  /// The source as it was cut, timed and mirrored, and the travel that was taken out; or nothing.
  [[nodiscard]] Retargeted replay(const Played& source, const Played& result) const {
    const bool is_stated = has_edits(review_.edits);
    const Settings edits =
        is_stated ? review_.edits : result.provenance().value_or(Provenance()).edits;
    if (!has_edits(edits)) return {};
    try {
      Retargeted again =
          Retargeter(source.body->rig, result.body->rig, edits).retarget(*source.clip);
      const Clip& clip = *result.clip;
      if (again.clip.frame_count != clip.frame_count) again.removed_travel.clear();
      // A result that has been cut since is lined up with the whole source.
      const bool fits =
          std::abs(again.clip.seconds() - clip.seconds()) < 1.5 * clip.rate.seconds_at(1);
      return fits || is_stated ? again : Retargeted();
    } catch (const Error&) {
      if (is_stated || origin_of(result)) throw;
      return {};  // The edits were those of another clip.
    }
  }

  const Review& review_;
  AnimatedFile result_;
  std::optional<AnimatedFile> source_;
  Playlist clips_;
};

}  // namespace

std::vector<CheckedClip> check_clips(const Review& review, const measure::Limits& limits) {
  const ReviewedFiles files(review);
  const auto measure = [&](const Playback& result, const std::optional<Playback>& source) {
    return check_motion(result, source, {.limits = limits});
  };
  std::vector<CheckedClip> checked;
  for (const Played& one : files.clips()) {
    checked.push_back(
        {one.name(), one.clip->frame_count, one.clip->rate, files.compare(one, measure)});
  }
  return checked;
}

std::string write_preview(const Review& review, const PreviewOptions& options,
                          const std::filesystem::path& output, bool force) {
  if (!has_extension(output, ".png")) {
    fail(ErrorKind::Usage, "{}: a preview is a PNG, so its name must end in .png",
         path_to_utf8(output));
  }
  const ReviewedFiles files(review);
  files.refuse_as_output(output);
  if (!force) check_replaceable(output);
  const Played longest =
      std::ranges::max(files.clips(), {}, [](const Played& one) { return one.clip->seconds(); });
  write_file(output, files.compare(longest, [&](const Playback& result,
                                                const std::optional<Playback>& source) {
    return draw_preview(result, source, options);
  }));
  return longest.name();
}

}  // namespace understudy
