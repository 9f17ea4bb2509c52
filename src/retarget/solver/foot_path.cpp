#include "math/simd/targets.h"
#include "retarget/solver/ops.h"
#include "retarget/solver/stances.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "retarget/solver/foot_path.cpp"
#include <hwy/foreach_target.h>

#include "retarget/kernels/foot-inl.h"

HWY_BEFORE_NAMESPACE();
namespace understudy::UNDERSTUDY_LANES {

class FootPlanner {
 public:
  FootPlanner(const Setup& setup, const FootPair& pair, const Motion& motion)
      : setup_(setup),
        pair_(pair),
        motion_(motion),
        steps_(setup, pair, motion.scene, motion.scale),
        stances_(setup, pair, motion),
        count_(motion.frame_count()),
        weight_(setup.settings.plant.weight),
        path_{&pair,
              std::vector<glm::vec3>(count_),
              std::vector<glm::quat>(count_),
              std::vector<glm::quat>(count_),
              stances_.planted(),
              std::vector(count_, setup.target.size)},
        floors_(count_) {}

  FootPath plan() && {
    follow_source();
    if (pair_.target->has_heel) lay_flat();
    hold_still();
    if (pair_.target->toes != kNoNode && motion_.ground.exists) bend_toes();
    if (motion_.ground.exists) clear_floor();
    for (int at = 0; at < count_; at += kLanes) {
      FootPose pose = load(path_, at);
      steps_.blend_with_fk(pose, motion_.target[at]);
      store(pose, path_, at);
    }
    return std::move(path_);
  }

 private:
  void follow_source() {
    const float floor = setup_.source.shape.floor + motion_.ground.lifts[pair_.source];
    std::vector<float> rises(count_);
    for (int at = 0; at < count_; at += kLanes) {
      const FootLead lead =
          steps_.lead(motion_.source[at], motion_.target[at], floor, motion_.ground.exists);
      store(lead.pose, path_, at);
      store(lead.rise, rises, at);
      store(lead.floor, floors_, at);
    }
    rises = blurred(rises, 0.08F * motion_.per_second());
    for (int frame = 0; frame < count_; ++frame) path_.ankles[frame].y += rises[frame];
  }

  void lay_flat() {
    std::vector<float> pitches(count_);
    std::vector<float> headings(count_);
    for (int at = 0; at < count_; at += kLanes) {
      const Quat rotation = load(path_.rotations, at);
      store(steps_.pitch_of(rotation), pitches, at);
      store(steps_.heading_of(rotation), headings, at);
    }
    stances_.lay_flat(pitches, headings);
    for (int at = 0; at < count_; at += kLanes) {
      FootPose pose = load(path_, at);
      steps_.tilt(pose, load(pitches, at), load(headings, at));
      store(pose, path_, at);
    }
  }

  void hold_still() {
    Stances::Sole sole{std::vector<glm::vec3>(count_), std::vector<glm::vec3>(count_),
                       std::vector<float>(count_)};
    for (int at = 0; at < count_; at += kLanes) {
      const FootPose pose = load(path_, at);
      store(pose.ankle + pose.rotation * Vec(pair_.points.heel), sole.heel, at);
      store(pose.ankle + pose.rotation * Vec(pair_.points.ball), sole.ball, at);
      store(pose.ankle.y - clearance(pair_.points, pose.rotation), sole.height, at);
    }
    const std::vector<glm::vec3> offsets = stances_.hold_still(sole, floors_);
    for (int frame = 0; frame < count_; ++frame) path_.ankles[frame] += weight_ * offsets[frame];
  }

  void bend_toes() {
    std::vector<float> bends(count_);
    for (int at = 0; at < count_; at += kLanes) {
      store(steps_.toe_bend(load(path_, at), load(floors_, at)), bends, at);
    }
    std::vector<float> smooth = blurred(bends, 0.07F * motion_.per_second());
    for (int frame = 0; frame < count_; ++frame) {
      if (stances_.on_ball(frame)) smooth[frame] = bends[frame];
    }
    for (int at = 0; at < count_; at += kLanes) {
      FootPose pose = load(path_, at);
      steps_.bend_toes(pose, load(smooth, at));
      store(pose.toe_rotation, path_.toe_rotations, at);
    }
  }

  void clear_floor() {
    std::vector<float> depths(count_);
    for (int at = 0; at < count_; at += kLanes) {
      const Real room = select(load(path_.planted, at) > 0.0F, 0.0F,
                               steps_.room_under(load(path_, at), load(floors_, at)));
      store(room, path_.room, at);
      store(max(-room, 0.0F), depths, at);
    }
    const float radius = 0.05F * motion_.per_second();
    const std::vector<float> smooth = envelope(depths, radius);
    const std::vector<float> held = envelope(path_.planted, radius);
    for (int frame = 0; frame < count_; ++frame) {
      const float lift = glm::mix(smooth[frame], depths[frame], held[frame]);
      path_.ankles[frame].y += weight_ * lift;
      path_.room[frame] += lift;
    }
  }

  Setup setup_;
  const FootPair& pair_;
  const Motion& motion_;
  FootSteps steps_;
  Stances stances_;
  int count_;
  float weight_;
  FootPath path_;
  std::vector<float> floors_;  ///< The height under which the sole may not go.
};

FootPath plan_foot(const Setup& setup, const FootPair& pair, const Motion& motion) {
  return FootPlanner(setup, pair, motion).plan();
}

}  // namespace understudy::UNDERSTUDY_LANES
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace understudy {

FootPath plan_foot(const Setup& setup, const FootPair& pair, const Motion& motion) {
  return UNDERSTUDY_KERNEL(plan_foot)(setup, pair, motion);
}

}  // namespace understudy
#endif
