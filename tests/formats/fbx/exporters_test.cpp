// Habits of particular exporters that other readers are known to get wrong.
#include <fmt/format.h>

#include "fbx_text.h"
#include "formats/fbx/encoding.h"
#include "formats/fbx/fbx.h"
#include "math/math.h"
#include "support/support.h"

namespace understudy::test {
namespace {

std::vector<std::string> joint_names(const Asset& asset) {
  std::vector<std::string> names;
  for (const Node& node : asset.skeleton.nodes) {
    if (node.is_joint) names.push_back(node.name);
  }
  return names;
}

TEST(FbxExporters, AllSixEulerOrdersLeavePreRotationInXyz) {
  const auto turn = [](std::string_view order, const glm::vec3& degrees) {
    glm::quat whole = kIdentity;
    for (const char letter : order) {
      glm::vec3 axis(0.0F);
      axis[letter - 'X'] = 1.0F;
      whole = glm::angleAxis(degrees[letter - 'X'] * kDegree, axis) * whole;
    }
    return whole;
  };
  int code = 0;
  for (const char* order : {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"}) {
    FbxText file;
    file.joint("a", 0,
               property("RotationActive", "1", "bool") +
                   property("RotationOrder", std::to_string(code++), "enum") +
                   property("PreRotation", "15,25,35") + property("Lcl Rotation", "20,50,80"));
    EXPECT_TRUE(near(file.read().skeleton.nodes.at(0).rest.rotation,
                     turn("XYZ", {15, 25, 35}) * turn(order, {20, 50, 80}), 1e-3F))
        << order;
  }
}

TEST(FbxExporters, EachAxisHasItsOwnKeyTimesOrNoCurve) {
  FbxText file;
  const int joint = file.joint("a", 0, property("Lcl Translation", "0,0,7"));
  const int node = file.add("AnimationCurveNode", "", "", "", FbxText::kBaseLayer);
  file.link(node, joint, "Lcl Translation");
  file.add("AnimationCurve", "", "", keys({0, 0.4}, "0,4"), node, "d|X");
  file.add("AnimationCurve", "", "", keys({0.1, 0.3}, "10,30"), node, "d|Y");
  const Asset asset = file.read();
  EXPECT_TRUE(near(world_at(asset, 2)[0].translation, {2, 20, 7}, 1e-4F));
  EXPECT_TRUE(near(world_at(asset, 4)[0].translation, {4, 30, 7}, 1e-4F));
}

TEST(FbxExporters, EachTakeHasTheRangeOfItsStackOrOfTakesOrOfItsKeys) {
  FbxText file;
  const int joint = file.joint("a");
  const auto add_take = [&](const std::string& name, const std::string& lines) {
    const int stack = file.add("AnimationStack", name, "", properties(lines));
    file.animate(joint, "Lcl Translation", "X", keys({0, 1}, "0,1"),
                 file.add("AnimationLayer", "", "", "", stack));
  };
  add_take("stack", property("LocalStop", std::to_string(3 * kTicksPerSecond), "KTime"));
  add_take("takes", "");
  add_take("keys", "");
  for (const char* name : {"stack", "takes"}) {
    file.takes += fmt::format("Take: \"{}\" {{\nLocalTime: 0,{}\n}}\n", name, 2 * kTicksPerSecond);
  }
  const Asset asset = file.read();
  ASSERT_EQ(asset.takes.size(), 4U);
  EXPECT_FALSE(asset.takes[0].has_keys);
  EXPECT_EQ(asset.clips.at(0).frame_count, 31);
  EXPECT_EQ(asset.clips.at(1).frame_count, 21);
  EXPECT_EQ(asset.clips.at(2).frame_count, 11);
}

TEST(FbxExporters, TimeCode127KeepsTheOldTimeBase) {
  FbxText file;
  file.animate(file.joint("a"), "Lcl Translation", "X", keys({0, 1}, "0,1"));
  file.header = "FBXHeaderVersion: 1004\nOtherFlags:  {\nTCDefinition: 127\n}\n";
  EXPECT_EQ(file.read().clips.at(0).frame_count, 11);
}

TEST(FbxExporters, TheFooterIsNotNeeded) {
  FbxText file;
  file.joint("a");
  std::string bytes = gather(
      [&](const Sink& sink) { fbx::write_binary(fbx::parse_ascii(file.text()).root, 7500, sink); });
  bytes.resize(bytes.find("\xfa\xbc\xab\x09"));
  EXPECT_THAT(joint_names(fbx::read(bytes, "test.fbx", {})), testing::ElementsAre("a"));
}

TEST(FbxExporters, AnAnimatedTreeOfNullsIsASkeleton) {
  FbxText file;
  const int hips = file.add("Model", "hips", "Null", "");
  file.add("Model", "leg", "Null", "", hips);
  file.animate(hips, "Lcl Translation", "X", keys({0, 1}, "0,1"));
  EXPECT_THAT(joint_names(file.read()), testing::ElementsAre("hips", "leg"));
}

TEST(FbxExporters, CamerasAndLightsThatBecameNullsAreNoJoints) {
  FbxText file;
  file.add("Model", "camera_socket", "Null", "", file.joint("hips"));
  for (const char* name : {"Camera02", "Sky01", "Sky01.Target", "sword"}) {
    file.animate(file.add("Model", name, "Null", ""), "Lcl Translation", "X", keys({0, 1}, "0,1"));
  }
  EXPECT_THAT(joint_names(file.read()), testing::ElementsAre("hips", "camera_socket", "sword"));
}

}  // namespace
}  // namespace understudy::test
