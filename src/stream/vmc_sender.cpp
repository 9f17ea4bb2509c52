#include "base/fail.h"
#include "base/slots.h"
#include "retarget/face/clip_face.h"
#include "stream/vmc.h"

namespace understudy {
namespace {

/// The protocol keeps to the presets' names in VRM 0.x.
std::string vrm0_name(const std::string& name) {
  static const std::map<std::string, std::string> kNames{{"aa", "A"},
                                                         {"ih", "I"},
                                                         {"ou", "U"},
                                                         {"ee", "E"},
                                                         {"oh", "O"},
                                                         {"blink", "Blink"},
                                                         {"blinkLeft", "Blink_L"},
                                                         {"blinkRight", "Blink_R"},
                                                         {"happy", "Joy"},
                                                         {"angry", "Angry"},
                                                         {"sad", "Sorrow"},
                                                         {"relaxed", "Fun"},
                                                         {"surprised", "Surprised"},
                                                         {"neutral", "Neutral"},
                                                         {"lookUp", "LookUp"},
                                                         {"lookDown", "LookDown"},
                                                         {"lookLeft", "LookLeft"},
                                                         {"lookRight", "LookRight"}};
  const auto found = kNames.find(name);
  return found == kNames.end() ? name : found->second;
}

}  // namespace

struct VmcSenderMemory {
  VmcSenderMemory(Rig character, std::span<const std::string> shapes)
      : rig(std::move(character)), shape_count(shapes.size()), names(shapes.begin(), shapes.end()) {
    const FaceData& face = RigData::of(rig).face;
    for (int index = 0; index < kAllSlotCount; ++index)
      present[index] = rig.mapping().node(slot_at(index)) != kNoNode;
    if (!face.is_vrm) return;
    expressions.emplace(face, shapes, vrm_face(face, VrmGaze::Shapes),
                        ExpressionTransfer::Options{.same_names = false});
    names = expressions->shapes();
    std::ranges::transform(names, names.begin(), vrm0_name);
    weights.resize(names.size());
  }

  Rig rig;
  std::size_t shape_count;
  SlotSet present;
  std::optional<ExpressionTransfer> expressions;  ///< A VRM's shapes go out as its expressions.
  std::vector<std::string> names;
  std::vector<float> weights;
  Pose world;
  capture::StreamedFrame frame;
};

VmcSender::VmcSender(const Rig& rig, std::span<const std::string> shapes)
    : memory_(std::make_unique<VmcSenderMemory>(rig, shapes)) {}
VmcSender::VmcSender(VmcSender&&) noexcept = default;
VmcSender& VmcSender::operator=(VmcSender&&) noexcept = default;
VmcSender::~VmcSender() = default;

void VmcSender::send(double seconds, std::span<const Transform> pose,
                     std::span<const float> weights, const PacketSink& sink) {
  const RigData& rig = RigData::of(memory_->rig);
  if (pose.size() != rig.skeleton.nodes.size() || weights.size() != memory_->shape_count)
    fail(ErrorKind::Usage, "a frame needs a transform for each node, and a weight for each shape");
  Pose& world = memory_->world;
  world.resize(pose.size());
  for (int node = 0; node < rig.skeleton.size(); ++node) {
    const int parent = rig.skeleton.nodes[node].parent;
    world[node] = compose(parent == kNoNode ? Transform{.rotation = rig.to_model} : world[parent],
                          pose[node]);
  }
  capture::StreamedFrame& frame = memory_->frame;
  frame.clock = seconds;
  frame.bones.assign(1, {capture::kRootBone});
  const int hips = rig.mapping.node(Slot::Hips);
  frame.bones.push_back({0, rig.true_scale * (world[hips].translation - (rig.shape.floor * kUp)),
                         rig.delta_of(world, hips)});
  for (int bone = 1; bone < kAllSlotCount; ++bone) {
    if (!memory_->present[bone]) continue;
    const int node = rig.mapping.node(slot_at(bone));
    const int above = rig.mapping.node(slot_above(slot_at(bone), memory_->present));
    frame.bones.push_back(
        {bone, rig.true_scale * (rig.aligned[node].translation - rig.aligned[above].translation),
         glm::conjugate(rig.delta_of(world, above)) * rig.delta_of(world, node)});
  }
  if (auto& expressions = memory_->expressions) {
    expressions->write(expressions->read(weights).loose, memory_->weights);
    weights = memory_->weights;
  }
  frame.weights.clear();
  for (int shape = 0; shape < std::ssize(weights); ++shape)
    frame.weights.push_back({shape, weights[shape]});
  vmc::encode(frame, memory_->names, sink);
}

}  // namespace understudy
