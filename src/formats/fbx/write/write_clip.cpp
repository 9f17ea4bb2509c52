// Turns a clip into a stack of linear or stepped curves with a key on every frame that needs one.
#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "formats/fbx/read/keys.h"
#include "formats/fbx/write/draft.h"
#include "math/math.h"

namespace understudy::fbx {
namespace {

// These two are in the order of Part.
constexpr std::array<std::string_view, 3> kCurveNodeNames{"T", "R", "S"};
constexpr std::array<std::string_view, 3> kLimitPrefixes{"Translation", "Rotation", "Scaling"};
constexpr std::array<std::string_view, 1> kShapeChannels{"d|DeformPercent"};

/// One value a frame for each channel of a curve node.
using Samples = std::array<std::vector<float>, 3>;

template <typename Vector>
const Vector& value_or_rest(const std::vector<Vector>& values, int frame, const Vector& rest) {
  return values.empty() ? rest : values[frame];
}

/// The track's keys, and more wherever a straight line in Euler angles strays from its arcs.
std::vector<int> euler_keys(const Track& track, const std::vector<Channels>& frames) {
  std::vector<int> keys{0};
  for (std::vector ahead(track.keys.rbegin(), track.keys.rend() - 1); !ahead.empty();) {
    const int from = keys.back();
    const int to = ahead.back();
    bool strays = false;
    for (int frame = from + 1; frame < to && !strays; ++frame) {
      const glm::dvec3 degrees = glm::mix(frames[from].rotation, frames[to].rotation,
                                          static_cast<double>(frame - from) / (to - from));
      // The three turns together cannot make more than their sum.
      const glm::dvec3 gaps = glm::abs(degrees - frames[frame].rotation);
      strays = (gaps.x + gaps.y + gaps.z) * kDegree > track.key_slack + 1e-6;
    }
    if (strays) {
      ahead.push_back((from + to) / 2);
    } else {
      keys.push_back(to);
      ahead.pop_back();
    }
  }
  return keys;
}

class ClipWriter {
 public:
  ClipWriter(Draft& draft, const Clip& clip, std::int64_t layer)
      : draft_(draft),
        scene_(draft.document.scene),
        clip_(clip),
        layer_(layer),
        scalings_(scene_.models.size()) {
    std::vector<std::int64_t> ticks(clip.frame_count);
    for (int frame = 0; frame < clip.frame_count; ++frame) {
      ticks[frame] = draft.ticks(clip.rate, frame);
    }
    Arena& arena = draft.arena;
    all_times_ = arena.deflate(arena.array<std::int64_t>('l', ticks));
    end_times_ = arena.array<std::int64_t>('l', std::array{ticks.front(), ticks.back()});
    constexpr std::int32_t kFlags =
        key_flag::kLinear | key_flag::kAuto | key_flag::kTimeIndependent | key_flag::kNoOvershoot;
    constexpr auto kDefaultWeights = std::bit_cast<float>(0x0D050D05U);
    flags_ = arena.array<std::int32_t>(
        'i', std::array{clip.stepped ? std::int32_t{key_flag::kConstant} : kFlags});
    attributes_ = arena.array<float>('f', std::array{0.0F, 0.0F, kDefaultWeights, 0.0F});
  }

  /// Parents must be added before their children.
  void add_track(int index, const Transform& rest, const Track& track) {
    const Model& model = scene_.models[index];
    const bool compensates = model.chain.inherit == Inherit::Compensated &&
                             model.parent != kNoNode && !scalings_[model.parent].empty();
    const bool scales = !track.scales.empty() || compensates;
    const bool turns = !track.rotations.empty();
    // To keep its origin in place, a node with pivots has to move as it turns.
    const bool moves =
        !track.translations.empty() || (model.chain.has_pivots() && (turns || scales));
    if (!moves && !turns && !scales) return;

    const NodeConverter converter = scene_.converter(index);
    std::vector<Channels> frames(clip_.frame_count);
    glm::dvec3 degrees = model.rest.rotation;
    const glm::dvec3 parent_scaling = scene_.parent_scaling(index);
    for (int frame = 0; frame < clip_.frame_count; ++frame) {
      const Transform local{value_or_rest(track.translations, frame, rest.translation),
                            value_or_rest(track.rotations, frame, rest.rotation),
                            value_or_rest(track.scales, frame, rest.scale)};
      frames[frame] = converter.to_channels(
          local, compensates ? scalings_[model.parent][frame] : parent_scaling, degrees);
      degrees = frames[frame].rotation;
      if (scales) scalings_[index].push_back(frames[frame].scaling);
    }
    Value times = all_times_;
    // With pivots or a parent's scale to undo, the file's channels are not straight between keys.
    if (!track.keys.empty() && !model.chain.has_pivots() && !compensates) {
      times = keep_frames(frames, euler_keys(track, frames));
    }
    const Object& object = *model.object;
    if (moves) add_vector(object, Animated::Translation, times, frames, &Channels::translation);
    if (turns) add_vector(object, Animated::Rotation, times, frames, &Channels::rotation);
    if (scales) add_vector(object, Animated::Scaling, times, frames, &Channels::scaling);
  }

