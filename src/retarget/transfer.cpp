#include "retarget/transfer.h"

#include <algorithm>

#include "core/statistics.h"
#include "retarget/arm_controls.h"

namespace understudy {

Transfer::Transfer(const Setup& setup, const Pairing& pairing)
    : setup_(setup), pairing_(pairing), rest_(setup.target.tree.to_relative(setup.target.aligned)) {
  // A limb or finger that nothing drives looks best as it was modelled, not stiff in a T.
  const Pose modelled = setup.target.tree.to_relative(setup.target.reference);
  for (const Chain& chain : setup.target.mapping.chains) {
    const ChainRole role = chain.role;
    if (role != ChainRole::Arm && role != ChainRole::Leg && role != ChainRole::Finger) continue;
    for (const int joint : chain.joints) rest_[joint] = modelled[joint];
  }
  for (const Limb& limb : find_limbs(setup.source.mapping)) {
    for (const auto& [from, to] : {std::pair{limb.upper, limb.lower}, {limb.lower, limb.end}}) {
      bones_.push_back({from, to, offset_between(setup.source.aligned, from, to)});
    }
  }
}

void Transfer::run(Motion& motion) const {
  measure_scale(motion);
  const RigData& target = setup_.target;
  const int hips = target.mapping.node(Slot::Hips);
  std::vector<glm::quat> turns(setup_.source.skeleton.nodes.size());
  motion.target.assign(motion.source.size(), rest_);
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    const Pose& source = motion.source[frame];
    Pose& world = motion.target[frame];
    find_turns(source, turns);
    for (const int node : target.tree.order()) {
      const int carrier = target.tree.carrier(node);
      if (carrier != kNoNode) world[node] = compose(world[carrier], rest_[node]);
      drive(node, source, turns, motion.scale, world);
      const auto root = std::ranges::find(pairing_.roots, node, &RootPair::target);
      if (root != pairing_.roots.end()) place_root(*root, source, motion, world);
    }
    const glm::vec3 goal = motion.scene(hip_centre(setup_.source.mapping, source)) +
                           body_offset(target, world, setup_.settings.hips.offset);
    target.tree.shift(world, hips, goal - hip_centre(target.mapping, world));
  }
}

void Transfer::measure_scale(Motion& motion) const {
  const RigData& source = setup_.source;
  const RigData& target = setup_.target;
  const float source_legs = leg_length(source.mapping, source.reference);
  const float target_legs = leg_length(target.mapping, target.reference);
  const bool by_legs = source_legs > 0.0F && target_legs > 0.0F;
  const float source_torso = torso_length(source.mapping, source.reference);
  const float target_torso = torso_length(target.mapping, target.reference);
  const auto hip_height = [](const RigData& rig) {
    return hip_centre(rig.mapping, rig.reference).y - rig.shape.floor;
  };
  const bool bipeds =
      source.mapping.plan == BodyPlan::Biped && target.mapping.plan == BodyPlan::Biped;
  if (by_legs && !bipeds && hip_height(source) > 0.0F && hip_height(target) > 0.0F) {
    motion.scale = hip_height(target) / hip_height(source);
  } else if (by_legs) {
    // A clip's bones may be longer or shorter than those of its file's rest pose.
    std::vector<float> lengths;
    lengths.reserve(motion.source.size());
    for (const Pose& world : motion.source) lengths.push_back(leg_length(source.mapping, world));
    const float in_clip = median(lengths);
    motion.scale =
        target_legs / (in_clip > 0.0F && !pairing_.same_skeleton ? in_clip : source_legs);
  } else if (source_torso > 0.0F && target_torso > 0.0F) {
    motion.scale = target_torso / source_torso;
  } else {
    motion.scale = source.true_scale / target.true_scale;
  }

  // Bipeds are scaled about their ankles, so that legs at the same angles reach the floor. An
  // animal's legs are bent by its build, so it is scaled about its standing hips.
  const bool about_ankles = by_legs && bipeds;
  const auto anchor = [about_ankles](const RigData& rig) {
    glm::vec3 point = hip_centre(rig.mapping, rig.reference);
    if (const auto feet = feet_centre(rig.mapping, rig.reference); feet && about_ankles) {
      point.y = feet->y;
    }
    return point;
  };
  const HipSettings& hips = setup_.settings.hips;
  const float across = hips.horizontal_scale * (setup_.settings.fk ? 1.0F : setup_.settings.stride);
  motion.scene = {anchor(source), anchor(target),
                  motion.scale * glm::vec3(across, hips.vertical_scale, across)};
  // The vertical scale leaves a standing body as it is.
  const float standing = hip_centre(target.mapping, target.aligned).y -
                         (about_ankles ? feet_centre(target.mapping, target.aligned)->y
                                       : motion.scene.target_anchor.y);
  motion.scene.target_anchor.y += (1.0F - hips.vertical_scale) * standing;
}

void Transfer::find_turns(const Pose& source, std::span<glm::quat> turns) const {
  for (int node = 0; node < std::ssize(turns); ++node) {
    turns[node] = setup_.source.turn_of(source, node);
  }
  if (pairing_.same_skeleton) return;
  // Joints that translate or bend inside a limb make it point elsewhere than its rotation says.
  for (const Bone& bone : bones_) {
    glm::quat& turn = turns[bone.from];
    turn = arc(turn * bone.direction, offset_between(source, bone.from, bone.to)) * turn;
  }
}

void Transfer::drive(int node, const Pose& source, std::span<const glm::quat> turns, float scale,
                     Pose& target) const {
  const Drive& drive = pairing_.drives[node];
  if (drive.shares.empty()) return;
  MeanRotation mean;
  for (const Share& share : drive.shares) mean.add(turns[share.source], share.weight);
  glm::quat turn = mean.get() * drive.correction;

  const int ours = setup_.target.tree.carrier(node);
  if (ours != kNoNode && (drive.relative || drive.translation != TranslationMode::None)) {
    const int joint = drive.main_source();
    const int theirs = setup_.source.tree.carrier(joint);
    if (theirs != kNoNode) {
      // From the source's carrier to the target's.
      const glm::quat our_turn = setup_.target.turn_of(target, ours);
      const glm::quat across = our_turn * glm::conjugate(setup_.source.turn_of(source, theirs));
      if (drive.relative) turn = across * turn;
      if (drive.translation != TranslationMode::None) {
        const glm::vec3 moved = across * offset_between(source, theirs, joint) -
                                our_turn * offset_between(setup_.source.aligned, theirs, joint);
        const bool scaled = drive.translation == TranslationMode::Scaled;
        target[node].translation +=
            moved * (scaled ? scale : setup_.source.true_scale / setup_.target.true_scale);
      }
    }
  }
  const glm::quat rotation = turn * setup_.target.aligned[node].rotation;
  target[node].rotation =
      drive.weight < 1.0F ? glm::slerp(target[node].rotation, rotation, drive.weight) : rotation;
}

void Transfer::place_root(const RootPair& root, const Pose& source, const Motion& motion,
                          Pose& target) const {
  if (root.source == kNoNode) return;
  const Transform& rest = setup_.target.aligned[root.target];
  const glm::vec3 travel =
      source[root.source].translation - setup_.source.aligned[root.source].translation;
  glm::quat turn = setup_.source.turn_of(source, root.source);
  // A root that tips would tip the character in an engine.
  if (!pairing_.same_skeleton) turn = glm::angleAxis(twist_angle(turn, kUp), kUp);
  target[root.target].translation = rest.translation + motion.scene.scale * travel;
  target[root.target].rotation = turn * rest.rotation;
}

}  // namespace understudy
