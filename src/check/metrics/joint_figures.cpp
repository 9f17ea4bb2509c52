#include "check/metrics/joint_figures.h"

#include <algorithm>

#include "base/slots.h"
#include "check/metrics/bones.h"
#include "math/math.h"
#include "rig/anatomy.h"

namespace understudy::measure {
namespace {

/// The height of the ankles in standing, and of the hips above them with the legs as straight as a
/// person's would leave them. A character may well be modelled with its knees bent.
glm::vec2 ankles_and_legs(const Performance& body) {
  const RigData& rig = body.rig();
  const auto ankles = feet_centre(rig.mapping, body.standing());
  const auto straight = feet_centre(rig.mapping, rig.aligned);
  if (!ankles || !straight) return {body.standing_hips(), 0.0F};
  return {ankles->y, (hip_centre(rig.mapping, rig.aligned).y - straight->y) * kHumanLeg / rig.size};
}

bool is_upright(const Performance& body, int frame) {
  constexpr float kLowestHips = 0.65F;      // Of their standing height.
  constexpr float kLowestShoulders = 0.2F;  // Metres above them.
  const int shoulder = body.mapping().node(Slot::LeftUpperArm);
  const bool stoops = body.mapping().plan == BodyPlan::Biped && body.has_path(shoulder) &&
                      body.position(shoulder, frame).y < body.hips(frame).y + kLowestShoulders;
  return !stoops && body.hips(frame).y > kLowestHips * body.standing_hips();
}

/// Turns a difference of this order over the body's step into one over 1/30 s.
float per_thirtieth(const Performance& body, int order) {
  return std::pow(1.0F / (30.0F * body.step_seconds()), static_cast<float>(order));
}

void measure_knees(const Performance& body, Readings& readings) {
  const int step = body.step();
  for (const Side side : kSides) {
    const std::vector<int> leg = limb_joints(body.mapping(), Limbs::Legs, side);
    if (leg.size() < 3) continue;
    const auto bend = [&](int frame) {
      return angle_between(Bone{leg[0], leg[1]}.direction(body, frame),
                           Bone{leg[1], leg[2]}.direction(body, frame));
    };
    for (int frame = step; frame + step < body.frame_count(); ++frame) {
      const float jolt = bend(frame - step) - (2.0F * bend(frame)) + bend(frame + step);
      readings[Figure::KneePop].add(std::abs(jolt) * per_thirtieth(body, 2) / kDegree,
                                    body.clip_frame(frame));
    }
  }
}

void measure_jitter(const Performance& body, const std::vector<Bone>& bones, Readings& readings) {
  // The step is made odd, or a shake from each frame to the next would cancel out.
  const int step = body.step() - (1 - (body.step() % 2));
  const float scale = std::pow(static_cast<float>(body.step()) / static_cast<float>(step), 3.0F) *
                      per_thirtieth(body, 3) / (kDegree * static_cast<float>(bones.size()));
  for (int frame = step; frame + (2 * step) < body.frame_count(); ++frame) {
    float sum = 0.0F;
    for (const Bone& bone : bones) {
      const auto at = [&](int steps) { return bone.direction(body, frame + (steps * step)); };
      sum += glm::length(at(2) - 3.0F * at(1) + 3.0F * at(0) - at(-1));
    }
    readings[Figure::Jitter].add(sum * scale, body.clip_frame(frame));
  }
}

void measure_seam(const Performance& body, const std::vector<Bone>& bones, Readings& readings) {
  const int last = body.frame_count() - 1;
  HeadingFit fit;
  for (const Bone& bone : bones) fit.add(bone.direction(body, 0), bone.direction(body, last));
  const glm::quat rotation = glm::angleAxis(fit.angle(), kUp);
  for (const Bone& bone : bones) {
    const float gap = angle_between(rotation * bone.direction(body, 0), bone.direction(body, last));
    readings[Figure::LoopSeam].add(gap / kDegree, body.clip_frame(last));
  }
}

/// The hips' way over the floor, about its own middle.
Path centred_way(const Performance& body) {
  glm::dvec3 sum(0.0);
  for (int frame = 0; frame < body.frame_count(); ++frame) sum += body.hips(frame);
  const glm::vec3 middle(sum / static_cast<double>(body.frame_count()));
  Path way(body.frame_count());
  for (int frame = 0; frame < body.frame_count(); ++frame) {
    way[frame] = horizontal(body.hips(frame) - middle);
  }
  return way;
}

}  // namespace

bool is_down(const Performance& body, int frame) {
  return body.hips(frame).y < 0.35F * body.standing_hips();
}

void measure_feet(const Performance& body, const Performance& witness, const Footing& footing,
                  Readings& readings) {
  for (const FootTrace& foot : footing.feet) {
    for (int frame = 0; frame < body.frame_count(); ++frame) {
      const int shown = body.clip_frame(frame);
      const float height = kCentimetres * (foot.lowest(frame) - foot.floors[frame]);
      readings[Figure::FloorPenetration].add(std::max(-height, 0.0F), shown);
      if (foot.support[frame] == Support::None) continue;
      const glm::vec3 slip = velocity(body, foot.bearing(frame), frame) - footing.ground[frame];
      readings[Figure::Slide].add(kCentimetres * glm::length(horizontal(slip)), shown);
      // The feet of a body that kneels or lies rest on their sides or tips.
      // Steps are scaled with the body, or not, so a foot on one has no known height.
      if (is_upright(witness, frame) && foot.on_step[frame] == 0 && std::isfinite(height))
        readings[Figure::Floating].add(std::max(height, 0.0F), shown);
    }
  }
}

void measure_smoothness(const Performance& body, Readings& readings) {
  const std::vector<Bone> bones = limb_bones(body.mapping(), Limbs::All);
  if (bones.empty() || body.frame_count() < 2) return;
  measure_knees(body, readings);
  measure_jitter(body, bones, readings);
  measure_seam(body, bones, readings);
}

void measure_likeness(const Performance& result, const Performance& source, Readings& readings) {
  for (const Limbs limbs : {Limbs::Arms, Limbs::Legs}) {
    for (const auto& [ours, theirs] : matching_bones(result.mapping(), source.mapping(), limbs)) {
      Reading& reading = readings[limbs == Limbs::Arms ? Figure::ArmError : Figure::LegError];
      for (int frame = 0; frame < result.frame_count(); ++frame) {
        reading.add(
            angle_between(ours.direction(result, frame), theirs.direction(source, frame)) / kDegree,
            result.clip_frame(frame));
      }
    }
  }
}

void measure_pops(const Performance& result, const Performance& source, Readings& readings) {
  const int step = result.step();
  const int count = result.frame_count() - step;
  std::vector<float> pops(std::max(count, 0));
  std::vector<float> allowed(pops.size());
  for (const auto& [ours, theirs] :
       matching_bones(result.mapping(), source.mapping(), Limbs::All)) {
    const auto turn = [step](const Bone& bone, const Performance& body, int frame) {
      return glm::distance(bone.direction(body, frame), bone.direction(body, frame + step));
    };
    for (int frame = 0; frame < count; ++frame) allowed[frame] = turn(theirs, source, frame);
    for (int frame = 0; frame < count; ++frame) {
      const float most = std::max({allowed[std::max(frame - step, 0)], allowed[frame],
                                   allowed[std::min(frame + step, count - 1)]});
      const float own = turn(ours, result, frame);
      if (own > most)
        pops[frame] = std::max(
            pops[frame], 2.0F * (std::asin(std::min(own / 2.0F, 1.0F)) - std::asin(most / 2.0F)));
    }
  }
  for (int frame = 0; frame < count; ++frame)
    readings[Figure::Pop].add(pops[frame] * per_thirtieth(result, 1) / kDegree,
                              result.clip_frame(frame));
}

void measure_hip_height(const Performance& result, const Performance& source, Readings& readings) {
  const glm::vec2 ours = ankles_and_legs(result);
  const glm::vec2 theirs = ankles_and_legs(source);
  const bool by_ankles = result.mapping().plan == BodyPlan::Biped && !result.rig().has_own_stance &&
                         !source.rig().has_own_stance && ours.y > 0.0F && theirs.y > 0.0F;
  for (int frame = 0; frame < result.frame_count(); ++frame) {
    // A body that kneels, lies or rolls is as high as it is thick.
    if (!is_upright(source, frame)) continue;
    const float height = source.hips(frame).y;
    const float expected = by_ankles ? ours.x + ((height - theirs.x) * ours.y / theirs.y)
                                     : height * (ours.x + ours.y) / (theirs.x + theirs.y);
    readings[Figure::HipHeight].add(kCentimetres * std::abs(result.hips(frame).y - expected),
                                    result.clip_frame(frame));
  }
}

void measure_drift(const Performance& result, const Performance& source, Readings& readings) {
  constexpr float kLeastTravel = 0.5F;
  const Path ours = centred_way(result);
  const Path theirs = centred_way(source);
  float travel = 0.0F;
  for (const glm::vec3& point : theirs) travel += glm::length(point);
  travel = std::max(travel / static_cast<float>(theirs.size()), kLeastTravel);
  for (int frame = 0; frame < result.frame_count(); ++frame) {
    readings[Figure::Drift].add(100.0F * glm::distance(ours[frame], theirs[frame]) / travel,
                                result.clip_frame(frame));
  }
}

}  // namespace understudy::measure
