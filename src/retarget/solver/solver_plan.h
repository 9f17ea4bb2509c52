// What the terms need to know of a pair of rigs, worked out once.
#pragma once

#include "retarget/plan/limb_pairs.h"
#include "retarget/solver/linkage.h"

namespace understudy {

struct SolverPlan {
  static constexpr int kNoFoot = -1;

  /// A lump that is kept out of the floor.
  struct Skin {
    const Lump* lump = nullptr;
    int foot = kNoFoot;  ///< The foot whose support it goes by.
    float give = 0.0F;   ///< How far it may sink in.
    weights::Strength strength{};
  };

  /// A ball in a limb that is kept out of other parts.
  struct Bumper {
    BodyPoint centre;
    float radius = 0.0F;
    Side hand = Side::Centre;  ///< If it stands for all the balls of that hand.
    weights::Strength strength{};
    std::vector<std::pair<BodyPart, float>> obstacles;  ///< Each with how far it may sink in.
  };

  SolverPlan(const Setup& of, const Pairing& pairing);

  /// Whether both rigs have the part, and the solver can move it.
  [[nodiscard]] bool shares(BodyPart part) const;

  Setup setup;
  Linkage linkage;
  std::vector<ArmPair> arms;
  std::vector<FootPair> feet;
  std::vector<Skin> skins;
  std::vector<Bumper> bumpers;
  /// Over that of a person as large. Shorter arms are pushed harder, to be turned as far.
  float arm_length = 1.0F;
  bool has_relaxed_fingers = false;
  float deepest_drop = 0.0F;  ///< Of the hips, in the unit of the weights.
};

}  // namespace understudy
