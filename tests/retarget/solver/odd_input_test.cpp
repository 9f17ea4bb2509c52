// Clips and rigs at the edge of sense still give finite results.
#include "base/clip_check.h"
#include "retarget/solver/stage.h"

namespace understudy::test {
namespace {

void expect_sound(const Asset& source, const Clip& clip, const Asset& target,
                  const Settings& settings = {}) {
  const Clip result = Retargeter(Rig(source), Rig(target), settings).retarget(clip).clip;
  EXPECT_EQ(result.frame_count, clip.frame_count);
  EXPECT_NO_THROW(check_clip(result, target.skeleton));
}

TEST(OddInput, ClipsOfAFewFramesAtAnyRate) {
  const Actor source({});
  const Actor target(stocky());
  for (const int frames : {1, 2, 3, 6}) {
    for (const int rate : {1, 30, 1000}) {
      Clip clip = still_clip(source, frames);
      clip.rate = {rate};
      expect_sound(source.asset, clip, target.asset, {.smooth = 0.1F});
    }
  }
}

TEST(OddInput, APoseStandsOnTheFloor) {
  const Actor source({});
  const Actor target(stocky());
  Clip pose = still_clip(source, 1);
  carry(pose, source, [](int) { return 0.03F * kUp; });
  const Clip result = put_on(target, source, pose).clip;
  EXPECT_NEAR(target.place(result, Slot::LeftToes, 0).y,
              target.rest()[target.node(Slot::LeftToes)].translation.y, 0.002F);
}

TEST(OddInput, AnyOneBoneOfNoLength) {
  const Actor whole({.fingers = false});
  const Clip walk = samples::make_walk(whole.spec, {.cycles = 1}).clip;
  for (int slot = 1; slot < kBodySlotCount; ++slot) {
    SCOPED_TRACE(slot_name(slot_at(slot)));
    Asset stunted = whole.asset;
    const int node = whole.node(slot_at(slot));
    stunted.skeleton.nodes[node].rest.translation = glm::vec3(0.0F);
    for (int other = 0; other < kBodySlotCount; ++other)
      stunted.stated_slots[slot_at(other)] = whole.node(slot_at(other));
    expect_sound(whole.asset, walk, stunted);
    expect_sound(stunted, walk, whole.asset);
  }
}

TEST(OddInput, AJointFarOutOfProportionStillGivesFiniteMotion) {
  const Actor whole({});
  const Clip walk = samples::make_walk(whole.spec, {.cycles = 1}).clip;
  for (const Slot slot : {Slot::LeftFoot, Slot::Head, Slot::LeftHand, Slot::LeftIndexDistal}) {
    Asset giant = whole.asset;
    giant.skeleton.nodes[whole.node(slot)].rest.translation = glm::vec3(1e17F);
    for (int other = 0; other < kSlotCount; ++other)
      giant.stated_slots[slot_at(other)] = whole.node(slot_at(other));
    expect_sound(whole.asset, walk, giant);
  }
}

TEST(OddInput, AnyOneSlotLeftEmpty) {
  const Actor actor({.fingers = false});
  const Clip walk = samples::make_walk(actor.spec, {.cycles = 1}).clip;
  const Rig whole(actor.asset);
  for (int slot = 1; slot < kBodySlotCount; ++slot) {
    const Rig partial(actor.asset, {.slots = {{slot_at(slot), ""}}});
    for (const Retargeter& retargeter : {Retargeter(whole, partial), Retargeter(partial, whole)}) {
      EXPECT_NO_THROW(check_clip(retargeter.retarget(walk).clip, actor.asset.skeleton))
          << slot_name(slot_at(slot));
    }
  }
}

TEST(OddInput, SettingsAtTheEndsOfTheirRanges) {
  const Actor source({});
  const Actor target(stocky());
  const Clip walk = samples::make_walk(source.spec, {.cycles = 1}).clip;
  for (const Settings& settings :
       {Settings{.hips = {0.0F, 0.0F}, .stride = 0.1F, .stance = 0.0F, .plant = {1.0F, 0.0F, 0.0F}},
        Settings{.hand_ik = {1.0F, 1.0F},
                 .hips = {100.0F, 100.0F, glm::vec3(100.0F)},
                 .stride = 4.0F,
                 .stance = 4.0F}}) {
    expect_sound(source.asset, walk, target.asset, settings);
  }
}

}  // namespace
}  // namespace understudy::test
