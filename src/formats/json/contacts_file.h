// The JSON form of contacts, and the footsteps that they amount to.
#pragma once
#include <span>
#include <string_view>

#include "base/words.h"
#include "understudy/contacts.h"

namespace understudy {

inline constexpr std::string_view kContactsFormat = "understudy-contacts";

template <>
inline constexpr std::array kWords<ContactPart>{"heel", "ball", "palm"};

struct Footstep {
  std::string limb;
  int frame = 0;
};

/// The frames on which a foot comes down, in order. A foot that is down from the start makes none.
std::vector<Footstep> footsteps_of(std::span<const Contact> contacts);

/// The contacts of a clip, in whatever letter case the sheet has its name; null if it has none.
const ClipContacts* find_contacts(const ContactSheet& sheet, std::string_view clip);

ContactSheet parse_contacts(const std::string& text);
std::string contacts_text(const ContactSheet& sheet);

}  // namespace understudy
