// Our own JSON files, read strictly: every mistake gets an error that names its place.
#pragma once
#include <filesystem>
#include <glm/vec3.hpp>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "understudy/words.h"

namespace understudy {

using Json = nlohmann::ordered_json;

// What each of our files has as its "format".
inline constexpr std::string_view kRigFormat = "understudy-rig";
inline constexpr std::string_view kContactsFormat = "understudy-contacts";
inline constexpr std::string_view kReportFormat = "understudy-report";
inline constexpr std::string_view kSettingsFormat = "understudy-settings";
inline constexpr int kSettingsVersion = 1;

/// A value in a parsed file, with the way to it for errors. Each getter throws Error (Usage) if the
/// value is of another type.
class JsonValue {
 public:
  /// Parses a file of ours: an object that names `format`, and a version from 1 to `version`.
  static JsonValue parse(const std::string& text, std::string_view format, int version);

  [[nodiscard]] bool is_null() const;
  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_object() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] int integer() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] glm::vec3 vector() const;
  [[nodiscard]] std::string dump() const;  ///< As JSON.
  [[nodiscard]] std::vector<JsonValue> items() const;
  [[nodiscard]] std::vector<std::pair<std::string, JsonValue>> members() const;

  /// The member `key`; the first form gives none, and the second an error, if it is absent.
  [[nodiscard]] std::optional<JsonValue> find(std::string_view key) const;
  [[nodiscard]] JsonValue at(std::string_view key) const;
  /// Refuses members other than `keys`, and suggests the nearest.
  void allow_only(const std::vector<std::string>& keys) const;

  template <typename Enum>
  [[nodiscard]] Enum word() const {
    return static_cast<Enum>(index_in(kWords<Enum>));
  }

  [[noreturn]] void refuse(std::string_view why) const;

 private:
  JsonValue(std::shared_ptr<const Json> value, std::string place);
  [[nodiscard]] JsonValue child(const Json& value, std::string_view key) const;
  [[nodiscard]] std::size_t index_in(std::span<const char* const> words) const;

  std::shared_ptr<const Json> value_;  ///< Shares ownership of the whole document.
  std::string place_;
};

/// The text of a JSON file that people edit, whatever its encoding.
std::string read_text_file(const std::filesystem::path& path);

/// An object with the "format" and "version" that JsonValue::parse checks.
Json versioned_json(std::string_view format, int version);

/// Indented, and with a last newline.
std::string to_text(const Json& json);

}  // namespace understudy
