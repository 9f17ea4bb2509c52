// A stand-in skin for a skeleton that comes without one. Sizes are in leg lengths, and are those of
// a slim adult with legs of 85 cm.
#include "base/slots.h"
#include "math/math.h"
#include "rig/anatomy.h"
#include "rig/shape/surface.h"

namespace understudy {
namespace {

/// An ellipse across a bone; `wide` and `deep` are its half axes.
struct Ring {
  glm::vec3 centre;
  float wide;
  float deep;
};

class Mannequin {
 public:
  explicit Mannequin(const RigData& rig) : rig_(rig), size_(rig.size) {}

  std::vector<SurfacePoint> build() && {
    add_trunk();
    add_head();
    for (const Limb& limb : find_limbs(rig_.mapping)) {
      if (limb.is_leg) {
        add_leg(limb);
      } else {
        add_arm(limb);
      }
    }
    return std::move(points_);
  }

 private:
  [[nodiscard]] glm::vec3 position(int node) const { return rig_.aligned[node].translation; }

  /// `deep_axis` is the direction of the rings' `deep`.
  void add_tube(int owner, const Ring& from, const Ring& to, const glm::vec3& deep_axis,
                int rings = 8) {
    constexpr int kAround = 12;
    const glm::quat frame = frame_from(to.centre - from.centre, deep_axis);
    for (int ring = 0; ring < rings; ++ring) {
      const float along = static_cast<float>(ring) / static_cast<float>(rings - 1);
      for (int step = 0; step < kAround; ++step) {
        const float angle = 2.0F * kPi * static_cast<float>(step) / kAround;
        const glm::vec3 out(0.0F, glm::mix(from.deep, to.deep, along) * std::cos(angle),
                            glm::mix(from.wide, to.wide, along) * std::sin(angle));
        points_.push_back({glm::mix(from.centre, to.centre, along) + frame * out * size_, owner});
      }
    }
  }

  void add_trunk() {
    const Chain* spine = find_chain(rig_.mapping, ChainRole::Spine);
    const Chain* neck = find_chain(rig_.mapping, ChainRole::Neck);
    if (spine == nullptr) return;
    const glm::vec3 hips = hip_centre(rig_.mapping, rig_.aligned);
    const glm::vec3 top = position(neck != nullptr ? neck->joints.front() : spine->joints.back());
    // Height from hips to neck, shift forward, half width and half depth.
    constexpr std::array<std::array<float, 4>, 7> kRings{{{-0.14F, -0.01F, 0.16F, 0.09F},
                                                          {0.02F, -0.01F, 0.2F, 0.13F},
                                                          {0.2F, 0.01F, 0.175F, 0.12F},
                                                          {0.4F, 0.02F, 0.155F, 0.115F},
                                                          {0.6F, 0.03F, 0.17F, 0.13F},
                                                          {0.8F, 0.03F, 0.18F, 0.125F},
                                                          {0.98F, 0.01F, 0.13F, 0.07F}}};
    const auto ring = [&](std::size_t i) {
      const auto& [height, forward, wide, deep] = kRings[i];
      return Ring{glm::mix(hips, top, height) + forward * size_ * kForward, wide, deep};
    };
    for (std::size_t i = 1; i < kRings.size(); ++i) {
      int owner = rig_.mapping.node(Slot::Hips);
      for (const int joint : spine->joints) {
        if (i > 2 && position(joint).y < ring(i - 1).centre.y) owner = joint;
      }
      add_tube(owner, ring(i - 1), ring(i), kForward, 3);
    }
  }

  void add_head() {
    const int head = rig_.mapping.node(Slot::Head);
    if (head == kNoNode) return;
    const auto ring = [&](float up, float forward, float wide, float deep) {
      return Ring{position(head) + (up * kUp + forward * kForward) * size_, wide, deep};
    };
    const Ring brow = ring(0.1F, 0.025F, 0.09F, 0.115F);
    add_tube(head, ring(-0.05F, 0.06F, 0.05F, 0.06F), brow, kForward, 3);
    add_tube(head, brow, ring(0.2F, 0.02F, 0.05F, 0.07F), kForward, 3);
  }

  void add_leg(const Limb& leg) {
    const Ring knee{position(leg.lower), 0.06F, 0.06F};
    add_tube(leg.upper, {position(leg.upper), 0.095F, 0.095F}, knee, kForward);
    add_tube(leg.lower, knee, {position(leg.end), 0.04F, 0.04F}, kForward);
  }

  void add_arm(const Limb& arm) {
    constexpr float kFinger = 0.01F;
    const Ring elbow{position(arm.lower), 0.042F, 0.042F};
    add_tube(arm.upper, {position(arm.upper), 0.05F, 0.05F}, elbow, kUp);
    add_tube(arm.lower, elbow, {position(arm.end), 0.032F, 0.025F}, kUp);

    const glm::vec3 out = unit_or(position(arm.end) - position(arm.lower), kLeft) * size_;
    bool has_fingers = false;
    for (const Chain& finger : rig_.mapping.chains) {
      if (finger.role != ChainRole::Finger || finger.side != arm.side) continue;
      has_fingers = has_fingers || finger.joints.size() > 1;
      for (std::size_t i = 1; i < finger.joints.size(); ++i) {
        const glm::vec3 from = position(finger.joints[i]);
        const glm::vec3 to = from + 0.8F * (from - position(finger.joints[i - 1]));
        add_tube(finger.joints[i], {from, kFinger, kFinger}, {to, kFinger, kFinger}, kUp, 2);
      }
    }
    const Ring far{position(arm.end) + out * (has_fingers ? 0.125F : 0.18F), 0.048F, 0.015F};
    add_tube(arm.end, {position(arm.end), 0.038F, 0.022F}, far, kUp);
  }

  const RigData& rig_;
  float size_;
  std::vector<SurfacePoint> points_;
};

}  // namespace

std::vector<SurfacePoint> mannequin_surface(const RigData& rig) { return Mannequin(rig).build(); }

}  // namespace understudy
