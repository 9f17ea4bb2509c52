// Finds when heels, balls and palms hold still, and on what.

#include "math/statistics.h"
#include "retarget/kernels/tracking.h"
#include "retarget/scene/contact_limits.h"
#include "retarget/scene/gait.h"
#include "retarget/scene/scene.h"
#include "retarget/scene/touch_evidence.h"

namespace understudy {

namespace {

// In leg lengths and seconds.
constexpr float kLowestStep = 0.08F;
constexpr float kShallowestStepDown = 0.12F;
constexpr float kShortestStand = 0.15F;
/// A foot that moves less than this in half of so long is on something, whatever the other does.
constexpr float kRigidPlay = 0.004F;
constexpr float kRigidSeconds = 0.5F;
/// A point that comes back this near to where it was has not left its place.
constexpr float kSamePlace = 0.025F;
/// The least slope of a ramp, as rise over run.
constexpr float kLeastSlope = 0.07F;
/// A hand is on a hold if it keeps still while its shoulder goes this far, for so long; a body that
/// has nothing else under it needs half of that time.
constexpr float kHoldTravel = 0.12F;
constexpr float kHoldSeconds = 0.4F;
constexpr float kHoldPlay = 0.04F;
constexpr float kIdlePace = 0.4F;
constexpr float kLyingHips = 0.5F;

/// Where a foot stands still off the floor.
struct Stand {
  Span frames;
  float height = 0.0F;
  Support on = Support::Step;
};

class Detector {
 public:
  Detector(const RigData& source, const Motion& motion)
      : source_(source),
        motion_(motion),
        soles_(motion.soles),
        limits_(source, motion.ground.noise),
        flies_(find_flight(source, motion)) {}

  std::vector<Contact> run() && {
    for (std::size_t foot = 0; foot < soles_.size() && motion_.ground.exists; ++foot)
      detect_foot(foot);
    drop_idle_pauses();
    for (const Chain& chain : source_.mapping.chains) {
      if (chain.role == ChainRole::Arm && !source_.shape.arm(chain.side).probes.empty())
        detect_palm(chain);
    }
    std::ranges::stable_sort(contacts_, {}, &Contact::first);
    return std::move(contacts_);
  }

 private:
  [[nodiscard]] float frames(float seconds) const { return seconds * motion_.per_second(); }
  [[nodiscard]] float moved(const std::vector<glm::vec3>& path, int from, int to) const {
    return glm::distance(path[to],
                         path[from] + (motion_.ground.step * static_cast<float>(to - from)));
  }

