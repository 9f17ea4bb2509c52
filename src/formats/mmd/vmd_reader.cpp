// Plays the keys of a VMD file on a model, and records what every bone does.
#include <algorithm>

#include "base/fail.h"
#include "formats/io/encodings.h"
#include "formats/io/files.h"
#include "formats/mmd/pmx.h"
#include "formats/mmd/vmd.h"

namespace understudy::mmd {
namespace {

/// Takes the keys of `name` out of `tracks`, so that of two namesakes the first gets them.
template <typename Key>
std::vector<Key> claim(std::map<std::string, std::vector<Key>>& tracks, std::string_view name,
                       std::size_t width) {
  const std::optional<std::string> stored = stored_name(name, width);
  if (!stored) return {};
  auto found = tracks.extract(*stored);
  // Some writers cut a long name at a whole character, or leave room for a terminator.
  if (!found && stored->size() == width) found = tracks.extract(stored->substr(0, width - 1));
  return found ? std::move(found.mapped()) : std::vector<Key>();
}

std::vector<Track> play_bones(Vmd& vmd, const Model& model) {
  std::vector<std::vector<BoneKey>> keys;
  std::vector<std::vector<ValueKey>> switches;
  for (const Bone& bone : model.bones) {
    keys.push_back(claim(vmd.bones, bone.name, kKeyNameBytes));
    switches.push_back(claim(vmd.ik_switches, bone.name, kIkNameBytes));
  }
  const auto keyed = std::ranges::count_if(keys, [](const auto& own) { return own.size() > 1; });
  limits::kSamples.check(keyed * vmd.frame_count);

  Poser poser(model);
  TrackRecorder recorder(model, vmd.frame_count);
  for (int frame = 0; frame < vmd.frame_count; ++frame) {
    for (int bone = 0; bone < model.size(); ++bone) {
      poser.motions[bone] = keys[bone].empty() ? BoneMotion() : motion_at(keys[bone], frame);
      if (!switches[bone].empty()) poser.switch_ik(bone, is_on_at(switches[bone], frame));
    }
    poser.solve();
    recorder.add(poser.motions);
  }
  return std::move(recorder).finish();
}

/// A morph that the model lacks keeps its curve, since the character may have it.
std::vector<Curve> play_morphs(Vmd& vmd, const std::vector<std::string>& shapes) {
  std::erase_if(vmd.morphs, [](const auto& morph) {
    return std::ranges::all_of(morph.second, [](const ValueKey& key) { return key.value == 0.0F; });
  });
  limits::kSamples.check(vmd.morphs.size() * vmd.frame_count);
  std::vector<Curve> curves;
  const auto add = [&](const std::string& name, const std::vector<ValueKey>& keys) {
    if (keys.empty()) return;
    Curve& curve = curves.emplace_back(Curve{name, std::vector<float>(vmd.frame_count)});
    for (int frame = 0; frame < vmd.frame_count; ++frame) {
      curve.values[frame] = weight_at(keys, frame);
    }
  };
  for (const std::string& shape : shapes) add(shape, claim(vmd.morphs, shape, kKeyNameBytes));
  for (const auto& [name, keys] : vmd.morphs) add(decode(name, kShiftJis), keys);
  return curves;
}

std::vector<std::string> names_of_moving(const std::map<std::string, std::vector<BoneKey>>& bones) {
  const auto moves = [](const BoneKey& key) {
    return glm::length(key.motion.move) > 1e-4F || differ(key.motion.turn, kIdentity, 1e-3F);
  };
  std::vector<std::string> names;
  for (const auto& [name, keys] : bones) {
    if (std::ranges::any_of(keys, moves)) names.push_back(decode(name, kShiftJis));
  }
  return names;
}

Asset read_model(const ReadOptions& options) {
  const std::filesystem::path& file = options.skeleton_file;
  if (file.empty()) return make_character({.model = standard_model(BoneSet::SemiStandard)}, {}, {});
  const std::string bytes = read_file(file);
  return naming_file(path_to_utf8(file), [&] {
    if (!bytes.starts_with(kPmxMark)) {
      fail(ErrorKind::Usage, "is not a PMX model, which is what a VMD file is played on");
    }
    return make_character(parse_pmx(bytes), file, options);
  });
}

}  // namespace

Asset read_vmd(std::string_view bytes, const std::filesystem::path& path,
               const ReadOptions& options) {
  Vmd vmd = parse_vmd(bytes);
  const bool has_keys = !vmd.bones.empty() || !vmd.morphs.empty();
  if (!has_keys && vmd.has_stage_keys) {
    fail(ErrorKind::Unusable,
         "this moves a camera or a light and no model; use the model's motion");
  }
  Asset asset = read_model(options);
  asset.file.path = path;
  asset.file.format = Format::Vmd;
  asset.file.version = vmd.version;
  asset.warnings.insert(asset.warnings.end(), vmd.warnings.begin(), vmd.warnings.end());
  const std::string name = to_utf8(path_to_utf8(path.stem()));
  asset.takes.push_back({name, has_keys});
  if (!has_keys || !options.clips) return asset;

  asset.clips.push_back({name, kVmdRate, vmd.frame_count, play_bones(vmd, model_of(asset)),
                         play_morphs(vmd, asset.blend_shapes)});
  if (const auto lacking = names_of_moving(vmd.bones); !lacking.empty()) {
    asset.warnings.push_back(
        options.skeleton_file.empty()
            ? fmt::format(
                  "the standard skeleton lacks {}, whose keys are left out; `skeleton_file` "
                  "names the PMX model that the motion was made for",
                  list_some(lacking))
            : fmt::format("{} lacks {}, whose keys are left out",
                          path_to_utf8(options.skeleton_file.filename()), list_some(lacking)));
  }
  return asset;
}

}  // namespace understudy::mmd
