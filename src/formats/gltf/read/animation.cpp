
#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <set>

#include "base/fail.h"
#include "base/limits.h"
#include "formats/gltf/read/parts.h"
#include "formats/gltf/vrm_face.h"
#include "formats/io/files.h"
#include "math/math.h"
#include "retarget/face/hinges.h"

namespace understudy::gltf {
namespace {

struct Channel {
  Target target;
  Value sampler;
};

/// The keys of one sampler, each of `width` numbers.
struct Keys {
  std::span<const float> times;
  std::vector<float> values;  ///< A cubic key is its in-tangent, its value and its out-tangent.
  std::size_t width = 1;
  bool step = false;
  bool cubic = false;

  [[nodiscard]] const float* value(std::size_t key) const {
    return &values[(cubic ? (3 * key) + 1 : key) * width];
  }
};

glm::quat to_rotation(const float* xyzw) {
  return glm::normalize(glm::quat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

/// Writes the value at `time`, which lies between `key` and the next.
void interpolate(const Keys& keys, std::size_t key, double time, bool rotation, float* out) {
  const double span = static_cast<double>(keys.times[key + 1]) - keys.times[key];
  const double t = (time - keys.times[key]) / span;
  const float* const from = keys.value(key);
  const float* const to = keys.value(key + 1);
  if (rotation && !keys.cubic) {
    const glm::quat turn = glm::slerp(to_rotation(from), to_rotation(to), static_cast<float>(t));
    std::ranges::copy(std::array{turn.x, turn.y, turn.z, turn.w}, out);
    return;
  }
  for (std::size_t part = 0; part < keys.width; ++part) {
    double value = std::lerp(from[part], to[part], keys.cubic ? t * t * (3.0 - (2.0 * t)) : t);
    if (keys.cubic) {
      const double leaving = (from + keys.width)[part];
      const double arriving = (to - keys.width)[part];
      value += span * t * (1.0 - t) * (((1.0 - t) * leaving) - (t * arriving));
    }
    out[part] = static_cast<float>(value);
  }
}

/// `keys.width` numbers for each frame.
std::vector<float> sample(const Keys& keys, const Timing& timing, bool rotation) {
  std::vector<float> samples(keys.width * timing.frame_count);
  const std::size_t last = keys.times.size() - 1;
  std::size_t key = 0;
  for (int frame = 0; frame < timing.frame_count; ++frame) {
    const double time = timing.start + timing.rate.seconds_at(frame);
    // The length is rounded to whole frames; ending on the last key keeps a loop closed.
    if (frame > 0 && frame == timing.frame_count - 1) key = last;
    while (key < last && keys.times[key + 1] <= time + timing.slack) ++key;
    float* const out = &samples[frame * keys.width];
    if (key == last || keys.step || time <= keys.times[key] + timing.slack) {
      std::copy_n(keys.value(key), keys.width, out);
    } else {
      interpolate(keys, key, time, rotation, out);
    }
  }
  return samples;
}

/// What the other channels drive is added to `unread`.
std::vector<Channel> keyed_channels(const Value& animation, const Value& root,
                                    std::set<std::string>& unread) {
  std::vector<Channel> channels;
  for (const Value& channel : animation["channels"].items()) {
    const std::optional<Target> target = target_of(channel, root["nodes"].size());
    if (!target) {
      const Value stated = channel["target"];
      const Value pointer = stated["extensions"]["KHR_animation_pointer"]["pointer"];
      constexpr std::size_t kLongest = 100;
      const std::string_view driven = pointer.text(stated["path"].text()).substr(0, kLongest);
      unread.insert(
          fmt::format("'{}'{}", printable(driven), pointer || stated["node"] ? "" : " of no node"));
      continue;
    }
    const Value sampler = animation["samplers"][channel["sampler"].whole()];
    if (sampler["input"].follow("accessors")["count"].whole() > 0) {
      channels.push_back({*target, sampler});
    }
  }
  return channels;
}

std::string_view provenance_of(const Value& animation) {
  const Value extras = animation["extras"];
  return extras.is_object() && extras[kProvenanceKey].is_text() ? extras[kProvenanceKey].text()
                                                                : "";
}

class ClipReader {
 public:
  ClipReader(const Value& root, const NodeTree& tree, Accessors& accessors)
      : root_(root), tree_(tree), accessors_(accessors) {}

  /// The distinct times of all the channels' keys, in order.
  std::vector<float> key_times(std::span<const Channel> channels) {
    std::map<std::size_t, std::span<const float>> inputs;
    for (const Channel& channel : channels) {
      inputs.emplace(channel.sampler["input"].whole(), times_of(channel));
    }
    std::vector<float> all;
    for (const auto& [index, times] : inputs) {
      limits::kSamples.check(key_count_ += times.size());
      all.insert(all.end(), times.begin(), times.end());
    }
    std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end()), all.end());
    all.shrink_to_fit();
    return all;
  }

  Clip read(std::span<const Channel> channels, const Timing& timing, int node_count) {
    // An empty track costs as much memory as some samples do.
    spend(static_cast<double>(node_count) * sizeof(Track) / sizeof(glm::quat));
    Clip clip{.rate = timing.rate, .frame_count = timing.frame_count, .timecode = timing.start};
    clip.tracks.resize(node_count);
    std::map<std::string, std::size_t> curves;
    int lead = 0;  // Of stepped rotations over others. Exporters step those that never change.
    for (const Channel& channel : channels) {
      const int node = tree_.nodes[channel.target.node].in_skeleton;
      if (channel.target.path == "weights") {
        read_curves(channel, timing, curves, clip);
      } else if (const auto named = face_nodes_.find(channel.target.node);
                 named != face_nodes_.end()) {
        read_face_node(channel, timing, named->second, clip);
      } else if (node != kNoNode) {
        read_track(channel, timing, clip.tracks[node]);
        const std::vector<glm::quat>& rotations = clip.tracks[node].rotations;
        if (channel.target.path != "rotation" ||
            std::ranges::count(rotations, rotations[0]) == clip.frame_count)
          continue;
        lead += channel.sampler["interpolation"].text() == "STEP" ? 1 : -1;
      }
    }
    clip.stepped = lead > 0;
    return clip;
  }

  /// Refuses clips that are too large before any of them is sampled.
  void reserve(std::span<const Channel> channels, const Timing& timing) {
    // A node's translation, rotation and scale are one sample together.
    std::set<std::size_t> nodes;
    std::size_t curves = 0;
    for (const Channel& channel : channels) {
      if (channel.target.path == "weights") {
        curves += names_of(channel).size();
      } else {
        nodes.insert(channel.target.node);
      }
    }
    // Channels may repeat, and each is sampled.
    const std::size_t samples_a_frame = curves + std::max(nodes.size(), channels.size() / 3);
    spend(static_cast<double>(samples_a_frame) * timing.frame_count);
  }

  [[nodiscard]] bool met_zero_rotation() const { return met_zero_rotation_; }

 private:
  void spend(double samples) { limits::kSamples.check(sample_count_ += samples); }

  [[nodiscard]] std::vector<std::string> names_of(const Channel& channel) const {
    return morph_names(root_["nodes"][channel.target.node]["mesh"]);
  }

  std::span<const float> times_of(const Channel& channel) {
    const Value input = channel.sampler["input"];
    const auto [entry, is_new] = times_.try_emplace(input.whole());
    if (is_new) {
      entry->second = accessors_.floats(input, 1);
      if (!std::ranges::is_sorted(entry->second)) input.refuse("has key times that run backwards");
    }
    return entry->second;
  }

  std::vector<float> sample_channel(const Channel& channel, std::size_t width,
                                    const Timing& timing) {
    accessors_.refuse_required_extensions(channel.sampler);
    const Value interpolation = channel.sampler["interpolation"];
    const Value output = channel.sampler["output"];
    const std::string_view kind = interpolation.text("LINEAR");
    const Keys keys{
        .times = times_of(channel),
        .values = accessors_.floats(output, channel.target.path == "weights" ? 1 : width),
        .width = width,
        .step = kind == "STEP",
        .cubic = kind == "CUBICSPLINE"};
    if (!keys.step && !keys.cubic && kind != "LINEAR") {
      interpolation.refuse("should be LINEAR, STEP or CUBICSPLINE");
    }
    if (keys.values.size() != keys.times.size() * width * (keys.cubic ? 3 : 1)) {
      output.refuse("does not have one value for each key time");
    }
    const bool rotation = channel.target.path == "rotation";
    for (std::size_t key = 0; rotation && key < keys.times.size(); ++key) {
      if (glm::make_vec4(keys.value(key)) == glm::vec4(0.0F)) met_zero_rotation_ = true;
    }
    return sample(keys, timing, rotation);
  }

  void read_track(const Channel& channel, const Timing& timing, Track& track) {
    const bool rotation = channel.target.path == "rotation";
    const std::vector<float> samples = sample_channel(channel, rotation ? 4 : 3, timing);
    if (rotation) {
      track.rotations.resize(timing.frame_count);
      for (std::size_t frame = 0; frame < track.rotations.size(); ++frame) {
        track.rotations[frame] = to_rotation(&samples[4 * frame]);
      }
      make_continuous(track.rotations);
      return;
    }
    auto& vectors = channel.target.path == "scale" ? track.scales : track.translations;
    vectors.resize(timing.frame_count);
    for (std::size_t frame = 0; frame < vectors.size(); ++frame) {
      vectors[frame] = glm::make_vec3(&samples[3 * frame]);
    }
  }

  void read_face_node(const Channel& channel, const Timing& timing, const std::string& name,
                      Clip& clip) {
    if (channel.target.path != (name == kLookAt ? "rotation" : "translation")) return;
    Track track;
    read_track(channel, timing, track);
    std::vector<Curve> curves = name == kLookAt ? std::vector<Curve>{{"lookAtYaw"}, {"lookAtPitch"}}
                                                : std::vector<Curve>{{name}};
    for (const glm::vec3& place : track.translations)
      curves[0].values.push_back(std::clamp(place.x, 0.0F, 1.0F));
    for (const glm::quat& rotation : track.rotations) {
      curves[0].values.push_back(gaze_of(rotation).x);
      curves[1].values.push_back(gaze_of(rotation).y);
    }
    std::ranges::move(curves, std::back_inserter(clip.curves));
  }

  /// Where several meshes have a shape of one name, the first curve that is not all zero stands.
  void read_curves(const Channel& channel, const Timing& timing,
                   std::map<std::string, std::size_t>& known, Clip& clip) {
    const std::vector<std::string> names = names_of(channel);
    if (names.empty()) return;
    const std::vector<float> samples = sample_channel(channel, names.size(), timing);
    for (std::size_t shape = 0; shape < names.size(); ++shape) {
      const auto [entry, is_new] = known.try_emplace(names[shape], clip.curves.size());
      if (is_new) clip.curves.push_back({names[shape], std::vector<float>(timing.frame_count)});
      std::vector<float>& values = clip.curves[entry->second].values;
      if (std::ranges::count(values, 0.0F) < timing.frame_count) continue;
      for (std::size_t frame = 0; frame < values.size(); ++frame) {
        values[frame] = samples[(frame * names.size()) + shape];
      }
    }
  }

  Value root_;
  const NodeTree& tree_;
  Accessors& accessors_;
  std::map<std::size_t, std::string> face_nodes_ = find_face_nodes(root_);
  std::map<std::size_t, std::vector<float>> times_;  ///< By accessor.
  std::size_t key_count_ = 0;
  double sample_count_ = 0.0;
  bool met_zero_rotation_ = false;
};

}  // namespace

void read_animations(const Value& root, const NodeTree& tree, Accessors& accessors, bool with_clips,
                     Asset& asset) {
  ClipReader reader(root, tree, accessors);
  std::vector<std::string> names;
  std::vector<std::string_view> provenances;
  std::vector<std::vector<Channel>> channels;
  std::vector<std::vector<float>> key_times;
  std::set<std::string> unread;
  const Value animations = root["animations"];
  for (const Value& animation : animations.items()) {
    std::string name(animation["name"].text());
    if (name.empty()) {
      name = to_utf8(path_to_utf8(asset.file.path.stem()));
      if (animations.size() > 1) name += fmt::format("_{}", asset.takes.size() + 1);
    }
    std::vector<Channel> keyed = keyed_channels(animation, root, unread);
    asset.takes.push_back({name, !keyed.empty()});
    if (keyed.empty() || !with_clips) continue;
    names.push_back(std::move(name));
    provenances.push_back(provenance_of(animation));
    key_times.push_back(reader.key_times(keyed));
    channels.push_back(std::move(keyed));
  }
  if (with_clips && !unread.empty()) {
    asset.warnings.push_back(
        "only the translation, rotation, scale and weights of nodes are read, and not the channels "
        "for " +
        list_some({unread.begin(), unread.end()}, 3));
  }
  const std::vector<Timing> timings = infer_timings(key_times);
  for (std::size_t clip = 0; clip < names.size(); ++clip) {
    reader.reserve(channels[clip], timings[clip]);
  }
  for (std::size_t clip = 0; clip < names.size(); ++clip) {
    asset.clips.push_back(reader.read(channels[clip], timings[clip], asset.skeleton.size()));
    asset.clips.back().name = names[clip];
    asset.clips.back().provenance = provenances[clip];
  }
  if (reader.met_zero_rotation()) {
    asset.warnings.emplace_back("some rotation keys are all zero, and are taken as no rotation");
  }
}

}  // namespace understudy::gltf
