#include <random>

#include "retarget/solver/stage.h"
#include "understudy/check.h"

namespace understudy::test {
namespace {

using samples::FootPart;
using samples::TrueContact;
using samples::Walk;

/// The most that a ball strays while the source's is truly planted, on a floor that moves at
/// `floor_speed`. The frames at either edge of a contact are not counted.
float worst_stray(const Actor& actor, const Clip& clip, const Walk& walk,
                  float floor_speed = 0.0F) {
  float worst = 0.0F;
  for (const TrueContact& contact : walk.contacts) {
    if (contact.part != FootPart::Ball) continue;
    const auto on_floor = [&](int frame) {
      return actor.place(clip, on_side(contact.side, Slot::LeftToes), frame) +
             kForward * (floor_speed * static_cast<float>(clip.rate.seconds_at(frame)));
    };
    for (int frame = contact.first_frame + 1; frame < contact.last_frame; ++frame) {
      const glm::vec3 moved = on_floor(frame) - on_floor(contact.first_frame + 1);
      worst = std::max(worst, glm::length(horizontal(moved)));
    }
  }
  return worst;
}

bool is_held(const std::vector<Contact>& contacts, Side side, ContactPart part, int frame) {
  return std::ranges::any_of(contacts, [&](const Contact& contact) {
    return contact.limb == (side == Side::Left ? "leftLeg" : "rightLeg") && contact.part == part &&
           frame >= contact.first && frame <= contact.last;
  });
}

class Feet : public testing::Test {
 protected:
  [[nodiscard]] float ball_height(const Clip& clip, int frame, Side side = Side::Left) const {
    const Slot toes = on_side(side, Slot::LeftToes);
    return target.place(clip, toes, frame).y - target.rest()[target.node(toes)].translation.y;
  }

