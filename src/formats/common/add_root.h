#pragma once
#include "understudy/asset.h"

namespace understudy {

struct RootPlace {
  bool is_on_top = false;        ///< Above any container too.
  std::vector<bool> bystanders;  ///< Per node, whether it is to stay outside; or empty.
};

/// `character` with one more joint, at the origin, above `hips` and all the joints beside them.
/// It is called "root", or "root_2" if that is taken. It is in the skins, the bind pose and the
/// document, so every writer writes it. Nothing moves, in any pose or clip.
/// Nodes get new indices, so describe the rig again. Throws Error.
[[nodiscard]] Asset add_root(const Asset& character, int hips, const RootPlace& place = {});

}  // namespace understudy
