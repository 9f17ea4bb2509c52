#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <webp/encode.h>

#include <algorithm>

#include "sample.h"

namespace understudy::gltf {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string webp_pixel() {
  const std::array<std::uint8_t, 3> rgb{200, 100, 0};
  std::uint8_t* data = nullptr;
  const std::size_t size = WebPEncodeLosslessRGB(rgb.data(), 1, 1, 3, &data);
  std::string bytes(data, data + size);
  WebPFree(data);
  return bytes;
}

TEST(GltfAppearance, TexturesAndTheirUvsReachAnFbxFile) {
  const test::ScratchFolder folder;
  Sample sample = skinned_sample();
  const int uvs = sample.floats({0, 0, 1, 0, 0, 1}, "VEC2");
  const int picture = sample.view_of(webp_pixel());
  sample.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = uvs;
  sample.json["images"][0] = {{"name", "../face"}, {"bufferView", picture}};
  sample.json["textures"][0]["extensions"]["EXT_texture_webp"]["source"] = 0;
  sample.json["extensionsUsed"] = {"EXT_texture_webp", "VRMC_springBone"};
  sample.json["materials"][0]["occlusionTexture"]["index"] = 0;
  auto& use = sample.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"];
  use["index"] = 0;
  use["extensions"]["KHR_texture_transform"] = {{"offset", {0.25, 0}}, {"scale", {0.5, 2}}};

  EXPECT_THAT(write_asset(folder / "out.fbx", sample.load(), {}).warnings,
              ElementsAre(HasSubstr("extensions: VRMC_springBone"), HasSubstr("maps of: red")));
  const Mesh mesh = read_asset(folder / "out.fbx", {.appearance = true}).meshes.at(0);
  using glm::vec2;
  EXPECT_THAT(mesh.uvs.at(0), ElementsAre(vec2(0.25F, 0), vec2(0.75F, 0), vec2(0.25F, 2)));
  const auto image = mesh.surfaces.at(0).material.colour_map.image;
  ASSERT_TRUE(image);
  EXPECT_EQ(image->name, "face");
  EXPECT_TRUE(image->bytes.starts_with("\x89PNG"));
  EXPECT_EQ(mesh.morphs.at(1).name, "blink");
  EXPECT_EQ(mesh.morphs[1].weight, 0.25F);
}

TEST(GltfAppearance, DracoMeshesAreDecoded) {
  const std::array<glm::vec3, 3> points{{{0, 1.6F, 0}, {0.2F, 0, 0}, {0, 1, 0}}};
  const std::array<glm::u8vec4, 3> joints{{{0, 0, 0, 0}, {1, 0, 0, 0}, {2, 0, 0, 0}}};
  const glm::u8vec4 weights(255, 0, 0, 0);
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const auto add = [&](auto kind, auto type, const auto& a, const auto& b, const auto& c) {
    const int id = builder.AddAttribute(kind, a.length(), type);
    builder.SetAttributeValuesForFace(id, draco::FaceIndex(0), &a, &b, &c);
    return id;
  };
  using Kind = draco::GeometryAttribute;
  const nlohmann::ordered_json attributes{
      {"POSITION", add(Kind::POSITION, draco::DT_FLOAT32, points[0], points[1], points[2])},
      {"JOINTS_0", add(Kind::GENERIC, draco::DT_UINT8, joints[0], joints[1], joints[2])},
      {"WEIGHTS_0", add(Kind::GENERIC, draco::DT_UINT8, weights, weights, weights)}};
  draco::EncoderBuffer packed;
  ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());

  Sample sample = skinned_sample();
  for (const int accessor : {0, 2, 3}) sample.json["accessors"][accessor].erase("bufferView");
  const int view = sample.view_of({packed.data(), packed.size()});
  sample.json["meshes"][0]["primitives"][0]["extensions"]["KHR_draco_mesh_compression"] = {
      {"bufferView", view}, {"attributes", attributes}};
  const Mesh mesh = sample.load().meshes.at(0);
  ASSERT_EQ(mesh.influences.size(), 3U);
  ASSERT_EQ(mesh.triangles.size(), 1U);
  for (int vertex = 0; vertex < 3; ++vertex) {
    EXPECT_TRUE(
        test::near(mesh.positions[vertex], points.at(mesh.influences[vertex].joint), 1e-5F));
  }
  // After the header of 11 bytes and the kind of traversal come the counts of vertices and faces.
  std::string bomb(packed.data(), packed.size());
  ASSERT_EQ(bomb.substr(12, 2), "\3\1");
  Sample claiming = sample;
  claiming.json["meshes"][0]["primitives"][0]["extensions"]["KHR_draco_mesh_compression"]
               ["bufferView"] = claiming.view_of(bomb.replace(13, 1, "\x80\x80\x80\x80\4"));
  EXPECT_TRUE(
      test::fails_with(ErrorKind::TooLarge, "decompressed", [&] { return claiming.load(); }));
  sample.json["bufferViews"][view]["byteLength"] = 12;
  EXPECT_TRUE(
      test::fails_with(ErrorKind::Malformed, "decompressed", [&] { return sample.load(); }));
}

}  // namespace
}  // namespace understudy::gltf
