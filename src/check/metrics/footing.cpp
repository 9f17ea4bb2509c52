#include "check/metrics/footing.h"

#include <algorithm>

#include "base/slots.h"
#include "check/metrics/bones.h"
#include "math/filters.h"
#include "math/math.h"
#include "math/statistics.h"
#include "rig/anatomy.h"

namespace understudy::measure {
namespace {

/// When a point counts as planted. Metres and seconds.
struct StanceLimits {
  float height;       ///< Above the floor, or the point's usual lowest.
  float speed;        ///< Over the ground,
  float speed_share;  ///< or this share of the body's speed if that is more.
  bool trim;          ///< Leave out the first and last step, in which it lands and lifts.
};

constexpr StanceLimits kOnSource{0.04F, 0.12F, 0.08F, false};
/// A clip that is its own witness must be allowed to slide, or no slide would ever be seen.
constexpr StanceLimits kOnResult{0.015F, 0.35F, 0.3F, true};

/// A joint, or a point that is fixed to an ankle, given by where it is in standing.
struct Marker {
  int node;
  glm::vec3 standing;

  [[nodiscard]] Path trace(const Performance& body) const {
    const glm::vec3 offset = standing - body.standing()[node].translation;
    Path path(body.frame_count());
    for (int frame = 0; frame < body.frame_count(); ++frame) {
      path[frame] = body.position(node, frame) - standing.y * kUp;
      if (offset != glm::vec3(0.0F)) path[frame] += body.delta(node, frame) * offset;
    }
    return path;
  }
};

std::pair<Marker, Marker> heel_and_ball(const Performance& body, int ankle, Side side) {
  const Marker heel{ankle, horizontal(body.standing()[ankle].translation)};
  if (body.mapping().plan == BodyPlan::Quadruped) return {heel, heel};
  const int toe = toe_of(body.mapping(), side);
  if (body.mapping().node(on_side(side, Slot::LeftToes)) == kNoNode) {
    // A foot without toes tips over its very edges.
    for (const Foot& foot : body.rig().shape.feet) {
      if (foot.ankle() != ankle || !body.rig().shape.from_mesh) continue;
      const auto on_sole = [&](const BodyPoint& point) {
        const glm::vec3 offset =
            point.in(body.rig().reference) - body.rig().reference[ankle].translation;
        return Marker{ankle, heel.standing + (horizontal(offset) * (kHumanLeg / body.rig().size))};
      };
      return {heel, on_sole(foot.tip)};
    }
  }
  if (toe == kNoNode) return {heel, {ankle, heel.standing + 0.12F * kForward}};
  return {heel, {toe, body.standing()[toe].translation}};
}

Footing trace_feet(const Performance& body) {
  Footing footing{.ground = Path(body.frame_count(), glm::vec3(0.0F))};
  for (const Limbs limb : {Limbs::Legs, Limbs::Arms}) {
    if (limb == Limbs::Arms && body.mapping().plan == BodyPlan::Biped) continue;
    for (const Side side : kSides) {
      const std::vector<int> joints = limb_joints(body.mapping(), limb, side);
      if (joints.empty()) continue;
      const auto [heel, ball] = heel_and_ball(body, joints.back(), side);
      footing.feet.push_back({.side = side,
                              .front = limb == Limbs::Arms,
                              .heel = heel.trace(body),
                              .ball = ball.trace(body),
                              .support = std::vector(body.frame_count(), Support::None),
                              .on_step = std::vector<std::uint8_t>(body.frame_count()),
                              .floors = std::vector(body.frame_count(), 0.0F)});
    }
  }
  return footing;
}

float usual_lowest(const Path& path) {
  std::vector<float> heights;
  heights.reserve(path.size());
  for (const glm::vec3& point : path) heights.push_back(point.y);
  return percentile(heights, 0.05F);
}

/// How far the hips get from where they start.
float travel_of(const Performance& body) {
  float farthest = 0.0F;
  for (int frame = 0; frame < body.frame_count(); ++frame) {
    farthest = std::max(farthest, glm::length(horizontal(body.hips(frame) - body.hips(0))));
  }
  return farthest;
}

/// In an in-place clip, low feet mostly go one way, and the hips go nowhere.
void find_treadmill(const Performance& body, Footing& footing) {
  std::vector<glm::vec3> velocities;
  for (const FootTrace& foot : footing.feet) {
    const float low = usual_lowest(foot.ball) + 0.015F;
    for (int frame = 0; frame + body.step() < body.frame_count(); ++frame) {
      if (std::max(foot.ball[frame].y, foot.ball[frame + body.step()].y) > low) continue;
      velocities.push_back(horizontal(velocity(body, foot.ball, frame)));
    }
  }
  const glm::vec3 usual = median(velocities);
  const float speed = glm::length(usual);
  const auto agreeing = std::ranges::count_if(velocities, [&](const glm::vec3& one) {
    return glm::dot(one, usual) > 0.5F * speed * speed;
  });
  const double belt = speed * body.rate().seconds_at(body.frame_count() - 1);
  if (speed < 0.15F || 5 * agreeing < 3 * std::ssize(velocities) || travel_of(body) > 0.4 * belt)
    return;
  footing.in_place = true;
  std::ranges::fill(footing.ground, usual);
}

std::vector<bool> planted_steps(const Performance& body, const Path& path, const Path& ground,
                                const StanceLimits& still) {
  const int step = body.step();
  const int count = std::max(body.frame_count() - step, 0);
  const float low = std::max(usual_lowest(path), 0.0F) + still.height;
  const auto pace = [&](int frame) {
    const glm::vec3 moved = horizontal(body.hips(frame + step) - body.hips(frame));
    return glm::distance(moved / body.step_seconds(), ground[frame]);
  };
  const auto is_still = [&](int frame) {
    const glm::vec3 moving = velocity(body, path, frame) - ground[frame];
    return path[frame + step].y < low &&
           std::abs(moving.y) < kOnSource.speed + (0.04F * pace(frame)) &&
           glm::length(moving) < std::max(still.speed, still.speed_share * pace(frame));
  };
  std::vector<bool> planted(body.frame_count());
  for (int first = 0; first < count; ++first) {
    int end = first;
    while (end < count && is_still(end)) ++end;
    constexpr float kRunning = 2.2F;
    const int steps = pace(first) > kRunning ? 1 : 3;
    if (end - first > (steps - 1) * step) {
      const int trim = still.trim && end - first > 2 * step ? step : 0;
      std::fill(planted.begin() + first + trim, planted.begin() + end - trim, true);
    }
    first = end;
  }
  return planted;
}

/// A level foot that stays still for so long, above or below the floor, is on a step.
void find_steps(const Performance& body, const Path& ground, FootTrace& foot) {
  constexpr float kShortestStand = 0.2F;
  constexpr float kLowestStep = 0.08F;
  constexpr float kLevel = 0.03F;
  Flags stands(body.frame_count());
  for (int frame = 0; frame + body.step() < body.frame_count(); ++frame) {
    stands[frame] =
        std::abs(foot.lowest(frame)) > kLowestStep &&
        foot.heel[frame].y > foot.ball[frame].y - kLevel &&
        body.hips(frame).y - foot.ball[frame].y > kHumanLeg / 2.0F &&
        glm::distance(velocity(body, foot.ball, frame), ground[frame]) < kOnSource.speed;
  }
  for (const Span& run : runs_of(stands)) {
    if (body.rate().seconds_at(run.size()) < kShortestStand) continue;
    std::fill_n(foot.support.begin() + run.first, run.size(), Support::Ball);
    std::fill_n(foot.on_step.begin() + run.first, run.size(), 1);
  }
}

Footing detect_footing(const Performance& body, const StanceLimits& still) {
  Footing footing = trace_feet(body);
  find_treadmill(body, footing);
  for (FootTrace& foot : footing.feet) {
    const std::vector<bool> heel = planted_steps(body, foot.heel, footing.ground, still);
    const std::vector<bool> ball = planted_steps(body, foot.ball, footing.ground, still);
    for (int frame = 0; frame < body.frame_count(); ++frame) {
      if (heel[frame]) foot.support[frame] = Support::Heel;
      if (ball[frame]) foot.support[frame] = Support::Ball;
    }
  }
  return footing;
}

/// Sets the ground's velocity to the planted feet's usual one within `reach` frames.
void follow_planted_feet(const Performance& body, Footing& footing, int reach) {
  footing.in_place = true;
  for (int frame = 0; frame < body.frame_count(); ++frame) {
    if (frame > 0 && reach >= body.frame_count()) {
      footing.ground[frame] = footing.ground[0];
      continue;
    }
    std::vector<glm::vec3> velocities;
    for (const FootTrace& foot : footing.feet) {
      for (int i = std::max(frame - reach, 0); i < std::min(frame + reach, body.frame_count());
           ++i) {
        if (foot.support[i] == Support::None) continue;
        velocities.push_back(horizontal(velocity(body, foot.bearing(i), i)));
      }
    }
    footing.ground[frame] = median(velocities);
  }
}

}  // namespace

glm::vec3 velocity(const Performance& body, const Path& path, int frame) {
  return (path[frame + body.step()] - path[frame]) / body.step_seconds();
}

Footings find_footings(const Comparison& comparison) {
  const Performance& result = comparison.result;
  if (!comparison.source) return {.result = detect_footing(result, kOnResult)};

  const Performance& source = comparison.unclosed ? *comparison.unclosed : *comparison.source;
  Footings footings{trace_feet(result), detect_footing(source, kOnSource)};
  for (FootTrace& theirs : footings.source->feet) {
    // A foot that never comes nearer to the floor is swimming, hanging or on steps.
    constexpr float kOffFloor = 0.15F;
    if (std::abs(usual_lowest(theirs.ball)) > kOffFloor)
      std::ranges::fill(theirs.support, Support::None);
    find_steps(source, footings.source->ground, theirs);
    for (int frame = 0; frame < source.frame_count(); ++frame) {
      // Far below the floor, there is none.
      if (theirs.lowest(frame) < -kOffFloor) theirs.floors[frame] = -INFINITY;
    }
    for (FootTrace& ours : footings.result.feet) {
      if (ours.side != theirs.side || ours.front != theirs.front) continue;
      std::tie(ours.support, ours.on_step, ours.floors) =
          std::tie(theirs.support, theirs.on_step, theirs.floors);
    }
  }
  const float travel = travel_of(*comparison.source);
  if (footings.source->in_place) {
    follow_planted_feet(result, footings.result, result.frame_count());
  } else if (travel > 0.5F && travel_of(result) < 0.2F * travel) {
    follow_planted_feet(result, footings.result, 8 * result.step());
  }
  return footings;
}

}  // namespace understudy::measure
