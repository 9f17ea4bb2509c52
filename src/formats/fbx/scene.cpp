#include "formats/fbx/scene.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/fbx/encoding.h"
#include "understudy/clip.h"

namespace understudy::fbx {
namespace {

struct TimeMode {
  int mode;
  FrameRate rate;
};

constexpr int kCustomTimeMode = 14;
/// Where two modes have one rate, the first is written.
constexpr auto kTimeModes = std::to_array<TimeMode>({{1, {120, 1}},
                                                     {2, {100, 1}},
                                                     {3, {60, 1}},
                                                     {4, {50, 1}},
                                                     {5, {48, 1}},
                                                     {6, {30, 1}},
                                                     {7, {30, 1}},
                                                     {9, {30000, 1001}},
                                                     {8, {30000, 1001}},
                                                     {10, {25, 1}},
                                                     {11, {24, 1}},
                                                     {12, {1000, 1}},
                                                     {13, {24000, 1001}},
                                                     {15, {96, 1}},
                                                     {16, {72, 1}},
                                                     {17, {60000, 1001}},
                                                     {18, {120000, 1001}}});

constexpr std::array<EulerOrder, 6> kOrders{
    {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};

Tree parse(std::string&& bytes) {
  const bool binary = bytes.starts_with(kBinaryMagic);
  Tree tree = binary ? parse_binary(std::move(bytes)) : parse_ascii(std::move(bytes));
  if (tree.version <= 0) {
    fail(ErrorKind::Malformed,
         "the file states no FBX version; it is truncated or damaged, so copy or export it again");
  }
  if (tree.version < 6000) {
    fail(ErrorKind::Unsupported, "FBX {} is too old to read; save it as FBX 6.1 (2006) or later",
         tree.version);
  }
  for (const std::string_view section : {"Objects", "Connections"}) {
    if (tree.root.find(section) != nullptr) continue;
    fail(ErrorKind::Malformed,
         "the file has no {} section; it is truncated or damaged, so copy or export it again",
         section);
  }
  return tree;
}

Chain read_chain(const Properties& properties) {
  const glm::dvec3 zero(0.0);
  Chain chain{.rotation_offset = properties.vector("RotationOffset", zero),
              .rotation_pivot = properties.vector("RotationPivot", zero),
              .scaling_offset = properties.vector("ScalingOffset", zero),
              .scaling_pivot = properties.vector("ScalingPivot", zero)};
  const std::int64_t inherit = properties.integer("InheritType", 1);
  if (inherit >= 0 && inherit <= 2) chain.inherit = static_cast<Inherit>(inherit);
  if (properties.integer("RotationActive", 0) == 0 ||
      properties.integer("RotationSpaceForLimitOnly", 0) != 0) {
    return chain;
  }
  chain.pre_rotation = from_euler(properties.vector("PreRotation", zero), kOrders[0]);
  chain.post_rotation = from_euler(properties.vector("PostRotation", zero), kOrders[0]);
  const std::int64_t order = properties.integer("RotationOrder", 0);
  if (order >= 0 && order < std::ssize(kOrders)) chain.order = kOrders[order];
  return chain;
}

Model read_model(const Object& object, int parent, const Placement& parent_placement) {
  const Properties properties = object.properties();
  Model model{.object = &object,
              .parent = parent,
              .chain = read_chain(properties),
              .rest = {.translation = properties.vector("Lcl Translation", glm::dvec3(0.0)),
                       .rotation = properties.vector("Lcl Rotation", glm::dvec3(0.0)),
                       .scaling = properties.vector("Lcl Scaling", glm::dvec3(1.0))}};
  model.placement = parent_placement.child(model.chain, model.rest);
  return model;
}

bool is_child_link(const Link& link) {
  return link.object->kind == "Model" && link.property.empty();
}

/// Maya names a channel "deformer.shape".
std::string shape_name(std::string_view full_name, std::string_view deformer) {
  if (full_name.starts_with(deformer) && full_name.substr(deformer.size()).starts_with('.')) {
    full_name.remove_prefix(deformer.size() + 1);
  }
  return to_utf8(full_name);
}

}  // namespace

Scene::Scene(std::string bytes) : tree(parse(std::move(bytes))), objects(tree) {
  const Record* settings = tree.root.find("GlobalSettings");
  if (settings == nullptr) settings = &tree.root.child("Objects").child("GlobalSettings");
  read_space(Properties(*settings));
  read_time(Properties(*settings));
  read_models();
  read_shapes();
  read_attributes();
}

void Scene::read_space(const Properties& settings) {
  const double centimetres = settings.real("UnitScaleFactor", 1.0);
  if (centimetres > 1e-9 && centimetres < 1e9) {
    space.metres_per_unit = centimetres / 100.0;
  } else {
    warnings.emplace_back("the file's unit is not usable, so centimetres are assumed");
  }
  glm::dmat3 axes(0.0);
  std::string stated_up;
  int row = 0;
  for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    const auto axis = static_cast<int>(std::clamp<std::int64_t>(settings.integer(name, row), 0, 2));
    const bool negative = settings.integer(name + "Sign", 1) < 0;
    if (row == 1) stated_up = fmt::format("{}{}", negative ? '-' : '+', "XYZ"[axis]);
    axes[axis][row++] = negative ? -1.0 : 1.0;
  }
  if (glm::determinant(axes) == 0.0) {
    warnings.emplace_back("the file's axes contradict one another, so Y is assumed to be up");
    return;
  }
  space.axes = glm::dmat4(axes);
  up_axis = stated_up;
}

void Scene::read_time(const Properties& settings) {
  const Record& header = tree.root.child("FBXHeaderExtension");
  constexpr int kOldTimeCode = 127;
  if (header.child("FBXHeaderVersion").integer() >= 1004 &&
      header.child("OtherFlags").child("TCDefinition").integer(0, kOldTimeCode) != kOldTimeCode) {
    ticks_per_second = 141'120'000;
  }
  const std::int64_t mode = settings.integer("TimeMode", 0);
  const auto known = std::ranges::find(kTimeModes, mode, &TimeMode::mode);
  if (known != kTimeModes.end()) {
    rate = known->rate;
    return;
  }
  const std::string_view legacy =
      tree.root.child("Version5").child("Settings").child("FrameRate").text();
  const double stated = mode == kCustomTimeMode ? settings.real("CustomFrameRate", 0.0)
                                                : parse_number(legacy).value_or(0.0);
  if (stated >= 0.01 && stated <= 10'000.0) rate = snap_frame_rate(stated);
}

void Scene::read_models() {
  std::vector<std::pair<const Object*, int>> pending;
  std::size_t count = 0;
  for (const Object& object : objects.all()) {
    if (object.kind != "Model") continue;
    limits::kNodes.check(++count);
    if (std::ranges::none_of(object.targets, is_child_link)) pending.emplace_back(&object, kNoNode);
  }
  std::ranges::reverse(pending);
  while (!pending.empty()) {
    const auto [object, parent] = pending.back();
    pending.pop_back();
    const auto index = static_cast<int>(models.size());
    if (!model_index_.emplace(object, index).second) continue;
    models.push_back(
        read_model(*object, parent, parent == kNoNode ? Placement() : models[parent].placement));
    const auto first = std::ssize(pending);
    for (const Link& link : object->sources) {
      if (is_child_link(link)) pending.emplace_back(link.object, index);
    }
    std::reverse(pending.begin() + first, pending.end());
  }
  for (const Object& object : objects.all()) {
    if (object.kind != "Model" || model_index_.contains(&object)) continue;
    fail(ErrorKind::Malformed,
         "the parents of node '{}' form a cycle; mend the hierarchy and export it again",
         shown(object.name));
  }
}

void Scene::read_shapes() {
  for (const Object& object : objects.all()) {
    if (object.kind == "Deformer" && object.type == "BlendShapeChannel") {
      const std::string_view deformer =
          object.targets.empty() ? "" : object.targets[0].object->name;
      shapes.push_back({&object, object.name, shape_name(object.name, deformer)});
    } else if (object.kind == "Model") {
      for (const Record& part : object.record->children) {
        if (part.name == "Shape") shapes.push_back({&object, part.text(), to_utf8(part.text())});
      }
    }
  }
}

void Scene::read_attributes() {
  constexpr std::array<std::string_view, 4> kNumbers{"Number", "double", "Float", "float"};
  for (const Model& model : models) {
    std::set<std::string_view> animated;
    for (const auto& [source, property] : model.object->sources) {
      if (source->kind == "AnimationCurveNode" && !property.starts_with("Lcl "))
        animated.insert(property);
    }
    if (animated.empty()) continue;
    for (const Record& property : model.object->record->child("Properties70").children) {
      const bool is_users = property.text(3).find('U') != std::string_view::npos;
      if (is_users && std::ranges::count(kNumbers, property.text(1)) > 0 &&
          animated.erase(property.text()) > 0)
        attributes.push_back({model.object, property.text(), to_utf8(property.text())});
    }
  }
}

int Scene::model_of(const Object* object) const {
  const auto found = model_index_.find(object);
  return found == model_index_.end() ? kNoNode : found->second;
}

NodeConverter Scene::converter(int model) const {
  const int parent = models[model].parent;
  return {models[model].chain, space, parent == kNoNode ? nullptr : &models[parent].placement};
}

glm::dvec3 Scene::parent_scaling(int model) const {
  const int parent = models[model].parent;
  return parent == kNoNode ? glm::dvec3(1.0) : models[parent].rest.scaling;
}

int time_mode_of(const FrameRate& rate) {
  const auto known = std::ranges::find_if(kTimeModes, [&](const TimeMode& entry) {
    return entry.rate.per_second() == rate.per_second();
  });
  // Modes past 17 are unknown to all but recent readers.
  return known != kTimeModes.end() && known->mode <= 17 ? known->mode : kCustomTimeMode;
}

}  // namespace understudy::fbx
