// Undoes compression and quantisation, which an importer refuses the whole file for if it lacks
// their extensions.
#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "formats/gltf/draco.h"
#include "formats/gltf/gltf.h"
#include "formats/gltf/write/draft.h"
#include "math/math.h"

namespace understudy::gltf {
namespace {

constexpr std::string_view kQuantisation = "KHR_mesh_quantization";

bool is_packing(std::string_view extension) {
  return extension == kQuantisation || extension == kDracoExtension ||
         std::ranges::count(kMeshoptExtensions, extension) > 0;
}

void erase_extension(Json& owner, std::string_view name) {
  if (!owner.contains("extensions")) return;
  owner["extensions"].erase(std::string(name));
  if (owner["extensions"].empty()) owner.erase("extensions");
}

void make_units(std::vector<float>& values, std::size_t width) {
  for (std::size_t at = 0; at < values.size(); at += width) {
    const glm::vec3 unit = unit_or(glm::make_vec3(&values[at]), kUp);
    std::copy_n(glm::value_ptr(unit), 3, &values[at]);
  }
}

class Unpacker {
 public:
  explicit Unpacker(const GltfDocument& document)
      : root_(document.root()), accessors_(document), draft_{.json = Json(*document.json)} {}

  Draft unpack() && {
    for (std::size_t mesh = 0; mesh < root_["meshes"].size(); ++mesh) {
      const Value primitives = root_["meshes"][mesh]["primitives"];
      for (std::size_t index = 0; index < primitives.size(); ++index) {
        unpack_primitive(primitives[index]);
        erase_extension(draft_.json["meshes"][mesh]["primitives"][index], kDracoExtension);
      }
    }
    copy_views();
    for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
      auto names = draft_.json.value(list, std::vector<std::string>());
      std::erase_if(names, is_packing);
      draft_.json[list] = names;
      if (names.empty()) draft_.json.erase(list);
    }
    draft_.json["buffers"] = Json::array({Json::object()});
    return std::move(draft_);
  }

 private:
  /// The accessor that was added last takes the place of the one that `reference` names.
  void replace(const Value& reference) {
    Json& accessors = draft_.json["accessors"];
    accessors[reference.whole()] = accessors.back();
    accessors.erase(accessors.size() - 1);
  }

  void put_floats(std::string_view name, const Value& reference, const std::vector<float>& values,
                  std::size_t width) {
    if (name.starts_with("JOINTS_")) {
      std::vector<std::uint16_t> joints(values.size());
      std::ranges::transform(values, joints.begin(), [](float joint) {
        return static_cast<std::uint16_t>(std::clamp(joint, 0.0F, 65535.0F));
      });
      draft_.add_accessor(bytes_of(joints), Component::Uint16, width, Use::Vertices);
    } else {
      draft_.add_bounded_accessor(values, width, Use::Vertices);
    }
    replace(reference);
  }

  /// `draco` is null for a primitive that is not compressed, and for a morph target.
  void unpack_attributes(const Value& attributes, const DracoMesh* draco, bool are_offsets) {
    for (const std::string_view name : attributes.keys()) {
      const Value reference = attributes[name];
      const Value accessor = reference.follow("accessors");
      const bool is_direction = name == "NORMAL" || name == "TANGENT";
      const bool is_quantised =
          (is_direction || name == "POSITION" || name.starts_with("TEXCOORD_")) &&
          accessor["componentType"].whole() != static_cast<std::size_t>(Component::Float);
      const bool is_compressed = draco != nullptr && draco->has(name);
      if ((!is_quantised && !is_compressed) || !done_.insert(reference.whole()).second) continue;
      const std::size_t width = width_of(accessor["type"].text());
      if (width == 0 || (is_direction && width < 3)) accessor.refuse("has the wrong type");
      std::vector<float> values =
          is_compressed ? draco->floats(name, width) : accessors_.floats(reference, width);
      if (is_direction && !are_offsets) make_units(values, width);
      put_floats(name, reference, values, width);
    }
  }

  void unpack_primitive(const Value& primitive) {
    std::optional<DracoMesh> draco;
    if (primitive["extensions"][kDracoExtension]) {
      draco.emplace(primitive, accessors_);
      if (primitive["indices"]) {
        draft_.add_accessor(bytes_of(draco->corners()), Component::Uint32, 1, Use::Indices);
        replace(primitive["indices"]);
      }
    }
    unpack_attributes(primitive["attributes"], draco ? &*draco : nullptr, false);
    for (const Value& target : primitive["targets"].items())
      unpack_attributes(target, nullptr, true);
  }

  /// A view that nothing uses any more becomes an empty one, so that no index shifts.
  void copy_views() {
    std::set<std::size_t> in_use;
    collect_indices(draft_.json, "bufferView", in_use);
    for (std::size_t index = 0; index < root_["bufferViews"].size(); ++index) {
      Json& view = draft_.json["bufferViews"][index];
      if (!in_use.contains(index)) {
        view = {{"buffer", 0}, {"byteLength", 4}};
        continue;
      }
      const std::string_view bytes = accessors_.view_bytes(index);
      view["buffer"] = 0;
      view["byteOffset"] = draft_.add_bytes(bytes);
      view["byteLength"] = bytes.size();
      for (const std::string_view name : kMeshoptExtensions) erase_extension(view, name);
    }
  }

  Value root_;
  Accessors accessors_;
  Draft draft_;
  std::set<std::size_t> done_;  ///< Accessors.
};

}  // namespace

std::shared_ptr<const Document> unpacked(const std::shared_ptr<const Document>& document) {
  const auto* const packed = dynamic_cast<const GltfDocument*>(document.get());
  const auto names_packing = [](const Value& name) { return is_packing(name.text()); };
  if (packed == nullptr ||
      std::ranges::none_of(packed->root()["extensionsUsed"].items(), names_packing)) {
    return document;
  }
  return naming_damage([&] {
    Draft draft = Unpacker(*packed).unpack();
    return open_document(gather([&](const Sink& sink) { draft.write_glb(sink); }), packed->path,
                         packed->outside_files);
  });
}

}  // namespace understudy::gltf
