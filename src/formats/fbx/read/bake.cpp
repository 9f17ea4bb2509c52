// Samples takes into clips.
#include <algorithm>
#include <cmath>
#include <set>

#include "base/fail.h"
#include "base/limits.h"
#include "formats/fbx/document.h"
#include "formats/fbx/read/evaluator.h"
#include "math/math.h"
#include "math/simd/series.h"
#include "rig/face/expressions.h"
#include "understudy/clip.h"

namespace understudy::fbx {
namespace {

constexpr Limit kTracks{"tracks over all takes", 8'000'000};

/// The rate of keys that are plainly baked: many, and nearly all equally far apart.
std::optional<double> baked_rate(std::span<const double> keys) {
  constexpr std::size_t kFewestKeys = 8;
  if (keys.size() < kFewestKeys) return std::nullopt;
  const std::size_t middle = keys.size() / 2;
  const double step = keys[middle] - keys[middle - 1];
  std::size_t even_steps = 0;
  double even_seconds = 0.0;
  for (std::size_t i = 1; i < keys.size(); ++i) {
    const double gap = keys[i] - keys[i - 1];
    if (std::abs(gap - step) > 0.02 * step) continue;
    ++even_steps;
    even_seconds += gap;
  }
  if (step < 9e-4 || even_steps * 10 < (keys.size() - 1) * 9) return std::nullopt;
  return static_cast<double>(even_steps) / even_seconds;
}

struct Timing {
  double start = 0.0;  ///< Seconds on the file's time line.
  FrameRate rate;
  int frame_count = 0;
};

Timing choose_timing(const Scene& scene, const Stack& stack, Evaluator& evaluator) {
  const std::vector<const Record*>& curves = evaluator.curves();
  const double first = evaluator.key_times(*curves.front()).front();
  TimeSpan keyed{first, first};
  double baked = 0.0;  // The rate of the longest baked curve.
  std::size_t baked_keys = 0;
  bool extrapolates = false;
  for (const Record* curve : curves) {
    const std::span<const double> keys = evaluator.key_times(*curve);
    extrapolates = extrapolates || KeyCurve::extrapolates(*curve);
    keyed = {std::min(keyed.start, keys.front()), std::max(keyed.stop, keys.back())};
    if (keys.size() <= baked_keys) continue;
    if (const auto found = baked_rate(keys)) {
      baked = *found;
      baked_keys = keys.size();
    }
  }
  const bool is_pose = keyed.start == keyed.stop;
  TimeSpan span = is_pose ? keyed : stack.span.value_or(keyed);
  const FrameRate stated = stack.rate > 0.0 ? snap_frame_rate(stack.rate) : scene.rate;
  const FrameRate rate = baked > 1.01 * stated.per_second() ? snap_frame_rate(baked) : stated;
  if (baked > 0.99 * rate.per_second() && !extrapolates) {
    // Exporters often state the scene's time line, which would pad baked keys with a held pose.
    span = {std::max(span.start, keyed.start), std::min(span.stop, keyed.stop)};
    if (span.stop <= span.start) span = keyed;
  }
  const double frames = std::round((span.stop - span.start) * rate.per_second()) + 1.0;
  limits::kFrames.check(frames);
  return {.start = span.start, .rate = rate, .frame_count = static_cast<int>(frames)};
}

/// The parts of a node's local transform that a take changes.
struct Moving {
  bool translation = false;
  bool rotation = false;
  bool scale = false;
  bool parent_scale = false;

  [[nodiscard]] bool any() const { return translation || rotation || scale; }
};

template <typename Vector>
void check_finite(const std::vector<Vector>& values, std::string_view owner) {
  if (all_ordinary(as_floats<Vector>(values))) return;
  fail(ErrorKind::Malformed,
       "the motion of '{}' is not a number or far too large; mend its keys and export again",
       shown(owner));
}

constexpr float kPercent = 100.0F;

void divide(Curve& curve, float full) {
  for (float& value : curve.values) value /= full;
}

class Baker {
 public:
  Baker(const FbxDocument& document, const Stack& stack, ArrayDecoder& decoder)
      : document_(document),
        scene_(document.scene),
        evaluator_(scene_, stack, decoder),
        timing_(choose_timing(scene_, stack, evaluator_)) {
    std::set<std::string_view> names;
    for (int shape = 0; shape < std::ssize(scene_.shapes); ++shape) {
      if (evaluator_.drives(Animated::ShapeWeight, shape) &&
          names.insert(scene_.shapes[shape].name).second) {
        shapes_.push_back(shape);
      }
    }
    for (int index = 0; index < std::ssize(scene_.attributes); ++index) {
      if (evaluator_.drives(Animated::Attribute, index) &&
          names.insert(scene_.attributes[index].name).second)
        attributes_.push_back(index);
    }
  }

  [[nodiscard]] double sample_count() const {
    const auto nodes = std::ranges::count_if(document_.node_models,
                                             [&](int model) { return moving(model).any(); });
    return static_cast<double>(nodes + std::ssize(shapes_) + std::ssize(attributes_)) *
           timing_.frame_count;
  }

  Clip bake(const std::string& name) {
    Clip clip{.name = name,
              .rate = timing_.rate,
              .frame_count = timing_.frame_count,
              .timecode = timing_.start};
    clip.tracks.reserve(document_.node_models.size());
    for (const int model : document_.node_models) clip.tracks.push_back(bake_track(model));
    for (const int shape : shapes_)
      clip.curves.push_back(bake_curve(Animated::ShapeWeight, shape, scene_.shapes[shape].name));
    for (Curve& curve : clip.curves) divide(curve, kPercent);
    std::ranges::move(bake_attributes(), std::back_inserter(clip.curves));
    clip.stepped = is_stepped(clip);
    return clip;
  }

