#include "formats/fbx/read/takes.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "formats/fbx/read/curve.h"
#include "formats/format.h"
#include "retarget/provenance.h"

namespace understudy::fbx {
namespace {

/// Objects can be connected many times over, so a small file could ask for any amount of work.
constexpr Limit kLinks{"animation connections", 4'000'000};

const Record* if_keyed(const Record& curve) {
  return KeyCurve::key_count(curve) > 0 ? &curve : nullptr;
}

CurveSet read_curve_node(const Object& node, std::string_view property, const glm::dvec3& rest) {
  const Properties properties = node.properties();
  CurveSet set;
  for (int axis = 0; axis < 3; ++axis) {
    set.defaults[axis] = properties.real(kAxisChannels[axis], rest[axis]);
  }
  set.defaults.x = properties.real(std::string("d|").append(property), set.defaults.x);
  for (const auto& [curve, channel] : node.sources) {
    if (curve->kind != "AnimationCurve") continue;
    const auto axis = std::ranges::find(kAxisChannels, channel) - kAxisChannels.begin();
    const Record*& slot = set.curves[axis % 3];
    if (slot == nullptr) slot = if_keyed(*curve->record);
  }
  return set;
}

void read_legacy_axis(const Record& channel, int axis, CurveSet& set) {
  set.defaults[axis] = channel.child("Default").real(0, set.defaults[axis]);
  set.curves[axis] = if_keyed(channel);
}

/// The place of a one-letter name among three letters, or -1.
int letter_index(std::string_view name, std::string_view letters) {
  const std::size_t index = name.size() == 1 ? letters.find(name) : std::string_view::npos;
  return index == std::string_view::npos ? -1 : static_cast<int>(index);
}

class StackReader {
 public:
  explicit StackReader(const Scene& scene) : scene_(scene) {
    for (int shape = 0; shape < std::ssize(scene.shapes); ++shape) {
      shapes_.emplace(std::pair(scene.shapes[shape].object, scene.shapes[shape].full_name), shape);
    }
    for (int index = 0; index < std::ssize(scene.attributes); ++index) {
      attributes_.emplace(
          std::pair(scene.attributes[index].object, scene.attributes[index].full_name), index);
    }
    for (const Record& take : scene.tree.root.child("Takes").children) {
      if (take.name == "Take") takes_.emplace(take.text(), &take);
    }
  }

  Stack read_stack(const Object& object) {
    const Properties properties = object.properties();
    Stack stack{.name = to_utf8(object.name),
                .object = &object,
                .rate = properties.real(kRateProperty, 0.0)};
    if (takes_.contains(object.name)) {
      const std::string_view comment = takes_.at(object.name)->child("Comments").text();
      if (comment.starts_with(kProvenanceMark)) stack.provenance = comment;
    }
    stack.span = span(properties.real("LocalStart", 0.0), properties.real("LocalStop", 0.0));
    if (!stack.span) {
      stack.span =
          span(properties.real("ReferenceStart", 0.0), properties.real("ReferenceStop", 0.0));
    }
    if (!stack.span && takes_.contains(object.name)) stack.span = span(*takes_.at(object.name));
    for (const Object* layer : object.parts("AnimationLayer")) {
      count_links(*layer);
      if (layer->properties().integer("Mute", 0) == 0) stack.layers.push_back(read_layer(*layer));
    }
    return stack;
  }

  /// FBX 6 keeps the curves in the Take itself.
  Stack read_legacy_take(const Record& take) {
    Layer layer;
    for (const Record& entry : take.children) {
      if (entry.name != "Model" || entry.values.empty()) continue;
      const Object* object = scene_.objects.find(entry.values[0]);
      const int model = scene_.model_of(object);
      if (model == kNoNode) continue;
      for (const Record& channel : entry.children) {
        if (channel.text() == "Transform") {
          read_legacy_transform(channel, model, layer);
        } else if (const int shape = shape_of(object, channel.text()); shape != kNoNode) {
          layer.bindings.push_back({.part = Animated::ShapeWeight, .target = shape});
          read_legacy_axis(channel, 0, layer.bindings.back().values);
        }
      }
    }
    return {.name = to_utf8(take.text()), .span = span(take), .layers = {std::move(layer)}};
  }

 private:
  [[nodiscard]] std::optional<TimeSpan> span(double start_ticks, double stop_ticks) const {
    const auto second = static_cast<double>(scene_.ticks_per_second);
    if (stop_ticks > start_ticks) return TimeSpan{start_ticks / second, stop_ticks / second};
    return std::nullopt;
  }

  [[nodiscard]] std::optional<TimeSpan> span(const Record& take) const {
    const Record& local = take.child("LocalTime");
    return span(local.real(0), local.real(1));
  }