  void add_shape(const Shape& shape, const Curve& curve) {
    Samples percents{curve.values};
    for (float& value : percents[0]) value *= 100.0F;
    const std::string_view property = kPartProperties.back();
    add_curve_node(*shape.object, property, property, kShapeChannels, all_times_, percents);
  }

  /// As Unreal exports and imports a curve that has no mesh beside it.
  void add_attribute(const Object& joint, const Curve& curve) {
    const std::string_view name = draft_.arena.keep(curve.name);
    const std::string_view channel = draft_.arena.keep("d|" + curve.name);
    set_property(draft_.copy_of(joint), name, "Number", "", "A+U", real_value(0.0));
    add_curve_node(joint, name, name, {&channel, 1}, all_times_, {curve.values});
  }

 private:
  /// Drops all but the `keys` from `frames`, and returns their times.
  Value keep_frames(std::vector<Channels>& frames, const std::vector<int>& keys) {
    std::vector<std::int64_t> ticks;
    for (const int key : keys) {
      frames[ticks.size()] = frames[key];
      ticks.push_back(draft_.ticks(clip_.rate, key));
    }
    frames.resize(keys.size());
    return draft_.arena.deflate(draft_.arena.array<std::int64_t>('l', ticks));
  }

  void add_vector(const Object& target, Animated part, const Value& times,
                  const std::vector<Channels>& frames, glm::dvec3 Channels::* member) {
    Samples samples;
    for (int axis = 0; axis < 3; ++axis) {
      samples[axis].reserve(frames.size());
      for (const Channels& frame : frames) {
        samples[axis].push_back(static_cast<float>((frame.*member)[axis]));
      }
    }
    lift_limits(target, part, samples);
    const auto index = static_cast<std::size_t>(part);
    add_curve_node(target, kCurveNodeNames[index], kPartProperties[index], kAxisChannels, times,
                   samples);
  }

  /// Switches off the limits that the keys pass. The Autodesk SDK clamps to them, so that a Biped's
  /// elbow, which is locked on two axes, would leave the hand somewhere else.
  void lift_limits(const Object& target, Animated part, const Samples& samples) {
    constexpr double kSlack = 1e-3;
    const Properties properties = target.properties();
    const std::string prefix(kLimitPrefixes[static_cast<std::size_t>(part)]);
    if (properties.integer(prefix + "Active", 0) == 0) return;
    for (const auto& [side, sign] : {std::pair("Min", -1.0), std::pair("Max", 1.0)}) {
      const glm::dvec3 bounds = properties.vector(prefix + side, glm::dvec3(0.0));
      for (int axis = 0; axis < 3; ++axis) {
        const std::string flag = prefix + side + "XYZ"[axis];
        if (properties.integer(flag, 0) == 0) continue;
        const auto [lowest, highest] = std::ranges::minmax(samples[axis]);
        if (sign * ((sign < 0.0 ? lowest : highest) - bounds[axis]) <= kSlack) continue;
        set_property(draft_.copy_of(target), draft_.arena.keep(flag), "bool", "", "", int_value(0));
        draft_.unlimited_nodes.insert(target.name);
      }
    }
  }

  void add_curve_node(const Object& target, std::string_view name, std::string_view property,
                      std::span<const std::string_view> channels, const Value& times,
                      const Samples& samples) {
    Record body{.name = "AnimationCurveNode"};
    for (std::size_t i = 0; i < channels.size(); ++i) {
      set_property(body, channels[i], "Number", "", "A", real_value(samples[i].front()));
    }
    const auto node = draft_.add_object(std::move(body), name, "AnimCurveNode");
    draft_.connect(node, layer_);
    draft_.connect(node, target.record->integer(), property);
    for (std::size_t i = 0; i < channels.size(); ++i) {
      draft_.connect(add_curve(times, samples[i]), node, channels[i]);
    }
  }

