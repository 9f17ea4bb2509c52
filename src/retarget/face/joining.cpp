// Joins a take of the face to one of the body.
#include <algorithm>

#include "base/fail.h"
#include "retarget/face/clip_face.h"

namespace understudy {
namespace {

/// A take that starts before this has no timecode, only a time line that begins at frame 0 or 1.
constexpr double kEarliestTimecode = 1.0;

std::string clock_text(double seconds) {
  const auto whole = static_cast<long long>(seconds);
  return fmt::format("{:02}:{:02}:{:05.2f}", whole / 3600, whole / 60 % 60,
                     std::fmod(seconds, 60.0));
}

/// Before and after the take, the face holds still.
float value_at(const std::vector<float>& values, double frame) {
  const double at = std::clamp(frame, 0.0, static_cast<double>(values.size() - 1));
  const auto before = static_cast<std::size_t>(at);
  return std::lerp(values[before], values[std::min(before + 1, values.size() - 1)],
                   static_cast<float>(at - static_cast<double>(before)));
}

}  // namespace

FaceTake face_take_of(const Rig& rig, const Clip& clip) {
  check_clip(clip, rig.skeleton());
  return {face_as_curves(RigData::of(rig), clip), clip.rate, clip.timecode};
}

Clip with_face(const Rig& rig, Clip body, const FaceTake& take, std::optional<double> offset,
               std::string* note) {
  check_clip(body, rig.skeleton());
  const auto is_empty = [](const Curve& curve) { return curve.values.empty(); };
  if (take.curves.empty() || std::ranges::any_of(take.curves, is_empty)) {
    fail(ErrorKind::Unusable, "the face take moves no blend shape, eye or jaw");
  }
  const double seconds = take.rate.seconds_at(static_cast<int>(take.curves[0].values.size()) - 1);
  const bool by_timecode = !offset && std::min(take.timecode, body.timecode) >= kEarliestTimecode;
  const double start = by_timecode ? take.timecode - body.timecode : offset.value_or(0.0);
  if (std::isnan(start) || start > body.seconds() || start + seconds < 0.0) {
    if (by_timecode) {
      fail(ErrorKind::Usage,
           "the face take runs from {} to {}, and clip '{}' from {} to {}; if they belong "
           "together, line them up with `face_offset`",
           clock_text(take.timecode), clock_text(take.timecode + seconds), body.name,
           clock_text(body.timecode), clock_text(body.timecode + body.seconds()));
    }
    fail(ErrorKind::Usage, "`face_offset` must lie between {:.4g} and {:.4g} s for clip '{}'",
         -seconds, body.seconds(), body.name);
  }
  // Curves that are no part of the face, such as a muscle's, stay.
  std::erase_if(body.curves, [&](const Curve& curve) {
    return find_expression(curve.name) ||
           std::ranges::count(take.curves, curve.name, &Curve::name) > 0;
  });
  for (const Hinged& hinge : face_hinges(RigData::of(rig))) {
    for (const int node : hinge.nodes()) body.tracks[node].rotations.clear();
  }
  for (const auto& [name, values] : take.curves) {
    Curve& curve = body.curves.emplace_back(Curve{name, std::vector<float>(body.frame_count)});
    for (int frame = 0; frame < body.frame_count; ++frame)
      curve.values[frame] =
          value_at(values, (body.rate.seconds_at(frame) - start) * take.rate.per_second());
  }
  if (note != nullptr && !offset) {
    *note = by_timecode ? fmt::format("by their timecodes, the face take starts at {:.3f} s", start)
                        : "the face take and the body share no timecode, so they start together; "
                          "`face_offset` moves the face";
  }
  return body;
}

}  // namespace understudy
