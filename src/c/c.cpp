#include "understudy/c.h"

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "understudy/live.h"
#include "understudy/retargeter.h"

using namespace understudy;

// NOLINTBEGIN(readability-identifier-naming): C's names.
struct understudy_character {
  Asset asset;
  Rig rig;
};

struct understudy_clip {
  Rig rig;
  Clip clip;
};

struct understudy_live {
  LiveRetargeter body;
  LiveState state;
  LiveFace face;
  std::size_t curve_count;
  Pose source;
  Pose target;
};
// NOLINTEND(readability-identifier-naming)

namespace {

struct Failure {
  understudy_status status = UNDERSTUDY_OK;
  std::array<char, 1024> text{};  // Keeping it must not need memory.
};

Failure& last_failure() {
  thread_local Failure failure;
  return failure;
}

understudy_status remember(understudy_status status, std::string_view text) noexcept {
  Failure& failure = last_failure();
  failure.text[text.copy(failure.text.data(), failure.text.size() - 1)] = '\0';
  return failure.status = status;
}

template <typename Work>
understudy_status guarded(const Work& work) noexcept {
  try {
    work();
    return UNDERSTUDY_OK;
  } catch (const Error& error) {
    return remember(static_cast<understudy_status>(static_cast<int>(error.kind()) + 1),
                    error.what());
  } catch (const std::bad_alloc&) {
    return remember(UNDERSTUDY_TOO_LARGE, "out of memory");
  } catch (const std::exception& error) {
    return remember(UNDERSTUDY_UNUSABLE, error.what());
  }
}
static_assert(static_cast<int>(ErrorKind::Usage) + 1 == UNDERSTUDY_USAGE);

/// What `work` returns, or `failed`.
template <typename Value, typename Work>
Value guarded(Value failed, const Work& work) noexcept {
  guarded([&] { failed = work(); });
  return failed;
}

template <typename Object>
Object& given(Object* object, const char* name) {
  if (object == nullptr) fail(ErrorKind::Usage, "the {} is null", name);
  return *object;
}

template <typename Item>
const Item& item_at(const std::vector<Item>& items, int index, const char* name) {
  if (index < 0 || index >= std::ssize(items))
    fail(ErrorKind::Usage, "there is no {} {}; there are {}, from 0", name, index, items.size());
  return items[index];
}

template <typename Item>
std::span<Item> array_of(Item* items, std::ptrdiff_t count, std::size_t needed, const char* name) {
  if (count != static_cast<std::ptrdiff_t>(needed))
    fail(ErrorKind::Usage, "there is room for {} {}, but there are {}", count, name, needed);
  if (items == nullptr && needed > 0) fail(ErrorKind::Usage, "the {} are null", name);
  return {items, needed};
}

template <typename Item>
std::span<Item> array_of(Item* items, std::size_t count, const char* name) {
  return array_of(items, static_cast<std::ptrdiff_t>(count), count, name);
}

understudy_transform to_c(const Transform& transform) {
  const auto& [t, r, s] = transform;
  return {{t.x, t.y, t.z}, {r.x, r.y, r.z, r.w}, {s.x, s.y, s.z}};
}

Transform from_c(const understudy_transform& transform) {
  const auto& [t, r, s] = transform;
  return {{t[0], t[1], t[2]}, {r[3], r[0], r[1], r[2]}, {s[0], s[1], s[2]}};
}

void copy_out(const Pose& pose, understudy_transform* out, int count) {
  std::ranges::transform(pose, array_of(out, count, pose.size(), "transforms").begin(), to_c);
}

Settings settings_from(const char* json) {
  return json == nullptr ? Settings() : parse_settings(json);
}

const std::vector<Node>& nodes_of(const understudy_character* character) {
  return given(character, "character").asset.skeleton.nodes;
}

}  // namespace

const char* understudy_last_error() { return last_failure().text.data(); }
understudy_status understudy_last_status() { return last_failure().status; }

understudy_character* understudy_character_read(const void* bytes, size_t size, const char* rig) {
  return guarded<understudy_character*>(nullptr, [&] {
    const auto content = array_of(static_cast<const char*>(bytes), size, "bytes");
    Asset asset = parse_asset({content.begin(), content.end()});
    Rig described(asset, rig == nullptr ? RigSpec() : parse_rig_file(rig, {}), nullptr);
    return new understudy_character{
        {.skeleton = std::move(asset.skeleton), .clips = std::move(asset.clips)},
        std::move(described)};
  });
}

void understudy_character_free(understudy_character* character) { delete character; }

int understudy_node_count(const understudy_character* character) {
  return guarded(-1, [&] { return static_cast<int>(nodes_of(character).size()); });
}

const char* understudy_node_name(const understudy_character* character, int node) {
  return guarded<const char*>(
      nullptr, [&] { return item_at(nodes_of(character), node, "node").name.c_str(); });
}

int understudy_node_parent(const understudy_character* character, int node) {
  return guarded(-1, [&] { return item_at(nodes_of(character), node, "node").parent; });
}

int understudy_slot_node(const understudy_character* character, const char* slot) {
  return guarded(-1, [&] {
    const auto named = slot_from_name(&given(slot, "slot"));
    if (!named) fail(ErrorKind::Usage, "there is no slot '{}'", slot);
    return given(character, "character").rig.mapping().node(*named);
  });
}

