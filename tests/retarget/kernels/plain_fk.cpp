#include "retarget/kernels/plain_fk.h"

#include "edit/edits.h"
#include "retarget/scene/scene.h"
#include "retarget/scene/stretch.h"

namespace understudy::test {
namespace {

std::vector<glm::quat> source_turns(const RetargetPlan& plan, const Pose& source) {
  const RigData& rig = plan.setup.source;
  std::vector<glm::quat> rotations(source.size());
  for (int node = 0; node < rig.skeleton.size(); ++node)
    rotations[node] = rig.delta_of(source, node);
  if (plan.pairing.same_skeleton) return rotations;
  for (const Limb& limb : find_limbs(rig.mapping)) {
    for (const auto& [from, to] : {std::pair{limb.upper, limb.lower}, {limb.lower, limb.end}}) {
      rotations[from] = arc(rotations[from] * offset_between(rig.aligned, from, to),
                            offset_between(source, from, to)) *
                        rotations[from];
    }
  }
  return rotations;
}

void drive(const RetargetPlan& plan, int node, const Pose& source,
           std::span<const glm::quat> rotations, float scale, Pose& target) {
  const auto& [theirs, ours, settings] = plan.setup;
  const Drive& drive = plan.pairing.drives[node];
  if (drive.shares.empty()) return;
  MeanRotation mean;
  for (const Share& share : drive.shares) mean.add(rotations[share.source], share.weight);
  glm::quat rotation = mean.get() * drive.correction;
  const int joint = drive.main_source();
  const int their_parent = theirs.tree.parent(joint);
  if (ours.tree.parent(node) != kNoNode && their_parent != kNoNode) {
    const glm::quat our_turn = ours.delta_of(target, ours.tree.parent(node));
    const glm::quat across = our_turn * glm::conjugate(theirs.delta_of(source, their_parent));
    if (drive.relative) rotation = across * rotation;
    const glm::vec3 moved = across * offset_between(source, their_parent, joint) -
                            our_turn * offset_between(theirs.aligned, their_parent, joint);
    if (drive.translation == TranslationMode::Scaled) target[node].translation += moved * scale;
    if (drive.translation == TranslationMode::Absolute)
      target[node].translation += moved * theirs.true_scale / ours.true_scale;
  }
  target[node].rotation =
      glm::slerp(target[node].rotation, rotation * ours.aligned[node].rotation, drive.weight);
}

Pose transferred(const RetargetPlan& plan, const Pose& source, float scale) {
  const auto& [theirs, ours, settings] = plan.setup;
  const SceneMap scene = map_scene(plan.setup, scale);
  const std::vector<glm::quat> rotations = source_turns(plan, source);
  Pose world = plan.layout.rest;
  for (const int node : ours.tree.order()) {
    if (ours.tree.parent(node) != kNoNode)
      world[node] = compose(world[ours.tree.parent(node)], world[node]);
    drive(plan, node, source, rotations, scale, world);
    for (const RootPair& root : plan.pairing.roots) {
      if (root.target != node || root.source == kNoNode) continue;
      glm::quat rotation = theirs.delta_of(source, root.source);
      if (!plan.pairing.same_skeleton) rotation = glm::angleAxis(twist_angle(rotation, kUp), kUp);
      world[node].rotation = rotation * ours.aligned[node].rotation;
      world[node].translation =
          ours.aligned[node].translation +
          scene.scale * (source[root.source].translation - theirs.aligned[root.source].translation);
    }
  }
  const int hips = ours.mapping.node(Slot::Hips);
  const glm::quat heading = glm::angleAxis(twist_angle(ours.delta_of(world, hips), kUp), kUp);
  ours.tree.shift(world, hips,
                  scene(hip_centre(theirs.mapping, source)) +
                      heading * settings.hips.offset / ours.true_scale -
                      hip_centre(ours.mapping, world));
  return world;
}

void spread(const RetargetPlan& plan, const TwistSegment& segment, std::vector<Pose>& frames) {
  const RigData& rig = plan.setup.target;
  std::array<float, 2> rolls{};
  std::array<RollFollower, 2> followers;
  for (Pose& world : frames) {
    const auto follow = [&](int gauge, int index) {
      const RollGauge& joints = plan.bake.twist.gauges[gauge];
      const glm::quat rotation =
          glm::conjugate(rig.delta_of(world, joints.from)) * rig.delta_of(world, joints.to);
      rolls[index] = followers[index].follow(
          twist_angle(rotation, segment.axis),
          std::cos(angle_between(rotation * segment.axis, segment.axis) / 2.0F),
          &world == frames.data() ? INFINITY : 1.0F / 30.0F);
    };
    follow(segment.own_gauge, 0);
    if (segment.next_gauge) follow(*segment.next_gauge, 1);
    const Pose before = world;
    for (const auto& [node, position] : segment.rolled) {
      const float angle = plan.settings.twist * ((position * (rolls[0] + rolls[1])) - rolls[0]);
      rig.tree.orient(world, node,
                      rig.delta_of(before, segment.joint) * glm::angleAxis(angle, segment.axis) *
                          rig.aligned[node].rotation);
    }
    for (const int kept : rig.tree.branch(segment.after)) world[kept] = before[kept];
  }
}

}  // namespace

std::vector<Pose> plain_fk(const RetargetPlan& plan, const Clip& clip) {
  const std::vector<Pose> source = model_poses(plan.setup.source, clip);
  std::vector<float> legs;
  legs.reserve(source.size());
  for (const Pose& world : source) legs.push_back(leg_length(plan.setup.source.mapping, world));
  const float scale = body_ratio(
      plan.setup, plan.pairing,
      unstretched(legs, leg_length(plan.setup.source.mapping, plan.setup.source.reference)));
  std::vector<Pose> frames;
  frames.reserve(source.size());
  for (const Pose& world : source) frames.push_back(transferred(plan, world, scale));
  for (const TwistSegment& segment : plan.bake.twist.segments) {
    const bool kept = plan.pairing.same_skeleton && plan.settings.same_names;
    if (!kept) spread(plan, segment, frames);
  }
  return frames;
}

}  // namespace understudy::test
