// Sends a clip as VMC, with loss. `understudy-stream-bench CLIP CHARACTER FOLDER` prints how far
// the cleaned recording is from the offline result, and leaves the packets in FOLDER for goals.py.
#include "understudy/stream.h"

#include <fmt/format.h>

#include <random>

#include "math/math.h"
#include "math/statistics.h"
#include "understudy/character.h"
#include "understudy/files.h"

namespace understudy {
namespace {

/// Degrees, of each mapped joint in each frame.
std::vector<float> differences(const Rig& rig, const Clip& a, const Clip& b) {
  std::vector<float> degrees;
  for (int frame = 0; frame < std::min(a.frame_count, b.frame_count); ++frame) {
    const Pose one = a.pose_at(rig.skeleton(), frame);
    const Pose other = b.pose_at(rig.skeleton(), frame);
    for (const SlotMatch& slot : rig.mapping().slots) {
      if (slot.node != kNoNode)
        degrees.push_back(angle_between(one[slot.node].rotation, other[slot.node].rotation) /
                          kDegree);
    }
  }
  return degrees;
}

void measure_stream(const Character& source, const Character& hero,
                    const std::filesystem::path& folder) {
  const Clip clip =
      retarget(source, source.asset.clips.at(0), source, Settings{.fk = true, .fps = 60.0F}).clip;
  std::vector<std::string> shapes = expression_names();
  shapes.resize(52);
  VmcSender sender(source.rig, shapes);
  std::string packets;
  const auto cleaned = [&](unsigned lost_in_100) {
    std::mt19937 random(1);
    VmcStream stream(hero.rig, {.recording = folder / "bench.take"});
    packets.clear();
    for (int frame = 0; frame < clip.frame_count; ++frame) {
      const double seconds = clip.rate.seconds_at(frame);
      const std::vector<float> weights(shapes.size(),
                                       0.3F + (0.2F * static_cast<float>(std::sin(seconds))));
      sender.send(seconds, clip.pose_at(source.asset.skeleton, frame), weights,
                  [&](std::string_view packet) {
                    packets += fmt::format("{:05}{}", packet.size(), packet);
                    const bool is_end = frame == 0 || frame == clip.frame_count - 1;
                    if (random() % 100 >= lost_in_100 || is_end) stream.receive(packet, seconds);
                  });
      packets += "00000";
    }
    stream.wait(INFINITY);
    const Character take(read_asset(folder / "bench.take"));
    return retarget(take, take.asset.clips.at(0), hero).clip;
  };
  const Clip lossy = cleaned(5);
  const auto figures = [&](const Clip& other) {
    const std::vector<float> degrees = differences(hero.rig, lossy, other);
    return fmt::format("[{:.3f}, {:.3f}, {:.3f}]", percentile(degrees, 0.5F),
                       percentile(degrees, 0.99F), std::ranges::max(degrees));
  };
  fmt::print("{{\"whole\": {}, \"offline\": {}}}\n", figures(cleaned(0)),
             figures(retarget(source, clip, hero).clip));
  write_file(folder / "packets", packets);
}

}  // namespace
}  // namespace understudy

int main(int argc, char** argv) try {
  if (argc != 4) return 2;
  understudy::measure_stream(understudy::load_character(argv[1]),
                             understudy::load_character(argv[2]), argv[3]);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
