// The words that files and reports use for the rig's enumerations.
#pragma once
#include "base/axes.h"
#include "base/words.h"
#include "understudy/rig.h"

namespace understudy {

template <>
inline constexpr std::array kWords<Side>{"centre", "left", "right"};
template <>
inline constexpr std::array kWords<BodyPlan>{"biped", "quadruped"};
template <>
inline constexpr std::array kWords<ChainRole>{"spine",   "neck",   "clavicle", "arm",  "leg",
                                              "foreleg", "finger", "tail",     "wing", "other"};
template <>
inline constexpr std::array kWords<PoseOrigin>{"auto",        "bind",      "node", "take",
                                               "first-frame", "recovered", "file"};

}  // namespace understudy
