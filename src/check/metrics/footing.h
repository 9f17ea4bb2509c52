// When feet stand on the floor. It shares nothing with the solver, which it has to judge.
#pragma once
#include <cstdint>
#include <vector>

#include "check/metrics/comparison.h"

namespace understudy::measure {

/// A point of a foot through the clip. Its y is the height above where it is in standing.
using Path = std::vector<glm::vec3>;

/// What bears a foot from one frame to a step later. A flat foot counts as on its ball.
enum class Support : std::uint8_t { None, Heel, Ball };

struct FootTrace {
  Side side = Side::Left;
  bool front = false;  ///< An animal's forefoot.
  Path heel;           ///< The sole below the ankle.
  Path ball;           ///< The toe joint, or where it would be.
  std::vector<Support> support;
  std::vector<std::uint8_t> on_step;
  std::vector<float>
      floors;  ///< Zero, or infinitely low where the source swims or has gone down a stair.

  [[nodiscard]] float lowest(int frame) const { return std::min(heel[frame].y, ball[frame].y); }

  [[nodiscard]] const Path& bearing(int frame) const {
    return support[frame] == Support::Heel ? heel : ball;
  }
};

struct Footing {
  std::vector<FootTrace> feet;
  bool in_place = false;          ///< The floor moves under the body.
  std::vector<glm::vec3> ground;  ///< The floor's velocity at each frame.
};

struct Footings {
  Footing result;  ///< With the source's supports, if there is a source.
  std::optional<Footing> source;
};

Footings find_footings(const Comparison& comparison);

/// From `frame` to a step later, in metres a second.
glm::vec3 velocity(const Performance& body, const Path& path, int frame);

}  // namespace understudy::measure
