// The library reads Draco and meshopt and writes neither, so their own encoders make these seeds.
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include <array>
#include <nlohmann/json.hpp>

#include "fuzz/seeds.h"
#include "samples/files.h"

namespace understudy::fuzz {
namespace {

/// A tetrahedron.
constexpr std::array<std::array<float, 3>, 4> kCorners{
    {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
constexpr std::array<unsigned, 12> kFaces{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};

/// The mesh hangs on a skin's joint, so that it is read.
nlohmann::json scene_without_data() {
  return nlohmann::json::parse(R"({
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0]}],
    "nodes": [{"name": "Hips", "children": [1]}, {"mesh": 0}],
    "skins": [{"joints": [0]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
    "accessors": [{"componentType": 5126, "count": 4, "type": "VEC3"},
                  {"componentType": 5125, "count": 12, "type": "SCALAR"}]})");
}

std::string glb_of(nlohmann::json json, std::string binary) {
  json["buffers"][0]["byteLength"] = binary.size();
  binary.resize((binary.size() + 3) / 4 * 4);
  return samples::glb_file(json.dump(), binary);
}

std::string draco_glb(draco::MeshEncoderMethod method) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(4);
  const int positions =
      builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  for (std::uint32_t face = 0; face < 4; ++face) {
    const auto corner = [&](std::size_t i) { return kCorners[kFaces[(3UL * face) + i]].data(); };
    builder.SetAttributeValuesForFace(positions, draco::FaceIndex(face), corner(0), corner(1),
                                      corner(2));
  }
  draco::Encoder encoder;
  encoder.SetEncodingMethod(method);
  encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 11);
  draco::EncoderBuffer packed;
  encoder.EncodeMeshToBuffer(*builder.Finalize(), &packed);

  nlohmann::json json = scene_without_data();
  json["bufferViews"][0] = {{"buffer", 0}, {"byteLength", packed.size()}};
  json["meshes"][0]["primitives"][0]["extensions"]["KHR_draco_mesh_compression"] = {
      {"bufferView", 0}, {"attributes", {{"POSITION", positions}}}};
  return glb_of(json, {packed.data(), packed.size()});
}

std::string meshopt_glb() {
  nlohmann::json json = scene_without_data();
  std::string binary;
  std::array<unsigned char, 512> packed{};
  const auto add_view = [&](std::size_t size, const char* mode, int count, int stride) {
    const std::size_t index = json["bufferViews"].size();
    json["accessors"][index]["bufferView"] = index;
    json["bufferViews"][index] = {{"buffer", 1}, {"byteLength", count * stride}};
    json["bufferViews"][index]["extensions"]["EXT_meshopt_compression"] = {
        {"buffer", 0},    {"byteOffset", binary.size()}, {"byteLength", size}, {"mode", mode},
        {"count", count}, {"byteStride", stride},        {"filter", "NONE"}};
    binary.append(reinterpret_cast<const char*>(packed.data()), size);
  };
  add_view(meshopt_encodeVertexBuffer(packed.data(), packed.size(), kCorners.data(), 4, 12),
           "ATTRIBUTES", 4, 12);
  add_view(meshopt_encodeIndexBuffer(packed.data(), packed.size(), kFaces.data(), kFaces.size()),
           "TRIANGLES", 12, 4);
  json["buffers"][1] = {{"byteLength", 48}};
  return glb_of(json, binary);
}

}  // namespace

std::vector<std::string> compressed_gltf_seeds() {
  return {draco_glb(draco::MESH_EDGEBREAKER_ENCODING), draco_glb(draco::MESH_SEQUENTIAL_ENCODING),
          meshopt_glb()};
}

}  // namespace understudy::fuzz
