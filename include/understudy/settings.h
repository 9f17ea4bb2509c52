#pragma once
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "understudy/mapping.h"

namespace understudy {

template <typename Value>
struct Sided {
  Value left{};
  Value right{};

  [[nodiscard]] const Value& operator[](Side side) const {
    return side == Side::Right ? right : left;
  }
};

enum class RotationMode : std::uint8_t {
  Automatic,     ///< One to one for humanoid limbs and fingers, else interpolated.
  Interpolated,  ///< The bend is spread along the chain by length.
  OneToOne,      ///< First joint to first joint, and so on.
  None,          ///< The chain stays at rest.
};

enum class TranslationMode : std::uint8_t {
  None,      ///< Bones keep their lengths.
  Scaled,    ///< Joints move from rest as the source's do, times the ratio of the bodies.
  Absolute,  ///< Likewise, by the same distance.
};

/// How one chain of the target is driven. Chains without such an entry are paired automatically.
struct ChainPair {
  std::string target;
  std::string source;  ///< Empty keeps the automatic choice.
  RotationMode rotation = RotationMode::Automatic;
  TranslationMode translation = TranslationMode::None;
  float weight = 1.0F;  ///< 0 is the chain at rest, 1 the source's motion.
};

/// Where a hand under IK goes.
enum class HandSpace : std::uint8_t {
  Body,   ///< The source's place from between the shoulders, scaled by the arms' span.
  Scene,  ///< The source's place in the scene, scaled as the feet's is.
  World,  ///< The source's very place, for a prop that is fixed in the world.
};

/// Everything that belongs to a pair of rigs. The defaults give the best result we can make.
struct Settings {
  /// Rotations and scaled hips only: no IK, planting or body contact.
  bool fk = false;
  Sided<float> foot_ik{1.0F, 1.0F};  ///< 0 is FK, 1 the source's scaled place.
  Sided<float> hand_ik{0.0F, 0.0F};
  HandSpace hand_space = HandSpace::Body;
  float twist = 1.0F;      ///< How much of a limb's roll its twist joints take up.
  bool fingers = true;     ///< False leaves the fingers at rest.
  bool same_names = true;  ///< Unmapped joints and blend shapes follow their namesakes.
  bool drop_calibration_frame = true;
  std::vector<ChainPair> chains;
  /// The RigSpec::pose that each rig must be made with. Empty accepts the rig's own choice.
  std::string source_pose;
  std::string target_pose;
};

/// Reads a settings file; keys that it leaves out keep their defaults. Throws Error.
[[nodiscard]] Settings read_settings(const std::filesystem::path& path);
void write_settings(const std::filesystem::path& path, const Settings& settings);

}  // namespace understudy
