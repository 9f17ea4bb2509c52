#include "retarget/goals/hand_aims.h"

namespace understudy {

namespace {

/// In leg lengths. Of several parts, those within about this of the nearest share a touch.
constexpr float kSameGap = 0.02F;
constexpr float kLeastShare = 0.05F;
/// In leg lengths. Clasped hands overlap by more than this, and may go on doing so.
constexpr float kClasp = 0.008F;
/// In leg lengths. Hands that only pass each other are not drawn further in to meet.
constexpr float kFurthestDrawn = 0.025F;

}  // namespace

SkinPlace matching_place(const PosedPart& theirs, const PosedPart& ours, const glm::vec3& palm,
                         float gap, float hand_ratio, float new_gap) {
  const Hull& hull = theirs.hull();
  const glm::vec3 local = theirs.to_hull(palm);
  const float distance = hull.distance(local);
  const glm::vec3 spot = local - (hull.normal(local, distance) * std::max(distance, 0.0F));
  const glm::vec3 skin = ours.hull().surface_along(
      (spot - hull.centre()) * ours.hull().half_size() / glm::max(hull.half_size(), 1e-9F));
  const glm::vec3 normal = ours.to_world_axes(ours.hull().normal(skin, 0.0F));
  const float standoff = (std::max(distance - gap, 0.0F) * hand_ratio) + new_gap;
  return {ours.to_world(skin) + (normal * standoff), normal};
}

HandAims::HandAims(const Setup& setup, std::span<const ArmPair> arms, float scale)
    : setup_(setup), arms_(arms), scale_(scale), span_(scale) {
  if (arms.size() < 2) return;
  bulk_ = smoothstep(1.15F, 1.6F, hand_ratio(setup, Side::Left, scale) / scale);
  // Arms that are long for their legs are held further apart.
  const float reach =
      glm::length(offset_between(setup.target.aligned, arms[0].target.end, arms[1].target.end)) /
      glm::length(offset_between(setup.source.aligned, arms[0].source.end, arms[1].source.end));
  span_ = glm::mix(scale, 1.1F * reach, smoothstep(1.1F, 1.5F, reach / scale));
}

void HandAims::pin_to_body(Side side, std::span<const Touched> touched, const SourcePose& from,
                           FrameView to, std::vector<Pin>& pins) const {
  const auto& [source, target, settings] = setup_;
  std::array<float, kPartCount> gaps{};
  std::array<float, kPartCount> shares{};
  float total = 0.0F;
  float strongest = 0.0F;
  for (std::size_t i = 0; i < touched.size(); ++i) {
    gaps[i] = from.gap_to(side, from.part(touched[i].part));
    const float nearness = touched[i].weight / (kSameGap + (std::max(gaps[i], 0.0F) / source.size));
    total += shares[i] = nearness * nearness;
    strongest = std::max(strongest, touch_weight(settings, side) * touched[i].weight);
  }
  const BodyPoint& palm = target.shape.arm(side).palm;
  for (std::size_t i = 0; i < touched.size() && strongest > 0.0F; ++i) {
    const float share = (shares[i] / total) - kLeastShare;
    if (!(share > 0.0F)) continue;
    const PartShape& shape = target.shape.part(touched[i].part).value();
    const auto [place, normal] = matching_place(
        from.part(touched[i].part), {shape, to[shape.node]}, from.palm(side), gaps[i],
        hand_ratio(setup_, side, scale_), scale_ * firm_gap(gaps[i], source.size));
    const Transform joint = to[shape.node];
    const float weight = strongest * strongest * share;
    pins.push_back({palm,
                    {shape.node, glm::conjugate(joint.rotation) * (place - joint.translation)},
                    (palm.in(to)-place) * (1.0F - strongest),
                    normal,
                    weights::kOntoSkin.times(weight),
                    weights::kAlongSkin.times(weight)});
  }
}

glm::vec3 HandAims::apart(const SourcePose& from, FrameView to) const {
  const auto& [left, right] = setup_.target.shape.arms;
  const glm::vec3 by_wrists =
      left.palm.in(to)-right.palm.in(to)-offset_between(to, right.palm.node, left.palm.node) +
      (span_ * offset_between(from.world(), arms_[1].source.end, arms_[0].source.end));
  // Hands that are large for their arms would cross if they went by the wrists.
  return glm::mix(by_wrists, span_ * (from.palm(Side::Left) - from.palm(Side::Right)), bulk_);
}

HandFit HandAims::fit(const SourcePose& from, FrameView to, const Fingers& fingers) const {
  constexpr float kLeastWeight = 1e-3F;
  constexpr int kRounds = 3;
  const auto& [source, target, settings] = setup_;
  const float gap = from.gap_between_hands();
  const float weight = std::pow(1.0F + (std::max(gap, 0.0F) / (kSameGap * source.size)), -4.0F);
  if (weight < kLeastWeight) return {};
  // Large hands have room only side by side.
  const glm::vec3 beside =
      unit_or(offset_between(to, arms_[1].target.upper, arms_[0].target.upper), kLeft);
  const glm::vec3 line = unit_or(from.palm(Side::Left) - from.palm(Side::Right), kLeft);
  const glm::vec3 direction =
      unit_or(line + beside * (2.0F * bulk_ * glm::dot(line, beside)), kLeft);

  // Hands differ in thickness and size, so they are slid together until the gap is the source's.
  const auto& [left_arm, right_arm] = target.shape.arms;
  const PosedHand left(target, Side::Left, fingers, to[left_arm.palm.node]);
  const PosedHand right(target, Side::Right, fingers, to[right_arm.palm.node]);
  const glm::vec3 wanted_apart = apart(from, to);
  const glm::vec3 shift = wanted_apart - (left_arm.palm.in(to)-right_arm.palm.in(to));
  const float wanted =
      (scale_ * firm_gap(gap, 0.7F * source.size)) +
      (hand_ratio(setup_, Side::Left, scale_) * std::min(gap + (kClasp * source.size), 0.0F));
  const float most_in =
      std::min(0.8F * glm::length(wanted_apart), (kFurthestDrawn + bulk_) * target.size);
  float slid = 0.0F;
  for (int round = 0; round < kRounds; ++round) {
    const float further = slid + wanted - left.gap_to(right, shift + (direction * slid));
    const float was =
        std::exchange(slid, std::clamp(further, -most_in, 2.0F * left_arm.hand_reach));
    if (slid == was) break;
  }
  return {direction * (slid * weight), weight};
}

Pin HandAims::pin_between_hands(const glm::vec3& apart, const weights::Strength& strength,
                                float weight, FrameView to) const {
  const auto& [left, right] = setup_.target.shape.arms;
  const weights::Strength firm = strength.times(weight * weight * weight);
  return {left.palm, right.palm, glm::mix(left.palm.in(to)-right.palm.in(to), apart, weight),
          kUp,       firm,       firm};
}

Pin HandAims::pin_together(const HandFit& fit, float weight, const SourcePose& from,
                           FrameView to) const {
  constexpr float kNoFit = 0.002F;  // The weight for leaving the hands as the wrists put them.
  return pin_between_hands(apart(from, to) + (fit.sum / (fit.weight + kNoFit)), weights::kHandsMeet,
                           weight, to);
}

Pin HandAims::pin_to_prop(float scale, float weight, const SourcePose& from, FrameView to) const {
  return pin_between_hands(scale * (from.palm(Side::Left) - from.palm(Side::Right)), weights::kGrip,
                           weight, to);
}

Rest rest_on_floor(const Setup& setup, float scale, BodyPart part, float weight,
                   const SourcePose& from) {
  const float gap = firm_gap(from.height_of(part), setup.source.size);
  return {part, setup.target.shape.floor + (scale * gap),
          weights::kResting.times(setup.settings.floor * weight * weight)};
}

}  // namespace understudy
