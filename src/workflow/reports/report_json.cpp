#include <nlohmann/json.hpp>

#include "base/slots.h"
#include "formats/json/json.h"
#include "understudy/reports.h"
#include "understudy/rig.h"

namespace understudy {
namespace {

constexpr int kReportVersion = 1;

Json spelt(const std::vector<std::string>& messages, const Speller& speller) {
  Json list = Json::array();
  for (const std::string& message : messages) list.push_back(spell(message, speller));
  return list;
}

Json rig_json(const RigSummary& rig) {
  return {{"file", path_to_utf8(rig.file)},
          {"body", word_for(rig.plan)},
          {"joints", rig.joints},
          {"body_slots", rig.body_slots},
          {"finger_slots", rig.finger_slots},
          {"reference_pose", word_for(rig.pose)}};
}

Json clip_json(const std::string& name, int frames, FrameRate rate) {
  return {{"name", name},
          {"frames", frames},
          {"fps", rate.per_second()},
          {"seconds", rate.seconds_at(frames - 1)}};
}

double rounded(float value) { return std::round(1000.0 * value) / 1000.0; }

Json reading_json(const measure::Reading& reading) {
  return {{"mean", rounded(reading.mean())},
          {"worst", rounded(reading.worst())},
          {"frame", reading.worst_frame()},
          {"samples", reading.samples()}};
}

void add_assessment(Json& clip, const measure::Assessment& assessment, const Speller& speller) {
  clip["passed"] = assessment.passes();
  clip["in_place"] = assessment.in_place;
  clip["figures"] = Json::object();
  for (const measure::Measurement& finding : assessment.measurements) {
    const measure::FigureInfo& about = info(finding.figure);
    Json entry = reading_json(finding.result);
    entry["unit"] = about.unit;
    if (finding.figure == measure::Figure::BodyPenetration) {
      entry["of_vertices"] = assessment.arm_vertices;
    }
    entry["source"] = finding.source ? reading_json(*finding.source) : Json();
    entry["limit"] = finding.limit ? Json(rounded(*finding.limit)) : Json();
    entry["limit_on"] = about.by_worst ? "worst" : "mean";
    entry["passed"] = finding.passes();
    entry["help"] = spell(about.help, speller);
    clip["figures"][std::string(about.name)] = std::move(entry);
  }
  clip["notes"] = assessment.notes;
}

Json job_clip_json(const JobReport& report, const ClipSummary& clip, const Speller& speller) {
  Json entry = clip_json(clip.name, clip.frames, clip.rate);
  entry["source"] = path_to_utf8(report.sources[clip.source].file);
  entry["character"] = path_to_utf8(report.characters[clip.character].file);
  entry["output"] = clip.output;
  entry["picture"] = clip.picture.empty() ? Json() : Json(clip.picture);
  entry["up_to_date"] = clip.up_to_date;
  entry["scale"] = tidy(clip.scale);
  entry["loops"] = clip.loops;
  entry["speed"] = rounded(clip.speed);
  entry["unused_joints"] = clip.unused_joints;
  entry["unplaced_curves"] = clip.unplaced_curves;
  add_assessment(entry, clip.assessment, speller);
  for (const std::string& note : clip.notes) entry["notes"].push_back(spell(note, speller));
  return entry;
}

Json saved_json(const SavedCharacter& saved) {
  if (!saved.fault.empty()) return {{"name", saved.name}, {"fault", saved.fault}};
  return {{"name", saved.name},
          {"file", path_to_utf8(saved.file)},
          {"rig_file", path_to_utf8(saved.rig_file)},
          {"joints", saved.joints}};
}

}  // namespace

std::string job_json(const JobReport& report, const Speller& speller) {
  Json json = versioned_json(kReportFormat, kReportVersion);
  json.update(Json{{"characters", Json::array()},
                   {"sources", Json::array()},
                   {"character_files", Json::array()},
                   {"clips_left_out", report.clips_left_out},
                   {"notes", spelt(report.notes, speller)},
                   {"failures", spelt(report.failures, speller)}});
  for (const RigSummary& rig : report.characters) json["characters"].push_back(rig_json(rig));
  for (const RigSummary& source : report.sources) json["sources"].push_back(rig_json(source));
  for (const auto& file : report.character_files) {
    json["character_files"].push_back(path_to_utf8(file));
  }
  Json& clips = json["clips"] = Json::array();
  for (const ClipSummary& clip : report.clips)
    clips.push_back(job_clip_json(report, clip, speller));
  return to_text(json);
}

std::string check_json(const Review& review, const std::vector<CheckedClip>& clips,
                       const Speller& speller) {
  Json json = versioned_json("understudy-check", kReportVersion);
  json.update(Json{{"file", path_to_utf8(review.result)},
                   {"source", review.source.empty() ? Json() : Json(path_to_utf8(review.source))},
                   {"passed", true},
                   {"clips", Json::array()}});
  for (const CheckedClip& clip : clips) {
    Json entry = clip_json(clip.name, clip.frames, clip.rate);
    add_assessment(entry, clip.assessment, speller);
    if (!clip.assessment.passes()) json["passed"] = false;
    json["clips"].push_back(std::move(entry));
  }
  return to_text(json);
}

std::string mapping_json(const Rig& rig, const Speller& speller) {
  const Mapping& mapping = rig.mapping();
  const auto label = [&](int node) {
    return node == kNoNode ? Json() : Json(joint_label(rig.skeleton(), node));
  };
  Json json = versioned_json("understudy-mapping", kReportVersion);
  json.update(Json{{"slots", Json::object()},
                   {"evidence", Json::object()},
                   {"body", word_for(mapping.plan)},
                   {"root", label(mapping.root)},
                   {"chains", Json::object()},
                   {"twists", Json::object()},
                   {"followers", Json::object()},
                   {"reference_pose", word_for(rig.pose_origin())},
                   {"notes", spelt(rig.notes(), speller)}});
  for (int index = 0; index < kAllSlotCount; ++index) {
    const SlotMatch& match = mapping.slots[index];
    if (match.node == kNoNode) continue;
    const std::string slot(slot_name(slot_at(index)));
    json["slots"][slot] = label(match.node);
    json["evidence"][slot] = {{"confidence", std::round(100.0 * match.confidence) / 100.0},
                              {"reason", match.reason}};
  }
  for (const Chain& chain : mapping.chains) {
    Json entry{{"role", word_for(chain.role)}, {"side", word_for(chain.side)}};
    for (const int joint : chain.joints) entry["joints"].push_back(label(joint));
    json["chains"][chain.name] = std::move(entry);
  }
  for (const TwistJoint& twist : mapping.twists) {
    json["twists"][joint_label(rig.skeleton(), twist.node)] = slot_name(twist.segment);
  }
  for (const Follower& follower : mapping.followers) {
    json["followers"][joint_label(rig.skeleton(), follower.node)] = label(follower.leader);
  }
  const Face& face = rig.face();
  const FaceSpec whole{face.expressions, face.gaze, face.jaw, face.range, face.sight};
  json["face"] = Json{{"expressions", Json::object()}, {"unknown_shapes", face.unknown_shapes}};
  json["face"].update(Json::parse(rig_file_text({.face = whole}, {}))["face"]);
  return to_text(json);
}

std::string inspection_json(const Inspection& inspection, const Speller& speller) {
  const Asset& asset = inspection.asset;
  Json json = versioned_json("understudy-inspection", kReportVersion);
  json.update(Json{{"file", path_to_utf8(asset.file.path)},
                   {"file_format", asset.file.version},
                   {"creator", asset.file.creator},
                   {"metres_per_unit", asset.file.metres_per_unit},
                   {"up_axis", asset.file.up_axis},
                   {"nodes", asset.skeleton.size()},
                   {"rig", inspection.rig ? rig_json(summarise(asset, *inspection.rig)) : Json()},
                   {"meshes", Json::array()},
                   {"blend_shapes", asset.blend_shapes},
                   {"clips", Json::array()},
                   {"notes", spelt(inspection.notes, speller)},
                   {"findings", Json::array()}});
  for (const Finding& finding : inspection.findings) {
    json["findings"].push_back({{"check", finding.check},
                                {"severity", word_for(finding.severity)},
                                {"problem", finding.problem},
                                {"fix", spell(finding.fix, speller)}});
  }
  for (const Mesh& mesh : asset.meshes) {
    json["meshes"].push_back({{"name", mesh.name},
                              {"vertices", mesh.positions.size()},
                              {"skinned", !asset.skins[mesh.skin].rigid}});
  }
  for (const Clip& clip : asset.clips) {
    json["clips"].push_back(clip_json(clip.name, clip.frame_count, clip.rate));
  }
  return to_text(json);
}

std::string characters_json(std::span<const SavedCharacter> characters) {
  Json json = versioned_json("understudy-character-list", kReportVersion);
  Json& list = json["characters"] = Json::array();
  for (const SavedCharacter& saved : characters) list.push_back(saved_json(saved));
  return to_text(json);
}

std::string character_json(const SavedCharacter& saved, const Rig& rig) {
  Json json = versioned_json("understudy-character-summary", kReportVersion);
  json.update(saved_json(saved));
  json["mapping"] = Json::parse(mapping_json(rig));
  return to_text(json);
}

}  // namespace understudy