  std::int64_t add_curve(const Value& times, std::span<const float> values) {
    const bool collapses =
        values.size() > 2 && std::ranges::equal(values.subspan(1), values.first(values.size() - 1));
    if (collapses) values = values.first(2);
    const std::array run_length{static_cast<std::int32_t>(values.size())};
    Record body{.name = "AnimationCurve"};
    body.add("Default", {real_value(values.front())});
    body.add("KeyVer", {int_value(4008)});
    body.add("KeyTime", {collapses ? end_times_ : times});
    body.add("KeyValueFloat", {draft_.arena.array('f', values)});
    body.add("KeyAttrFlags", {flags_});
    body.add("KeyAttrDataFloat", {attributes_});
    body.add("KeyAttrRefCount", {draft_.arena.array<std::int32_t>('i', run_length)});
    return draft_.add_object(std::move(body), "", "AnimCurve");
  }

  Draft& draft_;
  const Scene& scene_;
  const Clip& clip_;
  std::int64_t layer_;
  /// The Lcl Scaling of each model at each frame; empty where it stays at rest.
  std::vector<std::vector<glm::dvec3>> scalings_;
  Value all_times_;
  Value end_times_;
  Value flags_;
  Value attributes_;
};

/// Returns the id of the stack's layer.
std::int64_t add_stack(Draft& draft, const std::string& name, const Clip& clip) {
  const std::int64_t stop = draft.ticks(clip.rate, clip.frame_count - 1);
  Record stack{.name = "AnimationStack"};
  set_time_property(stack, "LocalStart", 0);
  set_time_property(stack, "LocalStop", stop);
  set_time_property(stack, "ReferenceStart", 0);
  set_time_property(stack, "ReferenceStop", stop);
  set_property(stack, kRateProperty, "double", "Number", "U", real_value(clip.rate.per_second()));
  const std::int64_t stack_id = draft.add_object(std::move(stack), name, "AnimStack");
  const std::int64_t layer_id = draft.add_object({.name = "AnimationLayer"}, name, "AnimLayer");
  draft.connect(layer_id, stack_id);

  // Takes are said to be obsolete, but some importers skip a stack that has none.
  Record& take = draft.root.ensure("Takes").add("Take", {draft.arena.text(name)});
  take.add("FileName", {draft.arena.text(name + ".tak")});
  if (!clip.provenance.empty()) take.add("Comments", {text_value(clip.provenance)});
  take.add("LocalTime", {int_value(0, 'L'), int_value(stop, 'L')});
  take.add("ReferenceTime", {int_value(0, 'L'), int_value(stop, 'L')});
  return layer_id;
}

}  // namespace

void add_clip(Draft& draft, const Skeleton& skeleton, const ClipsToWrite& clips, const Clip& clip,
              const std::string& name) {
  const std::int64_t layer = add_stack(draft, name, clip);
  ClipWriter writer(draft, clip, layer);
  for (int node = 0; node < skeleton.size(); ++node) {
    writer.add_track(draft.document.node_models[node], skeleton.nodes[node].rest,
                     clips.track(clip, node));
  }
  const Scene& scene = draft.document.scene;
  std::map<std::string_view, const Curve*> curves;
  for (const Curve& curve : clip.curves) curves.emplace(curve.name, &curve);
  auto without_shape = curves;
  for (const Shape& shape : scene.shapes) {
    const auto curve = curves.find(shape.name);
    if (curve == curves.end() || !clips.has_meshes()) continue;
    writer.add_shape(shape, *curve->second);
    without_shape.erase(shape.name);
  }
  const auto top = std::ranges::find(skeleton.nodes, true, &Node::is_joint);
  if (top == skeleton.nodes.end()) return;
  const Object& joint =
      *scene.models[draft.document.node_models[top - skeleton.nodes.begin()]].object;
  for (const auto& [curve_name, curve] : without_shape) {
    if (!curve_name.empty() && !curve_name.starts_with("Lcl ")) writer.add_attribute(joint, *curve);
  }
}

}  // namespace understudy::fbx
