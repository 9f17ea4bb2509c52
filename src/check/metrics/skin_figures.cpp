#include "check/metrics/skin_figures.h"

#include <algorithm>
#include <limits>

#include "base/slots.h"
#include "check/metrics/bones.h"
#include "check/metrics/joint_figures.h"
#include "formats/common/bare_vertices.h"
#include "math/math.h"
#include "rig/anatomy.h"

namespace understudy::measure {
namespace {

constexpr int kMostSkinFrames = 120;
constexpr float kNoBound = std::numeric_limits<float>::max();

std::vector<int> some_of(const std::vector<int>& all, int most) {
  std::vector<int> some = spread_over(static_cast<int>(all.size()), most);
  for (int& index : some) index = all[index];
  return some;
}

/// Whether the body swims, or has gone down a stair.
bool is_below_floor(const Performance& body, int frame) {
  constexpr float kDeepest = 0.12F;
  return body.hips(frame).y < -kDeepest ||
         std::ranges::any_of(
             limb_bones(body.mapping(), Limbs::Legs),
             [&](const Bone& bone) { return body.position(bone.to, frame).y < -kDeepest; });
}

/// Between the wrist and the knuckles.
glm::vec3 palm_of(const Performance& body, const Limb& arm, const Pose& world) {
  glm::vec3 sum(0.0F);
  float count = 0.0F;
  for (int finger = 1; finger < kFingerCount; ++finger) {
    const int knuckle = body.mapping().node(finger_slot(arm.side, finger, 0));
    if (knuckle == kNoNode) continue;
    sum += world[knuckle].translation;
    ++count;
  }
  const glm::vec3& wrist = world[arm.end].translation;
  if (count > 0.0F) return glm::mix(wrist, sum / count, 0.65F);
  const Transform& aligned = body.rig().aligned[arm.end];
  const glm::vec3 outward =
      glm::conjugate(aligned.rotation) * (arm.side == Side::Left ? kLeft : -kLeft);
  return wrist + world[arm.end].rotation * (0.06F * outward);
}

}  // namespace

SkinGauge::SkinGauge(const Performance& body)
    : body_(body), flesh_(whole_flesh(body)), standing_(flesh_.posed(body.standing())) {
  for (int vertex = 0; vertex < flesh_.size(); ++vertex) {
    if (flesh_.main_node(vertex) == kNoNode) continue;
    bottom_ = std::min(bottom_, standing_[vertex].y);
    height_ = std::max(height_, standing_[vertex].y);
  }
}

std::vector<bool> SkinGauge::beyond(Side side, Slot left_joint) const {
  const int joint = body_.mapping().node(on_side(side, left_joint));
  std::vector<bool> chosen(flesh_.size());
  for (int vertex = 0; vertex < flesh_.size() && joint != kNoNode; ++vertex) {
    const int node = flesh_.main_node(vertex);
    chosen[vertex] = node != kNoNode && body_.rig().tree.carries(joint, node);
  }
  return chosen;
}

Solid SkinGauge::solid_of(const std::vector<bool>& vertices, float cell) const {
  return {flesh_.thinned(vertices, standing_, cell * height_), body_.standing(),
          4.0F * cell * height_};
}

void SkinGauge::measure_floor(const Performance& witness, Readings& readings) const {
  if (height_ <= 0.0F) return;
  std::vector<int> weighted;
  for (int vertex = 0; vertex < flesh_.size(); ++vertex) {
    if (flesh_.main_node(vertex) != kNoNode) weighted.push_back(vertex);
  }
  const Flesh points = flesh_.points(some_of(weighted, 20000));
  for (const int frame : spread_over(body_.frame_count(), kMostSkinFrames)) {
    const float lowest =
        std::ranges::min(points.posed(body_.pose(frame)), {}, [](const glm::vec3& point) {
          return point.y;
        }).y;
    const int shown = body_.clip_frame(frame);
    const bool has_floor = &witness == &body_ || !is_below_floor(witness, frame);
    readings[Figure::SkinUnderFloor].add(
        has_floor ? kCentimetres * std::max(bottom_ - lowest, 0.0F) : 0.0F, shown);
    if (has_floor && is_down(witness, frame)) {
      readings[Figure::LyingGap].add(kCentimetres * std::max(lowest, 0.0F), shown);
    }
  }
}

int SkinGauge::measure_arms_in_body(Readings& readings) const {
  if (height_ <= 0.0F || body_.mapping().plan != BodyPlan::Biped) return 0;
  std::vector<bool> in_trunk(flesh_.size());
  for (int vertex = 0; vertex < flesh_.size(); ++vertex) {
    in_trunk[vertex] = flesh_.main_node(vertex) != kNoNode;
  }
  std::vector<int> in_arms;
  for (const Side side : kSides) {
    const auto arm = find_arm(body_.mapping(), side);
    if (!arm) continue;
    const std::vector<bool> in_arm = beyond(side, Slot::LeftUpperArm);
    const glm::vec3 shoulder = body_.standing()[arm->upper].translation;
    const glm::vec3 bone = offset_between(body_.standing(), arm->upper, arm->lower);
    for (int vertex = 0; vertex < flesh_.size(); ++vertex) {
      if (!in_arm[vertex]) continue;
      in_trunk[vertex] = false;
      // Skin folds into the body at any armpit.
      const bool past_armpit =
          glm::dot(standing_[vertex] - shoulder, bone) > 0.6F * glm::dot(bone, bone);
      if (past_armpit) in_arms.push_back(vertex);
    }
  }
  Solid trunk = solid_of(in_trunk, 0.012F);
  std::vector<int> probes = some_of(in_arms, 1000);
  const auto buried =
      std::erase_if(probes, [&](int vertex) { return trunk.contains(standing_[vertex]); });
  if (probes.empty() || trunk.empty()) return 0;

  const Flesh arms = flesh_.points(probes);
  for (const int frame : spread_over(body_.frame_count(), kMostSkinFrames)) {
    const Pose world = body_.pose(frame);
    trunk.pose(world);
    float inside = 0.0F;
    float deepest = 0.0F;
    for (const glm::vec3& point : arms.posed(world)) {
      if (!trunk.contains(point)) continue;
      ++inside;
      deepest = std::max(deepest, trunk.distance(point, kNoBound));
    }
    const int shown = body_.clip_frame(frame);
    readings[Figure::BodyPenetration].add(100.0F * inside / static_cast<float>(probes.size()),
                                          shown);
    readings[Figure::BodyDepth].add(kCentimetres * deepest, shown);
  }
  return static_cast<int>(in_arms.size() * probes.size() / (probes.size() + buried));
}

void SkinGauge::measure_hands(const std::vector<int>& frames, Readings& readings) const {
  if (height_ <= 0.0F || frames.empty()) return;
  Solid left = solid_of(beyond(Side::Left, Slot::LeftHand), 0.005F);
  Solid right = solid_of(beyond(Side::Right, Slot::LeftHand), 0.005F);
  if (left.empty() || right.empty()) return;
  for (const int frame : some_of(frames, kMostSkinFrames / 2)) {
    const Pose world = body_.pose(frame);
    left.pose(world);
    right.pose(world);
    float gap = kNoBound;
    float overlap = 0.0F;
    for (const auto& [hand, other] : {std::pair{&left, &right}, std::pair{&right, &left}}) {
      for (const glm::vec3& point : hand->vertices()) {
        const bool inside = other->contains(point);
        gap = inside ? 0.0F : other->distance(point, gap);
        if (inside) overlap = std::max(overlap, other->distance(point, kNoBound));
      }
    }
    readings[Figure::TouchGap].add(100.0F * gap / height_, body_.clip_frame(frame));
    readings[Figure::TouchOverlap].add(100.0F * overlap / height_, body_.clip_frame(frame));
  }
}

void SkinGauge::measure_tears(Readings& readings) const {
  constexpr int kFramesSeen = 24;
  if (height_ <= 0.0F) return;
  // An animal is longer than it is tall.
  const auto [back, front] =
      std::ranges::minmax(standing_, {}, [](const glm::vec3& at) { return at.z; });
  const float size = std::max(height_, front.z - back.z);
  for (const int frame : spread_over(body_.frame_count(), kFramesSeen)) {
    const std::vector<glm::vec3> posed = flesh_.posed(body_.pose(frame));
    float most = 0.0F;
    for (const glm::uvec3& corners : flesh_.mesh.triangles) {
      for (int corner = 0; corner < 3; ++corner) {
        const std::uint32_t one = corners[corner];
        const std::uint32_t other = corners[(corner + 1) % 3];
        if (flesh_.mesh.influences_of(one).empty() || flesh_.mesh.influences_of(other).empty())
          continue;
        most = std::max(most, glm::distance(posed[one], posed[other]) -
                                  glm::distance(standing_[one], standing_[other]));
      }
    }
    readings[Figure::Tear].add(100.0F * most / size, body_.clip_frame(frame));
  }
}

std::vector<float> SkinGauge::gaps_to_body(Side side, const std::vector<int>& frames,
                                           float most) const {
  constexpr int kMostPoints = 60;
  if (height_ <= 0.0F || frames.empty()) return {};
  const std::vector<bool> in_hand = beyond(side, Slot::LeftHand);
  const std::array in_arms{beyond(Side::Left, Slot::LeftUpperArm),
                           beyond(Side::Right, Slot::LeftUpperArm)};
  std::vector<bool> in_trunk(flesh_.size());
  std::vector<int> vertices;
  for (int vertex = 0; vertex < flesh_.size(); ++vertex) {
    in_trunk[vertex] =
        flesh_.main_node(vertex) != kNoNode && !in_arms[0][vertex] && !in_arms[1][vertex];
    if (in_hand[vertex]) vertices.push_back(vertex);
  }
  Solid trunk = solid_of(in_trunk, 0.012F);
  if (vertices.empty() || trunk.empty()) return {};
  const Flesh hand = flesh_.points(some_of(vertices, kMostPoints));
  std::vector<float> gaps;
  for (const int frame : frames) {
    const Pose world = body_.pose(frame);
    trunk.pose(world);
    float& gap = gaps.emplace_back(most);
    const std::vector<glm::vec3> points = hand.posed(world);
    for (const glm::vec3& point : points) gap = trunk.distance(point, gap);
    if (trunk.contains(points.front())) gap = 0.0F;
  }
  return gaps;
}

SkinGauge::HandFrames SkinGauge::hands_on_body() const {
  constexpr int kFramesSeen = 40;
  constexpr float kTouching = 0.01F;
  constexpr float kResting = 0.15F;  // Metres a second, against the hips.
  constexpr float kHanging = 0.8F;   // The sine of a forearm's slope.
  HandFrames touches;
  for (const Side side : kSides) {
    const auto arm = find_arm(body_.mapping(), side);
    if (!arm || body_.mapping().plan != BodyPlan::Biped) continue;
    std::vector<int> frames =
        spread_over(std::max(body_.frame_count() - body_.step(), 0), kFramesSeen);
    const auto wrist = [&](int frame) {
      return body_.position(arm->end, frame) - body_.hips(frame);
    };
    std::erase_if(frames, [&](int frame) {
      return Bone{arm->lower, arm->end}.direction(body_, frame).y < -kHanging ||
             glm::distance(wrist(frame), wrist(frame + body_.step())) >
                 kResting * body_.step_seconds();
    });
    const std::vector<float> gaps = gaps_to_body(side, frames, 2.0F * kTouching);
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      if (gaps[i] < kTouching) touches[index_of(side)].push_back(frames[i]);
    }
  }
  return touches;
}

