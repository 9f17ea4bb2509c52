#include "formats/mmd/poser.h"

#include <algorithm>
#include <utility>

#include "math/euler.h"

namespace understudy::mmd {
namespace {

/// The share may be negative or above 1.
glm::quat share_of(const glm::quat& turn, float share) {
  const glm::vec3 axis = glm::vec3(turn.x, turn.y, turn.z) * (turn.w < 0.0F ? -1.0F : 1.0F);
  const float angle = 2.0F * std::atan2(glm::length(axis), std::abs(turn.w));
  return glm::angleAxis(share * angle, unit_or(axis, kUp));
}

glm::quat within_limits(const glm::quat& turn, const IkLink& link) {
  // The middle angle of an order is kept within a quarter turn, so it is the narrowest range's.
  const glm::vec3 reach = glm::max(-link.low, link.high);
  const int middle = reach.x < kPi / 2.0F ? 0 : (reach.y < kPi / 2.0F ? 1 : 2);
  const EulerOrder order{(middle + 2) % 3, middle, (middle + 1) % 3};
  const glm::dvec3 degrees = to_euler(turn, order);
  return from_euler(
      glm::clamp(degrees, glm::dvec3(link.low / kDegree), glm::dvec3(link.high / kDegree)), order);
}

}  // namespace

Poser::Poser(const Model& model)
    : motions(model.size()), model_(model), held_(model.size()), ik_is_on_(model.size(), true) {}

void Poser::hold(const Clip& clip) {
  for (const Bone& bone : model_.bones) {
    if (bone.ik && bone.ik->is_leg()) held_[bone.ik->effector] = true;
  }
  for (int bone = model_.size() - 1; bone >= 0; --bone) {
    if (!clip.tracks[bone].empty()) held_[bone] = true;
    const int parent = model_.bones[bone].parent;
    if (held_[bone] && parent != kNoNode) held_[parent] = true;
  }
}

bool Poser::is_held(const IkChain& chain) const {
  return std::ranges::any_of(chain.links, [&](const IkLink& link) { return held_[link.bone]; });
}

void Poser::take(const Clip& clip, double frame) {
  const int before = std::min(static_cast<int>(frame), clip.frame_count - 1);
  const int after = std::min(before + 1, clip.frame_count - 1);
  const auto share = static_cast<float>(frame - before);
  for (int bone = 0; bone < model_.size(); ++bone) {
    const Track& track = clip.tracks[bone];
    BoneMotion& motion = motions[bone] = {};
    if (!track.translations.empty()) {
      const glm::vec3& from = track.translations[before];
      motion.move = from + (share * (track.translations[after] - from)) - model_.offset(bone);
    }
    if (!track.rotations.empty()) {
      motion.turn =
          glm::normalize(glm::slerp(track.rotations[before], track.rotations[after], share));
    }
  }
}

BoneMotion Poser::inherited(int bone) const {
  const Inheritance& rule = model_.bones[bone].inherits;
  if (rule.source == kNoNode || rule.source == bone) return {};
  const BoneMotion& source = motions[rule.source];
  const glm::vec3 move = rule.share * source.move;
  return {rule.moves && is_sane(move) ? move : glm::vec3(0.0F),
          rule.turns ? share_of(source.turn, rule.share) : kIdentity};
}

void Poser::solve() {
  for (const int index : model_.order) {
    const Bone& bone = model_.bones[index];
    if (bone.inherits.source != kNoNode && !held_[index]) {
      const BoneMotion extra = inherited(index);
      motions[index] = {motions[index].move + extra.move, motions[index].turn * extra.turn};
    }
    if (!bone.ik || !ik_is_on_[index] || is_held(*bone.ik)) continue;
    const glm::vec3 goal = world(index).translation;
    bone.ik->is_leg() ? reach_with_leg(*bone.ik, goal) : reach_by_descent(*bone.ik, goal);
    kPosingSteps.check(steps_);
  }
}

Transform Poser::world(int bone) const {
  Transform place;
  for (; bone != kNoNode; bone = model_.bones[bone].parent) {
    const BoneMotion& motion = motions[bone];
    place.translation = model_.offset(bone) + motion.move + (motion.turn * place.translation);
    place.rotation = motion.turn * place.rotation;
    ++steps_;
  }
  return place;
}

void Poser::turn_in_world(int bone, const glm::quat& turn) {
  const glm::quat axes = world(bone).rotation;
  motions[bone].turn = glm::normalize(motions[bone].turn * glm::conjugate(axes) * turn * axes);
}

// MMD's own rounds approach this pose. The closed form has none of their jitter near a straight
// knee, and always lands on a goal that is in reach.
void Poser::reach_with_leg(const IkChain& leg, const glm::vec3& goal) {
  const IkLink& knee = leg.links[0];
  const int thigh = leg.links[1].bone;
  motions[knee.bone].turn = kIdentity;
  const glm::vec3 hip = world(thigh).translation;
  const Transform hinge = world(knee.bone);
  const glm::quat undo = glm::conjugate(hinge.rotation);
  const glm::vec3 upper = undo * (hinge.translation - hip);
  const glm::vec3 lower = undo * (world(leg.effector).translation - hinge.translation);

  // The law of cosines, in the plane of the hinge.
  const float product = glm::length(reject(upper, kLeft)) * glm::length(reject(lower, kLeft));
  const float excess =
      glm::dot(goal - hip, goal - hip) - glm::dot(upper, upper) - glm::dot(lower, lower);
  const float cosine = product > 1e-12F ? ((0.5F * excess) - (upper.x * lower.x)) / product : 1.0F;
  const float bend = std::acos(std::clamp(cosine, -1.0F, 1.0F));
  const float way = knee.low.x + knee.high.x < 0.0F ? -1.0F : 1.0F;
  const float angle = (way * bend) - signed_angle(upper, lower, kLeft);
  motions[knee.bone].turn = glm::angleAxis(std::clamp(angle, knee.low.x, knee.high.x), kLeft);
  turn_in_world(thigh, arc(world(leg.effector).translation - hip, goal - hip));
}

void Poser::reach_by_descent(const IkChain& chain, const glm::vec3& goal) {
  constexpr int kMostRounds = 64;
  constexpr float kLeastGain = 1e-6F;  // Metres.
  glm::vec3 effector = world(chain.effector).translation;
  float gap = glm::distance(effector, goal);
  for (int round = 0; round < std::min(chain.rounds, kMostRounds) && gap > kLeastGain; ++round) {
    for (const IkLink& link : chain.links) {
      const Transform pivot = world(link.bone);
      const glm::quat undo = glm::conjugate(pivot.rotation);
      const glm::vec3 from = undo * (effector - pivot.translation);
      const glm::vec3 to = undo * (goal - pivot.translation);
      const float angle = angle_between(from, to);
      if (glm::length(from) < kLeastGain || glm::length(to) < kLeastGain || angle == 0.0F) continue;
      glm::quat& turn = motions[link.bone].turn;
      turn = glm::normalize(turn * share_of(arc(from, to), std::min(chain.step / angle, 1.0F)));
      if (link.limited) turn = within_limits(turn, link);
      effector = world(chain.effector).translation;
    }
    const float before = std::exchange(gap, glm::distance(effector, goal));
    if (std::abs(before - gap) < kLeastGain) break;
  }
}

}  // namespace understudy::mmd
