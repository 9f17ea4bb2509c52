// The objects of a file and their connections, alike for FBX 6 and 7.
#pragma once
#include <glm/vec3.hpp>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/fbx/record.h"

namespace understudy::fbx {

using PropertyTable = std::unordered_map<std::string_view, const Record*>;

/// The named properties of a record, with its type's template behind them.
class Properties {
 public:
  explicit Properties(const Record& owner, const PropertyTable* defaults = nullptr);

  [[nodiscard]] std::int64_t integer(std::string_view name, std::int64_t fallback) const;
  [[nodiscard]] double real(std::string_view name, double fallback) const;
  [[nodiscard]] std::string_view text(std::string_view name) const;
  [[nodiscard]] glm::dvec3 vector(std::string_view name, const glm::dvec3& fallback) const;

 private:
  [[nodiscard]] std::span<const Value> values(std::string_view name) const;

  const Record* list_;
  const PropertyTable* defaults_;
};

struct Object;

struct Link {
  const Object* object = nullptr;
  std::string_view property;  ///< Of the connection's target; empty for the object itself.
};

struct Object {
  const Record* record = nullptr;
  std::string_view kind;  ///< Such as "Model" or "Deformer".
  std::string_view type;  ///< Such as "LimbNode" or "Cluster".
  std::string_view name;  ///< Without its class, in the file's own encoding.
  const PropertyTable* defaults = nullptr;
  std::vector<Link> sources;  ///< What is connected to this object, in the file's order.
  std::vector<Link> targets;  ///< What this object is connected to.

  [[nodiscard]] Properties properties() const { return Properties(*record, defaults); }
  /// The sources of that kind and, unless it is empty, that type, which connect to the object
  /// itself and not to a property.
  [[nodiscard]] std::vector<const Object*> parts(std::string_view part_kind,
                                                 std::string_view part_type = "") const;
};

/// Points into the tree that it was made from.
class ObjectGraph {
 public:
  explicit ObjectGraph(const Tree& tree);

  [[nodiscard]] const std::vector<Object>& all() const { return objects_; }
  /// The object that a value refers to, by id or in FBX 6 by name; null if there is none.
  [[nodiscard]] const Object* find(const Value& reference) const;

 private:
  void read_templates(const Record& definitions);
  void connect(const Record& connection);
  [[nodiscard]] int index_of(const Value& reference) const;

  std::vector<Object> objects_;
  std::unordered_map<std::string_view, PropertyTable> templates_;
  std::unordered_map<std::int64_t, int> by_id_;
  std::unordered_map<std::string_view, int> by_name_;
};

}  // namespace understudy::fbx
