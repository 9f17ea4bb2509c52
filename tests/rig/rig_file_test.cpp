#include "base/slots.h"
#include "formats/io/files.h"
#include "math/math.h"
#include "samples/figure.h"
#include "support/support.h"
#include "understudy/rig.h"

namespace understudy::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

const samples::FigureSpec kEngineFigure{.naming = samples::Naming::Engine, .spine_joints = 5};

Rig rig_with(const std::string& text, const Asset& asset = samples::make_figure(kEngineFigure)) {
  return Rig(asset, parse_rig_file(text, "x.rig.json"));
}

std::string joint_in(const Rig& rig, Slot slot) {
  const int node = rig.mapping().node(slot);
  return node == kNoNode ? "-" : rig.skeleton().nodes[node].name;
}

glm::vec3 aligned_bone(const Rig& rig, Slot from) {
  const Pose world = rig.skeleton().to_world(rig.aligned_pose());
  return glm::normalize(world[rig.mapping().node(next_slot(from))].translation -
                        world[rig.mapping().node(from)].translation);
}

TEST(RigFile, OneCorrectedSlotLeavesTheRestAutomatic) {
  const Rig automatic = rig_with("{}");
  const Rig corrected = rig_with(R"({"slots": {"chest": "spine_02"}})");
  EXPECT_EQ(joint_in(automatic, Slot::Chest), "spine_03");
  EXPECT_EQ(joint_in(corrected, Slot::Chest), "spine_02");
  for (int index = 0; index < kSlotCount; ++index) {
    if (slot_at(index) == Slot::Chest) continue;
    EXPECT_EQ(joint_in(corrected, slot_at(index)), joint_in(automatic, slot_at(index)));
  }
}

TEST(RigFile, NullEmptiesASlotAChainOrTheRoot) {
  const Rig rig =
      rig_with(R"({"slots": {"leftToes": null}, "chains": {"leftThumb": null}, "root": null})");
  EXPECT_EQ(joint_in(rig, Slot::LeftToes), "-");
  EXPECT_EQ(joint_in(rig, Slot::RightToes), "ball_r");
  EXPECT_EQ(rig.mapping().chain("leftThumb"), nullptr);
  EXPECT_EQ(joint_in(rig, Slot::LeftThumbDistal), "-");
  EXPECT_EQ(rig.mapping().root, kNoNode);
}

TEST(RigFile, AJointMayComeWithAnotherNamespaceOrByIndex) {
  EXPECT_EQ(joint_in(rig_with(R"({"slots": {"chest": "hero:Spine_04"}})"), Slot::Chest),
            "spine_04");
  const int index = rig_with("{}").skeleton().find("spine_02");
  EXPECT_EQ(
      joint_in(rig_with(R"({"slots": {"chest": "#)" + std::to_string(index) + "\"}}"), Slot::Chest),
      "spine_02");
}

TEST(RigFile, MistakesAreNamedWithWhatWasMeant) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {R"({"slots": {"leftHand": "hnad_l"}})", "no joint 'hnad_l'; the nearest are 'hand_l'"},
      {R"({"slots": {"leftHnad": "hand_l"}})", "'leftHand'"},
      {R"({"slots": {"leftHand": "hand_l", "rightHand": "hand_l"}})", "one slot at most"},
      {R"({"slots": {"leftHand": 3}})", "slots.leftHand: must be text"},
      {R"({"slots": {"hips": null}})", "hips cannot be empty"},
      {R"({"slots": {"leftUpperArm": "hand_l", "leftHand": "upperarm_l"}})", "wrong order"},
      {R"({"slot": {}})", "'slots'"},
      {R"({"chains": {"tail": {"joints": ["pelvs"]}}})", "chain 'tail'"},
      {R"({"chains": {"tial": null}})", "no chain 'tial'"},
      {R"({"chains": {"x": {"joints": ["hand_l", "lowerarm_l"]}}})", "wrong order"},
      {R"({"chains": {"tail": {"role": "tale", "joints": []}}})", "'tale' is not one of"},
      {R"({"root": "head"})", "not above the hips"},
      {R"({"poses": {"a": {"offsets": {"haed": [0, 0, 1]}}}})", "'head'"},
      {R"({"poses": {"a": {"offsets": {"head": [0, 1]}}}})", "three numbers"},
      {R"({"poses": {"wide": {}}, "pose": "wdie"})", "'wide'"},
      {R"({"format": "understudy-settings"})", "'understudy-rig' is needed"},
      {R"({"slots": {"head": "head",}})", "line 1"}};
  for (const auto& mistake : mistakes) {
    EXPECT_TRUE(fails_with(ErrorKind::Usage, mistake.second, [&] { rig_with(mistake.first); }))
        << mistake.first;
  }
  EXPECT_TRUE(fails_with(ErrorKind::Unsupported, "upgrade", [] { rig_with(R"({"version": 2})"); }));
}

