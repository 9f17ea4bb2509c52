// What can be asked of a retargeting. Weights go from 0 to 1. docs/retargeting.md and
// docs/game-ready.md say what each setting is good for. A new one also needs a line in
// src/retarget/setting_table.h.
#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "understudy/mapping.h"

namespace understudy {

/// A value for each side of the body.
template <typename Value>
struct Sided {
  Value left{};
  Value right{};

  [[nodiscard]] const Value& operator[](Side side) const {
    return side == Side::Right ? right : left;
  }
};

/// How a chain takes the bend of the source's chain.
enum class RotationMode : std::uint8_t {
  Automatic,     ///< One to one for humanoid limbs and fingers, else interpolated.
  Interpolated,  ///< The bend is spread along the chain by length.
  OneToOne,      ///< First joint to first joint, and so on.
  None,          ///< The chain stays at rest.
};
template <>
inline constexpr std::array kWords<RotationMode>{"auto", "interpolated", "one-to-one", "none"};

/// Whether a chain's joints translate as well as rotate.
enum class TranslationMode : std::uint8_t {
  None,      ///< Bones keep their lengths.
  Scaled,    ///< Joints move from rest as the source's do, times the ratio of the bodies.
  Absolute,  ///< Likewise, by the same distance.
};
template <>
inline constexpr std::array kWords<TranslationMode>{"none", "scaled", "absolute"};

/// How one chain of the target is driven. Chains without such an entry are paired automatically.
struct ChainPair {
  std::string target;
  std::string source;  ///< Empty keeps the automatic choice.
  RotationMode rotation = RotationMode::Automatic;
  TranslationMode translation = TranslationMode::None;
  float weight = 1.0F;  ///< 0 is the chain at rest, 1 the source's motion.
};

/// Where a hand under IK goes.
enum class HandSpace : std::uint8_t {
  Body,   ///< The source's position from between the shoulders, scaled by the arms' span.
  Scene,  ///< The source's position in the scene, scaled as the feet's is.
  World,  ///< The source's own position, for a prop that is fixed in the world.
};
template <>
inline constexpr std::array kWords<HandSpace>{"body", "scene", "world"};

/// Changes to the path of the hips.
struct HipSettings {
  float horizontal_scale = 1.0F;  ///< Of all distances over the floor, on top of the legs' ratio.
  float vertical_scale = 1.0F;    ///< Of crouches, bounces and jumps.
  glm::vec3 offset{0.0F};         ///< Metres to the body's left, up and forward; the feet stay.
};

/// How feet and hands are held still while they are on the ground.
struct PlantSettings {
  float weight = 1.0F;         ///< 0 leaves feet and hands free to slide.
  float blend_seconds = 0.3F;  ///< The fade on either side of a contact.
  float max_drop = 0.2F;       ///< How far the hips sink for a foot out of reach, in leg lengths.
};

/// How the expressions, the eyes and the jaw are carried over.
struct FaceSettings {
  float weight = 1.0F;  ///< 0 leaves the face at rest, and up to 2 exaggerates.
  /// Whether a face take turns the head too. If unset, only where there is no body take.
  std::optional<bool> head;
};

/// Makes a prop or weapon joint keep the position in the hand that a source joint has.
struct PropPin {
  std::string target;
  std::string source;
  glm::vec3 rotation{0.0F};  ///< Degrees added about left, up and forward of the T-pose.
  float scale = 1.0F;        ///< The prop's size over that of the source's.
  bool two_handed = false;   ///< The other hand keeps its position on the prop too.
};

/// Where a fix holds a hand.
enum class PinMode : std::uint8_t {
  None,
  Start,  ///< Where it is when the fix's frames begin.
  Point,  ///< At Fix::at.
};
template <>
inline constexpr std::array kWords<PinMode>{"none", "start", "point"};

enum class HandPose : std::uint8_t { Source, Flat, Relaxed, Fist, Grip, Point };
template <>
inline constexpr std::array kWords<HandPose>{"source", "flat", "relaxed", "fist", "grip", "point"};

/// A change that an animator makes on top of the result. docs/fixing.md describes it.
struct Fix {
  std::string joint;     ///< A slot, or a joint of the character.
  glm::vec3 move{0.0F};  ///< Metres to the body's left, up and forward.
  glm::vec3 turn{0.0F};  ///< Degrees about the joint's own left, up and forward, as in the T-pose.
  std::string frames;    ///< Of the source, as Settings::trim. Empty is the whole clip.
  float fade = 0.3F;     ///< Seconds on either side of those.
  PinMode pin = PinMode::None;
  std::string on;      ///< The joint that a pin goes with, such as a prop. Empty is the scene.
  glm::vec3 at{0.0F};  ///< Metres from that joint in the T-pose, or from the origin on the floor.
  HandPose pose = HandPose::Source;
};

/// What becomes of the body's travel.
enum class RootMotion : std::uint8_t {
  Keep,     ///< The root moves as the source's does.
  Extract,  ///< The root takes the body's smoothed path; no other joint moves in the world.
  InPlace,  ///< That path is taken out, and the sway about it stays.
};
template <>
inline constexpr std::array kWords<RootMotion>{"keep", "extract", "in-place"};

/// Root motion, and where the clip starts.
struct RootSettings {
  RootMotion motion = RootMotion::Keep;
  bool travel = true;         ///< Whether the path includes the way over the floor,
  std::optional<bool> yaw;    ///< the turns (if unset, only when extracting),
  bool height = false;        ///< and jumps and climbs.
  bool from_feet = false;     ///< A source that stays in place travels as far as its feet step.
  bool to_origin = false;     ///< The clip starts over the origin.
  bool face_forward = false;  ///< The clip starts facing the way that the character does at rest.
};

/// Whether the clip is made to loop.
enum class LoopMode : std::uint8_t {
  Keep,   ///< The clip loops only if its source does.
  Close,  ///< The end is bent to meet the start, in pose and velocity.
  Find,   ///< The best cycle is cut out of the clip, and closed.
};
template <>
inline constexpr std::array kWords<LoopMode>{"keep", "close", "find"};

/// A rule for the name of the result.
struct Rename {
  std::string from;  ///< Empty stands for every clip.
  std::string to;    ///< A * in it stands for the old name.
};

/// Everything that belongs to a pair of rigs. The defaults give the best result we can make.
struct Settings {
  /// Rotations and scaled hips only: no IK, planting or body contact.
  bool fk = false;
  Sided<float> foot_ik{1.0F, 1.0F};  ///< 0 is FK, 1 the source's scaled position.
  Sided<float> hand_ik{0.0F, 0.0F};  ///< Likewise, with the position in `hand_space`.
  HandSpace hand_space = HandSpace::Body;
  Sided<glm::vec3> foot_offset;  ///< Metres to the body's left, up and forward.
  Sided<glm::vec3> hand_offset;  ///< Likewise.
  HipSettings hips;
  float stride = 1.0F;       ///< Scales the length of the steps, and the travel with it.
  float stance = 1.0F;       ///< Scales the distance of the feet from the body's midline.
  float arm_spacing = 0.0F;  ///< Degrees by which the arms are held further from the body.
  float smooth = 0.0F;       ///< Seconds to either side over which a noisy source is averaged.
  /// Steps, seats and hand-holds keep their true size and place, whatever the size of the body.
  bool world = false;
  PlantSettings plant;
  float floor = 1.0F;      ///< How firmly knees, hands and trunk rest on the floor.
  float touch = 1.0F;      ///< How firmly hands keep touching each other and the body.
  float avoid = 1.0F;      ///< How firmly limbs are kept out of the body and each other.
  float twist = 1.0F;      ///< How much of a limb's roll its twist joints take up.
  bool fingers = true;     ///< False leaves the fingers at rest.
  bool same_names = true;  ///< Unmapped joints and blend shapes follow their namesakes.
  /// Leaves out a first frame that is a calibration pose, as in the CMU captures.
  bool drop_calibration_frame = true;
  std::vector<ChainPair> chains;
  std::vector<PropPin> props;
  /// The RigSpec::pose that each rig must be made with. Empty accepts the rig's own choice.
  std::string source_pose;
  std::string target_pose;

