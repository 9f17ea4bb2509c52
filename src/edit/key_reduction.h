// Picks the keys that a clip needs, by how far the skin would move without the others.
#pragma once
#include <span>

#include "retarget/plan/pairing.h"
#include "understudy/contacts.h"

namespace understudy {

/// Sets the keys of each track of `clip`, which is on the target, and puts the other values on the
/// lines between them. No point within 5 cm of a joint moves by more than the settings' key error,
/// or by more than a tenth of it on a foot or hand in `contacts`.
void reduce_keys(const Setup& setup, const Pairing& pairing, std::span<const Contact> contacts,
                 Clip& clip);

}  // namespace understudy
