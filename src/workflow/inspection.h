#pragma once
#include <optional>
#include <string>
#include <vector>

#include "check/audit/audit.h"
#include "workflow/loading.h"

namespace understudy {

struct Inspection {
  Asset asset;
  std::optional<Rig> rig;  ///< None if no body is found; a note then says why.
  std::vector<std::string> notes;
  std::vector<Finding> findings;
};

/// Throws Error if the file cannot be read.
Inspection inspect(const std::string& file, const RigChoice& choice);

}  // namespace understudy
