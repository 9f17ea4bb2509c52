// The tree that an FBX file is made of, in the types of the binary encoding.
#pragma once
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.h"

struct libdeflate_decompressor;

namespace understudy::fbx {

inline constexpr Limit kTreeItems{"records and values in an FBX file", 16'000'000};

/// One field of a record. Copies are cheap: the bytes lie in the file or in an Arena.
struct Value {
  /// Integers: C, B, Z (8 bits), Y (16), I (32), L (64). Reals: F, D. Text: S. Bytes: R.
  /// Arrays: b, c, i, l, f, d.
  char type = 'I';
  bool deflated = false;
  std::uint32_t count = 0;  ///< Elements of an array.
  std::int64_t integer = 0;
  double real = 0.0;  ///< Integers fill this too.
  std::string_view bytes;

  [[nodiscard]] bool is_array() const { return type >= 'a'; }
  [[nodiscard]] bool is_text() const { return type == 'S'; }
  [[nodiscard]] bool is_real() const { return type == 'F' || type == 'D'; }
};

Value int_value(std::int64_t number, char type = 'I');
Value real_value(double number, char type = 'D');
/// `text` is not copied.
Value text_value(std::string_view text);
/// Bytes per element of an array type, or 0 for any other type.
std::size_t element_size(char type);

struct Record {
  std::string_view name;
  std::vector<Value> values;
  std::vector<Record> children;
  bool has_block = false;  ///< A list of children follows even if it is empty.

  [[nodiscard]] const Record* find(std::string_view child_name) const;
  [[nodiscard]] Record* find(std::string_view child_name);
  /// The first child of that name, or an empty record.
  [[nodiscard]] const Record& child(std::string_view child_name) const;
  /// The first child of that name, which is appended if there is none.
  Record& ensure(std::string_view child_name);
  Record& add(std::string_view child_name, std::vector<Value> child_values = {});

  [[nodiscard]] std::string_view text(std::size_t index = 0) const;
  [[nodiscard]] std::int64_t integer(std::size_t index = 0, std::int64_t fallback = 0) const;
  [[nodiscard]] double real(std::size_t index = 0, double fallback = 0.0) const;
  /// How many numbers the record lists, without decoding them.
  [[nodiscard]] std::size_t length() const;
};

/// Owns the bytes of values that are not in the file as they stand.
class Arena {
 public:
  std::string_view keep(std::string bytes) { return blocks_.emplace_back(std::move(bytes)); }
  Value text(std::string text) { return text_value(keep(std::move(text))); }
  /// An object's name as binary files store it.
  Value object_name(std::string_view name, std::string_view class_name);

  template <typename Number>
  Value array(char type, std::span<const Number> numbers) {
    const auto* first = reinterpret_cast<const char*>(numbers.data());
    return {.type = type,
            .count = static_cast<std::uint32_t>(numbers.size()),
            .bytes = keep(std::string(first, first + numbers.size_bytes()))};
  }
  /// `plain`, an array, compressed.
  Value deflate(const Value& plain);

 private:
  std::deque<std::string> blocks_;
};

/// Decodes arrays on demand, and holds their total size within the limit.
class ArrayDecoder {
 public:
  ArrayDecoder();

  /// The record's array, or its values in a row as FBX 6 has them. `Number` is float, double,
  /// std::int32_t or std::int64_t.
  template <typename Number>
  std::vector<Number> numbers(const Record& record);

 private:
  template <typename Stored, typename Number>
  std::vector<Number> decode(const Record& record);

  std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater_;
  std::uint64_t decoded_bytes_ = 0;
};

/// A parsed file. The records point into `storage`.
struct Tree {
  Record root;
  int version = 0;  ///< Such as 7400.
  bool binary = false;
  Arena storage;
};

/// A name from the file, made safe to show in a message.
std::string shown(std::string_view name);

}  // namespace understudy::fbx
