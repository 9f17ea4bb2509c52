// The ASCII encoding drops the types of values. These rules put them back.
#pragma once
#include <optional>
#include <string_view>

#include "formats/fbx/record.h"

namespace understudy::fbx {

/// The element type of the array in a record of that name.
char array_type(std::string_view record_name);

struct Miscount {
  std::size_t found = 0;
  std::size_t stated = 0;
};

/// For a property or another record whose type says how many numbers it has, if it has not.
std::optional<Miscount> find_miscount(const Record& record);

/// Gives `record`'s values, parsed as L, D and S, the types and spelling of a binary FBX 7 file.
void restore_types(Record& record, std::string_view parent_name, Arena& arena);

}  // namespace understudy::fbx
