// When feet and hands are on the ground. Retargeter detects that, or is told.
#pragma once
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "understudy/clip.h"

namespace understudy {

enum class ContactPart : std::uint8_t {
  Heel,
  Ball,  ///< Also an animal's paw or hoof.
  Palm,
};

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

/// Reads a contacts file. Throws Error.
[[nodiscard]] ContactSheet read_contacts(const std::filesystem::path& path);
/// Writes a contacts file, which also lists each clip's footsteps, with their times, for an
/// engine's animation events. Throws Error.
void write_contacts(const std::filesystem::path& path, const ContactSheet& sheet);

}  // namespace understudy
