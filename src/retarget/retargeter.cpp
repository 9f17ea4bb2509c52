#include "understudy/retargeter.h"

#include <algorithm>

#include "core/clip_check.h"
#include "core/fail.h"
#include "retarget/bake.h"
#include "retarget/limb_goals.h"
#include "retarget/settings_json.h"
#include "retarget/source_survey.h"
#include "retarget/transfer.h"
#include "retarget/twist.h"
#include "rig/anatomy.h"
#include "rig/joint_names.h"

namespace understudy {
namespace {

std::vector<Curve> matching_curves(const Clip& clip, const RigData& target, int first_frame) {
  std::vector<Curve> curves;
  for (const std::string& shape : target.blend_shapes) {
    auto match = std::ranges::find(clip.curves, shape, &Curve::name);
    if (match == clip.curves.end()) {
      match = std::ranges::find(clip.curves, loose_name(shape),
                                [](const Curve& curve) { return loose_name(curve.name); });
    }
    if (match == clip.curves.end()) continue;
    curves.push_back({shape, {match->values.begin() + first_frame, match->values.end()}});
  }
  return curves;
}

void check_pose(const Rig& rig, const std::string& wanted) {
  if (wanted.empty() || wanted == rig.data().spec.pose) return;
  fail(ErrorKind::Usage, "the settings ask for reference pose '{}'; make the Rig with it", wanted);
}

Settings checked(const Rig& source, const Rig& target, const Settings& settings) {
  check_settings(settings);
  check_pose(source, settings.source_pose);
  check_pose(target, settings.target_pose);
  return settings;
}

}  // namespace

struct Retargeter::Plan {
  Plan(Rig source_rig, Rig target_rig, Settings chosen)
      : source(std::move(source_rig)), target(std::move(target_rig)), settings(std::move(chosen)) {}

  /// The ops, in their order.
  void solve(Motion& motion) const {
    transfer.run(motion);
    if (!settings.fk) pull_limbs(setup, limbs, motion);
    twist.run(motion);
    snap_followers(setup.target, motion);
  }

  Rig source;
  Rig target;
  Settings settings;
  Setup setup{source.data(), target.data(), settings};
  Pairing pairing = pair_rigs(setup);
  std::vector<LimbPair> limbs = pair_limbs(setup, pairing);
  Transfer transfer{setup, pairing};
  Twist twist{setup, pairing};
};

Retargeter::Retargeter(const Rig& source, const Rig& target, const Settings& settings)
    : plan_(std::make_shared<Plan>(source, target, checked(source, target, settings))) {}

const std::vector<std::string>& Retargeter::notes() const { return plan_->pairing.notes; }

Retargeted Retargeter::retarget(const Clip& clip) const {
  const auto& [source, target, settings] = plan_->setup;
  check_clip(clip, source.skeleton);
  Retargeted result;
  if (settings.drop_calibration_frame && starts_with_calibration(source, clip)) {
    result.first_frame = 1;
    result.notes.emplace_back("its first frame is a calibration pose, and was dropped");
  }

  Motion motion{.rate = clip.rate};
  for (int frame = result.first_frame; frame < clip.frame_count; ++frame) {
    motion.source.push_back(source.stage_pose(clip, frame));
  }
  plan_->solve(motion);

  result.clip = {clip.name, clip.rate, motion.frame_count(),
                 bake_tracks(target, plan_->pairing, motion)};
  if (settings.same_names) result.clip.curves = matching_curves(clip, target, result.first_frame);
  result.scale = motion.scale * target.true_scale / source.true_scale;
  result.unused_joints = unused_joints(plan_->setup, plan_->pairing, clip);
  const bool has_fingers = find_chain(target.mapping, ChainRole::Finger, Side::Left) != nullptr;
  if (settings.fingers && has_fingers && clip.frame_count > 2 && !moves_fingers(source, clip)) {
    result.notes.emplace_back("the source has no finger motion, so the fingers hold still");
  }
  return result;
}

}  // namespace understudy