understudy_status understudy_rest_pose(const understudy_character* character,
                                       understudy_transform* pose, int node_count) {
  return guarded([&] {
    copy_out(given(character, "character").asset.skeleton.rest_pose(), pose, node_count);
  });
}

int understudy_clip_count(const understudy_character* character) {
  return guarded(
      -1, [&] { return static_cast<int>(given(character, "character").asset.clips.size()); });
}

understudy_clip* understudy_character_clip(const understudy_character* character, int index) {
  return guarded<understudy_clip*>(nullptr, [&] {
    const auto& [asset, rig] = given(character, "character");
    return new understudy_clip{rig, item_at(asset.clips, index, "clip")};
  });
}

understudy_clip* understudy_retarget(const understudy_character* source,
                                     const understudy_clip* clip,
                                     const understudy_character* target, const char* settings) {
  return guarded<understudy_clip*>(nullptr, [&] {
    const Rig& rig = given(target, "target").rig;
    const Retargeter retargeter(given(source, "source").rig, rig, settings_from(settings));
    return new understudy_clip{rig, retargeter.retarget(given(clip, "clip").clip).clip};
  });
}

void understudy_clip_free(understudy_clip* clip) { delete clip; }

const char* understudy_clip_name(const understudy_clip* clip) {
  return guarded<const char*>(nullptr, [&] { return given(clip, "clip").clip.name.c_str(); });
}

int understudy_frame_count(const understudy_clip* clip) {
  return guarded(-1, [&] { return given(clip, "clip").clip.frame_count; });
}

double understudy_frame_rate(const understudy_clip* clip) {
  return guarded(-1.0, [&] { return given(clip, "clip").clip.rate.per_second(); });
}

int understudy_curve_count(const understudy_clip* clip) {
  return guarded(-1, [&] { return static_cast<int>(given(clip, "clip").clip.curves.size()); });
}

const char* understudy_curve_name(const understudy_clip* clip, int curve) {
  return guarded<const char*>(nullptr, [&] {
    return item_at(given(clip, "clip").clip.curves, curve, "curve").name.c_str();
  });
}

understudy_status understudy_clip_frame(const understudy_clip* clip, int frame,
                                        understudy_transform* pose, int node_count, float* weights,
                                        int curve_count) {
  return guarded([&] {
    const auto& [rig, motion] = given(clip, "clip");
    if (frame < 0 || frame >= motion.frame_count)
      fail(ErrorKind::Usage, "there is no frame {}; there are {}, from 0", frame,
           motion.frame_count);
    const std::span<float> out = array_of(weights, curve_count, motion.curves.size(), "weights");
    copy_out(motion.pose_at(rig.skeleton(), frame), pose, node_count);
    for (std::size_t curve = 0; curve < out.size(); ++curve)
      out[curve] = motion.curves[curve].values[frame];
  });
}

understudy_live* understudy_live_create(const understudy_character* source,
                                        const char* const* curves, int curve_count,
                                        const understudy_character* target, const char* settings) {
  return guarded<understudy_live*>(nullptr, [&] {
    const Rig& from = given(source, "source").rig;
    const Rig& to = given(target, "target").rig;
    std::vector<std::string> names;
    for (const char* name : array_of(curves, std::max(curve_count, 0), "curves"))
      names.emplace_back(&given(name, "name of a curve"));
    const Settings chosen = settings_from(settings);
    const LiveRetargeter body(from, to, chosen);
    return new understudy_live{
        body,         body.make_state(),           LiveFace(from, names, to, chosen),
        names.size(), from.skeleton().rest_pose(), to.skeleton().rest_pose()};
  });
}

void understudy_live_free(understudy_live* live) { delete live; }

int understudy_live_shape_count(const understudy_live* live) {
  return guarded(
      -1, [&] { return static_cast<int>(given(live, "live character").face.shapes().size()); });
}

const char* understudy_live_shape_name(const understudy_live* live, int shape) {
  return guarded<const char*>(nullptr, [&] {
    return item_at(given(live, "live character").face.shapes(), shape, "shape").c_str();
  });
}

understudy_status understudy_live_step(understudy_live* live, float seconds,
                                       const understudy_transform* source, const float* curves,
                                       understudy_transform* target, float* weights) {
  return guarded([&] {
    auto& [body, state, face, curve_count, from, to] = given(live, "live character");
    const auto values = array_of(curves, curve_count, "curves");
    const auto shapes = array_of(weights, face.shapes().size(), "weights");
    const auto out = array_of(target, to.size(), "target's transforms");
    std::ranges::transform(array_of(source, from.size(), "source's transforms"), from.begin(),
                           from_c);
    if (body.step(state, seconds, from, to) != LiveStatus::Done ||
        face.step(from, values, to, shapes) != LiveStatus::Done) {
      fail(ErrorKind::Usage, "the pose and the weights must be finite, and the time from 0 up");
    }
    std::ranges::transform(to, out.begin(), to_c);
  });
}

void understudy_live_reset(understudy_live* live) {
  if (live != nullptr) live->state.reset();
}
