// The room that a body takes up, fitted to its skin. Poses here are world poses in model space.
#pragma once
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "rig/shape/body_point.h"
#include "rig/shape/hull.h"
#include "understudy/mapping.h"

namespace understudy {

struct RigData;
struct Surfaces;

/// The sole of one leg of a biped or an animal.
struct Foot {
  int chain = 0;           ///< Index into the mapping's chains.
  std::vector<int> bones;  ///< From the hip joint to the ankle; for an animal, to its last joint.
  int toes = kNoNode;
  bool has_heel = false;  ///< An animal stands on the ball alone.
  BodyPoint heel;         ///< On the sole.
  BodyPoint ball;         ///< What the foot rolls over: the toes' joint, or the sole near its tip.
  BodyPoint tip;          ///< On the sole.
  float ball_height = 0.0F;  ///< Above the sole.
  /// For a foot that has no toes to bend, the points of its skin that can touch the floor.
  std::vector<BodyPoint> rim;

  [[nodiscard]] int ankle() const { return bones.back(); }
};

/// A biped's leg that cannot reach by bending: it lacks a knee or an ankle, or is a mere stub.
struct ShortLeg {
  int chain = 0;   ///< Index into the mapping's chains.
  BodyPoint sole;  ///< Its middle.
  bool has_ankle = false;
  std::vector<BodyPoint> rim;  ///< The points of its skin that can touch the floor.
};

/// Every biped has the same parts, whatever its joints, so that a touch carries over.
enum class BodyPart : std::uint8_t {
  // clang-format off
  Pelvis, Belly, Chest, Head,
  LeftThigh, LeftShin, LeftUpperArm, LeftForearm,
  RightThigh, RightShin, RightUpperArm, RightForearm,
  // clang-format on
};
inline constexpr int kPartCount = 12;

/// The part on `side` that matches a left one.
constexpr BodyPart on_side(Side side, BodyPart left) {
  return static_cast<BodyPart>(static_cast<int>(left) + (side == Side::Right ? 4 : 0));
}

/// A rigid piece of the body. Its hull is about its joint, along the aligned pose's axes.
struct PartShape {
  int node = kNoNode;
  glm::quat unalign = kIdentity;  ///< The inverse of the joint's aligned rotation.
  Hull hull;
};

enum class ArmSegment : std::uint8_t { Upper, Lower, Hand };

/// One of the balls that fill an arm.
struct Probe {
  BodyPoint centre;
  float radius = 0.0F;
  ArmSegment segment = ArmSegment::Hand;
};

struct ArmShape {
  std::vector<Probe> probes;  ///< From the shoulder outward. None if the rig lacks the arm.
  BodyPoint palm;             ///< In the middle of the hand, without its fingers.
  float hand_reach = 0.0F;    ///< No probe of the hand is further than this from the palm.
};

struct BodyShape {
  float floor = 0.0F;  ///< The height of the soles in the reference pose.
  std::vector<Foot> feet;
  std::vector<ShortLeg> short_legs;
  std::array<std::optional<PartShape>, kPartCount> parts;  ///< Bipeds only.
  std::array<ArmShape, 2> arms;                            ///< Left, then right.
  bool from_mesh = false;  ///< Else the parts are an average adult's.

  [[nodiscard]] const std::optional<PartShape>& part(BodyPart name) const {
    return parts[static_cast<std::size_t>(name)];
  }
  [[nodiscard]] const ArmShape& arm(Side side) const { return arms[side == Side::Right ? 1 : 0]; }
};

BodyShape fit_shape(const RigData& rig, const Surfaces& surfaces);

/// Fills in the floor and the feet.
void fit_feet(BodyShape& shape, const RigData& rig, const Surfaces& surfaces);

}  // namespace understudy
