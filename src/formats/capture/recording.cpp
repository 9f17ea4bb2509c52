#include "formats/capture/recording.h"

#include <numeric>

#include "base/fail.h"
#include "base/limits.h"
#include "base/slots.h"
#include "base/text.h"
#include "formats/capture/capture.h"
#include "formats/capture/samples.h"
#include "formats/io/byte_reader.h"
#include "math/math.h"

namespace understudy::capture {
namespace {

constexpr std::string_view kRecordingMark{"Understudy take\0", 16};
constexpr std::uint32_t kRecordingVersion = 1;
constexpr std::uint8_t kWithPosition = 0x80;

template <typename Value>
void put(std::string& bytes, const Value& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

/// Calls `take(frame)` for each whole frame, and returns how many bytes are left after the last.
template <typename Take>
std::size_t each_frame(ByteReader file, std::vector<std::string>& shapes, const Take& take) {
  std::array<glm::vec3, kStreamedBones> positions{};
  StreamedFrame frame;
  shapes.clear();
  const auto check = [](bool is_sound) {
    if (!is_sound) fail(ErrorKind::Malformed, "the recording is damaged; copy it again");
  };
  while (file.remaining() >= sizeof(std::uint32_t)) {
    const auto size = file.read<std::uint32_t>();
    // A machine that loses power may leave zeros.
    if (size == 0 || size > file.remaining()) return file.remaining() + sizeof(size);
    ByteReader record(file.take(size), "a frame");
    frame.arrival = record.read<double>();
    const auto clock = record.read<double>();
    frame.clock = std::isfinite(clock) ? std::optional(clock) : std::nullopt;
    for (int left = record.read<std::uint16_t>(); left > 0; --left)
      shapes.push_back(to_utf8(record.take(record.read<std::uint8_t>())));
    check(std::isfinite(frame.arrival) && shapes.size() <= kMostStreamedShapes);
    frame.bones.resize(record.read<std::uint8_t>());
    for (BoneSample& sample : frame.bones) {
      const auto tag = record.read<std::uint8_t>();
      sample.bone = tag & ~kWithPosition;
      check(sample.bone < kStreamedBones);
      const auto [x, y, z, w] = record.read<std::array<float, 4>>();
      sample.rotation = {w, x, y, z};
      if ((tag & kWithPosition) != 0) positions[sample.bone] = record.read<glm::vec3>();
      sample.position = positions[sample.bone];
    }
    frame.weights.resize(record.read<std::uint16_t>());
    for (WeightSample& sample : frame.weights) {
      sample = {record.read<std::uint16_t>(), record.read<float>()};
      check(sample.shape < std::ssize(shapes));
    }
    take(frame);
  }
  return file.remaining();
}

/// When each frame was performed, on our clock. The sender's own is free of the network's jitter.
std::vector<double> performed_times(std::vector<double> times,
                                    std::span<const std::optional<double>> clocks) {
  constexpr double kRestart = 1.0;  // Seconds by which a clock must jump to be another.
  const auto stated = std::ssize(clocks) - std::ranges::count(clocks, std::optional<double>());
  if (2 * stated <= std::ssize(clocks)) {
    // Frames that were held up came in a burst, but were not performed in one.
    const double step = 0.9 * usual_step(times);
    for (std::size_t at = times.size() - 1; at-- > 0;)
      times[at] = std::min(times[at], times[at + 1] - step);
    return times;
  }
  const std::vector<double> arrivals = times;
  std::optional<std::size_t> last;
  for (std::size_t at = 0; at < times.size(); ++at) {
    if (!clocks[at]) continue;
    if (last) {
      const double waited = arrivals[at] - arrivals[*last];
      const double passed = clocks[at].value_or(0.0) - clocks[*last].value_or(0.0);
      const bool runs_on = passed != 0.0 && passed > -kRestart && passed < waited + kRestart;
      times[at] = times[*last] + (runs_on ? passed : waited);
      for (std::size_t between = *last + 1; between < at; ++between) {
        times[between] =
            std::lerp(times[*last], times[at],
                      static_cast<double>(between - *last) / static_cast<double>(at - *last));
      }
    }
    last = at;
  }
  const std::size_t end = last.value_or(0);
  for (std::size_t at = end + 1; at < times.size(); ++at) times[at] += times[end] - arrivals[end];
  return times;
}

/// Late packets were recorded late.
template <typename Value>
Samples<Value> in_order(Samples<Value> samples) {
  if (std::ranges::adjacent_find(samples.times, std::greater_equal<>()) == samples.times.end())
    return samples;
  std::vector<std::size_t> order(samples.times.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t at) { return samples.times[at]; });
  Samples<Value> sorted;
  for (const std::size_t at : order) sorted.add(samples.times[at], samples.values[at]);
  return sorted;
}

struct Channels {
  void add(double time, const StreamedFrame& frame) {
    const auto append = [time](auto& samples, const auto& value) {
      samples.times.push_back(time);
      samples.values.push_back(value);
    };
    for (const auto& [bone, position, rotation] : frame.bones) {
      append(rotations[bone], rotation);
      if (bone == kRootBone || bone == 0) {
        append(positions[bone == 0 ? 0 : 1], position);
      } else {
        offsets[bone] = position;
      }
    }
    for (const auto& [shape, value] : frame.weights) append(weights[shape], value);
  }

