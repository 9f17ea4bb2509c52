#include "stream/frame_gatherer.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace understudy::vmc {
namespace {

/// A silence of this share of the time between frames ends one.
constexpr double kSilence = 0.6;
constexpr double kShortestPeriod = 0.004;  // Seconds.
constexpr double kLongestPeriod = 0.05;
/// A clock that is further back than this, or stays back for this many packets, has started again.
constexpr double kLatestPacket = 1.0;
constexpr int kMostLateInARow = 30;
constexpr int kMostVotes = 8;

}  // namespace

bool FrameGatherer::is_late(const StreamedFrame& content) const {
  return content.clock && last_clock_ && *content.clock < *last_clock_ &&
         *content.clock > *last_clock_ - kLatestPacket && late_in_a_row_ < kMostLateInARow;
}

bool FrameGatherer::add(const Packet& packet) {
  const StreamedFrame& content = packet.content;
  if (packet.last_message == kNoMessage) return true;
  if (is_late(content)) {
    ++late_in_a_row_;
    listeners_.ended(content);
    return false;
  }
  std::bitset<kMessageKinds> kinds;
  for (const auto& sample : content.bones) kinds.set(sample.bone);
  for (const auto& sample : content.weights) kinds.set(kFirstShapeMessage + sample.shape);
  // Some senders stamp each of a frame's packets.
  kinds[kClockMessage] = content.clock && content.clock != frame_.clock;
  wait(content.arrival);
  if ((kinds & heard_).any()) end_frame();

  if (heard_.none()) frame_.arrival = content.arrival;
  heard_ |= kinds;
  if (content.clock) {
    frame_.clock = last_clock_ = content.clock;
    heard_.set(kClockMessage);
    late_in_a_row_ = 0;
  }
  frame_.bones.insert(frame_.bones.end(), content.bones.begin(), content.bones.end());
  frame_.weights.insert(frame_.weights.end(), content.weights.begin(), content.weights.end());
  last_message_ = packet.last_message;
  last_arrival_ = content.arrival;
  const double before = std::exchange(heard_at_[last_message_], content.arrival);
  if (before >= 0.0 && content.arrival - before < 2.0 * kLongestPeriod)
    period_ = std::clamp(std::lerp(period_, content.arrival - before, 0.02), kShortestPeriod,
                         kLongestPeriod);
  if (last_message_ == closer_) announce();
  return true;
}

void FrameGatherer::wait(double seconds) {
  if (seconds - last_arrival_ > kSilence * period_) end_frame();
}

void FrameGatherer::announce() {
  if (frame_.bones.empty() && frame_.weights.empty()) return;
  if (!std::exchange(is_announced_, true)) listeners_.ready(frame_);
}

void FrameGatherer::end_frame() {
  if (heard_.none()) return;
  announce();
  if (is_announced_) listeners_.ended(frame_);
  if (closer_votes_ == 0) closer_ = last_message_;
  closer_votes_ = std::min(closer_votes_ + (last_message_ == closer_ ? 1 : -1), kMostVotes);
  heard_.reset();
  is_announced_ = false;
  frame_.clock.reset();
  frame_.bones.clear();
  frame_.weights.clear();
}

}  // namespace understudy::vmc
