#include "fbx_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/fbx/fbx.h"

namespace understudy::test {

std::string property(const std::string& name, const std::string& values, const std::string& type) {
  return fmt::format("P: \"{}\", \"{}\", \"\", \"A\",{}\n", name, type, values);
}

std::string properties(const std::string& lines) { return "Properties70:  {\n" + lines + "}\n"; }

std::string array(const std::string& name, const std::string& numbers) {
  return fmt::format("{}: *{} {{\n\ta: {}\n}}\n", name, std::ranges::count(numbers, ',') + 1,
                     numbers);
}

std::string keys(const std::vector<double>& seconds, const std::string& values, int flags,
                 const std::string& attributes) {
  std::string ticks;
  for (const double time : seconds) {
    ticks += fmt::format("{}{}", ticks.empty() ? "" : ",", std::llround(time * kTicksPerSecond));
  }
  return array("KeyTime", ticks) + array("KeyValueFloat", values) +
         array("KeyAttrFlags", std::to_string(flags)) + array("KeyAttrDataFloat", attributes) +
         array("KeyAttrRefCount", std::to_string(seconds.size()));
}

FbxText::FbxText() {
  add("AnimationStack", "own", "", "");
  add("AnimationLayer", "base", "", "", kStack);
}

int FbxText::add(const std::string& kind, const std::string& name, const std::string& type,
                 const std::string& body, int owner, const std::string& owner_property) {
  objects +=
      fmt::format("{0}: {1}, \"{0}::{2}\", \"{3}\" {{\n{4}}}\n", kind, ++last_id, name, type, body);
  link(last_id, owner, owner_property);
  return last_id;
}

int FbxText::joint(const std::string& name, int parent, const std::string& property_lines) {
  return add("Model", name, "LimbNode", properties(property_lines), parent);
}

void FbxText::link(int source, int target, const std::string& target_property) {
  connections += target_property.empty()
                     ? fmt::format("C: \"OO\",{},{}\n", source, target)
                     : fmt::format("C: \"OP\",{},{}, \"{}\"\n", source, target, target_property);
}

void FbxText::animate(int target, const std::string& name, const std::string& channel,
                      const std::string& curve, int layer) {
  const int node = add("AnimationCurveNode", "", "", "", layer);
  link(node, target, name);
  add("AnimationCurve", "", "", curve, node, "d|" + channel);
}

std::string FbxText::text() const {
  const std::string usual = property("UnitScaleFactor", "100") +
                            property("TimeMode", "14", "enum") + property("CustomFrameRate", "10");
  return fmt::format(
      "; FBX 7.4.0 project file\nFBXHeaderExtension:  {{\n{}FBXVersion: 7400\nCreator: "
      "\"test\"\n}}\n"
      "GlobalSettings:  {{\n{}}}\nDefinitions:  {{\n{}}}\n; A comment: {{\nObjects:  {{\n{}}}\n"
      "Connections:  {{\n{}}}\nTakes:  {{\n{}}}\n",
      header, properties(usual + settings), definitions, objects, connections, takes);
}

Asset FbxText::read(const ReadOptions& options) const {
  return fbx::read(text(), "test.fbx", options);
}

Pose world_at(const Asset& asset, int frame) {
  return asset.skeleton.to_world(asset.clips.at(0).pose_at(asset.skeleton, frame));
}

}  // namespace understudy::test