  /// "FROM:TO", inclusive: the source's frames counted from 0, or seconds as "1.5s". An end that
  /// is left out is the clip's own.
  std::string trim;
  float speed = 1.0F;   ///< 2 plays twice as fast.
  float fps = 0.0F;     ///< 0 keeps the source's rate; 29.97 stands for 30000/1001.
  bool mirror = false;  ///< Swaps left and right.
  LoopMode loop = LoopMode::Keep;
  RootSettings root;
  bool reduce_keys = false;  ///< Fills in Track::keys.
  /// How far that may move the skin, in millimetres on a body of human size.
  float key_error = 1.0F;
  std::vector<Rename> rename;  ///< The first that fits a clip is used.
  FaceSettings face;
  std::vector<Fix> fixes;
};

/// Throws Error, naming the setting, if one is out of its range.
void check_settings(const Settings& settings);

// The rest is in formats, and throws Error.

/// Reads a settings file; keys that it leaves out keep their `usual` values. Its "job" section is
/// for read_job_settings, and is passed over.
[[nodiscard]] Settings read_settings(const std::filesystem::path& path, const Settings& usual = {});
/// Writes every setting.
void write_settings(const std::filesystem::path& path, const Settings& settings);
/// `settings` with the keys of a JSON object laid over it.
[[nodiscard]] Settings parse_settings(const std::string& text, Settings settings = {});
[[nodiscard]] std::string settings_text(const Settings& settings);
/// A JSON Schema of the settings, with their labels, ranges and defaults, to build a front from.
[[nodiscard]] std::string settings_schema();

/// How a command line states a setting.
struct SettingFlag {
  std::string name;      ///< "--root-motion"
  std::string argument;  ///< "MODE"; empty for a switch.
  std::string key;       ///< "root.motion"
  std::string help;
  std::string value;               ///< As JSON: what a switch sets, or else the default.
  std::vector<std::string> words;  ///< Those that it takes, if it takes a word.
};

[[nodiscard]] std::vector<SettingFlag> setting_flags();

}  // namespace understudy
