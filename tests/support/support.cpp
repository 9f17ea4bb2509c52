#include "support/support.h"

#include <fmt/format.h>

#include <random>

#include "formats/io/files.h"
#include "math/math.h"

namespace understudy::test {
namespace fs = std::filesystem;

fs::path shared_path(const std::string& relative) {
  return path_from_utf8(UNDERSTUDY_SHARED_DIR) / path_from_utf8(relative);
}

ScratchFolder::ScratchFolder()
    : path_(fs::temp_directory_path() / fmt::format("understudy-{:08x}", std::random_device()())) {
  fs::create_directories(path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path ScratchFolder::operator/(const std::string& name) const {
  return path_ / path_from_utf8(name);
}

testing::AssertionResult fails_with(ErrorKind kind, const std::string& words,
                                    const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    const std::string message = error.what();
    if (error.kind() == kind && message.find(words) != std::string::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure()
           << "threw kind " << static_cast<int>(error.kind()) << ": " << message;
  }
  return testing::AssertionFailure() << "threw nothing";
}

testing::AssertionResult near(const glm::vec3& actual, const glm::vec3& expected, float tolerance) {
  if (glm::distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << fmt::format("({}, {}, {}) is not ({}, {}, {})", actual.x, actual.y, actual.z,
                        expected.x, expected.y, expected.z);
}

testing::AssertionResult near(const glm::quat& actual, const glm::quat& expected, float degrees) {
  const float apart = angle_between(actual, expected) / kDegree;
  if (apart <= degrees) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the rotations are " << apart << " degrees apart";
}

}  // namespace understudy::test
