// The description of one skeleton as a body, and corrections to it.
#pragma once
#include <filesystem>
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
};

/// Reads a `.rig.json` file. Throws Error.
[[nodiscard]] RigSpec read_rig_file(const std::filesystem::path& path);
/// Writes one. Throws Error.
void write_rig_file(const std::filesystem::path& path, const RigSpec& spec);

// Private to the library.
struct RigData;

/// What one skeleton means: its mapping, how it stands and how large it is. Immutable, and cheap
/// to copy. The asset need not outlive it.
class Rig {
 public:
  /// Throws Error if `asset` has no skeleton or no hips, or if `spec` does not fit it.
  explicit Rig(const Asset& asset, const RigSpec& spec = {});

  [[nodiscard]] const Skeleton& skeleton() const;
  [[nodiscard]] const Mapping& mapping() const;
  /// Where the reference pose came from; never Automatic.
  [[nodiscard]] PoseOrigin pose_origin() const;
  /// The reference pose with its limbs put into the T-pose that all rigs share.
  [[nodiscard]] Pose aligned_pose() const;
  /// What was guessed or overruled, for the user to read.
  [[nodiscard]] const std::vector<std::string>& notes() const;
  /// A spec that states the whole mapping, to be saved and edited.
  [[nodiscard]] RigSpec to_spec() const;

 private:
  friend struct RigData;

  std::shared_ptr<const RigData> data_;
};

}  // namespace understudy
