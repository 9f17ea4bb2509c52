// Characters as they are made: with joints missing, odd feet and stances, clothes and odd
// armatures.
#include "retarget/solver/skinned_stage.h"

namespace understudy::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

class Builds : public testing::Test {
 protected:
  Builds() {
    figure.joint("Hips", "Armature", {0, 0.95, 0});
    figure.joint("Spine", "Hips", {0, 1.05, 0});
    figure.joint("Chest", "Spine", {0, 1.25, 0});
    figure.joint("Neck", "Chest", {0, 1.48, 0});
    figure.joint("Head", "Neck", {0, 1.56, 0});
    figure.box("Hips", {-0.15, 0.88, -0.09}, {0.15, 1.05, 0.09});
    figure.box("Spine", {-0.13, 1.05, -0.09}, {0.13, 1.25, 0.09});
    figure.box("Chest", {-0.14, 1.25, -0.09}, {0.14, 1.48, 0.09});
    figure.box("Head", {-0.08, 1.56, -0.09}, {0.08, 1.76, 0.1});
  }

  /// The first `joints` of each arm; the last has the skin of the rest.
  void add_arms(int joints = 3) {
    const std::array<std::string, 4> names{"Chest", "#Arm", "#ForeArm", "#Hand"};
    for (int at = 0; at < 3; ++at) {
      const float x = 0.2F + (0.27F * at);
      if (at < joints) figure.joint(names[at + 1], names[at], {x, 1.42, at == 1 ? -0.005 : 0});
      figure.box(names[std::min(at + 1, joints)], {x, 1.39, -0.03},
                 {x + (at < 2 ? 0.27 : 0.16), 1.45, 0.03});
    }
  }

  void add_legs(bool knees = true, bool ankles = true, float knee = 0.5F, float ankle = 0.08F) {
    const std::string shin = knees ? "#Leg" : "#UpLeg";
    figure.joint("#UpLeg", "Hips", {0.09, 0.9, 0});
    if (knees) figure.joint("#Leg", "#UpLeg", {0.09, knee, 0.005});
    if (ankles) figure.joint("#Foot", shin, {0.09, ankle, 0});
    figure.box("#UpLeg", {0.03, knee, -0.06}, {0.15, 0.9, 0.06});
    figure.box(shin, {0.05, ankle, -0.04}, {0.13, knee, 0.04});
    figure.box(ankles ? "#Foot" : shin, {0.04, 0, -0.06}, {0.14, ankle, ankles ? 0.18 : 0.08});
  }

  [[nodiscard]] Played play(const Clip& clip, const glm::vec3& scale = glm::vec3(1),
                            const Settings& settings = {}) const {
    const Asset asset = figure.asset(scale);
    return {asset, Retargeter(Rig(actor.asset), Rig(asset), settings).retarget(clip).clip};
  }

  /// With the arms hanging.
  [[nodiscard]] Clip standing() const {
    Clip clip = still_clip(actor, 20);
    rotate(clip, actor.node(Slot::LeftUpperArm), -78, kForward);
    rotate(clip, actor.node(Slot::RightUpperArm), 78, kForward);
    return clip;
  }

  /// While the source's left foot is down, the stillest vertex of `foot` keeps under `most_speed`
  /// in m/s, and the lowest is on the floor. It is never far under it.
  void expect_planted(const Played& played, const std::string& foot, float most_speed) const {
    float slide = 0;
    int count = 0;
    for (const samples::TrueContact& contact : walk.contacts) {
      for (int frame = contact.first_frame + 2;
           contact.side == Side::Left && frame < contact.last_frame; ++frame) {
        const auto before = played.skin(foot, frame - 1);
        const auto now = played.skin(foot, frame);
        float stillest = INFINITY;
        for (std::size_t at = 0; at < now.size(); ++at)
          stillest = std::min(stillest, glm::length(horizontal(now[at] - before[at])));
        slide += 30 * stillest;
        ++count;
        EXPECT_LT(played.lowest(foot, frame), 0.025F) << frame;
      }
    }
    EXPECT_LT(slide / count, most_speed);
    for (int frame = 0; frame < played.clip.frame_count; ++frame)
      EXPECT_GT(played.lowest(foot, frame), -0.01F) << frame;
  }

