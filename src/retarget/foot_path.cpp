#include "retarget/foot_path.h"

#include "retarget/arm_controls.h"
#include "retarget/cycle.h"
#include "retarget/soles.h"
#include "rig/anatomy.h"

namespace understudy {
namespace {

/// A source foot that creeps further than this in one contact slides on purpose; in leg lengths.
constexpr float kMostCreep = 0.12F;
/// Likewise for a flat foot that turns.
constexpr float kMostSwivel = 12.0F * kDegree;
constexpr float kMostToeBend = 65.0F * kDegree;

/// The points of a foot that can meet the floor, as offsets along its ankle's axes.
struct FootPoints {
  FootPoints(const RigData& rig, const Foot& foot)
      : heel(from_ankle(rig, foot, foot.heel.in(rig.reference))),
        ball(from_ankle(rig, foot, foot.ball.in(rig.reference))),
        along(from_ankle(rig, foot, foot.ball.in(rig.reference) - foot.ball_height * kUp) - heel),
        unalign(glm::conjugate(rig.aligned[foot.ankle()].rotation)),
        ball_height(foot.ball_height),
        ankle_radius(std::min(0.55F * standing_height(rig, foot), standing_height(rig, foot))) {}

  static float standing_height(const RigData& rig, const Foot& foot) {
    return rig.reference[foot.ankle()].translation.y - rig.shape.floor;
  }

  static glm::vec3 from_ankle(const RigData& rig, const Foot& foot, const glm::vec3& place) {
    return BodyPoint::at(rig.reference, foot.ankle(), place).offset;
  }

  /// How far above the floor the ankle is when the foot just touches it.
  [[nodiscard]] float clearance(const glm::quat& rotation) const {
    // On its instep or its side, a foot is thicker under the ball than on its sole.
    const glm::vec3 down = glm::conjugate(rotation * unalign) * -kUp;
    const float off_sole = std::max(ramp(0.0F, 0.6F, down.y), ramp(0.6F, 0.95F, std::abs(down.x)));
    const float under_ball =
        glm::mix(ball_height, std::max(ball_height, 0.8F * ankle_radius), off_sole);
    return std::max({-(rotation * heel).y, under_ball - (rotation * ball).y, ankle_radius});
  }

  glm::vec3 heel;
  glm::vec3 ball;
  glm::vec3 along;  ///< The sole from heel to ball.
  glm::quat unalign;
  float ball_height;
  float ankle_radius;
};

class FootPlanner {
 public:
  FootPlanner(const Setup& setup, const FootPair& pair, const Motion& motion)
      : setup_(setup),
        motion_(motion),
        ours_(*pair.target),
        theirs_(setup.source.shape.feet[pair.source]),
        points_(setup.target, ours_),
        source_points_(setup.source, theirs_),
        sole_(track_sole(setup.source, motion, pair.source)),
        holds_(motion.holds[theirs_.chain]),
        count_(motion.frame_count()),
        fade_(setup.settings.plant.blend_seconds * motion.per_second()),
        weight_(setup.settings.plant.weight),
        path_{.pair = pair} {
    if (!ours_.has_heel) holds_.heel.assign(count_, false);
    for (int frame = 0; frame < count_; ++frame) {
      const Pose& world = motion.target[frame];
      path_.rotations.push_back(world[ours_.ankle()].rotation);
      path_.toe_rotations.push_back(world[ours_.tip.node].rotation);
      path_.planted.push_back(weight_ > 0.0F && (holds_.heel[frame] || holds_.ball[frame]));
    }
  }

  FootPath plan() && {
    if (ours_.has_heel && theirs_.has_heel) temper_roll();
    follow_source();
    if (ours_.has_heel) lay_flat();
    hold_still();
    if (ours_.toes != kNoNode && motion_.ground.exists) bend_toes();
    path_.room.assign(count_, setup_.target.size);
    if (motion_.ground.exists) clear_floor();
    blend_with_fk();
    return std::move(path_);
  }

 private:
  /// The leg's hip joint, from the middle of the hips.
  static glm::vec3 stance_of(const RigData& rig, const Foot& foot, const Pose& world) {
    return world[foot.bones[0]].translation - hip_centre(rig.mapping, world);
  }

