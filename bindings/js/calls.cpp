#include "calls.h"

#include <fmt/format.h>

#include <cstring>

#include "understudy/files.h"
#include "understudy/text.h"

namespace understudy::js {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kFiles = "/files/";

std::string text_at(const Json& request, const char* key) {
  return request.value(key, std::string());
}

fs::path below(const fs::path& folder, const std::string& name) {
  const fs::path path = path_from_utf8(name).lexically_normal();
  if (!path.has_filename() || path.is_absolute() || *path.begin() == "..")
    throw Error(ErrorKind::Usage, fmt::format("'{}' is no name of a file in a folder", name));
  return folder / path;
}

Json spelt(const std::vector<std::string>& notes) {
  Json list = Json::array();
  for (const std::string& note : notes) list.push_back(with_options(note));
  return list;
}

/// A calibration pose is a clip too, but never the one that is meant.
const Clip& chosen_clip(const Character& source, const Json& wanted) {
  const std::vector<Clip>& clips = source.asset.clips;
  std::vector<std::string> names;
  for (const Clip& clip : clips) {
    const std::string& name = names.emplace_back(clip_name(source.asset, clip));
    const bool fits = wanted.is_null() ? !source.rig.is_rest_pose(clip) || clips.size() == 1
                                       : wanted == name || wanted == names.size() - 1;
    if (fits) return clip;
  }
  if (clips.empty()) throw Error(ErrorKind::Unusable, "the source has no animation");
  throw Error(ErrorKind::Usage, fmt::format("the source has no clip {}; it has {}", wanted.dump(),
                                            fmt::join(names, ", ")));
}

Clip with_take(const Rig& rig, const Clip& clip, const fs::path& folder, const Json& face,
               std::vector<std::string>& notes) {
  const std::string name = text_at(face, "name");
  std::optional<double> offset;
  if (face.contains("offset")) {
    if (!face.at("offset").is_number())
      throw Error(ErrorKind::Usage, "`face_offset` must be a number of seconds");
    offset = face.at("offset").get<double>();
  }
  const FaceTake take = read_face_take(below(folder, name), &notes);
  Clip joined = with_face(rig, clip, take, offset, &notes.emplace_back());
  std::erase(notes, "");
  for (std::string& note : notes) note = fmt::format("{}: {}", name, note);
  return joined;
}

}  // namespace

std::string with_options(const std::string& message) {
  std::string text = spell(to_utf8(message), [](const std::string& key, const std::string& value) {
    std::string name = key == "add_root" ? "addRoot" : key;
    if (key == "skeleton_file") name = "skeleton";
    if (key == "face_offset") name = "face.offset";
    return value.empty() ? name : fmt::format("{}: {}", name, value);
  });
  for (std::size_t at = text.find(kFiles); at != std::string::npos; at = text.find(kFiles, at)) {
    const std::size_t end = text.find_first_not_of("0123456789", at + kFiles.size());
    if (end == std::string::npos || text[end] != '/') break;
    text.erase(at, end + 1 - at);
  }
  return text;
}

int Calls::hold(Held held) {
  held_.emplace(++numbers_, std::move(held));
  return numbers_;
}

template <typename Kind>
Kind& Calls::held(const Json& number) {
  const auto found = held_.find(number.get<int>());
  if (found == held_.end() || !std::holds_alternative<Kind>(found->second))
    throw Error(ErrorKind::Usage, "this has been closed, or is of another kind");
  return std::get<Kind>(found->second);
}

Calls::Folder Calls::new_folder() {
  return {new fs::path(fmt::format("{}{}", kFiles, ++numbers_)), [](const fs::path* path) {
            std::error_code ignored;
            fs::remove_all(*path, ignored);
            delete path;
          }};
}

Json Calls::open(const Json& request, studio::Packet& packet) {
  const Folder folder = held<Folder>(request.at("folder"));
  RigChoice choice;
  choice.actor = text_at(request, "actor");
  if (request.contains("rig"))
    choice.spec = parse_rig_file(request.at("rig").dump(), *folder / "rig.json");
  if (request.contains("skeleton"))
    choice.skeleton_file = below(*folder, text_at(request, "skeleton"));
  if (request.contains("up")) choice.up = parse_axis(text_at(request, "up"), "up");
  const auto character = std::make_shared<const Character>(
      load_character(path_to_utf8(below(*folder, text_at(request, "name"))), choice));

  const Asset& asset = character->asset;
  Json json{{"nodes", Json::array()},
            {"slots", Json::object()},
            {"clips", Json::array()},
            {"restPose", packet.pose(asset.skeleton.rest_pose())},
            {"notes", spelt(character->notes)}};
  for (const Node& node : asset.skeleton.nodes)
    json["nodes"].push_back({{"name", node.name}, {"parent", node.parent}});
  for (int index = 0; index < kAllSlotCount; ++index) {
    const auto slot = static_cast<Slot>(index);
    if (const int node = character->rig.mapping().node(slot); node != kNoNode)
      json["slots"][std::string(slot_name(slot))] = node;
  }
  for (const Clip& clip : asset.clips) {
    json["clips"].push_back({{"name", clip_name(asset, clip)},
                             {"frames", clip.frame_count},
                             {"fps", clip.rate.per_second()}});
  }
  json["handle"] = hold(Body{folder, character});
  return json;
}

