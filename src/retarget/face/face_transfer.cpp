#include "retarget/face/face_transfer.h"

#include <algorithm>

namespace understudy {
namespace {

constexpr int kJaw = 2;
/// How far the jaw turns when ARKit's shape for it is full.
constexpr float kJawOpening = 22.0F * kDegree;
constexpr float kJawSwing = 6.0F * kDegree;

/// The channels that turn a joint to the left, to the right, up and down. The jaw has no up.
struct Directions {
  int left;
  int right;
  int up;
  int down;

  [[nodiscard]] std::array<int, 4> all() const { return {left, right, up, down}; }
};

struct KnownChannels {
  static int of(std::string_view name) { return expression_index(name); }

  std::array<Directions, 3> joints{
      {{of("eyeLookOutLeft"), of("eyeLookInLeft"), of("eyeLookUpLeft"), of("eyeLookDownLeft")},
       {of("eyeLookInRight"), of("eyeLookOutRight"), of("eyeLookUpRight"), of("eyeLookDownRight")},
       {of("jawLeft"), of("jawRight"), of("jawOpen"), of("jawOpen")}}};
  int lips_together = of("mouthClose");
  int head_yaw = of("headYaw");
  int head_pitch = of("headPitch");
  int head_roll = of("headRoll");
  int look_yaw = of("lookAtYaw");
  int look_pitch = of("lookAtPitch");
};

const KnownChannels& known_channels() {
  static const KnownChannels kChannels;
  return kChannels;
}

/// In radians, how far the eye can go in the direction of `toward`.
Gaze limits_of(const GazeRange& range, int eye, const Gaze& toward) {
  const bool is_outward = (toward.x > 0.0F) == (eye == 0);
  return kDegree *
         Gaze(is_outward ? range.outward : range.inward, toward.y > 0.0F ? range.up : range.down);
}

/// From -1 to 1 of the range.
Gaze share_of(const Gaze& angles, const GazeRange& range, int eye) {
  return glm::clamp(angles / glm::max(limits_of(range, eye, angles), 1e-6F), -1.0F, 1.0F);
}

Gaze angles_of(const Gaze& share, const GazeRange& range, int eye) {
  return glm::clamp(share, -1.0F, 1.0F) * limits_of(range, eye, share);
}

/// A source may say the same with its joints and its shapes, so they must not add up.
Gaze stronger(const Gaze& a, const Gaze& b) {
  return {std::abs(a.x) > std::abs(b.x) ? a.x : b.x, std::abs(a.y) > std::abs(b.y) ? a.y : b.y};
}

/// Adds what the curves do not say already.
void raise_to(ExpressionTransfer::Reading& reading, int channel, float value) {
  reading.loose[channel] += std::max(value - reading.all[channel], 0.0F);
}

bool has_expression(const FaceData& face, std::initializer_list<const char*> keys) {
  return std::ranges::any_of(keys, [&](const char* key) { return face.expressions.contains(key); });
}

}  // namespace

std::array<FaceTransfer::Route, 3> FaceTransfer::choose_routes(const FaceSide& source,
                                                               const FaceSide& target) {
  std::array<Route, 3> routes;
  for (int joint = 0; joint < std::ssize(routes); ++joint) {
    const FaceDrive drive = joint == kJaw ? target.face.jaw : target.face.gaze;
    const bool has_shapes = joint == kJaw
                                ? has_expression(target.face, {"jawOpen", "aa", "mouthOpen"})
                                : has_expression(target.face, {"eyeLookOutLeft", "lookLeft"});
    const bool has_joint = target.joints[joint] && drive != FaceDrive::Shapes;
    const bool both = drive == FaceDrive::Both;
    const bool joint_alone = has_joint && drive == FaceDrive::Joints;
    routes[joint] = {.shapes_to_joint = has_joint && (both || joint_alone || !has_shapes),
                     .joint_to_joint = has_joint && source.joints[joint],
                     .joint_to_shapes = source.joints[joint] && (both || !has_joint),
                     .shapes_to_shapes = !joint_alone};
  }
  return routes;
}

ExpressionTransfer::Options FaceTransfer::options_for(const Settings& settings) const {
  ExpressionTransfer::Options options{.same_names = settings.same_names};
  for (std::size_t joint = 0; joint < routes_.size(); ++joint) {
    const Route& route = routes_[joint];
    for (const int channel : known_channels().joints[joint].all()) {
      options.withheld[channel] = !route.shapes_to_shapes;
      options.supplied[channel] =
          route.joint_to_shapes || (joint != kJaw && !route.shapes_to_joint);
    }
  }
  return options;
}

FaceTransfer::FaceTransfer(const FaceSide& source, std::span<const std::string> curves,
                           const FaceSide& target, const Settings& settings)
    : source_range_(source.face.range),
      range_(target.face.range),
      sight_(target.face.sight),
      source_sight_(source.face.sight),
      strength_(settings.face.weight),
      routes_(choose_routes(source, target)),
      expressions_(source.face, curves, target.face, options_for(settings)) {
  for (int joint = 0; joint < std::ssize(routes_); ++joint)
    drives_[joint] = routes_[joint].joint_to_joint || follows_curves(joint);
}

bool FaceTransfer::follows_curves(int joint) const {
  const KnownChannels& known = known_channels();
  const auto is_read = [&](int channel) { return expressions_.reads(channel); };
  return routes_[joint].shapes_to_joint &&
         (std::ranges::any_of(known.joints[joint].all(), is_read) ||
          (joint != kJaw && (is_read(known.look_yaw) || is_read(known.look_pitch))));
}

bool FaceTransfer::has_head() const {
  const KnownChannels& known = known_channels();
  return std::ranges::any_of(std::array{known.head_yaw, known.head_pitch, known.head_roll},
                             [&](int channel) { return expressions_.reads(channel); });
}

bool FaceTransfer::places(int curve) const {
  const KnownChannels& known = known_channels();
  std::array<bool, kFaceChannelCount> elsewhere{};
  for (std::size_t joint = 0; joint < routes_.size(); ++joint) {
    for (const int channel : known.joints[joint].all())
      elsewhere[channel] = routes_[joint].shapes_to_joint;
  }
  for (const int channel : {known.head_yaw, known.head_pitch, known.head_roll})
    elsewhere[channel] = true;
  elsewhere[known.look_yaw] = elsewhere[known.look_pitch] =
      routes_[0].shapes_to_joint || !shapes().empty();
  return expressions_.places(curve, elsewhere);
}

glm::quat FaceTransfer::turn_eye(int eye, const glm::quat& turn,
                                 ExpressionTransfer::Reading& reading, Gaze& look_at) const {
  const KnownChannels& known = known_channels();
  const Route& route = routes_[eye];
  const auto& [left, right, up, down] = known.joints[eye];
  const FaceChannels& all = reading.all;
  const Gaze by_joint = gaze_of(turn);
  const Gaze joint_share = share_of(by_joint, source_range_, eye);
  const Gaze by_shapes(all[left] - all[right], all[up] - all[down]);
  const Gaze by_look_at = share_of({all[known.look_yaw], all[known.look_pitch]}, sight_, eye);
  look_at += 0.5F * stronger(angles_of(stronger(joint_share, by_shapes), source_sight_, eye),
                             {all[known.look_yaw], all[known.look_pitch]});

  if (!route.shapes_to_joint || route.shapes_to_shapes) {
    const Gaze share = stronger(route.joint_to_shapes ? joint_share : Gaze(0.0F), by_look_at);
    raise_to(reading, share.x > 0.0F ? left : right, std::abs(share.x));
    raise_to(reading, share.y > 0.0F ? up : down, std::abs(share.y));
  }
  // A joint keeps its angle as far as the range goes. A shape is a share of the range.
  Gaze share = route.joint_to_joint ? share_of(by_joint, range_, eye) : Gaze(0.0F);
  if (route.shapes_to_joint) share = stronger(share, stronger(by_shapes, by_look_at));
  return rotation_of(angles_of(strength_ * share, range_, eye));
}

glm::quat FaceTransfer::turn_jaw(const glm::quat& turn,
                                 ExpressionTransfer::Reading& reading) const {
  const KnownChannels& known = known_channels();
  const Route& route = routes_[kJaw];
  const auto& [left, right, up, open] = known.joints[kJaw];
  const Gaze by_joint = gaze_of(turn);
  const FaceChannels& all = reading.all;
  // With no shape to close the lips, the jaw has to.
  const float opening = all[open] - (shapes().empty() ? all[known.lips_together] : 0.0F);
  const Gaze by_shapes(kJawSwing * std::clamp(all[left] - all[right], -1.0F, 1.0F),
                       -kJawOpening * std::clamp(opening, 0.0F, 1.0F));
  if (route.joint_to_shapes) {
    raise_to(reading, by_joint.x > 0.0F ? left : right, std::abs(by_joint.x) / kJawSwing);
    raise_to(reading, open, -by_joint.y / kJawOpening);
  }
  const bool follows_joint =
      route.joint_to_joint &&
      (!route.shapes_to_joint || glm::length(by_joint) >= glm::length(by_shapes));
  return from_rotation_vector(strength_ *
                              to_rotation_vector(follows_joint ? turn : rotation_of(by_shapes)));
}

FacePose FaceTransfer::step(std::span<const float> curves, const FaceTurns& turns,
                            std::span<float> weights) {
  const KnownChannels& known = known_channels();
  ExpressionTransfer::Reading reading = expressions_.read(curves);
  FacePose pose;
  for (const int eye : {0, 1}) pose.turns[eye] = turn_eye(eye, turns[eye], reading, pose.look_at);
  pose.turns[kJaw] = turn_jaw(turns[kJaw], reading);
  pose.head = rotation_of({reading.all[known.head_yaw], reading.all[known.head_pitch]}) *
              glm::angleAxis(reading.all[known.head_roll], kForward);
  expressions_.write(reading.loose, weights);
  for (float& weight : weights) weight = std::min(strength_ * weight, std::max(weight, 1.0F));
  return pose;
}

}  // namespace understudy
