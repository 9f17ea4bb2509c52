// Sources as they are made: scaled by keys, without a rest, mirrored, stepped, stretchy,
// fingerless.
#include "retarget/solver/stage.h"

namespace understudy::test {
namespace {

class Sources : public testing::Test {
 protected:
  /// The furthest that a hand or foot is from where the plain walk puts it.
  [[nodiscard]] float off_plain_walk(const Clip& result, bool mirrored = false) const {
    const Clip plain = put_on(target, source, walk, {.mirror = mirrored}).clip;
    float most = 0;
    for (int frame = 0; frame < plain.frame_count; ++frame) {
      for (const Slot slot : {Slot::LeftHand, Slot::RightHand, Slot::LeftFoot, Slot::RightFoot}) {
        most = std::max(most, glm::distance(target.place(result, slot, frame),
                                            target.place(plain, slot, frame)));
      }
    }
    return most;
  }

  /// The walk, with every part keyed.
  [[nodiscard]] Clip keyed_walk() const {
    Clip clip = walk;
    for (int node = 0; node < source.asset.skeleton.size(); ++node) {
      const Transform& rest = source.asset.skeleton.nodes[node].rest;
      clip.tracks[node].translations.resize(clip.frame_count, rest.translation);
      clip.tracks[node].rotations.resize(clip.frame_count, rest.rotation);
      clip.tracks[node].scales.resize(clip.frame_count, rest.scale);
    }
    return clip;
  }

  /// 0 at the clip's ends and 1 in its middle.
  [[nodiscard]] float swell(int frame) const {
    return std::pow(std::sin(kPi * frame / (walk.frame_count - 1.0F)), 2.0F);
  }

