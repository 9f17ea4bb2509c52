// The ops, in their order.
#pragma once
#include "retarget/plan/plan.h"
#include "understudy/contacts.h"

namespace understudy {

/// Fills in `motion` from `clip`. Returns the contacts: `given`, or else those that it finds.
std::vector<Contact> solve_motion(const RetargetPlan& plan, const Clip& clip,
                                  const ClipContacts* given, Motion& motion);

}  // namespace understudy
