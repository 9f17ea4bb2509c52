#include <cerrno>
#include <cstring>
#include <fstream>

#include "base/fail.h"
#include "base/slots.h"
#include "base/text.h"
#include "math/math.h"
#include "stream/frame_gatherer.h"
#include "understudy/live.h"

namespace understudy {
namespace vmc {

/// Appends each frame to the file at once, so that a kill loses none that has ended.
class Recorder {
 public:
  Recorder(std::filesystem::path path, double timecode)
      : path_(std::move(path)), bytes_(capture::RecordingWriter::header(timecode)) {}

  /// Says why it cannot, once.
  std::string add(const StreamedFrame& frame, std::span<const std::string> shapes) {
    if (path_.empty() || file_.fail()) return {};
    if (!file_.is_open()) file_.open(path_, std::ios::binary);
    writer_.append(frame, shapes, bytes_);
    file_.write(bytes_.data(), std::ssize(bytes_)).flush();
    bytes_.clear();
    if (file_) return {};
    return fmt::format("{}: the recording has stopped, and keeps what came before: {}",
                       path_to_utf8(path_), std::strerror(errno));
  }

 private:
  std::filesystem::path path_;
  std::string bytes_;
  capture::RecordingWriter writer_;
  std::ofstream file_;
};

/// The newest that has been heard of each bone and shape.
struct Performer {
  void take(const StreamedFrame& frame, std::size_t shape_count) {
    for (const capture::BoneSample& sample : frame.bones) {
      bones[sample.bone] = sample;
      if (sample.bone != capture::kRootBone) present.set(sample.bone);
    }
    weights.resize(shape_count);
    for (const auto& [shape, value] : frame.weights) weights[shape] = value;
  }

  [[nodiscard]] float leg_length() const {
    return glm::length(bones[index_of(Slot::LeftLowerLeg)].position) +
           glm::length(bones[index_of(Slot::LeftFoot)].position);
  }

  [[nodiscard]] Asset asset(bool with_lengths) const {
    std::array<glm::vec3, kAllSlotCount> offsets{};
    for (int bone = 0; bone < kAllSlotCount && with_lengths; ++bone)
      offsets[bone] = bones[bone].position;
    return humanoid_asset(present, offsets);
  }

  SlotSet present;
  std::array<capture::BoneSample, capture::kStreamedBones> bones;
  std::vector<float> weights;
};

/// The performer's skeleton is known only from the stream, and changes with the sender's avatar.
struct LiveBody {
  LiveBody(const Performer& performer, bool with_lengths, const Rig& target,
           const Settings& settings)
      : present(performer.present),
        leg_length(performer.leg_length()),
        asset(performer.asset(with_lengths)),
        retargeter(rig, target, settings) {}

  [[nodiscard]] bool fits(const Performer& performer) const {
    constexpr float kOtherAvatar = 0.1F;
    return performer.present == present &&
           std::abs(performer.leg_length() - leg_length) <= kOtherAvatar * leg_length;
  }

  void take(const Performer& performer) {
    for (const auto& [slot, node] : asset.stated_slots)
      pose[node].rotation = performer.bones[index_of(slot)].rotation;
    pose[0] = capture::streamed_hips(performer.bones[capture::kRootBone], performer.bones[0],
                                     asset.skeleton.nodes[0].rest.translation.y);
  }

  SlotSet present;
  float leg_length;
  Asset asset;
  Rig rig{asset};
  LiveRetargeter retargeter;
  LiveState state = retargeter.make_state();
  Pose pose = asset.skeleton.rest_pose();
};

}  // namespace vmc

struct VmcStreamMemory {
  using StreamedFrame = capture::StreamedFrame;
  using LiveBody = vmc::LiveBody;

  VmcStreamMemory(Rig character, StreamOptions chosen)
      : target(std::move(character)), options(std::move(chosen)) {
    // With every bone there, whatever the settings name and the character lacks shows now.
    const LiveBody trial({.present = SlotSet().set()}, false, target, options.settings);
    state.pose = target.skeleton().rest_pose();
  }

  void describe_performer() {
    if (!body || !body->fits(performer)) {
      face.reset();
      try {
        body = std::make_unique<LiveBody>(performer, true, target, options.settings);
      } catch (const Error&) {
        // Its lengths make no body.
        body = std::make_unique<LiveBody>(performer, false, target, options.settings);
      }
    }
    if (face && curve_count == names.list.size()) return;
    curve_count = names.list.size();
    state.shapes = face.emplace(body->rig, names.list, target, options.settings).shapes();
    state.weights.assign(state.shapes.size(), 0.0F);
    sender.emplace(target, state.shapes);
  }

  [[nodiscard]] float seconds_since_last(const StreamedFrame& frame) const {
    constexpr double kLongestStep = 0.25;
    const double passed = frame.clock && last_clock ? *frame.clock - *last_clock : 0.0;
    const bool is_plausible = passed > 0.0 && passed < kLongestStep;
    return static_cast<float>(
        is_plausible ? passed : std::clamp(frame.arrival - last_arrival, 0.0, kLongestStep));
  }

  void show(const StreamedFrame& frame) {
    performer.take(frame, names.list.size());
    try {
      describe_performer();
    } catch (const Error& error) {
      state.fault = error.what();
      return;
    }
    if (!face || !sender) return;
    body->take(performer);
    const float seconds = seconds_since_last(frame);
    last_clock = frame.clock;
    last_arrival = frame.arrival;
    if (body->retargeter.step(body->state, seconds, body->pose, state.pose) != LiveStatus::Done ||
        face->step(body->pose, performer.weights, state.pose, state.weights) != LiveStatus::Done) {
      return;
    }
    ++state.frames;
    if (options.send)
      sender->send(frame.clock.value_or(frame.arrival), state.pose, state.weights, options.send);
  }

  void record(const StreamedFrame& frame) {
    if (std::string fault = recorder.add(frame, names.list); !fault.empty())
      state.fault = std::move(fault);
    // What came after the frame was shown is there for the next.
    if (frame.arrival == last_arrival) performer.take(frame, names.list.size());
  }

  Rig target;
  StreamOptions options;
  StreamState state;
  vmc::Recorder recorder{options.recording, options.timecode};
  vmc::ShapeNames names;
  vmc::Packet packet;
  vmc::FrameGatherer gatherer{{[this](const StreamedFrame& frame) { show(frame); },
                               [this](const StreamedFrame& frame) { record(frame); }}};
  vmc::Performer performer;
  std::unique_ptr<LiveBody> body;
  std::optional<LiveFace> face;
  std::size_t curve_count = 0;
  std::optional<VmcSender> sender;
  std::optional<double> last_clock;
  double last_arrival = 0.0;
};

VmcStream::VmcStream(const Rig& target, StreamOptions options)
    : memory_(std::make_unique<VmcStreamMemory>(target, std::move(options))) {}

VmcStream::~VmcStream() = default;

void VmcStream::receive(std::string_view packet, double seconds) {
  vmc::decode(packet, memory_->names, memory_->packet);
  memory_->packet.content.arrival = seconds;
  if (!memory_->packet.is_sound) ++memory_->state.bad_packets;
  if (!memory_->gatherer.add(memory_->packet)) ++memory_->state.late_packets;
}

void VmcStream::wait(double seconds) { memory_->gatherer.wait(seconds); }

const StreamState& VmcStream::state() const { return memory_->state; }

}  // namespace understudy
