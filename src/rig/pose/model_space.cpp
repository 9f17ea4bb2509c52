#include "math/math.h"
#include "math/statistics.h"
#include "rig/anatomy.h"
#include "rig/pose/pose.h"

namespace understudy {

Axis nearest_axis(const glm::vec3& direction) {
  int longest = 0;
  for (const int axis : {1, 2}) {
    if (std::abs(direction[axis]) > std::abs(direction[longest])) longest = axis;
  }
  return static_cast<Axis>((2 * longest) + (direction[longest] < 0.0F ? 1 : 0));
}

glm::vec3 snap_to_axis(const glm::vec3& direction, float tolerance) {
  const glm::vec3 axis = to_vector(nearest_axis(direction));
  return angle_between(direction, axis) <= tolerance ? axis : direction;
}

glm::quat model_rotation(const glm::vec3& up, const glm::vec3& forward) {
  return frame_from(kUp, kForward) * glm::conjugate(frame_from(up, forward));
}

glm::quat upright_rotation(const Mapping& mapping, const Pose& stance) {
  // A stoop or an animal's sloping legs are anatomy, so up snaps from far off.
  const glm::vec3 up = snap_to_axis(body_up(mapping, stance).value_or(kUp), 40.0F * kDegree);
  const auto left = body_left(mapping, stance);
  if (!left) return arc(up, kUp);
  return model_rotation(up, snap_to_axis(glm::cross(*left, up), 4.0F * kDegree));
}

std::optional<glm::vec3> up_in_motion(const Mapping& mapping, std::span<const Pose> samples) {
  if (samples.empty() || !feet_centre(mapping, samples[0])) return std::nullopt;
  glm::vec3 sum(0.0F);
  for (const Pose& sample : samples) sum += body_up(mapping, sample).value_or(glm::vec3(0.0F));
  const glm::vec3 up = to_vector(nearest_axis(sum));
  if (glm::dot(sum, up) < 0.8F * static_cast<float>(samples.size())) return std::nullopt;

  std::vector<float> heights;
  for (const Pose& sample : samples) heights.push_back(glm::dot(*feet_centre(mapping, sample), up));
  if (std::abs(median(heights)) > 0.4F * body_size(mapping, samples[0])) return std::nullopt;
  return up;
}

}  // namespace understudy
