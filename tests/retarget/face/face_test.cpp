#include <numeric>

#include "base/slots.h"
#include "math/math.h"
#include "rig/face/expressions.h"
#include "rig/humanoid.h"
#include "support/support.h"
#include "understudy/live.h"
#include "understudy/retargeter.h"

namespace understudy {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using Weights = std::map<std::string, float>;

const std::vector<std::string> kVowels{"あ", "い",       "う",         "え",
                                       "お", "まばたき", "ウィンク２", "ｳｨﾝｸ２右"};

std::vector<std::string> arkit_names() {
  std::vector<std::string> names = expression_names();
  names.resize(52);
  return names;
}

Asset head_with(std::vector<std::string> shapes, bool with_joints = false) {
  SlotSet slots;
  for (const Slot slot : kFaceSlots) slots[index_of(slot)] = with_joints;
  Asset asset = humanoid_asset(slots);
  asset.blend_shapes = std::move(shapes);
  return asset;
}

Clip clip_of(const Asset& asset, const Weights& weights) {
  Clip clip{"face", {30, 1}, 2, std::vector<Track>(asset.skeleton.nodes.size())};
  for (const auto& [name, value] : weights) clip.curves.push_back({name, {value, value}});
  return clip;
}

Retargeted onto(const Asset& target, const Weights& weights, const RigSpec& spec = {},
                const Settings& settings = {}) {
  const Asset source = head_with({});
  return Retargeter(Rig(source), Rig(target, spec), settings).retarget(clip_of(source, weights));
}

Weights weights_in(const Clip& clip) {
  Weights weights;
  for (const Curve& curve : clip.curves) weights[curve.name] = curve.values[0];
  return weights;
}

auto about(float value) { return FloatNear(value, 0.01F); }

/// Degrees to the left, and up.
glm::vec2 looking(const Asset& asset, const Clip& clip, const std::string& joint) {
  const int node = asset.skeleton.find(joint);
  const Pose rest = asset.skeleton.to_world(asset.skeleton.rest_pose());
  const Pose world = asset.skeleton.to_world(clip.pose_at(asset.skeleton, 0));
  const glm::vec3 ahead = world[node].rotation * (glm::conjugate(rest[node].rotation) * kForward);
  return glm::vec2(std::atan2(ahead.x, ahead.z), std::asin(ahead.y)) / kDegree;
}

TEST(Expressions, AreKnownInEachConvention) {
  const std::vector<std::pair<const char*, const char*>> spellings{
      {"eyeBlink_L", "eyeBlinkLeft"},
      {"EyeBlinkLeft", "eyeBlinkLeft"},
      {"blendShape1.eyeBlink_R", "eyeBlinkRight"},
      {"Teeth:jawOpen", "jawOpen"},
      {"jawOpen.001", "jawOpen"},
      {"A25_Jaw_Open", "jawOpen"},
      {"Blink_L", "eyeBlinkLeft"},
      {"Face.M_F00_000_00_Fcl_MTH_A", "aa"},
      {"Fcl_EYE_Close", "blink"},
      {"Fcl_BRW_Angry", "browsAngry"},
      {"Joy", "happy"},
      {"あ", "aa"},
      {"まばたき", "blink"},
      {"ウィンク", "winkLeft"},
      {"ｳｨﾝｸ２右", "eyeBlinkRight"},
      {"vrc.v_ou", "ou"},
      {"vrc.blink_left", "eyeBlinkLeft"},
      {"viseme_PP", "pp"},
      {"viseme_I", "ih"},
      {"V_Tight_O", "oh"},
      {"Eye_R_Look_L", "eyeLookInRight"},
      {"Brow_Raise_Inner_L", "browInnerUp"},
      {"CTRL_expressions_mouthCornerPullR", "mouthSmileRight"},
      // A common word means nothing after a prefix.
      {"Hair_A", "Hair_A"},
      {"Tail_Angry", "Tail_Angry"},
      {"Mouth", "Mouth"},
      {"jawOpen+mouthClose", "jawOpen+mouthClose"}};
  for (const auto& [name, key] : spellings) EXPECT_EQ(expression_key(name), key);
}

TEST(Expressions, EachNameMeansItselfAndEachRecipeHasActions) {
  for (const Expression& expression : all_expressions()) {
    EXPECT_EQ(expression_key(expression.name), expression.name);
    EXPECT_EQ(expression.recipe.empty(), expression.name == "sil") << expression.name;
  }
}

TEST(Face, EveryMeshThatHasTheShapeMoves) {
  const Asset target = head_with({"jawOpen", "Teeth.JawOpen", "eyeBlink_L", "Lashes.eyeBlinkLeft"});
  EXPECT_EQ(weights_in(onto(target, {{"jawOpen", 0.5F}, {"EyeBlinkLeft", 0.25F}}).clip),
            (Weights{{"jawOpen", 0.5F},
                     {"Teeth.JawOpen", 0.5F},
                     {"eyeBlink_L", 0.25F},
                     {"Lashes.eyeBlinkLeft", 0.25F}}));
}

TEST(Face, TwoConventionsOnOneFaceDoNotAddUp) {
  std::vector<std::string> shapes = arkit_names();
  shapes.insert(shapes.end(), kVowels.begin(), kVowels.end());
  EXPECT_EQ(
      weights_in(onto(head_with(shapes), {{"Blink_L", 1.0F}, {"JawOpen", 0.7F}, {"I", 0.5F}}).clip),
      (Weights{{"eyeBlinkLeft", 1.0F}, {"jawOpen", 0.7F}, {"い", 0.5F}}));
}

TEST(Face, VowelsComeBackFromTheirActions) {
  for (const std::string vowel : {"あ", "い", "う", "お"}) {
    const Weights actions = weights_in(onto(head_with(arkit_names()), {{vowel, 1.0F}}).clip);
    EXPECT_GT(actions.at("jawOpen"), 0.1F);
    const Weights back = weights_in(onto(head_with(kVowels), actions).clip);
    EXPECT_GT(back.at(vowel), 0.55F) << vowel;
    const auto add = [](float sum, const auto& entry) { return sum + entry.second; };
    EXPECT_LE(std::accumulate(back.begin(), back.end(), 0.0F, add), 1.001F);
  }
}

TEST(Face, ClosedLipsOverAnOpenJawMakeNoVowel) {
  EXPECT_THAT(onto(head_with(kVowels), {{"jawOpen", 0.6F}, {"mouthClose", 0.6F}}).clip.curves,
              IsEmpty());
}

TEST(Face, ABlinkTakesWhatBothLidsShare) {
  EXPECT_THAT(
      weights_in(onto(head_with(kVowels), {{"eyeBlinkLeft", 0.9F}, {"eyeBlinkRight", 0.6F}}).clip),
      ElementsAre(Pair("まばたき", about(0.6F)), Pair("ウィンク２", about(0.3F))));
}

TEST(Face, WhatHasNoPlaceIsListed) {
  const Retargeted result =
      onto(head_with({"Blink", "Muscle"}),
           {{"まばたき", 1.0F}, {"Muscle", -0.5F}, {"あ", 1.0F}, {"Horns", 1.0F}, {"Idle", 0.0F}});
  EXPECT_EQ(weights_in(result.clip), (Weights{{"Blink", 1.0F}, {"Muscle", -0.5F}}));
  EXPECT_THAT(result.unplaced_curves, ElementsAre("Horns", "あ"));
  EXPECT_THAT(result.notes, Contains(HasSubstr("no shape for 2 curves")));
}

TEST(Face, TheRigFileOverrulesNames) {
  const RigSpec spec = parse_rig_file(R"({"format": "understudy-rig", "version": 1, "face":
      {"expressions": {"jawOpen": {"Key 1": 0.5, "Key 2": 1}, "blink": null}}})",
                                      {});
  const Asset target = head_with({"Key 1", "Key 2", "jawOpen", "Blink"});
  const Weights given{{"jawOpen", 0.8F}, {"Blink", 1.0F}};
  EXPECT_EQ(weights_in(onto(target, given, spec).clip),
            (Weights{{"Key 1", 0.4F}, {"Key 2", 0.8F}}));
  const RigSpec saved = parse_rig_file(rig_file_text(Rig(target, spec).to_spec(), {}), {});
  EXPECT_EQ(weights_in(onto(target, given, saved).clip),
            (Weights{{"Key 1", 0.4F}, {"Key 2", 0.8F}}));
  EXPECT_THAT(Rig(head_with({"Key 3"}), spec).notes(),
              Contains(HasSubstr("no blend shape 'Key 1'")));
}

