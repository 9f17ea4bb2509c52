#include "check/metrics/comparison.h"

#include <algorithm>

#include "check/metrics/bones.h"
#include "math/math.h"

namespace understudy::measure {
namespace {

bool opens_with_a_jump(const Performance& body) {
  const std::vector<Bone> bones = limb_bones(body.mapping(), Limbs::All);
  if (body.frame_count() < 5 || bones.empty()) return false;
  const auto turn_after = [&](int frame) {
    float sum = 0.0F;
    for (const Bone& bone : bones) {
      sum += angle_between(bone.direction(body, frame), bone.direction(body, frame + 1));
    }
    return sum / static_cast<float>(bones.size());
  };
  return turn_after(0) > std::max({8.0F * kDegree, 5.0F * turn_after(1), 5.0F * turn_after(2)});
}

std::vector<std::pair<Bone, Bone>> bones_that_show_heading(const Mapping& source,
                                                           const Mapping& result) {
  auto pairs = matching_bones(source, result, Limbs::All);
  const auto across_hips = [](const Mapping& mapping) -> std::optional<Bone> {
    const std::vector<int> left = limb_joints(mapping, Limbs::Legs, Side::Left);
    const std::vector<int> right = limb_joints(mapping, Limbs::Legs, Side::Right);
    if (left.empty() || right.empty()) return std::nullopt;
    return Bone{right[0], left[0]};
  };
  if (const auto a = across_hips(source), b = across_hips(result); a && b) {
    pairs.emplace_back(*a, *b);
  }
  return pairs;
}

Performance matched_source(const Performance& source, const Performance& result) {
  const auto pairs = bones_that_show_heading(source.mapping(), result.mapping());
  const std::vector<int> frames = spread_over(result.frame_count(), 48);
  const double ratio = source.rate().per_second() / result.rate().per_second();
  const int last = source.frame_count() - 1;
  const double spare = last - ((result.frame_count() - 1) * ratio);

  int best_shift = 0;
  HeadingFit best;
  for (int shift = 0; shift <= std::max(0.0, std::ceil(spare - 1e-3)); ++shift) {
    HeadingFit fit;
    for (const int frame : frames) {
      const double exact = std::min<double>(shift + (frame * ratio), last);
      const int before = static_cast<int>(exact);
      for (const auto& [theirs, ours] : pairs) {
        const glm::vec3 between =
            glm::mix(theirs.direction(source, before),
                     theirs.direction(source, std::min(before + 1, last)), exact - before);
        fit.add(unit_or(between, kUp), ours.direction(result, frame));
      }
    }
    if (shift > 0 && fit.agreement() <= best.agreement() + 1e-4) continue;
    best = fit;
    best_shift = shift;
  }
  return source.retimed({static_cast<double>(best_shift), result.rate(), result.frame_count()},
                        best.angle());
}

}  // namespace

Comparison line_up(const Playback& played, const std::optional<Playback>& source) {
  check_clip(played.clip, played.asset.skeleton);
  if (source) check_clip(source->clip, source->asset.skeleton);
  Performance result(played.asset, played.rig, played.clip, played.removed_travel);
  if (opens_with_a_jump(result)) {
    result = result.retimed({1.0, result.rate(), result.frame_count() - 1});
  }
  Comparison comparison{.result = std::move(result), .in_fixed_scene = played.in_fixed_scene};
  if (source)
    comparison.source =
        matched_source({source->asset, source->rig, source->clip}, comparison.result);
  if (source && played.unclosed_source != nullptr) {
    comparison.unclosed =
        matched_source({source->asset, source->rig, *played.unclosed_source}, comparison.result);
  }
  return comparison;
}

}  // namespace understudy::measure
