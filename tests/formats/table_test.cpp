#include "samples/walk.h"
#include "support/support.h"
#include "understudy/asset.h"
#include "understudy/files.h"

namespace understudy {

namespace {

TEST(Table, BytesInMemoryAreThoseOfTheFile) {
  const test::ScratchFolder folder;
  const Asset figure = samples::make_figure({.mesh = true});
  const Clip walk = samples::make_walk({}).clip;
  for (const std::string extension : {".fbx", ".glb", ".gltf", ".bvh"}) {
    std::string bytes;
    serialise_asset(bytes, extension, figure, {&walk, 1});
    write_asset(folder / ("a" + extension), figure, {&walk, 1});
    EXPECT_EQ(bytes, read_file(folder / ("a" + extension))) << extension;
    EXPECT_EQ(parse_asset(bytes).clips.at(0).frame_count, walk.frame_count) << extension;
  }
}

TEST(Table, BytesFromMemoryNameNoFileUnlessTheyHaveAPath) {
  const test::ScratchFolder folder;
  write_file(folder / "a.png", "pixels");
  const std::string gltf =
      R"({"asset": {"version": "2.0"}, "nodes": [{"name": "a"}], "skins": [{"joints": [0]}],
                              "images": [{"uri": "a.png"}]})";
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  EXPECT_THAT(missing_files(parse_asset(gltf)), testing::ElementsAre("a.png"));
  std::filesystem::current_path(before);
  EXPECT_THAT(missing_files(parse_asset(gltf, {}, folder / "a.gltf")), testing::IsEmpty());
}

}  // namespace

}  // namespace understudy
