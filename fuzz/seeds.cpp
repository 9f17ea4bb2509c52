#include "fuzz/seeds.h"

#include <fmt/format.h>

#include <array>

#include "formats/fbx/encoding.h"
#include "formats/io/files.h"
#include "formats/io/png.h"
#include "math/math.h"
#include "rig/humanoid.h"
#include "samples/files.h"
#include "understudy/contacts.h"
#include "understudy/rig.h"
#include "understudy/settings.h"
#include "understudy/stream.h"

namespace understudy::fuzz {
namespace fs = std::filesystem;
namespace {

/// Three joints and a textured triangle with a blend shape.
Asset tiny_character() {
  Asset asset;
  asset.skeleton.nodes = {
      {.name = "Hips", .rest = {.translation = {0.0F, 1.0F, 0.0F}}},
      {.name = "Leg", .parent = 0, .rest = {.translation = {0.1F, -0.9F, 0.0F}}},
      {.name = "Head", .parent = 0, .rest = {.translation = {0.0F, 0.7F, 0.0F}}}};
  const Pose world = asset.skeleton.to_world(asset.skeleton.rest_pose());
  asset.skins = {{.joints = {0, 1}, .bind = {to_matrix(world[0]), to_matrix(world[1])}}};
  asset.blend_shapes = {"smile"};
  const std::array<std::uint8_t, 4> pixel{200, 100, 50, 255};
  const Material material{
      .name = "cloth",
      .colour_map = {std::make_shared<Image>(Image{"dot", encode_png(pixel.data(), 1, 1, 4)})}};
  asset.meshes = {{.name = "body",
                   .positions = {world[0].translation, world[1].translation, world[2].translation},
                   .normals = std::vector<glm::vec3>(3, {0.0F, 0.0F, 1.0F}),
                   .triangles = {{0, 1, 2}},
                   .surfaces = {{material, 0, 1}},
                   .influence_starts = {0, 1, 3, 4},
                   .influences = {{0, 1.0F}, {0, 0.25F}, {1, 0.75F}, {0, 1.0F}},
                   .uvs = {{{0.0F, 0.0F}, {1.0F, 0.0F}, {0.0F, 1.0F}}},
                   .colours = std::vector<glm::vec4>(3, glm::vec4(0.5F)),
                   .morphs = {{"smile", 0.0F, {2}, {{0.0F, 0.1F, 0.0F}}}}}};
  return asset;
}

Clip tiny_clip(const Skeleton& skeleton) {
  Clip clip{.name = "step",
            .frame_count = 3,
            .tracks = std::vector<Track>(skeleton.nodes.size()),
            .curves = {{"smile", {0.0F, 0.5F, 1.0F}}}};
  for (const float time : {0.0F, 0.1F, 0.3F}) {
    clip.tracks[0].translations.emplace_back(0.0F, 1.0F, time);
    clip.tracks[1].rotations.push_back(glm::angleAxis(time, glm::vec3(1.0F, 0.0F, 0.0F)));
  }
  return clip;
}

/// With the mesh and without, in each of the formats.
std::vector<std::string> saved_as(std::initializer_list<const char*> names,
                                  const fs::path& folder) {
  const Asset character = tiny_character();
  const Clip clip = tiny_clip(character.skeleton);
  std::vector<std::string> files;
  for (const char* name : names) {
    for (const bool meshes : {true, false}) {
      write_asset(folder / name, character, {&clip, 1}, {.meshes = meshes});
      files.push_back(read_file(folder / name));
    }
  }
  return files;
}

std::string value_text(const fbx::Value& value) {
  if (value.type == 'R') return "\"\"";
  if (!value.is_text()) {
    return value.is_real() ? fmt::format("{}", value.real) : fmt::format("{}", value.integer);
  }
  const std::size_t mark = value.bytes.find(std::string_view("\0\1", 2));
  if (mark == std::string_view::npos) return fmt::format("\"{}\"", value.bytes);
  return fmt::format("\"{}::{}\"", value.bytes.substr(mark + 2), value.bytes.substr(0, mark));
}

std::string records_text(const fbx::Record& parent) {
  std::string text;
  for (const fbx::Record& record : parent.children) {
    const bool is_array = !record.values.empty() && record.values[0].is_array();
    std::string values;
    const auto add = [&](const std::string& item) { values += values.empty() ? item : "," + item; };
    if (is_array) {
      for (const double number : fbx::ArrayDecoder().numbers<double>(record)) {
        add(fmt::format("{}", number));
      }
      values = fmt::format("*{} {{ a: {} }}", record.length(), values);
    } else {
      for (const fbx::Value& value : record.values) add(value_text(value));
    }
    text += fmt::format("{}: {}", record.name, values);
    text += record.has_block ? " {\n" + records_text(record) + "}\n" : "\n";
  }
  return text;
}

}  // namespace

std::vector<std::string> binary_fbx_seeds(const fs::path& folder) {
  return saved_as({"seed.fbx"}, folder);
}

std::vector<std::string> ascii_fbx_seeds(const fs::path& folder) {
  std::vector<std::string> files = binary_fbx_seeds(folder);
  for (std::string& file : files) file = records_text(fbx::parse_binary(file).root);
  return files;
}

std::vector<std::string> gltf_seeds(const fs::path& folder) {
  std::vector<std::string> files = saved_as({"seed.glb", "seed.gltf"}, folder);
  const std::vector<std::string> compressed = compressed_gltf_seeds();
  files.insert(files.begin() + 1, compressed.begin(), compressed.end());
  return files;
}

std::vector<std::string> bvh_seeds(const fs::path& folder) {
  return saved_as({"seed.bvh"}, folder);
}

std::vector<std::string> pmx_seeds(const fs::path& /*folder*/) {
  std::vector<std::string> files = samples::mmd_files();
  std::erase_if(files, [](const std::string& file) { return !file.starts_with("PMX"); });
  return files;
}

std::vector<std::string> vmd_seeds(const fs::path& /*folder*/) {
  std::vector<std::string> files = samples::mmd_files();
  std::erase_if(files, [](const std::string& file) { return file.starts_with("PMX"); });
  return files;
}

std::vector<std::string> acclaim_seeds(const fs::path& /*folder*/) {
  return samples::acclaim_files();
}

std::vector<std::string> numpy_seeds(const fs::path& /*folder*/) {
  std::vector<std::string> files = samples::numpy_files();
  files.push_back(samples::npy_file("(2, 72)", std::vector(144, 0.1F)) +
                  samples::npy_file("(2, 3)", {0, 0, 1, 1, 0, 1}));
  return files;
}

std::vector<std::string> vmc_seeds(const fs::path& /*folder*/) {
  std::vector<std::string> packets;
  const Asset body = humanoid_asset({});
  VmcSender(Rig(body), std::vector<std::string>{"Blink"})
      .send(1.0, body.skeleton.rest_pose(), std::array{0.5F},
            [&](std::string_view packet) { packets.emplace_back(packet); });
  return packets;
}

std::vector<std::string> capture_seeds(const fs::path& folder) {
  VmcStream stream(Rig(humanoid_asset({})), {.recording = folder / "seed.take"});
  for (const double seconds : {0.0, 0.02, 0.04}) {
    for (const std::string& packet : vmc_seeds(folder)) stream.receive(packet, seconds);
  }
  stream.wait(INFINITY);
  return {read_file(folder / "seed.take"),
          "Timecode,BlendShapeCount,JawOpen,HeadYaw\n10:00:00:58.2,61,0.1,0\n10:00:01:00.2,0\n10:"
          "00:01:02.2,61,0.5,0.1\n"};
}

std::vector<std::string> json_seeds(const fs::path& folder) {
  const RigSpec rig{
      .slots = {{Slot::Hips, "Hips"}, {Slot::Neck, ""}},
      .chains = {{.name = "tail", .joints = {"Tail1", "Tail2"}}},
      .root = "Root",
      .poses = {{"A",
                 {.origin = PoseOrigin::Take, .take = "step", .offsets = {{"Leg", {1, 2, 3}}}}}},
      .pose = "A",
      .up = Axis{},
      .metres_per_unit = 0.01,
      .face = {.expressions = {{"aa", {{"Key 1", 0.5F}}}}, .range = GazeRange()}};
  Settings settings;
  settings.trim = "0.5s:20";
  settings.chains.emplace_back();
  settings.props.emplace_back();
  settings.fixes = {{.joint = "leftHand", .frames = "2:9", .pin = PinMode::Point}};
  settings.rename = {{"old", "new"}};
  ContactSheet contacts;
  contacts["step"].contacts = {{"leftLeg", ContactPart::Heel, 2, 9, 0.25F}};
  return {rig_file_text(rig, folder / "seed.rig.json"), settings_text(settings),
          contacts_text(contacts)};
}

std::vector<std::string> project_seeds(const fs::path& /*folder*/) {
  return {R"({"format": "understudy-project", "version": 1,
"character": {"file": "a.glb", "digest": "00", "rig": {"slots": {"hips": "Hips"}}},
"partner": {"file": "a.glb"},
"sources": [{"file": "b.bvh", "actor": "1", "chains": []}, {"file": "moved/a.glb"}],
"settings": {"fixes": [{"joint": "hips", "move": [0, -0.1, 0], "frames": "2:9"}]},
"clips": [
 {"name": "a", "source": 1, "take": 1, "take_name": "t", "face": {"source": 2, "offset": 1},
  "contacts": {"fps": 30, "contacts": [{"limb": "leftLeg", "part": "heel", "first": 1, "last": 4}]}},
 {"name": "b", "source": 2, "export": true, "beside": "a", "settings": {"mirror": true}},
 {"name": "c", "parts": [{"clip": "a"}, {"clip": "b", "how": "upper-body", "blend": 0.2}]}],
"output": {"folder": "out", "one_file": "all", "engine": "godot", "format": ".glb", "meshes": false}})"};
}

}  // namespace understudy::fuzz
