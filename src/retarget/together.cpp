// Several characters in one scene.
#include <deque>

#include "base/fail.h"
#include "retarget/clip_run.h"
#include "retarget/goals/partner.h"
#include "retarget/order.h"

namespace understudy {

namespace {

/// The ops of order.h on all the roles.
class Cast {
 public:
  Cast(std::span<const Role> roles, const Scheduler& scheduler) {
    for (const Role& role : roles) {
      if (role.clip == nullptr) fail(ErrorKind::Usage, "a role has no clip");
      const RetargetPlan& plan = RetargetPlan::of(role.retargeter);
      if (plan.settings.root.to_origin || plan.settings.root.face_forward) {
        fail(ErrorKind::Usage,
             "`together` keeps the actors where they are, so it does not go with `root.to_origin` "
             "or `root.face_forward`");
      }
      runs_.emplace_back(plan, *role.clip, role.contacts, scheduler);
      if (plan.settings.fk != settings().fk || plan.settings.world != settings().world)
        fail(ErrorKind::Usage, "the roles of a scene must agree on `fk` and `world`");
    }
  }

  [[nodiscard]] const Settings& settings() const { return runs_.front().plan().settings; }

  /// Each rig has a model space of its own, so each source is turned until all the results stand
  /// in their files as the actors do in theirs.
  void pose_source() {
    const Motion& first = runs_.front().motion();
    for (ClipRun& run : runs_) {
      run.pose_source(facing(run) - facing(runs_.front()) -
                      twist_angle(run.plan().setup.source.to_model *
                                      glm::conjugate(runs_.front().plan().setup.source.to_model),
                                  kUp));
      if (run.motion().own.size() == first.own.size() && run.motion().rate == first.rate) continue;
      fail(ErrorKind::Unusable,
           "the actors' clips have {} and {} frames, so they are not one scene", first.own.size(),
           run.motion().own.size());
    }
  }

  void measure_scale() {
    float mean = 0.0F;
    for (ClipRun& run : runs_) {
      run.measure_scale();
      const Setup& setup = run.plan().setup;
      mean += run.motion().scale * setup.target.true_scale /
              (setup.source.true_scale * static_cast<float>(runs_.size()));
    }
    for (ClipRun& run : runs_)
      run.motion().scene = fixed_scene(run.plan().setup, settings().world ? 1.0F : mean);
  }

  /// Each is solved alone, and then again to meet the others as they stand by then.
  void solve() {
    for (ClipRun& run : runs_) run.solve();
    for (std::size_t index = 0; index < runs_.size(); ++index) {
      ClipRun& run = runs_[index];
      std::vector<Partner> partners;
      for (std::size_t other = 0; other < runs_.size(); ++other) {
        if (other == index) continue;
        // Of two hands that meet, the first goes half of the way and the second the rest.
        partners.emplace_back(run.plan().solver, run.motion(), runs_[other].plan().setup,
                              runs_[other].motion(), facing(run) - facing(runs_[other]),
                              other > index ? 0.5F : 1.0F);
        if (!partners.back().is_touched()) partners.pop_back();
      }
      if (partners.empty()) continue;
      run.transfer();
      run.space_arms();
      run.apply_fixes();
      run.solve([&](int frame, std::vector<Pin>& pins) {
        for (const Partner& partner : partners) partner.add_pins(frame, pins);
      });
    }
  }

  void find_scene() { std::ranges::for_each(runs_, &ClipRun::find_scene); }
  void transfer() { std::ranges::for_each(runs_, &ClipRun::transfer); }
  void space_arms() { std::ranges::for_each(runs_, &ClipRun::space_arms); }
  void apply_fixes() { std::ranges::for_each(runs_, &ClipRun::apply_fixes); }
  void attach_props() { std::ranges::for_each(runs_, &ClipRun::attach_props); }
  void move_root() { std::ranges::for_each(runs_, &ClipRun::move_root); }
  void bake() { std::ranges::for_each(runs_, &ClipRun::bake); }

  std::vector<Retargeted> finish() {
    std::vector<Retargeted> results;
    std::ranges::transform(runs_, std::back_inserter(results), &ClipRun::finish);
    return results;
  }

 private:
  /// How far the target's model space is turned from its file's.
  [[nodiscard]] static float facing(const ClipRun& run) {
    return twist_angle(run.plan().setup.target.to_model, kUp);
  }

  std::deque<ClipRun> runs_;
};

}  // namespace

std::vector<Retargeted> retarget_together(std::span<const Role> roles, const Scheduler& scheduler) {
  if (roles.empty()) return {};
  Cast cast(roles, scheduler);
  run_ops(cast.settings(), cast);
  return cast.finish();
}

}  // namespace understudy
