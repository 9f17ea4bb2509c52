#include "retarget/resting.h"

#include "core/slots.h"
#include "retarget/soles.h"
#include "rig/anatomy.h"

namespace understudy {
namespace {

/// The height of a part's lowest point above the floor; only a lower bound where that is far.
float part_height(const RigData& rig, PartName name, const Pose& world) {
  const std::optional<Part>& part = rig.shape.part(name);
  if (!part) return 10.0F * rig.size;
  const float reach = glm::length(part->hull.centre()) + part->hull.radius();
  const float bound = world[part->node].translation.y - reach - rig.shape.floor;
  return bound > 0.3F * rig.size ? bound : PlacedPart(*part, world).lowest().y - rig.shape.floor;
}

float knee_height(const RigData& rig, Side side, const Pose& world) {
  const std::optional<Part>& shin = rig.shape.part(on_side(side, PartName::LeftShin));
  if (!shin) return 10.0F * rig.size;
  const glm::vec3& half = shin->hull.half_size();
  return world[shin->node].translation.y - (0.9F * std::min(half.x, half.z)) - rig.shape.floor;
}

/// What one part asks for.
struct Need {
  float rise = 0.0F;       ///< To be as near to the floor as the source's part is.
  float clearance = 0.0F;  ///< To be out of the floor; below zero if it is.
  float resting = 0.0F;    ///< 1 where the source's part is on the floor, 0 where it is far off.

  [[nodiscard]] float wanted() const { return std::max(resting * rise, clearance); }
};

Need need_of(const Setup& setup, const Motion& motion, float source_height, float target_height) {
  const float size = setup.source.size;
  // Where the source is well below its floor, it has gone down a stair or over an edge.
  const float floor =
      motion.scale * std::min(above_floor(source_height + (0.1F * size), size), 0.0F);
  const float resting = 1.0F - ramp(0.06F * size, 0.25F * size, source_height);
  return {.rise = floor + (resting * motion.scale * firm_gap(source_height, size)) - target_height,
          .clearance = floor - target_height,
          .resting = resting};
}

Need part_need(const Setup& setup, const Motion& motion, PartName name, int frame) {
  return need_of(setup, motion, part_height(setup.source, name, motion.source[frame]),
                 part_height(setup.target, name, motion.target[frame]));
}

/// Tips the branch at `joint` so that the underside of a part rises by `rise(frame)`.
template <typename Rise>
void tip_over(const Setup& setup, Motion& motion, int joint, PartName name, float most_degrees,
              const Rise& rise) {
  const RigData& rig = setup.target;
  if (!rig.shape.part(name)) return;
  std::vector<glm::vec3> turns(motion.target.size(), glm::vec3(0.0F));
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    const float height = setup.settings.floor * rise(frame);
    if (height == 0.0F) continue;
    const Pose& world = motion.target[frame];
    const PlacedPart part(*rig.shape.part(name), world);
    const glm::vec3 arm = part.to_world(part.hull().centre()) - world[joint].translation;
    const glm::vec3 lever = horizontal(arm);
    // Tipping does little for a part that is right above or below the joint.
    const float angle =
        height * glm::length(lever) / (glm::dot(lever, lever) + (0.2F * arm.y * arm.y) + 1e-12F);
    turns[frame] = std::clamp(angle, -most_degrees * kDegree, most_degrees * kDegree) *
                   unit_or(glm::cross(lever, kUp), kLeft);
  }
  turns = blurred(turns, 0.12F * motion.per_second());
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    if (turns[frame] == glm::vec3(0.0F)) continue;
    rig.tree.turn(motion.target[frame], joint, from_rotation_vector(turns[frame]));
  }
}

/// How far the shoulders must come down for a hand to reach the floor that the source's is on.
float hands_shortfall(const Setup& setup, const Motion& motion, int frame) {
  float shortfall = 0.0F;
  for (const Side side : kSides) {
    const float ours = hand_height(setup.target, side, motion.target[frame]);
    const float theirs = hand_height(setup.source, side, motion.source[frame]);
    if (!std::isfinite(ours + theirs)) continue;
    const Need need = need_of(setup, motion, theirs, ours);
    shortfall = std::max(shortfall, -need.resting * need.rise);
  }
  return shortfall;
}

bool raise_hips(const Setup& setup, Motion& motion, const std::vector<float>& rises) {
  bool moved = false;
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    if (rises[frame] == 0.0F) continue;
    moved = true;
    setup.target.tree.shift(motion.target[frame], setup.target.mapping.node(Slot::Hips),
                            setup.settings.floor * rises[frame] * kUp);
  }
  return moved;
}

}  // namespace

bool rest_hips(const Setup& setup, Motion& motion) {
  std::vector<float> rises;
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    Need lowest = part_need(setup, motion, PartName::Pelvis, frame);
    for (const Side side : kSides) {
      const Need knee =
          need_of(setup, motion, knee_height(setup.source, side, motion.source[frame]),
                  knee_height(setup.target, side, motion.target[frame]));
      // The knee of a short thick leg may graze the floor in any crouch; that is no kneeling.
      lowest.rise = std::max(lowest.rise, knee.rise > 0.0F ? knee.resting * knee.rise : knee.rise);
      lowest.resting = std::max(lowest.resting, knee.resting);
    }
    for (const PartName name : {PartName::Belly, PartName::Chest, PartName::Head}) {
      lowest.clearance =
          std::max(lowest.clearance, part_need(setup, motion, name, frame).clearance);
    }
    rises.push_back(lowest.wanted());
  }
  return raise_hips(setup, motion, blurred(rises, 0.07F * motion.per_second()));
}

void rest_upper_body(const Setup& setup, Motion& motion) {
  const Chain* spine = find_chain(setup.target.mapping, ChainRole::Spine);
  const Chain* neck = find_chain(setup.target.mapping, ChainRole::Neck);
  if (spine == nullptr) return;
  tip_over(setup, motion, spine->joints.front(), PartName::Chest, 25.0F, [&](int frame) {
    const Need chest = part_need(setup, motion, PartName::Chest, frame);
    const float for_hands = -hands_shortfall(setup, motion, frame);
    return std::max(glm::mix(for_hands, chest.rise, chest.resting), chest.clearance);
  });
  if (neck == nullptr) return;
  tip_over(setup, motion, neck->joints.front(), PartName::Head, 30.0F,
           [&](int frame) { return part_need(setup, motion, PartName::Head, frame).wanted(); });
  // A very large head needs the spine's help.
  tip_over(setup, motion, spine->joints.front(), PartName::Head, 25.0F, [&](int frame) {
    return std::max(part_need(setup, motion, PartName::Head, frame).clearance, 0.0F);
  });
}

}  // namespace understudy
