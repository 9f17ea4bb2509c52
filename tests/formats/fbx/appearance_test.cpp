#include <stb_image.h>

#include "fbx_text.h"
#include "formats/fbx/fbx.h"
#include "formats/io/files.h"
#include "math/math.h"
#include "support/support.h"

namespace understudy::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string layer(const std::string& kind, const std::string& mapping, const std::string& arrays) {
  const char* reference = arrays.find("Index") == std::string::npos ? "Direct" : "IndexToDirect";
  return kind + ": 0 {\nMappingInformationType: \"" + mapping + "\"\nReferenceInformationType: \"" +
         reference + "\"\n" + arrays + "}\n";
}

/// Two triangles of a square, with a UV seam at point 0 and a material, beside a joint.
struct Square : FbxText {
  Square() {
    joint("hips");
    model = add("Model", "square", "Mesh", "");
    geometry =
        add("Geometry", "", "Mesh",
            array("Vertices", "0,0,0,1,0,0,1,1,0,0,1,0") +
                array("PolygonVertexIndex", "0,1,-3,0,2,-4") +
                layer("LayerElementNormal", "AllSame", array("Normals", "0,0,2")) +
                layer("LayerElementUV", "ByPolygonVertex",
                      array("UV", "0,0,1,0,1,1,0,1,0.5,0.25") + array("UVIndex", "0,1,2,4,2,3")),
            model);
    material = add("Material", "paint", "", "", model);
  }

  void add_texture(const std::string& file, const std::string& role) {
    add("Texture", "", "", "RelativeFilename: \"" + file + "\"\n", material, role);
  }

  int model = 0;
  int geometry = 0;
  int material = 0;
};

/// A TGA file of one pixel.
std::string one_pixel(char red, char green, char blue) {
  return std::string("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0", 18) + blue + green + red;
}

TEST(FbxAppearance, SplitsPointsAtSeamsAndCarriesTheirShapes) {
  Square file;
  const int channel = file.add("Deformer", "lift", "BlendShapeChannel", "",
                               file.add("Deformer", "", "BlendShape", "", file.geometry));
  file.add("Geometry", "", "Shape", array("Indexes", "0") + array("Vertices", "0,0,3"), channel);
  EXPECT_TRUE(file.read().meshes.empty());
  const Mesh mesh = file.read({.appearance = true}).meshes.at(0);
  using glm::vec2;
  EXPECT_THAT(mesh.uvs.at(0),
              ElementsAre(vec2(0, 1), vec2(1, 1), vec2(1, 0), vec2(0.5F, 0.75F), vec2(0, 0)));
  EXPECT_THAT(mesh.normals, testing::Each(kForward));
  EXPECT_THAT(mesh.morphs.at(0).vertices, ElementsAre(0, 3));
  EXPECT_THAT(mesh.morphs[0].offsets, testing::Each(3.0F * kForward));
}

TEST(FbxAppearance, JoinsColourAndOpacityMapsInOnePng) {
  const ScratchFolder folder;
  write_file(folder / "in/textures/skin.tga", one_pixel(10, 20, 30));
  write_file(folder / "in/mask.tga", one_pixel(100, 100, 100));
  Square file;
  file.add_texture(R"(C:\art\skin.tga)", "DiffuseColor");
  file.add_texture("mask.tga", "TransparentColor");
  const Asset asset = fbx::read(file.text(), folder / "in/hero.fbx", {.appearance = true});
  const Material& material = asset.meshes.at(0).surfaces.at(0).material;
  EXPECT_EQ(material.alpha, AlphaMode::Blend);
  ASSERT_TRUE(material.colour_map.image);
  const std::string& png = material.colour_map.image->bytes;
  ASSERT_TRUE(png.starts_with("\x89PNG"));
  int size = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixel(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(png.data()),
                            static_cast<int>(png.size()), &size, &size, &size, 4),
      stbi_image_free);
  EXPECT_THAT(std::vector(pixel.get(), pixel.get() + 4), ElementsAre(10, 20, 30, 100));
}

TEST(FbxAppearance, ListsWhatAnotherFormatLoses) {
  const ScratchFolder folder;
  write_file(folder / "Pictures/outside.tga", one_pixel(1, 2, 3));
  write_file(folder / "in/bumps.tif", "not a picture");
  Square file;
  file.add_texture("../Pictures/outside.tga", "DiffuseColor");
  file.add_texture("bumps.tif", "NormalMap");
  file.add_texture("shine.png", "SpecularColor");
  file.add("Model", "lens", "Camera", "");
  const int levels = file.add("Model", "levels", "LodGroup", "");
  for (const char* name : {"fine", "coarse"}) {
    file.link(file.geometry, file.add("Model", name, "Mesh", "", levels));
  }
  const Asset asset = fbx::read(file.text(), folder / "in/hero.fbx", {});
  EXPECT_THAT(write_asset(folder / "out.glb", asset, {}).warnings,
              ElementsAre(HasSubstr("cameras and lights: lens"), HasSubstr("detail: coarse"),
                          HasSubstr("meshes: levels"), HasSubstr(": SpecularColor"),
                          HasSubstr("PSD: bumps.tif"), HasSubstr("`outside_files`): outside.tga")));
  EXPECT_EQ(read_asset(folder / "out.glb", {.appearance = true}).meshes.size(), 2U);
}

TEST(FbxAppearance, TrianglesFillAPolygonWithTwoNotches) {
  FbxText file;
  file.add("Geometry", "", "Mesh",
           array("Vertices", "0,0,0,3,0,0,3,3,0,2,3,0,2,1,0,1,1,0,1,3,0,0,3,0") +
               array("PolygonVertexIndex", "0,1,2,3,4,5,6,-8"),
           file.add("Model", "cup", "Mesh", "", file.joint("hips")));
  const Mesh mesh = file.read().meshes.at(0);
  float area = 0.0F;
  for (const glm::uvec3& t : mesh.triangles) {
    const std::vector<glm::vec3>& at = mesh.positions;
    area += glm::length(glm::cross(at[t.y] - at[t.x], at[t.z] - at[t.x])) / 2;
  }
  EXPECT_FLOAT_EQ(area, 7.0F);
}

}  // namespace
}  // namespace understudy::test
