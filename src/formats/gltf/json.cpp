#include "formats/gltf/json.h"

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"

namespace understudy::gltf {
namespace {

/// An object that keeps its key order takes quadratic time to build.
constexpr Limit kMembers{"members in a JSON object", 10'000};
constexpr Limit kValues{"JSON values", 20'000'000};

/// Runs before parsing, since copying and printing JSON recurse.
void check_shape(std::string_view text) {
  std::vector<std::size_t> members{0};
  std::size_t values = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') {
      quoted = !quoted;
    } else if (quoted) {
      if (letter == '\\') ++at;
    } else if (letter == '{' || letter == '[') {
      limits::kNesting.check(members.size());
      members.push_back(0);
      ++values;
    } else if ((letter == '}' || letter == ']') && members.size() > 1) {
      members.pop_back();
    } else if (letter == ':') {
      kMembers.check(++members.back());
    } else if (letter == ',') {
      ++values;
    }
  }
  kValues.check(values);
}

/// Appends the way from `from` down to `target` to `path`, if there is one.
bool find_path(const Json& from, const Json* target, std::string& path) {
  if (&from == target) return true;
  if (!from.is_structured()) return false;
  std::size_t index = 0;
  for (auto item = from.begin(); item != from.end(); ++item, ++index) {
    if (!find_path(*item, target, path)) continue;
    path.insert(0, from.is_object() ? "." + item.key() : fmt::format("[{}]", index));
    return true;
  }
  return false;
}

}  // namespace

std::shared_ptr<const Json> parse_json(std::string_view bytes) {
  // Before the check, as the second byte of a Shift-JIS character may be a backslash.
  const std::string text = to_utf8(bytes);
  check_shape(text);
  try {
    return std::make_shared<const Json>(Json::parse(text));
  } catch (const Json::exception& error) {
    // The library's message runs "[its code] place and cause; last read: 'text of any length'".
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find(' ') + 1);
    constexpr std::size_t kLongest = 200;
    fail(ErrorKind::Malformed, "the JSON is truncated or damaged ({}); copy or export it again",
         printable(cause.substr(0, std::min(cause.find(';'), kLongest))));
  }
}

bool Value::is_object() const { return *this && json_->is_object(); }
bool Value::is_array() const { return *this && json_->is_array(); }
bool Value::is_text() const { return *this && json_->is_string(); }

Value Value::child(const Json* json, std::string_view key) const {
  Value value = *this;
  value.json_ = json;
  value.parent_ = json_;
  value.key_ = key;
  return value;
}

Value Value::operator[](std::string_view key) const {
  if (!*this) return *this;
  if (!is_object()) refuse("should be an object");
  for (const auto& [name, member] : json_->get_ref<const Json::object_t&>()) {
    if (name == key && !member.is_null()) return child(&member, key);
  }
  return child(nullptr, key);
}

Value Value::operator[](std::size_t index) const {
  if (index >= size()) refuse(fmt::format("has no element {}", index));
  return child(&(*json_)[index], {});
}

std::size_t Value::size() const {
  if (!*this) return 0;
  if (!is_array()) refuse("should be an array");
  return json_->size();
}

std::vector<Value> Value::items() const {
  std::vector<Value> items;
  items.reserve(size());
  for (std::size_t index = 0; index < size(); ++index) items.push_back((*this)[index]);
  return items;
}

std::vector<std::string_view> Value::keys() const {
  if (!*this) return {};
  if (!is_object()) refuse("should be an object");
  std::vector<std::string_view> keys;
  for (const auto& member : json_->get_ref<const Json::object_t&>())
    keys.emplace_back(member.first);
  return keys;
}

std::string_view Value::text(std::string_view fallback) const {
  if (!*this) return fallback;
  if (!is_text()) refuse("should be text");
  return json_->get_ref<const std::string&>();
}

bool Value::flag() const {
  if (*this && !json_->is_boolean()) refuse("should be true or false");
  return *this && json_->get<bool>();
}

double Value::number() const {
  if (!*this) refuse("is missing");
  if (!json_->is_number()) refuse("should be a number");
  const auto value = json_->get<double>();
  if (std::abs(value) > std::numeric_limits<float>::max()) refuse("is too large a number");
  return value;
}

void Value::numbers(std::span<double> values) const {
  if (!*this) return;
  if (size() != values.size()) refuse(fmt::format("should hold {} numbers", values.size()));
  for (std::size_t index = 0; index < values.size(); ++index) {
    values[index] = (*this)[index].number();
  }
}

std::size_t Value::whole() const {
  const double value = number();
  if (value < 0.0 || value > std::numeric_limits<std::uint32_t>::max() ||
      value != std::floor(value)) {
    refuse("should be a whole number from 0 to 4294967295");
  }
  return static_cast<std::size_t>(value);
}

std::size_t Value::index_in(std::string_view list) const {
  const std::size_t index = whole();
  const std::size_t count = Value(*root_)[list].size();
  if (index >= count) refuse(fmt::format("is {}, but the file has {} {}", index, count, list));
  return index;
}

Value Value::follow(std::string_view list) const { return Value(*root_)[list][index_in(list)]; }

std::string Value::place() const {
  std::string path;
  find_path(*root_, *this ? json_ : parent_, path);
  if (!*this) path += fmt::format(".{}", key_);
  return path.empty() ? "the JSON" : printable(path.substr(1));
}

void Value::refuse(std::string_view problem) const {
  fail(ErrorKind::Malformed, "{} {}; the file is damaged, so export it again", place(), problem);
}

}  // namespace understudy::gltf