  Actor source{{}};
  Actor target{stocky()};
  Walk walk = samples::make_walk(source.spec);
};

TEST_F(Feet, ContactsAreFoundToWithinAFrameOrTwo) {
  const std::vector<Contact> found = put_on(target, source, walk.clip).contacts;
  for (const auto& [truth, part] :
       {std::pair{FootPart::Heel, ContactPart::Heel}, {FootPart::Ball, ContactPart::Ball}}) {
    for (int frame = 3; frame < walk.clip.frame_count - 3; ++frame) {
      const auto within = [&, kind = truth](int margin) {
        return std::ranges::any_of(walk.contacts, [&](const TrueContact& contact) {
          return contact.side == Side::Left && contact.part == kind &&
                 frame >= contact.first_frame - margin && frame <= contact.last_frame + margin;
        });
      };
      const bool held = is_held(found, Side::Left, part, frame);
      EXPECT_TRUE(held ? within(3) : !within(-1)) << word_for(part) << " at " << frame;
    }
  }
}

TEST_F(Feet, StayPlantedOnAnotherBuild) {
  EXPECT_GT(worst_stray(target, put_on(target, source, walk.clip, {.fk = true}).clip, walk), 0.01F);
  const Clip result = put_on(target, source, walk.clip).clip;
  EXPECT_LT(worst_stray(target, result, walk), 5e-4F);
  for (int frame = 0; frame < result.frame_count; ++frame)
    EXPECT_GT(ball_height(result, frame), -0.005F);
}

TEST_F(Feet, StayPlantedAtAnyRate) {
  for (const int rate : {24, 120}) {
    walk = samples::make_walk(source.spec, {.rate = {rate}});
    EXPECT_LT(worst_stray(target, put_on(target, source, walk.clip).clip, walk), 5e-4F) << rate;
  }
}

TEST_F(Feet, StayPlantedInASprintOfFewFrames) {
  walk = samples::make_walk(source.spec, {.cycles = 4, .cycle_seconds = 0.4F, .stride = 1.8F});
  EXPECT_LT(worst_stray(target, put_on(target, source, walk.clip).clip, walk), 1e-3F);
}

TEST_F(Feet, GoWithTheGroundOfAClipInPlace) {
  walk = samples::make_walk(source.spec, {.in_place = true});
  const Retargeted result = put_on(target, source, walk.clip);
  EXPECT_LT(worst_stray(target, result.clip, walk, walk.speed * result.scale), 1e-3F);
  EXPECT_THAT(result.notes, testing::Contains(testing::HasSubstr("in place")));
}

TEST_F(Feet, ALoopStaysClosed) {
  const Clip result = put_on(target, source, walk.clip).clip;
  for (const Slot slot : kLimbBones) {
    EXPECT_TRUE(near(target.bone(result, slot, 0),
                     target.bone(result, slot, result.frame_count - 1), 2e-4F));
  }
}

TEST_F(Feet, HoldInNoisyCapture) {
  std::mt19937 random(3);
  const auto noise = [&] { return (static_cast<float>(random() % 1000) - 500.0F) * 1.2e-5F; };
  carry(walk.clip, source, [&](int) { return glm::vec3(noise(), noise(), noise()); });
  EXPECT_LT(worst_stray(target, put_on(target, source, walk.clip).clip, walk), 5e-3F);

  const auto roughness = [&](float smooth) {
    const Clip result = put_on(target, source, walk.clip, {.smooth = smooth}).clip;
    float sum = 0.0F;
    const auto sway = [&](int frame) { return target.place(result, Slot::Head, frame).x; };
    for (int frame = 2; frame < result.frame_count; ++frame) {
      sum += std::abs(sway(frame) - (2.0F * sway(frame - 1)) + sway(frame - 2));
    }
    return sum;
  };
  EXPECT_LT(roughness(0.1F), 0.4F * roughness(0.0F));
}

TEST_F(Feet, ComeDownToTheFloorFromASourceThatHovers) {
  carry(walk.clip, source,
        [](int frame) { return (0.04F + (0.0005F * static_cast<float>(frame))) * kUp; });
  const Clip result = put_on(target, source, walk.clip).clip;
  for (const TrueContact& contact : walk.contacts) {
    if (contact.part != FootPart::Ball) continue;
    EXPECT_NEAR(ball_height(result, (contact.first_frame + contact.last_frame) / 2, contact.side),
                0.0F, 0.004F);
  }
}

TEST_F(Feet, FollowAFloorThatDrifts) {
  // Over nine seconds it rises by 9 cm: no one level is within reach of all the steps.
  walk = samples::make_walk(source.spec, {.cycles = 8});
  const float rise = 0.09F / static_cast<float>(walk.clip.frame_count);
  carry(walk.clip, source, [&](int frame) { return rise * static_cast<float>(frame) * kUp; });
  const Retargeted result = put_on(target, source, walk.clip);
  for (const TrueContact& contact : walk.contacts) {
    if (contact.part != FootPart::Ball) continue;
    EXPECT_NEAR(
        ball_height(result.clip, (contact.first_frame + contact.last_frame) / 2, contact.side),
        0.0F, 0.004F);
  }
  // The hips are as high in the second cycle as in the last but one.
  const int cycle = (walk.clip.frame_count - 1) / 8;
  EXPECT_NEAR(target.place(result.clip, Slot::Hips, cycle).y,
              target.place(result.clip, Slot::Hips, 7 * cycle).y, 0.005F);
}

TEST_F(Feet, StandOnAPlatform) {
  Clip hop = still_clip(source, 70);
  carry(hop, source, [](int frame) {
    return smoothstep(30, 40, static_cast<float>(frame)) * glm::vec3(0, 0.4F, 0.5F);
  });
  const Retargeted result = put_on(target, source, hop);
  EXPECT_NEAR(ball_height(result.clip, 10), 0.0F, 0.002F);
  EXPECT_NEAR(ball_height(result.clip, 60), 0.4F * result.scale, 0.002F);
  EXPECT_NEAR(result.contacts.back().height, 0.4F, 0.002F);
}

TEST_F(Feet, ASlideAndASpinSurvive) {
  Clip slide = still_clip(source, 60);
  carry(slide, source,
        [](int frame) { return smoothstep(15, 45, static_cast<float>(frame)) * 0.8F * kLeft; });
  const Retargeted slid = put_on(target, source, slide);
  const glm::vec3 travel =
      target.place(slid.clip, Slot::LeftToes, 59) - target.place(slid.clip, Slot::LeftToes, 0);
  EXPECT_TRUE(near(travel, 0.8F * slid.scale * kLeft, 0.01F));

  Clip spin = still_clip(source, 31);
  const int hips = source.node(Slot::Hips);
  const glm::vec3 ball = source.place(spin, Slot::LeftToes, 0);
  for (int frame = 0; frame < spin.frame_count; ++frame) {
    const glm::quat yaw = glm::angleAxis(4.0F * kDegree * static_cast<float>(frame), kUp);
    Track& track = spin.tracks[hips];
    track.rotations[frame] = yaw;
    track.translations[frame] = ball + yaw * (track.translations[frame] - ball);
  }
  const Clip spun = put_on(target, source, spin).clip;
  EXPECT_TRUE(
      near(target.place(spun, Slot::LeftToes, 30), target.place(spun, Slot::LeftToes, 0), 0.005F));
  EXPECT_NEAR(signed_angle(target.bone(spun, Slot::LeftFoot, 0),
                           target.bone(spun, Slot::LeftFoot, 30), kUp),
              120 * kDegree, 0.03F);
}

TEST_F(Feet, ASwimmerIsNotPlanted) {
  walk = samples::make_walk(source.spec, {.in_place = true});
  rotate(walk.clip, source.node(Slot::Hips), 80.0F, kLeft);
  carry(walk.clip, source, [](int) { return -1.5F * kUp; });
  const Retargeted result = put_on(target, source, walk.clip);
  EXPECT_THAT(result.contacts, testing::IsEmpty());
  EXPECT_LT(target.place(result.clip, Slot::Hips, 5).y, -0.2F);
}

TEST_F(Feet, EditedContactsAreObeyed) {
  const Retargeter retargeter{Rig(source.asset), Rig(target.asset)};
  const Retargeted first = retargeter.retarget(walk.clip);
  ClipContacts contacts =
      parse_contacts(contacts_text({{"walk", {walk.clip.rate, first.contacts}}}))["walk"];
  const int foot = target.node(Slot::LeftFoot);
  EXPECT_EQ(retargeter.retarget(walk.clip, contacts).clip.tracks[foot].rotations,
            first.clip.tracks[foot].rotations);

  contacts.contacts.clear();
  EXPECT_GT(worst_stray(target, retargeter.retarget(walk.clip, contacts).clip, walk), 0.005F);
  const auto run = [&] { (void)retargeter.retarget(walk.clip, contacts); };
  contacts.contacts = {{"leftLge"}};
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "'leftLeg'", run));
  contacts.contacts = {{"leftLeg", ContactPart::Heel, 5, 900}};
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "from frame 5 to 900", run));
}

