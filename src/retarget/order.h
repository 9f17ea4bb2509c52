// The order of the ops, for a whole clip (clip_run.h), for several (together.cpp) and for one live
// pose (live/step.cpp).
#pragma once

#include "understudy/settings.h"

namespace understudy {

/// A new op gets a line here, and a function of that name in ClipRun, Cast and LiveOps.
template <typename Ops>
inline void run_ops(const Settings& settings, Ops&& ops) {
  const bool solves = !settings.fk;
  ops.pose_source();
  ops.measure_scale();
  if (solves) ops.find_scene();
  ops.transfer();
  ops.space_arms();
  ops.apply_fixes();
  if (solves) ops.solve();
  ops.attach_props();
  ops.move_root();
  ops.bake();
}

}  // namespace understudy
