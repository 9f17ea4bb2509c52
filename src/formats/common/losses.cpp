#include "formats/common/losses.h"

#include "base/text.h"

namespace understudy {

void Losses::add(std::string_view kind, std::string_view name) {
  constexpr std::size_t kLongest = 100;
  names_[std::string(kind)].insert(name.empty() ? "(no name)"
                                                : printable(to_utf8(name.substr(0, kLongest))));
}

void Losses::report(std::vector<std::string>& warnings) const {
  for (const auto& [kind, names] : names_) {
    warnings.push_back("not carried over: " + kind + ": " +
                       list_some({names.begin(), names.end()}));
  }
}

}  // namespace understudy
