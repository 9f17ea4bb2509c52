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

class KeyReader;

class KeyCurve {
 public:
  /// From an AnimationCurve, or from a Channel of an FBX 6 take. Both arguments must outlive it.
  /// It throws Error, here or when it is read.
  KeyCurve(const Record& record, KeyReader& reader);

  /// These two decode nothing.
  static std::size_t key_count(const Record& record);
  static bool extrapolates(const Record& record);

  /// The value at any time; there must be a key. Quickest when the times rise in small steps.
  double at(double seconds);

 private:
  double between_keys(double seconds);
  double beyond_keys(double seconds);
  /// Baked motion is read on its keys, and never needs their tangents.
  const Key& shaped_key(std::size_t index);

  const Record& record_;
  KeyReader& reader_;
  std::span<const double> times_;
  std::vector<double> values_;
  std::vector<Key> shaped_keys_;
  Extrapolation before_;
  Extrapolation after_;
  std::size_t cursor_ = 0;
};

}  // namespace understudy::fbx
