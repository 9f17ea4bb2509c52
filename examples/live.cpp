// Plays a clip on a character one pose at a time, as a game would: live CLIP CHARACTER
#include <understudy/error.h>
#include <understudy/live.h>

#include <cstdio>

int main(int argc, char** argv) try {
  using namespace understudy;
  if (argc != 3) throw Error(ErrorKind::Usage, "usage: live CLIP CHARACTER");
  const Asset performer = read_asset(argv[1]);
  const Asset character = read_asset(argv[2]);
  if (performer.clips.empty()) throw Error(ErrorKind::Unusable, "the first file has no clip");
  const Rig rig(character);
  const LiveRetargeter retargeter(Rig(performer), rig);  // Once for a pair of rigs.
  LiveState state = retargeter.make_state();             // Once for each character.
  Pose result = character.skeleton.rest_pose();

  const Clip& clip = performer.clips.front();
  const auto seconds = static_cast<float>(clip.rate.seconds_at(1));
  for (int frame = 0; frame < clip.frame_count; ++frame) {
    const Pose pose = clip.pose_at(performer.skeleton, frame);  // Or from a capture suit.
    if (retargeter.step(state, seconds, pose, result) != LiveStatus::Done) return 1;
    const glm::vec3 hips =
        character.skeleton.to_world(result)[rig.mapping().node(Slot::Hips)].translation;
    std::printf("%d: hips at %.3f %.3f %.3f\n", frame, hips.x, hips.y, hips.z);
  }
} catch (const understudy::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
