#include "workflow/batch/stamps.h"

#include <libdeflate.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "base/limits.h"
#include "formats/io/file_draft.h"
#include "formats/io/files.h"
#include "formats/json/json.h"
#include "workflow/digest.h"
#include "workflow/library/skeleton_print.h"
#include "workflow/overwriting.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kStampFolder = ".understudy";
constexpr int kStampVersion = 3;

fs::path stamp_of(const fs::path& output) {
  return output.parent_path() / kStampFolder / (output.filename() += ".stamp");
}

/// An empty object if the stamp is missing or damaged.
Json read_stamp(const fs::path& output) {
  const Json json =
      Json::parse(read_part(stamp_of(output), 0, limits::kFileBytes.most), nullptr, false);
  return json.is_object() ? json : Json::object();
}

std::string text_in(const Json& stamp, const char* key) {
  return stamp.contains(key) && stamp[key].is_string() ? stamp[key].get<std::string>() : "";
}

bool is_earlier(const Json& stamp) { return stamp.value("version", Json()) != kStampVersion; }

/// An earlier stamp's digests start with the CRC-32 of the file's blocks, each after its size.
std::string earlier_digest(const fs::path& file) {
  constexpr std::size_t kBlock = 1 << 16;
  std::uint32_t crc = 0;
  for (std::uint64_t at = 0, size = kBlock; size == kBlock; at += size) {
    const std::string block = read_part(file, at, kBlock);
    size = block.size();
    crc = libdeflate_crc32(libdeflate_crc32(crc, &size, sizeof(size)), block.data(), size);
  }
  return fmt::format("{:08x}", crc);
}

bool is_intact(const Json& stamp, const char* key, const fs::path& file) {
  const std::string stated = text_in(stamp, key);
  if (stated.empty()) return false;
  return is_earlier(stamp) ? stated.starts_with(earlier_digest(file))
                           : stated == digest_of_file(file);
}

bool holds_build(const fs::path& file, const Skeleton& skeleton) {
  try {
    const Asset old = read_pose_file(file);
    return build_difference(print_of(old.skeleton), print_of(skeleton)).value_or(1.0F) < kSameBuild;
  } catch (const Error&) {
    return false;
  }
}

/// Why the existing `file` is not ours to replace; empty if it is.
std::string_view objection_to(const fs::path& file, const Ingredients& ingredients) {
  constexpr std::string_view kOtherCharacter = "is the result for another character";
  const Json stamp = read_stamp(file);
  if (stamp.empty()) return "is no result of an earlier run";
  if (!is_intact(stamp, "output", file)) return "has been changed since it was made";
  if (!stamp.contains("clip_place")) {
    return ingredients.skeleton != nullptr && holds_build(file, *ingredients.skeleton)
               ? ""
               : kOtherCharacter;
  }
  if (is_earlier(stamp)) return "was made by an earlier version, from a clip that cannot be told";
  const auto is_same = [&](const Identity& now, const char* place, const char* content) {
    return text_in(stamp, place) == now.place || text_in(stamp, content) == now.content;
  };
  if (!is_same(ingredients.character, "character_place", "character")) return kOtherCharacter;
  return is_same(ingredients.clip, "clip_place", "clip") ? "" : "is the result of another clip";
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
  visit("unplaced_curves", clip.unplaced_curves);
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
  ClipContacts scene = parse_contacts(json.at("scene").dump()).at("");
  clip.contacts = std::move(scene.contacts);
  clip.touches = scene.touches.value_or(std::vector<Touch>());
  clip.floor = scene.floor.value_or(Floor());
  for (const Json& item : json.at("findings")) {
    measure::Measurement finding{stamped_enum<measure::Figure>(item.at(0), measure::kFigureCount),
                                 reading_of_stamp(item.at(1))};
    if (!item.at(2).is_null()) finding.source = reading_of_stamp(item.at(2));
    if (!item.at(3).is_null()) finding.limit = item.at(3).get<float>();
    clip.assessment.measurements.push_back(finding);
  }
  clip.up_to_date = true;
  return clip;
}

}  // namespace

std::string digest_of_place(const fs::path& file, const fs::path& folder, const std::string& part) {
  std::error_code ignored;
  const auto whole = [&](const fs::path& path) { return fs::absolute(path, ignored); };
  return Digest()
      .add(path_to_utf8(fs::proximate(whole(file), whole(folder / "."), ignored)), part)
      .text();
}

void write_stamp(const ClipSummary& clip, const std::string& key, const Ingredients& ingredients) {
  Json json = versioned_json("understudy-stamp", kStampVersion);
  json["key"] = key;
  json["clip_place"] = ingredients.clip.place;
  json["clip"] = ingredients.clip.content;
  json["character_place"] = ingredients.character.place;
  json["character"] = ingredients.character.content;
  json["provenance"] = ingredients.provenance;
  json["output"] = digest_of_file(path_from_utf8(clip.output));
  json["picture"] = digest_of_file(path_from_utf8(clip.picture));
  each_stamped_field(clip, [&](const char* name, const auto& field) { json[name] = field; });
  json["scene"] = Json::parse(
      contacts_text({{"", {clip.rate, clip.contacts, clip.touches, clip.floor}}}), nullptr, false);
  json["findings"] = Json::array();
  for (const measure::Measurement& finding : clip.assessment.measurements) {
    json["findings"].push_back({finding.figure, stamp_of_reading(finding.result),
                                finding.source ? stamp_of_reading(*finding.source) : Json(),
                                finding.limit ? Json(*finding.limit) : Json()});
  }
  write_file(stamp_of(path_from_utf8(clip.output)),
             json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

bool recall_stamp(ClipSummary& clip, const std::string& key) {
  // The key covers the program, so a stamp of another version never matches. A missing or damaged
  // one only means that the work is done again.
  const fs::path output = path_from_utf8(clip.output);
  const Json stamp = read_stamp(output);
  if (text_in(stamp, "key") != key || !is_intact(stamp, "output", output)) return false;
  if (!clip.picture.empty() && !is_intact(stamp, "picture", path_from_utf8(clip.picture)))
    return false;
  try {
    clip = recalled(clip, stamp);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

std::optional<std::string> stamped_provenance(const fs::path& file) {
  const Json stamp = read_stamp(file);
  if (!is_intact(stamp, "output", file)) return std::nullopt;
  return text_in(stamp, "provenance");
}

void write_own_file(const fs::path& file, const Ingredients& ingredients, bool force,
                    const std::function<void(const fs::path&)>& write) {
  std::error_code ignored;
  const bool is_taken = !force && fs::is_regular_file(file, ignored);
  const std::string_view objection = is_taken ? objection_to(file, ingredients) : "";
  if (objection.empty()) return write(file);
  // A result whose stamp was lost, as in version control, is still known by its bytes.
  const fs::path trial =
      file.parent_path() / path_from_utf8(fmt::format("{}{}.part{}", kDraftPrefix,
                                                      Digest().add(path_to_utf8(file)).text(),
                                                      path_to_utf8(file.extension())));
  write(trial);
  const bool is_same = digest_of_file(trial) == digest_of_file(file);
  fs::remove(trial, ignored);
  if (!is_same) refuse_replacing(file, objection);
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
      if (name.starts_with(kDraftPrefix) && name.find(".part") != std::string::npos &&
          entry->last_write_time(ignored) < stale) {
        fs::remove(entry->path(), ignored);
      }
    }
  }
}

}  // namespace understudy