TEST(Face, AMirrorSwapsTheWink) {
  EXPECT_EQ(weights_in(onto(head_with(kVowels), {{"ウィンク２", 1.0F}}, {}, {.mirror = true}).clip),
            (Weights{{"ｳｨﾝｸ２右", 1.0F}}));
}

TEST(Face, ATakeOfTheFaceAloneLeavesTheBodyUnkeyed) {
  const Asset target = head_with({"jawOpen"});
  const Weights given{{"jawOpen", 1.0F}, {"HeadYaw", 0.5F}, {"HeadPitch", 0.2F}};
  const Clip clip = onto(target, given).clip;
  EXPECT_EQ(std::ranges::count(clip.tracks, false, &Track::empty), 2);
  EXPECT_THAT(looking(target, clip, "head").x, about(0.5F / kDegree));
  EXPECT_THAT(looking(target, clip, "head").y, about(0.2F / kDegree));
  EXPECT_TRUE(std::ranges::all_of(onto(target, given, {}, {.face = {.head = false}}).clip.tracks,
                                  &Track::empty));
}

TEST(Gaze, LookShapesTurnEyeJointsWhateverTheirAxes) {
  Asset target = head_with({}, true);
  target.stated_slots.clear();
  for (const char* name : {"leftEye", "rightEye", "jaw"})
    target.skeleton.nodes[target.skeleton.find(name)].rest.rotation =
        glm::angleAxis(2.0F, glm::normalize(glm::vec3(1, 2, 3)));
  const Clip clip = onto(target, {{"eyeLookOutLeft", 0.4F},
                                  {"eyeLookOutRight", 0.2F},
                                  {"eyeLookUpLeft", 1.0F},
                                  {"jawOpen", 0.5F}})
                        .clip;
  EXPECT_THAT(looking(target, clip, "leftEye").x, about(14.0F));
  EXPECT_THAT(looking(target, clip, "leftEye").y, about(25.0F));
  EXPECT_THAT(looking(target, clip, "rightEye").x, about(-7.0F));
  EXPECT_THAT(looking(target, clip, "jaw").y, about(-11.0F));
}

