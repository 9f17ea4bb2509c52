// From a list of contacts to how each limb is held in each frame.

#include "base/fail.h"
#include "base/text.h"
#include "retarget/scene/cycle.h"
#include "retarget/scene/scene.h"

namespace understudy {

namespace {

std::size_t limb_of(const RigData& source, const Contact& contact) {
  const std::vector<Chain>& chains = source.mapping.chains;
  std::vector<std::string> fitting;
  for (std::size_t index = 0; index < chains.size(); ++index) {
    const auto foot = std::ranges::find(source.shape.feet, index, &Foot::chain);
    const bool fits = contact.part == ContactPart::Palm
                          ? chains[index].role == ChainRole::Arm
                          : foot != source.shape.feet.end() &&
                                (foot->has_heel || contact.part == ContactPart::Ball);
    if (fits && chains[index].name == contact.limb) return index;
    if (fits) fitting.push_back(chains[index].name);
  }
  fail(ErrorKind::Usage, "a contact names '{}', but the source has no such limb with a {}; {}",
       contact.limb, word_for(contact.part), suggest(contact.limb, fitting));
}

void check_frames(const std::string_view what, const auto& one, const Motion& motion) {
  if (one.first < 0 || one.first > one.last || one.last >= motion.own.size() ||
      !std::isfinite(one.height)) {
    fail(ErrorKind::Usage, "a {} runs from frame {} to {}, but the clip from 0 to {}", what,
         one.first, one.last, motion.own.size() - 1);
  }
  if (std::isnan(one.confidence) || one.confidence < 0.0F || one.confidence > 1.0F)
    fail(ErrorKind::Usage, "a {} has a confidence of {}; it must be from 0 to 1", what,
         one.confidence);
}

}  // namespace

void adopt_contacts(const RigData& source, std::span<const Contact> contacts, Motion& motion) {
  motion.holds.assign(source.mapping.chains.size(), {});
  for (std::size_t chain = 0; chain < motion.holds.size(); ++chain) {
    const ChainRole role = source.mapping.chains[chain].role;
    if (role == ChainRole::Arm || role == ChainRole::Leg || role == ChainRole::Foreleg)
      motion.holds[chain].resize(motion.frame_count());
  }
  for (const Contact& contact : contacts) {
    Holds& holds = motion.holds[limb_of(source, contact)];
    check_frames("contact of " + contact.limb, contact, motion);
    if (contact.on == Support::Seat || contact.on == Support::Body || contact.on == Support::Prop) {
      fail(ErrorKind::Usage, "a contact of {} is on '{}', which only a touch can be", contact.limb,
           word_for(contact.on));
    }
    for (int frame = contact.first; frame <= contact.last && contact.confidence > 0.0F; ++frame) {
      Hold& hold = holds[motion.own.first + frame];
      (contact.part == ContactPart::Heel ? hold.heel : hold.ball) = true;
      hold.on = contact.on;
      hold.height = contact.height / source.true_scale;
      hold.strength = std::max(hold.strength, std::min(2.0F * contact.confidence, 1.0F));
    }
  }
  for (Holds& holds : motion.holds) {
    if (holds.empty() || !motion.loops()) continue;
    Hold& first = holds[motion.own.first];
    Hold& last = holds[motion.own.last];
    const Hold seam = first.any() ? first : last;
    first = last = {first.heel || last.heel, first.ball || last.ball, seam.on, seam.height,
                    seam.strength};
    repeat_loop(holds, motion);
  }
}

void check_touches(std::span<const Touch> touches, const Motion& motion) {
  for (const Touch& touch : touches) {
    check_frames(fmt::format("touch of {}", word_for(touch.part)), touch, motion);
    const bool by_hand = touch.part == BodyPart::LeftHand || touch.part == BodyPart::RightHand;
    const bool fits = touch.on == Support::Floor || touch.on == Support::Seat ||
                      (by_hand && touch.on == Support::Prop) ||
                      (by_hand && touch.on == Support::Body && touch.other != touch.part);
    if (fits) continue;
    fail(ErrorKind::Usage,
         "a touch of {} is on '{}'; any part can be on the floor or a seat, and a hand on a prop "
         "or on another part",
         word_for(touch.part),
         touch.on == Support::Body ? word_for(touch.other) : word_for(touch.on));
  }
}

std::vector<glm::vec2> supports_under(const Holds& holds, const Motion& motion) {
  if (std::ranges::none_of(holds, &Hold::any))
    return {holds.size(), glm::vec2(motion.ground.exists ? 0.0F : -INFINITY)};
  std::vector<glm::vec2> heights(holds.size(), {INFINITY, -INFINITY});
  std::array<std::optional<float>, 2> nearest;
  for (std::size_t step = 0; step < holds.size(); ++step) {
    for (const int way : {0, 1}) {
      const std::size_t frame = way == 0 ? step : holds.size() - 1 - step;
      std::optional<float>& height = nearest[way];
      if (holds[frame].any()) height = holds[frame].height;
      if (height)
        heights[frame] = {std::min(heights[frame].x, *height), std::max(heights[frame].y, *height)};
    }
  }
  return heights;
}

}  // namespace understudy
