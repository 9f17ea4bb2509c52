#include "formats/json/json.h"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/io/encodings.h"
#include "formats/io/files.h"

namespace understudy {
namespace {

/// The library would let the last of two keys of one name win, in silence.
Json parse_strictly(const std::string& text) {
  // Its objects and lists take quadratic time to build.
  constexpr Limit kItems{"items in a JSON object or list", 100'000};
  struct Open {
    std::set<std::string> keys;
    std::size_t items = 0;
  };
  std::vector<Open> open;
  std::istringstream stream(text);
  const auto check = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    using Event = Json::parse_event_t;
    limits::kNesting.check(depth);
    open.resize(depth + 1);
    if (event == Event::object_end || event == Event::array_end) return true;
    if (event != Event::key) {
      kItems.check(++open.back().items);
    } else if (!open.back().keys.insert(parsed.get<std::string>()).second) {
      fail(ErrorKind::Usage, "line {}: '{}' is there twice; keep one",
           1 + std::count(text.begin(), text.begin() + stream.tellg(), '\n'),
           parsed.get<std::string>());
    }
    return true;
  };
  return Json::parse(stream, check, true, /*ignore_comments=*/true);
}

}  // namespace

JsonValue::JsonValue(std::shared_ptr<const Json> value, std::string place)
    : value_(std::move(value)), place_(std::move(place)) {}

JsonValue JsonValue::parse(const std::string& text, std::string_view format, int version) {
  auto document = std::make_shared<Json>();
  try {
    *document = parse_strictly(text);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    fail(ErrorKind::Usage, "this is not valid JSON: {}", message.substr(message.find("] ") + 2));
  }
  const JsonValue root(document, "");
  if (const auto stated = root.find("format"); stated && lower_case(stated->text()) != format) {
    fail(ErrorKind::Usage, "this is an '{}' file, where '{}' is needed", stated->text(), format);
  }
  // A hand-written file with no version is of the first.
  const auto stated = root.find("version");
  if (stated && (stated->integer() < 1 || stated->integer() > version)) {
    fail(ErrorKind::Unsupported, "its version is {}, and this Understudy reads up to {}; upgrade",
         stated->integer(), version);
  }
  for (const auto& [key, value] : root.members()) {
    const std::string word = lower_case(key);
    if (word == "format" || word == "version" || word == "checksum") document->erase(key);
  }
  return root;
}

void JsonValue::refuse(std::string_view why) const {
  fail(ErrorKind::Usage, "{}: {}", place_.empty() ? "the top level" : place_, why);
}

JsonValue JsonValue::child(const Json& value, std::string_view key) const {
  const bool joined = place_.empty() || key.starts_with('[');
  return {{value_, &value}, fmt::format("{}{}{}", place_, joined ? "" : ".", key)};
}

bool JsonValue::is_null() const { return value_->is_null(); }
bool JsonValue::is_array() const { return value_->is_array(); }
bool JsonValue::is_object() const { return value_->is_object(); }

bool JsonValue::boolean() const {
  if (!value_->is_boolean()) refuse("must be true or false");
  return value_->get<bool>();
}

double JsonValue::number() const {
  if (!value_->is_number() || std::abs(value_->get<double>()) > 1e30) refuse("must be a number");
  return value_->get<double>();
}

int JsonValue::integer() const {
  const double value = number();
  if (value != std::floor(value) || std::abs(value) > std::numeric_limits<int>::max()) {
    refuse("must be a whole number");
  }
  return static_cast<int>(value);
}

std::string JsonValue::text() const {
  if (!value_->is_string()) refuse("must be text in double quotes");
  return value_->get<std::string>();
}

std::string JsonValue::dump() const { return value_->dump(); }

glm::vec3 JsonValue::vector() const {
  if (!is_array() || value_->size() != 3) refuse("must be a list of three numbers");
  const std::vector<JsonValue> parts = items();
  return {parts[0].number(), parts[1].number(), parts[2].number()};
}

std::vector<JsonValue> JsonValue::items() const {
  if (!is_array()) refuse("must be a list in [ ]");
  std::vector<JsonValue> found;
  for (const Json& item : *value_) found.push_back(child(item, fmt::format("[{}]", found.size())));
  return found;
}

std::vector<std::pair<std::string, JsonValue>> JsonValue::members() const {
  if (!value_->is_object()) refuse("must be an object in { }");
  std::vector<std::pair<std::string, JsonValue>> found;
  for (const auto& [key, value] : value_->items()) found.emplace_back(key, child(value, key));
  return found;
}

std::optional<JsonValue> JsonValue::find(std::string_view key) const {
  if (!value_->is_object()) refuse("must be an object in { }");
  std::optional<JsonValue> found;
  for (const auto& [stated, value] : value_->get_ref<const Json::object_t&>()) {
    if (stated.size() != key.size() || lower_case(stated) != lower_case(key)) continue;
    if (found) refuse(fmt::format("'{}' is there twice, in different letter case; keep one", key));
    found = child(value, stated);
  }
  return found;
}

JsonValue JsonValue::at(std::string_view key) const {
  auto member = find(key);
  if (!member) refuse(fmt::format("'{}' is missing", key));
  return *std::move(member);
}

void JsonValue::allow_only(const std::vector<std::string>& keys) const {
  for (const auto& [key, value] : members()) {
    if (std::ranges::count(keys, lower_case(key), lower_case) > 0) continue;
    value.refuse("unknown key; " + suggest(key, keys));
  }
}

std::size_t JsonValue::index_in(std::span<const char* const> words) const {
  const std::string given = lower_case(text());
  const auto found = std::ranges::find(words, given, [](const char* w) { return lower_case(w); });
  if (found == words.end()) {
    refuse(fmt::format("'{}' is not one of {}", text(),
                       list_some({words.begin(), words.end()}, words.size())));
  }
  return found - words.begin();
}

std::string read_text_file(const std::filesystem::path& path) {
  std::string text = to_utf8(without_byte_order_mark(read_file(path)));
  // Messages count lines by LF.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return text;
}

Json versioned_json(std::string_view format, int version) {
  return {{"format", format}, {"version", version}};
}

std::string to_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace understudy
