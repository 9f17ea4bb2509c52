#include "stream/vmc.h"

#include <osc/OscOutboundPacketStream.h>
#include <osc/OscReceivedElements.h>

#include <algorithm>
#include <cmath>

#include "base/slots.h"
#include "base/text.h"

namespace understudy::vmc {
namespace {

constexpr const char* kBoneAddress = "/VMC/Ext/Bone/Pos";
constexpr const char* kRootAddress = "/VMC/Ext/Root/Pos";
constexpr const char* kShapeAddress = "/VMC/Ext/Blend/Val";
constexpr const char* kApplyAddress = "/VMC/Ext/Blend/Apply";
constexpr const char* kClockAddress = "/VMC/Ext/T";
constexpr const char* kReadyAddress = "/VMC/Ext/OK";
constexpr std::size_t kLongestName = 128;  // Bytes.

/// Unity's HumanBodyBones, which count the thumb from its proximal bone.
std::string unity_name(Slot slot) {
  std::string name(slot_name(slot));
  name[0] = static_cast<char>(name[0] - 'a' + 'A');
  if (name.ends_with("ThumbProximal")) name.replace(name.rfind('P'), name.size(), "Intermediate");
  if (name.ends_with("ThumbMetacarpal")) name.replace(name.rfind('M'), name.size(), "Proximal");
  return name;
}

struct BoneNames {
  BoneNames() {
    for (int bone = 0; bone < kAllSlotCount; ++bone) {
      list.push_back(unity_name(slot_at(bone)));
      index.emplace(lower_case(list.back()), bone);
    }
    list.emplace_back("root");
  }

  std::vector<std::string> list;
  std::unordered_map<std::string, int> index;
};

const BoneNames& bone_names() {
  static const BoneNames kNames;
  return kNames;
}

/// Between Unity's space and ours, either way.
capture::BoneSample other_handed(const capture::BoneSample& sample) {
  const auto& [bone, p, q] = sample;
  return {bone, {-p.x, p.y, p.z}, {q.w, q.x, -q.y, -q.z}};
}

class Decoder {
 public:
  Decoder(ShapeNames& names, Packet& packet) : names_(names), packet_(packet) {}

  template <typename Element>
  void read(const Element& element, int depth) {
    constexpr int kDeepestBundle = 8;
    try {
      if (!element.IsBundle()) return read_message(osc::ReceivedMessage(element));
      if (depth == kDeepestBundle) throw osc::MalformedBundleException();
      const osc::ReceivedBundle bundle(element);
      for (auto part = bundle.ElementsBegin(); part != bundle.ElementsEnd(); ++part)
        read(*part, depth + 1);
    } catch (const osc::Exception&) {
      packet_.is_sound = false;
    }
  }

 private:
  /// Senders in languages with one kind of number send a whole one as an integer.
  double next_number(double most) {
    if (next_ == end_) throw osc::MissingArgumentException();
    const osc::ReceivedMessageArgument argument = *next_++;
    double value = argument.IsInt32() ? argument.AsInt32() : 0.0;
    if (!argument.IsInt32()) value = argument.IsDouble() ? argument.AsDouble() : argument.AsFloat();
    if (!(std::abs(value) <= most)) throw osc::WrongArgumentTypeException();
    return value;
  }

  std::string next_name() {
    if (next_ == end_) throw osc::MissingArgumentException();
    return std::string(std::string_view((next_++)->AsString()).substr(0, kLongestName));
  }

  void read_message(const osc::ReceivedMessage& message) {
    constexpr double kLatest = 1e12;  // Seconds.
    const std::string_view address = message.AddressPattern();
    next_ = message.ArgumentsBegin();
    end_ = message.ArgumentsEnd();
    if (address == kBoneAddress) {
      const auto known = bone_names().index.find(lower_case(next_name()));
      if (known != bone_names().index.end()) read_bone(known->second);
    } else if (address == kRootAddress) {
      next_name();
      read_bone(capture::kRootBone);
    } else if (address == kShapeAddress) {
      read_shape();
    } else if (address == kClockAddress) {
      packet_.content.clock = next_number(kLatest);
      packet_.last_message = kClockMessage;
    } else if (address == kApplyAddress) {
      packet_.last_message = kApplyMessage;
    }
  }

