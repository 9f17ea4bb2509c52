#include "formats/gltf/draco.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include "base/limits.h"

namespace understudy::gltf {
namespace {

/// The faces and vertices together that a mesh claims, which the decoder takes memory for at once.
/// None unless it opens as version 2.2 of the bitstream does, which is the one that glTF takes.
std::optional<double> claimed_elements(draco::DecoderBuffer buffer) {
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() ||
      std::pair<int, int>(header.version_major, header.version_minor) < std::pair(2, 2)) {
    return std::nullopt;
  }
  draco::GeometryMetadata metadata;
  if ((header.flags & METADATA_FLAG_MASK) != 0 &&
      !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) {
    return std::nullopt;
  }
  std::uint8_t traversal = 0;
  if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING && !buffer.Decode(&traversal)) {
    return std::nullopt;
  }
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  if (!draco::DecodeVarint(&first, &buffer) || !draco::DecodeVarint(&second, &buffer)) {
    return std::nullopt;
  }
  return static_cast<double>(first) + second;
}

}  // namespace

DracoMesh::DracoMesh(const Value& primitive, Accessors& accessors)
    : attributes_(primitive["attributes"]), extension_(primitive["extensions"][kDracoExtension]) {
  limits::kVertices.check(attributes_["POSITION"].follow("accessors")["count"].whole());
  const std::string_view bytes = accessors.view_bytes(extension_["bufferView"]);
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  const std::optional<double> elements = claimed_elements(buffer);
  if (!elements) extension_.refuse("cannot be decompressed");
  constexpr double kBytesEach = 32.0;
  accessors.spend(kBytesEach * *elements);
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) extension_.refuse("cannot be decompressed");
  mesh_ = std::move(decoded).value();
  limits::kVertices.check(mesh_->num_points());
  accessors.spend(16.0 * mesh_->num_points() * mesh_->num_attributes());
}

std::size_t DracoMesh::vertex_count() const { return mesh_->num_points(); }

bool DracoMesh::has(std::string_view attribute) const {
  return static_cast<bool>(extension_["attributes"][attribute]);
}

std::vector<float> DracoMesh::floats(std::string_view attribute, std::size_t width) const {
  const Value id = extension_["attributes"][attribute];
  const int index = mesh_->GetAttributeIdByUniqueId(static_cast<std::uint32_t>(id.whole()));
  if (index < 0) id.refuse("is not in the compressed mesh");
  draco::PointAttribute& stored = *mesh_->attribute(index);
  stored.set_normalized(attributes_[attribute].follow("accessors")["normalized"].flag());
  std::vector<float> values(width * vertex_count());
  for (draco::PointIndex point(0); point < mesh_->num_points(); ++point) {
    const draco::AttributeValueIndex at = stored.mapped_index(point);
    if (at.value() >= stored.size() ||
        !stored.ConvertValue(at, static_cast<std::int8_t>(width), &values[width * point.value()])) {
      id.refuse("cannot be decompressed");
    }
  }
  refuse_infinite(id, values);
  return values;
}

std::vector<std::uint32_t> DracoMesh::corners() const {
  std::vector<std::uint32_t> corners;
  for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
    for (const draco::PointIndex& point : mesh_->face(face)) corners.push_back(point.value());
  }
  return corners;
}

}  // namespace understudy::gltf