  /// The source's scaled place, moved by the difference in build: a wide body does not walk on a
  /// slim one's line.
  [[nodiscard]] glm::vec3 scaled_place(int frame) const {
    const auto& [source, target, settings] = setup_;
    const Pose& from = motion_.source[frame];
    const Pose& to = motion_.target[frame];
    const glm::vec3 hips = hip_centre(source.mapping, from);
    const glm::vec3 build =
        stance_of(target, ours_, to) - motion_.scale * stance_of(source, theirs_, from);
    const glm::vec3 step = from[theirs_.ankle()].translation - hips;
    glm::vec3 offset = motion_.scene.scale * step + build;
    if (settings.stride != 1.0F || settings.stance != 1.0F) {
      const glm::vec3 left = horizontal(body_left(target.mapping, to).value_or(kLeft));
      const glm::vec3 unstretched = motion_.scene.scale * step / settings.stride + build;
      offset += left * glm::dot(settings.stance * unstretched - offset, left);
    }
    return motion_.scene(hips) + offset;
  }

  [[nodiscard]] float on_target(float source_height) const {
    return setup_.target.shape.floor + (motion_.scene.scale.y * source_height);
  }

  /// A foot that is large for its leg rolls less, or it would lever the knee up at every step.
  void temper_roll() {
    const float theirs = motion_.scale * glm::length(source_points_.ball);
    const float kept =
        std::clamp(std::pow(1.2F * theirs / glm::length(points_.ball), 0.7F), 0.5F, 1.0F);
    const auto temper = [&](glm::quat& rotation, int node) {
      const glm::quat turn = rotation * glm::conjugate(setup_.target.aligned[node].rotation);
      const glm::vec3 along = turn * kForward;
      const float back = (kept - 1.0F) * std::asin(std::clamp(along.y, -1.0F, 1.0F)) *
                         ramp(-0.6F, 0.3F, (turn * kUp).y);
      rotation = glm::angleAxis(weight_ * back, turn * -kLeft) * rotation;
    };
    for (int frame = 0; kept < 1.0F && frame < count_; ++frame) {
      temper(path_.rotations[frame], ours_.ankle());
      temper(path_.toe_rotations[frame], ours_.tip.node);
    }
  }

  /// Near the floor, heights go by the sole, since feet differ in size more than legs do.
  void follow_source() {
    std::vector<float> rises;
    for (int frame = 0; frame < count_; ++frame) {
      const Transform& ankle = motion_.source[frame][theirs_.ankle()];
      const float floor = setup_.source.shape.floor + motion_.ground.lifts[path_.pair.source];
      float height = ankle.translation.y - floor - source_points_.clearance(ankle.rotation);
      if (motion_.ground.exists) height = above_floor(height, setup_.source.size);
      floors_.push_back(on_target(std::min(height, 0.0F)));
      // An animal's legs are jointed too differently for the source's place to suit them.
      const bool by_source = ours_.has_heel && theirs_.has_heel;
      path_.ankles.push_back(by_source ? scaled_place(frame)
                                       : motion_.target[frame][ours_.ankle()].translation);
      const float aloft = by_source ? ramp(0.05F, 0.3F, height / setup_.source.size) : 1.0F;
      rises.push_back(
          (1.0F - aloft) *
          (on_target(height) + points_.clearance(path_.rotations[frame]) - path_.ankles[frame].y));
    }
    rises = blurred(rises, 0.08F * motion_.per_second());
    const glm::vec3& offset = setup_.settings.foot_offset[path_.pair.chain->side];
    for (int frame = 0; frame < count_; ++frame) {
      path_.ankles[frame] += rises[frame] * kUp +
                             horizontal(body_offset(setup_.target, motion_.target[frame], offset));
    }
  }

  /// Turns the foot so that heel and ball can both be held, and neither goes through the floor.
  void lay_flat() {
    std::vector<float> pitches;
    std::vector<float> headings;
    std::vector<bool> flat;
    for (int frame = 0; frame < count_; ++frame) {
      const glm::vec3 along = path_.rotations[frame] * points_.along;
      pitches.push_back(std::atan2(along.y, glm::length(horizontal(along))));
      headings.push_back(
          unwrap_angle(std::atan2(along.x, along.z), frame > 0 ? headings.back() : 0));
      flat.push_back(holds_.heel[frame] && holds_.ball[frame]);
    }
    std::vector<glm::vec2> turns(count_, glm::vec2(0.0F));
    const std::vector<Span> spans = runs_of(flat);
    for (const Span& span : spans) {
      const float heading = typical(headings, span, motion_);
      for (int frame = span.first; frame <= span.last; ++frame) {
        turns[frame] = {-pitches[frame],
                        std::clamp(heading - headings[frame], -kMostSwivel, kMostSwivel)};
      }
    }
    fade_between(turns, spans, fade_ / 2.0F);
    for (int frame = 0; frame < count_; ++frame) {
      float pitch = turns[frame].x;
      if (holds_.ball[frame]) pitch = std::min(pitch, -pitches[frame]);
      if (holds_.heel[frame]) pitch = std::max(pitch, -pitches[frame]);
      const glm::vec3 right = glm::cross(path_.rotations[frame] * points_.along, kUp);
      const glm::quat turn = glm::angleAxis(weight_ * turns[frame].y, kUp) *
                             glm::angleAxis(weight_ * pitch, unit_or(right, kLeft));
      path_.rotations[frame] = turn * path_.rotations[frame];
      path_.toe_rotations[frame] = turn * path_.toe_rotations[frame];
    }
  }

