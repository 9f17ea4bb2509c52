// Small files of the formats that the library has no writer for, for tests and as fuzzing seeds.
// They are laid out from the formats' descriptions, and share no code with the readers.
#pragma once
#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace understudy::samples {

/// In MMD's own space: left-handed, with the model facing -Z.
struct PmxBone {
  std::string name;
  std::array<float, 3> position{};
  int parent = -1;
  int layer = 0;
  int inherits_from = -1;  ///< Its turn, by `share`.
  float share = 0.0F;
  int effector = -1;       ///< Makes it the goal of an IK chain.
  std::vector<int> links;  ///< Of two, the first is a knee.
  bool has_skin = false;   ///< A triangle at its place, which faces the front.
};

struct PmxSpec {
  std::vector<PmxBone> bones;
  bool utf16 = true;
  int index_bytes = 1;
  std::string texture = "tex\\skin.png";
};

/// センター, and below it a straight left leg of 5 + 5 units with IK for ankle and toe. The last
/// bone, 左足D, inherits the thigh's turn.
PmxSpec leg_pmx();
/// It has one material, and the morphs あ (vertex 0 up by 1), a group of half of that, and a turn.
std::string pmx_file(const PmxSpec& spec);

struct VmdKey {
  std::string bone;
  std::uint32_t frame = 0;
  std::array<float, 3> move{};
  std::array<float, 4> turn{0.0F, 0.0F, 0.0F, 1.0F};  ///< x, y, z and w.
  /// x1, y1, x2 and y2, for X, Y, Z and the turn.
  std::array<std::array<char, 4>, 4> curves{
      {{20, 20, 107, 107}, {20, 20, 107, 107}, {20, 20, 107, 107}, {20, 20, 107, 107}}};
};

/// A morph's weight, or an IK chain's switch.
struct VmdValue {
  std::string name;
  std::uint32_t frame = 0;
  float value = 0.0F;
};

std::string vmd_file(const std::vector<VmdKey>& keys, const std::vector<VmdValue>& morphs = {},
                     const std::vector<VmdValue>& switches = {});

/// A root, a thigh and a shin of 20 inches each, which hang straight down. The thigh's axes are
/// turned by 90 degrees about Y.
std::string asf_file();
/// Two frames: the rest, and then one with the root moved and both bones turned by 90 degrees.
std::string amc_file();

/// A whole body in a T-pose, and a bow of 30 frames for it.
std::string asf_body_file();
std::string amc_body_file();
/// A newer model: the skin of its legs is on bones that inherit from those that IK bends.
PmxSpec whole_body();

/// `shape` is such as "(2, 72)".
std::string npy_file(const std::string& shape, const std::vector<float>& values);
/// From the names of arrays to their .npy files. Every size is given in a zip64 record.
std::string npz_file(const std::map<std::string, std::string>& arrays, bool deflated);

/// A valid file of each kind that one reader takes.
std::vector<std::string> mmd_files();
std::vector<std::string> acclaim_files();
std::vector<std::string> numpy_files();

/// A GLB file of these two chunks. Only the JSON is padded.
std::string glb_file(std::string json, const std::string& binary);

}  // namespace understudy::samples
