#include "math/simd/series.h"
#include "retarget/face/face_transfer.h"
#include "understudy/live.h"

namespace understudy {
namespace {

FaceFlags flags_of(const std::array<Hinged, 3>& hinges) {
  return {bool(hinges[0]), bool(hinges[1]), bool(hinges[2])};
}

}  // namespace

struct LiveFaceMemory {
  LiveFaceMemory(const RigData& from, std::span<const std::string> curves, const RigData& to,
                 const Settings& settings)
      : source(face_hinges(from)),
        target(face_hinges(to)),
        transfer({from.face, flags_of(source)}, curves, {to.face, flags_of(target)}, settings),
        sizes{from.skeleton.nodes.size(), curves.size(), to.skeleton.nodes.size(),
              transfer.shapes().size()} {}

  std::array<Hinged, 3> source;
  std::array<Hinged, 3> target;
  FaceTransfer transfer;
  std::array<std::size_t, 4> sizes;
};

LiveFace::LiveFace(const Rig& source, std::span<const std::string> curves, const Rig& target,
                   const Settings& settings) {
  check_settings(settings);
  memory_ =
      std::make_unique<LiveFaceMemory>(RigData::of(source), curves, RigData::of(target), settings);
}

LiveFace::LiveFace(LiveFace&&) noexcept = default;
LiveFace& LiveFace::operator=(LiveFace&&) noexcept = default;
LiveFace::~LiveFace() = default;

const std::vector<std::string>& LiveFace::shapes() const { return memory_->transfer.shapes(); }

LiveStatus LiveFace::step(std::span<const Transform> source, std::span<const float> curves,
                          std::span<Transform> target, std::span<float> weights) noexcept {
  if (!memory_) return LiveStatus::WrongState;
  if (memory_->sizes != std::array{source.size(), curves.size(), target.size(), weights.size()})
    return LiveStatus::WrongSize;
  if (!all_ordinary(curves) || !all_ordinary(as_floats(source))) return LiveStatus::BadNumber;
  FaceTurns turns;
  for (std::size_t joint = 0; joint < turns.size(); ++joint)
    turns[joint] = memory_->source[joint].turn([&](int node) { return source[node].rotation; });
  const FacePose pose = memory_->transfer.step(curves, turns, weights);
  for (std::size_t joint = 0; joint < turns.size(); ++joint) {
    const Hinged& hinge = memory_->target[joint];
    if (memory_->transfer.drives()[joint])
      target[hinge.node()].rotation = hinge.local(pose.turns[joint]);
  }
  return LiveStatus::Done;
}

}  // namespace understudy
