#include "retarget/live/footfalls.h"

#include <algorithm>

namespace understudy {

void Footfall::observe(const glm::vec3& position, const glm::vec3& belt, float seconds,
                       float most_speed, bool can_bear, bool first) {
  // Enough to calm a capture's jitter at 120 Hz, and too little to matter at 30.
  constexpr float kVelocityLag = 0.012F;
  if (first) {
    velocity_ = glm::vec3(0.0F);
    held_ = false;
    std::ranges::fill(steps_, Step{seconds, true, can_bear});
  } else if (seconds > 0.0F) {
    velocity_ =
        glm::mix(velocity_, (position - position_) / seconds, easing(seconds, kVelocityLag));
  }
  position_ = position;
  // A point that is down must clearly move to be let go.
  const bool slow_now = glm::distance(velocity_, belt) < (slow() ? 1.5F : 1.0F) * most_speed;
  std::shift_left(steps_.begin(), steps_.end(), 1);
  steps_.back() = {seconds, slow_now, can_bear};

  // As far as the delay lets them be seen, flickers are bridged and brief touches dropped.
  const float span = held_ ? ContactLimits::kFlickerSeconds : ContactLimits::kLeastSeconds;
  bool ever = still(0);
  bool always = ever;
  float ahead = 0.0F;
  for (std::size_t step = 1; step < steps_.size(); ++step) {
    ahead += steps_[step].seconds;
    if (ahead > span) break;
    ever = ever || still(step);
    always = always && still(step);
  }
  held_ = held_ ? ever : always;
}

bool Footfall::still(std::size_t step) const {
  return steps_[step].can_bear &&
         (steps_[step].slow || (step + 1 < steps_.size() && steps_[step + 1].slow));
}

Footfalls::Footfalls(const RigData& source, int delay_steps)
    : limits_(source),
      size_(source.size),
      heels_(source.shape.feet.size(), Footfall(delay_steps)),
      balls_(heels_) {}

void Footfalls::observe(std::span<const SoleSample> soles, const glm::vec3& hips, float seconds,
                        bool first) {
  if (first) {
    level_ = 0.0F;
    evidence_ = 0.1F;
    belt_ = {};
  }
  const glm::vec3 pace = first || seconds == 0.0F ? glm::vec3(0.0F) : (hips - hips_) / seconds;
  const glm::vec3 belt = this->belt();
  const float most_speed = limits_.speed_at(glm::distance(pace, belt));
  hips_ = hips;
  std::size_t lowest = 0;
  float standing = INFINITY;
  for (std::size_t foot = 0; foot < soles.size(); ++foot) {
    const auto& [heel, ball, upright, lean] = soles[foot];
    const float rise = heel.y - ball.y;
    heels_[foot].observe(heel, belt, seconds, most_speed,
                         limits_.heel_can_bear(heel.y - level_, rise, lean), first);
    balls_[foot].observe(ball, belt, seconds, most_speed,
                         limits_.ball_can_bear(ball.y - level_, rise), first);
    if (upright && balls_[foot].slow() && !first) standing = std::min(standing, ball.y);
    if (soles[foot].lowest() < soles[lowest].lowest()) lowest = foot;
  }
  if (!soles.empty() && !first && limits_.is_low(soles[lowest].ball.y - level_)) {
    belt_.observe(static_cast<int>(lowest), balls_[lowest].velocity() / size_, pace / size_,
                  seconds);
  }
  if (std::abs(standing) > ContactLimits::kNearFloor * size_) return;
  evidence_ = std::min(evidence_ + seconds, 0.8F);
  level_ = glm::mix(level_, standing, std::min(seconds / evidence_, 1.0F));
}

}  // namespace understudy
