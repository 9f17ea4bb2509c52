// A generated walk, with its true foot contacts.
#pragma once
#include <vector>

#include "samples/figure.h"

namespace understudy::samples {

struct WalkSpec {
  int cycles = 2;  ///< A cycle is two steps, from one strike of the left heel to the next.
  FrameRate rate;
  float cycle_seconds = 1.1F;  ///< Rounded to whole frames, so that the clip loops.
  float stride = 1.5F;         ///< Leg lengths per cycle; it looks natural from 0.8 to 1.8.
  bool in_place = false;       ///< True: the floor moves backward under the figure.
};

enum class FootPart : std::uint8_t { Heel, Ball };

/// A point of a sole that lies on the floor and does not slide for a span of frames.
struct TrueContact {
  Side side = Side::Left;
  FootPart part = FootPart::Heel;
  int first_frame = 0;
  int last_frame = 0;     ///< Inclusive.
  int node = kNoNode;     ///< The foot for a heel, the toes for a ball.
  glm::vec3 point{0.0F};  ///< In the node's own space.
};

struct Walk {
  /// Along +Z, with the travel on the root if there is one. The last pose repeats the first.
  Clip clip;
  float speed = 0.0F;  ///< Metres a second over the floor.
  std::vector<TrueContact> contacts;
};

/// A walk on the skeleton of `make_figure(figure)`.
[[nodiscard]] Walk make_walk(const FigureSpec& figure, const WalkSpec& spec = {});

}  // namespace understudy::samples
