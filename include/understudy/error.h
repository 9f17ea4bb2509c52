// How failures are reported.
#pragma once
#include <cstdint>
#include <stdexcept>
#include <string>

namespace understudy {

/// What went wrong, for a caller that treats some failures differently.
enum class ErrorKind : std::uint8_t {
  Io,           ///< A file cannot be opened, read or written.
  Malformed,    ///< A file is truncated or breaks the rules of its format.
  Unsupported,  ///< A format or feature that Understudy does not handle.
  TooLarge,     ///< A file is past one of the size limits.
  Unusable,     ///< A sound file that cannot do the job: no skeleton, no keys, no hips.
  Usage,        ///< An argument or setting is wrong.
};

/// The one exception that Understudy throws. Its message is written for the end user: the file,
/// the place, the cause and what to do.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

 private:
  ErrorKind kind_;
};

}  // namespace understudy
