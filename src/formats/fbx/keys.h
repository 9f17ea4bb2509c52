// Decodes the keys of a curve and works out the tangents that the file leaves to the reader.
#pragma once
#include <vector>

#include "formats/fbx/curve.h"

namespace understudy::fbx {

/// The bits of KeyAttrFlags.
namespace key_flag {
inline constexpr std::uint32_t kConstant = 0x2;
inline constexpr std::uint32_t kLinear = 0x4;
inline constexpr std::uint32_t kCubic = 0x8;
inline constexpr std::uint32_t kAuto = 0x100;
inline constexpr std::uint32_t kConstantNext = 0x100;
inline constexpr std::uint32_t kTcb = 0x200;
inline constexpr std::uint32_t kUser = 0x400;
inline constexpr std::uint32_t kClamp = 0x1000;
inline constexpr std::uint32_t kTimeIndependent = 0x2000;
inline constexpr std::uint32_t kNoOvershoot = 0x4000;
inline constexpr std::uint32_t kWeightedOut = 0x1000000;
inline constexpr std::uint32_t kWeightedNextIn = 0x2000000;
}  // namespace key_flag

/// The keys of an AnimationCurve or of an FBX 6 Channel, finite and in order. Throws Error.
std::vector<Key> read_keys(const Record& record, double ticks_per_second, ArrayDecoder& decoder);

}  // namespace understudy::fbx