  std::array<Samples<glm::quat>, kStreamedBones> rotations;
  std::array<Samples<glm::vec3>, 2> positions;  ///< Of the hips and the root.
  std::array<glm::vec3, kAllSlotCount> offsets{};
  std::vector<Samples<float>> weights;
};

Clip sampled(Channels& channels, const Asset& body, std::span<const std::string> shapes, Clip clip,
             double start) {
  const auto rotations_of = [&](int bone) {
    Samples<glm::quat> samples = in_order(std::move(channels.rotations[bone]));
    if (samples.times.empty()) return std::vector<glm::quat>();
    make_continuous(samples.values);
    std::vector<glm::quat> rotations = samples.on_frames(start, clip.rate, clip.frame_count);
    for (glm::quat& rotation : rotations) rotation = glm::normalize(rotation);
    return rotations;
  };
  const auto positions_of = [&](Samples<glm::vec3>& samples) {
    if (samples.times.empty()) return std::vector<glm::vec3>(clip.frame_count, glm::vec3(0.0F));
    return in_order(std::move(samples)).on_frames(start, clip.rate, clip.frame_count);
  };
  clip.tracks.resize(body.skeleton.nodes.size());
  for (const auto& [slot, node] : body.stated_slots)
    clip.tracks[node].rotations = rotations_of(index_of(slot));
  std::vector<glm::quat> turns = rotations_of(kRootBone);
  if (Track& hips = clip.tracks[0]; !hips.rotations.empty() || !turns.empty()) {
    const std::vector<glm::vec3> root = positions_of(channels.positions[1]);
    hips.translations = positions_of(channels.positions[0]);
    hips.rotations.resize(clip.frame_count, kIdentity);
    turns.resize(clip.frame_count, kIdentity);
    for (int frame = 0; frame < clip.frame_count; ++frame) {
      const Transform local = streamed_hips({0, root[frame], turns[frame]},
                                            {0, hips.translations[frame], hips.rotations[frame]},
                                            body.skeleton.nodes[0].rest.translation.y);
      hips.translations[frame] = local.translation;
      hips.rotations[frame] = local.rotation;
    }
  }
  for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
    const Samples<float> samples = in_order(std::move(channels.weights[shape]));
    if (std::ranges::count(samples.values, 0.0F) == std::ssize(samples.values)) continue;
    clip.curves.push_back(
        {shapes[shape], weights_on_frames(samples, start, clip.rate, clip.frame_count)});
  }
  return clip;
}

}  // namespace

Transform streamed_hips(const BoneSample& root, const BoneSample& hips, float standing) {
  // Some senders put the height of the hips on the root.
  const bool has_height = hips.position != glm::vec3(0.0F) || root.position.y > 0.1F * standing;
  return compose({root.position, root.rotation},
                 {has_height ? hips.position : standing * kUp, hips.rotation});
}

std::string RecordingWriter::header(double timecode) {
  std::string bytes(kRecordingMark);
  put(bytes, kRecordingVersion);
  put(bytes, timecode);
  return bytes;
}

