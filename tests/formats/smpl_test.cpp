// tests/interop/test_numpy.py has the files that NumPy itself writes.
#include <cmath>

#include "read_files.h"
#include "understudy/rig.h"

namespace understudy::test {
namespace {

using samples::npy_file;
using samples::npz_file;

class Smpl : public ReadFiles {
 protected:
  /// Two frames. The second has these rotation vectors, by joint.
  static std::string poses(int joints, const std::map<int, glm::vec3>& turns) {
    std::vector<float> values(6 * joints);
    for (const auto& [joint, turn] : turns) {
      for (int axis = 0; axis < 3; ++axis) values[(3 * (joints + joint)) + axis] = turn[axis];
    }
    return npy_file("(2, " + std::to_string(3 * joints) + ")", values);
  }

  [[nodiscard]] Asset play(int joints, const std::map<int, glm::vec3>& turns) const {
    return read_asset(save("a.npz", npz_file({{"poses", poses(joints, turns)},
                                              {"trans", npy_file("(2, 3)", {0, 1, 0, 2, 1, 0})}},
                                             true)),
                      {.up = Axis::PlusY});
  }

  static std::string positions_of(const Asset& asset, float unit) {
    std::vector<float> values;
    for (const int frame : {0, 1}) {
      for (const Node& node : asset.skeleton.nodes) {
        const glm::vec3 place = joint_at(asset, node.name, frame).translation / unit;
        values.insert(values.end(), {place.x, place.y, place.z});
      }
    }
    return npy_file("(2, " + std::to_string(asset.skeleton.size()) + ", 3)", values);
  }
};

TEST_F(Smpl, TellsTheModelsApartAndTheirJointsAreMapped) {
  for (const auto& [joints, first_finger, model] :
       {std::tuple(24, 0, "SMPL"), {52, 22, "SMPL-H"}, {55, 25, "SMPL-X"}}) {
    const Asset asset = play(joints, {{4, {kPi / 2, 0, 0}}});
    EXPECT_EQ(asset.file.version, model);
    EXPECT_EQ(asset.file.up_axis, "+Y");
    const glm::vec3 shin =
        joint_at(asset, "left_ankle", 1).translation - joint_at(asset, "left_knee", 1).translation;
    EXPECT_TRUE(near(shin, {0, 0, -0.42F}, 0.05F));
    const Rig rig(asset);
    EXPECT_EQ(rig.pose_origin(), PoseOrigin::Node);
    for (const auto& [slot, joint] : {std::pair(Slot::Hips, 0),
                                      {Slot::LeftToes, 10},
                                      {Slot::Head, 15},
                                      {Slot::RightShoulder, 14},
                                      {Slot::RightHand, 21}}) {
      EXPECT_EQ(rig.mapping().node(slot), joint) << model << " " << slot_name(slot);
    }
    if (first_finger == 0) continue;
    EXPECT_EQ(rig.mapping().node(Slot::LeftLittleProximal), first_finger + 6);
    EXPECT_EQ(rig.mapping().node(Slot::RightThumbDistal), first_finger + 29);
  }
}

TEST_F(Smpl, PositionsGiveBackTheTurnsOfHingedLimbs) {
  const Asset truth = play(24, {{0, {0, 0.7F, 0}},
                                {1, {-0.6F, 0.4F, 0.1F}},
                                {4, {1.1F, 0, 0}},
                                {2, {0, -0.5F, 0}},
                                {9, {0.2F, 0.3F, 0}},
                                {16, {0.9F, 0, -1}},
                                {18, {0, -1.3F, 0}},
                                {17, {-0.5F, 0.3F, 0.4F}},
                                {19, {0, 0.9F, 0}}});
  const Asset fitted = read_asset(save("a.npy", positions_of(truth, 0.001F)));
  EXPECT_EQ(fitted.clips.at(0).rate, (FrameRate{20, 1}));
  for (const Node& node : truth.skeleton.nodes) {
    EXPECT_TRUE(near(joint_at(fitted, node.name, 1).translation,
                     joint_at(truth, node.name, 1).translation, 1e-3F))
        << node.name;
  }
  for (const char* name : {"pelvis", "spine3", "left_hip", "left_knee", "right_hip", "right_ankle",
                           "left_shoulder", "left_elbow", "right_shoulder", "right_wrist"}) {
    EXPECT_TRUE(near(joint_at(fitted, name, 1).rotation, joint_at(truth, name, 1).rotation, 1.0F))
        << name;
  }
}

TEST_F(Smpl, RefusesWhatItCannotPlay) {
  const auto with_poses = [](const std::string& array) {
    return npz_file({{"poses", array}}, false);
  };
  EXPECT_TRUE(
      refused(ErrorKind::Malformed, "frame 1", "a.npz", with_poses(poses(24, {{3, {0, NAN, 0}}}))));
  EXPECT_TRUE(refused(ErrorKind::Unsupported, "(2, 51)", "a.npz", with_poses(poses(17, {}))));
  EXPECT_TRUE(refused(ErrorKind::Malformed, "truncated", "a.npz",
                      with_poses(npy_file("(2147483648, 72)", {}))));
  EXPECT_TRUE(refused(ErrorKind::Unusable, "only dmpls", "a.npz",
                      npz_file({{"dmpls", npy_file("()", {0})}}, false)));
  EXPECT_TRUE(refused(ErrorKind::Unusable, "shape and no motion", "a.npz",
                      npz_file({{"betas", npy_file("()", {0})}}, false)));
  EXPECT_TRUE(refused(ErrorKind::Malformed, "checksum", "a.npz",
                      with_all(with_poses(poses(24, {})), "<f4", ">f4")));
  EXPECT_TRUE(refused(ErrorKind::Unusable, "one place", "a.npy",
                      npy_file("(22, 3)", std::vector(66, 1.0F))));
  std::vector<float> ramp(66);
  for (std::size_t at = 0; at < ramp.size(); ++at) ramp[at] = static_cast<float>(at * at);
  EXPECT_TRUE(refused(ErrorKind::Unusable, "not a human's", "a.npy", npy_file("(22, 3)", ramp)));
}

TEST_F(Smpl, RefusesADeflateBombBeforeInflating) {
  std::string bytes = npz_file({{"poses", poses(24, {})}}, true);
  const std::size_t size_at = bytes.rfind("poses.npy") + 13;
  bytes[size_at + 3] = 0x20;
  EXPECT_TRUE(refused(ErrorKind::Malformed, "stated size", "a.npz", bytes));
  bytes[size_at + 4] = 1;
  EXPECT_TRUE(refused(ErrorKind::TooLarge, "decompressed", "a.npz", bytes));
}

TEST_F(Smpl, EverySampleIsReadAndNoneCutShort) {
  for (const std::string& bytes : samples::numpy_files()) {
    EXPECT_EQ(read_asset(save("a", bytes)).clips.at(0).frame_count, 2);
    EXPECT_TRUE(
        refused(ErrorKind::Malformed, "truncated", "a", bytes.substr(0, bytes.size() - 30)));
  }
}

}  // namespace
}  // namespace understudy::test