TEST(Gaze, GoesToShapesOrJointsAndToBothOnlyForCharacterCreator) {
  const Weights given{{"eyeLookOutLeft", 0.4F}};
  const Asset arkit = head_with(arkit_names(), true);
  EXPECT_THAT(looking(arkit, onto(arkit, given).clip, "leftEye").x, about(0.0F));
  const Clip turned = onto(arkit, given, {.face = {.gaze = FaceDrive::Joints}}).clip;
  EXPECT_THAT(looking(arkit, turned, "leftEye").x, about(14.0F));
  EXPECT_THAT(turned.curves, IsEmpty());
  const Asset creator = head_with({"Eye_L_Look_L"}, true);
  const Clip both = onto(creator, given).clip;
  EXPECT_THAT(looking(creator, both, "leftEye").x, about(14.0F));
  EXPECT_EQ(weights_in(both), (Weights{{"Eye_L_Look_L", 0.4F}}));
}

TEST(Gaze, EyeJointsKeepTheirAngleWithinTheRangeOrBecomeShapes) {
  const Asset source = head_with({}, true);
  Clip clip = clip_of(source, {});
  clip.tracks[source.skeleton.find("leftEye")].rotations.assign(
      2, glm::angleAxis(21.0F * kDegree, kUp));
  clip.tracks[source.skeleton.find("rightEye")].rotations.assign(
      2, glm::angleAxis(7.0F * kDegree, kUp));
  Asset narrow = head_with({}, true);
  narrow.skeleton.nodes[0].name = "pelvis";
  narrow.stated_face.range = GazeRange{8.0F, 12.0F, 10.0F, 10.0F};
  const Clip turned = Retargeter(Rig(source), Rig(narrow)).retarget(clip).clip;
  EXPECT_THAT(looking(narrow, turned, "leftEye").x, about(12.0F));
  EXPECT_THAT(looking(narrow, turned, "rightEye").x, about(7.0F));
  EXPECT_THAT(
      weights_in(Retargeter(Rig(source), Rig(head_with(arkit_names()))).retarget(clip).clip),
      ElementsAre(Pair("eyeLookInRight", about(0.2F)), Pair("eyeLookOutLeft", about(0.6F))));
}

