#include "formats/clips_to_write.h"

#include <algorithm>

#include "core/clip_check.h"

namespace understudy {

ClipsToWrite::ClipsToWrite(const WriteRequest& request, WriteReport& report)
    : with_curves_(request.options.meshes) {
  const Asset& character = request.character;
  if (!request.options.keep_clips) {
    report.clips_left_out =
        static_cast<int>(std::ranges::count(character.takes, true, &Take::has_keys));
  } else if (character.clips.empty() && character.document) {
    own_read_again_ = character.document->read({.meshes = false}).clips;
  } else {
    own_ = character.clips;
  }
  for (const Clip* own : all()) check_clip(*own, character.skeleton);
  given_ = request.clips;
}

std::vector<const Clip*> ClipsToWrite::all() const {
  std::vector<const Clip*> clips;
  for (const std::span<const Clip> group : {own_, std::span(own_read_again_), given_}) {
    for (const Clip& clip : group) clips.push_back(&clip);
  }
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
  return with_curves_ ? std::span(clip.curves) : std::span<const Curve>();
}

}  // namespace understudy
