#include "base/fail.h"
#include "base/text.h"
#include "math/statistics.h"
#include "retarget/kernels/tracking.h"
#include "retarget/scene/contact_limits.h"
#include "retarget/scene/cycle.h"
#include "retarget/scene/scene.h"
#include "understudy/contacts.h"

namespace understudy {
namespace {

/// In leg lengths. A support above this is a step.
constexpr float kStep = 0.08F;

class Detector {
 public:
  Detector(const RigData& source, const Motion& motion)
      : source_(source),
        motion_(motion),
        soles_(motion.soles),
        limits_(source, motion.ground.noise) {}

  std::vector<Contact> run() && {
    for (std::size_t foot = 0; foot < soles_.size(); ++foot) detect_foot(foot);
    for (const Chain& chain : source_.mapping.chains) {
      if (chain.role == ChainRole::Arm) detect_palm(chain);
    }
    std::ranges::stable_sort(contacts_, {}, &Contact::first);
    return std::move(contacts_);
  }

 private:
  [[nodiscard]] float frames(float seconds) const { return seconds * motion_.per_second(); }

  /// Bridges flickers in which the point stays put, and drops touches too brief to be a stand.
  [[nodiscard]] std::vector<Span> steady_runs(const Flags& flags,
                                              const std::vector<glm::vec3>& path) const {
    std::vector<Span> runs;
    for (const Span& run : runs_of(flags)) {
      const int last = runs.empty() ? 0 : runs.back().last;
      const auto gap = static_cast<float>(run.first - last);
      const float moved = glm::distance(path[run.first], path[last] + motion_.ground.step * gap);
      if (!runs.empty() && gap - 1.0F <= frames(ContactLimits::kFlickerSeconds) &&
          moved < (0.025F * source_.size) + (3.0F * motion_.ground.noise)) {
        runs.back().last = run.last;
      } else {
        runs.push_back(run);
      }
    }
    const float least =
        std::min(frames(ContactLimits::kLeastSeconds), static_cast<float>(motion_.frame_count()));
    std::erase_if(runs, [&](const Span& run) { return static_cast<float>(run.size()) < least; });
    return runs;
  }

  /// A raised foot is on a step if all feet leave the floor meanwhile, or if it is rigidly still.
  /// meanwhile.
  [[nodiscard]] bool is_platform(std::size_t foot, const Span& run, float height) const {
    const SoleTrack& sole = soles_[foot];
    int flat = 0;
    bool carries = false;
    for (int frame = run.first; frame <= run.last; ++frame) {
      flat += sole.upright[frame] > 0.0F ? 1 : 0;
      carries = carries || std::ranges::all_of(soles_, [&](const SoleTrack& other) {
                  return other.lowest(frame) > height - (0.04F * source_.size);
                });
    }
    const bool is_rigid =
        run.size() > frames(0.5F) &&
        glm::distance(sole.ball[run.first + (run.size() / 4)],
                      sole.ball[run.last - (run.size() / 4)]) < 0.004F * source_.size;
    return static_cast<float>(flat) >= frames(0.15F) && (carries || is_rigid);
  }

  /// Per frame, the height of what is under the foot.
  [[nodiscard]] std::vector<float> supports(std::size_t foot, const Flags& still) const {
    const SoleTrack& sole = soles_[foot];
    std::vector<float> heights(still.size(), 0.0F);
    const auto lead = static_cast<int>(frames(0.15F));
    for (const Span& run : steady_runs(still, sole.ball)) {
      std::vector<float> lowest;
      for (int frame = run.first; frame <= run.last; ++frame) lowest.push_back(sole.lowest(frame));
      const float height = median(lowest);
      const bool off_floor = height > kStep * source_.size || height < -1.5F * kStep * source_.size;
      if (!off_floor || !is_platform(foot, run, height)) continue;
      // The heel may land a little before the ball.
      std::fill(heights.begin() + std::max(run.first - lead, 0), heights.begin() + run.last + 1,
                height);
    }
    return heights;
  }

  void detect_foot(std::size_t foot) {
    const Foot& shape = source_.shape.feet[foot];
    const SoleTrack& sole = soles_[foot];
    Flags ball = find_still(source_, motion_, sole.ball);
    Flags heel = find_still(source_, motion_, sole.heel);
    const std::vector<float> support = supports(foot, ball);
    for (int frame = 0; frame < motion_.frame_count(); ++frame) {
      const float rise = sole.heel[frame].y - sole.ball[frame].y;
      ball[frame] &= limits_.ball_can_bear(sole.ball[frame].y - support[frame], rise);
      heel[frame] &=
          limits_.heel_can_bear(sole.heel[frame].y - support[frame], rise, sole.lean[frame]);
    }
    const std::string& limb = source_.mapping.chains[shape.chain].name;
    for (const Span& run : steady_runs(heel, sole.heel)) {
      if (shape.has_heel) add(limb, ContactPart::Heel, run, support[run.last]);
    }
    for (const Span& run : steady_runs(ball, sole.ball)) {
      add(limb, ContactPart::Ball, run, support[run.last]);
    }
  }

