#include <algorithm>

#include "formats/io/byte_reader.h"
#include "formats/io/encodings.h"
#include "formats/mmd/vmd.h"

namespace understudy::mmd {
namespace {

/// Of several keys on one frame, the last in the file counts.
template <typename Key>
void put_in_order(std::map<std::string, std::vector<Key>>& tracks) {
  for (auto& [name, keys] : tracks) {
    std::ranges::reverse(keys);
    std::ranges::stable_sort(keys, {}, &Key::frame);
    keys.erase(std::ranges::unique(keys, {}, &Key::frame).begin(), keys.end());
  }
}

class VmdParser {
 public:
  explicit VmdParser(std::string_view bytes) : in_(bytes) {}

  Vmd parse() && {
    const bool is_old = name(kMarkBytes).starts_with("Vocaloid Motion Data file");
    vmd_.version = is_old ? "VMD 1" : "VMD 2";
    in_.take(is_old ? kModelNameBytes / 2 : kModelNameBytes);
    for (auto left = count("bone", 111); left > 0; --left) read_bone_key();
    for (auto left = later_count("morph", 23); left > 0; --left) read_morph_key();
    const std::size_t cameras = skip("camera", 61);
    vmd_.has_stage_keys = cameras + skip("light", 28) > 0;
    skip("shadow", 9);
    for (auto left = later_count("IK", 9); left > 0; --left) read_switches();

    put_in_order(vmd_.bones);
    put_in_order(vmd_.morphs);
    put_in_order(vmd_.ik_switches);
    if (bad_keys_ > 0) {
      vmd_.warnings.push_back(
          fmt::format("{} keys do not hold ordinary numbers, and were dropped", bad_keys_));
    }
    return std::move(vmd_);
  }

 private:
  /// What follows the terminator is often rubbish.
  std::string name(std::size_t width) {
    const std::string_view field = in_.take(width);
    return std::string(field.substr(0, field.find('\0')));
  }

  std::size_t count(std::string_view kind, std::size_t key_bytes) {
    const auto stated = in_.read<std::uint32_t>();
    if (stated > in_.remaining() / key_bytes) {
      fail(ErrorKind::Malformed,
           "byte {} promises {} {} keys, more than the file can hold; it is truncated or damaged, "
           "so copy or export it again",
           in_.position() - 4, stated, kind);
    }
    return stated;
  }

  /// Each version of MMD added a section, so a file may end before any but the first.
  std::size_t later_count(std::string_view kind, std::size_t key_bytes) {
    return in_.remaining() < 4 ? 0 : count(kind, key_bytes);
  }

  std::size_t skip(std::string_view kind, std::size_t key_bytes) {
    const std::size_t keys = later_count(kind, key_bytes);
    in_.take(keys * key_bytes);
    return keys;
  }

  std::uint32_t frame() {
    const auto stated = in_.read<std::uint32_t>();
    kVmdFrames.check(stated + 1.0);
    vmd_.frame_count = std::max(vmd_.frame_count, static_cast<int>(stated) + 1);
    return stated;
  }

  void read_bone_key() {
    const std::string bone = name(kKeyNameBytes);
    BoneKey key{frame()};
    const auto [x, y, z, i, j, k, w] = in_.read<std::array<float, 7>>();
    // Four rows, each the one before shifted by a byte. MMD overwrites part of the first with the
    // switch of the physics, so each curve is taken from the row that it leads.
    const auto rows = in_.read<std::array<std::array<std::uint8_t, 16>, 4>>();
    for (int curve = 0; curve < 4; ++curve) {
      for (int part = 0; part < 4; ++part) {
        key.easings[curve][part] = std::min<std::uint8_t>(rows[curve][4 * part], 127);
      }
    }
    if (!is_sane({x, y, z}) || !is_sane({i, j, k}) || !is_sane(w)) {
      ++bad_keys_;
      return;
    }
    const glm::quat turn(w, i, j, k);
    key.motion = {kMetresPerUnit * flip_z(glm::vec3(x, y, z)),
                  glm::length(turn) > 1e-6F ? flip_z(glm::normalize(turn)) : kIdentity};
    vmd_.bones[bone].push_back(key);
    limits::kNodes.check(vmd_.bones.size());
  }

