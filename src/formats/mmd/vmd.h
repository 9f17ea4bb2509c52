// The keys of a VMD file, which name their bones and hold no skeleton.
#pragma once
#include <array>
#include <map>
#include <string_view>

#include "formats/mmd/poser.h"
#include "understudy/asset.h"

namespace understudy::mmd {

inline constexpr std::string_view kVmdMark = "Vocaloid Motion Data";
inline constexpr FrameRate kVmdRate{30, 1};
/// An hour. A key states its frame, so a small file could else ask for gigabytes.
inline constexpr Limit kVmdFrames{"frames in a VMD file", 108'000};

/// The widths of its texts, in bytes of Shift-JIS.
inline constexpr std::size_t kMarkBytes = 30;
inline constexpr std::size_t kModelNameBytes = 20;
inline constexpr std::size_t kKeyNameBytes = 15;
inline constexpr std::size_t kIkNameBytes = 20;

/// A cubic Bézier curve from (0, 0) to (127, 127): x1, y1, x2 and y2.
using Easing = std::array<std::uint8_t, 4>;

struct BoneKey {
  std::uint32_t frame = 0;
  BoneMotion motion;
  std::array<Easing, 4> easings{};  ///< On the way to this key: X, Y, Z and the turn.
};

struct ValueKey {
  std::uint32_t frame = 0;
  float value = 0.0F;
};

/// Names are the file's bytes. Keys are in order, one to a frame.
struct Vmd {
  std::string version;
  std::map<std::string, std::vector<BoneKey>> bones;
  std::map<std::string, std::vector<ValueKey>> morphs;
  std::map<std::string, std::vector<ValueKey>> ik_switches;
  int frame_count = 0;
  bool has_stage_keys = false;  ///< Of the camera or the light.
  std::vector<std::string> warnings;
};

/// Throws Error.
Vmd parse_vmd(std::string_view bytes);

/// Before the first key and after the last, those hold.
BoneMotion motion_at(std::span<const BoneKey> keys, int frame);
float weight_at(std::span<const ValueKey> keys, int frame);
bool is_on_at(std::span<const ValueKey> switches, int frame);

/// `name` as a field of that width holds it, or none if Shift-JIS lacks one of its characters.
std::optional<std::string> stored_name(std::string_view name, std::size_t width);

Asset read_vmd(std::string_view bytes, const std::filesystem::path& path,
               const ReadOptions& options);

}  // namespace understudy::mmd
