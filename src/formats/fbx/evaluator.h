// Evaluates a take at any time, in double precision and in the file's own units and axes.
#pragma once
#include <array>
#include <deque>
#include <unordered_map>
#include <vector>

#include "formats/fbx/curve.h"
#include "formats/fbx/takes.h"

namespace understudy::fbx {

/// Not for sharing among threads: each curve remembers where it was last read.
class Evaluator {
 public:
  /// Decodes the curves of `stack`. Both arguments must outlive the evaluator. Throws Error.
  Evaluator(const Scene& scene, const Stack& stack, ArrayDecoder& decoder);

  /// Whether the take keys that part of a model or shape, or holds it away from its rest value.
  [[nodiscard]] bool drives(Part part, int target) const;
  [[nodiscard]] const std::deque<KeyCurve>& curves() const { return curves_; }

  /// All layers blended.
  glm::dvec3 value(Part part, int target, double seconds);
  Channels channels(int model, double seconds);
  /// The node-to-world matrix of every model.
  std::vector<glm::dmat4> world(double seconds);

 private:
  struct Sampler {
    glm::dvec3 defaults{0.0};
    std::array<KeyCurve*, 3> curves{};

    [[nodiscard]] glm::dvec3 at(double seconds) const;
  };

  struct Contribution {
    int layer = 0;
    Sampler sampler;
  };

  /// One part of one target.
  struct Property {
    glm::dvec3 rest{0.0};
    std::vector<Contribution> contributions;  ///< From the bottom layer up.
    bool driven = false;
  };

  Sampler decode(const CurveSet& set, ArrayDecoder& decoder);

  const Scene& scene_;
  const Stack& stack_;
  std::deque<KeyCurve> curves_;
  std::unordered_map<const Record*, KeyCurve*> decoded_;
  std::uint64_t key_count_ = 0;
  std::vector<Sampler> layer_percents_;
  std::array<std::vector<Property>, kPartProperties.size()> properties_;  ///< By part and target.
};

}  // namespace understudy::fbx