TEST(RigFile, AChainIsDefinedByHand) {
  Asset asset = samples::make_figure(kEngineFigure);
  const int hips = asset.skeleton.find("pelvis");
  const int first = asset.skeleton.size();
  asset.skeleton.nodes.push_back({"ctrl_a", hips, {.translation = {0, 0, -0.1}}});
  asset.skeleton.nodes.push_back({"ctrl_b", first, {.translation = {0, 0, -0.2}}});
  EXPECT_EQ(rig_with("{}", asset).mapping().chain("tail"), nullptr);
  const Rig rig =
      rig_with(R"({"chains": {"tail": {"role": "tail", "joints": ["ctrl_a", "ctrl_b"]}}})", asset);
  const Chain* tail = rig.mapping().chain("tail");
  ASSERT_NE(tail, nullptr);
  EXPECT_EQ(tail->role, ChainRole::Tail);
  EXPECT_EQ(tail->joints, (std::vector{first, first + 1}));
  EXPECT_EQ(tail->base, hips);
}

TEST(RigFile, AReplacedChainKeepsItsRoleAndSideUnlessOthersAreStated) {
  const auto role_and_side = [](const std::string& stated) {
    const RigSpec spec = parse_rig_file(
        R"({"chains": {"leftArm": {)" + stated + R"("joints": ["upperarm_l"]}}})", "x.rig.json");
    const Rig rig = rig_with(rig_file_text(spec, "x.rig.json"));
    const Chain& arm = *rig.mapping().chain("leftArm");
    return std::pair(arm.role, arm.side);
  };
  EXPECT_EQ(role_and_side(""), std::pair(ChainRole::Arm, Side::Left));
  EXPECT_EQ(role_and_side(R"("role": "other", "side": "centre", )"),
            std::pair(ChainRole::Other, Side::Centre));
}

TEST(RigFile, TheRestOfASplitChainGrowsFromThePartTaken) {
  const Rig rig = rig_with(R"({"chains": {"waist": {"joints": ["spine_01", "spine_02"]}}})");
  EXPECT_EQ(rig.mapping().chain("waist")->base, rig.skeleton().find("pelvis"));
  EXPECT_EQ(rig.mapping().chain("spine")->base, rig.skeleton().find("spine_02"));
  EXPECT_EQ(rig.mapping().chain("spine")->joints.size(), 3U);
}

TEST(RigFile, ARedefinedChainKeepsItsRoleAndSide) {
  const Rig rig =
      rig_with(R"({"chains": {"leftLeg": {"joints": ["thigh_l", "calf_l", "foot_l"]}}})");
  EXPECT_EQ(rig.mapping().chain("leftLeg")->role, ChainRole::Leg);
  EXPECT_EQ(rig.mapping().chain("leftLeg")->side, Side::Left);
  EXPECT_EQ(joint_in(rig, Slot::LeftToes), "-");
}

