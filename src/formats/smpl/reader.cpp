#include <algorithm>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/smpl/layouts.h"
#include "formats/smpl/smpl.h"
#include "math/math.h"

namespace understudy::smpl {
namespace {

bool is_shape_alone(const Archive& archive) { return archive.has("betas") && !has_poses(archive); }

}  // namespace

glm::vec3 triple_at(const Array& array, std::size_t first, std::size_t step, std::size_t frame) {
  const glm::dvec3 values(array[first], array[first + step], array[first + (2 * step)]);
  if (glm::all(glm::lessThan(glm::abs(values), glm::dvec3(1e9)))) return values;
  fail(ErrorKind::Malformed,
       "frame {} holds a value that is no ordinary number, such as NaN; cut it out or fill it in",
       frame);
}

void check_frames(std::size_t frames, std::size_t joints) {
  if (frames == 0) fail(ErrorKind::Unusable, "the array has no frames");
  limits::kFrames.check(frames);
  limits::kSamples.check(frames * joints);
}

glm::quat settle_up(Asset& asset, const UpCustom& custom, std::optional<Axis> stated,
                    const glm::vec3& trunk) {
  constexpr float kUpright = 0.8F;  // The cosine of 37 degrees.
  const auto stands_along = [&](Axis axis) { return glm::dot(trunk, to_vector(axis)) > kUpright; };
  const auto shown = std::ranges::find_if(custom.also, stands_along);
  const Axis up = stated.value_or(shown == custom.also.end() ? custom.usual : *shown);
  // A crawl along an axis looks just like a walk that has that axis up.
  for (const Axis other : {Axis::PlusY, Axis::MinusY, Axis::PlusZ}) {
    if (stated || other == up || !stands_along(other)) continue;
    asset.warnings.push_back(fmt::format(
        "{} is up in this layout, so the actor is not upright; if they are, add `up={}`",
        word_for(up), word_for(other)));
  }
  asset.file.up_axis = word_for(up);
  return up == Axis::MinusY ? glm::angleAxis(kPi, kLeft) : arc(to_vector(up), kUp);
}

bool recognises(std::string_view bytes) {
  return bytes.starts_with(kArrayMark) || first_zip_member(bytes).ends_with(".npy");
}

bool holds_shape_alone(std::string_view bytes) {
  try {
    return is_shape_alone(Archive(bytes));
  } catch (const Error&) {
    return false;  // Reading it tells what is wrong.
  }
}

Asset read(std::string bytes, const std::filesystem::path& path, const ReadOptions& options) {
  Asset asset{.file = {.path = path}};
  Clip clip;
  if (bytes.starts_with(kArrayMark)) {
    clip = read_positions(asset, Array(std::move(bytes)), options.up);
  } else if (const Archive archive(bytes); !is_shape_alone(archive)) {
    clip = read_poses(asset, archive, options.up);
  } else {
    fail(ErrorKind::Unusable, "it holds a body's shape and no motion; take the files beside it");
  }
  for (Track& track : clip.tracks) make_continuous(track.rotations);
  clip.name = to_utf8(path_to_utf8(path.stem()));
  asset.takes.push_back({clip.name, true});
  if (options.clips) asset.clips.push_back(std::move(clip));
  return asset;
}

}  // namespace understudy::smpl
