// Forward kinematics over a stretch of a clip, many frames at a time.
#pragma once
#include "retarget/plan/bake.h"

namespace understudy {

/// Poses `frames` of `world` as the clip has them `offset` frames later.
void pose_frames(const Posing& posing, const Clip& clip, int offset, Span frames, Frames& world);

void transfer_frames(const Transfer& transfer, const SceneMap& scene, float scale, Span frames,
                     const Frames& source, Frames& target);

/// Per frame, a gauge's angle and the cosine of half its swing.
void read_rolls(const RollGauge& gauge, const Frames& world, std::span<float> angles,
                std::span<float> half_swing_cosines);

struct BakeInput {
  const Frames& world;
  const Clip& source;
  std::span<const std::vector<float>> rolls;  ///< Per gauge and frame.
  std::vector<bool> spread;                   ///< Per segment of the twist.
};

/// Fills in `frames` of the outputs' tracks, and those of the direct joints whose source is keyed.
/// Within the stretch, each rotation is in the hemisphere of the one before, or of `rest`.
void bake_frames(const Bake& bake, const BakeInput& input, const Skeleton& skeleton, Span frames,
                 std::span<Track> tracks);

}  // namespace understudy
