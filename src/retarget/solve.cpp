#include "retarget/solve.h"

#include "retarget/scene/contact_detection.h"
#include "retarget/scene/cycle.h"
#include "retarget/scene/ground.h"
#include "retarget/scene/scale.h"
#include "retarget/solver/arms.h"
#include "retarget/solver/foot_path.h"
#include "retarget/solver/forward.h"
#include "retarget/solver/legs.h"
#include "retarget/solver/resting.h"
#include "retarget/stretches.h"

namespace understudy {
namespace {

void put_on_ground(const RetargetPlan& plan, Motion& motion) {
  const Setup& setup = plan.setup;
  temper_pelvis(setup, plan.feet, motion);
  std::vector<FootPath> paths(plan.feet.size());
  each_task(static_cast<int>(paths.size()), motion.threads,
            [&](int foot) { paths[foot] = plan_foot(setup, plan.feet[foot], motion); });
  settle_hips(setup, paths, motion);
  calm_knees(setup, paths, motion);
  reach_feet(setup, paths, motion);
  if (!motion.ground.exists || plan.settings.floor == 0.0F || paths.empty() || !setup.both_bipeds())
    return;
  // Knees, seat and chest each move the others, so they settle in turns.
  for (int round = 0; round < 3; ++round) {
    if (round < 2) rest_upper_body(setup, motion);
    if (!rest_hips(setup, motion)) break;
    reach_feet(setup, paths, motion);
  }
}

bool fits_arms(const RetargetPlan& plan) {
  const Settings& settings = plan.settings;
  return settings.touch > 0.0F || settings.avoid > 0.0F || settings.floor > 0.0F ||
         plan.props.grip();
}

std::vector<Contact> settle_contacts(const RetargetPlan& plan, const Clip& clip,
                                     const ClipContacts* given, Motion& motion) {
  const RigData& source = plan.setup.source;
  find_ground(source, motion);
  if (fits_arms(plan) || hand_comes_low(source, motion, Side::Left) ||
      hand_comes_low(source, motion, Side::Right)) {
    track_fingers(plan.setup, plan.hands, clip, motion);
  }
  std::vector<Contact> contacts =
      given != nullptr ? given->contacts : detect_contacts(source, motion);
  for (Contact& contact : contacts) {
    // A file may have the name in another letter case.
    if (const Chain* limb = source.mapping.chain(contact.limb)) contact.limb = limb->name;
  }
  adopt_contacts(source, contacts, motion);
  return contacts;
}

}  // namespace

std::vector<Contact> solve_motion(const RetargetPlan& plan, const Clip& clip,
                                  const ClipContacts* given, Motion& motion) {
  const Setup& setup = plan.setup;
  const bool solves = !plan.settings.fk;
  motion.source = pose_clip(plan.transfer.source, clip, motion.threads);
  motion.own = {0, motion.frame_count() - 1};
  if (solves) extend_loop(setup.source, motion);
  measure_scale(setup, plan.pairing, motion);
  std::vector<Contact> contacts;
  if (solves) contacts = settle_contacts(plan, clip, given, motion);
  transfer_motion(plan.transfer, motion);
  space_arms(setup, plan.arms, motion);
  if (solves) {
    put_on_ground(plan, motion);
    pull_hands(setup, plan.arms, motion);
    if (fits_arms(plan)) fit_arms(setup, plan.arms, plan.props.grip(), motion);
  }
  crop_to_own(motion);
  plan.props.attach(motion);
  return contacts;
}

}  // namespace understudy
