// The messages of the VMC protocol. They are in Unity's left-handed space, and all else in ours.
#pragma once
#include <unordered_map>

#include "formats/capture/recording.h"
#include "understudy/stream.h"

namespace understudy::vmc {

using capture::StreamedFrame;

/// The names of the shapes, in the order in which they first came.
struct ShapeNames {
  std::vector<std::string> list;
  std::unordered_map<std::string, int> index;
};

/// What tells one kind of message from another: a bone, a shape, or one of these.
inline constexpr int kNoMessage = -1;
inline constexpr int kClockMessage = capture::kStreamedBones;
inline constexpr int kApplyMessage = kClockMessage + 1;
inline constexpr int kFirstShapeMessage = kApplyMessage + 1;
inline constexpr int kMessageKinds = kFirstShapeMessage + capture::kMostStreamedShapes;

struct Packet {
  StreamedFrame content;
  int last_message = kNoMessage;
  bool is_sound = true;  ///< If not, `content` has the messages that were.
};

void decode(std::string_view bytes, ShapeNames& names, Packet& packet);

/// As bundles that each fit in one Ethernet frame. The weights index `shapes`.
void encode(const StreamedFrame& frame, std::span<const std::string> shapes,
            const PacketSink& sink);

}  // namespace understudy::vmc
