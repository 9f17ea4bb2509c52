// Describes the face of one asset.
#pragma once
#include <set>

#include "understudy/asset.h"
#include "understudy/mapping.h"

namespace understudy {

struct RigData;

struct FaceData : Face {
  std::vector<std::string> shapes;  ///< All that a clip can drive.
  /// The expressions that a VRM file or a rig file states, as against those known by their names.
  /// Each with its name there.
  std::map<std::string, std::string> stated;
  bool is_vrm = false;  ///< Its file has a table of expressions.
  /// The expressions and the shapes whose meaning the rig file changes. Their names mislead.
  std::set<std::string> corrected;
};

/// `corrections` overrule the file's own table, and that the shapes' names.
FaceData describe_face(std::vector<std::string> shapes, const FaceSpec& table = {},
                       const FaceSpec& corrections = {});

/// Fills in the face of a rig whose body is described, and the slots of its eyes and jaw.
void add_face(RigData& rig, const Asset& asset);

/// The eyes and jaw among the joints below the head, by their names.
void map_face_joints(RigData& rig, const Asset& asset);

}  // namespace understudy
