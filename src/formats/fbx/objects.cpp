#include "formats/fbx/objects.h"

#include <algorithm>

#include "base/fail.h"

namespace understudy::fbx {
namespace {

std::string_view without_class(std::string_view name) {
  const std::size_t separator = name.find(std::string_view("\0\1", 2));
  if (separator != std::string_view::npos) return name.substr(0, separator);
  const std::size_t colons = name.find("::");
  return colons == std::string_view::npos ? name : name.substr(colons + 2);
}

}  // namespace

Properties::Properties(const Record& owner, const PropertyTable* defaults)
    : list_(owner.find("Properties70")), defaults_(defaults) {
  if (list_ == nullptr) list_ = &owner.child("Properties60");
}

std::span<const Value> Properties::values(std::string_view name) const {
  const Record* found = nullptr;
  for (const Record& property : list_->children) {
    if (property.text() == name) found = &property;
  }
  if (found == nullptr && defaults_ != nullptr && defaults_->contains(name)) {
    found = defaults_->at(name);
  }
  if (found == nullptr) return {};
  // The name, the type, in FBX 7 a label, and the flags come first.
  const std::size_t skipped = found->name == "P" ? 4 : 3;
  return std::span(found->values).subspan(std::min(skipped, found->values.size()));
}

std::int64_t Properties::integer(std::string_view name, std::int64_t fallback) const {
  const auto found = values(name);
  return found.empty() ? fallback : found[0].integer;
}

double Properties::real(std::string_view name, double fallback) const {
  const auto found = values(name);
  return found.empty() ? fallback : found[0].real;
}

std::string_view Properties::text(std::string_view name) const {
  const auto found = values(name);
  return found.empty() || !found[0].is_text() ? "" : found[0].bytes;
}

glm::dvec3 Properties::vector(std::string_view name, const glm::dvec3& fallback) const {
  const auto found = values(name);
  if (found.size() == 2) {
    fail(ErrorKind::Malformed, "a property '{}' has 2 numbers in place of 3; export the file again",
         name);
  }
  return found.size() < 3 ? fallback : glm::dvec3(found[0].real, found[1].real, found[2].real);
}

std::vector<const Object*> Object::parts(std::string_view part_kind,
                                         std::string_view part_type) const {
  std::vector<const Object*> found;
  for (const auto& [source, property] : sources) {
    if (source->kind == part_kind && property.empty() &&
        (part_type.empty() || source->type == part_type)) {
      found.push_back(source);
    }
  }
  return found;
}

ObjectGraph::ObjectGraph(const Tree& tree) {
  read_templates(tree.root.child("Definitions"));
  for (const Record& record : tree.root.child("Objects").children) {
    if (record.values.empty()) continue;
    const auto index = static_cast<int>(objects_.size());
    const bool has_id = !record.values[0].is_text();
    if (has_id) {
      by_id_.emplace(record.integer(), index);
    } else {
      by_name_.emplace(record.text(), index);
    }
    const auto defaults = templates_.find(record.name);
    objects_.push_back({.record = &record,
                        .kind = record.name,
                        .type = record.text(has_id ? 2 : 1),
                        .name = without_class(record.text(has_id ? 1 : 0)),
                        .defaults = defaults == templates_.end() ? nullptr : &defaults->second});
  }
  for (const Record& connection : tree.root.child("Connections").children) connect(connection);
}

void ObjectGraph::read_templates(const Record& definitions) {
  for (const Record& type : definitions.children) {
    for (const Record& property : type.child("PropertyTemplate").child("Properties70").children) {
      templates_[type.text()].emplace(property.text(), &property);
    }
  }
}

void ObjectGraph::connect(const Record& connection) {
  // Connections that start at a property ("PO", "PP") mean nothing to a skeleton.
  if (connection.values.size() < 3 || !connection.text().starts_with('O')) return;
  const int source = index_of(connection.values[1]);
  const int target = index_of(connection.values[2]);
  if (source < 0 || target < 0) return;
  const std::string_view property = connection.text() == "OP" ? connection.text(3) : "";
  objects_[source].targets.push_back({&objects_[target], property});
  objects_[target].sources.push_back({&objects_[source], property});
}

int ObjectGraph::index_of(const Value& reference) const {
  const auto look_up = [](const auto& table, const auto& key) {
    const auto found = table.find(key);
    return found == table.end() ? -1 : found->second;
  };
  return reference.is_text() ? look_up(by_name_, reference.bytes)
                             : look_up(by_id_, reference.integer);
}

const Object* ObjectGraph::find(const Value& reference) const {
  const int index = index_of(reference);
  return index < 0 ? nullptr : &objects_[index];
}

}  // namespace understudy::fbx