  [[nodiscard]] int shape_of(const Object* object, std::string_view name) const {
    constexpr std::string_view kSuffix = " (Shape)";
    if (name.ends_with(kSuffix)) name.remove_suffix(kSuffix.size());
    const auto found = shapes_.find({object, name});
    return found == shapes_.end() ? kNoNode : found->second;
  }

  void count_links(const Object& object) {
    links_ += 1 + object.sources.size() + object.targets.size();
    kLinks.check(links_);
  }

  Layer read_layer(const Object& object) {
    const Properties properties = object.properties();
    Layer layer{.composes_rotation = properties.integer("RotationAccumulationMode", 0) == 0,
                .composes_scaling = properties.integer("ScaleAccumulationMode", 0) == 0,
                .percent = {.defaults = glm::dvec3(properties.real("Weight", 100.0))}};
    const std::int64_t blend = properties.integer("BlendMode", 0);
    if (blend >= 0 && blend <= 2) layer.blend = static_cast<Blend>(blend);
    for (const auto& [node, property] : object.sources) {
      if (node->kind != "AnimationCurveNode") continue;
      count_links(*node);
      if (property == "Weight") {
        layer.percent = read_curve_node(*node, property, layer.percent.defaults);
      } else {
        for (const Link& target : node->targets) bind(*node, target, layer);
      }
    }
    return layer;
  }

  void bind(const Object& node, const Link& link, Layer& layer) const {
    if (const auto own = attributes_.find({link.object, link.property}); own != attributes_.end()) {
      const CurveSet values = read_curve_node(node, link.property, glm::dvec3(0.0));
      if (values.has_keys()) layer.bindings.push_back({Animated::Attribute, own->second, values});
      return;
    }
    const auto property = std::ranges::find(kPartProperties, link.property);
    if (property == kPartProperties.end()) return;
    const auto part = static_cast<Animated>(property - kPartProperties.begin());
    const int target = part == Animated::ShapeWeight ? shape_of(link.object, link.object->name)
                                                     : scene_.model_of(link.object);
    if (target == kNoNode) return;
    layer.bindings.push_back(
        {part, target, read_curve_node(node, link.property, rest_value(scene_, part, target))});
  }

  void read_legacy_transform(const Record& transform, int model, Layer& layer) const {
    for (const Record& group : transform.children) {
      const int index = letter_index(group.text(), "TRS");
      if (index < 0) continue;
      const auto part = static_cast<Animated>(index);
      CurveSet set{.defaults = rest_value(scene_, part, model)};
      for (const Record& channel : group.children) {
        const int axis = letter_index(channel.text(), "XYZ");
        if (axis >= 0) read_legacy_axis(channel, axis, set);
      }
      layer.bindings.push_back({part, model, set});
    }
  }

  const Scene& scene_;
  std::map<std::pair<const Object*, std::string_view>, int> shapes_;
  std::map<std::pair<const Object*, std::string_view>, int> attributes_;
  std::map<std::string_view, const Record*> takes_;
  std::uint64_t links_ = 0;
};

}  // namespace

bool Stack::has_keys() const {
  return std::ranges::any_of(layers, [](const Layer& layer) {
    return std::ranges::any_of(layer.bindings, &CurveSet::has_keys, &Binding::values);
  });
}

bool Stack::is_motion() const {
  const auto moves = [](const Record* curve) {
    return curve != nullptr && KeyCurve::key_count(*curve) > 2;
  };
  return std::ranges::any_of(layers, [&](const Layer& layer) {
    return std::ranges::any_of(layer.bindings, [&](const Binding& binding) {
      return std::ranges::any_of(binding.values.curves, moves);
    });
  });
}

std::vector<Stack> read_stacks(const Scene& scene) {
  StackReader reader(scene);
  std::vector<Stack> stacks;
  for (const Object& object : scene.objects.all()) {
    if (object.kind == "AnimationStack") stacks.push_back(reader.read_stack(object));
  }
  if (scene.tree.version >= 7000 || !stacks.empty()) return stacks;
  for (const Record& take : scene.tree.root.child("Takes").children) {
    if (take.name == "Take") stacks.push_back(reader.read_legacy_take(take));
  }
  return stacks;
}

glm::dvec3 rest_value(const Scene& scene, Animated part, int target) {
  if (part == Animated::Attribute) return glm::dvec3(0.0);
  if (part == Animated::ShapeWeight) {
    return {scene.shapes[target].object->record->child("DeformPercent").real(), 0.0, 0.0};
  }
  const Channels& rest = scene.models[target].rest;
  if (part == Animated::Translation) return rest.translation;
  return part == Animated::Rotation ? rest.rotation : rest.scaling;
}

}  // namespace understudy::fbx