  void read_morph_key() {
    const std::string morph = name(kKeyNameBytes);
    const ValueKey key{frame(), in_.read<float>()};
    if (is_sane(key.value)) {
      vmd_.morphs[morph].push_back(key);
    } else {
      ++bad_keys_;
    }
    limits::kNodes.check(vmd_.morphs.size());
  }

  void read_switches() {
    const auto at = in_.read<std::uint32_t>();
    in_.take(1);  // Whether the model is shown.
    for (auto left = count("IK", kIkNameBytes + 1); left > 0; --left) {
      std::vector<ValueKey>& switches = vmd_.ik_switches[name(kIkNameBytes)];
      switches.push_back({at, static_cast<float>(in_.read<std::uint8_t>())});
      limits::kNodes.check(vmd_.ik_switches.size());
    }
  }

  ByteReader in_;
  Vmd vmd_;
  std::size_t bad_keys_ = 0;
};

/// The share of the way that is done after the share `time` of the time.
float eased(const Easing& easing, float time) {
  if (easing[0] == easing[1] && easing[2] == easing[3]) return time;
  const auto curve = [&](int axis, float t) {
    const float inner = ((1.0F - t) * easing[axis]) + (t * easing[axis + 2]);
    return (3.0F * (1.0F - t) * t * inner / 127.0F) + (t * t * t);
  };
  float t = 0.5F;
  float step = 0.5F;
  for (int halving = 0; halving < 18; ++halving) {
    step *= 0.5F;
    t += curve(0, t) < time ? step : -step;
  }
  return curve(1, t);
}

template <typename Key>
struct Between {
  const Key& from;
  const Key& to;
  float time = 0.0F;  ///< From 0 to 1.
};

template <typename Key>
Between<Key> keys_around(std::span<const Key> keys, int frame) {
  const auto at = static_cast<std::uint32_t>(frame);
  const auto next = std::ranges::upper_bound(keys, at, {}, &Key::frame);
  if (next == keys.begin()) return {*next, *next};
  const Key& last = *std::prev(next);
  if (next == keys.end()) return {last, last};
  return {last, *next,
          static_cast<float>(at - last.frame) / static_cast<float>(next->frame - last.frame)};
}

}  // namespace

Vmd parse_vmd(std::string_view bytes) { return VmdParser(bytes).parse(); }

BoneMotion motion_at(std::span<const BoneKey> keys, int frame) {
  const auto [from, to, time] = keys_around(keys, frame);
  BoneMotion motion = from.motion;
  if (time == 0.0F) return motion;
  for (int axis = 0; axis < 3; ++axis) {
    const float way = to.motion.move[axis] - motion.move[axis];
    if (way != 0.0F) motion.move[axis] += way * eased(to.easings[axis], time);
  }
  if (motion.turn != to.motion.turn) {
    motion.turn =
        glm::normalize(glm::slerp(motion.turn, to.motion.turn, eased(to.easings[3], time)));
  }
  return motion;
}

float weight_at(std::span<const ValueKey> keys, int frame) {
  const auto [from, to, time] = keys_around(keys, frame);
  return std::lerp(from.value, to.value, time);
}

bool is_on_at(std::span<const ValueKey> switches, int frame) {
  return keys_around(switches, frame).from.value != 0.0F;
}

std::optional<std::string> stored_name(std::string_view name, std::size_t width) {
  std::optional<std::string> bytes = encode(name, kShiftJis);
  if (bytes && bytes->size() > width) bytes->resize(width);
  return bytes;
}

}  // namespace understudy::mmd
