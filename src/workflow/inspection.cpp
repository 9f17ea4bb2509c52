#include "workflow/inspection.h"

#include "core/files.h"
#include "understudy/error.h"

namespace understudy {

Inspection inspect(const std::string& file, const RigChoice& choice) {
  Inspection inspection{.asset = read_asset(path_from_utf8(file))};
  inspection.notes = inspection.asset.warnings;
  try {
    inspection.rig = describe_rig(inspection.asset, choice);
    for (const std::string& note : inspection.rig->notes()) inspection.notes.push_back(note);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::Unusable) throw;
    inspection.notes.emplace_back(error.what());
  }
  return inspection;
}

}  // namespace understudy
