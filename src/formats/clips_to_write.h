#pragma once
#include <span>
#include <vector>

#include "formats/format.h"

namespace understudy {

/// What a node's track is multiplied and divided by, once scales are taken out of the skeleton.
struct Rescale {
  float translation_factor = 1.0F;
  glm::vec3 scale_divisor{1.0F};
};

/// The clips for a file. A clip may take a gigabyte, so it is copied only a track at a time.
class ClipsToWrite {
 public:
  /// These clips as they are. They must outlive it.
  explicit ClipsToWrite(std::span<const Clip> clips) : given_(clips) {}
  /// The request's clips, after the character's own if those are kept. `report` counts them if not.
  ClipsToWrite(const WriteRequest& request, WriteReport& report);

  /// For their names and timing; the motion comes from `track` and `curves`.
  [[nodiscard]] std::vector<const Clip*> all() const;
  [[nodiscard]] Track track(const Clip& clip, std::size_t node) const;
  /// None in a file without meshes.
  [[nodiscard]] std::span<const Curve> curves(const Clip& clip) const;

  /// One for each node.
  void set_rescales(std::vector<Rescale> rescales) { rescales_ = std::move(rescales); }

 private:
  std::span<const Clip> own_;
  std::vector<Clip> own_read_again_;
  std::span<const Clip> given_;
  bool with_curves_ = true;
  std::vector<Rescale> rescales_;
};

}  // namespace understudy
