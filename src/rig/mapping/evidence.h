// Weighs a guess by the body model.
#pragma once
#include <algorithm>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

#include "rig/mapping/body_model.h"

namespace understudy::mapping {

/// One number for each cue, and then two for each proportion.
using Weights = std::array<float, kCues.size() + (2 * kProportions.size())>;

/// Those of body_model.h.
const Weights& fitted_weights();

enum class LimbKind : std::uint8_t { Arm, Leg };

/// A row of the model, found by its name at compile time.
template <const auto& Table>
struct Row {
  std::size_t index = 0;

  consteval Row(const char* name) : Row("", name) {}
  consteval Row(std::string_view prefix, std::string_view name) {
    for (; index < Table.size(); ++index) {
      const std::string_view row = Table[index].name;
      if (row.starts_with(prefix) && row.substr(prefix.size()) == name) return;
    }
    throw std::logic_error("the body model has no such row");
  }
};

/// The rows of one name for arms and for legs.
template <const auto& Table>
struct LimbRows {
  Row<Table> arm;
  Row<Table> leg;

  consteval LimbRows(const char* name) : arm("arm ", name), leg("leg ", name) {}
  [[nodiscard]] Row<Table> of(LimbKind kind) const { return kind == LimbKind::Arm ? arm : leg; }
};

/// The log of the odds of one guess, as a sum over its cues.
class Evidence {
 public:
  /// `cues`, if given, gets how much of each cue was seen. Fitting needs that.
  explicit Evidence(const Weights& weights, Weights* cues = nullptr)
      : weights_(&weights), cues_(cues) {}

  void add(Row<kCues> cue, float amount = 1.0F) { add_at(cue.index, amount); }
  void add(LimbKind kind, LimbRows<kCues> cue, float amount = 1.0F) { add(cue.of(kind), amount); }
  void add_if(bool seen, Row<kCues> cue) {
    if (seen) add(cue);
  }
  void add_if(bool seen, LimbKind kind, LimbRows<kCues> cue) { add_if(seen, cue.of(kind)); }

  void measure(Row<kProportions> proportion, float ratio);
  void measure(LimbKind kind, LimbRows<kProportions> proportion, float ratio) {
    measure(proportion.of(kind), ratio);
  }

  /// What the user or the file has stated outweighs all cues, for or against.
  void confirm() { score_ += kStated; }
  void rule_out() { score_ -= 10.0F * kStated; }
  [[nodiscard]] bool is_ruled_out() const { return score_ < -2.0F * kStated; }

  [[nodiscard]] float score() const { return score_; }

 private:
  static constexpr float kStated = 200.0F;

  void add_at(std::size_t index, float amount) {
    score_ += (*weights_)[index] * amount;
    if (cues_ != nullptr) (*cues_)[index] += amount;
  }

  const Weights* weights_;
  Weights* cues_;
  float score_ = 0.0F;
};

/// How far a ratio is from `usual`, give or take `spread` in its logarithm. It grows slowly, so
/// that a stylised body is unlikely but never ruled out.
float misfit(float ratio, float usual, float spread);

/// The probability of each of several guesses, one of which is right. Their scores are divided by
/// `caution`.
std::vector<float> probabilities(std::span<const float> scores, float caution);

}  // namespace understudy::mapping
