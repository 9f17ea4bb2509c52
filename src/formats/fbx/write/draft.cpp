#include "formats/fbx/write/draft.h"

#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "formats/fbx/encoding.h"

namespace understudy::fbx {
namespace {

/// The counts of the kinds that were not touched stay as the file states them.
void recount_definitions(Record& root, const std::set<std::string_view>& kinds) {
  Record& definitions = section(root, "Definitions", "Objects");
  if (definitions.find("Version") == nullptr) definitions.add("Version", {int_value(100)});
  if (definitions.find("Count") == nullptr) definitions.add("Count", {int_value(0)});
  for (const std::string_view kind : kinds) {
    const auto count = std::ranges::count(root.child("Objects").children, kind, &Record::name);
    const auto is_kind = [&](const Record& type) { return type.text() == kind; };
    if (count == 0) {
      std::erase_if(definitions.children, is_kind);
      continue;
    }
    const auto found = std::ranges::find_if(definitions.children, is_kind);
    Record& type = found != definitions.children.end()
                       ? *found
                       : definitions.add("ObjectType", {text_value(kind)});
    Record& stated = type.ensure("Count");
    stated = {.name = "Count", .values = {int_value(count)}};
  }
  std::int64_t total = 0;
  for (const Record& type : definitions.children) {
    total += static_cast<std::int32_t>(type.child("Count").integer());
  }
  definitions.ensure("Count").values = {int_value(total)};
}

/// Text files name their creator in the header only; binary ones repeat it at the top level.
void complete_header(Record& root) {
  if (root.find("Creator") == nullptr) {
    const Value creator = text_value(root.child("FBXHeaderExtension").child("Creator").text());
    root.children.insert(root.children.begin() + 1, {.name = "Creator", .values = {creator}});
  }
  set_file_identity(root);
}

}  // namespace

Draft::Draft(const FbxDocument& original) : document(original), root(original.scene.tree.root) {
  for (const std::string_view list : {"Documents", "Objects"}) {
    for (const Record& object : root.child(list).children) taken_ids_.insert(object.integer());
  }
  // A connection to an object that the file lacks must not come to mean one of ours.
  for (const Record& connection : root.child("Connections").children) {
    for (const Value& end : connection.values) taken_ids_.insert(end.integer);
  }
}

std::int64_t Draft::add_object(Record body, std::string_view name, std::string_view class_name,
                               std::string_view type) {
  do {
    ++last_id_;
  } while (taken_ids_.contains(last_id_));
  body.values = {int_value(last_id_, 'L'), arena.object_name(name, class_name), text_value(type)};
  body.has_block = true;
  touched_kinds_.insert(body.name);
  root.ensure("Objects").children.push_back(std::move(body));
  return last_id_;
}

void Draft::connect(std::int64_t source, std::int64_t target, std::string_view property) {
  Record& connection = root.ensure("Connections")
                           .add("C", {text_value(property.empty() ? "OO" : "OP"),
                                      int_value(source, 'L'), int_value(target, 'L')});
  if (!property.empty()) connection.values.push_back(text_value(property));
}

void Draft::remove(const std::set<std::int64_t>& ids) {
  std::erase_if(root.ensure("Objects").children, [&](const Record& object) {
    if (!ids.contains(object.integer())) return false;
    touched_kinds_.insert(object.name);
    return true;
  });
  std::erase_if(root.ensure("Connections").children, [&](const Record& connection) {
    return std::ranges::any_of(connection.values, [&](const Value& end) {
      return !end.is_text() && ids.contains(end.integer);
    });
  });
}

Record& Draft::copy_of(const Object& object) {
  return *std::ranges::find_if(root.ensure("Objects").children, [&](const Record& copy) {
    return copy.name == object.kind && copy.integer() == object.record->integer();
  });
}

std::int64_t Draft::ticks(const FrameRate& rate, int frame) const {
  const double exact =
      rate.seconds_at(frame) * static_cast<double>(document.scene.ticks_per_second);
  if (exact > 9e18) fail(ErrorKind::TooLarge, "a clip is longer than FBX can hold; trim it");
  return std::llround(exact);
}

void Draft::write(const Sink& sink) {
  recount_definitions(root, touched_kinds_);
  complete_header(root);
  write_binary(root, document.scene.tree.version, sink);
}

std::string Draft::to_bytes() {
  return gather([this](const Sink& sink) { write(sink); });
}

Record& section(Record& root, std::string_view name, std::string_view next) {
  if (Record* found = root.find(name)) return *found;
  const auto place = std::ranges::find(root.children, next, &Record::name);
  return *root.children.insert(place, {.name = name, .has_block = true});
}

Record& set_property(Record& owner, std::string_view name, std::string_view type,
                     std::string_view label, std::string_view flags, const Value& value) {
  Record& list = owner.ensure("Properties70");
  const auto found = std::ranges::find_if(
      list.children, [&](const Record& property) { return property.text() == name; });
  Record& property = found != list.children.end() ? *found : list.add("P", {value});
  property.values = {text_value(name), text_value(type), text_value(label), text_value(flags),
                     value};
  return property;
}

void set_vector_property(Record& owner, std::string_view name, std::string_view type,
                         const glm::dvec3& value) {
  std::vector<Value>& values = set_property(owner, name, type, "", "A", real_value(value.x)).values;
  values.insert(values.end(), {real_value(value.y), real_value(value.z)});
}

void set_time_property(Record& owner, std::string_view name, std::int64_t ticks) {
  set_property(owner, name, "KTime", "Time", "", int_value(ticks, 'L'));
}

}  // namespace understudy::fbx