  /// Sets the offsets that take the slide out of one stance. The foot rolls about whichever point
  /// is held, so its path is fixed but for where it starts.
  void hold_stance(const Span& stance, std::vector<glm::vec3>& offsets,
                   std::vector<glm::vec3>& creeps) {
    for (int frame = stance.first + 1; frame <= stance.last; ++frame) {
      const bool on_heel = holds_.heel[frame] && holds_.heel[frame - 1] &&
                           !(holds_.ball[frame] && holds_.ball[frame - 1]);
      const glm::vec3& pivot = on_heel ? points_.heel : points_.ball;
      const glm::vec3 slide = path_.ankles[frame] - path_.ankles[frame - 1] +
                              path_.rotations[frame] * pivot - path_.rotations[frame - 1] * pivot;
      offsets[frame] = offsets[frame - 1] + motion_.scene.scale * motion_.ground.step - slide;
      const std::vector<glm::vec3>& theirs = on_heel ? sole_.heel : sole_.ball;
      creeps[frame] = creeps[frame - 1] + theirs[frame] - theirs[frame - 1] - motion_.ground.step;
    }
    const glm::vec3 usual_offset = typical(offsets, stance, motion_);
    const glm::vec3 usual_creep = typical(creeps, stance, motion_);
    // A foot that stays down all through a loop must end where it began, unless it spins there.
    const Span& own = motion_.own;
    const bool endless =
        motion_.loops() && stance.holds(own.first) && stance.holds(own.last) &&
        glm::distance(offsets[own.last], offsets[own.first]) < 0.05F * setup_.target.size;
    const glm::vec3 drift =
        endless ? (offsets[own.last] - offsets[own.first]) / (own.size() - 1.0F) : glm::vec3(0.0F);
    const float support = on_target(typical(holds_.height, stance, motion_));
    for (int frame = stance.first; frame <= stance.last; ++frame) {
      const glm::vec3 creep = horizontal(creeps[frame] - usual_creep);
      const float beyond = std::max(glm::length(creep) - (kMostCreep * setup_.source.size), 0.0F);
      offsets[frame] += motion_.scene.scale * unit_or(creep, kLeft) * (endless ? 0.0F : beyond) -
                        usual_offset - drift * static_cast<float>(frame - own.first);
      offsets[frame].y =
          support + points_.clearance(path_.rotations[frame]) - path_.ankles[frame].y;
      floors_[frame] = support;
    }
  }

  void hold_still() {
    std::vector<glm::vec3> offsets(count_, glm::vec3(0.0F));
    std::vector<glm::vec3> creeps = offsets;
    const std::vector<Span> stances = runs_of(path_.planted);
    for (const Span& stance : stances) hold_stance(stance, offsets, creeps);
    fade_between(offsets, stances, fade_);
    for (int frame = 0; frame < count_; ++frame) path_.ankles[frame] += weight_ * offsets[frame];
  }

  /// From the ball to the tip of the toes.
  [[nodiscard]] glm::vec3 toe_bone(int frame) const {
    return path_.toe_rotations[frame] * ours_.tip.offset;
  }

  /// The axis about which the toes bend upward.
  [[nodiscard]] glm::vec3 toe_axis(int frame) const {
    const glm::quat& aligned = setup_.target.aligned[ours_.toes].rotation;
    return path_.toe_rotations[frame] * (glm::conjugate(aligned) * -kLeft);
  }

