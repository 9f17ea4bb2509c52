// What in a file will get in the way of retargeting, or of the engine afterwards.
#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "base/words.h"
#include "understudy/rig.h"

namespace understudy {

enum class Severity : std::uint8_t {
  Note,     ///< Understudy copes, but another program may not.
  Warning,  ///< The result will show it.
};

template <>
inline constexpr std::array kWords<Severity>{"note", "warning"};

struct Finding {
  std::string check;  ///< A fixed word for scripts, such as "duplicate-names".
  Severity severity = Severity::Note;
  std::string problem;
  std::string fix;
};

/// Warnings come first. Without a `rig`, the checks that need a body are left out.
std::vector<Finding> audit(const Asset& asset, const Rig* rig);

/// The part of the audit that bends the limbs and watches the skin.
void audit_bends(const Asset& asset, const Rig& rig, std::vector<Finding>& findings);

}  // namespace understudy