TEST(Footsteps, OneForEachTimeThatAFootComesDown) {
  const std::vector<Footstep> steps =
      footsteps_of(std::vector<Contact>{{"leftLeg", ContactPart::Ball, 0, 4},
                                        {"leftLeg", ContactPart::Ball, 23, 40},
                                        {"leftLeg", ContactPart::Heel, 20, 30},
                                        {"leftArm", ContactPart::Palm, 9, 12}});
  ASSERT_EQ(steps.size(), 1U);
  EXPECT_EQ(steps[0].frame, 20);
}

TEST_F(Feet, AWeightOfZeroLeavesThatLegToFk) {
  const Clip fk = put_on(target, source, walk.clip, {.fk = true}).clip;
  const Clip result = put_on(target, source, walk.clip, {.foot_ik = {0.0F, 1.0F}}).clip;
  EXPECT_TRUE(near(target.bone(result, Slot::LeftLowerLeg, 12),
                   target.bone(fk, Slot::LeftLowerLeg, 12), 1e-5F));
  EXPECT_FALSE(near(target.bone(result, Slot::RightLowerLeg, 12),
                    target.bone(fk, Slot::RightLowerLeg, 12), 1e-3F));
}

TEST_F(Feet, StrideScalesTheTravelAndStaysPlanted) {
  const Retargeted result = put_on(target, source, walk.clip, {.stride = 0.7F});
  const int last = walk.clip.frame_count - 1;
  const float travel =
      (target.place(result.clip, Slot::Hips, last) - target.place(result.clip, Slot::Hips, 0)).z;
  EXPECT_NEAR(travel, 0.7F * result.scale * walk.speed * walk.clip.seconds(), 0.002F);
  EXPECT_LT(worst_stray(target, result.clip, walk), 5e-4F);
}

TEST_F(Feet, StanceOffsetsAndHipsMoveAsAsked) {
  const Clip stand = still_clip(source, 10);
  const auto place = [&](const Settings& settings, Slot slot) {
    return target.place(put_on(target, source, stand, settings).clip, slot, 5);
  };
  const glm::vec3 foot = place({}, Slot::LeftFoot);
  EXPECT_NEAR(place({.stance = 1.5F}, Slot::LeftFoot).x, 1.5F * foot.x, 0.002F);
  EXPECT_TRUE(near(place({.foot_offset = {.left = {0, 0, 0.1F}}}, Slot::LeftFoot),
                   foot + 0.1F * kForward, 0.004F));
  const Settings lowered{.hips = {.offset = {0, -0.1F, 0}}};
  EXPECT_TRUE(near(place(lowered, Slot::Hips), place({}, Slot::Hips) - 0.1F * kUp, 0.004F));
  EXPECT_TRUE(near(place(lowered, Slot::LeftFoot), foot, 0.002F));
}