 private:
  [[nodiscard]] double seconds_at(int frame) const {
    return timing_.start + timing_.rate.seconds_at(frame);
  }

  [[nodiscard]] Moving moving(int index) const {
    const Model& model = scene_.models[index];
    const bool turns = evaluator_.drives(Animated::Rotation, index);
    const bool scales = evaluator_.drives(Animated::Scaling, index);
    const bool parent_scales = model.chain.inherit == Inherit::Compensated &&
                               model.parent != kNoNode &&
                               evaluator_.drives(Animated::Scaling, model.parent);
    return {.translation = evaluator_.drives(Animated::Translation, index) ||
                           (model.chain.has_pivots() && (turns || scales)),
            .rotation = turns,
            .scale = scales || parent_scales,
            .parent_scale = parent_scales};
  }

  Track bake_track(int index) {
    const Moving parts = moving(index);
    Track track;
    if (!parts.any()) return track;
    if (parts.translation) track.translations.resize(timing_.frame_count);
    if (parts.rotation) track.rotations.resize(timing_.frame_count);
    if (parts.scale) track.scales.resize(timing_.frame_count);

    const Model& model = scene_.models[index];
    const NodeConverter converter = scene_.converter(index);
    glm::dvec3 parent_scaling = scene_.parent_scaling(index);
    for (int frame = 0; frame < timing_.frame_count; ++frame) {
      const double seconds = seconds_at(frame);
      if (parts.parent_scale) {
        parent_scaling = evaluator_.value(Animated::Scaling, model.parent, seconds);
      }
      const Transform local =
          converter.to_local(evaluator_.channels(index, seconds), parent_scaling);
      if (parts.translation) track.translations[frame] = local.translation;
      if (parts.rotation) track.rotations[frame] = local.rotation;
      if (parts.scale) track.scales[frame] = local.scale;
    }
    evaluator_.forget_curves();
    make_continuous(track.rotations);
    check_finite(track.translations, model.object->name);
    check_finite(track.rotations, model.object->name);
    check_finite(track.scales, model.object->name);
    return track;
  }

  /// Whether the first few joints that turn all do so in jumps, with nothing between the frames.
  bool is_stepped(const Clip& clip) {
    constexpr int kJointsAsked = 4;
    int asked = 0;
    for (std::size_t node = 0; node < clip.tracks.size() && asked < kJointsAsked; ++node) {
      const std::vector<glm::quat>& rotations = clip.tracks[node].rotations;
      const auto change = std::ranges::adjacent_find(rotations, std::not_equal_to{});
      if (change == rotations.end()) continue;
      const auto frame = static_cast<int>(change - rotations.begin());
      const auto degrees_at = [&](double share) {
        return evaluator_.value(Animated::Rotation, document_.node_models[node],
                                std::lerp(seconds_at(frame), seconds_at(frame + 1), share));
      };
      if (degrees_at(0.5) != degrees_at(0.0) && degrees_at(0.5) != degrees_at(1.0)) return false;
      ++asked;
    }
    return asked > 0;
  }

  /// Nothing states the scale of an attribute. Unreal's go to 1, and MotionBuilder's shapes to 100.
  std::vector<Curve> bake_attributes() {
    constexpr float kMostWeight = 3.0F;
    std::vector<Curve> curves;
    bool in_percent = false;
    for (const int index : attributes_) {
      Curve curve = bake_curve(Animated::Attribute, index, scene_.attributes[index].name);
      const auto spelling = find_expression(curve.name);
      const bool is_shape =
          spelling && all_expressions()[spelling->expression].kind != ExpressionKind::Angle;
      if (std::ranges::count(curve.values, 0.0F) == timing_.frame_count) continue;
      in_percent = in_percent || (is_shape && std::ranges::max(curve.values) > kMostWeight);
      curves.push_back(std::move(curve));
    }
    for (Curve& curve : curves) divide(curve, in_percent ? kPercent : 1.0F);
    return curves;
  }

  Curve bake_curve(Animated part, int target, const std::string& name) {
    Curve curve{name, std::vector<float>(timing_.frame_count)};
    for (int frame = 0; frame < timing_.frame_count; ++frame)
      curve.values[frame] = static_cast<float>(evaluator_.value(part, target, seconds_at(frame)).x);
    evaluator_.forget_curves();
    check_finite(curve.values, curve.name);
    return curve;
  }

  const FbxDocument& document_;
  const Scene& scene_;
  Evaluator evaluator_;
  Timing timing_;
  std::vector<int> shapes_;  ///< The first driven shape of each name.
  std::vector<int> attributes_;
};

}  // namespace

std::vector<Clip> bake_clips(const FbxDocument& document, ArrayDecoder& decoder) {
  std::vector<Clip> clips;
  double samples = 0.0;
  for (const Stack& stack : document.stacks) {
    if (!stack.has_keys()) continue;
    kTracks.check((clips.size() + 1) *
                  (document.scene.models.size() + document.scene.shapes.size() +
                   document.scene.attributes.size()));
    clips.push_back(naming_file("take '" + shown(stack.name) + "'", [&] {
      Baker baker(document, stack, decoder);
      limits::kSamples.check(samples += baker.sample_count());
      return baker.bake(stack.name);
    }));
    clips.back().provenance = stack.provenance;
  }
  return clips;
}

}  // namespace understudy::fbx
