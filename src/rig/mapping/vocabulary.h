// The words that riggers put in joint names.
#pragma once
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "understudy/mapping.h"

namespace understudy::mapping {

/// What a word names. Of several in one name the later one here wins: "Leg_Ankle" is an ankle.
enum class NameClass : std::uint8_t {
  // clang-format off
  None, Root, Waist, Spine, Leg, Arm, Hips, Neck, Head, Shoulder, Clavicle,
  Thigh, Shin, UpperArm, Forearm, Hand, Foot, Ankle, Palm, Finger, Toes,
  Wing, Tail, Face, Jaw, Ear, Accessory,
  // clang-format on
};

/// What a word says besides anatomy, as bits.
using Marks = std::uint16_t;
inline constexpr Marks kUpper = 1U << 0U;
inline constexpr Marks kLower = 1U << 1U;
inline constexpr Marks kFront = 1U << 2U;
inline constexpr Marks kControl = 1U << 3U;
inline constexpr Marks kIk = 1U << 4U;
inline constexpr Marks kHelper = 1U << 5U;  ///< A corrective, a share bone, a sensor.
inline constexpr Marks kTwist = 1U << 6U;
inline constexpr Marks kEnd = 1U << 7U;
inline constexpr Marks kProp = 1U << 8U;
inline constexpr Marks kDeform = 1U << 9U;
inline constexpr Marks kMetacarpal = 1U << 10U;
inline constexpr Marks kRootWord = 1U << 11U;
inline constexpr Marks kOfLeg = 1U << 12U;

inline constexpr int kNoDigit = -1;
inline constexpr int kThumb = 0;
inline constexpr std::size_t kLongestWord = 15;  ///< Bytes.

struct Meaning {
  NameClass part = NameClass::None;
  Marks marks = 0;
  Side side = Side::Centre;
  int digit = kNoDigit;  ///< 0 for the thumb to 4 for the little finger.
};

/// The meaning of a lower-case word without accents, or null.
const Meaning* look_up(std::string_view word);

}  // namespace understudy::mapping
