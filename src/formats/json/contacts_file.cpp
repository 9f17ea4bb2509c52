#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "base/text.h"
#include "formats/io/files.h"
#include "formats/json/json.h"
#include "understudy/clip.h"
#include "understudy/contacts.h"

namespace understudy {
namespace {

constexpr int kContactsVersion = 1;

Contact parse_contact(const JsonValue& json) {
  json.allow_only({"limb", "part", "first", "last", "height"});
  const auto height = json.find("height");
  return {json.at("limb").text(), json.at("part").word<ContactPart>(), json.at("first").integer(),
          json.at("last").integer(), height ? static_cast<float>(height->number()) : 0.0F};
}

}  // namespace

std::vector<Footstep> footsteps_of(std::span<const Contact> contacts) {
  std::vector<Contact> ordered(contacts.begin(), contacts.end());
  std::ranges::stable_sort(ordered, {}, &Contact::first);
  std::map<std::string, int> down_until;
  std::vector<Footstep> steps;
  for (const Contact& contact : ordered) {
    if (contact.part == ContactPart::Palm) continue;
    int& until = down_until.try_emplace(contact.limb, -1).first->second;
    // A foot that rolls from heel to ball may be held by neither for a frame.
    if (contact.first > 0 && (until < 0 || contact.first - 2 > until)) {
      steps.push_back({contact.limb, contact.first});
    }
    until = std::max(until, contact.last);
  }
  return steps;
}

ContactSheet parse_contacts(const std::string& text) {
  const JsonValue json = JsonValue::parse(text, kContactsFormat, kContactsVersion);
  json.allow_only({"clips"});
  ContactSheet sheet;
  for (const auto& [name, entry] : json.at("clips").members()) {
    entry.allow_only({"fps", "contacts", "footsteps"});
    ClipContacts& clip = sheet[name];
    clip.rate = snap_frame_rate(entry.at("fps").number());
    for (const JsonValue& item : entry.at("contacts").items()) {
      clip.contacts.push_back(parse_contact(item));
    }
  }
  return sheet;
}

std::string contacts_text(const ContactSheet& sheet) {
  Json json = versioned_json(kContactsFormat, kContactsVersion);
  json["clips"] = Json::object();
  for (const auto& [name, clip] : sheet) {
    Json contacts = Json::array();
    for (const Contact& contact : clip.contacts) {
      contacts.push_back({{"limb", contact.limb},
                          {"part", word_for(contact.part)},
                          {"first", contact.first},
                          {"last", contact.last}});
      if (contact.height != 0.0F) contacts.back()["height"] = tidy(contact.height);
    }
    Json footsteps = Json::array();
    for (const auto& [limb, frame] : footsteps_of(clip.contacts)) {
      const double seconds = tidy(static_cast<float>(clip.rate.seconds_at(frame)));
      footsteps.push_back({{"limb", limb}, {"frame", frame}, {"seconds", seconds}});
    }
    json["clips"][name] = {
        {"fps", clip.rate.per_second()}, {"contacts", contacts}, {"footsteps", footsteps}};
  }
  return to_text(json);
}

ContactSheet read_contacts(const std::filesystem::path& path) {
  const std::string text = read_text_file(path);
  return naming_file(path_to_utf8(path), [&] { return parse_contacts(text); });
}

void write_contacts(const std::filesystem::path& path, const ContactSheet& sheet) {
  write_file(path, contacts_text(sheet));
}

}  // namespace understudy
