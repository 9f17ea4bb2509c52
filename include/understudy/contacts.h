// When feet and hands are on the ground. Retargeter detects that, or is told.
#pragma once
#include <cstdint>
#include <filesystem>
#include <map>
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

/// A stretch of frames in which a part of a limb holds still on the ground.
struct Contact {
  std::string limb;  ///< A chain of the source: "leftLeg", "rightForeleg", "leftArm".
  ContactPart part = ContactPart::Ball;
  int first = 0;        ///< A frame of the result, counted from 0.
  int last = 0;         ///< Inclusive.
  float height = 0.0F;  ///< Of a step or platform above the floor, in the source's metres.

  friend bool operator==(const Contact&, const Contact&) = default;
};

/// The contacts of one clip.
struct ClipContacts {
  FrameRate rate;  ///< At which their frames are counted.
  std::vector<Contact> contacts;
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
