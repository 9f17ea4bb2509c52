#include "formats/fbx/ascii_types.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "formats/io/encodings.h"

namespace understudy::fbx {
namespace {

bool among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

char property_type(std::string_view type_name) {
  if (among(type_name, {"int", "Integer", "enum", "Enum", "bool", "Bool", "Action", "Blob",
                        "UInteger", "Visibility Inheritance"})) {
    return 'I';
  }
  if (among(type_name, {"KTime", "Time", "ULongLong", "LongLong"})) return 'L';
  if (among(type_name, {"Short", "UShort"})) return 'Y';
  if (among(type_name, {"Byte", "UByte"})) return 'Z';
  return among(type_name, {"float", "Float", "Distance"}) ? 'F' : 'D';
}

bool holds_reals(std::string_view name) {
  return name.find("OFFSET") != std::string_view::npos ||
         among(name, {"Default", "DeformPercent", "Link_DeformAcuracy", "Position", "Up", "LookAt",
                      "AudioColor", "CameraOrthoZoom", "ModelUVTranslation", "ModelUVScaling",
                      "Alphas", "TextureAlpha", "PRE", "POST", "AXISLEN", "MIN", "MAX"});
}

char number_type(const Record& record, std::string_view parent_name) {
  if (record.name == "P") return property_type(record.text(1));
  if (parent_name == "Objects" ||
      among(record.name, {"C", "Document", "RootNode", "Node", "LocalTime", "ReferenceTime"})) {
    return 'L';
  }
  if (holds_reals(record.name) || std::ranges::any_of(record.values, &Value::is_real)) return 'D';
  const auto is_wide = [](const Value& value) {
    return !std::in_range<std::int32_t>(value.integer);
  };
  return std::ranges::any_of(record.values, is_wide) ? 'L' : 'I';
}

/// 0 where the type does not say.
std::size_t numbers_in_property(std::string_view type) {
  if (type.starts_with("Lcl ") || among(type, {"Vector", "Vector3D", "ColorRGB", "Color"}))
    return 3;
  return among(type, {"double", "Number", "Real", "float", "Float", "Visibility"}) ? 1 : 0;
}

/// 0 where the name does not say.
std::size_t numbers_in_record(std::string_view name) {
  if (among(name, {"Transform", "TransformLink", "Matrix"})) return 16;
  return among(name, {"Default", "DeformPercent"}) ? 1 : 0;
}

/// Text has "Class::Name" where binary files have the name first.
void restore_object_name(Value& value, Arena& arena) {
  const std::size_t colons = value.bytes.find("::");
  if (!value.is_text() || colons == std::string_view::npos) return;
  value = arena.object_name(value.bytes.substr(colons + 2), value.bytes.substr(0, colons));
}

}  // namespace

char array_type(std::string_view record_name) {
  if (record_name == "KeyTime") return 'l';
  if (record_name.ends_with("Float")) return 'f';
  if (among(record_name, {"Visibility", "Hole"})) return 'b';
  const bool integers =
      record_name.ends_with("Index") ||
      among(record_name,
            {"Edges", "Indexes", "Materials", "Smoothing", "KeyAttrFlags", "KeyAttrRefCount",
             "TextureId", "PolygonGroup", "MultiplicityU", "MultiplicityV", "Multiplicity"});
  return integers ? 'i' : 'd';
}

std::optional<Miscount> find_miscount(const Record& record) {
  const bool is_property = record.name == "P" || record.name == "Property";
  const std::size_t stated =
      is_property ? numbers_in_property(record.text(1)) : numbers_in_record(record.name);
  if (stated == 0) return std::nullopt;
  const std::size_t found =
      record.values.size() - std::ranges::count_if(record.values, &Value::is_text);
  const bool has_range = is_property && stated == 1 && found == 3;  // The least and the most.
  const bool has_alpha = record.text(1) == "Color" && found == 4;
  if (found == 0 || found == stated || has_range || has_alpha) return std::nullopt;
  return Miscount{found, stated};
}

void restore_types(Record& record, std::string_view parent_name, Arena& arena) {
  if (record.values.empty()) return;
  if (among(record.name, {"Content", "BinaryData"}) && record.values[0].is_text()) {
    std::string text;
    for (const Value& piece : record.values) text += piece.bytes;
    // The pieces may each be padded on their own.
    std::string bytes;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
      end = std::min(text.find('=', start), text.size());
      bytes += from_base64(std::string_view(text).substr(start, end - start));
    }
    record.values = {{.type = 'R', .bytes = arena.keep(std::move(bytes))}};
    return;
  }
  const char type = number_type(record, parent_name);
  for (Value& value : record.values) {
    if (value.type == 'L' || value.type == 'D') value.type = type;
  }
  if (parent_name == "Objects" && record.values.size() > 1) {
    restore_object_name(record.values[1], arena);
  } else if (among(record.name, {"SceneInfo", "TextureName", "Media"}) ||
             (record.name == "Name" && parent_name == "NodeAttribute")) {
    restore_object_name(record.values[0], arena);
  }
}

}  // namespace understudy::fbx
