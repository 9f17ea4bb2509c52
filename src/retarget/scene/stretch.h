// Squash and stretch: bones that change their length in a clip, and joints that change their scale.
#pragma once
#include <span>
#include <vector>

#include "retarget/plan/pairing.h"

namespace understudy {

/// The length or scale that `values` have when nothing is squashed or stretched: `at_rest` if they
/// pass through it, and else the nearest to it, as keys may overrule a bone's length throughout.
float unstretched(const std::vector<float>& values, float at_rest);

/// The bones of the source's chains that plainly change their length in `clip`.
std::vector<Stretch> find_stretches(const RigData& source, const Clip& clip);

/// Scales each joint of `result` as `clip` scales the joint that drives it. The body's joints stay
/// where they are.
void carry_scales(const Setup& setup, const Pairing& pairing, const Clip& clip, Clip& result);

}  // namespace understudy
