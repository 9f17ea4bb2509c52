// The description of one skeleton as a body, and corrections to it.
#pragma once
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "understudy/asset.h"
#include "understudy/mapping.h"

namespace understudy {

/// Where a reference pose comes from.
enum class PoseOrigin : std::uint8_t {
  Automatic,   ///< The first of the others that is a proper stance.
  Bind,        ///< The pose in which the skin was bound.
  Node,        ///< The file's unanimated pose.
  Take,        ///< The first frame of a named take.
  FirstFrame,  ///< The first frame of the first take.
  Recovered,   ///< Worked out from the motion.
  File,        ///< The rest pose of another file with the same joint names.
};
template <>
inline constexpr std::array kWords<PoseOrigin>{"auto",        "bind",      "node", "take",
                                               "first-frame", "recovered", "file"};

/// A reference pose: the body standing on its floor, from which all motion is measured.
struct PoseSpec {
  PoseOrigin origin = PoseOrigin::Automatic;
  std::string take;            ///< For PoseOrigin::Take.
  std::filesystem::path file;  ///< For PoseOrigin::File.
  /// Rotations added after the automatic alignment, by joint: degrees about the body's left, up and
  /// forward axes, in that order. Children rotate with their parent.
  std::map<std::string, glm::vec3> offsets;
};

/// A Chain as the user states it, by the names of its joints.
struct ChainSpec {
  std::string name;
  std::optional<ChainRole> role;    ///< None is that of the chain which it replaces, or else Other.
  std::optional<Side> side;         ///< Likewise, or else Centre.
  std::vector<std::string> joints;  ///< From the body outward. None removes the chain.
};

/// Corrections to the automatic description of a skeleton; the content of a rig file. Whatever is
/// left out stays automatic. Joints go by name, or as "#12" by their index in the skeleton.
struct RigSpec {
  std::map<Slot, std::string> slots;      ///< An empty name keeps the slot empty.
  std::vector<ChainSpec> chains;          ///< Each replaces the automatic chain of its name.
  std::optional<std::string> root;        ///< An empty name says that there is no root joint.
  std::map<std::string, PoseSpec> poses;  ///< Reference poses, under names of your choice.
  /// The reference pose in use: an entry of `poses`, a take, or "auto", "bind", "node",
  /// "first-frame" or "recovered". Empty is the only entry of `poses`, or else automatic.
  std::string pose;
  std::optional<Axis> up;       ///< In the asset's space, where the file's stated up is +Y.
  std::optional<Axis> forward;  ///< Likewise.
  std::optional<double> metres_per_unit;  ///< The true unit, where the file's is wrong.
  FaceSpec face;
};

// These five are in formats, and throw Error.

/// Reads a `.rig.json` file.
[[nodiscard]] RigSpec read_rig_file(const std::filesystem::path& path);
void write_rig_file(const std::filesystem::path& path, const RigSpec& spec);
/// The same in memory. Pose files are named relative to `path`, where the text would be kept.
[[nodiscard]] RigSpec parse_rig_file(const std::string& text, const std::filesystem::path& path);
[[nodiscard]] std::string rig_file_text(const RigSpec& spec, const std::filesystem::path& path);
/// Reads as much of a file as PoseOrigin::File needs.
[[nodiscard]] Asset read_pose_file(const std::filesystem::path& path);

using PoseReader = std::function<Asset(const std::filesystem::path&)>;

/// A point that goes with a joint.
struct JointPoint {
  int node = kNoNode;
  glm::vec3 offset{0.0F};  ///< Metres along the joint's axes.
};

/// The underside of one foot.
struct Sole {
  int chain = 0;          ///< Index into the mapping's chains.
  bool has_heel = false;  ///< An animal stands on the ball alone, and `heel` is that.
  JointPoint heel;
  JointPoint tip;
};

/// How a body stands, and how large it is. Lengths are in the asset's metres.
struct Stature {
  /// From the asset's space to model space, where the body stands along +Y and faces +Z.
  glm::quat to_model{1.0F, 0.0F, 0.0F, 0.0F};
  float true_scale =
      1.0F;  ///< True metres to one of the asset's; 1 unless the file's unit is wrong.
  float leg_length = 1.0F;
  float floor = 0.0F;  ///< The height of the soles in model space.
  /// Per node, what it follows in the body: a foot under an IK control follows its shin.
  std::vector<int> parents;
  std::vector<Sole> soles;
};

/// One of several performers in a take.
struct Actor {
  std::string name;        ///< Its namespace, its container or its top joint; unique in the file.
  Asset asset;             ///< With the clips in which it moves, and without a document.
  std::vector<int> takes;  ///< For each of those, its index among the file's clips.
};

/// None if the file has one body. Else those that move, in the order of the file; or all, if none
/// does.
[[nodiscard]] std::vector<Actor> split_actors(const Asset& asset);

// Private to the library.
struct RigData;

/// What one skeleton means: its mapping, how it stands and how large it is. Immutable, and cheap
/// to copy. The asset need not outlive it.
class Rig {
 public:
  /// Throws Error if `asset` has no skeleton or no hips.
  explicit Rig(const Asset& asset) : Rig(asset, {}, nullptr) {}
  /// Also if `spec` does not fit it. A program that links the runtime alone passes its own reader
  /// for PoseOrigin::File, or null.
  explicit Rig(const Asset& asset, const RigSpec& spec, const PoseReader& read = read_pose_file);

  [[nodiscard]] const Skeleton& skeleton() const;
  [[nodiscard]] const Mapping& mapping() const;
  [[nodiscard]] const Face& face() const;
  /// Where the reference pose came from; never Automatic.
  [[nodiscard]] PoseOrigin pose_origin() const;
  /// The reference pose with its limbs put into the T-pose that all rigs share.
  [[nodiscard]] Pose aligned_pose() const;
  /// What was guessed or overruled, for the user to read.
  [[nodiscard]] const std::vector<std::string>& notes() const;
  [[nodiscard]] Stature stature() const;
  /// Whether every frame of `clip` is the file's rest pose or the reference pose.
  [[nodiscard]] bool is_rest_pose(const Clip& clip) const;
  /// The corrections that it was made with.
  [[nodiscard]] const RigSpec& spec() const;
  /// A spec that states the whole mapping, to be saved and edited.
  [[nodiscard]] RigSpec to_spec() const;

 private:
  friend struct RigData;

  std::shared_ptr<const RigData> data_;
};

}  // namespace understudy
