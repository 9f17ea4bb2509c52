#pragma once
#include "retarget/live/footfalls.h"
#include "retarget/plan/plan.h"
#include "retarget/solver/foot_lock.h"

namespace understudy {

struct LivePlan : RetargetPlan {
  LivePlan(const Rig& source, const Rig& target, const Settings& chosen, int delay_steps);

  int delay;
  bool plants;
  std::vector<bool> spread;                    ///< Per segment of the twist.
  std::vector<std::vector<glm::vec3>> habits;  ///< Per foot; see bending_habits.
};

/// What a target foot remembers.
struct HeldFoot {
  FootContact contact;
  glm::vec3 heel{0.0F};  ///< Where the source led it, before the offset.
  glm::vec3 ball{0.0F};
  glm::vec3 offset{0.0F};    ///< What takes the slide out.
  glm::vec3 velocity{0.0F};  ///< Of the offset.
  glm::vec2 tilt{0.0F};      ///< The pitch and heading added to lay it flat.
  float heading = 0.0F;      ///< That it was laid flat with.
  Transform goal;            ///< For the ankle.
  glm::quat toe_goal = kIdentity;
};

struct LiveMemory {
  /// One pose of the source in the delay.
  struct Waiting {
    float seconds = 0.0F;
    std::vector<float> world;  ///< Rows of one frame.
    Pose local;                ///< Left empty without a delay.
  };

  explicit LiveMemory(std::shared_ptr<const LivePlan> made_for);

  std::shared_ptr<const LivePlan> plan;
  bool fresh = true;
  std::vector<Waiting> waiting;  ///< A ring.
  std::size_t newest = 0;
  float scale = 1.0F;
  SceneMap scene;
  std::vector<float> rolls;  ///< Per gauge of the twist.
  Footfalls footfalls;
  std::vector<HeldFoot> feet;
  float hips_rise = 0.0F;

  // Working room.
  std::vector<float> scales;
  std::vector<float> target;
  std::vector<SoleSample> soles;
  Pose first_world;
};

/// The sizes and numbers have been checked.
void step_live(LiveMemory& memory, float seconds, std::span<const Transform> source,
               std::span<Transform> target);

}  // namespace understudy