  void read_bone(int bone) {
    constexpr double kFurthest = 10'000.0;  // Metres.
    std::array<float, 7> v{};
    for (float& number : v) number = static_cast<float>(next_number(kFurthest));
    const glm::quat rotation(v[6], v[3], v[4], v[5]);
    if (glm::length(rotation) < 0.1F) throw osc::WrongArgumentTypeException();
    std::erase_if(packet_.content.bones, [&](const auto& sample) { return sample.bone == bone; });
    packet_.content.bones.push_back(
        other_handed({bone, {v[0], v[1], v[2]}, glm::normalize(rotation)}));
    packet_.last_message = bone;
  }

  void read_shape() {
    constexpr double kMostWeight = 100.0;
    std::string name = next_name();
    const auto value = static_cast<float>(next_number(kMostWeight));
    auto known = names_.index.find(name);
    if (known == names_.index.end()) {
      if (name.empty() || names_.list.size() == capture::kMostStreamedShapes) return;
      names_.list.push_back(to_utf8(name));
      known = names_.index.emplace(std::move(name), names_.index.size()).first;
    }
    const int shape = known->second;
    std::erase_if(packet_.content.weights,
                  [&](const auto& sample) { return sample.shape == shape; });
    packet_.content.weights.push_back({shape, value});
    packet_.last_message = kFirstShapeMessage + shape;
  }

  ShapeNames& names_;
  Packet& packet_;
  osc::ReceivedMessageArgumentIterator next_{nullptr, nullptr};
  osc::ReceivedMessageArgumentIterator end_{nullptr, nullptr};
};

}  // namespace

void decode(std::string_view bytes, ShapeNames& names, Packet& packet) {
  packet.content.clock.reset();
  packet.content.bones.clear();
  packet.content.weights.clear();
  packet.last_message = kNoMessage;
  packet.is_sound = true;
  try {
    Decoder(names, packet).read(osc::ReceivedPacket(bytes.data(), bytes.size()), 0);
  } catch (const osc::Exception&) {
    packet.is_sound = false;
  }
}

void encode(const StreamedFrame& frame, std::span<const std::string> shapes,
            const PacketSink& sink) {
  constexpr std::size_t kMostBytes = 1440;
  constexpr std::size_t kLongestMessage = 56 + kLongestName;
  alignas(8) std::array<char, kMostBytes> buffer{};
  osc::OutboundPacketStream stream(buffer.data(), buffer.size());
  const auto flush = [&] {
    stream << osc::EndBundle;
    sink({stream.Data(), stream.Size()});
    stream.Clear();
  };
  const auto add = [&](const char* address, const auto&... arguments) {
    if (stream.Size() + kLongestMessage > kMostBytes) flush();
    if (!stream.IsBundleInProgress()) stream << osc::BeginBundleImmediate;
    ((stream << osc::BeginMessage(address)) << ... << arguments) << osc::EndMessage;
  };
  add(kReadyAddress, osc::int32{1});
  if (frame.clock) add(kClockAddress, static_cast<float>(*frame.clock));
  for (const capture::BoneSample& sample : frame.bones) {
    const auto [bone, p, q] = other_handed(sample);
    add(bone == capture::kRootBone ? kRootAddress : kBoneAddress, bone_names().list[bone].c_str(),
        p.x, p.y, p.z, q.x, q.y, q.z, q.w);
  }
  for (const auto& [shape, value] : frame.weights)
    add(kShapeAddress, shapes[shape].substr(0, kLongestName).c_str(), value);
  if (!frame.weights.empty()) add(kApplyAddress);
  flush();
}

}  // namespace understudy::vmc
