// The terms of a frame couple its joints, and the cost of speed couples the frames of a joint. So
// the two are solved in turns, by the alternating direction method of multipliers (Boyd et al.,
// 2011).

#include "retarget/solver/trajectory.h"

#include "retarget/solver/curves.h"
#include "retarget/stretches.h"

namespace understudy {

namespace {

/// The ties grow stiffer from round to round. Slack ones find the slow part of the corrections,
/// which needs few frames; stiff ones take out what is abrupt.
struct Round {
  float per_second;
  float tie;
  int most_steps;
  float damping;
};
constexpr std::array<Round, 3> kRounds{
    {{8.0F, 0.0F, 8, 0.4F}, {15.0F, 2.0F, 3, 0.5F}, {30.0F, 12.0F, 3, 0.0F}}};
/// The ties of further rounds, which take only the frames that are still far from smooth.
constexpr std::array kRepeats{12.0F, 12.0F, 16.0F, 20.0F, 30.0F, 40.0F};
constexpr float kFarFromSmooth = 0.03F;
constexpr float kRepeatedSeconds = 0.1F;  ///< To either side of those.
/// A frame is solved once a step is this short, or when there are rounds to come, the second.
constexpr float kShortStep = 0.04F;
constexpr float kRoughStep = 0.07F;

class Trajectory {
 public:
  Trajectory(const SolverPlan& plan, const std::function<Goals(int)>& goals_at, bool loops,
             Motion& motion)
      : plan_(plan),
        goals_at_(goals_at),
        motion_(motion),
        loops_(loops),
        found_(1, plan.linkage.block_count(), loops),
        smooth_(found_),
        forces_(found_) {}

  void solve() && {
    Round round{};
    for (const Round& next : kRounds) {
      smooth_out(next.tie);
      round = next;
      found_ = Curves(knots_for(round), plan_.linkage.block_count(), loops_);
      solve_knots(round, Flags(found_.knots(), 1));
    }
    for (const float tie : kRepeats) {
      const Flags rough = rough_knots();
      if (std::ranges::count(rough, 1) == 0) break;
      smooth_out(round.tie = tie);
      solve_knots(round, rough);
    }
    // Goals that cannot all be met may still throw a joint from one to the other.
    found_.limit_turns(weights::kFastestAtAll * spacing());
    write(round);
  }

 private:
  /// What one thread needs to solve frames.
  struct Worker {
    Objective objective;
    std::vector<Block> tied;
  };

  [[nodiscard]] int last() const { return motion_.own.size() - 1; }
  [[nodiscard]] double share_of(int own) const { return 1.0 * own / std::max(last(), 1); }
  [[nodiscard]] float spacing() const {
    return static_cast<float>(std::max(last(), 1)) /
           (motion_.per_second() * static_cast<float>(std::max(found_.knots() - 1, 1)));
  }

  [[nodiscard]] int knots_for(const Round& round) const {
    const float stride = std::max(std::round(motion_.per_second() / round.per_second), 1.0F);
    return 1 + static_cast<int>(std::ceil(static_cast<float>(last()) / stride));
  }

  void each(int count, const auto& work) const {
    each_stretch(count, motion_.scheduler, [&](Span some) {
      Worker worker{Objective(plan_), std::vector<Block>(plan_.linkage.block_count())};
      for (int index = some.first; index <= some.last; ++index) work(worker, index);
    });
  }

  void load(Objective& objective, int own) const {
    objective.load(motion_.target[motion_.own.first + own],
                   static_cast<float>(share_of(own)) * motion_.loop_turn);
  }

  /// Starts from the smooth curves, so that neighbours leave an obstacle on the same side.
  void solve_frame(Worker& worker, const Round& round, int own,
                   std::span<Block> corrections) const {
    smooth_.sample(share_of(own), corrections);
    forces_.sample(share_of(own), worker.tied);
    for (int block = 0; block < std::ssize(corrections) && round.tie > 0.0F; ++block) {
      worker.tied[block] =
          corrections[block] - (worker.tied[block] / (round.tie * plan_.linkage.tie_of(block)));
    }
    load(worker.objective, own);
    const Goals goals = goals_at_(motion_.own.first + own);
    const float enough = round.damping > 0.0F ? kRoughStep : kShortStep;
    for (int step = 0; step < round.most_steps; ++step) {
      if (worker.objective.step(goals, {worker.tied, round.tie}, round.damping, corrections) <
          enough)
        break;
    }
  }

  void solve_knots(const Round& round, const Flags& wanted) {
    const int gaps = std::max(found_.knots() - 1, 1);
    each(found_.knots(), [&](Worker& worker, int knot) {
      if (wanted[knot] == 0) return;
      solve_frame(worker, round, static_cast<int>(std::llround(1.0 * knot * last() / gaps)),
                  found_[knot]);
    });
  }

  /// The curves that cost least for their speed while they are tied to what was found, and the
  /// forces with which that cost pulls on each frame.
  void smooth_out(float tie) {
    if (tie == 0.0F) return;
    std::vector<Block> ties(plan_.linkage.block_count());
    for (int block = 0; block < std::ssize(ties); ++block)
      ties[block] = tie * plan_.linkage.tie_of(block);
    forces_ = std::move(forces_).resampled(found_.knots());
    const auto each_value = [&](const auto& work) {
      for (int knot = 0; knot < found_.knots(); ++knot) {
        for (std::size_t block = 0; block < ties.size(); ++block)
          work(forces_[knot][block], knot, block);
      }
    };
    each_value([&](Block& value, int knot, std::size_t block) {
      value = found_[knot][block] + (value / ties[block]);
    });
    smooth_ = forces_.smoothed(plan_.linkage.seconds(), ties, spacing());
    each_value([&](Block& value, int knot, std::size_t block) {
      value = ties[block] * (value - smooth_[knot][block]);
    });
  }

  /// Those about which the corrections bend sharply from knot to knot.
  [[nodiscard]] Flags rough_knots() {
    const int knots = found_.knots();
    const auto reach = static_cast<int>(std::ceil(kRepeatedSeconds / spacing()));
    Flags rough(knots);
    for (int knot = 0; knot < knots; ++knot) {
      if (found_.sharpest_bend(knot) < kFarFromSmooth) continue;
      for (int near = knot - reach; near <= knot + reach; ++near) rough[found_.own_knot(near)] = 1;
    }
    if (loops_) rough.back() = rough.front();
    return rough;
  }

  /// The frames between the knots are solved too, since a contact holds in every one.
  void write(const Round& round) {
    const bool has_all = found_.knots() == motion_.own.size();
    if (!has_all) smooth_out(round.tie);
    each(motion_.own.size(), [&](Worker& worker, int own) {
      std::array<Block, kMostBlocks> room;
      const std::span<Block> corrections =
          has_all ? found_[own] : std::span(room).first(worker.tied.size());
      has_all ? load(worker.objective, own) : solve_frame(worker, round, own, corrections);
      worker.objective.write(corrections, motion_.target[motion_.own.first + own]);
    });
  }

  const SolverPlan& plan_;
  const std::function<Goals(int)>& goals_at_;
  Motion& motion_;
  bool loops_;
  Curves found_;
  Curves smooth_;
  Curves forces_;
};

}  // namespace

void solve_trajectory(const SolverPlan& plan, const std::function<Goals(int)>& goals_at, bool loops,
                      Motion& motion) {
  Trajectory(plan, goals_at, loops, motion).solve();
}

}  // namespace understudy