  Actor source{{.naming = samples::Naming::Dotted}};
  Actor target{stocky()};
  Clip walk = samples::make_walk(source.spec).clip;
};

TEST_F(Sources, AScaleKeyOnTheArmatureChangesNothing) {
  for (const float unit : {0.01F, 2.0F, 100.0F}) {
    Actor scaled = source;
    Clip clip = keyed_walk();
    for (int node = 1; node < source.asset.skeleton.size(); ++node) {
      scaled.asset.skeleton.nodes[node].rest.translation /= unit;
      for (glm::vec3& key : clip.tracks[node].translations) key /= unit;
    }
    std::ranges::fill(clip.tracks[0].scales, glm::vec3(unit));
    EXPECT_LT(off_plain_walk(put_on(target, scaled, clip).clip), 2e-3F) << unit;
  }
}

TEST_F(Sources, KeysOverruleTheNodesBoneLengths) {
  Actor smaller = source;
  const Clip clip = keyed_walk();
  for (Node& node : smaller.asset.skeleton.nodes) node.rest.translation *= 0.6F;
  EXPECT_LT(off_plain_walk(put_on(target, smaller, clip).clip), 2e-3F);
}

TEST_F(Sources, ALeftHandedWalkGoesForward) {
  Actor flipped = source;
  Clip clip = keyed_walk();
  for (int node = 0; node < source.asset.skeleton.size(); ++node) {
    flipped.asset.skeleton.nodes[node].rest.translation.x *= -1;
    for (glm::vec3& key : clip.tracks[node].translations) key.x *= -1;
    for (glm::quat& key : clip.tracks[node].rotations) key = {key.w, key.x, -key.y, -key.z};
  }
  EXPECT_LT(off_plain_walk(put_on(target, flipped, clip).clip, true), 5e-3F);
  EXPECT_THAT(Rig(flipped.asset).notes(), testing::Contains(testing::HasSubstr("left-handed")));
}

TEST_F(Sources, AHeadThatLooksAsideThroughoutDoesSoWithNoRestInTheFile) {
  Clip clip = keyed_walk();
  rotate(clip, source.node(Slot::Head), 30, kLeft);
  rotate(clip, source.node(Slot::Head), 35, kUp);
  Actor restless = source;
  restless.asset.clips = {clip};
  const Pose first = clip.pose_at(source.asset.skeleton, 0);
  for (int node = 0; node < std::ssize(first); ++node)
    restless.asset.skeleton.nodes[node].rest = first[node];
  const auto head = [&](const Actor& from) {
    return target.world(put_on(target, from, clip).clip, 10)[target.node(Slot::Head)].rotation;
  };
  EXPECT_TRUE(near(head(restless), head(source), 2));
}

TEST_F(Sources, SteppedKeysStaySteppedInEveryFileThatCanSaySo) {
  Clip clip = keyed_walk();
  clip.stepped = true;
  for (Track& track : clip.tracks) {
    for (int frame = 0; frame < clip.frame_count; ++frame) {
      track.rotations[frame] = track.rotations[frame / 3 * 3];
      track.translations[frame] = track.translations[frame / 3 * 3];
    }
  }
  const Clip smooth = put_on(target, source, walk).clip;
  for (const char* extension : {".glb", ".fbx"}) {
    std::string bytes;
    serialise_asset(bytes, extension, source.asset, {&clip, 1});
    const Asset read = parse_asset(bytes);
    const Clip result =
        Retargeter(Rig(read), Rig(target.asset), {.fps = 60}).retarget(read.clips.at(0)).clip;
    ASSERT_TRUE(result.stepped) << extension;
    for (int frame = 0; frame < result.frame_count; ++frame) {
      const glm::vec3 foot = target.place(result, Slot::LeftFoot, frame);
      EXPECT_EQ(foot, target.place(result, Slot::LeftFoot, frame / 6 * 6)) << frame;
      EXPECT_TRUE(near(foot, target.place(smooth, Slot::LeftFoot, frame / 6 * 3), 0.03F)) << frame;
    }
    serialise_asset(bytes = {}, extension, source.asset, {&walk, 1});
    EXPECT_FALSE(parse_asset(bytes).clips.at(0).stepped) << extension;
  }
}

TEST_F(Sources, StretchedBonesStretchTheirLikesAndTheFeetStayDown) {
  Clip clip = keyed_walk();
  Clip rising = still_clip(source, walk.frame_count);
  const Transform& foot = source.asset.skeleton.nodes[source.node(Slot::LeftFoot)].rest;
  for (int frame = 0; frame < clip.frame_count; ++frame) {
    clip.tracks[source.node(Slot::LeftHand)].translations[frame] *= 1 + (0.5F * swell(frame));
    for (const Slot slot : {Slot::LeftFoot, Slot::RightFoot})
      rising.tracks[source.node(slot)].translations[frame] *= 1 + (0.5F * swell(frame));
    rising.tracks[source.node(Slot::Hips)].translations[frame] -=
        0.5F * swell(frame) * foot.translation;
  }
  const int middle = clip.frame_count / 2;
  const auto growth = [&](const Clip& result, Slot bone) {
    return glm::length(target.bone(result, bone, middle)) /
           glm::length(target.bone(result, bone, 0));
  };
  const Clip reaching = put_on(target, source, clip).clip;
  EXPECT_NEAR(growth(reaching, Slot::LeftLowerArm), 1.5F, 0.02F);
  EXPECT_NEAR(growth(reaching, Slot::RightLowerArm), 1, 1e-4F);
  const Clip tall = put_on(target, source, rising).clip;
  EXPECT_NEAR(growth(tall, Slot::LeftLowerLeg), 1.5F, 0.02F);
  EXPECT_TRUE(near(target.place(tall, Slot::LeftFoot, middle),
                   target.place(tall, Slot::LeftFoot, 0), 5e-3F));
  EXPECT_LT(angle_between(target.bone(tall, Slot::LeftUpperLeg, middle),
                          target.bone(tall, Slot::LeftLowerLeg, middle)),
            15 * kDegree);
}

TEST_F(Sources, ASquashedHeadIsSquashedAlongTheSameWayOfTheBody) {
  Clip clip = keyed_walk();
  for (int frame = 0; frame < clip.frame_count; ++frame)
    clip.tracks[source.node(Slot::Head)].scales[frame].y -= 0.4F * swell(frame);
  const Clip result = put_on(target, source, clip).clip;
  // The target's bones lie along their X.
  EXPECT_TRUE(near(result.tracks[target.node(Slot::Head)].scales.at(clip.frame_count / 2),
                   {0.6, 1, 1}, 0.02F));
  EXPECT_TRUE(result.tracks[target.node(Slot::Neck)].scales.empty());
}

TEST_F(Sources, WithNoFingersOrIdleOnesTheHandIsRelaxed) {
  for (const bool fingers : {false, true}) {
    const Actor actor({.fingers = fingers});
    const Clip result = put_on(target, actor, still_clip(actor, 5)).clip;
    for (const Side side : kSides) {
      const auto dip = [&](Slot left) {
        const glm::vec3 bone = target.bone(result, on_side(side, left), 2);
        return std::asin(-glm::normalize(bone).y) / kDegree;
      };
      EXPECT_NEAR(dip(Slot::LeftIndexIntermediate), 40, 3);
      EXPECT_GT(dip(Slot::LeftLittleIntermediate), dip(Slot::LeftIndexIntermediate) + 10);
    }
  }
}

}  // namespace
}  // namespace understudy::test
