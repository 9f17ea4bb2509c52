// Retargeting at run time, for games and live capture: one pose in, one pose out.
#pragma once
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "understudy/rig.h"
#include "understudy/settings.h"

namespace understudy {

// Private to the library.
struct LivePlan;
struct LiveMemory;
struct LiveFaceMemory;

/// The game's ground, for feet on slopes and stairs.
class LiveGround {
 public:
  virtual ~LiveGround() = default;
  /// The ground's height above the character's own floor, under a foot at `position`. Both are in
  /// the space of the target's poses. It is asked from the thread that steps.
  [[nodiscard]] virtual float height_at(const glm::vec3& position) const noexcept = 0;
};

/// What one character remembers from step to step, and its working room. It comes from
/// LiveRetargeter::make_state.
class LiveState {
 public:
  LiveState(LiveState&&) noexcept;
  LiveState& operator=(LiveState&&) noexcept;
  ~LiveState();

  /// Forgets the past, as after a cut or a teleport.
  void reset() noexcept;
  /// `ground` must outlive the steps. Null is a level floor.
  void set_ground(const LiveGround* ground) noexcept;

 private:
  friend class LiveRetargeter;
  explicit LiveState(std::unique_ptr<LiveMemory> memory);

  std::unique_ptr<LiveMemory> memory_;
};

/// After anything but Done, that character's state and target pose are as they were.
enum class LiveStatus : std::uint8_t {
  Done,
  WrongSize,   ///< A pose does not have one transform for each node of its skeleton.
  WrongState,  ///< The state was moved from, or made by another retargeter.
  BadNumber,   ///< The source pose is not finite, or the time is not a finite one from 0 up.
};

/// Puts poses of one rig onto another. Immutable, so threads may share one, each with states of its
/// own. A step neither allocates nor throws.
///
/// The settings that need a whole clip are not used: `smooth`, `world`, `fixes`, and the clip edits
/// from `trim` on.
class LiveRetargeter {
 public:
  /// The result lags by `delay_steps`, from 0 to 60; two or three let a foot be planted as it
  /// lands, and not a step later. Throws Error, as Retargeter does.
  LiveRetargeter(const Rig& source, const Rig& target, const Settings& settings = {},
                 int delay_steps = 0);

  /// Allocates all that one character needs.
  [[nodiscard]] LiveState make_state() const;

  /// Both poses are local, in the order of their skeletons' nodes. `seconds` have passed since the
  /// last step. Feet are planted in the source's own space, or on the floor of a walk on the spot.
  [[nodiscard]] LiveStatus step(LiveState& state, float seconds, std::span<const Transform> source,
                                std::span<Transform> target) const noexcept;

  /// The same for many characters, whose poses lie one after another. One that fails does not hold
  /// up the others; the first failure is returned.
  [[nodiscard]] LiveStatus step(std::span<LiveState> states, float seconds,
                                std::span<const Transform> sources,
                                std::span<Transform> targets) const noexcept;

 private:
  std::shared_ptr<const LivePlan> plan_;
};

/// Puts one face onto another, after the body's step. Each character needs its own. A step neither
/// allocates nor throws.
class LiveFace {
 public:
  /// `curves` names the weights that each step is given. Throws Error, as Retargeter does.
  LiveFace(const Rig& source, std::span<const std::string> curves, const Rig& target,
           const Settings& settings = {});
  LiveFace(LiveFace&&) noexcept;
  LiveFace& operator=(LiveFace&&) noexcept;
  ~LiveFace();

  /// The target's blend shapes that it drives.
  [[nodiscard]] const std::vector<std::string>& shapes() const;

  /// Turns the eyes and jaw in `target`, and gives one of `weights` for each of `shapes`.
  [[nodiscard]] LiveStatus step(std::span<const Transform> source, std::span<const float> curves,
                                std::span<Transform> target, std::span<float> weights) noexcept;

 private:
  std::unique_ptr<LiveFaceMemory> memory_;
};

}  // namespace understudy
