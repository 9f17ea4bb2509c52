#include "workflow/reports/character_json.h"

#include <nlohmann/json.hpp>

#include "formats/io/files.h"
#include "formats/json/json.h"
#include "workflow/reports/report_json.h"

namespace understudy {
namespace {

constexpr int kListingVersion = 1;

Json saved_json(const SavedCharacter& saved) {
  if (!saved.fault.empty()) return {{"name", saved.name}, {"fault", saved.fault}};
  return {{"name", saved.name},
          {"file", path_to_utf8(saved.file)},
          {"rig_file", path_to_utf8(saved.rig_file)},
          {"joints", saved.skeleton.size()}};
}

}  // namespace

std::string characters_json(std::span<const SavedCharacter> characters) {
  Json json = versioned_json("understudy-character-list", kListingVersion);
  Json& list = json["characters"] = Json::array();
  for (const SavedCharacter& saved : characters) list.push_back(saved_json(saved));
  return to_text(json);
}

std::string character_json(const SavedCharacter& saved, const Rig& rig) {
  Json json = versioned_json("understudy-character-summary", kListingVersion);
  json.update(saved_json(saved));
  json["mapping"] = Json::parse(mapping_json(rig));
  return to_text(json);
}

}  // namespace understudy
