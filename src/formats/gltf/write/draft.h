// A GLB in the making, and the steps that fill it.
#pragma once
#include <nlohmann/json.hpp>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "formats/common/rebuild.h"
#include "formats/gltf/document.h"

namespace understudy::gltf {

/// Which kind of GPU buffer a view is for.
enum class Use : std::uint16_t { Other = 0, Vertices = 34962, Indices = 34963 };

template <typename Element>
std::string_view bytes_of(const std::vector<Element>& elements) {
  return {reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(Element)};
}

struct Draft {
  /// Adding a key to an object moves its other members: keep no reference across that.
  Json json = Json::object();
  std::string binary;                   ///< Buffer 0.
  std::vector<std::size_t> file_nodes;  ///< The file's index of each node of the skeleton.

  /// Adds `item` to the top-level array `list`, and returns its index.
  std::size_t append(const char* list, Json item);
  /// Adds `bytes` to buffer 0 at a multiple of four, and returns their offset.
  std::size_t add_bytes(std::string_view bytes);
  std::size_t add_view(std::string_view bytes, Use use = Use::Other);
  /// Adds an accessor with a view of its own. `width` is 1 to 4 or 16 numbers an element.
  std::size_t add_accessor(std::string_view bytes, Component component, std::size_t width,
                           Use use = Use::Other);
  /// The same, with the least and greatest values that positions and key times must state.
  std::size_t add_bounded_accessor(const std::vector<float>& values, std::size_t width,
                                   Use use = Use::Other);
  std::size_t add_matrices(const std::vector<glm::dmat4>& matrices);
  /// Makes `node` a child of `parent`, or with kNoNode a top node of the first scene.
  void attach(std::size_t node, int parent);

  void write_glb(const Sink& sink);
  /// One .gltf file, with buffer 0 as a data URI.
  std::string to_text() &&;
};

/// Gives `node` a translation, rotation and scale, leaving out those that are the default.
void set_transform(Json& node, const Transform& transform);

/// Collects the numbers below `json` that sit under `key`, or directly in an object under `key`.
void collect_indices(const Json& json, std::string_view key, std::set<std::size_t>& found);

/// The user's own document, with its buffers and images moved into buffer 0. It loses the
/// `dropped` animations and the data that only they use. Every other index stays as it is.
Draft repack(const GltfDocument& document, const std::set<std::size_t>& dropped,
             WriteReport& report);

/// Gives each vertex of a skinned mesh that has no weights those of the nearest that has.
void weigh_bare_vertices(Draft& draft, const GltfDocument& document);

/// Puts a node without a transform between the joints and a parent that scales them.
void unscale_armatures(Draft& draft);

/// A new document with the nodes of `skeleton`, at their indices.
Draft draft_skeleton(const Skeleton& skeleton);
/// A new document with the skeleton and skins of a glTF character, just as they are.
Draft draft_without_meshes(const Asset& character);
/// A new document with the skeleton, skins and meshes of `character`.
Draft draft_character(const Rebuilt& character, bool with_meshes);
/// A whole VRM Animation, from the stated slots of a character whose rest is a T-pose.
Draft draft_vrma(const Asset& character, const ClipsToWrite& given, WriteReport& report);

/// They come before the animations that the draft has.
void add_clips(Draft& draft, const Skeleton& skeleton, const ClipsToWrite& clips,
               WriteReport& report);

/// Returns `edit()`. The parts of a document that the reader had no need of are unchecked until
/// then.
template <typename Edit>
auto naming_damage(const Edit& edit) {
  try {
    return edit();
  } catch (const Json::exception& error) {
    fail(ErrorKind::Malformed, "the character's JSON is damaged ({}); export it again",
         printable(error.what()));
  }
}

}  // namespace understudy::gltf
