// What in a file will get in the way of retargeting, or of the engine afterwards.
#pragma once

#include "understudy/character.h"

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
  std::string fix;  ///< It may name settings: see `spell`.
};

/// Warnings come first. Without a `rig`, the checks that need a body are left out.
[[nodiscard]] std::vector<Finding> audit(const Asset& asset, const Rig* rig);

/// A file, its body and its audit.
struct Inspection {
  Asset asset;
  std::optional<Rig> rig;  ///< None if no body is found; a note then says why.
  std::vector<std::string> notes;
  std::vector<Finding> findings;
};

/// Throws Error if the file cannot be read.
[[nodiscard]] Inspection inspect(const std::string& file, const RigChoice& choice = {});

}  // namespace understudy
