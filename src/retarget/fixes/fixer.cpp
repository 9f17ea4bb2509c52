#include "retarget/fixes/fixer.h"

#include "base/fail.h"
#include "base/slots.h"
#include "edit/clip_edits.h"
#include "retarget/goals/controls.h"
#include "retarget/goals/two_bone.h"
#include "retarget/scene/cycle.h"
#include "rig/joint_names.h"

namespace understudy {
namespace {

/// Metres by which a fix lifts a foot off its contact, or takes a hand off its touch.
constexpr float kLetGo = 0.04F;
constexpr float kPlanted = 0.99F;

int node_of(const RigData& rig, const std::string& joint) {
  const auto slot = slot_from_name(joint);
  if (slot && rig.mapping.node(*slot) != kNoNode) return rig.mapping.node(*slot);
  return find_joint(rig.skeleton, joint, "a fix");
}

/// The left one, for a slot on either side.
std::optional<Slot> kind_of(std::optional<Slot> slot) {
  for (const Slot left : {Slot::LeftHand, Slot::LeftLowerArm, Slot::LeftFoot, Slot::LeftLowerLeg}) {
    if (slot == on_side(Side::Right, left)) return left;
  }
  return slot;
}

std::optional<Slot> slot_of(const RigData& rig, int node) {
  const auto& slots = rig.mapping.slots;
  const auto index = std::ranges::find(slots, node, &SlotMatch::node) - slots.begin();
  return index < std::ssize(slots) ? std::optional(slot_at(static_cast<int>(index))) : std::nullopt;
}

std::optional<Limb> limb_of(const RigData& rig, std::optional<Slot> slot) {
  if (!slot) return std::nullopt;
  const bool is_arm = kind_of(slot) == Slot::LeftHand || kind_of(slot) == Slot::LeftLowerArm;
  const Slot upper = on_side(side_of(*slot), is_arm ? Slot::LeftUpperArm : Slot::LeftUpperLeg);
  return is_arm ? find_arm(rig.mapping, side_of(upper)) : find_leg(rig.mapping, side_of(upper));
}

/// Swings the elbow or knee about the line through the limb's ends.
void swivel(const Limb& limb, const glm::vec3& offset, const Frame& pose) {
  const glm::vec3 axis = unit_or(offset_between(pose, limb.upper, limb.end), kUp);
  const glm::vec3 out = offset_between(pose, limb.upper, limb.lower);
  const glm::quat end = pose[limb.end].rotation;
  // A limb that is nearly straight would spin at the least push.
  const float bend = glm::length(reject(out, axis)) / std::max(glm::length(out), 1e-6F);
  const float angle = smoothstep(0.02F, 0.15F, bend) * signed_angle(out, out + offset, axis);
  pose.rotate(limb.upper, glm::angleAxis(angle, axis));
  pose.orient(limb.end, end);
}

/// Bends the back and the neck, each joint by its share. The head goes on facing as it does.
void lean_head(const RigData& rig, const glm::vec3& offset, const Frame& pose) {
  constexpr int kRounds = 3;
  const int head = rig.mapping.node(Slot::Head);
  const Transform before = pose[head];
  std::vector<int> joints;
  for (int node = rig.tree.parent(head); node != kNoNode && node != pose.rows().hips();
       node = rig.tree.parent(node))
    joints.insert(joints.begin(), node);
  for (int round = 0; round < kRounds; ++round) {
    for (const int joint : joints) {
      const glm::vec3 place = pose[joint].translation;
      const glm::quat whole =
          arc(pose[head].translation - place, before.translation + offset - place);
      pose.rotate(joint, glm::slerp(kIdentity, whole,
                                    1.0F / static_cast<float>(joints.size() + 1 -
                                                              (round == kRounds - 1 ? 1 : 0))));
    }
  }
  pose.orient(head, before.rotation);
}

}  // namespace

glm::quat TimedFix::turn_at(int frame) const {
  return from_rotation_vector(weights[frame] * to_rotation_vector(glm::quat(fix->turn * kDegree)));
}

void check_fixes(const RigData& rig, std::span<const Fix> fixes) {
  for (const Fix& fix : fixes) {
    const auto slot = slot_of(rig, node_of(rig, fix.joint));
    const auto kind = kind_of(slot);
    const bool is_trunk = kind == Slot::Hips || kind == Slot::Head;
    const bool is_limb = kind == Slot::LeftHand || kind == Slot::LeftLowerArm ||
                         kind == Slot::LeftFoot || kind == Slot::LeftLowerLeg;
    if ((fix.move != glm::vec3(0.0F) || fix.pin != PinMode::None) && !is_trunk &&
        !(is_limb && limb_of(rig, slot))) {
      fail(ErrorKind::Usage,
           "a fix moves '{}', which can only be turned; hands, elbows, feet, knees, the hips and "
           "the head move",
           fix.joint);
    }
    if ((fix.pin != PinMode::None || fix.pose != HandPose::Source) && kind != Slot::LeftHand)
      fail(ErrorKind::Usage, "a fix pins or poses '{}', which is no hand", fix.joint);
    if (!fix.on.empty() && rig.tree.carries(node_of(rig, fix.joint), node_of(rig, fix.on)))
      fail(ErrorKind::Usage, "a fix pins '{}' on '{}', which that hand carries itself", fix.joint,
           fix.on);
  }
}

Fixer::Fixer(const SolverPlan& plan, const SourceClock& clock, Motion& motion)
    : plan_(plan), motion_(motion), own_(motion.own) {
  const Settings& settings = plan.setup.settings;
  for (const Fix& fix : settings.fixes) {
    const int node = node_of(rig_, fix.joint);
    TimedFix timed{&fix, node, slot_of(rig_, node), std::vector<float>(motion.frame_count())};
    const auto [from, to] = seconds_in(fix.frames, clock.rate);
    for (int frame = own_.first; frame <= own_.last; ++frame) {
      const double now = clock.rate.seconds_at(clock.first_frame) +
                         (settings.speed * motion.rate.seconds_at(frame - own_.first));
      const auto outside =
          static_cast<float>(std::max({from - now, now - to, 0.0}) / settings.speed);
      timed.weights[frame] =
          1.0F - smoothstep(0.0F, std::max(fix.fade, 0.5F / motion.per_second()), outside);
    }
    timed.first = static_cast<int>(std::ranges::max_element(timed.weights) - timed.weights.begin());
    if (timed.weights[timed.first] == 0.0F) continue;
    repeat_loop(timed.weights, motion);
    fixes_.push_back(std::move(timed));
  }
  // From the trunk outwards, so that each acts on the pose that the user saw.
  std::ranges::stable_sort(
      fixes_, {}, [&](const TimedFix& timed) { return -std::ssize(rig_.tree.branch(timed.node)); });
  for (const TimedFix& timed : fixes_)
    has_row_.push_back(motion.target.rows().of(timed.node) != kNoRow);
}

void Fixer::turn_joint(const TimedFix& timed, int frame) {
  const Frame pose = motion_.target[frame];
  const glm::quat delta = rig_.delta_of(pose, timed.node);
  pose.rotate(timed.node, glm::normalize(delta * timed.turn_at(frame) * glm::conjugate(delta)));
}

void Fixer::move_joint(const TimedFix& timed, int frame) {
  const Frame pose = motion_.target[frame];
  const glm::vec3 offset = timed.weights[frame] * body_offset(rig_, pose, timed.fix->move);
  if (offset == glm::vec3(0.0F)) return;
  const auto kind = kind_of(timed.slot);
  if (kind == Slot::Hips) return pose.shift(timed.node, offset);
  if (kind == Slot::Head) return lean_head(rig_, offset, pose);
  const auto limb = limb_of(rig_, timed.slot);
  if (!limb) return;
  timed.node == limb->end ? reach_for(rig_, *limb, pose[limb->end].translation + offset, pose)
                          : swivel(*limb, offset, pose);
}

void Fixer::pin_hand(const TimedFix& timed) {
  const Fix& fix = *timed.fix;
  const auto arm = limb_of(rig_, timed.slot);
  if (!arm) return;
  const int named = fix.on.empty() ? kNoNode : node_of(rig_, fix.on);
  int carrier = named;
  while (carrier != kNoNode && motion_.target.rows().of(carrier) == kNoRow)
    carrier = rig_.tree.parent(carrier);
  const auto place_of = [&](int frame) {
    return carrier == kNoNode ? Transform() : motion_.target[frame][carrier];
  };
  const Frame start = motion_.target[timed.first];
  glm::vec3 anchor = start[timed.node].translation;
  if (fix.pin == PinMode::Point) {
    const glm::vec3 origin =
        named == kNoNode ? rig_.shape.floor * kUp : rig_.aligned[named].translation;
    anchor = origin + (fix.at / rig_.true_scale);
    if (carrier != kNoNode)
      anchor = start[carrier].translation +
               (rig_.delta_of(start, carrier) * (anchor - rig_.aligned[carrier].translation));
  }
  anchor += body_offset(rig_, start, fix.move);
  const glm::vec3 local = relative_to(place_of(timed.first), {anchor}).translation;
  std::vector<BodyPoint>& anchors = anchors_.emplace_back(&timed, motion_.frame_count()).second;
  for (int frame = 0; frame < motion_.frame_count(); ++frame) {
    if (timed.weights[frame] == 0.0F) continue;
    const Frame pose = motion_.target[frame];
    const glm::vec3 goal = glm::mix(pose[timed.node].translation,
                                    transform_point(place_of(frame), local), timed.weights[frame]);
    reach_for(rig_, *arm, goal, pose);
    anchors[frame] = {carrier, relative_to(place_of(frame), {goal}).translation};
  }
}

void Fixer::shape_body() {
  anchors_.clear();
  const std::array legs{find_leg(rig_.mapping, Side::Left), find_leg(rig_.mapping, Side::Right)};
  const auto is_on_leg = [&](const TimedFix& timed) {
    return std::ranges::any_of(
        legs, [&](const auto& leg) { return leg && rig_.tree.carries(leg->upper, timed.node); });
  };
  for (std::size_t index = 0; index < fixes_.size(); ++index) {
    const TimedFix& timed = fixes_[index];
    if (!has_row_[index] || is_on_leg(timed)) continue;
    for (int frame = 0; frame < motion_.frame_count(); ++frame) {
      if (timed.weights[frame] == 0.0F) continue;
      const Frame pose = motion_.target[frame];
      std::array<Transform, 2> feet;
      for (const int side : {0, 1}) feet[side] = legs[side] ? pose[legs[side]->end] : Transform();
      turn_joint(timed, frame);
      if (timed.fix->pin == PinMode::None && kind_of(timed.slot) != Slot::LeftLowerArm)
        move_joint(timed, frame);
      for (const int side : {0, 1}) {
        if (timed.slot != Slot::Hips || !legs[side]) continue;
        reach_for(rig_, *legs[side], feet[side].translation, pose);
        pose.orient(legs[side]->end, feet[side].rotation);
      }
    }
  }
  for (const TimedFix& timed : fixes_) {
    if (timed.fix->pin != PinMode::None) pin_hand(timed);
  }
  for (const TimedFix& timed : fixes_) {
    for (int frame = 0; frame < motion_.frame_count() && kind_of(timed.slot) == Slot::LeftLowerArm;
         ++frame)
      move_joint(timed, frame);
  }
}

/// Per frame of the motion, the goal of the foot below the fix's joint, or null.
std::vector<FootGoal*> Fixer::goals_of(const TimedFix& timed, std::span<FootGoal> goals) const {
  std::vector<FootGoal*> found(motion_.frame_count());
  const std::size_t count = plan_.feet.size();
  for (std::size_t foot = 0; foot < count && !goals.empty(); ++foot) {
    if (std::ranges::count(plan_.feet[foot].chain->joints, timed.node) == 0) continue;
    for (int frame = 0; frame < own_.size(); ++frame)
      found[own_.first + frame] = &goals[(frame * count) + foot];
  }
  return found;
}

/// A contact takes the whole of a fix that reaches into it, or none, so that the foot cannot slide.
void Fixer::fix_foot(const TimedFix& timed, std::span<FootGoal> goals) {
  const std::vector<FootGoal*> path = goals_of(timed, goals);
  const int frames = motion_.frame_count();
  std::array<std::vector<glm::vec3>, 2> whole{std::vector<glm::vec3>(frames),
                                              std::vector<glm::vec3>(frames)};
  Flags planted(frames);
  const glm::vec3 turn = to_rotation_vector(glm::quat(timed.fix->turn * kDegree));
  for (int frame = 0; frame < frames; ++frame) {
    whole[0][frame] = body_offset(rig_, motion_.target[frame], timed.fix->move);
    whole[1][frame] = rig_.delta_of(motion_.target[frame], timed.node) * turn;
    planted[frame] = path[frame] != nullptr && path[frame]->held > kPlanted ? 1 : 0;
  }
  const std::vector<Span> contacts = runs_of(planted);
  for (std::vector<glm::vec3>& values : whole) {
    std::vector<glm::vec3> held(frames, glm::vec3(0.0F));
    for (const Span& contact : contacts) {
      const auto weights = std::span(timed.weights).subspan(contact.first, contact.size());
      const bool is_taken = std::ranges::max(weights) >= timed.weights[timed.first];
      const bool lifts = timed.fix->move.y > kLetGo;
      for (int frame = contact.first; frame <= contact.last; ++frame) {
        const float weight = lifts ? timed.weights[frame] : 1.0F;
        held[frame] = ((is_taken ? weight : 0.0F) * values[(contact.first + contact.last) / 2]) -
                      (timed.weights[frame] * values[frame]);
      }
    }
    fade_between(held, contacts, plan_.setup.settings.plant.blend_seconds * motion_.per_second());
    for (int frame = 0; frame < frames; ++frame)
      values[frame] = (timed.weights[frame] * values[frame]) + held[frame];
  }
  const auto leg = limb_of(rig_, timed.slot);
  for (int frame = 0; frame < frames; ++frame) {
    const Frame pose = motion_.target[frame];
    pose.rotate(timed.node, from_rotation_vector(whole[1][frame]));
    if (leg) reach_for(rig_, *leg, pose[timed.node].translation + whole[0][frame], pose);
    if (path[frame] == nullptr) continue;
    path[frame]->position += whole[0][frame];
    path[frame]->floor += path[frame]->held * whole[0][frame].y;
  }
}

void Fixer::shape_legs(std::span<FootGoal> goals) {
  for (std::size_t index = 0; index < fixes_.size(); ++index) {
    const TimedFix& timed = fixes_[index];
    const auto carries = [&](Side side) {
      const auto leg = find_leg(rig_.mapping, side);
      return leg && rig_.tree.carries(leg->upper, timed.node);
    };
    if (!has_row_[index] || std::ranges::none_of(kSides, carries)) continue;
    if (kind_of(timed.slot) == Slot::LeftFoot) {
      fix_foot(timed, goals);
      continue;
    }
    const std::vector<FootGoal*> path = goals_of(timed, goals);
    for (int frame = 0; frame < motion_.frame_count(); ++frame) {
      if (timed.weights[frame] == 0.0F) continue;
      const Frame pose = motion_.target[frame];
      FootGoal* goal = path[frame];
      const Transform before = goal != nullptr ? pose[goal->pivot.node] : Transform();
      const glm::vec3 pivot = goal != nullptr ? goal->pivot.in(pose) : glm::vec3(0.0F);
      turn_joint(timed, frame);
      move_joint(timed, frame);
      if (goal == nullptr) continue;
      // A free foot goes with its leg.
      goal->position += (1.0F - goal->held) * (goal->pivot.in(pose)-pivot);
      pose.orient(goal->pivot.node,
                  glm::slerp(pose[goal->pivot.node].rotation, before.rotation, goal->held));
    }
  }
}

float Fixer::release(Side side, int frame) const {
  float most = 0.0F;
  for (const TimedFix& timed : fixes_) {
    if (timed.slot != on_side(side, Slot::LeftHand)) continue;
    const float away = timed.fix->pin == PinMode::None
                           ? smoothstep(0.0F, kLetGo, glm::length(timed.fix->move))
                           : 1.0F;
    most = std::max(most, away * timed.weights[frame]);
  }
  return most;
}

void Fixer::add_pins(int frame, std::vector<Pin>& pins) const {
  for (const auto& [timed, anchors] : anchors_) {
    const float weight = timed->weights[frame];
    if (weight == 0.0F) continue;
    const weights::Strength strength = weights::kPlantedHand.times(weight * weight * weight);
    pins.push_back(
        {.point = {timed->node}, .other = anchors[frame], .onto = strength, .along = strength});
  }
}

void Fixer::shape_tracks(std::span<Track> tracks) const {
  for (std::size_t index = 0; index < fixes_.size(); ++index) {
    const TimedFix& timed = fixes_[index];
    if (timed.fix->pose != HandPose::Source && timed.slot)
      pose_hand(rig_, side_of(*timed.slot), timed.fix->pose,
                std::span(timed.weights).subspan(own_.first, own_.size()), tracks);
    if (has_row_[index] || timed.fix->turn == glm::vec3(0.0F)) continue;
    const Transform& aligned = rig_.aligned[timed.node];
    std::vector<glm::quat>& rotations = tracks[timed.node].rotations;
    rotations.resize(own_.size(), rig_.skeleton.nodes[timed.node].rest.rotation);
    const int parent = rig_.skeleton.nodes[timed.node].parent;
    for (int frame = 0; frame < own_.size(); ++frame) {
      const glm::quat turn =
          glm::conjugate(aligned.rotation) * timed.turn_at(own_.first + frame) * aligned.rotation;
      rotations[frame] *=
          through_mirrors(turn, parent == kNoNode ? glm::vec3(1.0F) : rig_.aligned[parent].scale);
    }
  }
}

}  // namespace understudy
