// The glTF container: JSON, GLB chunks, buffers and URIs.
#pragma once
#include <array>
#include <cstdint>
#include <optional>

#include "formats/format.h"
#include "formats/gltf/json.h"

namespace understudy::gltf {

inline constexpr std::string_view kGlbMagic = "glTF";
inline constexpr std::string_view kJsonChunk = "JSON";
inline constexpr std::string_view kBinaryChunk{"BIN\0", 4};
/// Where the extras of an animation hold Clip::provenance.
inline constexpr const char* kProvenanceKey = "understudy";
inline constexpr std::array<std::string_view, 2> kMeshoptExtensions{"EXT_meshopt_compression",
                                                                    "KHR_meshopt_compression"};

enum class Component : std::uint16_t {
  Int8 = 5120,
  Uint8 = 5121,
  Int16 = 5122,
  Uint16 = 5123,
  Uint32 = 5125,
  Float = 5126,
};

struct GltfDocument final : Document {
  [[nodiscard]] Asset read(const ReadOptions& options) const override;
  [[nodiscard]] std::shared_ptr<const Document> with_root(const NewRoot& added) const override;
  [[nodiscard]] std::vector<SideFile> side_files() const override;

  bool binary = false;
  std::filesystem::path path;
  bool outside_files = false;  ///< As ReadOptions::outside_files.
  std::shared_ptr<const Json> json;
  /// No value where the file is missing or out of reach, and for meshopt's empty fallbacks.
  std::vector<std::optional<std::string>> buffers;
  std::vector<std::size_t> file_nodes;  ///< The file's index of each node of the skeleton.

  [[nodiscard]] Value root() const { return Value(*json); }
};

/// Parses .gltf or GLB, loads the buffers and finds the skeleton. Throws Error.
std::shared_ptr<GltfDocument> open_document(std::string bytes, const std::filesystem::path& path,
                                            bool outside_files);

/// The bytes of a buffer or image in a data URI, or in a file that `owner` may name; else no value.
std::optional<std::string> load_uri(const Value& item, const GltfDocument& owner);

/// The meshopt extension of a buffer view, if it has one.
Value meshopt_of(const Value& view);

}  // namespace understudy::gltf