TEST(Gaze, LidsAndTargetsAreNoEyes) {
  Asset asset = head_with({});
  const int head = asset.skeleton.find("head");
  for (const char* name : {"EyeLid_L", "LeftEyeTarget", "Bip01 LEye", "Eyebrow.L", "UpperJaw"})
    asset.skeleton.nodes.push_back({name, head, {.translation = {0.03F, 0.07F, 0.07F}}});
  asset.skeleton.nodes[head].name = "Bip01 Head";
  const Rig rig(asset);
  EXPECT_EQ(rig.mapping().node(Slot::LeftEye), asset.skeleton.find("Bip01 LEye"));
  EXPECT_EQ(rig.mapping().node(Slot::RightEye), kNoNode);
  EXPECT_EQ(rig.mapping().node(Slot::Jaw), kNoNode);
}

TEST(Joining, GoesByTimecodeOrOffsetAtAnotherRate) {
  const Asset body = head_with({});
  const Rig rig(body);
  Clip walk{"walk", {24, 1}, 49, std::vector<Track>(body.skeleton.nodes.size())};
  walk.timecode = 3600.0;
  FaceTake take{{{"jawOpen", std::vector<float>(61)}}, {60, 1}, 3600.5};
  for (int frame = 0; frame <= 60; ++frame)
    take.curves[0].values[frame] = static_cast<float>(frame) / 60.0F;
  const std::vector<float> joined = with_face(rig, walk, take).curves.at(0).values;
  EXPECT_THAT((std::array{joined[6], joined[18], joined[48]}),
              ElementsAre(0.0F, about(0.25F), 1.0F));
  EXPECT_THAT(with_face(rig, walk, take, -0.5).curves[0].values[0], about(0.5F));
  take.timecode = 7200.0;
  EXPECT_TRUE(test::fails_with(ErrorKind::Usage, "02:00:00.00",
                               [&] { walk = with_face(rig, walk, take); }));
}

TEST(LiveFace, MatchesTheClip) {
  const Asset source = head_with({});
  const Asset target = head_with(kVowels, true);
  const Weights given{{"eyeLookInLeft", 0.5F}, {"jawOpen", 0.6F}, {"mouthFunnel", 0.5F}};
  const std::vector<std::string> names{"eyeLookInLeft", "jawOpen", "mouthFunnel"};
  LiveFace face(Rig(source), names, Rig(target));
  Pose pose = target.skeleton.rest_pose();
  std::vector<float> weights(face.shapes().size());
  ASSERT_EQ(face.step(source.skeleton.rest_pose(), std::array{0.5F, 0.6F, 0.5F}, pose, weights),
            LiveStatus::Done);
  const Clip clip = onto(target, given).clip;
  Weights expected = weights_in(clip);
  EXPECT_GT(expected["お"], 0.3F);
  for (std::size_t shape = 0; shape < weights.size(); ++shape)
    EXPECT_THAT(weights[shape], about(expected[face.shapes()[shape]]));
  const int eye = target.skeleton.find("leftEye");
  EXPECT_TRUE(test::near(pose[eye].rotation, clip.tracks[eye].rotations.at(0), 0.01F));
  EXPECT_EQ(face.step(source.skeleton.rest_pose(), std::array{NAN, 0.0F, 0.0F}, pose, weights),
            LiveStatus::BadNumber);
  EXPECT_EQ(face.step(source.skeleton.rest_pose(), {}, pose, weights), LiveStatus::WrongSize);
}

