// The user's document while it is edited.
#pragma once
#include <set>
#include <string>

#include "formats/common/clips_to_write.h"
#include "formats/fbx/document.h"

namespace understudy::fbx {

/// A copy of the records. Their arrays still lie in the original, compressed as they were.
class Draft {
 public:
  explicit Draft(const FbxDocument& original);

  /// Adds an object, and returns its id. `body` has the kind and the children.
  std::int64_t add_object(Record body, std::string_view name, std::string_view class_name,
                          std::string_view type = "");
  /// Connects to a property of `target` or, if `property` is empty, to the object itself.
  void connect(std::int64_t source, std::int64_t target, std::string_view property = "");
  /// Takes out the objects with those ids, and their connections.
  void remove(const std::set<std::int64_t>& ids);
  /// The copy of one of the original's objects.
  Record& copy_of(const Object& object);
  /// The time of a frame in the file's ticks.
  [[nodiscard]] std::int64_t ticks(const FrameRate& rate, int frame) const;
  /// Brings the counts and the header up to date, and gives the binary file to `sink`.
  void write(const Sink& sink);
  std::string to_bytes();

  const FbxDocument& document;
  Record root;
  Arena arena;
  std::set<std::string_view> unlimited_nodes;  ///< Those that had a limit switched off.

 private:
  std::set<std::int64_t> taken_ids_;
  std::set<std::string_view> touched_kinds_;
  std::int64_t last_id_ = 1'000'000;
};

/// A top-level section, which is put in front of `next` if the file lacks it.
Record& section(Record& root, std::string_view name, std::string_view next);

/// Adds a property to `owner`, or sets the value of the one that it has.
Record& set_property(Record& owner, std::string_view name, std::string_view type,
                     std::string_view label, std::string_view flags, const Value& value);
void set_vector_property(Record& owner, std::string_view name, std::string_view type,
                         const glm::dvec3& value);
void set_time_property(Record& owner, std::string_view name, std::int64_t ticks);

/// Adds `clip`, one of `clips`, as a stack of one layer, with its Take.
void add_clip(Draft& draft, const Skeleton& skeleton, const ClipsToWrite& clips, const Clip& clip,
              const std::string& name);

/// Takes out the document's own takes that the request does not keep, and returns the others.
std::vector<const Stack*> sift_own_takes(Draft& draft, const WriteRequest& request,
                                         WriteReport& report);
/// Importers play the first take of a file.
void put_takes_last(Draft& draft, std::span<const Stack* const> own);

/// Gives each point of a skinned mesh that has no weights those of the nearest that has.
void weigh_bare_points(Draft& draft);

/// Leaves the hierarchy without its geometry, skins, shapes and materials.
void remove_meshes(Draft& draft);

/// Adds a Video that holds the picture `bytes`, and returns its id. Neither text is copied.
std::int64_t add_video(Draft& draft, std::string_view file, std::string_view bytes);
/// Moves the textures that are files of their own into the document.
void embed_textures(Draft& draft, WriteReport& report);

}  // namespace understudy::fbx
