// Whole bodies in files that leave something unsaid or say it oddly, from the file to the result.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "file_bytes.h"
#include "retarget/solver/stage.h"

namespace understudy::test {
namespace {

FigureSpec bare_figure() { return {.fingers = false}; }

Clip short_walk(const FrameRate& rate = {}) {
  return samples::make_walk(bare_figure(), {.cycles = 1, .rate = rate}).clip;
}

/// Puts the first clip of `source` on a plain figure.
Clip played_from(const Asset& source, const Settings& settings = {}) {
  const Retargeter retargeter(Rig(source), Rig(Actor(bare_figure()).asset), settings);
  return retargeter.retarget(source.clips.at(0)).clip;
}

void expect_same_walk(const Clip& actual, const Clip& expected) {
  const Actor actor(bare_figure());
  ASSERT_EQ(actual.frame_count, expected.frame_count);
  for (const Slot slot : {Slot::Hips, Slot::LeftFoot, Slot::RightHand}) {
    const int frame = expected.frame_count / 2;
    EXPECT_TRUE(near(actor.place(actual, slot, frame), actor.place(expected, slot, frame), 0.01F));
  }
}

/// Turns a figure that has no root, and its clip, about the origin.
void turn_whole(Asset& figure, Clip& clip, const glm::quat& turn) {
  for (Node& node : figure.skeleton.nodes) node.rest.translation = turn * node.rest.translation;
  for (Track& track : clip.tracks) {
    for (glm::vec3& place : track.translations) place = turn * place;
    for (glm::quat& rotation : track.rotations) rotation = turn * rotation * glm::inverse(turn);
  }
}

TEST(BvhBodies, TheRootsOffsetMayBeZeroOrASpotOnTheStage) {
  const Clip walk = short_walk();
  const std::string text = saved_bytes(Actor(bare_figure()).asset, {&walk, 1}, "a.bvh");
  const std::size_t first = text.find("OFFSET");
  for (const char* offset : {"OFFSET 0 0 0", "OFFSET 412 7 -230"}) {
    const std::string moved =
        std::string(text).replace(first, text.find('\n', first) - first, offset);
    expect_same_walk(played_from(read_bytes(moved, "a.bvh")), walk);
  }
}

TEST(BvhBodies, AnUnstatedUpAxisAndARoundedFrameTimeAreInferred) {
  const Clip fast = short_walk({120, 1});
  Asset figure = Actor(bare_figure()).asset;
  Clip lying = fast;
  turn_whole(figure, lying, glm::angleAxis(kPi / 2, kLeft));
  std::string text = saved_bytes(figure, {&lying, 1}, "a.bvh");
  const std::size_t first = text.find("Frame Time");
  text.replace(first, text.find('\n', first) - first, "Frame Time: 0.0083");
  const Asset source = read_bytes(text, "a.bvh");
  EXPECT_EQ(source.clips.at(0).rate, (FrameRate{120, 1}));
  Settings settings;
  settings.fps = 30.0F;
  expect_same_walk(played_from(source, settings), short_walk());
}

TEST(VrmBodies, AVersion0CharacterWalksTheWayThatItFaces) {
  const Actor actor(bare_figure());
  Asset figure = actor.asset;
  Clip none;
  turn_whole(figure, none, glm::angleAxis(kPi, kUp));
  auto json = nlohmann::json::parse(saved_bytes(figure, {}, "a.gltf"));
  for (int index = 0; index < kBodySlotCount; ++index) {
    json["extensions"]["VRM"]["humanoid"]["humanBones"].push_back(
        {{"bone", slot_name(slot_at(index))}, {"node", actor.node(slot_at(index))}});
  }
  const Asset avatar = read_bytes(json.dump(), "a.vrm");
  const Clip walk = short_walk();
  const Clip clip = Retargeter(Rig(actor.asset), Rig(avatar)).retarget(walk).clip;
  const Asset result = read_bytes(saved_bytes(avatar, {&clip, 1}, "out.vrm"), "out.vrm");
  ASSERT_EQ(result.file.version, "VRM 0.x");
  const Pose world = result.skeleton.to_world(result.clips.at(0).pose_at(result.skeleton, 20));
  for (const Slot slot : {Slot::Hips, Slot::LeftFoot, Slot::RightHand}) {
    EXPECT_TRUE(near(world.at(result.stated_slots.at(slot)).translation,
                     actor.place(walk, slot, 20) * glm::vec3(-1, 1, -1), 0.01F));
  }
}

TEST(Limits, AStillClipOfManyHoursIsRefusedBeforeItsPosesAreHeld) {
  const Actor actor(FigureSpec{});
  const Clip clip{.frame_count = 1'990'000,
                  .tracks = std::vector<Track>(actor.asset.skeleton.nodes.size())};
  EXPECT_TRUE(fails_with(ErrorKind::TooLarge, "both skeletons",
                         [&] { return put_on(actor, actor, clip); }));
  EXPECT_TRUE(fails_with(ErrorKind::TooLarge, "samples",
                         [&] { saved_bytes(actor.asset, {&clip, 1}, "a.bvh"); }));
}

/// Retargets `source` to `target`, and reads the result from each format. Readers refuse NaN.
/// Returns the error, if there is one on the way to the files.
std::string outcome(const Asset& source, const Asset& target) {
  for (const char* name : {"out.fbx", "out.glb", "out.bvh"}) {
    std::string bytes;
    try {
      const Clip clip = Retargeter(Rig(source), Rig(target)).retarget(source.clips.at(0)).clip;
      bytes = saved_bytes(target, {&clip, 1}, name);
    } catch (const Error& error) {
      return error.what();
    }
    EXPECT_NO_THROW(read_bytes(bytes, name)) << name;
  }
  return "";
}

TEST(ZeroScale, GivesAnErrorThatNamesItOrFiniteMotion) {
  const Actor actor(bare_figure());
  Asset sound = actor.asset;
  sound.clips = {short_walk()};
  const auto is_handled = testing::AnyOf(testing::Eq(""), testing::HasSubstr("scale"));
  for (const Slot slot : {Slot::Hips, Slot::Chest, Slot::LeftLowerLeg, Slot::RightHand}) {
    for (const glm::vec3 scale : {glm::vec3(0.0F), glm::vec3(1.0F, 0.0F, 1.0F)}) {
      SCOPED_TRACE(fmt::format("{} with x at {}", slot_name(slot), scale.x));
      Asset at_rest = sound;
      at_rest.skeleton.nodes[actor.node(slot)].rest.scale = scale;
      EXPECT_THAT(outcome(at_rest, sound), is_handled);
      EXPECT_THAT(outcome(sound, at_rest), is_handled);
      Asset keyed = sound;
      std::vector<glm::vec3>& scales = keyed.clips[0].tracks[actor.node(slot)].scales;
      scales.assign(keyed.clips[0].frame_count, glm::vec3(1.0F));
      scales[9] = scale;
      EXPECT_THAT(outcome(keyed, sound), is_handled);
    }
  }
}

}  // namespace
}  // namespace understudy::test