void RecordingWriter::append(const StreamedFrame& frame, std::span<const std::string> shapes,
                             std::string& bytes) {
  const std::size_t start = bytes.size();
  put(bytes, std::uint32_t{0});
  put(bytes, frame.arrival);
  put(bytes, frame.clock.value_or(NAN));
  put(bytes, static_cast<std::uint16_t>(shapes.size() - named_));
  for (const std::string& name : shapes.subspan(std::exchange(named_, shapes.size()))) {
    const auto size = static_cast<std::uint8_t>(std::min<std::size_t>(name.size(), UINT8_MAX));
    put(bytes, size);
    bytes.append(name, 0, size);
  }
  put(bytes, static_cast<std::uint8_t>(frame.bones.size()));
  for (const auto& [bone, position, rotation] : frame.bones) {
    const bool has_moved = std::exchange(positions_[bone], position) != position;
    put(bytes, static_cast<std::uint8_t>(bone | (has_moved ? kWithPosition : 0)));
    put(bytes, std::array{rotation.x, rotation.y, rotation.z, rotation.w});
    if (has_moved) put(bytes, position);
  }
  put(bytes, static_cast<std::uint16_t>(frame.weights.size()));
  for (const auto& [shape, value] : frame.weights) {
    put(bytes, static_cast<std::uint16_t>(shape));
    put(bytes, value);
  }
  const auto size = static_cast<std::uint32_t>(bytes.size() - start - sizeof(std::uint32_t));
  std::memcpy(&bytes[start], &size, sizeof(size));
}

bool recognises_recording(std::string_view bytes) { return bytes.starts_with(kRecordingMark); }

// NOLINTNEXTLINE(performance-unnecessary-value-param): all readers have one signature.
Asset read_recording(std::string bytes, const std::filesystem::path& path,
                     const ReadOptions& options) {
  ByteReader file(bytes);
  file.take(kRecordingMark.size());
  if (const auto version = file.read<std::uint32_t>(); version != kRecordingVersion) {
    fail(ErrorKind::Unsupported, "this recording is of version {}; update Understudy to read it",
         version);
  }
  const auto timecode = file.read<double>();
  std::vector<std::string> shapes;
  std::vector<double> times;
  std::vector<std::optional<double>> clocks;
  const std::size_t left = each_frame(file, shapes, [&](const StreamedFrame& frame) {
    limits::kFrames.check(times.size());
    times.push_back(frame.arrival);
    clocks.push_back(frame.clock);
  });
  if (times.empty())
    fail(ErrorKind::Unusable, "nothing was recorded: no frame came from the sender");
  times = performed_times(std::move(times), clocks);
  Channels channels{.weights = std::vector<Samples<float>>(shapes.size())};
  std::size_t index = 0;
  each_frame(file, shapes,
             [&](const StreamedFrame& frame) { channels.add(times[index++], frame); });

  SlotSet present;
  for (int bone = 0; bone < kAllSlotCount; ++bone)
    present[bone] = !channels.rotations[bone].times.empty();
  Asset asset = humanoid_asset(present, channels.offsets);
  asset.file = {.path = path, .format = Format::Recording, .version = "Understudy take 1"};
  asset.takes = {{to_utf8(path_to_utf8(path.stem())), true}};
  if (left > 0)
    asset.warnings.emplace_back("the recording was cut off in a frame, which is left out");
  if (!options.clips) return asset;

  // With two senders, the frames of both lie between one another.
  const auto& busiest = *std::ranges::max_element(channels.rotations, {},
                                                  [](const auto& one) { return one.times.size(); });
  const FrameRate rate =
      rate_of_step(usual_step(busiest.times.size() > 1 ? in_order(busiest).times : times));
  const auto [first, last] = std::ranges::minmax(times);
  const double frames = std::round((last - first) * rate.per_second()) + 1.0;
  limits::kFrames.check(frames);
  limits::kSamples.check(frames * static_cast<double>(asset.skeleton.nodes.size() + shapes.size()));
  Clip clip{asset.takes[0].name, rate, static_cast<int>(frames)};
  if (std::isfinite(timecode)) clip.timecode = timecode + first;
  asset.clips.push_back(sampled(channels, asset, shapes, std::move(clip), first));
  return asset;
}

}  // namespace understudy::capture
