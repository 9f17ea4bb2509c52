#pragma once

#include "understudy/audit.h"

namespace understudy {

/// The part of the audit that bends the limbs and watches the skin.
void audit_bends(const Asset& asset, const Rig& rig, std::vector<Finding>& findings);

}  // namespace understudy
