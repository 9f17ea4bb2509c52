#include "motion.h"

#include <algorithm>
#include <cstring>

#include "understudy/clip.h"
#include "understudy/error.h"

namespace understudy::python {
namespace {

/// The last byte of a stepped clip's pickle.
constexpr char kSteppedMark = 'S';

template <typename Value>
void drop_if_at_rest(std::vector<Value>& values, const Value& rest) {
  if (std::ranges::count(values, rest) == std::ssize(values)) values = std::vector<Value>();
}

/// Calls `plain` on each number, and `list` on each string or vector before its items.
template <typename Plain, typename List, typename SomeClip>
void each_part(SomeClip& clip, const Plain& plain, const List& list) {
  const auto block = [&](auto& values) {
    list(values);
    plain(values.data(), values.size() * sizeof(*values.data()));
  };
  block(clip.name);
  block(clip.provenance);
  plain(&clip.rate, sizeof(clip.rate));
  plain(&clip.frame_count, sizeof(clip.frame_count));
  plain(&clip.timecode, sizeof(clip.timecode));
  list(clip.tracks);
  for (auto& track : clip.tracks) {
    block(track.translations);
    block(track.rotations);
    block(track.scales);
    block(track.keys);
    plain(&track.key_slack, sizeof(track.key_slack));
  }
  list(clip.curves);
  for (auto& curve : clip.curves) {
    block(curve.name);
    block(curve.values);
  }
}

}  // namespace

Clip Motion::clip() const {
  Clip copy = *keys;
  copy.name = name;
  return copy;
}

Motion motion_of(Clip clip) {
  Motion motion{.name = clip.name};
  motion.keys = std::make_shared<Clip>(std::move(clip));
  return motion;
}

Pose unpack_pose(std::span<const float> floats) {
  Pose pose(floats.size() / kTransformFloats);
  const float* f = floats.data();
  for (Transform& transform : pose) {
    transform = {{f[0], f[1], f[2]}, {f[6], f[3], f[4], f[5]}, {f[7], f[8], f[9]}};
    f += kTransformFloats;
  }
  return pose;
}

void pack_pose(const Pose& pose, std::span<float> floats) {
  auto out = floats.begin();
  for (const auto& [t, r, s] : pose) {
    out = std::ranges::copy(std::array{t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z}, out).out;
  }
}

Clip unpack_clip(std::span<const float> floats, const Pose& rest, double fps) {
  const std::size_t stride = rest.size() * kTransformFloats;
  const std::size_t frames = stride == 0 ? 0 : floats.size() / stride;
  Clip clip{.rate = snap_frame_rate(fps),
            .frame_count = static_cast<int>(frames),
            .tracks = std::vector<Track>(rest.size())};
  for (std::size_t frame = 0; frame < frames; ++frame) {
    const Pose pose = unpack_pose(floats.subspan(frame * stride, stride));
    for (std::size_t node = 0; node < rest.size(); ++node) {
      clip.tracks[node].translations.push_back(pose[node].translation);
      clip.tracks[node].rotations.push_back(pose[node].rotation);
      clip.tracks[node].scales.push_back(pose[node].scale);
    }
  }
  for (std::size_t node = 0; node < rest.size(); ++node) {
    drop_if_at_rest(clip.tracks[node].translations, rest[node].translation);
    drop_if_at_rest(clip.tracks[node].rotations, rest[node].rotation);
    drop_if_at_rest(clip.tracks[node].scales, rest[node].scale);
  }
  return clip;
}

void pack_clip(const Clip& clip, const Skeleton& skeleton, bool in_world, std::span<float> floats) {
  check_clip(clip, skeleton);
  const std::size_t stride = skeleton.nodes.size() * kTransformFloats;
  if (floats.size() != stride * clip.frame_count)
    throw Error(ErrorKind::Usage, "the array does not fit");
  for (int frame = 0; frame < clip.frame_count; ++frame) {
    const Pose local = clip.pose_at(skeleton, frame);
    pack_pose(in_world ? skeleton.to_world(local) : local, floats.subspan(frame * stride, stride));
  }
}

std::string motion_to_bytes(const Motion& motion) {
  std::string bytes;
  const auto plain = [&](const void* data, std::size_t size) {
    bytes.append(static_cast<const char*>(data), size);
  };
  const auto list = [&](const auto& values) {
    const std::uint64_t count = values.size();
    plain(&count, sizeof(count));
  };
  const Clip clip = motion.clip();
  each_part(clip, plain, list);
  list(motion.removed_travel);
  plain(motion.removed_travel.data(), motion.removed_travel.size() * sizeof(Transform));
  if (clip.stepped) bytes += kSteppedMark;
  return bytes;
}

Motion motion_from_bytes(std::string_view bytes) {
  const auto need = [&](std::uint64_t size) {
    if (size > bytes.size()) throw Error(ErrorKind::Malformed, "the pickled clip is cut short");
  };
  const auto plain = [&](void* data, std::size_t size) {
    need(size);
    if (size > 0) std::memcpy(data, bytes.data(), size);
    bytes.remove_prefix(size);
  };
  const auto list = [&](auto& values) {
    std::uint64_t count = 0;
    plain(&count, sizeof(count));
    need(count);
    values.resize(count);
  };
  Clip clip;
  each_part(clip, plain, list);
  std::vector<Transform> travel;
  list(travel);
  plain(travel.data(), travel.size() * sizeof(Transform));
  clip.stepped = bytes.starts_with(kSteppedMark);
  Motion motion = motion_of(std::move(clip));
  motion.removed_travel = std::move(travel);
  return motion;
}

}  // namespace understudy::python
