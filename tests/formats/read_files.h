// Shared by the tests of the formats that are only read.
#pragma once
#include "formats/io/files.h"
#include "math/math.h"
#include "samples/files.h"
#include "support/support.h"
#include "understudy/asset.h"

namespace understudy::test {

class ReadFiles : public testing::Test {
 protected:
  [[nodiscard]] std::filesystem::path save(const std::string& name,
                                           const std::string& bytes) const {
    write_file(folder / name, bytes);
    return folder / name;
  }

  [[nodiscard]] testing::AssertionResult refused(ErrorKind kind, const std::string& words,
                                                 const std::string& name,
                                                 const std::string& bytes) const {
    return fails_with(kind, words, [&] { (void)read_asset(save(name, bytes)); });
  }

  ScratchFolder folder;
};

inline Transform joint_at(const Asset& asset, const std::string& name, int frame) {
  const Skeleton& skeleton = asset.skeleton;
  return skeleton.to_world(asset.clips.at(0).pose_at(skeleton, frame)).at(skeleton.find(name));
}

inline std::string with_all(std::string text, const std::string& old, const std::string& fresh) {
  EXPECT_THAT(text, testing::HasSubstr(old));
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += fresh.size()) {
    text.replace(at, old.size(), fresh);
  }
  return text;
}

}  // namespace understudy::test
