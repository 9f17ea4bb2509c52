#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <utility>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/gltf/nodes.h"
#include "formats/gltf/write/draft.h"
#include "math/math.h"

namespace understudy::gltf {
namespace {

struct KeyedChannel {
  std::size_t node = 0;
  std::string_view path;
  std::size_t width = 1;
  std::vector<float> values;  ///< `width` for each frame, or for one frame if they never change.
  std::span<const int> keys;  ///< See Track::keys.
};

using ChannelVisitor = std::function<void(KeyedChannel)>;

struct KeyedParts {
  bool translation = false;
  bool rotation = false;
  bool scale = false;

  [[nodiscard]] bool any() const { return translation || rotation || scale; }
};

/// A mesh node with a shape that some clip drives.
struct MorphedNode {
  std::size_t node = 0;
  std::vector<std::string> names;
  std::vector<double> defaults;
};

/// Every clip keys the same parts, or an engine would leak the pose of one into the next.
std::vector<KeyedParts> find_keyed_parts(const Skeleton& skeleton, const ClipsToWrite& clips) {
  std::vector<KeyedParts> keyed(skeleton.nodes.size());
  for (const Clip* clip : clips.all()) {
    for (std::size_t node = 0; node < keyed.size(); ++node) {
      keyed[node].translation |= !clip->tracks[node].translations.empty();
      keyed[node].rotation |= !clip->tracks[node].rotations.empty();
      keyed[node].scale |= !clip->tracks[node].scales.empty();
    }
  }
  return keyed;
}

std::vector<MorphedNode> find_morphed_nodes(const Value& root, const ClipsToWrite& clips,
                                            WriteReport& report) {
  std::map<std::string, bool> matched;
  for (const Clip* clip : clips.all()) {
    for (const Curve& curve : clips.curves(*clip)) matched[curve.name] = false;
  }
  std::vector<MorphedNode> morphed;
  for (std::size_t index = 0; !matched.empty() && index < root["nodes"].size(); ++index) {
    const Value node = root["nodes"][index];
    MorphedNode entry{.node = index, .names = morph_names(node["mesh"])};
    bool driven = false;
    for (const std::string& name : entry.names) {
      if (matched.contains(name)) driven = matched[name] = true;
    }
    if (!driven) continue;
    const Value weights =
        node["weights"] ? node["weights"] : node["mesh"].follow("meshes")["weights"];
    for (const Value& weight : weights.items()) entry.defaults.push_back(weight.number());
    entry.defaults.resize(entry.names.size());
    morphed.push_back(std::move(entry));
  }
  std::erase_if(matched, [](const auto& entry) { return entry.second; });
  if (!matched.empty()) {
    report.warnings.push_back(
        fmt::format("{} curves, such as '{}', match no blend shape and are left out",
                    matched.size(), printable(matched.begin()->first)));
  }
  return morphed;
}

std::vector<float> flatten(const std::vector<glm::vec3>& vectors, const glm::vec3& rest) {
  std::vector<float> values;
  values.reserve(3 * vectors.size());
  for (const glm::vec3& v : vectors.empty() ? std::span(&rest, 1) : std::span(vectors)) {
    values.insert(values.end(), {v.x, v.y, v.z});
  }
  return values;
}

std::vector<float> flatten(std::vector<glm::quat> rotations, const glm::quat& rest) {
  if (rotations.empty()) rotations.push_back(rest);
  for (glm::quat& q : rotations) q = glm::normalize(q);
  make_continuous(rotations);
  std::vector<float> values;
  values.reserve(4 * rotations.size());
  for (const glm::quat& q : rotations) values.insert(values.end(), {q.x, q.y, q.z, q.w});
  return values;
}

KeyedChannel weights_channel(const MorphedNode& mesh, const Clip& clip) {
  const std::size_t width = mesh.names.size();
  KeyedChannel channel{mesh.node, "weights", width, std::vector<float>(width * clip.frame_count)};
  for (std::size_t shape = 0; shape < width; ++shape) {
    const auto curve = std::ranges::find(clip.curves, mesh.names[shape], &Curve::name);
    for (int frame = 0; frame < clip.frame_count; ++frame) {
      channel.values[(frame * width) + shape] = curve == clip.curves.end()
                                                    ? static_cast<float>(mesh.defaults[shape])
                                                    : curve->values[frame];
    }
  }
  return channel;
}

bool is_constant(const KeyedChannel& channel) {
  const auto later = std::span(channel.values).subspan(channel.width);
  return std::equal(later.begin(), later.end(), channel.values.begin());
}

std::size_t add_times(Draft& draft, const Clip& clip, std::span<const int> frames) {
  std::vector<float> times;
  for (const int frame : frames) times.push_back(static_cast<float>(clip.rate.seconds_at(frame)));
  return draft.add_bounded_accessor(times, 1);
}

void keep_frames(KeyedChannel& channel, std::span<const int> frames) {
  std::vector<float> kept;
  for (const int frame : frames) {
    const std::size_t at = channel.values.size() > channel.width ? frame * channel.width : 0;
    const auto key = std::span(channel.values).subspan(at, channel.width);
    kept.insert(kept.end(), key.begin(), key.end());
  }
  channel.values = std::move(kept);
}

/// Makes each channel only when it is written, as all of them would be another copy of the clip.
struct AnimationWriter {
  Draft& draft;
  const Skeleton& skeleton;
  const ClipsToWrite& clips;
  std::span<const KeyedParts> keyed;
  std::span<const MorphedNode> morphed;

