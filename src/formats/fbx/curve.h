// One animated number.
#pragma once
#include <cstdint>
#include <vector>

#include "formats/fbx/record.h"

namespace understudy::fbx {

enum class Interpolation : std::uint8_t { Hold, HoldNext, Linear, Cubic };

struct Tangent {
  float slope = 0.0F;          ///< Per second.
  float weight = 1.0F / 3.0F;  ///< The handle's reach, as a share of the span to the next key.
};

struct Key {
  double seconds = 0.0;
  double value = 0.0;
  Tangent in;
  Tangent out;
  Interpolation onward = Interpolation::Linear;
};

/// What a curve does beyond its keys.
struct Extrapolation {
  char mode = 'C';  ///< C constant, K keep the slope, R repeat, M mirror, A repeat and add up.
  std::int64_t repeats = -1;  ///< Negative for no end.
};

class KeyCurve {
 public:
  KeyCurve() = default;
  /// From an AnimationCurve, or from a Channel of an FBX 6 take. Throws Error.
  KeyCurve(const Record& record, double ticks_per_second, ArrayDecoder& decoder);

  /// How many keys such a record states, without decoding them.
  static std::size_t key_count(const Record& record);

  [[nodiscard]] const std::vector<Key>& keys() const { return keys_; }
  [[nodiscard]] bool extrapolates() const { return before_.mode != 'C' || after_.mode != 'C'; }
  /// The value at any time; there must be a key. Quickest when the times rise in small steps.
  double at(double seconds);

 private:
  double between_keys(double seconds);
  double beyond_keys(double seconds);

  std::vector<Key> keys_;
  Extrapolation before_;
  Extrapolation after_;
  std::size_t cursor_ = 0;
};

}  // namespace understudy::fbx
