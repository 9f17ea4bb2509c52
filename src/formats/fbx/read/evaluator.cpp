#include "formats/fbx/read/evaluator.h"

#include <algorithm>
#include <cmath>

namespace understudy::fbx {
namespace {

constexpr Limit kKeys{"keys for one node", 30'000'000};

glm::dvec3 signed_power(glm::dvec3 base, double exponent) {
  if (exponent <= 0.0) return glm::dvec3(1.0);
  for (int axis = 0; axis < 3; ++axis) {
    base[axis] = std::copysign(std::pow(std::abs(base[axis]), exponent), base[axis]);
  }
  return base;
}

/// Lays `value` over `below` with the weight given, from 0 to 1.
glm::dvec3 blend(const Layer& layer, double weight, Animated part, const EulerOrder& order,
                 const glm::dvec3& below, const glm::dvec3& value) {
  if (layer.blend == Blend::Replace) return value;
  const bool adds = layer.blend == Blend::Add;
  if (part == Animated::Rotation && layer.composes_rotation) {
    const glm::dquat base = from_euler(below, order);
    const glm::dquat turn = from_euler(value, order);
    return to_euler(glm::slerp(base, adds ? base * turn : turn, weight), order, below);
  }
  const double kept = adds ? 1.0 : 1.0 - weight;
  if (part == Animated::Scaling && layer.composes_scaling) {
    return signed_power(below, kept) * signed_power(value, weight);
  }
  return below * kept + value * weight;
}

}  // namespace

Evaluator::Evaluator(const Scene& scene, const Stack& stack, ArrayDecoder& decoder)
    : scene_(scene), stack_(stack), reader_(static_cast<double>(scene.ticks_per_second), decoder) {
  for (std::size_t index = 0; index < properties_.size(); ++index) {
    const auto part = static_cast<Animated>(index);
    const std::vector<Shape>& numbers =
        part == Animated::Attribute ? scene.attributes : scene.shapes;
    const auto count =
        part < Animated::ShapeWeight ? std::ssize(scene.models) : std::ssize(numbers);
    for (int target = 0; target < count; ++target) {
      properties_[index].push_back({.rest = rest_value(scene, part, target)});
    }
  }
  for (int layer = 0; layer < std::ssize(stack.layers); ++layer) {
    layer_percents_.push_back(make_sampler(stack.layers[layer].percent));
    for (const auto& [part, target, values] : stack.layers[layer].bindings) {
      Property& property = properties_[static_cast<int>(part)][target];
      if (!property.contributions.empty() && property.contributions.back().layer == layer) continue;
      property.contributions.push_back({layer, make_sampler(values)});
      limits::kNesting.check(property.contributions.size());
      if (values.has_keys() || values.defaults != property.rest) property.driven = true;
    }
  }
}

Evaluator::Sampler Evaluator::make_sampler(const CurveSet& set) {
  Sampler sampler{.defaults = set.defaults};
  for (int axis = 0; axis < 3; ++axis) {
    const Record* record = set.curves[axis];
    if (record == nullptr) continue;
    Source& source = sources_[record];
    if (source.record == nullptr) records_.push_back(source.record = record);
    sampler.sources[axis] = &source;
  }
  return sampler;
}

KeyCurve& Evaluator::decode(Source& source) {
  kKeys.check(decoded_keys_ += KeyCurve::key_count(*source.record));
  decoded_.push_back(&source);
  return source.curve.emplace(*source.record, reader_);
}

void Evaluator::forget_curves() {
  for (Source* source : decoded_) source->curve.reset();
  decoded_.clear();
  decoded_keys_ = 0;
}

glm::dvec3 Evaluator::sample(const Sampler& sampler, double seconds) {
  glm::dvec3 value = sampler.defaults;
  for (int axis = 0; axis < 3; ++axis) {
    if (Source* source = sampler.sources[axis]) {
      value[axis] = (source->curve ? *source->curve : decode(*source)).at(seconds);
    }
  }
  return value;
}

bool Evaluator::drives(Animated part, int target) const {
  return properties_[static_cast<int>(part)][target].driven;
}

glm::dvec3 Evaluator::value(Animated part, int target, double seconds) {
  const Property& property = properties_[static_cast<int>(part)][target];
  reader_.bridges_gaps = part == Animated::Attribute;
  glm::dvec3 result = property.rest;
  for (const auto& [layer, sampler] : property.contributions) {
    if (layer == 0) {
      result = sample(sampler, seconds);
      continue;
    }
    const double weight = std::clamp(sample(layer_percents_[layer], seconds).x / 100.0, 0.0, 1.0);
    const EulerOrder order =
        part == Animated::Rotation ? scene_.models[target].chain.order : EulerOrder{};
    result = blend(stack_.layers[layer], weight, part, order, result, sample(sampler, seconds));
  }
  return result;
}

Channels Evaluator::channels(int model, double seconds) {
  return {.translation = value(Animated::Translation, model, seconds),
          .rotation = value(Animated::Rotation, model, seconds),
          .scaling = value(Animated::Scaling, model, seconds)};
}

std::vector<glm::dmat4> Evaluator::world(double seconds) {
  std::vector<Placement> placements;
  std::vector<glm::dmat4> matrices;
  for (int index = 0; index < std::ssize(scene_.models); ++index) {
    const Model& model = scene_.models[index];
    const Placement parent = model.parent == kNoNode ? Placement() : placements[model.parent];
    placements.push_back(parent.child(model.chain, channels(index, seconds)));
    matrices.push_back(placements.back().matrix());
  }
  return matrices;
}

}  // namespace understudy::fbx
