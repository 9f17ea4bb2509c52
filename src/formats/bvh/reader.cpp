// Settles what BVH leaves unsaid: what position channels mean, and the unit.
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "base/text.h"
#include "formats/bvh/bvh.h"
#include "formats/bvh/parser.h"
#include "formats/io/encodings.h"
#include "math/math.h"

namespace understudy::bvh {
namespace {

/// A position channel's value, with `fallback` on the axes that have none.
glm::vec3 or_else(const glm::vec3& channels, const glm::vec3& fallback) {
  return glm::mix(channels, fallback, glm::isnan(channels));
}

glm::vec3 mean_of(std::span<const glm::vec3> values, const glm::vec3& fallback) {
  glm::dvec3 sum(0.0);
  for (const glm::vec3& value : values) sum += or_else(value, fallback);
  return sum / static_cast<double>(values.size());
}

/// The mean of translations that stay near it, as a bone's do and a traveller's do not.
std::optional<glm::vec3> steady_value(std::span<const glm::vec3> translations) {
  const glm::vec3 mean = mean_of(translations, glm::vec3(0.0F));
  double wander = 0.0;
  for (const glm::vec3& value : translations) wander += glm::distance(value, mean);
  const bool steady = wander <= 0.2 * glm::length(mean) * static_cast<double>(translations.size());
  return steady ? std::optional(mean) : std::nullopt;
}

/// The nodes whose translation is a place on the stage and not a bone: each root, and the lone
/// child of such a node at the origin (hips below a reference joint).
std::vector<bool> find_carriers(const Skeleton& skeleton) {
  std::vector<int> child_count(skeleton.nodes.size());
  for (const Node& node : skeleton.nodes) {
    if (node.parent != kNoNode && node.is_joint) ++child_count[node.parent];
  }
  std::vector<bool> carriers(skeleton.nodes.size());
  for (int node = 0; node < skeleton.size(); ++node) {
    const int parent = skeleton.nodes[node].parent;
    carriers[node] =
        parent == kNoNode || (carriers[parent] && child_count[parent] == 1 &&
                              skeleton.nodes[parent].rest.translation == glm::vec3(0.0F));
  }
  return carriers;
}

/// Whether most bones would shrink to nothing if their channels replaced their OFFSETs.
bool bones_are_additive(const ParsedFile& file, const std::vector<bool>& carriers) {
  int votes = 0;
  for (int node = 0; node < file.skeleton.size(); ++node) {
    const auto& channels = file.clip.tracks[node].translations;
    const glm::vec3 offset = file.skeleton.nodes[node].rest.translation;
    if (carriers[node] || channels.empty() || offset == glm::vec3(0.0F)) continue;
    votes += glm::length(mean_of(channels, offset)) < 0.25F * glm::length(offset) ? 1 : -1;
  }
  return votes > 0;
}

void apply_channels(std::vector<glm::vec3>& channels, const glm::vec3& offset, bool additive) {
  for (glm::vec3& value : channels) {
    value = additive ? offset + or_else(value, glm::vec3(0.0F)) : or_else(value, offset);
  }
}

/// The box around the joints of one ROOT, averaged over a spread of frames.
struct MeanBox {
  glm::vec3 low{0.0F};
  glm::vec3 high{0.0F};
};

/// For each node, that of its ROOT: each actor in a file stands by itself.
std::vector<MeanBox> mean_boxes(const ParsedFile& file) {
  constexpr int kFrames = 16;
  const std::vector<Node>& nodes = file.skeleton.nodes;
  std::vector<MeanBox> boxes(nodes.size());
  for (int step = 0; step < kFrames; ++step) {
    const int frame = step * file.clip.frame_count / kFrames;
    const Pose world = file.skeleton.to_world(file.clip.pose_at(file.skeleton, frame));
    for (std::size_t root = 0, end = 0; root < nodes.size(); root = end) {
      glm::vec3 low = world[root].translation;
      glm::vec3 high = low;
      for (end = root + 1; end < nodes.size() && nodes[end].parent != kNoNode; ++end) {
        low = glm::min(low, world[end].translation);
        high = glm::max(high, world[end].translation);
      }
      boxes[root].low += low / float{kFrames};
      boxes[root].high += high / float{kFrames};
    }
  }
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    if (nodes[node].parent != kNoNode) boxes[node] = boxes[nodes[node].parent];
  }
  return boxes;
}

/// A carrier's channels have replaced its OFFSET. Where that OFFSET is the hips' height and the
/// feet are now that far below the floor, they were meant to be added to it.
void lift_sunken_carriers(ParsedFile& file, const std::vector<bool>& carriers) {
  const std::vector<MeanBox> boxes = mean_boxes(file);
  const bool has_several_roots =
      std::ranges::count(file.skeleton.nodes, kNoNode, &Node::parent) > 1;
  for (int node = 0; node < file.skeleton.size(); ++node) {
    const MeanBox& box = boxes[node];
    const glm::vec3 extent = box.high - box.low;
    const int up = extent.z > extent.y ? 2 : 1;
    const glm::vec3 offset = file.skeleton.nodes[node].rest.translation;
    const float height = offset[up];
    // An OFFSET is a place on the stage too where it keeps several actors apart.
    const bool is_height = height > 0.9F * glm::length(offset) || has_several_roots;
    const bool sunken =
        is_height && height < extent[up] && std::abs(box.low[up] + height) < 0.25F * height;
    if (carriers[node] && sunken) apply_channels(file.clip.tracks[node].translations, offset, true);
  }
}

void resolve_translations(ParsedFile& file, const std::vector<bool>& carriers) {
  const bool additive = bones_are_additive(file, carriers);
  for (int index = 0; index < file.skeleton.size(); ++index) {
    std::vector<glm::vec3>& translations = file.clip.tracks[index].translations;
    if (translations.empty()) continue;
    Node& node = file.skeleton.nodes[index];
    glm::vec3& offset = node.rest.translation;
    // A carrier whose channels hover around zero is left to the test of the floor.
    apply_channels(translations, offset, additive && !carriers[index]);
    if (node.parent != kNoNode && offset == glm::vec3(0.0F)) {
      offset = steady_value(translations).value_or(offset);
    }
    const auto at_rest = [&](const glm::vec3& value) {
      return glm::distance(value, offset) <= 1e-5F * glm::length(offset);
    };
    if (!carriers[index] && std::ranges::all_of(translations, at_rest))
      translations = std::vector<glm::vec3>();
  }
  lift_sunken_carriers(file, carriers);
}

/// The longest way along bones: in a human, from toe to fingertip. No pose changes it.
double body_span(const ParsedFile& file, const std::vector<bool>& carriers) {
  std::vector<double> reach(file.skeleton.nodes.size());
  double span = 0.0;
  for (int index = file.skeleton.size() - 1; index >= 0; --index) {
    const Node& node = file.skeleton.nodes[index];
    const std::vector<glm::vec3>& translations = file.clip.tracks[index].translations;
    if (node.parent == kNoNode) continue;
    const std::optional<glm::vec3> bone =
        translations.empty() ? std::optional(node.rest.translation) : steady_value(translations);
    if (!bone) continue;  // A prop or a marker on the floor.
    const double length = reach[index] + (carriers[index] ? 0.0F : glm::length(*bone));
    span = std::max(span, reach[node.parent] + length);
    reach[node.parent] = std::max(reach[node.parent], length);
  }
  return span;
}

double guess_metres_per_unit(double span) {
  constexpr double kHumanSpan = 2.3;  // Metres.
  struct Unit {
    double metres;
    double least;  ///< The sizes, in adults, at which this unit is believed.
    double most;
  };
  constexpr std::array kUnits{
      Unit{0.01, 0.5, 1.6},
      Unit{1.0, 0.4, 1.8},
      Unit{0.001, 0.4, 1.8},
      Unit{0.0254, 0.8, 1.3},
      Unit{0.0254 / 0.45, 0.75, 1.25},  // The CMU database.
      Unit{0.1, 0.8, 1.25},
      Unit{0.3048, 0.8, 1.25},
  };
  if (span < 1e-6) return 1.0;
  for (const Unit& unit : kUnits) {
    const double size = span * unit.metres / kHumanSpan;
    if (size >= unit.least && size <= unit.most) return unit.metres;
  }
  return kHumanSpan / span;
}

}  // namespace

