// What an ASF file says, and an AMC file read by it.
#pragma once
#include <map>

#include "formats/acclaim/lines.h"
#include "math/euler.h"
#include "understudy/clip.h"

namespace understudy::acclaim {

enum class Channel : std::uint8_t { MoveX, MoveY, MoveZ, TurnX, TurnY, TurnZ, Stretch };

/// It turns about its start, which is the end of its parent.
struct Segment {
  std::string name;
  int parent = kNoNode;
  glm::dvec3 span{0.0};                 ///< From its start to its end, in the file's axes and unit.
  glm::dquat axes{1.0, 0.0, 0.0, 0.0};  ///< Those that its channels refer to.
  std::vector<Channel> channels;        ///< In the order of a motion's values, and of the turns.
};

struct Asf {
  std::string version;
  double length_factor = 1.0;  ///< Lengths in the file are inches times this.
  double degrees_per_angle = 1.0;
  glm::dvec3 root_position{0.0};
  glm::dquat root_turn{1.0, 0.0, 0.0, 0.0};
  std::vector<Segment> segments;     ///< The root, and then parents before their children.
  std::map<std::string, int> names;  ///< In lower case.

  /// Takes the longest name of a segment off the front of `words`; kNoNode if none is there.
  [[nodiscard]] int take_name(Words& words) const;
  /// A segment's place on its parent, in the file's unit.
  [[nodiscard]] glm::dvec3 offset(int segment) const;
};

/// The axes of the turns among `channels`, in order, and then the others.
EulerOrder order_of(const std::vector<Channel>& channels);

/// Whether the line is one that only a motion has.
bool starts_motion(const Lines& lines);

/// Reads from the line that `lines` is on, up to the end or to a motion. Throws Error.
Asf parse_asf(Lines& lines);

/// Likewise, to the end. There is a track for each segment, in the file's unit.
Clip parse_amc(Lines& lines, const Asf& asf, std::vector<std::string>& warnings);

}  // namespace understudy::acclaim
