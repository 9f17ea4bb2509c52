// What is found in a source, and what a character makes of it.

#include "retarget/solver/motions.h"
#include "understudy/check.h"

namespace understudy::test {

namespace {

using testing::Contains;
using testing::Each;
using testing::Field;
using testing::IsEmpty;
using testing::Not;

class Scene : public testing::Test {
 protected:
  [[nodiscard]] float sole(const Clip& clip, int frame) const {
    return small.place(clip, Slot::LeftToes, frame).y -
           small.rest()[small.node(Slot::LeftToes)].translation.y;
  }

  Actor actor{{}};
  Actor small{{.proportions = {.height = 1.3F}}};
};

TEST_F(Scene, StairsThatStartAboveTheFloorAreNotLowered) {
  const Retargeted result = put_on(small, actor, make_hops(actor, 0.25F, 0.2F));
  EXPECT_THAT(result.contacts, Each(Field(&Contact::on, Support::Step)));
  for (int step = 0; step < 4; ++step)
    EXPECT_NEAR(sole(result.clip, (30 * step) + 10), (0.25F + (0.2F * step)) * result.scale,
                0.003F);
}

TEST_F(Scene, StairsGoDownBelowTheFloor) {
  const Retargeted result = put_on(small, actor, make_hops(actor, 0, -0.2F));
  EXPECT_NEAR(sole(result.clip, 100), -0.6F * result.scale, 0.003F);
}

TEST_F(Scene, InTheWorldASmallCharacterClimbsTheSameStairs) {
  const Clip hops = make_hops(actor, 0, 0.2F);
  const Retargeted result = put_on(small, actor, hops, {.world = true});
  for (const int frame : {10, 40, 70, 100}) {
    const int step = frame / 30;
    EXPECT_NEAR(sole(result.clip, frame), 0.2F * step, 0.003F);
    EXPECT_NEAR(small.place(result.clip, Slot::LeftFoot, frame).z,
                actor.place(hops, Slot::LeftFoot, frame).z, 0.01F);
  }
  const Rig rig(small.asset);
  const Rig actors(actor.asset);
  EXPECT_TRUE(check_motion(playback_of(small.asset, rig, result.clip, result),
                           Playback{actor.asset, actors, hops})
                  .passes());
}

TEST_F(Scene, ASoleLiesAlongARamp) {
  samples::Walk walk = samples::make_walk(actor.spec, {.cycles = 3});
  const glm::quat slope = glm::angleAxis(-10 * kDegree, kLeft);
  Track& hips = walk.clip.tracks[actor.node(Slot::Hips)];
  for (glm::vec3& at : hips.translations) at = slope * at;
  for (glm::quat& rotation : hips.rotations) rotation = slope * rotation;
  const Retargeted result = put_on(small, actor, walk.clip);
  EXPECT_THAT(result.contacts, Contains(Field(&Contact::on, Support::Ramp)));
  for (const int frame : {41, 74}) {
    EXPECT_NEAR(angle_between(small.bone(result.clip, Slot::LeftFoot, frame),
                              actor.bone(walk.clip, Slot::LeftFoot, frame)) /
                    kDegree,
                0, 2);
    EXPECT_TRUE(near(small.place(result.clip, Slot::LeftToes, frame),
                     small.place(result.clip, Slot::LeftToes, frame + 6), 0.002F));
  }
}

TEST_F(Scene, InTheWorldASmallCharacterSitsOnTheSameChair) {
  const Clip sitting = make_sitting(actor);
  const Retargeted scaled = put_on(small, actor, sitting);
  ASSERT_THAT(scaled.touches, Contains(Field(&Touch::on, Support::Seat)));
  const float hips = actor.place(sitting, Slot::LeftUpperLeg, 60).y;
  const float seat = std::ranges::find(scaled.touches, Support::Seat, &Touch::on)->height;
  EXPECT_NEAR(seat, hips - 0.09F, 0.03F);
  EXPECT_NEAR(small.place(scaled.clip, Slot::LeftUpperLeg, 60).y, hips * scaled.scale, 0.01F);

  const Clip result = put_on(small, actor, sitting, {.world = true}).clip;
  EXPECT_NEAR(small.place(result, Slot::LeftUpperLeg, 60).y, seat + ((hips - seat) * scaled.scale),
              0.01F);
  EXPECT_NEAR(sole(result, 0), 0, 0.003F);
}

TEST_F(Scene, ADeepSquatIsNoSitting) {
  Clip squat = with_arms_down(actor, 40);
  for (int frame = 0; frame < 40; ++frame) bend_legs(squat, actor, frame, 75, 115);
  rotate(squat, actor.node(Slot::Spine), 40, kLeft);
  hang_by(squat, actor, Slot::LeftToes,
          [&](int) { return actor.rest()[actor.node(Slot::LeftToes)].translation; });
  EXPECT_THAT(put_on(small, actor, squat).touches, Not(Contains(Field(&Touch::on, Support::Seat))));
}

TEST_F(Scene, HandsKeepTheirHoldAndInTheWorldItsPlace) {
  const glm::vec3 bar(0.19F, 2.6F, 0);
  const Clip pull_ups = make_pull_ups(actor, bar);
  const Actor ape({.proportions = {.height = 1.4F, .arms = 1.4F}});
  const auto stray = [&](const Clip& clip) {
    return glm::distance(ape.place(clip, Slot::LeftHand, 22), ape.place(clip, Slot::LeftHand, 45));
  };
  EXPECT_GT(stray(put_on(ape, actor, pull_ups, {.fk = true}).clip), 0.03F);
  const Retargeted result = put_on(ape, actor, pull_ups);
  EXPECT_FALSE(result.floor.exists);
  EXPECT_THAT(result.contacts,
              testing::AllOf(Not(IsEmpty()), Each(Field(&Contact::on, Support::Hold))));
  EXPECT_LT(stray(result.clip), 0.006F);
  EXPECT_TRUE(
      near(ape.place(put_on(ape, actor, pull_ups, {.world = true}).clip, Slot::LeftHand, 30), bar,
           0.025F));
}

TEST_F(Scene, APieceOfAJumpStaysInTheAir) {
  Clip jump = with_arms_down(actor, 20);
  for (int frame = 0; frame < 20; ++frame) bend_legs(jump, actor, frame, 20, 40);
  carry(jump, actor,
        [](int frame) { return (0.9F - (4.9F * std::pow((frame - 10) / 30.0F, 2.0F))) * kUp; });
  Asset source = actor.asset;
  source.clips = {jump};
  for (int node = 0; node < source.skeleton.size(); ++node)
    source.skeleton.nodes[node].rest = jump.pose_at(actor.asset.skeleton, 0)[node];
  const Retargeted result = Retargeter(Rig(source), Rig(actor.asset)).retarget(jump);
  EXPECT_THAT(result.contacts, IsEmpty());
  EXPECT_NEAR(actor.place(result.clip, Slot::Hips, 10).y, actor.place(jump, Slot::Hips, 10).y,
              0.03F);
}

TEST_F(Scene, TreadingWaterIsNoWalk) {
  Clip treading = with_arms_down(actor, 101);
  for (int frame = 0; frame < treading.frame_count; ++frame) {
    const float swing = 16 * std::sin(2 * kPi * frame / 50);
    set_turn(treading, actor, Slot::LeftUpperLeg, frame, swing, kLeft);
    set_turn(treading, actor, Slot::RightUpperLeg, frame, -swing, kLeft);
  }
  const Retargeted result = put_on(small, actor, treading);
  EXPECT_THAT(result.contacts, IsEmpty());
  EXPECT_EQ(result.floor.velocity, Floor().velocity);
}

TEST_F(Scene, ASprintInPlaceHasOneSpeedAtAnyRate) {
  const samples::Walk sprint = samples::make_walk(
      actor.spec, {.cycles = 4, .cycle_seconds = 0.4F, .stride = 1.8F, .in_place = true});
  for (const float fps : {0.0F, 24.0F, 60.0F}) {
    const Retargeted result = put_on(small, actor, sprint.clip, {.fps = fps});
    EXPECT_NEAR(result.speed, sprint.speed * result.scale, 0.02F * result.speed) << fps;
    EXPECT_THAT(footsteps_of(result.contacts), testing::SizeIs(testing::Ge(7))) << fps;
  }
}

TEST_F(Scene, ALoopThatIsBentShutKeepsTheContactsThatItHadBefore) {
  // The cut is two frames short of a cycle.
  const samples::Walk walk = samples::make_walk(actor.spec, {.cycles = 4});
  const Settings cut{.trim = "40:71"};
  Settings closed = cut;
  closed.loop = LoopMode::Close;
  const Retargeted plain = put_on(small, actor, walk.clip, cut);
  const Retargeted looped = put_on(small, actor, walk.clip, closed);
  ASSERT_GE(plain.contacts.size(), 4U);
  for (const Contact& contact : plain.contacts) {
    if (contact.part != ContactPart::Ball) continue;
    const Slot toes = contact.limb == "leftLeg" ? Slot::LeftToes : Slot::RightToes;
    EXPECT_TRUE(near(small.place(looped.clip, toes, contact.first),
                     small.place(looped.clip, toes, contact.last), 0.002F));
  }
  const Rig rig(small.asset);
  const Rig actors(actor.asset);
  const auto slide = [&](const Retargeted& made) {
    return check_motion(playback_of(small.asset, rig, made.clip, made),
                        Playback{actor.asset, actors, made.edited_source.value()})
        .find(measure::Figure::Slide)
        ->value();
  };
  EXPECT_LT(slide(looped), 0.5F);
  closed.plant.weight = 0;
  EXPECT_GT(slide(put_on(small, actor, walk.clip, closed)), 2.0F);
}

TEST_F(Scene, AMirroredClipHasItsContactsOnTheOtherSide) {
  const Clip walk = samples::make_walk(actor.spec).clip;
  std::vector<Contact> expected = put_on(small, actor, walk).contacts;
  for (Contact& contact : expected)
    contact.limb = contact.limb == "leftLeg" ? "rightLeg" : "leftLeg";
  EXPECT_EQ(put_on(small, actor, walk, {.mirror = true}).contacts, expected);
}

TEST_F(Scene, ItIsSavedEditedAndReadBack) {
  const Retargeter retargeter{Rig(actor.asset), Rig(small.asset), {.world = true}};
  const Clip sitting = make_sitting(actor);
  const Retargeted found = retargeter.retarget(sitting);
  ClipContacts scene = parse_contacts(
      contacts_text({{"sit", {sitting.rate, found.contacts, found.touches, found.floor}}}))["sit"];
  const auto hips = [&] {
    return small.place(retargeter.retarget(sitting, scene).clip, Slot::Hips, 60).y;
  };
  const float as_found = small.place(found.clip, Slot::Hips, 60).y;
  EXPECT_NEAR(hips(), as_found, 1e-4F);
  std::vector<Touch>& touches = scene.touches.value();
  std::ranges::find(touches, Support::Seat, &Touch::on)->height += 0.1F;
  EXPECT_NEAR(hips(), as_found + 0.1F, 0.01F);
  touches = {{BodyPart::Head, Support::Prop}};
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "a touch of head is on 'prop'", hips));
}

TEST(ContactsFile, OfVersionOneMeansWhatItDid) {
  const ClipContacts clip =
      parse_contacts(R"({"format": "understudy-contacts", "version": 1, "clips": {"walk": {
      "fps": 30, "footsteps": [], "contacts": [
        {"limb": "leftLeg", "part": "heel", "first": 9, "last": 20},
        {"limb": "leftLeg", "part": "ball", "first": 12, "last": 29, "height": 0.18}]}}})")["walk"];
  EXPECT_EQ(clip.contacts, (std::vector<Contact>{
                               {"leftLeg", ContactPart::Heel, 9, 20, 0, Support::Floor, 1},
                               {"leftLeg", ContactPart::Ball, 12, 29, 0.18F, Support::Step, 1}}));
  EXPECT_FALSE(clip.touches || clip.floor);
}

}  // namespace

}  // namespace understudy::test
