// The scene of a clip: what the body stands on, rests on and touches, and when. Retargeter detects
// that, or is told.
#pragma once
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "understudy/clip.h"
#include "understudy/words.h"

namespace understudy {

enum class ContactPart : std::uint8_t {
  Heel,
  Ball,  ///< Also an animal's paw or hoof.
  Palm,
};
template <>
inline constexpr std::array kWords<ContactPart>{"heel", "ball", "palm"};

/// What a part of the body is in contact with.
enum class Support : std::uint8_t {
  Floor,
  Step,  ///< Anything level above or below the floor, such as a stair or a rung underfoot.
  Ramp,
  Seat,
  Hold,  ///< A rung, rail or ledge that a hand is on.
  Body,  ///< Another part of the same body.
  Prop,  ///< Something that both hands carry.
};
template <>
inline constexpr std::array kWords<Support>{"floor", "step", "ramp", "seat",
                                            "hold",  "body", "prop"};

/// A stretch of frames in which a part of a limb holds still on a support.
struct Contact {
  std::string limb;  ///< A chain of the source: "leftLeg", "rightForeleg", "leftArm".
  ContactPart part = ContactPart::Ball;
  int first = 0;        ///< A frame of the result, counted from 0.
  int last = 0;         ///< Inclusive.
  float height = 0.0F;  ///< Of the support above the floor, in the source's metres.
  Support on = Support::Floor;
  float confidence = 1.0F;  ///< From 0 to 1. Below 0.5 it is held only in part.

  friend bool operator==(const Contact&, const Contact&) = default;
};

/// Every biped has the same parts, whatever its joints, so that a touch carries over.
enum class BodyPart : std::uint8_t {
  // clang-format off
  Pelvis, Belly, Chest, Head,
  LeftThigh, LeftShin, LeftUpperArm, LeftForearm, LeftHand,
  RightThigh, RightShin, RightUpperArm, RightForearm, RightHand,
  // clang-format on
};
template <>
inline constexpr std::array kWords<BodyPart>{
    "pelvis",    "belly",         "chest",        "head",     "leftThigh",
    "leftShin",  "leftUpperArm",  "leftForearm",  "leftHand", "rightThigh",
    "rightShin", "rightUpperArm", "rightForearm", "rightHand"};

/// A stretch of frames in which a part is on the floor, a seat, the body or a prop. Unlike a
/// contact it may slide, and the part keeps the distance that it has in the source.
struct Touch {
  BodyPart part = BodyPart::Pelvis;
  Support on = Support::Floor;
  BodyPart other = BodyPart::Pelvis;  ///< For Support::Body, the part that a hand is on.
  int first = 0;
  int last = 0;
  float height = 0.0F;      ///< Of a seat, as in Contact.
  float confidence = 1.0F;  ///< From 0 to 1: how firmly it is kept.

  friend bool operator==(const Touch&, const Touch&) = default;
};

/// What a clip takes place on.
struct Floor {
  bool exists = true;  ///< Not for swimming, flying or hanging.
  /// Under a clip that stays in place: the source's metres a second, to the left and forward.
  std::array<float, 2> velocity{};

  friend bool operator==(const Floor&, const Floor&) = default;
};

/// The scene of one clip. What is not set is detected.
struct ClipContacts {
  FrameRate rate;  ///< At which the frames are counted.
  std::vector<Contact> contacts;
  std::optional<std::vector<Touch>> touches;
  std::optional<Floor> floor;
};

/// The content of a contacts file, by the name of the clip.
using ContactSheet = std::map<std::string, ClipContacts>;

// The rest is in formats.

/// Reads a contacts file. Throws Error.
[[nodiscard]] ContactSheet read_contacts(const std::filesystem::path& path);
/// Writes a contacts file, which also lists each clip's footsteps, with their times, for an
/// engine's animation events. Throws Error.
void write_contacts(const std::filesystem::path& path, const ContactSheet& sheet);
/// The same in memory.
[[nodiscard]] ContactSheet parse_contacts(const std::string& text);
[[nodiscard]] std::string contacts_text(const ContactSheet& sheet);

struct Footstep {
  std::string limb;
  int frame = 0;
};

/// The frames on which a foot comes down, in order. A foot that is down from the start makes none.
[[nodiscard]] std::vector<Footstep> footsteps_of(std::span<const Contact> contacts);

}  // namespace understudy
