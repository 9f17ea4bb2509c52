#include "workflow/writing.h"

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "base/slots.h"
#include "base/suggest.h"
#include "base/text.h"
#include "formats/io/files.h"
#include "formats/mmd/mmd.h"
#include "rig/rig_data.h"
#include "understudy/retargeter.h"
#include "workflow/outputs.h"
#include "workflow/overwriting.h"

namespace understudy {
namespace {

/// The mapped joints alone, each at the top, with the rig's T-pose as their rest.
Asset as_humanoid(const RigData& rig, std::span<const Clip> clips) {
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
                                                  std::vector<Track>(sources.size()), clip.curves,
                                                  clip.provenance});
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
WriteReport write_on_mmd_bones(const std::filesystem::path& path, const RiggedAsset& character,
                               std::span<const Clip> clips) {
  const Asset model = mmd::common_character();
  const Retargeter retargeter(character.rig, Rig(model));
  std::vector<Clip> moved;
  for (const Clip& clip : clips) {
    moved.push_back(retargeter.retarget(clip).clip);
    moved.back().curves = clip.curves;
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
    names.push_back(telling_name(clip.name, asset.file.path, asset.clips.size() == 1));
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
  if (asset.file.format == Format::Fbx) return has_extension(output, ".fbx");
  return (asset.file.format == Format::Gltf || asset.file.format == Format::Vrm) &&
         (has_extension(output, ".glb") || has_extension(output, ".gltf") ||
          has_extension(output, ".vrm"));
}

}  // namespace

WriteReport write_character(const std::filesystem::path& path, const RiggedAsset& character,
                            std::span<const Clip> clips, const WriteOptions& options) {
  if (has_extension(path, ".vmd") && !mmd::is_model(character.asset)) {
    return write_on_mmd_bones(path, character, clips);
  }
  if (!has_extension(path, ".vrma") || !character.asset.stated_slots.empty()) {
    return write_asset(path, character.asset, clips, options);
  }
  const RigData& rig = RigData::of(character.rig);
  Asset humanoid = as_humanoid(
      rig, options.keep_clips ? std::span(character.asset.clips) : std::span<const Clip>());
  humanoid.takes = character.asset.takes;
  return write_asset(path, humanoid, as_humanoid(rig, clips).clips, options);
}

ConversionReport convert(const Conversion& conversion) {
  if (names_folder(conversion.output)) {
    fail(ErrorKind::Usage, "{}: name a file, whose extension picks the format, such as hero.glb",
         path_to_utf8(conversion.output));
  }
  InputGuard(std::array{conversion.input, conversion.skeleton_file}).refuse(conversion.output);
  if (!conversion.force) check_replaceable(conversion.output);
  const Asset asset = read_asset(conversion.input, {.meshes = false,
                                                    .outside_files = conversion.outside_files,
                                                    .skeleton_file = conversion.skeleton_file,
                                                    .up = conversion.up});
  if (asset.skeleton.nodes.empty()) {
    fail(ErrorKind::Unusable, "{}: has no skeleton; rig the model, or export it with its armature",
         path_to_utf8(conversion.input));
  }
  const std::vector<Clip> clips = clips_to_convert(asset, conversion.clip);
  const bool is_vmd = has_extension(conversion.output, ".vmd");
  if (clips.size() > 1 && (is_vmd || has_extension(conversion.output, ".bvh"))) {
    fail(ErrorKind::Usage, "a {} file holds one clip, and there are {}; choose one with --clip",
         is_vmd ? "VMD" : "BVH", clips.size());
  }
  const WriteOptions options{
      .keep_clips = conversion.clip.empty() && keeps_document(asset, conversion.output),
      .meshes = conversion.meshes};
  const auto added = options.keep_clips ? std::span<const Clip>() : std::span(clips);
  const WriteReport written =
      has_extension(conversion.output, ".vrma") || (is_vmd && !mmd::is_model(asset))
          ? write_character(conversion.output, {asset, describe_rig(asset, {})}, added, options)
          : write_asset(conversion.output, asset, added, options);
  ConversionReport report{static_cast<int>(clips.size()), asset.warnings};
  std::ranges::copy(written.warnings, std::back_inserter(report.notes));
  return report;
}

}  // namespace understudy
