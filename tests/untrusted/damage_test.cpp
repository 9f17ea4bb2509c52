#ifndef _WIN32
#include <sys/resource.h>
#endif

#include <csignal>
#include <fstream>

#include "file_bytes.h"
#include "fuzz/seeds.h"
#include "fuzz/targets.h"

namespace understudy::test {
namespace {

TEST(FuzzTargets, AcceptTheirSeedsAndRefuseThemCutShort) {
  const ScratchFolder folder;
  for (const fuzz::Target& target : fuzz::targets()) {
    const std::vector<std::string> seeds = target.seeds(folder.path());
    EXPECT_FALSE(seeds.empty()) << target.name;
    for (const std::string& seed : seeds) {
      EXPECT_TRUE(target.run(seed, folder.path())) << target.name;
      // A recording is meant to open after a crash.
      const bool is_recording = std::string_view(target.name) == "capture" && &seed == seeds.data();
      EXPECT_EQ(target.run(seed.substr(0, seed.size() / 2), folder.path()), is_recording)
          << target.name;
    }
  }
}

TEST(FuzzTargets, CompressedSeedsReachTheirDecoders) {
  for (const std::string& seed : fuzz::compressed_gltf_seeds()) {
    const Mesh mesh = read_bytes(seed, "a.glb").meshes.at(0);
    float volume = 0.0F;
    for (const auto& corners : mesh.triangles) {
      volume += glm::dot(mesh.positions[corners[0]],
                         glm::cross(mesh.positions[corners[1]], mesh.positions[corners[2]]));
    }
    EXPECT_EQ(mesh.triangles.size(), 4U);
    EXPECT_NEAR(volume / 6.0F, 1.0F / 6.0F, 1e-3F);
  }
}

TEST(Recognition, ABufferThatOpensWithABraceIsNoGltfFile) {
  const std::string floats("{\x14\x2E\x3E\0\0\0\0", 8);
  EXPECT_TRUE(fails_with(ErrorKind::Unsupported, "a.bin", [&] { read_bytes(floats, "a.bin"); }));
}

#ifndef _WIN32  // It has no limit on the size of a file.
TEST(FullDisk, LeavesTheOldOutputWholeAndNoDraft) {
  const ScratchFolder folder;
  const Asset character = read_bytes(fuzz::gltf_seeds(folder.path()).front(), "a.glb");
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
  const rlimit full{.rlim_cur = 300, .rlim_max = usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  for (const std::string name : {"fbx/out.fbx", "glb/out.glb", "bvh/out.bvh"}) {
    write_file(folder / name, "old");
    setrlimit(RLIMIT_FSIZE, &full);
    const auto refused = fails_with(ErrorKind::Io, name + ": cannot be written", [&] {
      write_asset(folder / name, character, character.clips);
    });
    setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_TRUE(refused);
    EXPECT_EQ(read_file(folder / name), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator((folder / name).parent_path()), {}),
              1);
  }
  std::signal(SIGXFSZ, handler);
}
#endif

TEST(Limits, AHugeFileIsRefusedUnread) {
  const ScratchFolder folder;
  // Sparse, so it takes no room.
  (std::ofstream(folder / "a.bvh") << "HIERARCHY").seekp(3LL << 30).put('\n');
  EXPECT_TRUE(fails_with(ErrorKind::TooLarge, "bytes in a file",
                         [&] { return read_asset(folder / "a.bvh"); }));
}

TEST(Limits, AllOfTheCorpusIsReadButTheHundredHourTake) {
  SKIP_WITHOUT_CORPUS();
  int count = 0;
  for (const char* part : {"characters", "clips", "fbx-conformance"}) {
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(shared_path("corpus") / part)) {
      const std::filesystem::path& path = entry.path();
      if (entry.is_directory() || path.extension() == ".bin") continue;
      ++count;
      const auto read = [&] { return read_asset(path); };
      if (path.stem() == "maya-huge-stepped-tangents-7700-ascii") {
        EXPECT_TRUE(fails_with(ErrorKind::TooLarge, "frames in a clip", read));
      } else {
        EXPECT_NO_THROW(read()) << path;
      }
    }
  }
  EXPECT_GT(count, 100);
}

}  // namespace
}  // namespace understudy::test
