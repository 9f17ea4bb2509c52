#include "check/metrics/bones.h"

#include <algorithm>

#include "base/slots.h"
#include "math/math.h"
#include "rig/anatomy.h"

namespace understudy::measure {

glm::vec3 Bone::direction(const Performance& body, int frame) const {
  return unit_or(body.position(to, frame) - body.position(from, frame), kUp);
}

std::vector<int> limb_joints(const Mapping& mapping, Limbs limb, Side side) {
  const bool is_leg = limb == Limbs::Legs;
  if (mapping.plan == BodyPlan::Biped) {
    const auto found = is_leg ? find_leg(mapping, side) : find_arm(mapping, side);
    if (found) return {found->upper, found->lower, found->end};
  }
  const ChainRole front = mapping.plan == BodyPlan::Biped ? ChainRole::Arm : ChainRole::Foreleg;
  const Chain* chain = find_chain(mapping, is_leg ? ChainRole::Leg : front, side);
  return chain != nullptr && chain->joints.size() > 1 ? chain->joints : std::vector<int>{};
}

std::vector<std::pair<Bone, Bone>> matching_bones(const Mapping& first, const Mapping& second,
                                                  Limbs limbs) {
  std::vector<std::pair<Bone, Bone>> pairs;
  for (const Limbs limb : {Limbs::Arms, Limbs::Legs}) {
    if (limbs != Limbs::All && limbs != limb) continue;
    for (const Side side : kSides) {
      const std::vector<int> a = limb_joints(first, limb, side);
      const std::vector<int> b = limb_joints(second, limb, side);
      if (a.empty() || b.empty()) continue;
      if (a.size() != b.size()) {
        pairs.emplace_back(Bone{a.front(), a.back()}, Bone{b.front(), b.back()});
        continue;
      }
      for (std::size_t i = 1; i < a.size(); ++i) {
        pairs.emplace_back(Bone{a[i - 1], a[i]}, Bone{b[i - 1], b[i]});
      }
    }
  }
  return pairs;
}

std::vector<Bone> limb_bones(const Mapping& mapping, Limbs limbs) {
  std::vector<Bone> bones;
  for (const auto& pair : matching_bones(mapping, mapping, limbs)) bones.push_back(pair.first);
  return bones;
}

void HeadingFit::add(const glm::vec3& from, const glm::vec3& to) {
  vertical_ += from.y * to.y;
  along_ += (from.x * to.x) + (from.z * to.z);
  across_ += (from.z * to.x) - (from.x * to.z);
}

float HeadingFit::angle() const { return static_cast<float>(std::atan2(across_, along_)); }

double HeadingFit::agreement() const { return vertical_ + std::hypot(along_, across_); }

}  // namespace understudy::measure
