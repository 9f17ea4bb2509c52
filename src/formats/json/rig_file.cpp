
#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "base/slots.h"
#include "base/text.h"
#include "formats/io/files.h"
#include "formats/json/json.h"
#include "understudy/rig.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

constexpr int kVersion = 1;

std::string joint_or_none(const JsonValue& value) { return value.is_null() ? "" : value.text(); }
Json joint_or_null(const std::string& label) { return label.empty() ? Json() : Json(label); }

Slot parse_slot(const std::string& name, const JsonValue& value) {
  std::vector<std::string> names;
  names.reserve(kAllSlotCount);
  for (int index = 0; index < kAllSlotCount; ++index) {
    names.emplace_back(slot_name(slot_at(index)));
    if (lower_case(names.back()) == lower_case(name)) return slot_at(index);
  }
  value.refuse("no such slot; " + suggest(name, names));
}

ChainSpec parse_chain(const std::string& name, const JsonValue& value) {
  ChainSpec chain{.name = name};
  if (value.is_null()) return chain;
  value.allow_only({"role", "side", "joints"});
  if (const auto role = value.find("role")) chain.role = role->word<ChainRole>();
  if (const auto side = value.find("side")) chain.side = side->word<Side>();
  for (const JsonValue& joint : value.at("joints").items()) chain.joints.push_back(joint.text());
  return chain;
}

PoseSpec parse_pose(const JsonValue& value, const fs::path& path) {
  value.allow_only({"from", "take", "file", "offsets"});
  PoseSpec pose;
  if (const auto take = value.find("take")) {
    pose = {.origin = PoseOrigin::Take, .take = take->text()};
  }
  if (const auto file = value.find("file")) {
    const auto found = find_side_file(path, file->text());
    if (!found) file->refuse("must name a file in the rig file's own folder, or below it");
    pose = {.origin = PoseOrigin::File, .file = *found};
  }
  if (const auto from = value.find("from")) pose.origin = from->word<PoseOrigin>();
  if (pose.origin == PoseOrigin::Take && pose.take.empty()) value.refuse("'take' is missing");
  if (pose.origin == PoseOrigin::File && pose.file.empty()) value.refuse("'file' is missing");
  if (const auto offsets = value.find("offsets")) {
    for (const auto& [joint, degrees] : offsets->members()) pose.offsets[joint] = degrees.vector();
  }
  return pose;
}

Json pose_json(const PoseSpec& pose, const fs::path& path) {
  Json json{{"from", word_for(pose.origin)}};
  if (pose.origin == PoseOrigin::Take) json["take"] = pose.take;
  if (pose.origin == PoseOrigin::File) {
    std::error_code error;
    const fs::path file = fs::relative(pose.file, fs::absolute(path, error).parent_path(), error);
    if (file.empty() || *file.begin() == "..") {
      fail(ErrorKind::Usage, "{}: its pose file {} must be in the same folder, or below it",
           path_to_utf8(path), path_to_utf8(pose.file));
    }
    json["file"] = path_to_utf8(file);
  }
  json["offsets"] = Json::object();
  for (const auto& [joint, degrees] : pose.offsets) {
    json["offsets"][joint] = {tidy(degrees.x), tidy(degrees.y), tidy(degrees.z)};
  }
  return json;
}

constexpr std::array kGazeWays{
    std::pair{"in", &GazeRange::inward}, std::pair{"out", &GazeRange::outward},
    std::pair{"up", &GazeRange::up}, std::pair{"down", &GazeRange::down}};

float number_up_to(const JsonValue& value, int most) {
  if (value.number() < 0.0 || value.number() > most)
    value.refuse(fmt::format("must be from 0 to {}", most));
  return static_cast<float>(value.number());
}

GazeRange parse_range(const JsonValue& value) {
  value.allow_only({"in", "out", "up", "down"});
  GazeRange range;
  for (const auto& [key, way] : kGazeWays) {
    if (const auto degrees = value.find(key)) range.*way = number_up_to(*degrees, 180);
  }
  return range;
}

