// The order of the ops, for a whole clip (pipeline.cpp) and for one live pose (live/step.cpp).
#pragma once

#include "understudy/settings.h"

namespace understudy {

/// A new op gets a line here, and a function of that name in ClipOps and in LiveOps.
template <typename Ops>
inline void run_ops(const Settings& settings, Ops&& ops) {
  const bool solves = !settings.fk;
  ops.pose_source();
  ops.measure_scale();
  if (solves) ops.find_contacts();
  ops.transfer();
  ops.space_arms();
  if (solves) {
    ops.plant_feet();
    ops.rest_on_floor();
    ops.lift_tails();
    ops.pull_hands();
    ops.solve_arms();
  }
  ops.attach_props();
  ops.move_root();
  ops.bake();
}

}  // namespace understudy
