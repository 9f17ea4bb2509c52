#include "formats/smpl/body.h"

#include <array>
#include <string>

namespace understudy::smpl {
namespace {

using Centimetres = std::array<float, 3>;

/// A joint on the centre line, or a pair that is given by its left one. SMPL-X places its joints
/// otherwise than the others do, so the same angles need other bones.
struct BodyPart {
  const char* name;
  Joint parent;
  bool is_pair;
  Centimetres offset;
  Centimetres offset_in_x;
};

constexpr std::array<BodyPart, 13> kBodyParts{{
    {"hip", kPelvis, true, {6, -8.5F, -1.5F}, {6, -10, -2.5F}},
    {"spine1", kPelvis, false, {0, 12.5F, -4}, {0, 11, -3}},
    {"knee", kLeftHip, true, {4.5F, -38.5F, 0}, {5, -37, -1.5F}},
    {"spine2", kSpine1, false, {0, 14, 2.5F}, {0, 13, -0.5F}},
    {"ankle", kLeftKnee, true, {-1.5F, -42.5F, -3.5F}, {-3, -40.5F, -2.5F}},
    {"spine3", kSpine2, false, {0, 5.5F, 0.5F}, {0, 5, 3}},
    {"foot", kLeftAnkle, true, {4, -6, 12.5F}, {4.5F, -6, 12}},
    {"neck", kSpine3, false, {0, 21, -3.5F}, {0, 16.5F, -3}},
    {"collar", kSpine3, true, {7.5F, 11.5F, -2}, {4.5F, 8.5F, -1}},
    {"head", kNeck, false, {0, 9, 5}, {0, 16, 2}},
    {"shoulder", kLeftCollar, true, {12, 4.5F, -1.5F}, {11, 5.5F, -1.5F}},
    {"elbow", kLeftShoulder, true, {26, -1.5F, -2.5F}, {26.5F, -5.5F, -3.5F}},
    {"wrist", kLeftElbow, true, {26.5F, 1, -0.5F}, {25, 1, -1}},
}};

struct FingerPart {
  const char* name;
  Centimetres knuckle;
  Centimetres bone;
};

constexpr std::array<FingerPart, 5> kFingerParts{{
    {"index", {9.5F, -0.5F, 2}, {3, 0, 0.25F}},
    {"middle", {10.5F, -0.5F, -0.5F}, {3, 0, -0.5F}},
    {"pinky", {8, -1.5F, -4.5F}, {1.5F, 0, -1}},
    {"ring", {9.5F, -0.5F, -2.5F}, {2.5F, 0, -0.5F}},
    {"thumb", {4, -1.5F, 2.5F}, {2, -0.5F, 2}},
}};

constexpr std::array kSidePrefixes{"left_", "right_"};

/// `side` is 0 for the left and the centre, and 1 for the right.
void add_joint(Skeleton& body, std::string name, int parent, const Centimetres& offset, int side) {
  const glm::vec3 metres =
      0.01F * glm::vec3(side == 0 ? offset[0] : -offset[0], offset[1], offset[2]);
  body.nodes.push_back({std::move(name), parent, {metres}});
}

void add_fingers(Skeleton& body, int side) {
  for (const FingerPart& finger : kFingerParts) {
    const std::string name = std::string(kSidePrefixes[side]) + finger.name;
    add_joint(body, name + '1', kLeftWrist + side, finger.knuckle, side);
    for (const char part : {'2', '3'})
      add_joint(body, name + part, body.size() - 1, finger.bone, side);
  }
}

}  // namespace

Skeleton make_body(Model model, int joints) {
  Skeleton body{{{.name = "pelvis"}}};
  for (const BodyPart& part : kBodyParts) {
    const Centimetres& offset = model == Model::SmplX ? part.offset_in_x : part.offset;
    const bool hangs_from_pair = body.nodes[part.parent].name.starts_with(kSidePrefixes[0]);
    for (int side = 0; side < (part.is_pair ? 2 : 1); ++side) {
      add_joint(body, std::string(part.is_pair ? kSidePrefixes[side] : "") + part.name,
                part.parent + (hangs_from_pair ? side : 0), offset, side);
    }
  }
  if (joints == kSmplXJoints) {
    add_joint(body, "jaw", kHead, {0, -1, 0}, 0);
    add_joint(body, "left_eye", kHead, {3, 4.5F, 6.5F}, 0);
    add_joint(body, "right_eye", kHead, {3, 4.5F, 6.5F}, 1);
  }
  for (const int side : {0, 1}) {
    if (joints == kSmplJoints) {
      add_joint(body, std::string(kSidePrefixes[side]) + "hand", kLeftWrist + side, {9, -1, -1},
                side);
    } else if (joints > kSmplJoints) {
      add_fingers(body, side);
    }
  }
  stand_on_floor(body);
  return body;
}

void stand_on_floor(Skeleton& body) {
  constexpr float kBallHeight = 0.02F;  // Of the height of the pelvis above the ball of the foot.
  float drop = 0.0F;
  for (const int joint : {kLeftHip, kLeftKnee, kLeftAnkle, kLeftFoot}) {
    drop -=
        0.5F * (body.nodes[joint].rest.translation.y + body.nodes[joint + 1].rest.translation.y);
  }
  body.nodes[kPelvis].rest.translation = {0.0F, (1.0F + kBallHeight) * drop, 0.0F};
}

glm::vec3 pelvis_origin(Model model) {
  return model == Model::SmplX ? glm::vec3(0.0F, -0.35F, 0.01F) : glm::vec3(0.0F, -0.24F, 0.03F);
}

}  // namespace understudy::smpl
