#pragma once
#include <map>
#include <string>

#include "base/text.h"

namespace understudy {

/// Hands out names that differ from all those before, even where case is ignored, as file systems
/// and Unreal do: "Walk", "walk_2", "Walk_3".
class UniqueNames {
 public:
  std::string take(const std::string& wanted) {
    std::string name = wanted;
    while (!uses_.try_emplace(lower_case(name), 1).second) {
      name = wanted + '_' + std::to_string(++uses_[lower_case(wanted)]);
    }
    return name;
  }

 private:
  std::map<std::string, int> uses_;
};

}  // namespace understudy
