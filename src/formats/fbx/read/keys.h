// Decodes the keys of a curve and works out the tangents that the file leaves to the reader.
#pragma once
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "formats/fbx/read/curve.h"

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

/// Decodes the parts of an AnimationCurve, or of a Channel of an FBX 6 take, as they are needed.
/// Its functions throw Error.
class KeyReader {
 public:
  KeyReader(double ticks_per_second, ArrayDecoder& decoder)
      : ticks_per_second_(ticks_per_second), decoder_(decoder) {}

  /// In seconds and in order. Most curves of a take have the same times, which are decoded once.
  std::span<const double> times(const Record& curve);
  std::vector<double> values(const Record& curve);
  /// The keys with their tangents, given the two above.
  std::vector<Key> shaped_keys(const Record& curve, std::span<const double> times,
                               std::span<const double> values);

  /// Holds the last value over keys that are no numbers, as where a face's tracking was lost.
  bool bridges_gaps = false;

 private:
  /// An array's type, compression, length and bytes; or the curve, if it has no array.
  using StoredTimes = std::tuple<char, bool, std::uint32_t, std::string_view, const Record*>;

  double ticks_per_second_;
  ArrayDecoder& decoder_;
  std::map<StoredTimes, std::vector<double>> times_;
};

}  // namespace understudy::fbx
