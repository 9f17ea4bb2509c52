#include "retarget/scene/stretch.h"

#include <algorithm>
#include <ranges>

#include "math/statistics.h"
#include "retarget/ops.h"
#include "retarget/plan/layout.h"
#include "rig/anatomy.h"

namespace understudy {

namespace {

/// Below these shares, of a bone and of the legs, a change is the noise of a capture.
constexpr float kPlainStretch = 0.1F;
constexpr float kPlainShift = 0.02F;
constexpr float kPlainScaling = 0.03F;

/// Whether some value is further than `most` from the first. A stretch lasts several frames.
bool varies(const std::vector<glm::vec3>& values, float most) {
  constexpr std::size_t kStride = 3;
  for (std::size_t frame = kStride; frame < values.size(); frame += kStride) {
    const glm::vec3 change = values[frame] - values[0];
    if (glm::dot(change, change) > most * most) return true;
  }
  return false;
}

bool is_scaled(const Track& track) {
  return !track.scales.empty() &&
         varies(track.scales, kPlainScaling * glm::length(track.scales[0]));
}

/// Per frame, the scale over what it is when unstretched. Empty if it is steady.
std::vector<glm::vec3> scalings_of(const Track& track, const glm::vec3& at_rest) {
  if (!is_scaled(track)) return {};
  std::vector<glm::vec3> ratios = track.scales;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<float> values;
    values.reserve(track.scales.size());
    for (const glm::vec3& scale : track.scales) values.push_back(scale[axis]);
    const float usual = unstretched(values, at_rest[axis]);
    for (glm::vec3& ratio : ratios)
      ratio[axis] = usual == 0.0F ? 1.0F : std::abs(ratio[axis] / usual);
  }
  return ratios;
}

/// Per node and frame, with those of its ancestors multiplied in.
std::vector<std::vector<glm::vec3>> world_scalings(const Skeleton& skeleton, const Clip& clip) {
  std::vector<std::vector<glm::vec3>> world(skeleton.nodes.size());
  for (int node = 0; node < skeleton.size(); ++node) {
    world[node] = scalings_of(clip.tracks[node], skeleton.nodes[node].rest.scale);
    const int parent = skeleton.nodes[node].parent;
    if (parent == kNoNode || world[parent].empty()) continue;
    world[node].resize(clip.frame_count, glm::vec3(1.0F));
    for (int frame = 0; frame < clip.frame_count; ++frame)
      world[node][frame] *= world[parent][frame];
  }
  return world;
}

/// Turns scalings along the axes of the source's joint into those along the target's.
void take_over(std::vector<glm::vec3>& scalings, const glm::quat& theirs, const glm::quat& ours) {
  const glm::mat3 axes = glm::mat3_cast(glm::conjugate(ours) * theirs);
  const glm::mat3 shares = glm::matrixCompMult(axes, axes);
  for (glm::vec3& scaling : scalings) scaling = shares * scaling;
}

/// Multiplies the scale of a node by `own` over `inherited`, either of which may be empty for 1.
void scale_track(Track& track, const Transform& rest, int frames, const std::vector<glm::vec3>& own,
                 const std::vector<glm::vec3>& inherited) {
  constexpr float kSmallest = 1e-3F;
  if (own == inherited) return;
  track.scales.resize(frames, rest.scale);
  for (int frame = 0; frame < frames; ++frame) {
    if (!own.empty()) track.scales[frame] *= own[frame];
    if (!inherited.empty()) track.scales[frame] /= glm::max(inherited[frame], kSmallest);
  }
}

}  // namespace

float unstretched(const std::vector<float>& values, float at_rest) {
  // A calibration frame is at rest, whatever the others are.
  constexpr float kOdd = 0.05F;
  const float low = percentile(values, kOdd);
  return std::clamp(at_rest, low, std::max(low, percentile(values, 1.0F - kOdd)));
}

std::vector<Stretch> find_stretches(const RigData& source, const Clip& clip) {
  const std::vector<bool> body = with_ancestors(source, body_nodes(source));
  const int hips = source.mapping.node(Slot::Hips);
  const auto could_stretch = [&](int node) {
    const int parent = source.skeleton.nodes[node].parent;
    if (!body[node] || parent == kNoNode) return false;
    const float most = kPlainShift * source.size / glm::length(source.reference[parent].scale);
    return is_scaled(clip.tracks[node]) ||
           (node != hips && varies(clip.tracks[node].translations, most));
  };
  if (std::ranges::none_of(source.tree.branch(hips), could_stretch)) return {};

  const Posing posing(source, body);
  const Frames poses = pose_clip(posing, clip, {});
  std::vector<Stretch> stretches;
  for (const Chain& chain : source.mapping.chains) {
    if (chain.role == ChainRole::Finger || chain.role == ChainRole::Other) continue;
    int from = chain.side == Side::Centre ? chain.base : kNoNode;
    for (const int to : chain.joints) {
      const int start = std::exchange(from, to);
      if (start == kNoNode) continue;
      std::vector<float> lengths;
      for (const FrameView world : poses)
        lengths.push_back(glm::length(offset_between(world, start, to)));
      const float usual =
          unstretched(lengths, glm::length(offset_between(source.reference, start, to)));
      const auto [shortest, longest] = std::ranges::minmax(lengths);
      const float change = std::max(longest - usual, usual - shortest);
      const float least = kPlainShift * source.size;
      if (usual > least && change > std::max(kPlainStretch * usual, least))
        stretches.push_back({start, to, usual});
    }
  }
  return stretches;
}

void carry_scales(const Setup& setup, const Pairing& pairing, const Clip& clip, Clip& result) {
  const auto& [source, target, settings] = setup;
  if (std::ranges::none_of(clip.tracks, is_scaled)) return;
  const std::vector<std::vector<glm::vec3>> theirs = world_scalings(source.skeleton, clip);
  const std::vector<bool> body = with_ancestors(target, body_nodes(target));
  std::vector<bool> carries_body(body.size());
  for (int node = 0; node < target.skeleton.size(); ++node) {
    const int parent = target.skeleton.nodes[node].parent;
    if (body[node] && parent != kNoNode) carries_body[parent] = true;
  }
  std::vector<std::vector<glm::vec3>> ours(body.size() + 1);  // The first is the world's.
  for (int node = 0; node < target.skeleton.size(); ++node) {
    const auto& [name, parent, rest, is_joint] = target.skeleton.nodes[node];
    const std::vector<glm::vec3>& inherited = ours[parent + 1];
    std::vector<glm::vec3>& own = ours[node + 1];
    const std::vector<Share>& shares = pairing.drives[node].shares;
    const int driver = shares.size() == 1 ? shares[0].source : kNoNode;
    own = driver == kNoNode ? inherited : theirs[driver];
    if (driver != kNoNode)
      take_over(own, source.aligned[driver].rotation, target.aligned[node].rotation);
    // An uneven scale would shear the joints below.
    for (glm::vec3& scaling : own) {
      if (carries_body[node]) scaling = glm::vec3(std::cbrt(scaling.x * scaling.y * scaling.z));
    }
    Track& track = result.tracks[node];
    scale_track(track, rest, result.frame_count, own, inherited);
    if (!body[node] || inherited.empty()) continue;
    track.translations.resize(result.frame_count, rest.translation);
    for (int frame = 0; frame < result.frame_count; ++frame) {
      track.translations[frame] /= glm::max(inherited[frame], 1e-3F);
    }
  }
}

}  // namespace understudy
