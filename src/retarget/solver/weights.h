// The weights of the objective. Angles are in radians, and lengths in the target's bulk, which for
// a person is the length of a leg.
#pragma once
#include <array>

#include "math/math.h"

namespace understudy::weights {

/// What it costs to leave the transferred pose. A force of 1 turns a joint with a stiffness of 1 by
/// a radian, over a lever of one leg length.
struct Stiffness {
  float pose;
  float seconds;  ///< A correction that sets in faster than this costs more by its speed.
  float range;    ///< At this the spring pulls twice as hard, so that no joint gives a lot.
};

// clang-format off
inline constexpr Stiffness kTravel   {60.0F, 0.10F, 9.0F};
inline constexpr Stiffness kRise     { 8.0F, 0.06F, 9.0F};
inline constexpr Stiffness kPelvis   { 3.0F, 0.10F, 0.3F};
inline constexpr Stiffness kSpine    { 3.0F, 0.15F, 0.4F};
inline constexpr Stiffness kNeck     { 1.5F, 0.15F, 0.3F};
inline constexpr Stiffness kClavicle { 0.2F, 0.10F, 0.4F};
inline constexpr Stiffness kShoulder { 1.3F, 0.07F, 1.2F};
inline constexpr Stiffness kElbow    { 0.4F, 0.08F, 1.0F};
inline constexpr Stiffness kWrist    { 0.2F, 0.10F, 0.7F};
inline constexpr Stiffness kHip      { 1.0F, 0.05F, 1.0F};
inline constexpr Stiffness kKnee     { 0.5F, 0.07F, 1.0F};
inline constexpr Stiffness kAnkle    { 0.8F, 0.06F, 0.6F};
inline constexpr Stiffness kToes     { 0.1F, 0.08F, 0.8F};
inline constexpr Stiffness kLoose    { 0.2F, 0.08F, 1.5F};
// clang-format on

inline constexpr float kUsualSeconds = 0.08F;
/// A second: how fast a correction is meant to change, and the bound to which even a contact
/// yields.
inline constexpr float kFastestCorrection = 270.0F * kDegree;
inline constexpr float kFastestAtAll = 450.0F * kDegree;

/// How hard a term pushes at most, and how far it gives way for each unit of that force. The limit
/// is why a body that cannot do a pose comes close to it and no more.
struct Strength {
  float force;
  float give;

  [[nodiscard]] constexpr Strength times(float factor) const {
    return {force * factor, give / factor};
  }
  /// For a limb that is `share` of the unit long.
  [[nodiscard]] constexpr Strength over(float share) const {
    return {force / share, give * share * share};
  }
};

// clang-format off
inline constexpr Strength kPlantedFoot { 12.0F, 1e-4F};
inline constexpr Strength kFreeFoot    {  1.0F, 0.10F};
inline constexpr Strength kTrunkUp     {300.0F, 5e-4F};
inline constexpr Strength kLegUp       { 10.0F, 1e-3F};
inline constexpr Strength kArmUp       {  6.0F, 1e-3F};
inline constexpr Strength kToesUp      {  2.0F, 1e-3F};
inline constexpr Strength kLooseUp     {  0.6F, 0.01F};
inline constexpr Strength kClothUp     {  8.0F, 4e-3F};
inline constexpr Strength kResting     {  1.5F, 4e-3F};
inline constexpr Strength kSeated      { 40.0F, 2e-4F};
inline constexpr Strength kPlantedHand {  4.0F, 3e-4F};
inline constexpr Strength kHandsMeet   {  2.0F, 1e-3F};
inline constexpr Strength kGrip        {  8.0F, 2e-4F};
inline constexpr Strength kOntoSkin    {  1.6F, 3e-3F};
inline constexpr Strength kAlongSkin   { 0.25F, 0.02F};
inline constexpr Strength kUpperArmOut {  0.3F, 0.01F};
inline constexpr Strength kForearmOut  {  1.0F, 0.01F};
inline constexpr Strength kHandOut     {  2.0F, 4e-3F};
inline constexpr Strength kLegOut      {  0.3F, 0.03F};
inline constexpr Strength kJointLimit  { 30.0F, 1e-3F};
inline constexpr Strength kDropLimit   { 60.0F, 1e-4F};
// clang-format on

/// The most force that holds a foot down while it bears no weight.
inline constexpr float kLyingFoot = 3.0F;
/// Added to the ankle's stiffness while its foot is held, and while heel and ball both are.
inline constexpr float kHeldFoot = 3.0F;
inline constexpr float kFlatFoot = 40.0F;
/// The stiffness with which a hand keeps its direction, for each unit of the force that pins it.
inline constexpr float kSteadyHand = 0.5F;
/// A knee or an elbow stays within these, unless the source's does not.
inline constexpr float kStraightest = 5.0F * kDegree;
inline constexpr float kMostFolded = 145.0F * kDegree;

/// How far skin may sink in: a foot's is squashed as it rolls, and flesh gives where an arm lies on
/// the ribs. The first two are in leg lengths, and the others are shares of the limb's radius.
inline constexpr float kSoleGive = 0.012F;
inline constexpr float kToesGive = 0.004F;
inline constexpr float kUpperArmGive = 0.3F;
inline constexpr float kForearmGive = 0.15F;
inline constexpr float kLegGive = 0.5F;

/// A bound is watched from this far off, so that one step does not carry the body through it.
inline constexpr float kWatchedGap = 0.05F;
inline constexpr float kWatchedAngle = 0.3F;
/// Points within this of the outermost count too, so that a push moves smoothly from one to the
/// next.
inline constexpr float kRounding = 0.03F;

}  // namespace understudy::weights
