// All that is worked out once for a pair of rigs. Offline and live retargeting both start from it.
#pragma once
#include "retarget/plan/bake.h"
#include "retarget/plan/limb_pairs.h"
#include "retarget/plan/props.h"
#include "retarget/solver/solver_plan.h"
#include "rig/rig_data.h"

namespace understudy {

/// Its parts refer to one another, so it stays where it is made.
struct RetargetPlan {
  /// Throws Error if the settings are out of range or name something that the rigs lack.
  RetargetPlan(Rig source, Rig target, const Settings& chosen, ClipTraits of_clip = {});
  RetargetPlan(const RetargetPlan&) = delete;
  RetargetPlan& operator=(const RetargetPlan&) = delete;

  [[nodiscard]] static const RetargetPlan& of(const Retargeter& retargeter) {
    return *retargeter.plan_;
  }

  Rig source_rig;
  Rig target_rig;
  Settings settings;
  ClipTraits traits;
  Setup setup{RigData::of(source_rig), RigData::of(target_rig), settings};
  Pairing pairing = pair_rigs(setup, traits);
  SolverPlan solver{setup, pairing};
  Props props{setup, solver.arms};
  Layout layout = lay_out(setup, pairing);
  Transfer transfer{setup, pairing, layout.rest, layout.stored, body_nodes(setup.source)};
  Transfer hands{setup, pairing, layout.rest, hand_nodes(setup.target), hand_nodes(setup.source)};
  Bake bake{setup, pairing, layout, transfer.rows};
};

}  // namespace understudy