  /// Bridges flickers in which the point stays put, and drops touches too brief to be a stand.
  [[nodiscard]] std::vector<Span> steady_runs(const std::vector<float>& evidence,
                                              const std::vector<glm::vec3>& path) const {
    Flags flags(evidence.size());
    std::ranges::transform(evidence, flags.begin(), [](float value) { return value > 0.5F; });
    std::vector<Span> runs;
    for (const Span& run : runs_of(flags)) {
      const int last = runs.empty() ? 0 : runs.back().last;
      if (!runs.empty() && run.first - last - 1 <= frames(ContactLimits::kFlickerSeconds) &&
          moved(path, last, run.first) <
              (kSamePlace * source_.size) + (3.0F * motion_.ground.noise)) {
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

  /// Whether the body is held up in this frame, with no foot lower than `height`.
  [[nodiscard]] bool is_held_above(int frame, float height) const {
    return flies_[frame] == 0 && std::ranges::all_of(soles_, [&](const SoleTrack& sole) {
             return sole[frame].lowest() > height;
           });
  }

  /// A body that does not fall is held by something, so a raised foot is on a step if the others
  /// are no lower. One that is rigidly still is on a step too.
  [[nodiscard]] bool is_platform(std::size_t foot, const Stand& stand) const {
    const SoleTrack& sole = soles_[foot];
    const Span& run = stand.frames;
    int standing = 0;
    bool carries = false;
    for (int frame = run.first; frame <= run.last; ++frame) {
      standing += sole[frame].upright && flies_[frame] == 0 ? 1 : 0;
      carries = carries ||
                is_held_above(frame, stand.height - (ContactLimits::kSameLevel * source_.size));
    }
    // A step that the clip starts or ends on may be seen only in part.
    const bool is_cut = run.first == 0 || run.last == motion_.frame_count() - 1;
    const bool is_rigid =
        (run.size() > frames(kRigidSeconds) || (is_cut && is_climb_)) &&
        glm::distance(sole[run.first + (run.size() / 4)].ball,
                      sole[run.last - (run.size() / 4)].ball) < kRigidPlay * source_.size;
    return standing >=
               frames(is_cut && is_climb_ ? ContactLimits::kLeastSeconds : kShortestStand) &&
           (carries || is_rigid);
  }

  /// On a ramp the sole lies along the way from one stand to the next.
  [[nodiscard]] bool is_on_ramp(const SoleTrack& sole, const Span& run, const Span& other) const {
    std::vector<float> slopes;
    for (int frame = run.first; frame <= run.last; ++frame) {
      const glm::vec3 along = sole[frame].ball - sole[frame].heel;
      slopes.push_back(along.y / (glm::length(horizontal(along)) + 1e-9F));
    }
    const SoleSample& here = sole[(run.first + run.last) / 2];
    const glm::vec3 way = sole[(other.first + other.last) / 2].ball - here.ball;
    const float ahead = glm::dot(way, unit_or(horizontal(here.ball - here.heel), kForward));
    const float slope = way.y / (std::abs(ahead) > kSamePlace * source_.size ? ahead : INFINITY);
    return std::abs(slope) > kLeastSlope &&
           std::abs(median(slopes) - slope) < 0.4F * std::abs(slope);
  }

  [[nodiscard]] std::vector<Stand> raised_stands(std::size_t foot, const std::vector<Span>& runs) {
    const SoleTrack& sole = soles_[foot];
    std::vector<Stand> stands;
    for (std::size_t i = 0; i < runs.size(); ++i) {
      std::vector<float> lowest;
      for (int frame = runs[i].first; frame <= runs[i].last; ++frame)
        lowest.push_back(sole[frame].lowest());
      Stand stand{runs[i], median(lowest)};
      const bool off_floor = stand.height > kLowestStep * source_.size ||
                             stand.height < -kShallowestStepDown * source_.size;
      if (!off_floor || !is_platform(foot, stand)) continue;
      if (runs.size() > 1 && is_on_ramp(sole, runs[i], runs[i > 0 ? i - 1 : 1]))
        stand.on = Support::Ramp;
      stands.push_back(stand);
    }
    return stands;
  }

  void detect_foot(std::size_t foot) {
    const Foot& shape = source_.shape.feet[foot];
    const SoleTrack& sole = soles_[foot];
    const std::vector<glm::vec3> balls = path_of(sole, &SoleSample::ball);
    const std::vector<glm::vec3> heels = path_of(sole, &SoleSample::heel);
    std::vector<float> ball = stillness(source_, motion_, motion_.ground, balls);
    std::vector<float> heel = stillness(source_, motion_, motion_.ground, heels);
    std::vector<Stand> under(sole.size(), {.on = Support::Floor});
    for (const Stand& stand : raised_stands(foot, steady_runs(ball, balls))) {
      // The heel may land a little before the ball.
      const int first = std::max(stand.frames.first - static_cast<int>(frames(kShortestStand)), 0);
      std::fill(under.begin() + first, under.begin() + stand.frames.last + 1, stand);
    }
    for (std::size_t frame = 0; frame < sole.size(); ++frame) {
      if (under[frame].on == Support::Ramp) continue;
      const float rise = heels[frame].y - balls[frame].y;
      const float support = under[frame].height;
      if (!limits_.ball_can_bear(balls[frame].y - support, rise)) ball[frame] = 0.0F;
      if (!limits_.heel_can_bear(heels[frame].y - support, rise, sole[frame].lean))
        heel[frame] = 0.0F;
    }
    const std::string& limb = source_.mapping.chains[shape.chain].name;
    for (const Span& run : steady_runs(heel, heels)) {
      if (shape.has_heel)
        add(limb, ContactPart::Heel, {run, under[run.last].height, under[run.last].on}, heel);
    }
    for (const Span& run : steady_runs(ball, balls))
      add(limb, ContactPart::Ball, {run, under[run.last].height, under[run.last].on}, ball);
  }

  /// A body that goes nowhere, neither flies nor lies, and mostly has no foot at rest, is held up
  /// by something else, such as water. Its feet merely pause as they turn back.
  void drop_idle_pauses() {
    const Span& own = motion_.own;
    const auto hips = [&](int frame) {
      return hip_centre(source_.mapping, motion_.source[own.first + frame]);
    };
    Flags explained(own.size());
    for (const Contact& contact : contacts_)
      std::fill_n(explained.begin() + contact.first, contact.last - contact.first + 1, 1);
    for (int frame = 1; frame < own.size(); ++frame) {
      const float pace = glm::distance(hips(frame), hips(frame - 1) + motion_.ground.step);
      if (flies_[own.first + frame] != 0 || frames(pace) > kIdlePace * source_.size ||
          hips(frame).y - source_.shape.floor < kLyingHips * source_.size)
        explained[frame] = 1;
    }
    if (2 * std::ranges::count(explained, 1) >= own.size()) return;
    std::erase_if(contacts_, [&](const Contact& contact) {
      return contact.last - contact.first < frames(kRigidSeconds);
    });
  }

  [[nodiscard]] bool is_on_hold(const Chain& arm, const Span& run,
                                const std::vector<glm::vec3>& path) const {
    const auto shoulder = [&](int frame) {
      return motion_.source[frame][arm.joints.front()].translation - path[frame];
    };
    float travel = 0.0F;
    bool hangs = false;
    for (int frame = run.first; frame <= run.last; ++frame) {
      travel = std::max(travel, glm::distance(shoulder(frame), shoulder(run.first)));
      hangs = hangs || !motion_.ground.exists || is_held_above(frame, kLowestStep * source_.size);
    }
    // A hand that dangles under a swaying body keeps still too.
    const auto limb = find_arm(source_.mapping, arm.side);
    if (!limb || SourcePose(source_, motion_.source[run.first]).is_placed(*limb) < 0.5F)
      return false;
    return run.size() >= frames(hangs ? 0.5F * kHoldSeconds : kHoldSeconds) &&
           travel > kHoldTravel * source_.size &&
           moved(path, run.first, run.last) < kHoldPlay * source_.size;
  }

  void detect_palm(const Chain& arm) {
    const std::vector<glm::vec3> path =
        track_point(motion_.source, source_.shape.arm(arm.side).palm);
    const std::vector<float> still = stillness(source_, motion_, motion_.ground, path);
    std::vector<float> low = still;
    std::vector<float> high = still;
    for (int frame = 0; frame < motion_.frame_count(); ++frame) {
      if (still[frame] <= 0.5F) continue;
      const SourcePose pose(source_, motion_.source[frame]);
      const bool is_down = motion_.ground.exists &&
                           limits_.is_low(pose.height_of(on_side(arm.side, BodyPart::LeftHand)));
      (is_down ? high : low)[frame] = 0.0F;
    }
    for (const Span& run : steady_runs(low, path))
      add(arm.name, ContactPart::Palm, {run, 0.0F, Support::Floor}, low);
    for (const Span& run : steady_runs(high, path)) {
      if (!is_on_hold(arm, run, path)) continue;
      add(arm.name, ContactPart::Palm,
          {run, path[run.first].y - source_.shape.floor, Support::Hold}, high);
    }
  }

  void add(const std::string& limb, ContactPart part, const Stand& stand,
           const std::vector<float>& evidence) {
    const auto& [run, height, on] = stand;
    const int first = std::max(run.first, motion_.own.first) - motion_.own.first;
    const int last = std::min(run.last, motion_.own.last) - motion_.own.first;
    if (first > last) return;
    const float usual =
        median(std::vector(evidence.begin() + run.first, evidence.begin() + run.last + 1));
    contacts_.push_back({limb, part, first, last, height * source_.true_scale, on,
                         std::round(100.0F * std::max(usual, 0.5F)) / 100.0F});
  }

  const RigData& source_;
  const Motion& motion_;
  const std::vector<SoleTrack>& soles_;
  ContactLimits limits_;
  Flags flies_;
  /// Whether the body ends on another level than it starts on.
  bool is_climb_ = std::abs(hip_centre(source_.mapping, motion_.source.back()).y -
                            hip_centre(source_.mapping, motion_.source.front()).y) >
                   2.0F * kLowestStep* source_.size;
  std::vector<Contact> contacts_;
};

}  // namespace

std::vector<Contact> detect_contacts(const RigData& source, const Motion& motion) {
  return Detector(source, motion).run();
}

}  // namespace understudy