/// A dog whose legs bend by `zigzag`, 1 being usual.
Asset make_dog(float zigzag) {
  Asset dog;
  const auto add = [&](const std::string& name, int parent, float x, float y, float z) {
    dog.skeleton.nodes.push_back({name, parent, {{x, y, z}}});
    return dog.skeleton.size() - 1;
  };
  const int hips = add("hips", kNoNode, 0, 0.6F, -0.35F);
  const int chest = add("spine2", add("spine1", hips, 0, 0.02F, 0.3F), 0, -0.02F, 0.3F);
  add("head", add("neck", chest, 0, 0.08F, 0.14F), 0, 0.12F, 0.11F);
  for (const float x : {0.09F, -0.09F}) {
    const std::string side = x > 0 ? ".L" : ".R";
    const int shin =
        add("shin" + side, add("thigh" + side, hips, x, -0.05F, 0), 0, -0.2F, 0.1F * zigzag);
    add("paw" + side, add("hock" + side, shin, 0, -0.2F, -0.15F * zigzag), 0, -0.15F,
        0.05F * zigzag);
    const int elbow = add("forearm" + side, add("upperarm" + side, chest, x, -0.1F, 0.04F), 0,
                          -0.25F, -0.12F * zigzag);
    add("hand" + side, elbow, 0, -0.25F, 0.12F * zigzag);
  }
  return dog;
}

TEST(Paws, AllFourAreHeldAndMeasuredOnAnotherBuild) {
  // The source sways by 2 cm on stiff legs, slowly enough for its paws to count as planted.
  const Asset source = make_dog(1.0F);
  const Asset target = make_dog(1.5F);
  Clip sway{"sway", {}, 60, std::vector<Track>(source.skeleton.nodes.size())};
  for (int frame = 0; frame < 60; ++frame)
    sway.tracks[0].translations.emplace_back(0, 0.6F,
                                             -0.35F + (0.02F * std::sin(2 * kPi * frame / 59)));
  const Rig rig(target);
  ASSERT_EQ(rig.mapping().plan, BodyPlan::Quadruped);
  const auto slide = [&](const Clip& clip) {
    const measure::Assessment assessment = check_motion({target, rig, clip});
    EXPECT_GT(assessment.find(measure::Figure::Slide)->result.samples(), 3 * 50);
    return assessment.find(measure::Figure::Slide)->value();
  };
  EXPECT_GT(slide(Retargeter(Rig(source), rig, {.fk = true}).retarget(sway).clip), 2.0F);
  const Retargeted result = Retargeter(Rig(source), rig).retarget(sway);
  EXPECT_EQ(result.contacts.size(), 4U);
  EXPECT_LT(slide(result.clip), 0.1F);
}

TEST(Paws, AllFourHoldOnTheCorpusAnimals) {
  SKIP_WITHOUT_CORPUS();
  const Asset dog = read_asset(shared_path("corpus/clips/quadruped-dog-walk.bvh"));
  for (const std::string name : {"khronos-fox", "mesh2motion-horse", "mesh2motion-dog"}) {
    const Asset animal =
        read_asset(shared_path("corpus/characters/quadruped-" + name + ".glb"), {.clips = false});
    const Rig rig(animal);
    const Retargeted result = Retargeter(Rig(dog), rig).retarget(dog.clips[0]);
    const auto place = [&](int node, int frame) {
      return animal.skeleton.to_world(result.clip.pose_at(animal.skeleton, frame))[node]
          .translation;
    };
    const int hips = rig.mapping().node(Slot::Hips);
    std::map<std::string, glm::vec2> paw_and_body;
    for (const Contact& contact : result.contacts) {
      const int paw = rig.mapping().chain(contact.limb)->joints.back();
      paw_and_body[contact.limb] +=
          glm::vec2(glm::length(horizontal(place(paw, contact.last) - place(paw, contact.first))),
                    glm::distance(place(hips, contact.last), place(hips, contact.first)));
    }
    EXPECT_EQ(paw_and_body.size(), 4U) << name;
    for (const auto& [limb, moved] : paw_and_body)
      EXPECT_LT(moved.x, 0.01F * moved.y) << name << limb;
  }
}

}  // namespace
}  // namespace understudy::test
