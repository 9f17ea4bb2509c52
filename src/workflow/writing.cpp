#include "workflow/writing.h"

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "base/slots.h"
#include "base/text.h"
#include "formats/json/json.h"
#include "formats/mmd/mmd.h"
#include "retarget/face/clip_face.h"
#include "rig/rig_data.h"
#include "understudy/retargeter.h"
#include "workflow/engines/godot.h"
#include "workflow/engines/read_back.h"
#include "workflow/outputs.h"
#include "workflow/overwriting.h"

namespace understudy {
namespace {

/// What VRM Animation is written from, with the faces as VRM's expressions. Unless the file has a
/// humanoid table, it is the mapped joints alone, each at the top, with the rig's T-pose as their
/// rest.
Asset as_humanoid(const Character& character, std::span<const Clip> clips) {
  const RigData& rig = RigData::of(character.rig);
  if (const Asset& own = character.asset; !own.stated_slots.empty()) {
    Asset humanoid{.skeleton = own.skeleton,
                   .clips = {clips.begin(), clips.end()},
                   .stated_slots = own.stated_slots};
    for (Clip& clip : humanoid.clips) clip.curves = vrm_expressions(rig, clip);
    return humanoid;
  }
  Asset humanoid;
  std::vector<int> sources;
  for (int index = 0; index < kSlotCount; ++index) {
    const int node = rig.mapping.node(slot_at(index));
    if (node == kNoNode) continue;
    humanoid.stated_slots[slot_at(index)] = humanoid.skeleton.size();
    humanoid.skeleton.nodes.push_back(
        {.rest = {rig.aligned[node].translation * rig.true_scale, rig.aligned[node].rotation}});
    sources.push_back(node);
  }
  for (const Clip& clip : clips) {
    Clip& flat = humanoid.clips.emplace_back(Clip{clip.name, clip.rate, clip.frame_count,
                                                  std::vector<Track>(sources.size()),
                                                  vrm_expressions(rig, clip), clip.provenance});
    if (!flat.curves.empty() && is_face_take(rig, clip) && with_head_curves(rig, clip, {}).empty())
      continue;
    for (int frame = 0; frame < clip.frame_count; ++frame) {
      const Pose world = rig.model_pose(clip, frame);
      for (std::size_t at = 0; at < sources.size(); ++at) {
        flat.tracks[at].translations.push_back(world[sources[at]].translation * rig.true_scale);
        flat.tracks[at].rotations.push_back(world[sources[at]].rotation);
      }
    }
  }
  return humanoid;
}

/// A VMD file keys MMD's bones, so the clips of any other character are retargeted to those.
WriteReport write_on_mmd_bones(const std::filesystem::path& path, const Character& character,
                               std::span<const Clip> clips) {
  const Asset model = mmd::common_character();
  const Retargeter retargeter(character.rig, Rig(model));
  std::vector<Clip> moved;
  for (const Clip& clip : clips) {
    Retargeted result = retargeter.retarget(clip);
    // The model that plays it may have more morphs than the standard ones.
    for (const Curve& curve : clip.curves) {
      if (std::ranges::count(result.unplaced_curves, curve.name) > 0)
        result.clip.curves.push_back(curve);
    }
    moved.push_back(std::move(result.clip));
  }
  WriteReport report = write_asset(path, model, moved);
  report.clips_left_out = static_cast<int>(character.asset.clips.size());
  report.warnings.emplace_back(
      "the motion was put on a standard MMD skeleton; to fit a model, retarget to its PMX file");
  return report;
}

std::vector<Clip> clips_to_convert(const Asset& asset, const std::string& wanted) {
  std::vector<Clip> chosen;
  std::vector<std::string> names;
  const bool is_exact = std::ranges::count(asset.clips, wanted, &Clip::name) > 0;
  const auto is_wanted = [&](const std::string& name) {
    return is_exact ? name == wanted : lower_case(name) == lower_case(wanted);
  };
  for (const Clip& clip : asset.clips) {
    names.push_back(clip_name(asset, clip));
    if (!wanted.empty() && !is_wanted(clip.name) && !is_wanted(names.back())) continue;
    chosen.emplace_back(clip).name = names.back();
  }
  if (chosen.empty() && !wanted.empty()) {
    fail(ErrorKind::Usage, "there is no clip '{}'; {}", wanted, suggest(wanted, names));
  }
  return chosen;
}

/// Whether the output is the asset's own document, in which its clips can stay key for key.
bool keeps_document(const Asset& asset, const std::filesystem::path& output) {
  const FileType* type = type_of_extension(extension_of(output));
  const FileType* own = type_of_extension(engine_extension(Engine::None, asset.file.format));
  return type != nullptr && type->capacity == Capacity::Character &&
         own->format == asset.file.format && &codec_of(*type) == &codec_of(*own);
}

/// As write_asset, with the help of the rig where the format needs it.
WriteReport write_character(const std::filesystem::path& path, const Character& character,
                            std::span<const Clip> clips, const WriteOptions& options) {
  if (has_extension(path, ".vmd") && !mmd::is_model(character.asset)) {
    return write_on_mmd_bones(path, character, clips);
  }
  if (!has_extension(path, ".vrma")) return write_asset(path, character.asset, clips, options);
  Asset humanoid = as_humanoid(
      character, options.keep_clips ? std::span(character.asset.clips) : std::span<const Clip>());
  humanoid.takes = character.asset.takes;
  return write_asset(path, humanoid, as_humanoid(character, clips).clips, options);
}

}  // namespace

void check_is_skinned(const Asset& character, const std::string& extension) {
  if (capacity_of(extension) != Capacity::Character) return;
  const auto refuse = [&](const Mesh& mesh) {
    fail(ErrorKind::Unusable,
         "{}: its mesh '{}' has no weights, so it would stay behind; bind it to the skeleton and "
         "export "
         "it again, or write the clips alone with `meshes=false`",
         path_to_utf8(character.file.path), mesh.name);
  };
  for (const Mesh& mesh : character.meshes) {
    if (mesh.influences.empty() && !mesh.triangles.empty() && !character.skins[mesh.skin].rigid)
      refuse(mesh);
  }
  if (!character.meshes.empty() || !character.document) return;
  // Meshes that follow no joint are read only with the appearance.
  for (const Mesh& mesh : character.document->with_appearance().meshes) refuse(mesh);
}

Delivery deliver(const std::filesystem::path& path, const Character& character,
                 std::vector<Clip> clips, WriteOptions options) {
  const Engine engine = character.prepared.engine;
  options.unscaled_armature = engine == Engine::Blender;
  if (engine == Engine::Godot) {
    godot::keep_names_apart(clips,
                            options.keep_clips ? character.asset.takes : std::vector<Take>());
  }
  Delivery delivery{write_character(path, character, clips, options)};
  if (engine == Engine::None) return delivery;
  for (Clip& clip : clips) clip = with_driven_bones(character.asset, std::move(clip));
  for (const std::string& fault : read_back(path, character.rig, std::move(clips))) {
    delivery.faults.push_back(fmt::format(
        "{}: was written, but does not read back as it should: {}", path_to_utf8(path), fault));
  }
  return delivery;
}

void add_import_settings(Engine engine, const std::filesystem::path& file, FrameRate rate,
                         Delivery& delivery) {
  if (engine != Engine::Godot) return;
  std::string advice = godot::write_import_settings(file, rate);
  if (!advice.empty()) delivery.report.warnings.push_back(std::move(advice));
}

Delivery deliver_together(const std::filesystem::path& path, const Character& character,
                          std::vector<Clip> clips, const SaveOptions& options) {
  key_alike(clips, character.asset.skeleton);
  const auto fastest =
      std::ranges::max_element(clips, {}, [](const Clip& clip) { return clip.rate.per_second(); });
  const FrameRate rate = clips.empty() ? FrameRate() : fastest->rate;
  const bool has_room = capacity_of(extension_of(path)) == Capacity::Character;
  Delivery delivery = deliver(path, character, std::move(clips),
                              {options.keep_clips.value_or(has_room), options.meshes});
  add_import_settings(character.prepared.engine, path, rate, delivery);
  return delivery;
}

WriteReport save_character(const std::filesystem::path& path, const Character& character,
                           std::vector<Clip> clips, const SaveOptions& options) {
  const auto& [engine, add_root, extension] = character.prepared;
  if (engine != Engine::None && !has_extension(path, extension)) {
    fail(ErrorKind::Usage,
         "{}: the character was prepared for a {} file; prepare it for this extension",
         path_to_utf8(path), extension);
  }
  InputGuard inputs(options.inputs);
  inputs.add(character.asset);
  inputs.refuse(path);
  if (!options.force) check_replaceable(path);
  if (options.meshes) check_is_skinned(character.asset, extension_of(path));
  UniqueNames names;
  for (Clip& clip : clips) {
    check_clip(clip, character.asset.skeleton);
    clip.name = names.take(clip.name);
  }
  Delivery delivery = deliver_together(path, character, std::move(clips), options);
  if (!delivery.faults.empty()) throw Error(ErrorKind::Malformed, delivery.faults.front());
  return std::move(delivery.report);
}

void save_rig_file(const std::filesystem::path& path, const Character& character,
                   const RigChoice& choice, bool force) {
  InputGuard inputs(std::array{choice.rig_file, choice.pose_file, choice.skeleton_file});
  inputs.add(character.asset);
  inputs.refuse(path);
  const std::string text = rig_file_text(character.rig.to_spec(), path);
  if (!force) check_unedited(path, kRigFormat, text);
  write_file(path, with_checksum(text));
}

ConversionReport convert(const Conversion& conversion) {
  if (names_folder(conversion.output)) {
    fail(ErrorKind::Usage, "{}: name a file, whose extension picks the format, such as hero.glb",
         path_to_utf8(conversion.output));
  }
  InputGuard(std::array{conversion.input, conversion.rig.skeleton_file}).refuse(conversion.output);
  if (!conversion.force) check_replaceable(conversion.output);
  const Asset asset = read_asset(conversion.input, {.meshes = false,
                                                    .outside_files = conversion.rig.outside_files,
                                                    .skeleton_file = conversion.rig.skeleton_file,
                                                    .up = conversion.rig.up});
  if (asset.skeleton.nodes.empty()) {
    fail(ErrorKind::Unusable, "{}: has no skeleton; rig the model, or export it with its armature",
         path_to_utf8(conversion.input));
  }
  const std::vector<Clip> clips = clips_to_convert(asset, conversion.clip);
  const bool is_vmd = has_extension(conversion.output, ".vmd");
  const FileType* type = type_of_extension(extension_of(conversion.output));
  if (clips.size() > 1 && type != nullptr && type->capacity == Capacity::OneClip) {
    fail(ErrorKind::Usage, "a {} file holds one clip, and there are {}; choose one with `clip`",
         type->name, clips.size());
  }
  const WriteOptions options{
      .keep_clips = conversion.clip.empty() && keeps_document(asset, conversion.output),
      .meshes = conversion.meshes};
  const auto added = options.keep_clips ? std::span<const Clip>() : std::span(clips);
  const WriteReport written =
      has_extension(conversion.output, ".vrma") || (is_vmd && !mmd::is_model(asset))
          ? write_character(conversion.output, {asset, describe_rig(asset, conversion.rig)}, added,
                            options)
          : write_asset(conversion.output, asset, added, options);
  ConversionReport report{static_cast<int>(clips.size()), asset.warnings};
  std::ranges::copy(written.warnings, std::back_inserter(report.notes));
  return report;
}

}  // namespace understudy