FaceSpec parse_face(const JsonValue& value) {
  value.allow_only({"gaze", "jaw", "gaze_range", "look_at_range", "expressions"});
  FaceSpec face;
  if (const auto gaze = value.find("gaze")) face.gaze = gaze->word<FaceDrive>();
  if (const auto jaw = value.find("jaw")) face.jaw = jaw->word<FaceDrive>();
  if (const auto range = value.find("gaze_range")) face.range = parse_range(*range);
  if (const auto range = value.find("look_at_range")) face.sight = parse_range(*range);
  const auto expressions = value.find("expressions");
  if (!expressions) return face;
  for (const auto& [name, shapes] : expressions->members()) {
    std::vector<ShapeWeight>& binds = face.expressions[name];
    if (shapes.is_object()) {
      for (const auto& [shape, weight] : shapes.members())
        binds.push_back({shape, number_up_to(weight, 10)});
    } else if (!shapes.is_null()) {
      binds.push_back({shapes.text()});
    }
  }
  return face;
}

Json face_json(const FaceSpec& face) {
  Json json;
  if (face.gaze) json["gaze"] = word_for(*face.gaze);
  if (face.jaw) json["jaw"] = word_for(*face.jaw);
  for (const auto& [key, way] : kGazeWays) {
    if (face.range) json["gaze_range"][key] = tidy((*face.range).*way);
    if (face.sight) json["look_at_range"][key] = tidy((*face.sight).*way);
  }
  for (const auto& [name, binds] : face.expressions) {
    Json& entry = json["expressions"][name];
    if (binds.size() == 1 && binds[0].weight == 1.0F) {
      entry = binds[0].shape;
      continue;
    }
    for (const auto& [shape, weight] : binds) entry[shape] = tidy(weight);
  }
  return json;
}

}  // namespace

RigSpec parse_rig_file(const std::string& text, const fs::path& path) {
  const JsonValue root = JsonValue::parse(text, kRigFormat, kVersion);
  root.allow_only(
      {"slots", "chains", "root", "poses", "pose", "up", "forward", "metres_per_unit", "face"});
  RigSpec spec;
  if (const auto slots = root.find("slots")) {
    for (const auto& [name, joint] : slots->members()) {
      if (!spec.slots.emplace(parse_slot(name, joint), joint_or_none(joint)).second) {
        joint.refuse("the slot is there twice, in different letter case; keep one");
      }
    }
  }
  if (const auto chains = root.find("chains")) {
    for (const auto& [name, chain] : chains->members()) {
      spec.chains.push_back(parse_chain(name, chain));
    }
  }
  if (const auto poses = root.find("poses")) {
    for (const auto& [name, pose] : poses->members()) spec.poses[name] = parse_pose(pose, path);
  }
  if (const auto joint = root.find("root")) spec.root = joint_or_none(*joint);
  if (const auto pose = root.find("pose")) spec.pose = pose->text();
  if (const auto up = root.find("up")) spec.up = up->word<Axis>();
  if (const auto forward = root.find("forward")) spec.forward = forward->word<Axis>();
  if (const auto unit = root.find("metres_per_unit")) spec.metres_per_unit = unit->number();
  if (const auto face = root.find("face")) spec.face = parse_face(*face);
  return spec;
}

std::string rig_file_text(const RigSpec& spec, const fs::path& path) {
  Json json = versioned_json(kRigFormat, kVersion);
  if (spec.root) json["root"] = joint_or_null(*spec.root);
  if (spec.up) json["up"] = word_for(*spec.up);
  if (spec.forward) json["forward"] = word_for(*spec.forward);
  if (spec.metres_per_unit) json["metres_per_unit"] = *spec.metres_per_unit;
  for (const auto& [slot, joint] : spec.slots) {
    json["slots"][std::string(slot_name(slot))] = joint_or_null(joint);
  }
  for (const ChainSpec& chain : spec.chains) {
    Json& entry = json["chains"][chain.name];
    if (chain.role) entry["role"] = word_for(*chain.role);
    if (chain.side) entry["side"] = word_for(*chain.side);
    entry["joints"] = chain.joints;
  }
  if (!spec.pose.empty()) json["pose"] = spec.pose;
  for (const auto& [name, pose] : spec.poses) json["poses"][name] = pose_json(pose, path);
  if (Json face = face_json(spec.face); !face.is_null()) json["face"] = std::move(face);
  return to_text(json);
}

RigSpec read_rig_file(const fs::path& path) {
  const std::string text = read_text_file(path);
  return naming_file(path_to_utf8(path), [&] { return parse_rig_file(text, path); });
}

void write_rig_file(const fs::path& path, const RigSpec& spec) {
  write_file(path, rig_file_text(spec, path));
}

Asset read_pose_file(const fs::path& path) {
  return read_asset(path, {.clips = false, .meshes = false});
}

}  // namespace understudy