  static float bend_of(const Played& played, int frame) {
    return angle_between(played.at("LeftLeg", frame) - played.at("LeftUpLeg", frame),
                         played.at("LeftFoot", frame) - played.at("LeftLeg", frame)) /
           kDegree;
  }

  BoxFigure figure;
  Actor actor{{}};
  samples::Walk walk = samples::make_walk(actor.spec);
};

TEST_F(Builds, AFootWithNoToesTipsOverItsEdges) {
  add_arms();
  add_legs();
  expect_planted(play(walk.clip), "LeftFoot", 0.01F);
}

TEST_F(Builds, LegsThatLackJointsWalkAsFarAsTheirLengthAllows) {
  const BoxFigure trunk = figure;
  for (const auto& [knees, ankles] : {std::pair(false, false), {true, false}, {false, true}}) {
    SCOPED_TRACE(testing::Message() << "knees " << knees << ", ankles " << ankles);
    figure = trunk;
    add_arms();
    add_legs(knees, ankles);
    const Played played = play(walk.clip);
    const float hips = actor.rest()[actor.node(Slot::LeftUpperLeg)].translation.y;
    EXPECT_NEAR(played.at("Hips", played.clip.frame_count - 1).z - played.at("Hips", 0).z,
                walk.speed * walk.clip.seconds() * 0.9F / hips, 0.03F);
    // The body walks at over a metre a second.
    expect_planted(played, ankles ? "LeftFoot" : (knees ? "LeftLeg" : "LeftUpLeg"), 0.1F);
  }
}

TEST_F(Builds, AStubOfAShinDoesNotSnap) {
  add_arms();
  add_legs(true, true, 0.2F);
  const Played played = play(walk.clip);
  const Played plain = play(walk.clip, glm::vec3(1), {.fk = true});
  for (int frame = 0; frame < played.clip.frame_count; ++frame)
    EXPECT_NEAR(bend_of(played, frame), bend_of(plain, frame), 1) << frame;
  expect_planted(played, "LeftFoot", 0.1F);
}

TEST_F(Builds, ArmsThatLackJointsPointAsTheSourcesDoFromAnyRest) {
  add_legs();
  const BoxFigure armless = figure;
  for (const int joints : {1, 2}) {
    figure = armless;
    add_arms(joints);
    figure.bend("#Arm", -45, kForward);
    const Played played = play(standing());
    const auto skin = played.skin(joints == 1 ? "LeftArm" : "LeftForeArm", 0);
    const glm::vec3 tip = (skin[skin.size() - 1] + skin[skin.size() - 7]) / 2.0F;
    EXPECT_NEAR(angle_between(tip - played.at("LeftArm", 0), kLeft) / kDegree, 78, 2) << joints;
  }
}

TEST_F(Builds, ZigzagLegsKeepTheirStanceAndNeverFoldThrough) {
  add_arms();
  figure.joint("#UpLeg", "Hips", {0.09, 0.9, 0});
  figure.joint("#Leg", "#UpLeg", {0.09, 0.62, 0.2});
  figure.joint("#Foot", "#Leg", {0.09, 0.32, -0.12});
  figure.joint("#Toe", "#Foot", {0.09, 0.03, 0});
  figure.box("#UpLeg", {0.04, 0.62, 0}, {0.14, 0.9, 0.2});
  figure.box("#Leg", {0.05, 0.32, -0.12}, {0.13, 0.62, 0.2});
  figure.box("#Foot", {0.06, 0.1, -0.12}, {0.12, 0.32, 0});
  figure.box("#Toe", {0.05, 0, -0.03}, {0.13, 0.05, 0.12});
  const Played still = play(standing());
  EXPECT_NEAR(bend_of(still, 5), 82.4F, 3);
  EXPECT_TRUE(near(still.at("Hips", 5), {0, 0.95, 0}, 0.02F));
  expect_planted(play(walk.clip), "LeftToe", 0.03F);

  Clip kneeling = standing();
  rotate(kneeling, actor.node(Slot::LeftLowerLeg), 140, kLeft);
  const Played folded = play(kneeling);
  const glm::vec3 hinge = glm::cross(folded.at("LeftLeg", 5) - folded.at("LeftUpLeg", 5),
                                     folded.at("LeftFoot", 5) - folded.at("LeftLeg", 5));
  EXPECT_GT(hinge.x, 0);
  EXPECT_GT(bend_of(folded, 5), 100);
}

