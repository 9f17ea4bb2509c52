#include "retarget/fixes/fixer.h"

#include "base/fail.h"
#include "base/slots.h"
#include "retarget/fixes/hand_poses.h"
#include "retarget/fixes/leg_fixes.h"
#include "retarget/fixes/moves.h"
#include "retarget/goals/controls.h"
#include "retarget/goals/two_bone.h"
#include "retarget/plan/plan.h"

namespace understudy {

Fixer::Fixer(const RetargetPlan& plan, const SourceClock& clock, Motion& motion)
    : plan_(plan), rig_(plan.setup.target), motion_(motion), own_(motion.own) {
  for (const Fix& fix : plan.settings.fixes) {
    TimedFix timed(rig_, fix, clock, motion);
    timed.stage = stage_of(timed.node);
    if (timed.weights[timed.first] > 0.0F) fixes_.push_back(std::move(timed));
  }
  // So that each acts on the pose that the user saw.
  std::ranges::stable_sort(fixes_, std::greater(), [&](const TimedFix& timed) {
    return rig_.tree.branch(timed.node).size();
  });
}

TurnStage Fixer::stage_of(int node) const {
  if (std::ranges::any_of(kFaceSlots, [&](Slot slot) { return rig_.mapping.node(slot) == node; }))
    return TurnStage::Face;
  const bool is_keyed = std::ranges::count(plan_.bake.outputs, node, &Bake::Output::node) > 0;
  const bool is_solved = motion_.target.rows().of(node) != kNoRow &&
                         rig_.tree.carries(motion_.target.rows().hips(), node);
  return is_keyed && is_solved && !plan_.props.hand_with(node, motion_) ? TurnStage::Body
                                                                        : TurnStage::Tracks;
}

void Fixer::shape_joint(const TimedFix& timed) {
  std::vector<Limb> legs =
      timed.handle == Handle::Hips ? find_limbs(rig_.mapping) : std::vector<Limb>();
  std::erase_if(legs, [](const Limb& limb) { return !limb.is_leg; });
  std::vector<Transform> feet(legs.size());
  for (int frame = 0; frame < motion_.frame_count(); ++frame) {
    const float weight = timed.weights[frame];
    if (weight == 0.0F) continue;
    const Frame pose = motion_.target[frame];
    for (std::size_t leg = 0; leg < legs.size(); ++leg) feet[leg] = pose[legs[leg].end];
    turn_joint(rig_, timed, weight, pose);
    if (!timed.is_pin() && timed.handle != Handle::Elbow) move_joint(rig_, timed, weight, pose);
    for (std::size_t leg = 0; leg < legs.size(); ++leg) {
      reach_for(rig_, legs[leg], feet[leg].translation, pose);
      pose.orient(legs[leg].end, feet[leg].rotation);
    }
  }
}

void Fixer::pin_hand(const TimedFix& timed) {
  const Fix& fix = *timed.fix;
  const int named = fix.on.empty() ? kNoNode : find_fixed_joint(rig_, fix.on).node;
  int carrier = named;
  while (carrier != kNoNode && motion_.target.rows().of(carrier) == kNoRow)
    carrier = rig_.tree.parent(carrier);
  // The solver moves a prop only by the hand that holds it.
  const int holder = plan_.props.hand_with(carrier, motion_).value_or(carrier);
  if (holder == timed.node) {
    fail(ErrorKind::Usage, "a fix pins '{}' on '{}', which that hand holds itself", fix.joint,
         fix.on);
  }
  if (holder != carrier) plan_.props.attach(motion_);
  const auto place_of = [&](int node, int frame) {
    return node == kNoNode ? Transform() : motion_.target[frame][node];
  };

  const Frame start = motion_.target[timed.first];
  glm::vec3 anchor = start[timed.node].translation;
  if (fix.pin == PinMode::Point) {
    anchor = (named == kNoNode ? rig_.shape.floor * kUp : rig_.aligned[named].translation) +
             (fix.at / rig_.true_scale);
    if (carrier != kNoNode) {
      anchor = start[carrier].translation +
               (rig_.delta_of(start, carrier) * (anchor - rig_.aligned[carrier].translation));
    }
  }
  anchor += body_offset(rig_, start, fix.move);
  const glm::vec3 local = relative_to(place_of(carrier, timed.first), {anchor}).translation;

  PinnedHand pinned{&timed, std::vector<BodyPoint>(motion_.frame_count())};
  for (int frame = 0; frame < motion_.frame_count(); ++frame) {
    if (timed.weights[frame] == 0.0F) continue;
    const Frame pose = motion_.target[frame];
    // It fades around the shoulder, since an arm spins where its hand passes through that.
    const float weight = timed.weights[frame];
    const glm::vec3 shoulder = pose[timed.limb.upper].translation;
    const glm::vec3 from = pose[timed.node].translation - shoulder;
    const glm::vec3 to = transform_point(place_of(carrier, frame), local) - shoulder;
    const glm::vec3 goal =
        shoulder + (glm::slerp(kIdentity, arc(from, to), weight) * unit_or(from, kUp) *
                    std::lerp(glm::length(from), glm::length(to), weight));
    move_hand(rig_, timed.limb, goal, pose);
    pinned.anchors[frame] = {holder, relative_to(place_of(holder, frame), {goal}).translation};
  }
  pinned_.push_back(std::move(pinned));
}

void Fixer::shape_body() {
  for (const TimedFix& timed : fixes_) {
    if (timed.stage == TurnStage::Body && !timed.is_on_leg) shape_joint(timed);
  }
  for (const TimedFix& timed : fixes_) {
    if (timed.is_pin()) pin_hand(timed);
  }
  // An elbow swings about the line to its hand, so the hand comes first.
  for (const TimedFix& timed : fixes_) {
    for (int frame = 0; timed.handle == Handle::Elbow && frame < motion_.frame_count(); ++frame)
      move_joint(rig_, timed, timed.weights[frame], motion_.target[frame]);
  }
}

void Fixer::shape_legs(std::span<FootGoal> goals) {
  // Likewise a knee comes after its foot.
  for (const bool knees : {false, true}) {
    for (const TimedFix& timed : fixes_) {
      if (timed.stage == TurnStage::Body && timed.is_on_leg &&
          knees == (timed.handle == Handle::Knee))
        fix_leg(plan_.solver, timed, goals, motion_);
    }
  }
}

float Fixer::taken_away(Side side, int frame, bool upwards) const {
  float most = 0.0F;
  for (const TimedFix& timed : fixes_) {
    if (timed.handle != Handle::Hand || timed.limb.side != side) continue;
    const float metres = upwards ? timed.fix->move.y : glm::length(timed.fix->move);
    const float away = timed.is_pin() ? 1.0F : smoothstep(0.0F, kLetGo, metres);
    most = std::max(most, away * timed.weights[frame]);
  }
  return most;
}

float Fixer::release(Side side, int frame) const { return taken_away(side, frame, false); }

float Fixer::lift(Side side, int frame) const { return taken_away(side, frame, true); }

void Fixer::add_pins(int frame, std::vector<Pin>& pins) const {
  constexpr float kLeastPinWeight = 0.02F;
  for (const auto& [timed, anchors] : pinned_) {
    const float weight = timed->weights[frame];
    if (weight < kLeastPinWeight) continue;
    const weights::Strength strength = weights::kPlantedHand.times(weight * weight * weight);
    pins.push_back(
        {.point = {timed->node}, .other = anchors[frame], .onto = strength, .along = strength});
  }
}

void Fixer::shape_tracks(TurnStage stage, std::span<Track> tracks) const {
  for (const TimedFix& timed : fixes_) {
    const auto weights = std::span(timed.weights).subspan(own_.first, own_.size());
    if (stage == TurnStage::Tracks && timed.fix->pose != HandPose::Source)
      pose_hand(rig_, timed.limb.side, timed.fix->pose, weights, tracks);
    if (timed.stage != stage || !timed.turns()) continue;
    const Node& node = rig_.skeleton.nodes[timed.node];
    const glm::vec3 own_turn = glm::conjugate(rig_.aligned[timed.node].rotation) * timed.turn;
    const glm::vec3 scale =
        node.parent == kNoNode ? glm::vec3(1.0F) : rig_.aligned[node.parent].scale;
    Track& track = tracks[timed.node];
    track.keys.clear();
    track.rotations.resize(weights.size(), node.rest.rotation);
    for (std::size_t frame = 0; frame < weights.size(); ++frame)
      track.rotations[frame] *=
          through_mirrors(from_rotation_vector(weights[frame] * own_turn), scale);
  }
}

}  // namespace understudy
