// A fix as it falls on one character and one motion.
#pragma once
#include "retarget/motion.h"
#include "rig/anatomy.h"

namespace understudy {

/// What an animator can drag. Any other joint only turns.
enum class Handle : std::uint8_t { None, Hips, Head, Hand, Elbow, Foot, Knee };

/// The joint that a fix names.
struct FixedJoint {
  int node = kNoNode;
  Handle handle = Handle::None;
  Limb limb;  ///< Of a hand, elbow, foot or knee.
};

/// Throws Error if the character has no such slot or joint.
FixedJoint find_fixed_joint(const RigData& rig, const std::string& name);

/// Throws Error if a fix names what the character lacks, or asks what its joint cannot do.
void check_fixes(const RigData& rig, std::span<const Fix> fixes);

/// Where a result's frames lie in its source.
struct SourceClock {
  FrameRate rate;  ///< The source's.
  int first_frame = 0;
  float speed = 1.0F;
};

/// When a fix turns its joint.
enum class TurnStage : std::uint8_t {
  Body,    ///< Before the solver runs.
  Tracks,  ///< After it, for a joint that it does not key.
  Face,    ///< After the gaze has been carried over.
};

struct TimedFix : FixedJoint {
  TimedFix(const RigData& rig, const Fix& stated, const SourceClock& clock, const Motion& motion);

  [[nodiscard]] bool turns() const { return turn != glm::vec3(0.0F); }
  [[nodiscard]] bool is_pin() const { return fix->pin != PinMode::None; }

  const Fix* fix;
  glm::vec3 turn;              ///< A rotation vector, about the axes of the aligned pose.
  std::vector<float> weights;  ///< Per frame of the motion.
  int first = 0;               ///< The first own frame in which it is strongest.
  TurnStage stage = TurnStage::Body;
  bool is_on_leg = false;
};

}  // namespace understudy
