#include <array>

#include "commands.h"
#include "terminal.h"
#include "understudy/reports.h"
#include "understudy/rig.h"

namespace understudy::cli {

namespace {

void print_face(const Face& face) {
  if (!face.expressions.empty()) say("expressions:");
  for (const auto& [name, binds] : face.expressions) {
    std::vector<std::string> shapes;
    for (const auto& [shape, weight] : binds)
      shapes.push_back(weight == 1.0F ? shape : fmt::format("{} at {:.3g}", shape, weight));
    say("  {:<24} {}", name, list_some(shapes));
  }
  if (face.range != GazeRange()) {
    say("gaze: {:g} degrees in, {:g} out, {:g} up and {:g} down", face.range.inward,
        face.range.outward, face.range.up, face.range.down);
  }
  if (!face.unknown_shapes.empty()) {
    say("shapes that only their namesakes move: {}",
        list_some(face.unknown_shapes, face.unknown_shapes.size()));
  }
}

}  // namespace

void print_mapping(const Rig& rig) {
  const Mapping& mapping = rig.mapping();
  const auto label = [&](int node) { return joint_label(rig.skeleton(), node); };
  std::vector<std::string> empty;
  for (int index = 0; index < kAllSlotCount; ++index) {
    const SlotMatch& match = mapping.slots[index];
    const std::string_view slot = slot_name(static_cast<Slot>(index));
    if (match.node == kNoNode) {
      if (index < kSlotCount) empty.emplace_back(slot);
    } else {
      say("  {:<24} {:<30} {:>3.0f}%  {}", slot, label(match.node), 100 * match.confidence,
          match.reason);
    }
  }
  if (!empty.empty()) say("not mapped: {}", list_some(empty, kBodySlotCount));
  say("root: {}", mapping.root == kNoNode ? "none" : label(mapping.root));
  say("chains:");
  for (const Chain& chain : mapping.chains) {
    std::vector<std::string> joints;
    joints.reserve(chain.joints.size());
    for (const int joint : chain.joints) joints.push_back(label(joint));
    say("  {:<24} {:<9} {}", chain.name, word_for(chain.role), list_some(joints));
  }
  for (const TwistJoint& twist : mapping.twists) {
    say("twist: {} on {}", label(twist.node), slot_name(twist.segment));
  }
  for (const Follower& follower : mapping.followers) {
    say("follower: {} goes with {}", label(follower.node), label(follower.leader));
  }
  print_face(rig.face());
}

int run(const MapCommand& command) {
  const Character character = load_character(command.file, command.rig);
  const auto& [asset, rig, notes, prepared] = character;
  if (!command.output.empty()) save_rig_file(command.output, character, command.rig, command.force);
  if (command.json) {
    print_json(mapping_json(rig, flag_for));
  } else {
    say("{}: {}", path_to_utf8(asset.file.path.filename()), describe(summarise(asset, rig)));
    if (command.output.empty()) print_mapping(rig);
    if (!command.output.empty()) say("wrote {}", path_to_utf8(command.output));
  }
  for (const std::string& note : rig.notes()) print_message("note", note);
  return kDone;
}

}  // namespace understudy::cli
