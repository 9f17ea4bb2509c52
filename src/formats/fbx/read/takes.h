// Which curves drive what in each take. Nothing is decoded here.
#pragma once
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/fbx/scene.h"

namespace understudy::fbx {

enum class Animated : std::uint8_t { Translation, Rotation, Scaling, ShapeWeight, Attribute };
inline constexpr std::size_t kAnimatedCount = 5;

/// The properties that the parts animate, in the order of Animated. An attribute has its own.
inline constexpr std::array<std::string_view, 4> kPartProperties{"Lcl Translation", "Lcl Rotation",
                                                                 "Lcl Scaling", "DeformPercent"};

/// What a curve node calls the three numbers of a vector.
inline constexpr std::array<std::string_view, 3> kAxisChannels{"d|X", "d|Y", "d|Z"};

/// The curves of one property. A single number uses the first axis.
struct CurveSet {
  glm::dvec3 defaults{0.0};               ///< For the axes that have no curve.
  std::array<const Record*, 3> curves{};  ///< Null, or with at least one key.

  [[nodiscard]] bool has_keys() const { return curves != std::array<const Record*, 3>{}; }
};

struct Binding {
  Animated part = Animated::Translation;
  int target = 0;  ///< Index into the scene's models, its shapes or its attributes.
  CurveSet values;
};

/// In the order of the BlendMode property.
enum class Blend : std::uint8_t { Add, Replace, Mix };

struct Layer {
  Blend blend = Blend::Add;
  bool composes_rotation = true;  ///< As rotations, rather than angle by angle.
  bool composes_scaling = true;   ///< By multiplying, rather than adding.
  CurveSet percent{.defaults = glm::dvec3(100.0)};
  std::vector<Binding> bindings;
};

struct TimeSpan {
  double start = 0.0;  ///< Seconds on the file's time line.
  double stop = 0.0;
};

/// The property of a stack in which we state its own rate, as a file has only one for all.
inline constexpr std::string_view kRateProperty = "UnderstudyFrameRate";

struct Stack {
  std::string name;
  const Object* object = nullptr;  ///< Null in FBX 6.
  std::string provenance;          ///< As in Clip. It is the comment of the Take.
  double rate = 0.0;               ///< Frames a second, or 0 for the file's.
  std::optional<TimeSpan> span;    ///< As stated, unless that is empty.
  std::vector<Layer> layers;       ///< From the bottom up, without the muted ones.

  [[nodiscard]] bool has_keys() const;
  /// More than a pose, which exporters key once or at both ends.
  [[nodiscard]] bool is_motion() const;
};

/// The takes of the file, in its order.
std::vector<Stack> read_stacks(const Scene& scene);

/// The value that a part has when nothing plays.
glm::dvec3 rest_value(const Scene& scene, Animated part, int target);

}  // namespace understudy::fbx
