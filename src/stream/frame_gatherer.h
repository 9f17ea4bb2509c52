// VMC has no frames: a sender may put one in a packet, in several, or each bone in its own. Here a
// frame ends when something in it comes again, or at a silence.
#pragma once
#include <bitset>

#include "stream/vmc.h"

namespace understudy::vmc {

class FrameGatherer {
 public:
  struct Listeners {
    /// Once for each frame, as soon as it seems whole.
    std::function<void(const StreamedFrame&)> ready;
    /// Once for each frame when it has ended, and for each late packet.
    std::function<void(const StreamedFrame&)> ended;
  };

  explicit FrameGatherer(Listeners listeners) : listeners_(std::move(listeners)) {}

  /// False for a packet that belongs to an earlier frame.
  bool add(const Packet& packet);
  void wait(double seconds);

 private:
  [[nodiscard]] bool is_late(const StreamedFrame& content) const;
  void announce();
  void end_frame();

  Listeners listeners_;
  StreamedFrame frame_;
  std::bitset<kMessageKinds> heard_;
  bool is_announced_ = false;
  int last_message_ = kNoMessage;
  double last_arrival_ = 0.0;
  std::optional<double> last_clock_;
  int late_in_a_row_ = 0;

  int closer_ = kNoMessage;  ///< The message that most frames end with,
  int closer_votes_ = 0;     ///< and its lead over the others.
  double period_ = 1.0 / 60.0;
  std::vector<double> heard_at_ = std::vector<double>(kMessageKinds, -1.0);
};

}  // namespace understudy::vmc
