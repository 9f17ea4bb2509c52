// Poses a model as MMD does: keys, then inheritance and IK in the model's order. No physics.
#pragma once
#include <span>

#include "base/limits.h"
#include "formats/mmd/model.h"
#include "understudy/clip.h"

namespace understudy::mmd {

/// A bone's move from its rest, in its parent's axes, and its turn.
struct BoneMotion {
  glm::vec3 move{0.0F};
  glm::quat turn{1.0F, 0.0F, 0.0F, 0.0F};
};

class Poser {
 public:
  explicit Poser(const Model& model);

  /// For playing `clip`, whose tracks are final: the bones that it moves, and those that they hang
  /// from, neither inherit nor bend to IK. Nor do the legs.
  void hold(const Clip& clip);
  void set_held(int bone) { held_[bone] = true; }
  [[nodiscard]] bool is_held(int bone) const { return held_[bone]; }
  /// Whether a held bone is one of the chain's links.
  [[nodiscard]] bool is_held(const IkChain& chain) const;
  void switch_ik(int bone, bool on) { ik_is_on_[bone] = on; }

  /// Sets `motions` to those of `clip` at a frame, which need not be whole.
  void take(const Clip& clip, double frame);
  /// Turns `motions` from keys into final ones. Throws Error once the poses have cost too much.
  void solve();

  /// What `bone` inherits from `motions` as they are.
  [[nodiscard]] BoneMotion inherited(int bone) const;
  [[nodiscard]] Transform world(int bone) const;
  /// Makes the knee a pure hinge and swings the thigh, to bring the ankle to `goal`.
  void reach_with_leg(const IkChain& leg, const glm::vec3& goal);
  /// Turns a bone by a rotation that is given in the world's axes.
  void turn_in_world(int bone, const glm::quat& turn);

  std::vector<BoneMotion> motions;

 private:
  void reach_by_descent(const IkChain& chain, const glm::vec3& goal);

  const Model& model_;
  std::vector<bool> held_;
  std::vector<bool> ik_is_on_;
  mutable std::uint64_t steps_ = 0;
};

/// Gathers solved frames into tracks, which only the bones that leave their rest get.
class TrackRecorder {
 public:
  /// Throws Error if posing that many frames is past the limits.
  TrackRecorder(const Model& model, int frames);

  /// Frames come in order. Throws Error before a track would pass the limit on samples.
  void add(std::span<const BoneMotion> motions);
  [[nodiscard]] std::vector<Track> finish() &&;

 private:
  template <typename Value>
  void record(std::vector<Value>& values, const Value& value, const Value& rest, bool moved);

  const Model& model_;
  int frames_;
  int frame_ = 0;
  std::uint64_t samples_ = 0;
  std::vector<Track> tracks_;
};

/// Bones posed, over all the frames of a clip: a few seconds' work.
inline constexpr Limit kPosingSteps{"steps of posing and IK", 300'000'000};

}  // namespace understudy::mmd
