#pragma once
#include "samples/anatomy.h"

namespace understudy::samples {

/// The dressed character, with a face. Its influences name nodes.
Mesh make_mesh(const FigureSpec& spec, const Anatomy& anatomy);

}  // namespace understudy::samples
