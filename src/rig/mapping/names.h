// Reads what joint names say, whatever their prefixes, case and separators.
#pragma once
#include <vector>

#include "rig/mapping/vocabulary.h"
#include "understudy/skeleton.h"

namespace understudy::mapping {

struct Label : Meaning {
  int finger_number = -1;  ///< The first figure after "finger", as in Finger0 or finger2-1.
  int unknown_words = 0;
  bool control_prefix = false;  ///< Starts with "c_" in a rig where that cannot mean "centre".

  [[nodiscard]] bool has(Marks any) const { return (marks & any) != 0; }
};

/// In lower case, without accents or a namespace.
std::vector<std::string> words_of(std::string_view name);

/// One label per node.
std::vector<Label> read_names(const Skeleton& skeleton);

}  // namespace understudy::mapping
