#include "formats/fbx/draft.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"

namespace understudy::fbx {

Draft::Draft(const FbxDocument& original) : document(original), root(original.scene.tree.root) {
  for (const std::string_view section : {"Documents", "Objects"}) {
    for (const Record& object : root.child(section).children) taken_ids_.insert(object.integer());
  }
  // A connection to an object that the file lacks must not come to mean one of ours.
  for (const Record& connection : root.child("Connections").children) {
    for (const Value& end : connection.values) taken_ids_.insert(end.integer);
  }
}

std::int64_t Draft::add_object(Record body, std::string_view name, std::string_view class_name) {
  do {
    ++last_id_;
  } while (taken_ids_.contains(last_id_));
  body.values = {int_value(last_id_, 'L'), arena.object_name(name, class_name), text_value("")};
  body.has_block = true;
  root.ensure("Objects").children.push_back(std::move(body));
  return last_id_;
}

void Draft::connect(std::int64_t source, std::int64_t target, std::string_view property) {
  Record& connection = root.ensure("Connections")
                           .add("C", {text_value(property.empty() ? "OO" : "OP"),
                                      int_value(source, 'L'), int_value(target, 'L')});
  if (!property.empty()) connection.values.push_back(text_value(property));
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

void set_property(Record& owner, std::string_view name, std::string_view type,
                  std::string_view label, std::string_view flags, const Value& value) {
  Record& list = owner.ensure("Properties70");
  const auto found = std::ranges::find_if(
      list.children, [&](const Record& property) { return property.text() == name; });
  Record& property = found != list.children.end() ? *found : list.add("P", {value});
  property.values = {text_value(name), text_value(type), text_value(label), text_value(flags),
                     value};
}

void set_time_property(Record& owner, std::string_view name, std::int64_t ticks) {
  set_property(owner, name, "KTime", "Time", "", int_value(ticks, 'L'));
}

}  // namespace understudy::fbx
