#include "rig/face/face_data.h"

#include <algorithm>

#include "base/fail.h"
#include "rig/face/expressions.h"
#include "rig/rig_data.h"

namespace understudy {
namespace {

void read_shape_names(FaceData& face) {
  std::map<std::string, int> ranks;
  for (const std::string& shape : face.shapes) {
    const auto spelling = find_expression(shape);
    if (!spelling) continue;
    const Expression& expression = all_expressions()[spelling->expression];
    if (expression.kind == ExpressionKind::Angle) continue;
    if (spelling->needs_joints) face.gaze = face.jaw = FaceDrive::Both;
    int& rank = ranks.try_emplace(expression.name, spelling->rank).first->second;
    if (spelling->rank > rank) continue;
    if (std::exchange(rank, spelling->rank) != spelling->rank)
      face.expressions[expression.name].clear();
    face.expressions[expression.name].push_back({shape});
  }
}

void take_drives(FaceData& face, const FaceSpec& spec) {
  face.gaze = spec.gaze.value_or(face.gaze);
  face.jaw = spec.jaw.value_or(face.jaw);
  face.range = spec.range.value_or(face.range);
  face.sight = spec.sight.value_or(face.sight);
}

void correct_expressions(FaceData& face, const Expressions& corrections) {
  std::set<std::string> listed;
  for (const auto& [name, binds] : corrections) {
    const std::string key = expression_key(name);
    listed.insert(key);
    if (face.expressions[key] == binds) continue;
    face.corrected.insert(key);
    for (const ShapeWeight& bind : face.expressions[key]) face.corrected.insert(bind.shape);
    for (const ShapeWeight& bind : binds) face.corrected.insert(bind.shape);
    face.expressions[key] = binds;
    face.stated.emplace(key, key);
  }
  for (auto& [key, binds] : face.expressions) {
    if (listed.contains(key) || face.stated.contains(key)) continue;
    std::erase_if(binds,
                  [&](const ShapeWeight& bind) { return face.corrected.contains(bind.shape); });
  }
}

/// A rig file serves many clips, and each has only some of the curves. So this is no error.
void note_missing_shapes(RigData& rig, const Asset& asset) {
  std::vector<std::string> known = asset.blend_shapes;
  for (const Clip& clip : asset.clips) {
    for (const Curve& curve : clip.curves) known.push_back(curve.name);
  }
  for (const auto& [name, binds] : rig.spec.face.expressions) {
    for (const ShapeWeight& bind : binds) {
      if (known.empty() || std::ranges::count(known, bind.shape) > 0) continue;
      rig.notes.push_back(
          fmt::format("has no blend shape '{}', which the rig file names for {}; {}", bind.shape,
                      name, suggest(bind.shape, known)));
      return;
    }
  }
}

}  // namespace

FaceData describe_face(std::vector<std::string> shapes, const FaceSpec& table,
                       const FaceSpec& corrections) {
  FaceData face{.shapes = std::move(shapes), .is_vrm = !table.expressions.empty()};
  read_shape_names(face);
  for (const auto& [name, binds] : table.expressions) {
    const std::string key = expression_key(name);
    if (face.stated.emplace(key, name).second) face.expressions[key] = binds;
  }
  correct_expressions(face, corrections.expressions);
  std::erase_if(face.expressions, [](const auto& entry) { return entry.second.empty(); });
  take_drives(face, table);
  take_drives(face, corrections);

  std::set<std::string_view> bound;
  for (const auto& [key, binds] : face.expressions) {
    for (const ShapeWeight& bind : binds) bound.insert(bind.shape);
  }
  for (const std::string& shape : face.shapes) {
    if (!bound.contains(shape)) face.unknown_shapes.push_back(shape);
  }
  return face;
}

void add_face(RigData& rig, const Asset& asset) {
  std::vector<std::string> shapes = asset.blend_shapes;
  // An expression that changes only materials goes by its own name, for VRM Animation and VMC.
  for (const auto& [name, binds] : asset.stated_face.expressions) {
    if (binds == std::vector<ShapeWeight>{{name}} && std::ranges::count(shapes, name) == 0)
      shapes.push_back(name);
  }
  rig.face = describe_face(std::move(shapes), asset.stated_face, rig.spec.face);
  if (!rig.spec.face.expressions.empty()) note_missing_shapes(rig, asset);
  map_face_joints(rig, asset);
}

}  // namespace understudy