TEST(FaceCsv, ReadsTimecodesGapsAndWhatASpreadsheetSaves) {
  const std::string plain =
      "Timecode,BlendShapeCount,JawOpen,LeftEyeYaw\n23:59:59:56.000,61,0.1,0\n23:59:59:58.000,61,0."
      "2,0\n"
      "00:00:00:00.000,0\n00:00:00:02.000,61,0.4,0\n00:00:00:04.000,61,0.5,0\n";
  const std::string sheet =
      "\xEF\xBB\xBF\"Timecode\";BlendShapeCount;JawOpen;LeftEyeYaw\r\n23:59:59:56.000;61;0,1;0\r\n"
      "23:59:59:58.000;61;0,2;0\r\n00:00:00:00.000;0;;\r\n00:00:00:02.000;61;0,4;0\r\n00:00:00:04."
      "000;61;0,5;0\r\n;;;\r\n";
  for (const std::string& text : {plain, sheet, plain + "00:00:00:06.000,61,0."}) {
    const Clip clip = parse_asset(text).clips.at(0);
    EXPECT_EQ(clip.rate, (FrameRate{30, 1}));
    EXPECT_NEAR(clip.timecode, 86'399.0 + (56.0 / 60.0), 1e-6);
    ASSERT_EQ(clip.curves.size(), 1);
    EXPECT_THAT(clip.curves[0].values,
                ElementsAre(about(0.1F), about(0.2F), about(0.3F), about(0.4F), about(0.5F)));
  }
  EXPECT_TRUE(test::fails_with(ErrorKind::Malformed, "line 7: JawOpen is 'x'", [&] {
    std::ignore = parse_asset(plain + "00:00:00:06.000,61,x,0\n");
  }));
}

TEST(FaceFbx, CurvesWithoutShapesAreAttributesOfTheTopJoint) {
  const Asset body = head_with({});
  for (const float full : {1.0F, 100.0F}) {
    Clip clip = clip_of(body, {});
    clip.curves = {{"CTRL_expressions_jawOpen", {0.25F * full, 0.75F * full}}};
    std::string bytes;
    serialise_asset(bytes, ".fbx", body, {&clip, 1}, {.meshes = false});
    const Clip read = parse_asset(bytes).clips.at(0);
    ASSERT_EQ(read.curves.size(), 1);
    EXPECT_THAT(read.curves[0].values, ElementsAre(about(0.25F), about(0.75F)));
  }
}

TEST(FaceCorpus, MetaHumanCurvesSpeakOnAnArkitAvatar) {
  SKIP_WITHOUT_CORPUS();
  const Asset take = read_asset(test::shared_path("corpus/wild/clips/metahuman-face-curves.fbx"));
  const Retargeted result =
      Retargeter(Rig(take), Rig(head_with(arkit_names()))).retarget(take.clips.at(0));
  EXPECT_TRUE(result.is_face_alone);
  for (const char* name : {"jawOpen", "eyeBlinkLeft"}) {
    const auto curve = std::ranges::find(result.clip.curves, name, &Curve::name);
    ASSERT_NE(curve, result.clip.curves.end());
    EXPECT_GT(std::ranges::max(curve->values), 0.3F);
  }
}

}  // namespace
}  // namespace understudy
