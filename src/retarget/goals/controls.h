// What the settings ask of one pose before it is solved. Offline and live both take these steps.
#pragma once
#include <vector>

#include "retarget/solver/goals.h"
#include "retarget/solver/solver_plan.h"

namespace understudy {

/// True metres to the body's left, up and forward, as an offset in model space.
glm::vec3 body_offset(const RigData& rig, FrameView world, const glm::vec3& metres);

void space_arms(const SolverPlan& plan, const Frame& to);

/// Bends the knees, so that the feet stay where they would be had the settings not moved the hips.
void bend_under_hips(const SolverPlan& plan, const SceneMap& scene, FrameView from,
                     const Frame& to);

/// Hand IK and the hands' offsets. A hand that is pulled to a place in the scene gets a pin there.
void pull_hands(const SolverPlan& plan, const SceneMap& scene, FrameView from, const Frame& to,
                std::vector<Pin>& pins);

}  // namespace understudy
