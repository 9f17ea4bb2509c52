// Checked reading of JSON, without the cost of compiling the library's full header.
#pragma once
#include <cstddef>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace understudy::gltf {

using Json = nlohmann::ordered_json;

/// Throws Error on bad syntax or past the limits. The encoding is guessed if it is not UTF-8.
std::shared_ptr<const Json> parse_json(std::string_view bytes);

/// A place in a JSON document, where there may be nothing. Asking for the wrong type, or for a
/// missing value with no fallback, throws an Error that names the place.
class Value {
 public:
  explicit Value(const Json& root) : root_(&root), json_(&root), parent_(&root) {}

  explicit operator bool() const { return json_ != nullptr; }
  [[nodiscard]] bool is_object() const;
  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_text() const;

  /// `key` must outlive the result.
  Value operator[](std::string_view key) const;
  Value operator[](std::size_t index) const;
  /// The length of an array. Like `items` and `keys`, it takes a missing value as empty.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::vector<Value> items() const;
  [[nodiscard]] std::vector<std::string_view> keys() const;

  [[nodiscard]] std::string_view text(std::string_view fallback = {}) const;
  [[nodiscard]] bool flag() const;
  /// A number that a float can hold.
  [[nodiscard]] double number() const;
  [[nodiscard]] float number_or(float fallback) const {
    return *this ? static_cast<float>(number()) : fallback;
  }
  /// Fills `values` from an array of that length. A missing array leaves them as they are.
  void numbers(std::span<double> values) const;
  /// A count, size or offset: a whole number below 2^32.
  [[nodiscard]] std::size_t whole() const;
  [[nodiscard]] std::size_t whole_or(std::size_t fallback) const {
    return *this ? whole() : fallback;
  }
  /// This number as an index into the top-level array `list`, such as "nodes".
  [[nodiscard]] std::size_t index_in(std::string_view list) const;
  /// The element of the top-level array `list` that this number refers to.
  [[nodiscard]] Value follow(std::string_view list) const;

  /// Such as "nodes[3].rotation". Slow: it is for messages.
  [[nodiscard]] std::string place() const;
  /// Throws Error (Malformed): the place, then `problem`, then what to do.
  [[noreturn]] void refuse(std::string_view problem) const;

 private:
  [[nodiscard]] Value child(const Json* json, std::string_view key) const;

  const Json* root_;
  const Json* json_;
  const Json* parent_;    ///< For a missing value, the nearest thing above it that exists,
  std::string_view key_;  ///< and the key that it lacks.
};

}  // namespace understudy::gltf
