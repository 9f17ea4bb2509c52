// Size limits, far above real use. Each is checked before the memory is taken.
#pragma once
#include <cstdint>
#include <string_view>

namespace understudy {

struct Limit {
  std::string_view what;
  std::uint64_t most;

  /// Throws Error (TooLarge) if `count` is past the limit or is not a number.
  void check(double count) const;
  template <typename Integer>
  void check(Integer count) const {
    check(static_cast<double>(count));
  }
};

namespace limits {

inline constexpr Limit kFileBytes{"bytes in a file", 2ULL << 30};
inline constexpr Limit kDecodedBytes{"bytes of decompressed data", 1ULL << 30};
inline constexpr Limit kNesting{"levels of nesting", 512};
inline constexpr Limit kNodes{"nodes", 100'000};
inline constexpr Limit kVertices{"vertices in a mesh", 20'000'000};
inline constexpr Limit kFrames{"frames in a clip", 2'000'000};
/// Frames times animated nodes and curves, over all the clips of a file.
inline constexpr Limit kSamples{"animation samples", 50'000'000};

}  // namespace limits
/// Frames a second. A file that states fewer has mixed up its rate and the time of one frame.
inline constexpr double kSlowestRate = 1.0;
inline constexpr double kFastestRate = 10'000.0;

}  // namespace understudy
