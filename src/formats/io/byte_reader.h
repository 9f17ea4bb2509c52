#pragma once
#include <bit>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "base/fail.h"

namespace understudy {

static_assert(std::endian::native == std::endian::little, "The file formats are little-endian.");

/// A cursor over bytes that throws Error rather than pass their end.
class ByteReader {
 public:
  /// `what` names the bytes in errors. Neither view is copied.
  explicit ByteReader(std::string_view bytes, std::string_view what = "the file")
      : bytes_(bytes), what_(what) {}

  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] std::size_t remaining() const { return bytes_.size() - position_; }

  void seek(std::size_t position) {
    if (position > bytes_.size()) fail_short(0, position);
    position_ = position;
  }

  std::string_view take(std::size_t count) {
    if (count > remaining()) fail_short(position_, count);
    const std::string_view taken = bytes_.substr(position_, count);
    position_ += count;
    return taken;
  }

  template <typename Value>
    requires std::is_trivially_copyable_v<Value>
  Value read() {
    Value value{};
    std::memcpy(&value, take(sizeof(Value)).data(), sizeof(Value));
    return value;
  }

 private:
  [[noreturn]] void fail_short(std::size_t from, std::size_t count) const {
    fail(ErrorKind::Malformed,
         "{} ends at byte {}, but {} bytes should follow byte {}; it is truncated or damaged, so "
         "copy or export it again",
         what_, bytes_.size(), count, from);
  }

  std::string_view bytes_;
  std::string_view what_;
  std::size_t position_ = 0;
};

}  // namespace understudy
