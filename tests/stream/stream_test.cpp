#include "understudy/stream.h"

#include <random>

#include "math/math.h"
#include "rig/humanoid.h"
#include "samples/figure.h"
#include "samples/walk.h"
#include "stream/vmc.h"
#include "support/support.h"
#include "understudy/files.h"
#include "understudy/retargeter.h"

namespace understudy {
namespace {

using Packets = std::vector<std::string>;

/// A walk at 60 frames a second, with a jaw that opens, as packets.
class Streaming : public testing::Test {
 protected:
  Streaming() {
    const std::vector<std::string> shapes{"JawOpen"};
    VmcSender sender(runner_rig, shapes);
    for (int frame = 0; frame < walk.frame_count; ++frame) {
      Packets& packets = frames.emplace_back();
      sender.send(100.0 + walk.rate.seconds_at(frame), walk.pose_at(runner.skeleton, frame),
                  std::array{jaw_at(frame)},
                  [&](std::string_view packet) { packets.emplace_back(packet); });
    }
  }

  static float jaw_at(int frame) {
    return 0.5F + (0.4F * std::sin(0.2F * static_cast<float>(frame)));
  }

  /// Returns the state at the end.
  StreamState play(const std::vector<Packets>& sent, const PacketSink& sink = {}) const {
    VmcStream stream(hero_rig,
                     {.recording = folder / "walk.take", .timecode = 3600.0, .send = sink});
    for (int frame = 0; frame < std::ssize(sent); ++frame) {
      double now = frame / 60.0;
      for (const std::string& packet : sent[frame]) stream.receive(packet, now += 1e-5);
    }
    stream.wait(INFINITY);
    return stream.state();
  }

  [[nodiscard]] Clip cleaned() const {
    const Asset take = read_asset(folder / "walk.take");
    return Retargeter(Rig(take), hero_rig).retarget(take.clips.at(0)).clip;
  }

  [[nodiscard]] float worst_degrees(const Clip& a, const Clip& b) const {
    EXPECT_EQ(a.frame_count, b.frame_count);
    float worst = 0.0F;
    for (int frame = 0; frame < std::min(a.frame_count, b.frame_count); ++frame) {
      const Pose one = a.pose_at(hero.skeleton, frame);
      const Pose other = b.pose_at(hero.skeleton, frame);
      for (std::size_t node = 0; node < one.size(); ++node)
        worst = std::max(worst, angle_between(one[node].rotation, other[node].rotation));
    }
    return worst / kDegree;
  }

  static Asset with_jaw(Asset asset) {
    asset.blend_shapes = {"jawOpen"};
    return asset;
  }

  test::ScratchFolder folder;
  Asset runner = samples::make_figure(samples::runner_spec());
  Asset hero = with_jaw(samples::make_figure(samples::gardener_spec()));
  Rig runner_rig{runner};
  Rig hero_rig{hero};
  Clip walk = Retargeter(runner_rig, runner_rig, {.fk = true, .fps = 60.0F})
                  .retarget(samples::make_walk(samples::runner_spec()).clip)
                  .clip;
  std::vector<Packets> frames;
};

TEST_F(Streaming, EachFrameGoesOutWithItsLastPacket) {
  int packets_out = 0;
  VmcStream stream(hero_rig, {.send = [&](std::string_view /*packet*/) { ++packets_out; }});
  for (int frame = 0; frame < 20; ++frame) {
    ASSERT_GT(frames[frame].size(), 1);
    for (const std::string& packet : frames[frame]) stream.receive(packet, frame / 60.0);
    if (frame == 0) continue;
    EXPECT_EQ(stream.state().frames, frame + 1);
    EXPECT_THAT(stream.state().weights, testing::ElementsAre(jaw_at(frame)));
  }
  EXPECT_GT(packets_out, 20);
}

TEST_F(Streaming, LostAndLatePacketsChangeTheTakeByLessThanADegree) {
  play(frames);
  const Clip whole = cleaned();
  EXPECT_EQ(whole.rate, (FrameRate{60, 1}));
  EXPECT_EQ(whole.frame_count, walk.frame_count);
  std::mt19937 random(7);
  for (Packets& packets : std::span(frames).subspan(1, frames.size() - 2))
    std::erase_if(packets, [&](const std::string& /*packet*/) { return random() % 20 == 0; });
  frames[42].push_back(frames[40].front());
  EXPECT_EQ(play(frames).late_packets, 1);
  const Clip mended = cleaned();
  EXPECT_LT(worst_degrees(mended, whole), 1.0F);
  for (int frame = 0; frame < mended.frame_count; ++frame)
    EXPECT_NEAR(mended.curves.at(0).values[frame], jaw_at(frame), 0.01F);
}

TEST_F(Streaming, ARecordingThatEndsAnywhereKeepsItsWholeFrames) {
  play(frames);
  const std::string bytes = read_file(folder / "walk.take");
  const Asset cut = parse_asset(bytes.substr(0, bytes.size() - 10));
  EXPECT_EQ(cut.clips.at(0).frame_count, walk.frame_count - 1);
  EXPECT_NEAR(cut.clips[0].timecode, 3600.0, 0.01);
  EXPECT_THAT(cut.warnings, testing::ElementsAre(testing::HasSubstr("cut off")));
}

TEST_F(Streaming, DamagedPacketsNeverStopIt) {
  std::mt19937 random(11);
  std::vector<Packets> damaged = frames;
  for (Packets& packets : std::span(damaged).first(frames.size() - 10)) {
    for (std::string& packet : packets) {
      if (random() % 4 == 0) packet.resize(random() % packet.size());
      if (random() % 2 == 0 && !packet.empty())
        packet[random() % packet.size()] = static_cast<char>(random());
    }
  }
  const StreamState state = play(damaged);
  EXPECT_GT(state.bad_packets, 20);
  EXPECT_THAT(state.weights, testing::ElementsAre(jaw_at(walk.frame_count - 1)));
  EXPECT_NEAR(cleaned().frame_count, walk.frame_count, 0.5 * walk.frame_count);
}

TEST_F(Streaming, ASenderWithoutClockOrLengthsGetsTheUsualBody) {
  std::vector<Packets> sent(30);
  for (Packets& packets : sent) {
    for (const Slot slot : {Slot::Head, Slot::LeftUpperArm}) {
      vmc::encode({.bones = {{static_cast<int>(slot), glm::vec3(0.0F), glm::angleAxis(0.5F, kUp)}}},
                  {}, [&](std::string_view packet) { packets.emplace_back(packet); });
    }
  }
  const StreamState state = play(sent);
  EXPECT_EQ(state.frames, 30);
  const int head = hero_rig.mapping().node(Slot::Head);
  const glm::quat turn =
      hero.skeleton.to_world(state.pose)[head].rotation *
      glm::conjugate(hero.skeleton.to_world(hero_rig.aligned_pose())[head].rotation);
  EXPECT_NEAR(angle_between(turn, kIdentity), 0.5F, 0.05F);
  EXPECT_EQ(cleaned().frame_count, 30);
}

TEST_F(Streaming, ARecordingThatFailsLeavesTheStreamRunning) {
  VmcStream stream(hero_rig, {.recording = folder / "no-folder/walk.take"});
  for (int frame = 0; frame < 5; ++frame) {
    for (const std::string& packet : frames[frame]) stream.receive(packet, frame / 60.0);
  }
  EXPECT_EQ(stream.state().frames, 5);
  EXPECT_THAT(stream.state().fault, testing::HasSubstr("the recording has stopped"));
}

}  // namespace
}  // namespace understudy
