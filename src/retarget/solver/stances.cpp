#include "retarget/solver/stances.h"

#include "retarget/scene/cycle.h"

namespace understudy {

Stances::Stances(const Setup& setup, const FootPair& pair, const Motion& motion)
    : setup_(setup),
      motion_(motion),
      theirs_(motion.soles[pair.source]),
      holds_(motion.holds[setup.source.shape.feet[pair.source].chain]),
      has_heel_(pair.target->has_heel),
      fade_(setup.settings.plant.blend_seconds * motion.per_second()),
      planted_(motion.frame_count()) {
  for (int frame = 0; frame < motion.frame_count() && setup.settings.plant.weight > 0.0F; ++frame) {
    planted_[frame] = contact(frame).any() ? 1.0F : 0.0F;
  }
}

void Stances::lay_flat(std::vector<float>& pitches, std::vector<float>& headings) const {
  const int count = motion_.frame_count();
  Flags flat(count);
  for (int frame = 0; frame < count; ++frame) {
    flat[frame] = contact(frame).flat();
    if (frame == 0 || std::abs(headings[frame] - headings[frame - 1]) < kPi) continue;
    headings[frame] = unwrap_angle(headings[frame], headings[frame - 1]);
  }
  std::vector<glm::vec2> tilts(count, glm::vec2(0.0F));
  const std::vector<Span> spans = runs_of(flat);
  for (const Span& span : spans) {
    const float heading = typical(headings, span, motion_);
    for (int frame = span.first; frame <= span.last; ++frame) {
      tilts[frame] = flattening(pitches[frame], heading - headings[frame]);
    }
  }
  fade_between(tilts, spans, fade_ / 2.0F);
  for (int frame = 0; frame < count; ++frame) {
    float pitch = tilts[frame].x;
    if (on_ball(frame)) pitch = std::min(pitch, -pitches[frame]);
    if (on_heel(frame)) pitch = std::max(pitch, -pitches[frame]);
    pitches[frame] = pitch;
    headings[frame] = tilts[frame].y;
  }
}

/// The foot rolls about whichever point is held, so its path is fixed but for where it starts.
void Stances::hold(const Span& stance, const Sole& sole, std::vector<glm::vec3>& offsets,
                   std::vector<glm::vec3>& creeps) const {
  const glm::vec3& step = motion_.ground.step;
  for (int frame = stance.first + 1; frame <= stance.last; ++frame) {
    const bool by_heel = pivot_between(contact(frame - 1), contact(frame)) == Pivot::Heel;
    const std::vector<glm::vec3>& ours = by_heel ? sole.heel : sole.ball;
    const std::vector<glm::vec3>& theirs = by_heel ? theirs_.heel : theirs_.ball;
    offsets[frame] =
        offsets[frame - 1] + (motion_.scene.scale * step - (ours[frame] - ours[frame - 1]));
    creeps[frame] = creeps[frame - 1] + (theirs[frame] - theirs[frame - 1] - step);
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
  for (int frame = stance.first; frame <= stance.last; ++frame) {
    offsets[frame] -= usual_offset + drift * static_cast<float>(frame - own.first);
    const glm::vec3 creep = horizontal(creeps[frame] - usual_creep);
    const float beyond = glm::length(creep) - (kMostCreep * setup_.source.size);
    if (beyond > 0.0F && !endless) {
      offsets[frame] += motion_.scene.scale * glm::normalize(creep) * beyond;
    }
  }
}

std::vector<glm::vec3> Stances::hold_still(const Sole& sole, std::span<float> floors) const {
  std::vector<glm::vec3> offsets(planted_.size(), glm::vec3(0.0F));
  std::vector<glm::vec3> creeps = offsets;
  const std::vector<Span> stances = runs_of(planted_);
  for (const Span& stance : stances) {
    hold(stance, sole, offsets, creeps);
    const float support = setup_.target.shape.floor +
                          (motion_.scene.scale.y * typical(holds_.height, stance, motion_));
    for (int frame = stance.first; frame <= stance.last; ++frame) {
      offsets[frame].y = support - sole.height[frame];
      floors[frame] = support;
    }
  }
  fade_between(offsets, stances, fade_);
  return offsets;
}

}  // namespace understudy
