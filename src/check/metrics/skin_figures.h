// The figures that are measured on the skinned mesh.
#pragma once
#include <optional>
#include <vector>

#include "check/metrics/performance.h"
#include "check/metrics/solid.h"

namespace understudy::measure {

class SkinGauge {
 public:
  explicit SkinGauge(const Performance& body);

  /// Skin under the floor, and the gap below the body while `witness` is down.
  void measure_floor(const Performance& witness, Readings& readings) const;

  /// Returns how many vertices the percentage is of.
  int measure_arms_in_body(Readings& readings) const;

  /// The gap and overlap between the hands at `frames`.
  void measure_hands(const std::vector<int>& frames, Readings& readings) const;

  /// The most that an edge of the mesh grows.
  void measure_tears(Readings& readings) const;

  /// Per side, some of the frames in which the hand rests on the trunk, the head or a leg.
  using HandFrames = std::array<std::vector<int>, 2>;
  [[nodiscard]] HandFrames hands_on_body() const;
  void measure_hands_on_body(const HandFrames& frames, Readings& readings) const;

 private:
  /// The gap between that hand and the body at each of `frames`, up to `most`.
  [[nodiscard]] std::vector<float> gaps_to_body(Side side, const std::vector<int>& frames,
                                                float most) const;
  /// Per vertex, whether the joint that moves it most is in that part of the arm on `side`.
  [[nodiscard]] std::vector<bool> beyond(Side side, Slot left_joint) const;
  /// `cell` is a share of the body's height.
  [[nodiscard]] Solid solid_of(const std::vector<bool>& vertices, float cell) const;

  const Performance& body_;
  Flesh flesh_;
  std::vector<glm::vec3> standing_;
  float bottom_ = 0.0F;
  float height_ = 0.0F;
};

/// How far the skin that no joint of the body carries gets from its position on the body, if there
/// is any such.
void measure_loose_skin(const Performance& body, Readings& readings);

/// The frames in which the palms meet, going by the joints.
std::vector<int> palm_touches(const Performance& body);

}  // namespace understudy::measure
