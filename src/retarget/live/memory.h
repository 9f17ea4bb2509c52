#pragma once
#include "retarget/goals/foot_lead.h"
#include "retarget/goals/hand_aims.h"
#include "retarget/live/footfalls.h"
#include "retarget/plan/plan.h"
#include "retarget/solver/objective.h"
#include "understudy/live.h"

namespace understudy {

struct LivePlan : RetargetPlan {
  LivePlan(const Rig& source, const Rig& target, const Settings& chosen, int delay_steps);

  int delay;
  std::vector<bool> spread;  ///< Per segment of the twist.
};

/// What a target foot remembers.
struct HeldFoot {
  Hold hold;
  FootPose led;              ///< Where the source led it, before the offset.
  FootPose asked;            ///< What the solver was given.
  FootPose shown;            ///< What it made of that.
  glm::vec3 offset{0.0F};    ///< What takes the slide out.
  glm::vec3 velocity{0.0F};  ///< Of the offset.
  glm::vec2 tilt{0.0F};      ///< The pitch and heading added to lay it flat.
  float heading = 0.0F;      ///< That it was laid flat with.
  glm::vec3 toe_turn{0.0F};  ///< The same for its toes.
  float toe_heading = 0.0F;
  float ground = 0.0F;  ///< The height of the game's ground under it.
};

/// What the touches remember: how firm each is.
struct HeldTouches {
  struct OnBody {
    glm::vec3 palm{0.0F};  ///< In the part's hull.
    float speed = 0.0F;
    float weight = 0.0F;
  };

  std::array<float, kRestingParts.size()> on_floor{};
  std::array<std::array<OnBody, kTouchedParts>, 2> on_body{};
  float meeting = 0.0F;
  HandFit fit;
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
  std::vector<RollFollower> rolls;  ///< Per gauge of the twist.
  Footfalls footfalls;
  std::vector<HeldFoot> feet;
  std::vector<FootGoal> foot_goals;
  HeldTouches touches;
  std::vector<Block> corrections;
  const LiveGround* ground = nullptr;

  // Working room.
  std::vector<float> angles;
  std::vector<float> scales;
  std::vector<float> target;
  std::vector<SoleSample> soles;
  Pose first_world;
  Objective objective;
  std::vector<Block> earlier;
  std::vector<Rest> rests;
  std::vector<Pin> pins;
};

/// The sizes and numbers have been checked.
void step_live(LiveMemory& memory, float seconds, std::span<const Transform> source,
               std::span<Transform> target);

/// Updates the contacts from the newest pose, and moves that pose onto the rig's floor.
void observe_feet(LiveMemory& memory, const Frame& source, float seconds);
/// These fill in the memory's goals for the delayed pose. The first returns the height of the
/// floor.
float plan_live_feet(LiveMemory& memory, float seconds, FrameView from, const Frame& to);
void plan_live_touches(LiveMemory& memory, float seconds, FrameView from, FrameView to);
/// For the next step, from the solved pose.
void remember_feet(LiveMemory& memory, FrameView to);
void solve_live(LiveMemory& memory, float seconds, FrameView from, const Frame& to);

}  // namespace understudy
