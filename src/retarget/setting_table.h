// The one description of Settings. Their ranges, JSON, flags, TypeScript types and Blender
// properties all come from it. After a change here, run `make generate`.
#pragma once
#include <initializer_list>
#include <type_traits>

#include "understudy/settings.h"

namespace understudy {

/// A flag of the command line that stands for one value of a setting, given as JSON.
struct Preset {
  const char* flag;
  const char* value;
  const char* help;
};

/// From and to, for every number in a setting.
struct Bounds {
  float least = 0.0F;
  float most = 1.0F;
};

struct About {
  const char* key;    ///< In JSON, in Python and in messages.
  const char* label;  ///< In the studio and in Blender.
  Bounds bounds;
  const char* flag = "";  ///< The flag and its argument, as "--speed X"; empty for none.
  const char* help = "";
  std::initializer_list<Preset> presets;
};

inline constexpr Bounds kFactor{0.0F, 100.0F};
inline constexpr Bounds kMetres{-100.0F, 100.0F};

template <typename Record, typename Type>
concept Is = std::is_same_v<std::remove_const_t<Record>, Type>;
template <typename T>
inline constexpr bool kIsList = false;
template <typename T>
inline constexpr bool kIsList<std::vector<T>> = true;
template <typename T>
inline constexpr bool kIsSided = false;
template <typename T>
inline constexpr bool kIsSided<Sided<T>> = true;

// Each of these calls `visit(field, about)` for the fields of a record, in the order of the JSON.
// clang-format off
void each_field(Is<Settings> auto& s, const auto& visit) {
  visit(s.fk, {"fk", "FK", {}, "", "", {
      {"--fk", "true", "Rotations and scaled hips only: no IK, planting or contact"}}});
  visit(s.foot_ik, {"foot_ik", "Foot IK", {}, "--foot-ik W",
      "Pull the feet from FK (0) to the source's scaled position (1)"});
  visit(s.hand_ik, {"hand_ik", "Hand IK", {}, "--hand-ik W",
      "Pull the hands from FK (0) to the source's position (1)"});
  visit(s.hand_space, {"hand_space", "Hands reach", {}, "--hand-space SPACE",
      "Where hand IK reaches: body, scene, or world for a prop that is fixed"});
  visit(s.foot_offset, {"foot_offset", "Foot offset", kMetres});
  visit(s.hand_offset, {"hand_offset", "Hand offset", kMetres});
  visit(s.hips, {"hips", "Hips"});
  visit(s.stride, {"stride", "Stride", {0.1F, 4.0F}, "--stride X", "Scale the length of the steps"});
  visit(s.stance, {"stance", "Stance", {0.0F, 4.0F}, "--stance X", "Scale the width between the feet"});
  visit(s.arm_spacing, {"arm_spacing", "Arms out, °", {-90.0F, 90.0F}, "--arm-spacing DEGREES",
      "Hold the arms further out"});
  visit(s.smooth, {"smooth", "Smooth, s", {0.0F, 2.0F}, "--smooth SECONDS",
      "Filter a noisy source first; try 0.1"});
  visit(s.world, {"world", "Keep the scenery's size", {}, "", "", {
      {"--world", "true", "Keep steps, seats and hand-holds where they are, whatever the body's size"}}});
  visit(s.plant, {"plant", "Planting"});
  visit(s.floor, {"floor", "Rest on the floor"});
  visit(s.touch, {"touch", "Keep touches", {}, "", "", {
      {"--no-touch", "0", "Let hands miss each other and the body"}}});
  visit(s.avoid, {"avoid", "Keep limbs out of the body", {}, "", "", {
      {"--no-avoid", "0", "Let limbs pass through the body and each other"}}});
  visit(s.twist, {"twist", "Drive twist joints"});
  visit(s.fingers, {"fingers", "Move the fingers", {}, "", "", {
      {"--no-fingers", "false", "Leave the fingers at rest"}}});
  visit(s.face, {"face", "Face"});
  visit(s.same_names, {"same_names", "Copy joints of the same name"});
  visit(s.drop_calibration_frame, {"drop_calibration_frame", "Drop a calibration frame"});
  visit(s.source_pose, {"source_pose", "Source's reference pose"});
  visit(s.target_pose, {"target_pose", "Reference pose"});
  visit(s.chains, {"chains", "Chains"});
  visit(s.props, {"props", "Props"});
  visit(s.fixes, {"fixes", "Fixes"});
  visit(s.trim, {"trim", "Trim", {}, "--trim FROM:TO",
      "Take these frames (from 0), or seconds as 0.5s:2s"});
  visit(s.speed, {"speed", "Speed", {0.01F, 100.0F}, "--speed X", "Play faster or slower"});
  visit(s.fps, {"fps", "Frame rate", {0.0F, 1000.0F}, "--fps N",
      "Resample to this rate, such as 30 or 29.97; 0 keeps the source's"});
  visit(s.mirror, {"mirror", "Mirror left and right", {}, "", "", {
      {"--mirror", "true", "Swap left and right"}}});
  visit(s.loop, {"loop", "Loop", {}, "", "Close the seam, or find the best cycle first", {
      {"--loop", "\"close\"", "Make the end meet the start"},
      {"--find-loop", "\"find\"", "Cut the best cycle out of a longer take, and close it"}}});
  visit(s.root, {"root", "Root"});
  visit(s.reduce_keys, {"reduce_keys", "Write only the keys that matter", {}, "", "", {
      {"--reduce-keys", "true", "Write only the keys that matter"}}});
  visit(s.key_error, {"key_error", "Error, mm", {0.01F, 100.0F}, "--key-error MM",
      "How far reducing the keys may move the skin"});
  visit(s.rename, {"rename", "Rename"});
}

void each_field(Is<RootSettings> auto& r, const auto& visit) {
  visit(r.motion, {"motion", "Root motion", {}, "--root-motion MODE",
      "keep: as the source; extract: travel and turns go on the root; in-place: no travel"});
  visit(r.travel, {"travel", "Travel on the root", {}, "", "", {
      {"--no-root-travel", "false", "Leave the travel on the hips"}}});
  visit(r.yaw, {"yaw", "Turns on the root", {}, "", "", {
      {"--root-yaw", "true", "With in-place, take the turns out too"},
      {"--no-root-yaw", "false", "With extract, leave the turns on the hips"}}});
  visit(r.height, {"height", "Count jumps as travel", {}, "", "", {
      {"--root-height", "true", "Treat jumps and climbs as travel"}}});
  visit(r.from_feet, {"from_feet", "Travel as far as the feet step", {}, "", "", {
      {"--travel-from-feet", "true", "Make an in-place source travel as far as its feet step"}}});
  visit(r.to_origin, {"to_origin", "Start over the origin", {}, "", "", {
      {"--to-origin", "true", "Start over the origin"}}});
  visit(r.face_forward, {"face_forward", "Start facing forward", {}, "", "", {
      {"--face-forward", "true", "Start facing forward"}}});
}

void each_field(Is<FaceSettings> auto& f, const auto& visit) {
  visit(f.weight, {"weight", "Face", {0.0F, 2.0F}, "--face-weight X",
      "Scale the expressions and the gaze", {
      {"--no-face", "0", "Leave the face at rest"}}});
  visit(f.head, {"head", "Turn the head by the face take", {}, "", "", {
      {"--face-head", "true", "Turn the head as the face take does, not as the body take"},
      {"--no-face-head", "false", "Leave the head of a face take still"}}});
}
// clang-format on

void each_field(Is<HipSettings> auto& h, const auto& visit) {
  visit(h.horizontal_scale, {"horizontal_scale", "Travel scale", kFactor});
  visit(h.vertical_scale, {"vertical_scale", "Bounce", kFactor});
  visit(h.offset, {"offset", "Hip offset", kMetres});
}

void each_field(Is<PlantSettings> auto& p, const auto& visit) {
  visit(p.weight, {"weight", "Plant the feet"});
  visit(p.blend_seconds, {"blend_seconds", "Blend, s"});
  visit(p.max_drop, {"max_drop", "Hip drop"});
}

void each_field(Is<ChainPair> auto& c, const auto& visit) {
  visit(c.target, {"target", "Chain"});
  visit(c.source, {"source", "Driven by"});
  visit(c.rotation, {"rotation", "Rotation"});
  visit(c.translation, {"translation", "Translation"});
  visit(c.weight, {"weight", "Weight"});
}

void each_field(Is<PropPin> auto& p, const auto& visit) {
  visit(p.target, {"target", "Prop"});
  visit(p.source, {"source", "Follows"});
  visit(p.rotation, {"rotation", "Rotation", {-360.0F, 360.0F}});
  visit(p.scale, {"scale", "Scale", kFactor});
  visit(p.two_handed, {"two_handed", "Two-handed"});
}

void each_field(Is<Fix> auto& f, const auto& visit) {
  visit(f.joint, {"joint", "Joint"});
  visit(f.move, {"move", "Move, m", kMetres});
  visit(f.turn, {"turn", "Turn, °", {-360.0F, 360.0F}});
  visit(f.frames, {"frames", "Frames"});
  visit(f.fade, {"fade", "Fade, s", {0.0F, 10.0F}});
  visit(f.pin, {"pin", "Pin"});
  visit(f.on, {"on", "Pinned on"});
  visit(f.at, {"at", "Point, m", {-10'000.0F, 10'000.0F}});
  visit(f.pose, {"pose", "Hand pose"});
}

void each_field(Is<Rename> auto& r, const auto& visit) {
  visit(r.from, {"from", "Old name"});
  visit(r.to, {"to", "New name"});
}

}  // namespace understudy