TEST_F(Builds, FeetThatRestPointedAreLaidFlat) {
  add_arms();
  add_legs();
  figure.bend("#Foot", 40, kLeft);
  EXPECT_THAT(Rig(figure.asset()).notes(), Contains(HasSubstr("tiptoe")));
  const auto sole = play(standing()).skin("LeftFoot", 5);
  for (const int corner : {0, 1, 4, 5}) EXPECT_NEAR(sole[corner].y, 0, 0.01F);
}

TEST_F(Builds, AFootInAHighHeelStaysPitched) {
  add_arms();
  add_legs();
  figure.bend("#Foot", 30, kLeft);
  figure.box("#Foot", {0.08, -0.0793, -0.09}, {0.1, 0.04, -0.07});
  const Asset asset = figure.asset();
  const auto shoe = play(standing()).skin("LeftFoot", 5);
  EXPECT_NEAR(shoe[0].y - shoe[4].y, 0.12F, 0.005F);
  EXPECT_NEAR(shoe[8].y, 0, 0.005F);
}

TEST_F(Builds, AHunchedRestStaysHunched) {
  add_arms();
  add_legs();
  figure.bend("Spine", 35, kLeft);
  figure.bend("Head", -35, kLeft);
  const Played played = play(standing());
  EXPECT_NEAR(angle_between(played.at("Neck", 5) - played.at("Spine", 5), kUp) / kDegree, 35, 1);
  expect_planted(play(walk.clip), "LeftFoot", 0.01F);
}

TEST_F(Builds, AMirroredOrUnevenArmatureWalksForwardWithItsFeetPlanted) {
  add_arms();
  add_legs();
  for (const glm::vec3& scale :
       {glm::vec3(-1, 1, 1), glm::vec3(1, 1.4, 0.8), glm::vec3(-1.3, 1, 1)}) {
    SCOPED_TRACE(testing::Message() << scale.x << ' ' << scale.y);
    const Played played = play(walk.clip, scale);
    EXPECT_GT(played.at("Hips", played.clip.frame_count - 1).z, 1.5F);
    expect_planted(played, scale.x < 0 ? "RightFoot" : "LeftFoot", 0.01F);
  }
}

TEST_F(Builds, WideSleevesAndASkirtDoNotPushTheArmsOut) {
  add_arms();
  add_legs();
  const auto arm = [&] {
    const Played played = play(standing());
    return angle_between(played.at("LeftHand", 10) - played.at("LeftArm", 10), -kUp) / kDegree;
  };
  const float bare = arm();
  figure.box("#ForeArm", {0.47, 1.37, -0.05}, {0.74, 1.47, 0.05}, 0, 3.5F);
  figure.box("Hips", {-0.16, 1.0, -0.1}, {0.16, 0.55, 0.1}, 1, 2.6F);
  EXPECT_NEAR(arm(), bare, 2);
  // A body that is as wide does.
  figure.box("Spine", {-0.33, 0.9, -0.2}, {0.33, 1.25, 0.2});
  EXPECT_GT(arm(), bare + 6);
}

TEST_F(Builds, ALongTailIsKeptOutOfTheFloor) {
  add_arms();
  add_legs();
  figure.joint("Tail1", "Hips", {0, 0.9, -0.1});
  figure.joint("Tail2", "Tail1", {0, 0.6, -0.9});
  figure.joint("Tail3", "Tail2", {0, 0.3, -1.7});
  Clip leaning = standing();
  rotate(leaning, actor.node(Slot::Hips), -25, kLeft);
  for (const Side side : kSides)
    rotate(leaning, actor.node(on_side(side, Slot::LeftUpperLeg)), 25, kLeft);
  EXPECT_LT(play(leaning, glm::vec3(1), {.fk = true}).at("Tail3", 5).y, -0.2F);
  EXPECT_NEAR(play(leaning).at("Tail3", 5).y, 0.1F, 0.05F);
}

TEST_F(Builds, AFigureOfRigidPartsIsACharacter) {
  add_arms();
  add_legs();
  Asset parts = figure.asset();
  parts.skins[0].rigid = true;
  const Played played{parts, Retargeter(Rig(actor.asset), Rig(parts)).retarget(walk.clip).clip};
  expect_planted(played, "LeftFoot", 0.01F);
}

}  // namespace
}  // namespace understudy::test