Json Calls::retarget(const Json& request, studio::Packet& packet) {
  const Character& source = *held<Body>(request.at("source")).character;
  Body target = held<Body>(request.at("target"));
  const Preparation preparation{engine_named(request.value("engine", "none")),
                                request.value("addRoot", false)};
  if (preparation.engine != Engine::None || preparation.add_root) {
    target.character =
        std::make_shared<const Character>(prepare_character(*target.character, preparation));
  }
  const Settings settings = parse_settings(request.value("settings", Json::object()).dump(),
                                           default_settings(*target.character));
  const Clip& clip = chosen_clip(source, request.value("clip", Json()));
  std::vector<std::string> notes;
  std::optional<Clip> joined;
  if (request.contains("face")) {
    joined =
        with_take(source.rig, clip, *held<Folder>(request.at("folder")), request.at("face"), notes);
  }
  Retargeted made =
      understudy::retarget(source, joined ? *joined : clip, *target.character, settings);
  made.notes.insert(made.notes.begin(), notes.begin(), notes.end());

  Json json = packet.clip(made.clip);
  for (Json& track : json["tracks"])
    track["name"] = target.character->asset.skeleton.nodes[track["node"].get<int>()].name;
  json["name"] = made.clip.name;
  json["stepped"] = made.clip.stepped;
  json["speed"] = made.speed;
  json["loops"] = made.loops;
  json["notes"] = spelt(made.notes);
  json["handle"] = hold(Result{std::move(target), std::move(made.clip)});
  return json;
}

Json Calls::write(const Json& request, studio::Packet& packet) {
  const Body& target = held<Result>(request.at("results").at(0)).target;
  std::vector<Clip> clips;
  for (const Json& number : request.at("results")) {
    const Result& result = held<Result>(number);
    if (result.target.folder != target.folder ||
        result.target.character->prepared.engine != target.character->prepared.engine)
      throw Error(ErrorKind::Usage, "the clips of one file must be for one character and engine");
    clips.push_back(result.clip);
  }
  SaveOptions options{.meshes = request.value("meshes", true)};
  if (request.contains("keepClips")) options.keep_clips = request.at("keepClips").get<bool>();
  const Folder folder = new_folder();
  const fs::path path = below(*folder, text_at(request, "name"));
  const WriteReport report = save_character(path, *target.character, std::move(clips), options);
  return {{"bytes", packet.bytes(read_file(path))}, {"notes", spelt(report.warnings)}};
}

Json Calls::start_live(const Json& request) {
  const Character& source = *held<Body>(request.at("source")).character;
  const Character& target = *held<Body>(request.at("target")).character;
  const LiveRetargeter retargeter(source.rig, target.rig,
                                  parse_settings(request.value("settings", Json::object()).dump()),
                                  request.value("delay", 0));
  return hold(Player{retargeter, retargeter.make_state(), source.asset.skeleton.rest_pose(),
                     target.asset.skeleton.rest_pose()});
}

Json Calls::step(const Json& request, std::string_view pose, studio::Packet& packet) {
  auto& player = held<Player>(request.at("handle"));
  std::array<float, 10> numbers{};
  if (pose.size() != player.source.size() * sizeof(numbers)) {
    throw Error(ErrorKind::Usage, fmt::format("a pose needs 10 numbers for each of the {} nodes",
                                              player.source.size()));
  }
  for (Transform& node : player.source) {
    std::memcpy(numbers.data(), pose.data(), sizeof(numbers));
    pose.remove_prefix(sizeof(numbers));
    const auto& [x, y, z, i, j, k, w, wide, high, deep] = numbers;
    node = {{x, y, z}, glm::quat(w, i, j, k), {wide, high, deep}};
  }
  const Json& seconds = request.at("seconds");
  if (player.retargeter.step(player.state, seconds.is_number() ? seconds.get<float>() : NAN,
                             player.source, player.target) != LiveStatus::Done)
    throw Error(ErrorKind::Usage, "the pose must be finite, and the seconds from 0 up");
  return packet.pose(player.target);
}

std::string Calls::answer(std::string_view route, const Json& request, std::string_view bytes) {
  studio::Packet packet;
  if (route == "step") return packet.with(step(request, bytes, packet));
  if (route == "folder") return packet.with(hold(new_folder()));
  if (route == "open") return packet.with(open(request, packet));
  if (route == "retarget") return packet.with(retarget(request, packet));
  if (route == "write") return packet.with(write(request, packet));
  if (route == "live") return packet.with(start_live(request));
  if (route == "pose") {
    const Character& source = *held<Body>(request.at("handle")).character;
    const Clip& clip = chosen_clip(source, request.value("clip", Json()));
    const int frame = request.at("frame").get<int>();
    if (frame < 0 || frame >= clip.frame_count)
      throw Error(ErrorKind::Usage, fmt::format("the clip has no frame {}", frame));
    return packet.with(packet.pose(clip.pose_at(source.asset.skeleton, frame)));
  }
  if (route == "file") {
    write_file(below(*held<Folder>(request.at("folder")), text_at(request, "name")), bytes);
  } else if (route == "reset") {
    held<Player>(request.at("handle")).state.reset();
  } else if (route == "close") {
    held_.erase(request.at("handle").get<int>());
  } else {
    throw Error(ErrorKind::Usage, fmt::format("there is no call '{}'", route));
  }
  return packet.with(nullptr);
}

}  // namespace understudy::js
