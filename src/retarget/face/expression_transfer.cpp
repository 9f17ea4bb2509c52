#include "retarget/face/expression_transfer.h"

#include <algorithm>
#include <unordered_map>

#include "rig/joint_names.h"

namespace understudy {
namespace {

/// With this many actions a face is modelled on ARKit, and its shapes for both sides are extras.
constexpr int kActionsOfDetailedFace = 20;
/// An expression is fitted only if this share of it is what the face cannot show otherwise.
constexpr float kLeastNews = 0.5F;
constexpr int kFittingSteps = 40;
constexpr float kLeastGain = 1e-7F;  ///< In squared weights.

/// A tracked face is never at rest, and would hold a vowel or a mood this strong all the time.
float dead_zone(ExpressionKind kind) {
  if (kind == ExpressionKind::Sum) return 0.0F;
  return kind == ExpressionKind::Vowel ? 0.08F : 0.25F;
}

std::span<const Ingredient> recipe_of(const std::string& key) {
  const auto spelling = find_expression(key);
  return spelling ? std::span(all_expressions()[spelling->expression].recipe)
                  : std::span<const Ingredient>();
}

bool has_any(std::span<const Ingredient> recipe, const std::array<bool, kFaceChannelCount>& marks) {
  return std::ranges::any_of(recipe, [&](const Ingredient& part) { return marks[part.channel]; });
}

bool has_all(std::span<const Ingredient> recipe, const std::array<bool, kFaceChannelCount>& marks) {
  return std::ranges::all_of(recipe, [&](const Ingredient& part) { return marks[part.channel]; });
}

}  // namespace

ExpressionTransfer::ExpressionTransfer(const FaceData& source, std::span<const std::string> curves,
                                       const FaceData& target, const Options& options)
    : left_(curves.size()) {
  for (int channel = 0; channel < kFaceChannelCount; ++channel) {
    own_[channel] =
        !options.withheld[channel] && target.expressions.contains(all_expressions()[channel].name);
  }
  is_detailed_ = std::ranges::count(own_, true) >= kActionsOfDetailedFace;
  add_inputs(source, curves, add_namesakes(source, curves, target, options));
  route_inputs(target, options);
  add_controls(target, options);
}

int ExpressionTransfer::shape_index(const std::string& shape) {
  const auto index = std::ranges::find(shapes_, shape) - shapes_.begin();
  if (index == std::ssize(shapes_)) shapes_.push_back(shape);
  return static_cast<int>(index);
}

std::vector<ExpressionTransfer::Part> ExpressionTransfer::parts_of(const FaceData& target,
                                                                   const std::string& key) {
  std::vector<Part> parts;
  const auto found = target.expressions.find(key);
  if (found == target.expressions.end()) return parts;
  for (const auto& [shape, weight] : found->second) {
    if (std::ranges::count(target.shapes, shape) > 0) parts.push_back({shape_index(shape), weight});
  }
  return parts;
}

std::vector<bool> ExpressionTransfer::add_namesakes(const FaceData& source,
                                                    std::span<const std::string> curves,
                                                    const FaceData& target,
                                                    const Options& options) {
  std::vector<bool> copied(curves.size());
  if (!options.same_names) return copied;
  std::unordered_map<std::string, int> exact;
  std::unordered_map<std::string, int> loose;
  for (int curve = 0; curve < std::ssize(curves); ++curve) {
    exact.emplace(curves[curve], curve);
    loose.emplace(loose_name(curves[curve]), curve);
  }
  std::unordered_map<int, std::size_t> input_of;
  std::set<std::string> taken;
  for (const std::string& shape : target.shapes) {
    const auto same = exact.find(shape);
    const auto similar = loose.find(loose_name(shape));
    if (same == exact.end() && similar == loose.end()) continue;
    const int curve = same != exact.end() ? same->second : similar->second;
    const std::string key = expression_key(curves[curve]);
    const bool misleads = target.corrected.contains(shape) || target.corrected.contains(key) ||
                          source.corrected.contains(curves[curve]);
    // The name of a VRM expression may be that of only one of its shapes.
    const bool names_expression = target.stated.contains(key) && key == curves[curve];
    if (misleads || names_expression || has_any(recipe_of(key), options.withheld)) continue;
    const auto [entry, is_new] = input_of.try_emplace(curve, inputs_.size());
    if (is_new)
      inputs_.push_back(
          {.key = key, .recipe = recipe_of(key), .curves = {{curve}}, .is_copy = true});
    inputs_[entry->second].shapes.push_back({shape_index(shape)});
    taken.insert(shape);
    copied[curve] = true;
  }
  // The teeth and lashes may have the shape under another prefix.
  for (Input& input : inputs_) {
    const auto binds = target.expressions.find(input.key);
    const ShapeWeight namesake{shapes_[input.shapes.front().index]};
    if (binds == target.expressions.end() || std::ranges::count(binds->second, namesake) == 0)
      continue;
    for (const Part& part : parts_of(target, input.key)) {
      if (taken.insert(shapes_[part.index]).second) input.shapes.push_back(part);
    }
  }
  return copied;
}

void ExpressionTransfer::add_inputs(const FaceData& source, std::span<const std::string> curves,
                                    const std::vector<bool>& copied) {
  const auto first = std::ssize(inputs_);
  for (const auto& [key, binds] : source.expressions) {
    if (!source.stated.contains(key)) continue;
    Input input{.key = key, .recipe = recipe_of(key), .is_stated = true};
    for (const auto& [shape, weight] : binds) {
      const auto curve = static_cast<int>(std::ranges::find(curves, shape) - curves.begin());
      if (curve < std::ssize(curves) && !copied[curve] && weight > 0.0F)
        input.curves.push_back({curve, weight});
    }
    if (input.curves.size() == binds.size()) inputs_.push_back(std::move(input));
  }
  // A blink takes both lids before a wink can take one.
  std::stable_sort(inputs_.begin() + first, inputs_.end(), [](const Input& a, const Input& b) {
    return a.curves.size() > b.curves.size();
  });
  std::unordered_map<std::string, std::size_t> by_key;
  for (int curve = 0; curve < std::ssize(curves); ++curve) {
    if (copied[curve] || source.corrected.contains(curves[curve])) continue;
    const std::string key = expression_key(curves[curve]);
    const auto [entry, is_new] = by_key.try_emplace(key, inputs_.size());
    if (is_new) inputs_.push_back({.key = key, .recipe = recipe_of(key)});
    inputs_[entry->second].curves.push_back({curve});
  }
}

void ExpressionTransfer::route_inputs(const FaceData& target, const Options& options) {
  for (Input& input : inputs_) {
    for (const Ingredient& part : input.recipe) read_[part.channel] = true;
    if (input.is_copy || has_any(input.recipe, options.withheld)) continue;
    if (const auto spelling = find_expression(input.key)) {
      const ExpressionKind kind = all_expressions()[spelling->expression].kind;
      const bool has_its_actions = kind == ExpressionKind::Sum && has_all(input.recipe, own_);
      if (spelling->expression < kFaceChannelCount || (has_its_actions && is_detailed_)) continue;
    }
    input.shapes = parts_of(target, input.key);
  }
}

void ExpressionTransfer::add_controls(const FaceData& target, const Options& options) {
  std::array<bool, kFaceChannelCount> asked = options.supplied;
  for (const Input& input : inputs_) {
    for (const Ingredient& part : input.recipe) asked[part.channel] |= input.shapes.empty();
  }
  shown_ = own_;
  std::array<bool, kFaceChannelCount> led = own_;  // The telling action of something.
  for (const auto& [kind, name, recipe] : all_expressions()) {
    if (recipe.empty() || !has_any(recipe, asked) || has_any(recipe, options.withheld) ||
        kind == ExpressionKind::Consonant || !target.expressions.contains(name)) {
      continue;
    }
    if (kind == ExpressionKind::Action) {
      actions_.push_back({kind, recipe, parts_of(target, name)});
      continue;
    }
    if (has_all(recipe, own_)) {
      if (kind == ExpressionKind::Sum && !is_detailed_)
        pairs_.push_back({kind, recipe, parts_of(target, name)});
      continue;
    }
    float whole = 0.0F;
    float news = 0.0F;
    for (const auto& [channel, weight] : recipe) {
      whole += weight * weight;
      news += own_[channel] ? 0.0F : weight * weight;
    }
    const int telling = recipe.front().channel;
    const bool is_mood = kind == ExpressionKind::Part || kind == ExpressionKind::Mood;
    // A face has several smiles, and two at once would tear it.
    if (news < kLeastNews * whole || (is_mood && led[telling])) continue;
    led[telling] = true;
    fitted_.push_back({kind, recipe, parts_of(target, name)});
    for (const Ingredient& part : recipe) shown_[part.channel] = true;
  }
}

bool ExpressionTransfer::is_namesake(std::size_t shape) const {
  return std::ranges::any_of(inputs_, [&](const Input& input) {
    return input.is_copy && std::ranges::count(input.shapes, shape, &Part::index) > 0;
  });
}

bool ExpressionTransfer::places(int curve,
                                const std::array<bool, kFaceChannelCount>& elsewhere) const {
  static const int kLipsTogether = expression_index("mouthClose");
  return std::ranges::any_of(inputs_, [&](const Input& input) {
    if (std::ranges::count(input.curves, curve, &Part::index) == 0) return false;
    const bool closes_lips = input.recipe.size() == 1 && input.recipe[0].channel == kLipsTogether;
    return !input.shapes.empty() || input.key == "sil" || has_any(input.recipe, shown_) ||
           has_any(input.recipe, elsewhere) || (closes_lips && !shapes_.empty());
  });
}

ExpressionTransfer::Reading ExpressionTransfer::read(std::span<const float> curves) {
  std::ranges::copy(curves, left_.begin());
  Reading reading;
  for (Input& input : inputs_) {
    input.value = left_[input.curves.front().index] / input.curves.front().weight;
    for (const auto& [curve, weight] : input.curves) {
      const float value = left_[curve] / weight;
      input.value = input.is_stated ? std::min(input.value, value) : std::max(input.value, value);
    }
    if (input.is_stated) {
      for (const auto& [curve, weight] : input.curves) left_[curve] -= weight * input.value;
    }
    for (const auto& [channel, weight] : input.recipe) {
      reading.all[channel] += weight * input.value;
      if (input.shapes.empty()) reading.loose[channel] += weight * input.value;
    }
  }
  return reading;
}

/// Least squares within 0 and 1, on the actions that the face lacks. Each step changes the
/// expression that explains most, so that one which fits is not made up of several that nearly do.
void ExpressionTransfer::fit(const FaceChannels& wanted) {
  FaceChannels missing = wanted;
  for (Control& control : fitted_) control.value = 0.0F;
  for (int step = 0; step < kFittingSteps; ++step) {
    Control* best = nullptr;
    float best_change = 0.0F;
    float best_gain = kLeastGain;
    for (Control& control : fitted_) {
      float along = 0.0F;
      float squared = 0.0F;
      for (const auto& [channel, weight] : control.recipe) {
        along += own_[channel] ? 0.0F : weight * missing[channel];
        squared += own_[channel] ? 0.0F : weight * weight;
      }
      // Without its telling action there is no such expression, whatever else fits.
      const auto& [telling, telling_weight] = control.recipe.front();
      const float most = control.kind == ExpressionKind::Sum
                             ? 1.0F
                             : std::min(wanted[telling] / telling_weight, 1.0F);
      const float change =
          std::clamp(control.value + (along / squared), 0.0F, most) - control.value;
      const float gain = change * ((2.0F * along) - (change * squared));
      if (gain <= best_gain) continue;
      best = &control;
      best_change = change;
      best_gain = gain;
    }
    if (best == nullptr) break;
    for (const auto& [channel, weight] : best->recipe) missing[channel] -= weight * best_change;
    best->value += best_change;
  }
  for (Control& control : fitted_) {
    const float dead = dead_zone(control.kind);
    control.value = std::max(control.value - dead, 0.0F) / (1.0F - dead);
  }
  share_out_vowels();
}

/// Vowels that sum past 1 tear a mouth. Scaling them down would close it, so the widest makes up
/// for that.
void ExpressionTransfer::share_out_vowels() {
  static const int kJawOpen = expression_index("jawOpen");
  const auto opening_of = [](const Control& control) {
    const auto jaw = std::ranges::find(control.recipe, kJawOpen, &Ingredient::channel);
    return control.kind == ExpressionKind::Vowel && jaw != control.recipe.end() ? jaw->weight
                                                                                : 0.0F;
  };
  float sum = 0.0F;
  float opening = 0.0F;
  for (const Control& control : fitted_) {
    sum += control.kind == ExpressionKind::Vowel ? control.value : 0.0F;
    opening += opening_of(control) * control.value;
  }
  if (sum <= 1.0F) return;
  Control& widest = *std::ranges::max_element(fitted_, {}, opening_of);
  const float left = opening / sum;
  const float share = std::min((opening - left) / std::max(opening_of(widest) - left, 1e-6F), 1.0F);
  for (Control& control : fitted_) {
    if (control.kind == ExpressionKind::Vowel) control.value *= (1.0F - share) / sum;
  }
  widest.value += share;
}

void ExpressionTransfer::write(FaceChannels loose, std::span<float> weights) {
  static const int kJawOpen = expression_index("jawOpen");
  static const int kLipsTogether = expression_index("mouthClose");
  for (float& value : loose) value = std::clamp(value, 0.0F, 1.0F);
  // ARKit closes the lips over an open jaw. Further than that, they would pass through each other.
  loose[kLipsTogether] = std::min(loose[kLipsTogether], loose[kJawOpen]);
  if (!own_[kLipsTogether]) loose[kJawOpen] -= loose[kLipsTogether];
  fit(loose);

  std::ranges::fill(weights, 0.0F);
  const auto show = [&](const std::vector<Part>& shapes, float value) {
    for (const auto& [shape, weight] : shapes) {
      const float most = std::max({1.0F, weights[shape], weight * value});
      weights[shape] = std::min(weights[shape] + (weight * value), most);
    }
  };
  const auto spend = [&](const Control& control, float value) {
    show(control.shapes, value);
    for (const auto& [channel, weight] : control.recipe)
      loose[channel] = std::max(loose[channel] - (weight * value), 0.0F);
  };
  for (const Input& input : inputs_) show(input.shapes, input.value);
  for (const Control& control : fitted_) spend(control, control.value);
  for (const Control& pair : pairs_)
    spend(pair, std::min(loose[pair.recipe.front().channel], loose[pair.recipe.back().channel]));
  for (const Control& action : actions_) show(action.shapes, loose[action.recipe.front().channel]);
}

}  // namespace understudy
