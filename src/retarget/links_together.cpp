// Hands that meet in the source meet on the target.
#include "retarget/hand_links.h"
#include "retarget/soles.h"

namespace understudy {
namespace {

/// The gap between two hands, with the first moved by `shift`.
float gap_between(const std::vector<Ball>& ours, const glm::vec3& shift,
                  const std::vector<Ball>& theirs) {
  float gap = INFINITY;
  for (const Ball& a : ours) {
    for (const Ball& b : theirs) {
      gap = std::min(gap, glm::distance(a.centre + shift, b.centre) - a.radius - b.radius);
    }
  }
  return gap;
}

/// The two hands in one frame.
struct Meeting {
  float weight = 0.0F;    ///< 1 where the source's hands are close.
  glm::vec3 apart{0.0F};  ///< From the right palm to the left, with the wrists as the source's.
  glm::vec3 fit{0.0F};    ///< What must be added to that for the target's hands to meet alike.
  float say = 0.0F;       ///< 1 where the hands touch, and falling fast with the gap.
};

Meeting meeting_at(const Setup& setup, std::span<const ArmPair> arms, const Motion& motion,
                   int frame) {
  const auto& [source_left, source_right] = setup.source.shape.arms;
  const auto& [target_left, target_right] = setup.target.shape.arms;
  const Pose& from = motion.source[frame];
  const Pose& to = motion.target[frame];
  const float size = setup.source.size;
  const float far = 0.18F * size;
  const glm::vec3 theirs = source_left.palm.in(from)-source_right.palm.in(from);
  const glm::vec3 ours = target_left.palm.in(to)-target_right.palm.in(to);
  // Arms that are far longer than the legs suggest open wider.
  const float arms_ratio =
      glm::length(offset_between(setup.target.aligned, arms[0].target.end, arms[1].target.end)) /
      glm::length(offset_between(setup.source.aligned, arms[0].source.end, arms[1].source.end));
  const float span =
      glm::mix(motion.scale, 1.1F * arms_ratio, ramp(1.1F, 1.5F, arms_ratio / motion.scale));
  Meeting meeting{.apart = ours - offset_between(to, arms[1].target.end, arms[0].target.end) +
                           span * offset_between(from, arms[1].source.end, arms[0].source.end)};
  // Hands that are large for their arms would cross if they went by the wrists.
  const float ratio = hand_ratio(setup, Side::Left, motion);
  const float bulk = ramp(1.15F, 1.6F, ratio / motion.scale);
  meeting.apart = glm::mix(meeting.apart, span * theirs, bulk);
  if (glm::length(theirs) > far + source_left.hand_reach + source_right.hand_reach) return meeting;
  std::vector<Ball> left;
  std::vector<Ball> right;
  place_hand(source_left, from, left);
  place_hand(source_right, from, right);
  const float gap = gap_between(left, glm::vec3(0.0F), right);
  // Folded arms bring the hands near, but each is on its way to the other arm.
  const glm::vec3 leftward =
      unit_or(offset_between(from, arms[1].source.upper, arms[0].source.upper), kLeft);
  const float crossed = ramp(0.08F * size, 0.15F * size, -glm::dot(theirs, leftward));
  meeting.weight = (1.0F - ramp(0.045F * size, far, gap)) * (1.0F - crossed);
  meeting.say = std::pow(1.0F + (std::max(gap, 0.0F) / (0.02F * size)), -4.0F);
  if (meeting.say < 1e-3F) return meeting;

  // Hands differ in thickness and size, so they are slid together until the gap is the source's.
  // Clasped hands overlap, and may go on doing so.
  const float wanted_gap =
      (motion.scale * firm_gap(gap, 0.7F * size)) + (ratio * std::min(gap + (0.008F * size), 0.0F));
  place_hand(target_left, to, left);
  place_hand(target_right, to, right);
  // Large hands have room only side by side.
  const glm::vec3 beside =
      unit_or(offset_between(to, arms[1].target.upper, arms[0].target.upper), kLeft);

  const glm::vec3 direction = unit_or(
      unit_or(theirs, kLeft) + 2.0F * bulk * glm::dot(unit_or(theirs, kLeft), beside) * beside,
      kLeft);
  // Hands that only pass each other, as crossed wrists do, are not drawn far in to meet.
  const float most_in =
      std::min(0.8F * glm::length(meeting.apart), (0.025F + bulk) * setup.target.size);
  float slid = 0.0F;
  for (int round = 0; round < 3; ++round) {
    slid += wanted_gap - gap_between(left, meeting.apart + slid * direction - ours, right);
    slid = std::clamp(slid, -most_in, 2.0F * target_left.hand_reach);
  }
  meeting.fit = slid * direction;
  return meeting;
}

}  // namespace

void link_hands_together(const Setup& setup, std::span<const ArmPair> arms, const Motion& motion,
                         Links& links) {
  const float most =
      std::min(touch_weight(setup.settings, Side::Left), touch_weight(setup.settings, Side::Right));
  if (arms.size() < 2 || most == 0.0F) return;
  std::vector<Meeting> meetings;
  std::vector<float> weights;
  std::vector<glm::vec4> fits;
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    const Meeting& meeting = meetings.emplace_back(meeting_at(setup, arms, motion, frame));
    weights.push_back(meeting.weight);
    fits.push_back(meeting.say * glm::vec4(meeting.fit, 1.0F));
  }
  // The fit found at a touch holds for the frames around it, so that a clap keeps its rhythm.
  weights = envelope(weights, 0.03F * motion.per_second());
  fits = blurred(fits, 0.2F * motion.per_second());
  const auto& [left, right] = setup.target.shape.arms;
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    const float weight = most * weights[frame];
    if (weight < 1e-3F) continue;
    Link link{.arm = 0,
              .palm = left.palm.in(motion.target[frame]),
              .other_arm = 1,
              .other = right.palm.in(motion.target[frame]),
              .firmness = glm::vec3(weight * weight * weight)};
    const glm::vec3 fit = glm::vec3(fits[frame]) / (fits[frame].w + 0.002F);
    link.wanted = glm::mix(link.palm - link.other, meetings[frame].apart + fit, weight);
    links[frame].push_back(link);
  }
}

}  // namespace understudy
