#include "edit/loop_search.h"

#include <algorithm>

#include "edit/heading.h"

namespace understudy {
namespace {

constexpr float kMomentSeconds = 0.08F;
constexpr float kShortestCycleSeconds = 0.3F;
constexpr float kLongestCycleSeconds = 20.0F;
constexpr float kFastest = 20.0F;  ///< Leg lengths a second.
/// Bounds the search in a long take, which has starts to spare.
constexpr int kMostStarts = 1500;

std::vector<int> body_joints(const Mapping& mapping) {
  std::vector<int> joints{mapping.node(Slot::Hips)};
  for (const Chain& chain : mapping.chains) {
    const ChainRole role = chain.role;
    if (role == ChainRole::Finger || role == ChainRole::Other || chain.joints.empty()) continue;
    // The trunk's many joints would drown out the limbs.
    const bool is_trunk = chain.side == Side::Centre || role == ChainRole::Clavicle;
    joints.insert(joints.end(), is_trunk ? chain.joints.end() - 1 : chain.joints.begin(),
                  chain.joints.end());
  }
  return joints;
}

}  // namespace

FrameGaps::FrameGaps(const RigData& rig, std::span<const Pose> frames, FrameRate rate)
    : headings_(headings(rig, frames)), per_second_(static_cast<float>(rate.per_second())) {
  const std::vector<int> joints = body_joints(rig.mapping);
  joint_count_ = joints.size();
  const int last = static_cast<int>(frames.size()) - 1;
  const int reach = std::max(1, static_cast<int>(std::lround(per_second_ / 30.0F)));
  for (int frame = 0; frame <= last; ++frame) {
    const glm::mat3 to_body = glm::mat3_cast(glm::angleAxis(-headings_[frame], kUp)) / rig.size;
    const glm::vec3 origin = floor_position(rig, frames[frame]);
    const float way = glm::distance(origin, floor_position(rig, frames[std::max(frame - 1, 0)]));
    cuts_.push_back(way * per_second_ > kFastest * rig.size);
    const Span around{std::max(frame - reach, 0), std::min(frame + reach, last)};
    const float moments = kMomentSeconds * per_second_ / static_cast<float>(around.size() - 1);
    for (const int joint : joints) {
      positions_.push_back(to_body * (frames[frame][joint].translation - origin));
      drifts_.push_back(
          to_body * moments *
          (frames[around.last][joint].translation - frames[around.first][joint].translation));
    }
  }
}

float FrameGaps::mean_square(const std::vector<glm::vec3>& values, int one, int other) const {
  float sum = 0.0F;
  for (std::size_t joint = 0; joint < joint_count_; ++joint) {
    const glm::vec3 gap =
        values[(one * joint_count_) + joint] - values[(other * joint_count_) + joint];
    sum += glm::dot(gap, gap);
  }
  return sum / static_cast<float>(joint_count_);
}

float FrameGaps::in_pose(int one, int other) const {
  return std::sqrt(mean_square(positions_, one, other));
}

float FrameGaps::in_motion(int one, int other) const {
  return std::sqrt(mean_square(positions_, one, other) + mean_square(drifts_, one, other));
}

std::optional<Span> FrameGaps::best_cycle() const {
  const auto count = static_cast<int>(headings_.size());
  std::optional<Span> best;
  float least = INFINITY;
  for (int first = 0; first < count; first += 1 + (count / kMostStarts)) {
    float furthest = 0.0F;
    for (int last = first + 1; last < count; ++last) {
      const float seconds = static_cast<float>(last - first) / per_second_;
      if (seconds > kLongestCycleSeconds || cuts_[last]) break;
      const float gap = in_motion(first, last);
      furthest = std::max(furthest, std::min(gap, 4.0F * kWidestSeam));
      if (seconds < kShortestCycleSeconds || last - first < 4) continue;
      if (gap > std::min(0.6F * kWidestSeam, 0.25F * furthest) || furthest < 1e-3F) continue;
      // Lively, short and straight cycles win over a pause, two cycles and a bend.
      const float yaw = std::abs(std::remainder(headings_[last] - headings_[first], 2.0F * kPi));
      const float cost = ((gap + 0.01F) / furthest) + (0.015F * seconds) + (0.2F * yaw);
      if (cost >= least) continue;
      least = cost;
      best = Span{first, last};
    }
  }
  return best;
}

}  // namespace understudy
