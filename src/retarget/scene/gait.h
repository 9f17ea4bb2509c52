// What the feet and the weight of the source do over a clip.
#pragma once

#include "retarget/motion.h"

namespace understudy {

SoleSample read_sole(const RigData& rig, const Foot& foot, FrameView world);
std::vector<SoleTrack> track_soles(const RigData& rig, const Frames& world);
std::vector<glm::vec3> path_of(const SoleTrack& sole, glm::vec3 SoleSample::* point);

/// Per frame, from 0 to 1: whether a point keeps its place on `ground` into or out of it. Above a
/// half, it does.
std::vector<float> stillness(const RigData& source, const Motion& motion, const Ground& ground,
                             std::vector<glm::vec3> path);

/// Per frame, whether the body's weight follows a parabola, so that nothing can be holding it up.
Flags find_flight(const RigData& source, const Motion& motion);

/// How far the floor moves each frame under a clip that stays in place; zero for any other.
glm::vec3 find_belt(const RigData& source, const Motion& motion, float noise);

}  // namespace understudy
