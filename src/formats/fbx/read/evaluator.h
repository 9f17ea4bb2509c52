// Evaluates a take at any time, in double precision and in the file's own units and axes.
#pragma once
#include <array>
#include <optional>
#include <unordered_map>
#include <vector>

#include "formats/fbx/read/keys.h"
#include "formats/fbx/read/takes.h"

namespace understudy::fbx {

/// Not for sharing among threads: each curve remembers where it was last read.
class Evaluator {
 public:
  /// The arguments must outlive it. A curve is decoded when it is first read, which may throw
  /// Error.
  Evaluator(const Scene& scene, const Stack& stack, ArrayDecoder& decoder);

  /// Whether the take keys that part of a model or shape, or holds it away from its rest value.
  [[nodiscard]] bool drives(Animated part, int target) const;
  /// The records of the take's curves.
  [[nodiscard]] const std::vector<const Record*>& curves() const { return records_; }
  std::span<const double> key_times(const Record& curve) { return reader_.times(curve); }
  /// Frees the curves that were decoded so far.
  void forget_curves();

  /// All layers blended.
  glm::dvec3 value(Animated part, int target, double seconds);
  Channels channels(int model, double seconds);
  /// The node-to-world matrix of every model.
  std::vector<glm::dmat4> world(double seconds);

 private:
  struct Source {
    const Record* record = nullptr;
    std::optional<KeyCurve> curve;
  };

  struct Sampler {
    glm::dvec3 defaults{0.0};
    std::array<Source*, 3> sources{};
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

  Sampler make_sampler(const CurveSet& set);
  KeyCurve& decode(Source& source);
  glm::dvec3 sample(const Sampler& sampler, double seconds);

  const Scene& scene_;
  const Stack& stack_;
  KeyReader reader_;
  std::vector<const Record*> records_;
  std::unordered_map<const Record*, Source> sources_;
  std::vector<Source*> decoded_;
  std::uint64_t decoded_keys_ = 0;
  std::vector<Sampler> layer_percents_;
  std::array<std::vector<Property>, kAnimatedCount> properties_;  ///< By part and target.
};

}  // namespace understudy::fbx
