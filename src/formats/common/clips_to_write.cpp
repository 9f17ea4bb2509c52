#include "formats/common/clips_to_write.h"

#include <algorithm>

#include "base/text.h"

namespace understudy {

bool keeps_take(const WriteRequest& request, const Take& own, WriteReport& report) {
  if (!own.has_keys) return false;
  if (!request.options.keep_clips) {
    ++report.clips_left_out;
    return false;
  }
  if (own.name.empty() || find_named(request.clips, own.name, &Clip::name) == request.clips.end()) {
    return true;
  }
  report.warnings.push_back("a new clip takes the place of its own '" + own.name + "'");
  return false;
}

ClipsToWrite::ClipsToWrite(const WriteRequest& request, WriteReport& report)
    : given_(request.clips), has_meshes_(request.options.meshes) {
  const Asset& character = request.character;
  if (!request.options.keep_clips) {
    for (const Take& take : character.takes) keeps_take(request, take, report);
    return;
  }
  if (character.clips.empty() && character.document) {
    read_again_ = std::make_shared<Asset>(character.document->read({.meshes = false}));
  }
  for (const Clip& own : (read_again_ ? *read_again_ : character).clips) {
    if (!keeps_take(request, {own.name, true}, report)) continue;
    check_clip(own, character.skeleton);
    own_.push_back(&own);
  }
}

std::vector<const Clip*> ClipsToWrite::all() const {
  std::vector<const Clip*> clips;
  clips.reserve(given_.size() + own_.size());
  for (const Clip& clip : given_) clips.push_back(&clip);
  clips.insert(clips.end(), own_.begin(), own_.end());
  return clips;
}

Track ClipsToWrite::track(const Clip& clip, std::size_t node) const {
  Track track = clip.tracks[node];
  if (rescales_.empty()) return track;
  for (glm::vec3& value : track.translations) value *= rescales_[node].translation_factor;
  for (glm::vec3& value : track.scales) value /= rescales_[node].scale_divisor;
  return track;
}

std::span<const Curve> ClipsToWrite::curves(const Clip& clip) const {
  return has_meshes_ ? std::span(clip.curves) : std::span<const Curve>();
}

}  // namespace understudy
