// Measures slide against the generated walk's true contacts.
#pragma once
#include "retarget/solver/stage.h"

namespace understudy::test {

/// Metres: the most that a ball strays while it is truly planted, but for a contact's edges.
inline float worst_slide(const Actor& actor, const Clip& clip, const samples::Walk& walk) {
  float worst = 0.0F;
  for (const samples::TrueContact& contact : walk.contacts) {
    if (contact.part != samples::FootPart::Ball) continue;
    const Slot toes = on_side(contact.side, Slot::LeftToes);
    for (int frame = contact.first_frame + 1; frame < contact.last_frame; ++frame) {
      worst = std::max(worst, glm::distance(actor.place(clip, toes, frame),
                                            actor.place(clip, toes, contact.first_frame + 1)));
    }
  }
  return worst;
}

}  // namespace understudy::test