  void detect_palm(const Chain& chain) {
    const ArmShape& arm = source_.shape.arm(chain.side);
    if (!hand_comes_low(source_, motion_, chain.side)) return;
    const std::vector<glm::vec3> path = track_point(motion_.source, arm.palm);
    const std::vector<float> heights =
        hand_heights(source_, motion_.source, motion_.source_fingers, chain.side);
    Flags held = find_still(source_, motion_, path);
    for (int frame = 0; frame < motion_.frame_count(); ++frame)
      held[frame] &= limits_.is_low(heights[frame]);
    for (const Span& run : steady_runs(held, path)) add(chain.name, ContactPart::Palm, run, 0.0F);
  }

  void add(const std::string& limb, ContactPart part, const Span& run, float height) {
    const int first = std::max(run.first, motion_.own.first) - motion_.own.first;
    const int last = std::min(run.last, motion_.own.last) - motion_.own.first;
    if (first <= last) contacts_.push_back({limb, part, first, last, height * source_.true_scale});
  }

  const RigData& source_;
  const Motion& motion_;
  const std::vector<SoleTrack>& soles_;
  ContactLimits limits_;
  std::vector<Contact> contacts_;
};

std::size_t limb_of(const RigData& source, const Contact& contact) {
  const std::vector<Chain>& chains = source.mapping.chains;
  std::vector<std::string> fitting;
  for (std::size_t index = 0; index < chains.size(); ++index) {
    const auto foot = std::ranges::find(source.shape.feet, index, &Foot::chain);
    const bool fits = contact.part == ContactPart::Palm
                          ? chains[index].role == ChainRole::Arm
                          : foot != source.shape.feet.end() &&
                                (foot->has_heel || contact.part == ContactPart::Ball);
    if (fits && chains[index].name == contact.limb) return index;
    if (fits) fitting.push_back(chains[index].name);
  }
  fail(ErrorKind::Usage, "a contact names '{}', but the source has no such limb with a {}; {}",
       contact.limb, word_for(contact.part), suggest(contact.limb, fitting));
}

}  // namespace

bool hand_comes_low(const RigData& source, const Motion& motion, Side side) {
  const ArmShape& arm = source.shape.arm(side);
  if (arm.probes.empty()) return false;
  const float highest = source.shape.floor + arm.hand_reach +
                        (2.0F * ContactLimits(source, motion.ground.noise).highest);
  return std::ranges::any_of(track_point(motion.source, arm.palm),
                             [&](const glm::vec3& palm) { return palm.y < highest; });
}

std::vector<Contact> detect_contacts(const RigData& source, const Motion& motion) {
  return motion.ground.exists ? Detector(source, motion).run() : std::vector<Contact>();
}

void adopt_contacts(const RigData& source, std::span<const Contact> contacts, Motion& motion) {
  const std::size_t count = motion.source.size();
  motion.holds.assign(source.mapping.chains.size(), {});
  for (std::size_t chain = 0; chain < motion.holds.size(); ++chain) {
    const ChainRole role = source.mapping.chains[chain].role;
    if (role != ChainRole::Arm && role != ChainRole::Leg && role != ChainRole::Foreleg) continue;
    motion.holds[chain] = {Flags(count), Flags(count), std::vector<float>(count)};
  }
  for (const Contact& contact : contacts) {
    Holds& holds = motion.holds[limb_of(source, contact)];
    if (contact.first < 0 || contact.first > contact.last || contact.last >= motion.own.size() ||
        !std::isfinite(contact.height)) {
      fail(ErrorKind::Usage, "a contact of {} runs from frame {} to {}, but the clip from 0 to {}",
           contact.limb, contact.first, contact.last, motion.own.size() - 1);
    }
    for (int frame = contact.first; frame <= contact.last; ++frame) {
      (contact.part == ContactPart::Heel ? holds.heel : holds.ball)[motion.own.first + frame] =
          true;
      holds.height[motion.own.first + frame] = contact.height / source.true_scale;
    }
  }
  if (!motion.loops()) return;
  for (Holds& holds : motion.holds) {
    if (holds.ball.empty()) continue;
    const auto [first, last] = motion.own;
    holds.heel[first] = holds.heel[last] = holds.heel[first] || holds.heel[last];
    holds.ball[first] = holds.ball[last] = holds.ball[first] || holds.ball[last];
    for (int frame = 0; frame < motion.frame_count(); ++frame) {
      const int same = first + own_frame(motion, frame);
      holds.heel[frame] = holds.heel[same];
      holds.ball[frame] = holds.ball[same];
      holds.height[frame] = holds.height[same];
    }
  }
}

}  // namespace understudy
