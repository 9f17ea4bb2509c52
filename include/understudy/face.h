// What the blend shapes of a face mean, and how its eyes and jaw move. Rig::face gives it, and
// RigSpec::face corrects it. docs/faces.md describes it.
#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "understudy/words.h"

namespace understudy {

struct ShapeWeight {
  std::string shape;
  float weight = 1.0F;

  friend bool operator==(const ShapeWeight&, const ShapeWeight&) = default;
};

/// The blend shapes that make each expression. A key is one of `expression_names`, or a name of the
/// character's own.
using Expressions = std::map<std::string, std::vector<ShapeWeight>>;

/// The set through which all conventions cross: ARKit's 52, and then visemes and moods.
[[nodiscard]] std::vector<std::string> expression_names();

/// Degrees from straight ahead. The defaults are those at which ARKit's look shapes are full.
struct GazeRange {
  float inward = 35.0F;
  float outward = 35.0F;
  float up = 25.0F;
  float down = 35.0F;

  friend bool operator==(const GazeRange&, const GazeRange&) = default;
};

/// What moves the eyes, or the jaw.
enum class FaceDrive : std::uint8_t {
  Automatic,  ///< The same kind as in the source if the character has it, and else the other.
  Joints,
  Shapes,
  Both,  ///< The joint turns, and the shapes move only the lids or lips with it.
};
template <>
inline constexpr std::array kWords<FaceDrive>{"auto", "joints", "shapes", "both"};

/// What is stated about a face, in a rig file or in a VRM file. What is left out stays automatic.
struct FaceSpec {
  Expressions expressions;  ///< One with no shapes is not used.
  std::optional<FaceDrive> gaze;
  std::optional<FaceDrive> jaw;
  std::optional<GazeRange> range;  ///< How far the eyes can turn.
  std::optional<GazeRange> sight;  ///< The angles of a VRM lookAt that turn them that far.
};

/// The joints of the eyes and jaw are slots of the Mapping.
struct Face {
  Expressions expressions;
  std::vector<std::string> unknown_shapes;  ///< Only a curve of the same name moves these.
  FaceDrive gaze = FaceDrive::Automatic;
  FaceDrive jaw = FaceDrive::Automatic;
  GazeRange range;
  GazeRange sight;
};

}  // namespace understudy
