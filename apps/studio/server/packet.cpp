#include "packet.h"

#include <bit>

namespace understudy::studio {
namespace {

static_assert(std::endian::native == std::endian::little, "the page reads little-endian numbers");

void pad_to_word(std::string& bytes) { bytes.append((4 - (bytes.size() % 4)) % 4, ' '); }

/// GLM's own order of a quaternion's parts depends on its version.
std::vector<glm::vec4> as_xyzw(const std::vector<glm::quat>& rotations) {
  std::vector<glm::vec4> parts;
  parts.reserve(rotations.size());
  for (const glm::quat& q : rotations) parts.emplace_back(q.x, q.y, q.z, q.w);
  return parts;
}

}  // namespace

Json Packet::append(const char* type, const void* data, std::size_t size) {
  Json place{{"array", type}, {"at", arrays_.size()}, {"bytes", size}};
  if (size > 0) arrays_.append(static_cast<const char*>(data), size);
  pad_to_word(arrays_);
  return place;
}

Json Packet::pose(const Pose& pose) {
  std::vector<float> values;
  for (const auto& [t, r, s] : pose) {
    values.insert(values.end(), {t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z});
  }
  return floats(values);
}

Json Packet::clip(const Clip& clip) {
  Json tracks = Json::array();
  for (std::size_t node = 0; node < clip.tracks.size(); ++node) {
    const Track& track = clip.tracks[node];
    if (track.empty()) continue;
    Json entry{{"node", node}};
    if (!track.translations.empty()) entry["translations"] = floats(track.translations);
    if (!track.rotations.empty()) entry["rotations"] = floats(as_xyzw(track.rotations));
    if (!track.scales.empty()) entry["scales"] = floats(track.scales);
    tracks.push_back(std::move(entry));
  }
  Json curves = Json::array();
  for (const Curve& curve : clip.curves) {
    curves.push_back({{"name", curve.name}, {"values", floats(curve.values)}});
  }
  return {{"frames", clip.frame_count},
          {"fps", clip.rate.per_second()},
          {"tracks", std::move(tracks)},
          {"curves", std::move(curves)}};
}

std::string Packet::with(const Json& json) const {
  std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
  pad_to_word(text);
  const auto length = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(text.size()));
  std::string bytes;
  bytes.reserve(length.size() + text.size() + arrays_.size());
  return std::move(bytes.append(length.data(), length.size()).append(text).append(arrays_));
}

Json parse_shallow(const std::string& text, bool throws) {
  constexpr int kDeepest = 16;
  const auto is_shallow = [](int depth, auto /*event*/, auto& /*value*/) {
    return depth < kDeepest;
  };
  return Json::parse(text, is_shallow, throws);
}

}  // namespace understudy::studio
