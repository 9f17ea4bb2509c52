#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <limits>
#include <vector>

#include "formats/gltf/read/parts.h"

namespace understudy::gltf {
namespace {

double scale_of(const glm::dmat4& matrix) { return std::cbrt(std::abs(glm::determinant(matrix))); }

/// The positions of a skin's joints in one pose.
struct Figure {
  std::vector<glm::dvec3> points;
  glm::dvec3 low{std::numeric_limits<double>::max()};
  glm::dvec3 high{std::numeric_limits<double>::lowest()};
  glm::dvec3 sum{0.0};

  void add(const glm::dvec3& point) {
    points.push_back(point);
    low = glm::min(low, point);
    high = glm::max(high, point);
    sum += point;
  }
  [[nodiscard]] glm::dvec3 centre() const { return sum / static_cast<double>(points.size()); }
  [[nodiscard]] double size() const { return glm::distance(low, high); }
  [[nodiscard]] Figure moved(const glm::dmat4& frame) const {
    Figure figure;
    for (const glm::dvec3& point : points) figure.add(frame * glm::dvec4(point, 1.0));
    return figure;
  }
};

bool same_frame(const glm::dmat4& a, const glm::dmat4& b, double size) {
  constexpr double kTolerance = 2e-3;
  for (int column = 0; column < 4; ++column) {
    const double unit = column < 3 ? glm::length(a[column]) : std::max(size, 1e-3);
    if (glm::distance(a[column], b[column]) > kTolerance * unit) return false;
  }
  return true;
}

/// The frame that more than half of `frames` are. A spread of them is tried, to stay linear.
std::optional<glm::dmat4> majority(std::span<const glm::dmat4> frames, double size) {
  constexpr std::size_t kTries = 16;
  for (std::size_t at = 0; at < frames.size(); at += 1 + (frames.size() / kTries)) {
    const auto agrees = [&](const glm::dmat4& other) {
      return same_frame(frames[at], other, size);
    };
    if (2 * std::ranges::count_if(frames, agrees) > std::ssize(frames)) return frames[at];
  }
  return std::nullopt;
}

double median_scale(std::span<const glm::dmat4> frames) {
  std::vector<double> scales;
  for (const glm::dmat4& frame : frames) scales.push_back(scale_of(frame));
  std::ranges::sort(scales);
  return scales[scales.size() / 2];
}

/// How badly `bound` stands in for `posed`: unlike in shape and attitude, or off the floor.
/// About 0.3 for a body that lies where the other stands.
double misfit(const Figure& bound, const Figure& posed) {
  const glm::dvec3 shift = posed.centre() - bound.centre();
  double apart = 0.0;
  for (std::size_t joint = 0; joint < posed.points.size(); ++joint) {
    apart += glm::distance(bound.points[joint] + shift, posed.points[joint]);
  }
  apart /= static_cast<double>(posed.points.size());

  const double height = std::max(bound.high.y - bound.low.y, 0.05 * posed.size());
  const double ankle = 0.06 * height;
  const double off_floor = std::min(std::max({-bound.low.y, bound.low.y - ankle, 0.0}),
                                    std::abs(bound.low.y - posed.low.y));
  constexpr double kTieBreak = 0.01;
  return (apart / posed.size()) + (4.0 * off_floor / height) +
         (kTieBreak * std::min(glm::length(shift) / posed.size(), 1.0));
}

/// `frame` at `scale`, moved so that the top joint and the soles are those of the node pose. This
/// undoes quantisation, which scales and shifts but never turns.
glm::dmat4 refitted(glm::dmat4 frame, double scale, const Figure& unplaced, const Figure& posed) {
  frame = glm::dmat4(glm::dmat3(frame) * (scale / scale_of(frame)));
  const Figure bound = unplaced.moved(frame);
  frame[3] = glm::dvec4(posed.points.front() - bound.points.front(), 1.0);
  frame[3].y = posed.low.y - bound.low.y;
  return frame;
}

}  // namespace

bool is_invertible(const glm::dmat4& matrix) {
  const double scale = scale_of(matrix);
  return scale > 1e-9 && scale < 1e9;
}

glm::dmat4 find_bind_frame(std::span<const BoundJoint> joints, std::span<const glm::dmat4> usual) {
  Figure posed;
  Figure unplaced;
  std::vector<glm::dmat4> fitted;  // The frame that binds each joint where the node pose has it.
  std::vector<glm::dmat4> shared;  // And the one that binds it where another skin does.
  for (const BoundJoint& joint : joints) {
    if (!is_invertible(joint.world * joint.inverse_bind)) continue;
    posed.add(joint.world[3]);
    unplaced.add(glm::inverse(joint.inverse_bind)[3]);
    fitted.push_back(joint.world * joint.inverse_bind);
    if (joint.settled) shared.push_back(*joint.settled * joint.inverse_bind);
  }
  if (fitted.empty()) return glm::dmat4(1.0);
  if (const auto frame = majority(shared, posed.size())) return *frame;
  if (posed.size() < 1e-9) return fitted.front();

  const std::optional<glm::dmat4> agreed = majority(fitted, posed.size());
  for (const glm::dmat4& frame : usual) {
    if (agreed && same_frame(*agreed, frame, posed.size())) return frame;
  }
  // The node pose is not the bind pose, or the frame is an odd one. A fitted frame would copy the
  // lean of posed hips into the bind pose, so the more a frame is fitted, the better it must be.
  glm::dmat4 best = fitted.front();
  double least = misfit(unplaced.moved(best), posed) + 0.3;
  const auto consider = [&](const glm::dmat4& frame, double handicap) {
    const double cost = misfit(unplaced.moved(frame), posed) + handicap;
    if (cost < least) {
      least = cost;
      best = frame;
    }
  };
  const double scale = median_scale(fitted);
  for (const glm::dmat4& frame : usual) {
    if (!is_invertible(frame)) continue;
    if (std::abs(scale_of(frame) / scale - 1.0) < 0.02) consider(frame, 0.0);
    consider(refitted(frame, scale, unplaced, posed), 0.1);
  }
  if (agreed) consider(*agreed, 0.25);
  return best;
}

}  // namespace understudy::gltf
