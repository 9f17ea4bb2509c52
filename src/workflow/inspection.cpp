#include "workflow/inspection.h"

#include "understudy/error.h"

namespace understudy {

Inspection inspect(const std::string& file, const RigChoice& choice) {
  NamedAsset named(file, choice);
  Inspection inspection{.notes = named.asset.warnings};
  try {
    inspection.rig = named.rig();
    for (const std::string& note : inspection.rig->notes()) inspection.notes.push_back(note);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::Unusable) throw;
    inspection.notes.emplace_back(error.what());
  }
  inspection.asset = std::move(named.asset);
  inspection.findings = audit(inspection.asset, inspection.rig ? &*inspection.rig : nullptr);
  return inspection;
}

}  // namespace understudy
