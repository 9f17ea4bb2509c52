// Generated motions whose scene is known from their making. The actor has no root, and unrotated
// joints.
#pragma once
#include <algorithm>

#include "retarget/solver/stage.h"

namespace understudy::test {

inline void set_turn(Clip& clip, const Actor& actor, Slot slot, int frame, float degrees,
                     const glm::vec3& axis) {
  clip.tracks[actor.node(slot)].rotations[frame] = glm::angleAxis(degrees * kDegree, axis);
}

/// Moves each frame so that `slot` is at `place(frame)`.
inline void hang_by(Clip& clip, const Actor& actor, Slot slot,
                    const std::function<glm::vec3(int)>& place) {
  const Clip before = clip;
  carry(clip, actor, [&](int frame) { return place(frame) - actor.place(before, slot, frame); });
}

/// Both legs, with the feet level.
inline void bend_legs(Clip& clip, const Actor& actor, int frame, float thigh, float knee) {
  for (const Side side : kSides) {
    set_turn(clip, actor, on_side(side, Slot::LeftUpperLeg), frame, -thigh, kLeft);
    set_turn(clip, actor, on_side(side, Slot::LeftLowerLeg), frame, knee, kLeft);
    set_turn(clip, actor, on_side(side, Slot::LeftFoot), frame, thigh - knee, kLeft);
  }
}

inline Clip with_arms_down(const Actor& actor, int frames) {
  Clip clip = still_clip(actor, frames);
  rotate(clip, actor.node(Slot::LeftUpperArm), -75, kForward);
  rotate(clip, actor.node(Slot::RightUpperArm), 75, kForward);
  return clip;
}

/// Stands for 20 frames on each of four levels, `rise` apart from `lowest` on, and hops between
/// them in 10. The last frame of each stand is a multiple of 30, plus 20.
inline Clip make_hops(const Actor& actor, float lowest, float rise) {
  Clip clip = with_arms_down(actor, 111);
  for (int frame = 0; frame < clip.frame_count; ++frame) bend_legs(clip, actor, frame, 15, 30);
  const glm::vec3 ball = actor.rest()[actor.node(Slot::LeftToes)].translation;
  hang_by(clip, actor, Slot::LeftToes, [&](int frame) {
    const int step = frame / 30;
    const float share = std::max((frame % 30) - 20, 0) / 10.0F;
    const float arc = 4.9F * share * (1 - share) / 9;
    return ball + glm::vec3(0, lowest + (rise * (step + share)) + arc, 0.3F * (step + share));
  });
  return clip;
}

/// Sits down on a chair as high as its knees, and is seated from frame 30 on.
inline Clip make_sitting(const Actor& actor) {
  Clip clip = with_arms_down(actor, 70);
  for (int frame = 0; frame < clip.frame_count; ++frame) {
    const float angle = 90 * smoothstep(5, 30, frame);
    bend_legs(clip, actor, frame, angle, angle);
  }
  hang_by(clip, actor, Slot::LeftToes,
          [&](int) { return actor.rest()[actor.node(Slot::LeftToes)].translation; });
  return clip;
}

/// Pull-ups, with the left wrist at `bar`.
inline Clip make_pull_ups(const Actor& actor, const glm::vec3& bar) {
  Clip clip = still_clip(actor, 60);
  for (int frame = 0; frame < clip.frame_count; ++frame) {
    const float bend = 15 + (35 * std::pow(std::sin(kPi * frame / 45), 2.0F));
    for (const Side side : kSides) {
      const glm::quat up = glm::angleAxis(kPi / 2, side == Side::Left ? kForward : -kForward);
      clip.tracks[actor.node(on_side(side, Slot::LeftUpperArm))].rotations[frame] =
          glm::angleAxis(bend * kDegree, kLeft) * up;
      clip.tracks[actor.node(on_side(side, Slot::LeftLowerArm))].rotations[frame] =
          glm::angleAxis(-2 * bend * kDegree, glm::conjugate(up) * kLeft);
      clip.tracks[actor.node(on_side(side, Slot::LeftHand))].rotations[frame] =
          glm::angleAxis(bend * kDegree, glm::conjugate(up) * kLeft);
    }
  }
  hang_by(clip, actor, Slot::LeftHand, [&](int) { return bar; });
  return clip;
}

/// Crouches, turns `degrees` forward over the floor in a second, and stays so.
inline Clip make_tumble(const Actor& actor, float degrees) {
  Clip clip = with_arms_down(actor, 60);
  for (int frame = 0; frame < clip.frame_count; ++frame) {
    const float tuck =
        smoothstep(3, 15, frame) * (degrees > 180 ? 1 : 1 - smoothstep(30, 45, frame));
    bend_legs(clip, actor, frame, 85 * tuck, 110 * tuck);
    set_turn(clip, actor, Slot::Spine, frame, 35 * tuck, kLeft);
    set_turn(clip, actor, Slot::Hips, frame, degrees * smoothstep(15, 45, frame), kLeft);
  }
  const Clip turned = clip;
  carry(clip, actor, [&](int frame) {
    float lowest = INFINITY;
    for (const auto& [slot, depth] : {std::pair(Slot::LeftToes, 0.02F),
                                      {Slot::LeftFoot, 0.07F},
                                      {Slot::LeftLowerLeg, 0.06F},
                                      {Slot::Hips, 0.11F},
                                      {Slot::UpperChest, 0.11F},
                                      {Slot::Head, 0.15F}})
      lowest = std::min(lowest, actor.place(turned, slot, frame).y - depth);
    return glm::vec3(0, -lowest, degrees * kDegree * 0.3F * smoothstep(15, 45, frame));
  });
  return clip;
}

}  // namespace understudy::test
