// Helpers for all the tests.
#pragma once
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>

#include "understudy/error.h"
#include "understudy/skeleton.h"

/// Reports the test as skipped where the third-party files are not beside the checkout.
#define SKIP_WITHOUT_CORPUS()                                            \
  if (!std::filesystem::exists(understudy::test::shared_path("corpus"))) \
  GTEST_SKIP() << "../shared/corpus is not there"

namespace understudy::test {

/// A path below ../shared, such as "corpus/clips/mixamo-walk.fbx".
std::filesystem::path shared_path(const std::string& relative);

/// A new empty folder that is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder(ScratchFolder&&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ScratchFolder& operator=(ScratchFolder&&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const;

 private:
  std::filesystem::path path_;
};

/// Succeeds if `work` throws an Error of `kind` whose message contains `words`.
testing::AssertionResult fails_with(ErrorKind kind, const std::string& words,
                                    const std::function<void()>& work);

testing::AssertionResult near(const glm::vec3& actual, const glm::vec3& expected, float tolerance);
testing::AssertionResult near(const glm::quat& actual, const glm::quat& expected, float degrees);

}  // namespace understudy::test
