// From a parsed model to an asset, with its textures.
#include <algorithm>
#include <map>
#include <set>

#include "formats/common/images.h"
#include "formats/common/losses.h"
#include "formats/common/side_files.h"
#include "formats/io/files.h"
#include "formats/mmd/mmd.h"
#include "formats/mmd/pmx.h"
#include "formats/mmd/vmd.h"

namespace understudy::mmd {
namespace {
namespace fs = std::filesystem;

struct ColourMap {
  std::shared_ptr<const Image> image;
  bool has_alpha = false;
};

ColourMap load_map(const MmdDocument& model, const std::string& name, Losses& losses) {
  const fs::path file = find_texture(model.path, name, model.outside_files).found;
  if (file.empty()) {
    losses.add(kMissingTextures, name);
    return {};
  }
  const auto image = portable_image(name, read_file(file));
  if (!image) losses.add(kUnreadableTextures, name);
  return {image, image && with_opacity(image, *image)};
}

/// MMD blends by the alpha of every texture, whatever the material says.
void add_textures(Asset& asset, const MmdDocument& model) {
  const Pmx& pmx = model.pmx;
  Losses losses;
  std::map<std::string, ColourMap> maps;
  for (std::size_t surface = 0; surface < pmx.textures.size(); ++surface) {
    const std::string& name = pmx.textures[surface];
    if (name.empty()) continue;
    const auto [map, is_new] = maps.try_emplace(name);
    if (is_new) map->second = load_map(model, name, losses);
    Material& material = asset.meshes[0].surfaces[surface].material;
    material.colour_map.image = map->second.image;
    if (map->second.has_alpha) material.alpha = AlphaMode::Blend;
  }
  losses.report(asset.warnings);
}

}  // namespace

Asset MmdDocument::read(const ReadOptions& options) const {
  Asset asset{.file = {.path = path,
                       .format = Format::Pmx,
                       .version = pmx.version,
                       .metres_per_unit = kMetresPerUnit},
              .skeleton = pmx.model.skeleton(),
              .warnings = pmx.warnings};
  if (pmx.mesh.triangles.empty() || pmx.model.bones.empty()) return asset;
  Skin& skin = asset.skins.emplace_back();
  for (int bone = 0; bone < pmx.model.size(); ++bone) {
    skin.joints.push_back(bone);
    skin.bind.push_back(to_matrix({.translation = pmx.model.bones[bone].position}));
  }
  std::set<std::string_view> seen;
  for (const Morph& morph : pmx.mesh.morphs) {
    if (seen.insert(morph.name).second) asset.blend_shapes.push_back(morph.name);
  }
  if (!options.meshes) return asset;
  Mesh& mesh = asset.meshes.emplace_back(pmx.mesh);
  if (options.appearance) {
    asset.warnings.insert(asset.warnings.end(), pmx.losses.begin(), pmx.losses.end());
    add_textures(asset, *this);
  } else {
    mesh.uvs.clear();
    mesh.morphs.clear();
  }
  return asset;
}

Asset make_character(Pmx pmx, const fs::path& path, const ReadOptions& options) {
  const auto document =
      std::make_shared<const MmdDocument>(std::move(pmx), path, options.outside_files);
  Asset asset = document->read(options);
  asset.document = document;
  return asset;
}

Asset common_character() {
  Asset asset = make_character({.model = standard_model(BoneSet::Common)}, {}, {});
  asset.blend_shapes = {"まばたき", "笑い",   "ウィンク", "ウィンク右", "ウィンク２", "ｳｨﾝｸ２右",
                        "びっくり", "じと目", "あ",       "い",         "う",         "え",
                        "お",       "にやり", "∧",        "真面目",     "困る",       "にこり",
                        "怒り",     "上",     "下"};
  return asset;
}

bool is_model(const Asset& asset) {
  const auto* const document = dynamic_cast<const MmdDocument*>(asset.document.get());
  return document != nullptr && document->pmx.model.size() == asset.skeleton.size();
}

const Model& model_of(const Asset& character) {
  return dynamic_cast<const MmdDocument&>(*character.document).pmx.model;
}

std::vector<SideFile> MmdDocument::side_files() const {
  std::vector<SideFile> files;
  for (const std::string& name : pmx.textures) {
    if (name.empty()) continue;
    files.push_back(find_texture(path, name, outside_files));
  }
  return files;
}

bool recognises(std::string_view bytes) {
  return bytes.starts_with(kPmxMark) || bytes.starts_with(kVmdMark);
}

bool recognises_vmd(std::string_view bytes) { return bytes.starts_with(kVmdMark); }

// NOLINTNEXTLINE(performance-unnecessary-value-param): all readers have one signature.
Asset read(std::string bytes, const fs::path& path, const ReadOptions& options) {
  if (recognises_vmd(bytes)) return read_vmd(bytes, path, options);
  return make_character(parse_pmx(bytes), path, options);
}

}  // namespace understudy::mmd