  void visit_node(const Clip& clip, std::size_t node, const ChannelVisitor& visit) const {
    const std::size_t target = draft.file_nodes[node];
    Track track = clips.track(clip, node);
    const Transform& rest = skeleton.nodes[node].rest;
    if (keyed[node].translation) {
      visit({target, "translation", 3, flatten(track.translations, rest.translation), track.keys});
    }
    if (keyed[node].rotation) {
      visit(
          {target, "rotation", 4, flatten(std::move(track.rotations), rest.rotation), track.keys});
    }
    if (keyed[node].scale)
      visit({target, "scale", 3, flatten(track.scales, rest.scale), track.keys});
  }

  /// Stops soon after `done` is set.
  void visit_channels(const Clip& clip, const ChannelVisitor& visit,
                      const bool& done = false) const {
    for (std::size_t node = 0; node < keyed.size() && !done; ++node) visit_node(clip, node, visit);
    for (std::size_t mesh = 0; mesh < morphed.size() && !done; ++mesh) {
      visit(weights_channel(morphed[mesh], clip));
    }
  }

  void add(const std::string& name, const Clip& clip) const {
    std::vector<int> every_frame(clip.frame_count);
    std::iota(every_frame.begin(), every_frame.end(), 0);
    const auto frames_of = [&](const KeyedChannel& channel) {
      if (clip.frame_count > 1 && is_constant(channel)) return std::vector{0, clip.frame_count - 1};
      return channel.keys.empty() ? every_frame
                                  : std::vector(channel.keys.begin(), channel.keys.end());
    };
    // A reader can tell the rate only from a channel that has every frame.
    bool shows_rate = false;
    const auto look = [&](const KeyedChannel& channel) {
      shows_rate |= frames_of(channel) == every_frame;
    };
    visit_channels(clip, look, shows_rate);

    std::map<std::vector<int>, std::size_t> inputs;
    Json targets = Json::array();
    Json samplers = Json::array();
    visit_channels(clip, [&](KeyedChannel channel) {
      const std::vector<int> frames =
          std::exchange(shows_rate, true) ? frames_of(channel) : every_frame;
      if (channel.values.size() != frames.size() * channel.width) keep_frames(channel, frames);
      const auto [input, is_new] = inputs.try_emplace(frames);
      if (is_new) input->second = add_times(draft, clip, frames);
      const std::size_t output = draft.add_accessor(bytes_of(channel.values), Component::Float,
                                                    channel.path == "weights" ? 1 : channel.width);
      targets.push_back({{"sampler", samplers.size()},
                         {"target", {{"node", channel.node}, {"path", channel.path}}}});
      samplers.push_back({{"input", input->second},
                          {"interpolation", clip.stepped ? "STEP" : "LINEAR"},
                          {"output", output}});
    });
    Json animation{
        {"name", name}, {"channels", std::move(targets)}, {"samplers", std::move(samplers)}};
    if (!clip.provenance.empty()) animation["extras"][kProvenanceKey] = clip.provenance;
    draft.append("animations", std::move(animation));
  }
};

/// A buffer that outgrows its room is held twice while it moves.
void make_room(Draft& draft, const ClipsToWrite& clips) {
  constexpr std::size_t kEndKeyBytes = 80;  // Of a node that stays still.
  std::size_t bytes = draft.binary.size();
  for (const Clip* clip : clips.all()) {
    bytes += sizeof(float) * (clip->frame_count + 4) * (1 + clips.curves(*clip).size());
    for (const Track& track : clip->tracks) {
      bytes += kEndKeyBytes + bytes_of(track.translations).size() +
               bytes_of(track.rotations).size() + bytes_of(track.scales).size();
    }
  }
  draft.binary.reserve(std::min<std::uint64_t>(bytes, limits::kFileBytes.most));
}

/// An animated node may not have a matrix.
void split_matrices(Draft& draft, const Skeleton& skeleton, std::span<const KeyedParts> keyed) {
  for (std::size_t node = 0; node < keyed.size(); ++node) {
    if (!keyed[node].any()) continue;
    Json& stated = draft.json["nodes"][draft.file_nodes[node]];
    if (stated.erase("matrix") > 0) set_transform(stated, skeleton.nodes[node].rest);
  }
}

}  // namespace

void add_clips(Draft& draft, const Skeleton& skeleton, const ClipsToWrite& clips,
               WriteReport& report) {
  if (clips.all().empty()) return;
  std::vector<KeyedParts> keyed = find_keyed_parts(skeleton, clips);
  const std::vector<MorphedNode> morphed = find_morphed_nodes(Value(draft.json), clips, report);
  // An animation needs a channel, even if nothing moves.
  if (morphed.empty() && std::ranges::none_of(keyed, &KeyedParts::any)) {
    keyed.back().rotation = true;
  }
  split_matrices(draft, skeleton, keyed);

  UniqueNames names;
  for (const Value& own : Value(draft.json)["animations"].items()) {
    names.take(std::string(own["name"].text()));
  }
  make_room(draft, clips);
  const AnimationWriter writer{draft, skeleton, clips, keyed, morphed};
  for (const Clip* clip : clips.all()) {
    writer.add(names.take(clip->name.empty() ? "Animation" : to_utf8(clip->name)), *clip);
  }
  auto& animations = draft.json["animations"].get_ref<Json::array_t&>();
  std::ranges::rotate(animations, animations.end() - std::ssize(clips.all()));
}

}  // namespace understudy::gltf