bool recognises(std::string_view bytes) {
  const std::size_t first = std::min(bytes.find_first_not_of(" \t\r\n"), bytes.size());
  const std::string start = lower_case(bytes.substr(first, 9));
  return start == "hierarchy" || start.starts_with("root ") || start.starts_with("root\t");
}

Asset read(std::string bytes, const std::filesystem::path& path, const ReadOptions& options) {
  // Before parsing, as the second byte of a Shift-JIS character may be a brace.
  if (!is_utf8(bytes)) bytes = to_utf8(bytes);
  ParsedFile file = parse(std::exchange(bytes, {}));
  const std::vector<bool> carriers = find_carriers(file.skeleton);
  const bool has_keys = file.clip.frame_count > 0;
  if (has_keys) resolve_translations(file, carriers);

  const double unit = guess_metres_per_unit(body_span(file, carriers));
  for (Node& node : file.skeleton.nodes) node.rest.translation *= unit;
  for (Track& track : file.clip.tracks) {
    for (glm::vec3& translation : track.translations) translation *= unit;
  }
  file.clip.name = to_utf8(path_to_utf8(path.stem()));

  Asset asset{
      .file = {.path = path, .format = Format::Bvh, .version = "BVH", .metres_per_unit = unit},
      .skeleton = std::move(file.skeleton),
      .warnings = std::move(file.warnings)};
  if (file.has_motion_section) asset.takes.push_back({file.clip.name, has_keys});
  if (has_keys && options.clips) asset.clips.push_back(std::move(file.clip));
  return asset;
}

}  // namespace understudy::bvh
