#include "read_files.h"

namespace understudy::test {
namespace {

using Foreign = ReadFiles;

TEST_F(Foreign, IsKnownByItsContentWhateverItsName) {
  std::string markers(1024, '\0');
  markers.replace(0, 2, "\x02\x50");
  markers[515] = 84;
  const std::string zip = samples::npz_file({{"walk", "x"}}, false);
  const std::pair<std::string, const char*> files[] = {
      {"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "git lfs pull"},
      {"BLENDER-v304", "export it from Blender"},
      {"\xC1\x83\x2A\x9E\xF8", "Asset Actions > Export"},
      {"<?xml version=\"1.0\"?>\n<COLLADA version=\"1.4.1\">", "COLLADA"},
      {markers, "markers and no skeleton"},
      {"#usda 1.0\n", "USD"},
      {"PXR-USDC", "USD"},
      {with_all(zip, "walk.npy", "a.b.usdc"), "USD"},
      {with_all(zip, "walk.npy", "walk.fbx"), "unpack it"},
      {"Pmd....", "save it as PMX"},
      {"\x80\x04\x95", "never loaded"}};
  for (const auto& [bytes, advice] : files) {
    EXPECT_TRUE(refused(ErrorKind::Unsupported, advice, "walk.fbx", bytes)) << advice;
  }
}

TEST_F(Foreign, IsKnownByItsNameWhereTheContentIsOnlyAContainer) {
  EXPECT_TRUE(refused(ErrorKind::Unsupported, "Blender", "hero.BLEND", "\x28\xB5\x2F\xFD"));
  EXPECT_TRUE(refused(ErrorKind::Unsupported, "Biped", "walk.bip", "\xD0\xCF\x11\xE0"));
  EXPECT_TRUE(refused(ErrorKind::Unsupported, "git lfs", "hero.blend", "version https://git-lfs"));
  EXPECT_TRUE(refused(ErrorKind::Unsupported, "not an FBX", "hero.b", "anything"));
}

}  // namespace
}  // namespace understudy::test
