#include "workflow/engines/engines.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "math/math.h"
#include "rig/rig_data.h"
#include "workflow/engines/godot.h"
#include "workflow/outputs.h"

namespace understudy {
namespace {

constexpr FrameRate kImportRate{30, 1};  ///< The default of Unreal's importer.

void note_unreal_roots(const Skeleton& skeleton, std::vector<std::string>& notes) {
  std::set<int> tops;
  for (int node = 0; node < skeleton.size(); ++node) {
    if (skeleton.nodes[node].is_joint) tops.insert(top_node_of(skeleton, node));
  }
  if (tops.size() < 2) return;
  std::vector<std::string> names;
  names.reserve(tops.size());
  for (const int top : tops) names.push_back(skeleton.nodes[top].name);
  notes.push_back(fmt::format("Unreal takes only one of the top joints ({}); `add_root` joins them",
                              list_some(names)));
}

void note_godot_hints(const Skeleton& skeleton, std::vector<std::string>& notes) {
  std::vector<std::string> names;
  for (const Node& node : skeleton.nodes) {
    if (godot::changes_node(node.name)) names.push_back(node.name);
  }
  if (names.empty()) return;
  notes.push_back(
      fmt::format("Godot may take the ends of these names as import hints: {}", list_some(names)));
}

void note_web_namesakes(const Skeleton& skeleton, std::vector<std::string>& notes) {
  std::map<std::string, int> uses;
  std::vector<std::string> names;
  for (const Node& node : skeleton.nodes) {
    std::string plain = node.name;
    std::erase_if(plain,
                  [](char c) { return std::string_view("[].:/").find(c) != std::string::npos; });
    std::ranges::replace(plain, ' ', '_');
    if (!plain.empty() && ++uses[plain] > 1) names.push_back(node.name);
  }
  if (names.empty()) return;
  notes.push_back(fmt::format(
      "three.js drops dots and colons from names, and numbers those that are then alike: {}",
      list_some(names)));
}

/// Importers drop or refuse an animation that has no length.
void hold_for_a_frame(Clip& pose) {
  const auto repeat = [](auto& values) {
    if (!values.empty()) values.push_back(values.back());
  };
  for (Track& track : pose.tracks) {
    repeat(track.translations);
    repeat(track.rotations);
    repeat(track.scales);
    track.keys.clear();
  }
  for (Curve& curve : pose.curves) repeat(curve.values);
  pose.frame_count = 2;
}

/// Unreal needs the root's track, and an unkeyed joint keeps its pose from the clip before.
void key_body(const Rig& rig, Clip& clip) {
  const auto key = [&](int node, bool with_translation) {
    if (node == kNoNode) return;
    const Transform& rest = rig.skeleton().nodes[node].rest;
    Track& track = clip.tracks[node];
    if (track.rotations.empty()) track.rotations.assign(clip.frame_count, rest.rotation);
    if (with_translation && track.translations.empty()) {
      track.translations.assign(clip.frame_count, rest.translation);
    }
  };
  for (const SlotMatch& slot : std::span(rig.mapping().slots).first(kSlotCount))
    key(slot.node, false);
  key(rig.mapping().node(Slot::Hips), true);
  key(rig.mapping().root, true);
}

/// Whether the hips get further from their start than a step.
bool leaves_its_place(const RigData& rig, const Clip& clip) {
  const auto hips_at = [&](int frame) {
    return horizontal(rig.model_pose(clip, frame)[rig.mapping.node(Slot::Hips)].translation);
  };
  const glm::vec3 start = hips_at(0);
  const int step = std::max(1, clip.frame_count / 32);
  for (int frame = clip.frame_count - 1; frame > 0; frame -= step) {
    if (glm::distance(hips_at(frame), start) > 0.75F * rig.size) return true;
  }
  return false;
}

void fit_to_unreal(const Rig& rig, Retargeted& result) {
  const Clip& clip = result.clip;
  if (rig.mapping().root == kNoNode && leaves_its_place(RigData::of(rig), clip)) {
    result.notes.emplace_back(
        "it travels, but the character has no root joint for Unreal's root motion; use `add_root`");
  }
  const double frames = clip.seconds() * kImportRate.per_second();
  if (std::abs(frames - std::round(frames)) > 1e-4) {
    result.notes.push_back(fmt::format(
        "it ends between two frames of Unreal's default 30 fps; import it at {:.5g} fps",
        clip.rate.per_second()));
  }
}

void fit_to_godot(const Settings& settings, Retargeted& result, bool is_pose) {
  Clip& clip = result.clip;
  // Many a punch or jump ends as it starts, so a closed seam alone does not earn the hint.
  if (!godot::loops(clip.name)) {
    if (result.loops && settings.loop != LoopMode::Keep) clip.name += "-loop";
  } else if (!result.loops && !is_pose) {
    result.notes.emplace_back(
        "its name makes Godot loop it, but it does not end as it starts; use `loop=close` or "
        "`rename`");
  }
}

}  // namespace

Engine engine_named(const std::string& word) {
  const std::vector<std::string> words(kWords<Engine>.begin(), kWords<Engine>.end());
  const auto found = find_named(words, word);
  if (found == words.end())
    fail(ErrorKind::Usage, "there is no engine '{}'; {}", word, suggest(word, words));
  return static_cast<Engine>(found - words.begin());
}

void apply_engine_defaults(Engine engine, Settings& settings) {
  if (engine != Engine::Unreal) return;
  settings.fps = static_cast<float>(kImportRate.per_second());
  settings.root.motion = RootMotion::Extract;
}

std::vector<std::string> extensions_for(Engine engine) {
  switch (engine) {
    case Engine::Unity:
      return {".fbx"};
    case Engine::Unreal:
      return {".fbx", ".glb", ".gltf"};
    case Engine::Godot:
    case Engine::Blender:
      return {".glb", ".gltf", ".fbx"};
    case Engine::Web:
      return {".glb", ".gltf", ".vrm"};
    default:
      return written_extensions();
  }
}

std::string engine_extension(Engine engine, Format character) {
  if (engine != Engine::None && (engine != Engine::Web || character != Format::Vrm))
    return extensions_for(engine).front();
  if (character == Format::Pmx) return ".vmd";
  for (const FileType& type : file_types()) {
    if (type.format == character && type.capacity != Capacity::Nothing)
      return std::string(type.extension);
  }
  return ".glb";
}

void check_extension(Engine engine, const std::string& extension) {
  const std::vector<std::string> known = extensions_for(engine);
  if (std::ranges::count(known, extension) > 0) return;
  fail(ErrorKind::Usage, "'{}' files cannot be written{}; use {}", extension,
       engine == Engine::None ? "" : fmt::format(" for `engine={}`", word_for(engine)),
       list_some(known, known.size()));
}

bool splits_character(Engine engine) { return engine == Engine::Unreal || engine == Engine::Unity; }

std::string character_file_name(Engine engine, const std::string& character) {
  return engine == Engine::Unreal ? "SK_" + character : character;
}

std::string clip_file_name(Engine engine, const std::string& character, const std::string& clip) {
  return engine == Engine::Unity ? character + "@" + clip : clip;
}

std::string engine_name(Engine engine, std::string name) {
  // Blender cuts names at 63 bytes; this leaves room for a number.
  constexpr std::size_t kBlenderBytes = 59;
  if (engine == Engine::Blender) return std::string(first_bytes(name, kBlenderBytes));
  std::string_view barred;
  if (engine == Engine::Unreal) barred = "\"' ,/\\.:|&!~@#(){}[]=;^%$`*?<>";
  if (engine == Engine::Unity) barred = "@";
  if (engine == Engine::Godot) barred = "/:,[";
  std::ranges::replace_if(name, [&](char c) { return barred.find(c) != std::string::npos; }, '_');
  return name;
}

std::vector<std::string> engine_notes(Engine engine, const Rig& character) {
  std::vector<std::string> notes;
  if (engine == Engine::Unreal) note_unreal_roots(character.skeleton(), notes);
  if (engine == Engine::Godot) note_godot_hints(character.skeleton(), notes);
  if (engine == Engine::Web) note_web_namesakes(character.skeleton(), notes);
  return notes;
}

Settings fitted_settings(Engine engine, const Rig& character, Settings settings) {
  // Clips that travel get a note that names `add_root`; the others lose nothing.
  if (engine == Engine::Unreal && character.mapping().root == kNoNode &&
      settings.root.motion == RootMotion::Extract) {
    settings.root.motion = RootMotion::Keep;
  }
  return settings;
}

void fit_to_engine(Engine engine, const Rig& character, const Settings& settings,
                   Retargeted& result) {
  if (engine == Engine::None) return;
  const bool is_pose = result.clip.frame_count == 1;
  if (is_pose) hold_for_a_frame(result.clip);
  key_body(character, result.clip);
  if (engine == Engine::Unreal) fit_to_unreal(character, result);
  if (engine == Engine::Godot) fit_to_godot(settings, result, is_pose);
}

int first_bone_in_unreal(const Asset& character, int joint, const std::string& extension) {
  const std::vector<Node>& nodes = character.skeleton.nodes;
  const int top = top_node_of(character.skeleton, joint);
  const bool is_blenders = character.file.format == Format::Fbx && extension == ".fbx" &&
                           character.file.creator.starts_with("Blender");
  if (!is_blenders || nodes[top].is_joint || lower_case(nodes[top].name) != "armature") return top;
  while (joint != top && nodes[joint].parent != top) joint = nodes[joint].parent;
  return joint;
}

}  // namespace understudy
