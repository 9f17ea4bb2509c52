#include "formats/gltf/vrm_face.h"

#include <algorithm>

#include "formats/gltf/nodes.h"
#include "understudy/error.h"

namespace understudy::gltf {
namespace {

/// What differs between the two versions.
struct VrmKeys {
  std::array<std::string_view, 4> ranges;  ///< Inward, outward, up and down.
  std::string_view input;
  std::string_view output;
  std::string_view type;
  std::string_view by_shapes;
};

constexpr VrmKeys kVrm0{
    {"lookAtHorizontalInner", "lookAtHorizontalOuter", "lookAtVerticalUp", "lookAtVerticalDown"},
    "xRange",
    "yRange",
    "lookAtTypeName",
    "BlendShape"};
constexpr VrmKeys kVrm1{{"rangeMapHorizontalInner", "rangeMapHorizontalOuter", "rangeMapVerticalUp",
                         "rangeMapVerticalDown"},
                        "inputMaxValue",
                        "outputScale",
                        "type",
                        "expression"};

void read_look_at(const Value& look, const VrmKeys& keys, FaceSpec& face) {
  constexpr float kUsualInput = 90.0F;  // Degrees.
  constexpr float kUsualTurn = 10.0F;
  if (!look[keys.type]) return;
  const bool by_shapes = look[keys.type].text() == keys.by_shapes;
  const auto range_of = [&](std::string_view key, float usual) {
    const auto at = [&](int way) {
      return std::clamp(look[keys.ranges[way]][key].number_or(usual), 0.0F, 180.0F);
    };
    // One shape moves both eyes, and goes by the outer range.
    return GazeRange{at(by_shapes ? 1 : 0), at(1), at(2), at(3)};
  };
  face.sight = range_of(keys.input, kUsualInput);
  if (!by_shapes) {
    face.range = range_of(keys.output, kUsualTurn);
    return;
  }
  face.gaze = FaceDrive::Shapes;
  const GazeRange full = range_of(keys.output, 1.0F);
  for (const auto& [name, most] : {std::pair{"lookLeft", full.outward},
                                   {"lookRight", full.outward},
                                   {"lookUp", full.up},
                                   {"lookDown", full.down}}) {
    const auto found = face.expressions.find(name);
    if (found == face.expressions.end()) continue;
    for (ShapeWeight& bind : found->second) bind.weight *= std::min(most, 1.0F);
  }
}

class BindReader {
 public:
  BindReader(const Value& root, FaceSpec& face) : root_(root), face_(face) {}

  void read_vrm0(const Value& group) {
    constexpr float kPercent = 0.01F;
    std::string name(group["presetName"].text());
    if (name.empty() || name == "unknown") name = group["name"].text();
    if (name.starts_with("look") && name.size() > 4 && name[4] >= 'a') name[4] -= 'a' - 'A';
    for (const Value& bind : group["binds"].items())
      add(name, bind["mesh"], bind["index"], kPercent * bind["weight"].number_or(100.0F));
    if (group["materialValues"].size() > 0) add_without_shapes(name);
  }

  void read_vrm1(std::string_view key, const Value& expression) {
    const std::string name(key);
    for (const Value& bind : expression["morphTargetBinds"].items()) {
      if (!is_index(bind["node"], "nodes")) continue;
      add(name, bind["node"].follow("nodes")["mesh"], bind["index"],
          bind["weight"].number_or(1.0F));
    }
    if (expression["materialColorBinds"].size() + expression["textureTransformBinds"].size() > 0)
      add_without_shapes(name);
  }

 private:
  [[nodiscard]] bool is_index(const Value& value, std::string_view list) const {
    return value && value.number() >= 0.0 && value.whole() < root_[list].size();
  }

  void add(const std::string& name, const Value& mesh, const Value& index, float weight) {
    if (!is_index(mesh, "meshes") || !index || index.number() < 0.0 || weight <= 0.0F) return;
    const auto [names, is_new] = names_.try_emplace(mesh.whole());
    if (is_new) names->second = morph_names(mesh);
    if (index.whole() >= names->second.size()) return;
    std::vector<ShapeWeight>& binds = face_.expressions[name];
    const std::string& shape = names->second[index.whole()];
    if (std::ranges::count(binds, shape, &ShapeWeight::shape) == 0)
      binds.push_back({shape, weight});
  }

  void add_without_shapes(const std::string& name) {
    face_.expressions.try_emplace(name, std::vector<ShapeWeight>{{name}});
  }

  Value root_;
  FaceSpec& face_;
  std::map<std::size_t, std::vector<std::string>> names_;  ///< By mesh.
};

}  // namespace

FaceSpec read_vrm_face(const Value& root) {
  FaceSpec face;
  BindReader binds(root, face);
  if (const Value vrm = root["extensions"]["VRMC_vrm"]) {
    for (const Value& group : {vrm["expressions"]["preset"], vrm["expressions"]["custom"]}) {
      for (const std::string_view name : group.keys()) binds.read_vrm1(name, group[name]);
    }
    read_look_at(vrm["lookAt"], kVrm1, face);
  } else if (const Value old = root["extensions"]["VRM"]) {
    for (const Value& group : old["blendShapeMaster"]["blendShapeGroups"].items())
      binds.read_vrm0(group);
    read_look_at(old["firstPerson"], kVrm0, face);
  }
  return face;
}

std::map<std::size_t, std::string> find_face_nodes(const Value& root) {
  std::map<std::size_t, std::string> nodes;
  const Value animation = root["extensions"]["VRMC_vrm_animation"];
  for (const Value& group :
       {animation["expressions"]["preset"], animation["expressions"]["custom"]}) {
    for (const std::string_view name : group.keys()) {
      if (const Value node = group[name]["node"]) nodes.emplace(node.index_in("nodes"), name);
    }
  }
  if (const Value node = animation[kLookAt]["node"]) nodes.emplace(node.index_in("nodes"), kLookAt);
  return nodes;
}

}  // namespace understudy::gltf
