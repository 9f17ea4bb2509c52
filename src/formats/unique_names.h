#pragma once
#include <map>
#include <string>

namespace understudy {

/// Hands out names that differ from all those before: "Walk", "Walk_2", "Walk_3".
class UniqueNames {
 public:
  std::string claim(const std::string& wanted) {
    std::string name = wanted;
    while (!uses_.try_emplace(name, 1).second)
      name = wanted + '_' + std::to_string(++uses_[wanted]);
    return name;
  }

 private:
  std::map<std::string, int> uses_;
};

}  // namespace understudy
