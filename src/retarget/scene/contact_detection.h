// Finds when the source's heels, balls and palms hold still on the ground.
#pragma once
#include <span>

#include "retarget/motion.h"
#include "understudy/contacts.h"

namespace understudy {

/// Whether a hand of the source may ever touch the floor, however its fingers are held.
bool hand_comes_low(const RigData& source, const Motion& motion, Side side);

/// `motion.ground` is known, and `motion.source_fingers` too if a hand comes low.
std::vector<Contact> detect_contacts(const RigData& source, const Motion& motion);

/// Sets `motion.holds`. Throws Error if a contact does not fit the source or the clip.
void adopt_contacts(const RigData& source, std::span<const Contact> contacts, Motion& motion);

}  // namespace understudy
