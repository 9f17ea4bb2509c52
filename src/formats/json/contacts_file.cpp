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

/// Version 1 has no touches and no floor, and its contacts no `on` and no `confidence`.
constexpr int kContactsVersion = 2;

float number_or(const JsonValue& json, const char* key, float usual) {
  const auto value = json.find(key);
  return value ? static_cast<float>(value->number()) : usual;
}

Contact parse_contact(const JsonValue& json) {
  json.allow_only({"limb", "part", "first", "last", "height", "on", "confidence"});
  const float height = number_or(json, "height", 0.0F);
  const auto on = json.find("on");
  return {json.at("limb").text(),
          json.at("part").word<ContactPart>(),
          json.at("first").integer(),
          json.at("last").integer(),
          height,
          on ? on->word<Support>() : (height == 0.0F ? Support::Floor : Support::Step),
          number_or(json, "confidence", 1.0F)};
}

Touch parse_touch(const JsonValue& json) {
  json.allow_only({"part", "on", "other", "first", "last", "height", "confidence"});
  const auto on = json.at("on").word<Support>();
  return {json.at("part").word<BodyPart>(),
          on,
          on == Support::Body ? json.at("other").word<BodyPart>() : BodyPart(),
          json.at("first").integer(),
          json.at("last").integer(),
          number_or(json, "height", 0.0F),
          number_or(json, "confidence", 1.0F)};
}

Floor parse_floor(const JsonValue& json) {
  json.allow_only({"exists", "left", "forward"});
  return {json.at("exists").boolean(),
          {number_or(json, "left", 0.0F), number_or(json, "forward", 0.0F)}};
}

/// Adds what a contact and a touch have in common.
Json with_extent(Json json, const auto& one) {
  json["first"] = one.first;
  json["last"] = one.last;
  if (one.height != 0.0F) json["height"] = tidy(one.height);
  json["confidence"] = tidy(one.confidence);
  return json;
}

Json clip_json(const ClipContacts& clip) {
  Json json{{"fps", clip.rate.per_second()}};
  if (const auto& floor = clip.floor) {
    json["floor"] = {{"exists", floor->exists}};
    if (floor->velocity != Floor().velocity) {
      json["floor"]["left"] = tidy(floor->velocity[0]);
      json["floor"]["forward"] = tidy(floor->velocity[1]);
    }
  }
  json["contacts"] = Json::array();
  for (const Contact& one : clip.contacts) {
    json["contacts"].push_back(with_extent(
        {{"limb", one.limb}, {"part", word_for(one.part)}, {"on", word_for(one.on)}}, one));
  }
  if (clip.touches) {
    json["touches"] = Json::array();
    for (const Touch& one : *clip.touches) {
      Json touch{{"part", word_for(one.part)}, {"on", word_for(one.on)}};
      if (one.on == Support::Body) touch["other"] = word_for(one.other);
      json["touches"].push_back(with_extent(std::move(touch), one));
    }
  }
  json["footsteps"] = Json::array();
  for (const auto& [limb, frame] : footsteps_of(clip.contacts)) {
    const double seconds = tidy(static_cast<float>(clip.rate.seconds_at(frame)));
    json["footsteps"].push_back({{"limb", limb}, {"frame", frame}, {"seconds", seconds}});
  }
  return json;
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
    entry.allow_only({"fps", "floor", "contacts", "touches", "footsteps"});
    ClipContacts& clip = sheet[name];
    clip.rate = snap_frame_rate(entry.at("fps").number());
    for (const JsonValue& item : entry.at("contacts").items()) {
      clip.contacts.push_back(parse_contact(item));
    }
    if (const auto floor = entry.find("floor")) clip.floor = parse_floor(*floor);
    if (const auto touches = entry.find("touches")) {
      clip.touches.emplace();
      for (const JsonValue& item : touches->items()) clip.touches->push_back(parse_touch(item));
    }
  }
  return sheet;
}

std::string contacts_text(const ContactSheet& sheet) {
  Json json = versioned_json(kContactsFormat, kContactsVersion);
  json["clips"] = Json::object();
  for (const auto& [name, clip] : sheet) json["clips"][name] = clip_json(clip);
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
