// Retargets live with the runtime library alone, as a game does: the skeletons are the game's own.
#include <understudy/live.h>

#include <cstdio>

namespace {
using namespace understudy;

/// A body in a T-pose, with its hips at that height in metres.
Asset make_body(float hips) {
  Asset body;
  const auto add = [&](const std::string& name, int parent, float x, float y) {
    body.skeleton.nodes.push_back({name, parent, {hips * glm::vec3(x, y, 0.0F)}});
    return body.skeleton.size() - 1;
  };
  const int pelvis = add("Hips", kNoNode, 0.0F, 1.0F);
  const int chest = add("Chest", add("Spine", pelvis, 0.0F, 0.15F), 0.0F, 0.25F);
  add("Head", add("Neck", chest, 0.0F, 0.2F), 0.0F, 0.1F);
  for (const float x : {1.0F, -1.0F}) {
    const std::string side = x > 0.0F ? "Left" : "Right";
    const int arm = add(side + "Arm", chest, 0.2F * x, 0.12F);
    add(side + "Hand", add(side + "ForeArm", arm, 0.3F * x, 0.0F), 0.27F * x, 0.0F);
    const int thigh = add(side + "UpLeg", pelvis, 0.1F * x, -0.05F);
    add(side + "Foot", add(side + "Leg", thigh, 0.0F, -0.45F), 0.0F, -0.42F);
  }
  return body;
}

}  // namespace

int main() {
  const Asset player = make_body(1.0F);
  const Asset dwarf = make_body(0.5F);
  const LiveRetargeter retargeter{Rig(player), Rig(dwarf)};  // Once for a pair of rigs.
  LiveState state = retargeter.make_state();                 // Once for each character.

  Pose pose = player.skeleton.rest_pose();
  Pose result = dwarf.skeleton.rest_pose();
  pose[0].translation.z = 2.0F;  // The player has gone two metres, so the dwarf goes one.
  if (retargeter.step(state, 1.0F / 60.0F, pose, result) != LiveStatus::Done) return 1;
  const glm::vec3 hips = result[0].translation;
  std::printf("hips at %.2f up, %.2f forward\n", hips.y, hips.z);
}
