// The room that a body takes up, fitted to its skin. Poses here are world poses in model space.
#pragma once
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "rig/shape/body_point.h"
#include "rig/shape/hull.h"
#include "understudy/contacts.h"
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
  bool has_ankle = true;     ///< Else the three points are one, at the end of the leg's skin.
  bool bends = true;         ///< Not a leg that lacks a knee or an ankle, or is a mere stub.

  [[nodiscard]] int ankle() const { return bones.back(); }
};

inline constexpr int kPartCount = kWords<BodyPart>.size();

/// The part on `side` that matches a left one.
constexpr BodyPart on_side(Side side, BodyPart left) {
  return static_cast<BodyPart>(static_cast<int>(left) + (side == Side::Right ? 5 : 0));
}

/// A rigid piece of the body. Its hull is about its joint, along the aligned pose's axes.
struct PartShape {
  int node = kNoNode;
  glm::quat unalign = kIdentity;  ///< The inverse of the joint's aligned rotation.
  Hull hull;
};

/// The skin that one joint carries, as its outermost points. Fingers have balls instead.
struct Lump {
  enum class Kind : std::uint8_t {
    Body,
    Cloth,  ///< A skirt or a sleeve on one of the body's own joints.
    Loose,  ///< A tail, hair or a cape with joints of its own.
  };

  int node = kNoNode;
  Kind kind = Kind::Body;
  std::vector<glm::vec3> corners;  ///< Along the joint's axes.
  float reach = 0.0F;              ///< No corner is further from the joint.
};

enum class ArmSegment : std::uint8_t { Upper, Lower, Hand };

/// One of the balls that fill an arm.
struct Probe {
  BodyPoint centre;
  float radius = 0.0F;
  ArmSegment segment = ArmSegment::Hand;
  glm::vec3 in_hand{0.0F};  ///< Along the axes of the hand, with the fingers straight.
};

struct ArmShape {
  std::vector<Probe> probes;  ///< From the shoulder outward. None if the rig lacks the arm.
  BodyPoint palm;             ///< In the middle of the hand, without its fingers.
  int first_of_hand = 0;      ///< Index into the probes.
  float hand_reach = 0.0F;    ///< No probe of the hand is further than this from the palm.
};

struct BodyShape {
  float floor = 0.0F;  ///< The height of the soles in the reference pose.
  /// The leg length of a person as large as the whole body: more than its own for a chibi.
  float bulk = 1.0F;
  std::vector<Foot> feet;
  std::vector<Lump> lumps;
  std::array<std::optional<PartShape>, kPartCount> parts;  ///< Bipeds only, and no hands.
  std::array<ArmShape, 2> arms;                            ///< Left, then right.
  bool from_mesh = false;  ///< Else the parts are an average adult's.

  [[nodiscard]] const std::optional<PartShape>& part(BodyPart name) const {
    return parts[static_cast<std::size_t>(name)];
  }
  /// Null if the joint has none.
  [[nodiscard]] const Lump* lump_of(int node) const {
    const auto found = std::ranges::find(lumps, node, &Lump::node);
    return found == lumps.end() ? nullptr : &*found;
  }
  [[nodiscard]] const ArmShape& arm(Side side) const { return arms[side == Side::Right ? 1 : 0]; }
};

BodyShape fit_shape(const RigData& rig, const Surfaces& surfaces);

/// Fills in the floor and the feet.
void fit_feet(BodyShape& shape, const RigData& rig, const Surfaces& surfaces);

/// Fills in the lumps, once the rest of `shape` is known.
void fit_lumps(BodyShape& shape, const RigData& rig, const Surfaces& surfaces);

}  // namespace understudy
