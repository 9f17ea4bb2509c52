#include "retarget/provenance.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "base/text.h"

namespace understudy {
namespace {

using Json = nlohmann::ordered_json;

Json root_edits(const RootSettings& root) {
  Json edits = Json::object();
  if (root.motion != RootMotion::Keep) edits["motion"] = word_for(root.motion);
  if (!root.travel) edits["travel"] = false;
  if (root.yaw) edits["yaw"] = *root.yaw;
  if (root.height) edits["height"] = true;
  if (root.from_feet) edits["from_feet"] = true;
  if (root.to_origin) edits["to_origin"] = true;
  if (root.face_forward) edits["face_forward"] = true;
  return edits;
}

/// The settings that change a clip's timing or travel, which `check` applies to the source again.
/// As in a settings file, but only what differs from the defaults.
Json edits_of(const Settings& settings) {
  Json edits = Json::object();
  if (!settings.trim.empty()) edits["trim"] = settings.trim;
  if (!settings.drop_calibration_frame) edits["drop_calibration_frame"] = false;
  if (settings.smooth != 0.0F) edits["smooth"] = tidy(settings.smooth);
  if (settings.speed != 1.0F) edits["speed"] = tidy(settings.speed);
  if (settings.fps != 0.0F) edits["fps"] = tidy(settings.fps);
  if (settings.mirror) edits["mirror"] = true;
  if (settings.loop != LoopMode::Keep) edits["loop"] = word_for(settings.loop);
  if (settings.world) edits["world"] = true;
  if (settings.stride != 1.0F) edits["stride"] = tidy(settings.stride);
  if (const float scale = settings.hips.horizontal_scale; scale != 1.0F) {
    edits["hips"]["horizontal_scale"] = tidy(scale);
  }
  if (Json root = root_edits(settings.root); !root.empty()) edits["root"] = std::move(root);
  return edits;
}

}  // namespace

std::string fingerprint_of(const Clip& clip) {
  // Coarse, so that rounding in another file format or on another processor seldom changes it.
  constexpr float kSteps = 64.0F;
  constexpr std::uint32_t kFnvOffset = 2166136261U;
  constexpr std::uint32_t kFnvPrime = 16777619U;
  std::uint32_t hash = kFnvOffset;
  const auto mix = [&hash](int value) {
    hash = (hash ^ static_cast<std::uint32_t>(value)) * kFnvPrime;
  };
  const auto mix_part = [&](const auto& values, int frame) {
    if (values.empty()) return;
    for (int axis = 0; axis < 3; ++axis) {
      constexpr float kFarthest = 1e6F;
      mix(static_cast<int>(std::clamp(values[frame][axis], -kFarthest, kFarthest) * kSteps));
    }
  };
  mix(clip.frame_count);
  for (const int frame : {clip.frame_count / 3, 2 * clip.frame_count / 3}) {
    for (const Track& track : clip.tracks) {
      mix_part(track.translations, frame);
      mix_part(track.rotations, frame);
    }
  }
  return fmt::format("{:0{}x}", hash, kFingerprintDigits);
}

bool has_edits(const Settings& settings) { return !edits_of(settings).empty(); }

std::string provenance_text(const Clip& source, const Settings& settings) {
  return fmt::format("{}{}{} {}", kProvenanceMark, kProvenanceVersion, fingerprint_of(source),
                     edits_of(settings).dump());
}

}  // namespace understudy
