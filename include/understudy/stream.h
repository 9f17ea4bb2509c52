// Live capture in the VMC protocol, from packets to packets. The sockets are the caller's.
// docs/streaming.md describes it. In tools.
#pragma once
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "understudy/rig.h"
#include "understudy/settings.h"

namespace understudy {

/// The UDP port on which a program that draws the avatar usually listens.
inline constexpr int kVmcPort = 39539;

using PacketSink = std::function<void(std::string_view packet)>;

// Private to the library.
struct VmcSenderMemory;
struct VmcStreamMemory;

/// Sends the poses of one character as those of VMC's humanoid.
class VmcSender {
 public:
  /// `shapes` names the weights that each frame is given.
  VmcSender(const Rig& rig, std::span<const std::string> shapes);
  VmcSender(VmcSender&&) noexcept;
  VmcSender& operator=(VmcSender&&) noexcept;
  ~VmcSender();

  /// One frame, in a few packets. `pose` is local. Throws Error if a size is wrong.
  void send(double seconds, std::span<const Transform> pose, std::span<const float> weights,
            const PacketSink& sink);

 private:
  std::unique_ptr<VmcSenderMemory> memory_;
};

struct StreamOptions {
  Settings settings;  ///< As far as LiveRetargeter uses them.
  /// A .take file for what comes in, or empty. It is made when the first frame comes.
  std::filesystem::path recording;
  double timecode = 0.0;  ///< The time of day, in seconds, at which the caller's clock shows 0.
  PacketSink send;        ///< Gets the result, if it is set.
};

struct StreamState {
  Pose pose;  ///< The target's, local.
  std::vector<std::string> shapes;
  std::vector<float> weights;  ///< One for each of those.
  long long frames = 0;
  long long late_packets = 0;
  long long bad_packets = 0;
  std::string fault;  ///< Why the recording has stopped, or the performer cannot be retargeted.
};

/// Takes a performer's packets, retargets body and face, and records. No packet makes it throw,
/// and its memory does not grow with time.
class VmcStream {
 public:
  /// Throws Error if the settings do not fit the character.
  VmcStream(const Rig& target, StreamOptions options);
  VmcStream(const VmcStream&) = delete;
  VmcStream& operator=(const VmcStream&) = delete;
  ~VmcStream();

  /// `seconds` is the time of its arrival, by a steady clock.
  void receive(std::string_view packet, double seconds);
  /// Call it when nothing has come for a few milliseconds, so that a frame that lacks its last
  /// packet goes out, and with infinity at the end.
  void wait(double seconds);

  [[nodiscard]] const StreamState& state() const;

 private:
  std::unique_ptr<VmcStreamMemory> memory_;
};

}  // namespace understudy
