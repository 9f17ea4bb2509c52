#include "workflow/stamps.h"

#include <chrono>
#include <nlohmann/json.hpp>

#include "core/files.h"
#include "core/json.h"
#include "workflow/digest.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kStampFolder = ".understudy";

fs::path stamp_of(const ClipSummary& clip) {
  const fs::path output = path_from_utf8(clip.output);
  return output.parent_path() / kStampFolder / (output.filename() += ".stamp");
}

Json stamp_of_reading(const measure::Reading& reading) {
  return {reading.mean(), reading.worst(), reading.worst_frame(), reading.samples()};
}

measure::Reading reading_of_stamp(const Json& json) {
  return {json.at(0).get<float>(), json.at(1).get<float>(), json.at(2).get<int>(),
          json.at(3).get<int>()};
}

/// Calls `visit(key, field)` for each plain field that a stamp keeps.
template <typename Summary, typename Visit>
void each_stamped_field(Summary& clip, const Visit& visit) {
  visit("frames", clip.frames);
  visit("rate_numerator", clip.rate.numerator);
  visit("rate_denominator", clip.rate.denominator);
  visit("scale", clip.scale);
  visit("loops", clip.loops);
  visit("speed", clip.speed);
  visit("unused_joints", clip.unused_joints);
  visit("notes", clip.notes);
  visit("in_place", clip.assessment.in_place);
  visit("measuring_notes", clip.assessment.notes);
}

template <typename Enum>
Enum stamped_enum(const Json& json, int count) {
  return static_cast<Enum>(std::clamp(json.get<int>(), 0, count - 1));
}

ClipSummary recalled(ClipSummary clip, const Json& json) {
  each_stamped_field(clip, [&](const char* key, auto& field) { json.at(key).get_to(field); });
  for (const Json& item : json.at("contacts")) {
    clip.contacts.push_back({item.at(0).get<std::string>(),
                             stamped_enum<ContactPart>(item.at(1), 3), item.at(2).get<int>(),
                             item.at(3).get<int>(), item.at(4).get<float>()});
  }
  for (const Json& item : json.at("findings")) {
    measure::Finding finding{stamped_enum<measure::Figure>(item.at(0), measure::kFigureCount),
                             reading_of_stamp(item.at(1))};
    if (!item.at(2).is_null()) finding.source = reading_of_stamp(item.at(2));
    if (!item.at(3).is_null()) finding.limit = item.at(3).get<float>();
    clip.assessment.findings.push_back(finding);
  }
  clip.up_to_date = true;
  return clip;
}

}  // namespace

void write_stamp(const ClipSummary& clip, const std::string& key) {
  Json json = versioned_json("understudy-stamp", 1);
  json["key"] = key;
  json["output"] = digest_of_file(path_from_utf8(clip.output));
  json["picture"] = digest_of_file(path_from_utf8(clip.picture));
  each_stamped_field(clip, [&](const char* name, const auto& field) { json[name] = field; });
  json["contacts"] = json["findings"] = Json::array();
  for (const Contact& contact : clip.contacts) {
    json["contacts"].push_back(
        {contact.limb, contact.part, contact.first, contact.last, contact.height});
  }
  for (const measure::Finding& finding : clip.assessment.findings) {
    json["findings"].push_back({finding.figure, stamp_of_reading(finding.result),
                                finding.source ? stamp_of_reading(*finding.source) : Json(),
                                finding.limit ? Json(*finding.limit) : Json()});
  }
  write_file(stamp_of(clip), json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

bool recall_stamp(ClipSummary& clip, const std::string& key) {
  // The key covers the program, so a stamp of another version never matches. A missing or damaged
  // one only means that the work is done again.
  try {
    const Json json = Json::parse(read_file(stamp_of(clip)));
    const auto is_intact = [&](const char* name, const std::string& file) {
      const std::string digest = digest_of_file(path_from_utf8(file));
      return !digest.empty() && json.at(name) == digest;
    };
    if (json.at("key") != key || !is_intact("output", clip.output)) return false;
    if (!clip.picture.empty() && !is_intact("picture", clip.picture)) return false;
    clip = recalled(clip, json);
    return true;
  } catch (const Error&) {
    return false;
  } catch (const Json::exception&) {
    return false;
  }
}

void sweep_drafts(const fs::path& folder) {
  // A younger one may be another shard's, at work.
  const auto stale = fs::file_time_type::clock::now() - std::chrono::minutes(10);
  for (const fs::path& place : {folder, folder / kStampFolder}) {
    std::error_code error;
    std::error_code ignored;
    for (fs::directory_iterator entry(place, error), end; !error && entry != end;
         entry.increment(error)) {
      const std::string name = path_to_utf8(entry->path().filename());
      if (name.starts_with(".understudy-") && name.ends_with(".part") &&
          entry->last_write_time(ignored) < stale) {
        fs::remove(entry->path(), ignored);
      }
    }
  }
}

}  // namespace understudy
