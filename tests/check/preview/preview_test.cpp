#include "understudy/preview.h"

#include <stb_image.h>

#include <set>

#include "check/preview/render.h"
#include "check/preview/sheet.h"
#include "check/walker.h"
#include "support/support.h"

namespace understudy::test {
namespace {

/// A picture as a PNG reader sees it.
struct Decoded {
  explicit Decoded(const preview::Picture& picture) {
    const std::string png = picture.to_png();
    const std::vector<stbi_uc> bytes(png.begin(), png.end());
    stbi_uc* data = stbi_load_from_memory(bytes.data(), static_cast<int>(bytes.size()), &width,
                                          &height, nullptr, 3);
    if (data == nullptr) throw std::runtime_error(stbi_failure_reason());
    for (int i = 0; i < 3 * width * height; i += 3)
      pixels.emplace_back(data[i], data[i + 1], data[i + 2]);
    stbi_image_free(data);
  }

  [[nodiscard]] glm::ivec3 at(int x, int y) const { return pixels.at((y * width) + x); }

  int width = 0;
  int height = 0;
  std::vector<glm::ivec3> pixels;
};

bool is_green(const glm::ivec3& c) { return c.r == 0 && c.b == 0 && c.g > 0; }
bool is_magenta(const glm::ivec3& c) { return 2 * c.r > 5 * c.g && c.b > 2 * c.g; }

void add_square(preview::Model& model, float half, float z, const glm::vec3& colour) {
  const auto first = static_cast<unsigned>(model.positions.size());
  for (const float y : {-half, half}) {
    for (const float x : {-half, half}) model.positions.emplace_back(x, 10.0F + y, z);
  }
  model.normals.resize(model.positions.size(), kForward);
  model.triangles.emplace_back(first, first + 1, first + 2);
  model.triangles.emplace_back(first + 2, first + 1, first + 3);
  model.colours.resize(model.triangles.size(), colour);
}

preview::Picture sheet_of(const Walker& walker, const PreviewOptions& options) {
  return preview::draw_sheet(measure::line_up(walker.playback(), std::nullopt), options);
}

TEST(Preview, NearHidesFarAndEdgesAreBlended) {
  preview::Model model;
  add_square(model, 0.105F, 0.01F, {0.0F, 1.0F, 0.0F});
  add_square(model, 0.3F, 0.0F, {1.0F, 0.0F, 0.0F});
  const Decoded image(
      render(model, {}, {glm::angleAxis(0.01F, kLeft), 10.0F * kUp, 100.0F, 80, 80}));
  const auto is_mostly_green = [](const glm::ivec3& c) { return c.g > 4 * c.r; };
  EXPECT_EQ(std::ranges::count_if(image.pixels, is_mostly_green), 20 * 20);
  EXPECT_GT(image.at(50, 40).r, 80);
  EXPECT_GT(image.at(50, 40).g, 80);
  EXPECT_GT(image.at(65, 40).r, 4 * image.at(65, 40).g);
  EXPECT_GT(image.at(75, 40).b, 230);
}

TEST(Preview, TheSourceStandsAboveTheResultInItsMaterials) {
  Walker result({}, {.mesh = true});
  for (Mesh& mesh : result.asset.meshes) {
    for (Surface& surface : mesh.surfaces) surface.material.base_colour = {0.0F, 1.0F, 0.0F, 1.0F};
  }
  const Walker source;
  const Decoded image(
      preview::draw_sheet(measure::line_up(result.playback(), source.playback()), {.frames = {5}}));
  const auto half = image.pixels.begin() + (image.width * image.height / 2);
  const auto is_skin = [](const glm::ivec3& c) { return c.g > 2 * std::max(c.r, c.b); };
  const auto is_right_limb = [](const glm::ivec3& c) { return c.b > 2 * c.r; };
  EXPECT_EQ(std::count_if(image.pixels.begin(), half, is_skin), 0);
  EXPECT_GT(std::count_if(image.pixels.begin(), half, is_right_limb), 1000);
  EXPECT_GT(std::count_if(half, image.pixels.end(), is_skin), 10000);
}

TEST(Preview, WhatIsInTheFloorIsMarked) {
  Walker walker({}, {.mesh = true});
  const auto marked = [&] {
    return std::ranges::count_if(Decoded(sheet_of(walker, {.frames = {5}})).pixels, is_magenta);
  };
  EXPECT_EQ(marked(), 0);
  walker.move([](float) { return -0.08F * kUp; });
  EXPECT_GT(marked(), 300);
}

TEST(Preview, TheMostExtremePoseIsShown) {
  Walker walker;
  walker.track(Slot::LeftUpperArm).rotations[37] = glm::angleAxis(kPi / 2, kForward);
  const std::vector<int> frames = extreme_frames(walker.playback(), 4);
  EXPECT_THAT(frames, testing::Contains(37));
  EXPECT_EQ(std::set(frames.begin(), frames.end()).size(), 4U);
  walker.stand();
  EXPECT_THAT(extreme_frames(walker.playback(), 4), testing::ElementsAre(0));
}

TEST(Preview, LabelsOfAnyBytesStayInThePicture) {
  const auto label = [](std::string_view text) {
    preview::Picture picture(40, 24, glm::vec3(1.0F));
    picture.write(2, 2, text, {0.0F, 1.0F, 0.0F});
    return Decoded(picture).pixels;
  };
  EXPECT_GT(std::ranges::count_if(label("a??"), is_green), 30);
  EXPECT_TRUE(label("a\xE6\xAD\xA9\n") == label("a??"));
  EXPECT_TRUE(label(std::string(5000, 'W')) == label("WWWWW"));
}

TEST(Preview, WrongOptionsAreNamed) {
  const Walker walker({}, {.fingers = false});
  EXPECT_TRUE(
      fails_with(ErrorKind::Usage, "frames 0 to 66", [&] { sheet_of(walker, {.frames = {67}}); }));
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "no leftIndexDistal",
                         [&] { sheet_of(walker, {.focus = Slot::LeftIndexDistal}); }));
  EXPECT_TRUE(fails_with(ErrorKind::Usage, ".png", [] { write_preview({}, {}, "out.jpg"); }));
}

}  // namespace
}  // namespace understudy::test
