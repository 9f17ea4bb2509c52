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

/// Whether one of the character's own takes stays in the file. It goes if it is empty, if the
/// request keeps none, or if a new clip has its name; `report` tells of the last two.
bool keeps_take(const WriteRequest& request, const Take& own, WriteReport& report);

/// The clips for a file. A clip may take a gigabyte, so it is copied only a track at a time.
class ClipsToWrite {
 public:
  /// These clips as they are. They must outlive it.
  explicit ClipsToWrite(std::span<const Clip> clips, bool meshes = true)
      : given_(clips), has_meshes_(meshes) {}
  /// The request's clips, and then those of the character's own that are kept.
  ClipsToWrite(const WriteRequest& request, WriteReport& report);

  /// For their names and timing; the motion comes from `track` and `curves`.
  [[nodiscard]] std::vector<const Clip*> all() const;
  [[nodiscard]] Track track(const Clip& clip, std::size_t node) const;
  /// None in a file without meshes.
  [[nodiscard]] std::span<const Curve> curves(const Clip& clip) const;

  [[nodiscard]] bool has_meshes() const { return has_meshes_; }

  /// One for each node.
  void set_rescales(std::vector<Rescale> rescales) { rescales_ = std::move(rescales); }

 private:
  std::span<const Clip> given_;
  std::vector<const Clip*> own_;
  std::shared_ptr<const Asset> read_again_;  ///< Holds those, if the character was read without.
  bool has_meshes_ = true;
  std::vector<Rescale> rescales_;
};

}  // namespace understudy