void SkinGauge::measure_hands_on_body(const HandFrames& frames, Readings& readings) const {
  for (const Side side : kSides) {
    const std::vector<int>& some = frames[index_of(side)];
    const std::vector<float> gaps = gaps_to_body(side, some, kNoBound);
    for (std::size_t i = 0; i < gaps.size(); ++i)
      readings[Figure::BodyTouchGap].add(100.0F * gaps[i] / height_, body_.clip_frame(some[i]));
  }
}

void measure_loose_skin(const Performance& body, Readings& readings) {
  constexpr int kFramesSeen = 48;
  const RigData& rig = body.rig();
  const bool has_bare = has_bare_vertices(body.asset());
  if (rig.loose_skin.empty() && !has_bare) return;
  const int hips = rig.mapping.node(Slot::Hips);
  for (const int frame : spread_over(body.frame_count(), kFramesSeen)) {
    const Pose pose = body.pose(frame);
    float gap =
        has_bare ? glm::distance(pose[hips].translation, body.standing()[hips].translation) : 0.0F;
    for (const Follower& loose : rig.loose_skin) {
      const auto carried_by = [&](int node) {
        const Transform centre{rig.skin_centres[loose.node]};
        return transform_point(pose[node], relative_to(rig.reference[node], centre).translation);
      };
      gap = std::max(gap, glm::distance(carried_by(loose.node), carried_by(loose.leader)));
    }
    readings[Figure::SkinLeftBehind].add(kCentimetres * gap, frame);
  }
}

std::vector<int> palm_touches(const Performance& body) {
  constexpr float kTwoPalmsThick = 0.06F;
  constexpr float kGive = 0.01F;
  const auto left = find_arm(body.mapping(), Side::Left);
  const auto right = find_arm(body.mapping(), Side::Right);
  if (!left || !right || body.mapping().plan != BodyPlan::Biped) return {};
  std::vector<float> gaps(body.frame_count());
  for (int frame = 0; frame < body.frame_count(); ++frame) {
    const Pose world = body.pose(frame);
    gaps[frame] = glm::distance(palm_of(body, *left, world), palm_of(body, *right, world));
  }
  // Hands differ in thickness, so each approach touches only about where it is closest.
  std::vector<int> frames;
  for (auto first = gaps.begin(); first != gaps.end();) {
    const auto is_near = [](float gap) { return gap < kTwoPalmsThick; };
    first = std::find_if(first, gaps.end(), is_near);
    const auto end = std::find_if_not(first, gaps.end(), is_near);
    for (const auto closest = std::min_element(first, end); first != end; ++first) {
      if (*first < *closest + kGive) frames.push_back(static_cast<int>(first - gaps.begin()));
    }
  }
  return frames;
}

}  // namespace understudy::measure