  /// The least bend that keeps the tip of the toes out of the floor.
  [[nodiscard]] float toe_bend(int frame) const {
    const glm::vec3 axis = toe_axis(frame);
    const glm::vec3 bone = toe_bone(frame);
    const float ball = (path_.ankles[frame] + path_.rotations[frame] * points_.ball).y;
    const float room = std::max(ball - floors_[frame], points_.ball_height);
    const glm::vec2 swing(reject(bone, axis).y, glm::cross(axis, bone).y);
    if (bone.y >= -room || glm::length(swing) < 0.3F * glm::length(bone)) return 0.0F;
    const float wanted = (swing.x - room - bone.y) / glm::length(swing);
    const float highest = std::atan2(swing.y, swing.x);
    const float spread = std::acos(std::clamp(wanted, -1.0F, 1.0F));
    // A foot that lies on its instep points its toes instead.
    const bool points = highest < 0.0F && highest > -0.8F * kPi;
    const float bend = points ? highest + spread : unwrap_angle(highest, kPi) - spread;
    return std::clamp(bend, -kMostToeBend, kMostToeBend);
  }

  void bend_toes() {
    std::vector<float> bends;
    bends.reserve(count_);
    for (int frame = 0; frame < count_; ++frame) bends.push_back(toe_bend(frame));
    const std::vector<float> smooth = blurred(bends, 0.07F * motion_.per_second());
    for (int frame = 0; frame < count_; ++frame) {
      const float bend = holds_.ball[frame] ? bends[frame] : smooth[frame];
      path_.toe_rotations[frame] =
          glm::angleAxis(weight_ * bend, toe_axis(frame)) * path_.toe_rotations[frame];
    }
  }

  void clear_floor() {
    std::vector<float> depths(count_, 0.0F);
    for (int frame = 0; frame < count_; ++frame) {
      path_.room[frame] = 0.0F;
      if (path_.planted[frame]) continue;
      const glm::quat& rotation = path_.rotations[frame];
      float clearance = points_.clearance(rotation);
      if (ours_.toes != kNoNode) {
        clearance = std::max(clearance, -(rotation * points_.ball + toe_bone(frame)).y);
      }
      path_.room[frame] = path_.ankles[frame].y - floors_[frame] - clearance;
      depths[frame] = std::max(-path_.room[frame], 0.0F);
    }
    const float radius = 0.05F * motion_.per_second();
    const std::vector<float> smooth = envelope(depths, radius);
    const std::vector<float> held =
        envelope(std::vector<float>(path_.planted.begin(), path_.planted.end()), radius);
    for (int frame = 0; frame < count_; ++frame) {
      const float lift = glm::mix(smooth[frame], depths[frame], held[frame]);
      path_.ankles[frame].y += weight_ * lift;
      path_.room[frame] += lift;
    }
  }

  void blend_with_fk() {
    const Side side = path_.pair.chain->side;
    const float weight = setup_.settings.foot_ik[side];
    const float raised = setup_.settings.foot_offset[side].y / setup_.target.true_scale;
    for (int frame = 0; frame < count_; ++frame) {
      path_.ankles[frame].y += raised;
      if (weight == 1.0F) continue;
      const Transform& ankle = motion_.target[frame][ours_.ankle()];
      const glm::quat& toes = motion_.target[frame][ours_.tip.node].rotation;
      path_.ankles[frame] = glm::mix(ankle.translation, path_.ankles[frame], weight);
      path_.rotations[frame] = glm::slerp(ankle.rotation, path_.rotations[frame], weight);
      path_.toe_rotations[frame] = glm::slerp(toes, path_.toe_rotations[frame], weight);
    }
  }

  Setup setup_;
  const Motion& motion_;
  const Foot& ours_;
  const Foot& theirs_;
  FootPoints points_;
  FootPoints source_points_;
  SoleTrack sole_;
  Holds holds_;
  int count_;
  float fade_;  ///< In frames.
  float weight_;
  FootPath path_;
  std::vector<float> floors_;  ///< The height under which the sole may not go.
};

}  // namespace

std::vector<FootPair> pair_feet(const Setup& setup, const Pairing& pairing) {
  std::vector<FootPair> pairs;
  for (const Foot& ours : setup.target.shape.feet) {
    const Chain& chain = setup.target.mapping.chains[ours.chain];
    for (int foot = 0; foot < std::ssize(setup.source.shape.feet); ++foot) {
      const Chain& theirs = setup.source.mapping.chains[setup.source.shape.feet[foot].chain];
      if (pairing.source_of(chain) == &theirs && setup.settings.foot_ik[chain.side] > 0.0F) {
        pairs.push_back({&ours, foot, &chain});
      }
    }
  }
  return pairs;
}

FootPath plan_foot(const Setup& setup, const FootPair& pair, const Motion& motion) {
  return FootPlanner(setup, pair, motion).plan();
}

}  // namespace understudy