TEST(RigFile, TheChosenPosesOffsetsTurnABoneAndWhatItCarries) {
  const std::string poses =
      R"("poses": {"plain": {}, "raised": {"offsets": {"upperarm_l": [0, 0, 30]}}}})";
  const glm::vec3 raised{std::cos(30 * kDegree), 0.5F, 0.0F};
  const Rig rig = rig_with(R"({"pose": "raised", )" + poses);
  EXPECT_TRUE(near(aligned_bone(rig, Slot::LeftUpperArm), raised, 1e-3F));
  EXPECT_TRUE(near(aligned_bone(rig, Slot::LeftLowerArm), raised, 1e-3F));
  EXPECT_TRUE(near(aligned_bone(rig, Slot::RightUpperArm), -kLeft, 1e-3F));
  EXPECT_TRUE(near(aligned_bone(rig_with(R"({"pose": "plain", )" + poses), Slot::LeftUpperArm),
                   kLeft, 1e-3F));
}

TEST(RigFile, IsReadAsWindowsEditorsSaveIt) {
  const ScratchFolder folder;
  const std::string text = "{\r\n// mended\r\n\"slots\": {\"chest\": \"spine_02\"}\r\n}\r\n";
  std::string wide = "\xFF\xFE";
  for (const char letter : text) wide += {letter, '\0'};
  for (const std::string& bytes : {"\xEF\xBB\xBF" + text, wide}) {
    write_file(folder / "x.rig.json", bytes);
    EXPECT_EQ(read_rig_file(folder / "x.rig.json").slots.at(Slot::Chest), "spine_02");
  }
}

TEST(RigFile, IsWrittenWithItsVersionAndOnlyWhatIsStated) {
  const RigSpec spec{.slots = {{Slot::Head, "tête"}, {Slot::Neck, ""}}, .up = Axis::PlusZ};
  EXPECT_EQ(rig_file_text(spec, "x.rig.json"), R"({
  "format": "understudy-rig",
  "version": 1,
  "up": "+Z",
  "slots": {
    "neck": null,
    "head": "tête"
  }
}
)");
}

TEST(PartialRig, SaysWhatItLacks) {
  EXPECT_THAT(rig_with("{}").notes(), testing::IsEmpty());
  EXPECT_THAT(rig_with(R"({"slots": {"leftHand": null}})").notes(),
              Contains(HasSubstr("a partial rig, with no leftHand:")));
}

TEST(RootJoint, AtHipHeightIsNone) {
  Asset asset = samples::make_figure(kEngineFigure);
  EXPECT_EQ(Rig(asset).mapping().root, asset.skeleton.find("root"));
  std::swap(asset.skeleton.nodes[asset.skeleton.find("root")].rest.translation,
            asset.skeleton.nodes[asset.skeleton.find("pelvis")].rest.translation);
  EXPECT_EQ(Rig(asset).mapping().root, kNoNode);
}

TEST(ReleasedRigFiles, OneThatTookABipedForAnAnimalStillMeansThat) {
  const Asset asset = samples::make_figure({});
  const auto rig = [&](const std::string& chains) {
    return Rig(asset, parse_rig_file(R"({"format": "understudy-rig", "version": 1, "chains": {)" +
                                         chains + "}}",
                                     "a.json"));
  };
  const Rig animal = rig(
      R"("leftForeleg": {"role": "foreleg", "side": "left", "joints": ["LeftUpperArm", "LeftForearm", "LeftHand"]},
      "rightForeleg": {"role": "foreleg", "side": "right", "joints": ["RightUpperArm", "RightForearm", "RightHand"]})");
  EXPECT_EQ(animal.mapping().plan, BodyPlan::Quadruped);
  EXPECT_EQ(animal.mapping().chain("leftArm"), nullptr);
  // It may also remove a chain that is no longer found.
  EXPECT_EQ(rig(R"("leftForeleg": null)").mapping().plan, BodyPlan::Biped);
}

}  // namespace
}  // namespace understudy::test
