// Checksums that tell whether anything behind a result has changed. They resist no forgery.
#pragma once
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "understudy/files.h"
#include "understudy/rig.h"

namespace understudy {

class Digest {
 public:
  /// Takes text, numbers, vectors of them, and other values that have no padding.
  template <typename... Values>
  Digest& add(const Values&... values) {
    (add_one(values), ...);
    return *this;
  }

  /// 16 hexadecimal digits.
  [[nodiscard]] std::string text() const;

 private:
  void add_bytes(const void* bytes, std::size_t size);

  template <typename Value>
  void add_one(const Value& value) {
    if constexpr (requires { value.data(); }) {
      static_assert(std::is_trivially_copyable_v<typename Value::value_type>);
      add_one(std::uint64_t{value.size()});  // As wide everywhere, since projects store digests.
      add_bytes(value.data(), value.size() * sizeof(*value.data()));
    } else {
      static_assert(std::is_trivially_copyable_v<Value>);
      add_bytes(&value, sizeof(value));
    }
  }

  std::uint64_t hash_ = 0;
};

/// Of the motion, without the name.
std::string digest_of_clip(const Clip& clip);
/// With the content of its pose files, wherever they are.
std::string digest_of_spec(RigSpec spec);
/// Of all that retargeting takes from a rig. Two files with one skeleton still differ if their
/// motion led to different reference poses, or if their meshes differ.
std::string digest_of_rig(const Asset& asset, const Rig& rig);
/// Of the version, and of the running program itself where the system shows it.
const std::string& digest_of_program();

}  // namespace understudy
