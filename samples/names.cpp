#include "samples/names.h"

#include <fmt/format.h>

namespace understudy::samples {
namespace {

constexpr Names kPlain{.root = "Root",
                       .hips = "Hips",
                       .spine = "Spine",
                       .neck = "Neck",
                       .head = "Head",
                       .arm = {"Collar", "UpperArm", "Forearm", "Hand"},
                       .leg = {"Thigh", "Shin", "Foot", "Toes"},
                       .fingers = {"Thumb", "Index", "Middle", "Ring", "Little"},
                       .number_pattern = "{0}{1}",
                       .twist_pattern = "{0}Twist",
                       .end_pattern = "{0}End",
                       .left_pattern = "Left{0}",
                       .right_pattern = "Right{0}"};

constexpr Names kEngine{.root = "root",
                        .hips = "pelvis",
                        .spine = "spine",
                        .neck = "neck",
                        .head = "head",
                        .arm = {"clavicle", "upperarm", "lowerarm", "hand"},
                        .leg = {"thigh", "calf", "foot", "ball"},
                        .fingers = {"thumb", "index", "middle", "ring", "pinky"},
                        .number_pattern = "{0}_{1:02}",
                        .twist_pattern = "{0}_twist_01",
                        .end_pattern = "{0}_end",
                        .left_pattern = "{0}_l",
                        .right_pattern = "{0}_r"};

constexpr Names kDotted{.root = "ground",
                        .hips = "waist",
                        .spine = "back",
                        .neck = "nape",
                        .head = "skull",
                        .arm = {"collar", "shoulder", "elbow", "wrist"},
                        .leg = {"hip", "knee", "ankle", "toe"},
                        .fingers = {"thumb", "pointer", "middle", "ring", "small"},
                        .number_pattern = "{0}.{1}",
                        .twist_pattern = "{0}.roll",
                        .end_pattern = "{0}.tip",
                        .left_pattern = "{0}.L",
                        .right_pattern = "{0}.R"};

std::string fill(std::string_view pattern, std::string_view word, int number = 0) {
  return fmt::format(fmt::runtime(pattern), word, number);
}

}  // namespace

std::string Names::numbered(std::string_view word, int number) const {
  return fill(number_pattern, word, number);
}

std::string Names::twist(std::string_view word) const { return fill(twist_pattern, word); }

std::string Names::end(std::string_view word) const { return fill(end_pattern, word); }

std::string Names::sided(Side side, std::string_view word) const {
  return fill(side == Side::Left ? left_pattern : right_pattern, word);
}

const Names& names_of(Naming naming) {
  if (naming == Naming::Plain) return kPlain;
  return naming == Naming::Engine ? kEngine : kDotted;
}

}  // namespace understudy::samples
