#include "samples/flesh.h"

#include <algorithm>
#include <map>

namespace understudy::samples {
namespace {

constexpr std::size_t kMostInfluences = 4;

/// Puts a limb that was described on the left onto `side`, less the joints that the figure lacks.
Limb on(Side side, Shape shape, std::vector<Link> links) {
  std::erase_if(links, [](const Link& link) { return link.node == kNoNode; });
  for (Link& link : links) {
    link.point = mirrored(side, link.point);
    link.direction = mirrored(side, link.direction);
  }
  return {mirrored(side, std::move(shape)), std::move(links), side};
}

/// The links of the segment in the slot `left`: its own joint, and halfway its twist joint.
void add_segment(std::vector<Link>& links, const Anatomy& anatomy, Side side, Slot left,
                 float half_width) {
  const FigureJoints& joints = anatomy.joints;
  const glm::vec3 from = anatomy.world[joints.node(left)].translation;
  const glm::vec3 along = anatomy.world[joints.node(next_slot(left))].translation - from;
  const glm::vec3 direction = glm::normalize(along);
  links.push_back({joints.node(on_side(side, left)), from, direction, half_width});
  const auto twist = std::ranges::find(joints.twists, on_side(side, left), &TwistJoint::segment);
  if (twist == joints.twists.end()) return;
  const float length = glm::length(along);
  links.push_back({twist->node, from + 0.3F * along, direction, 0.3F * length});
  // A twist joint near the body holds the roll back, so the segment's own joint has the far end.
  if (left == Slot::LeftUpperArm || left == Slot::LeftUpperLeg) {
    std::swap(links.back().node, links[links.size() - 2].node);
    links.back().point = from + 0.55F * along;
  }
}

std::vector<Link> arm_links(const Anatomy& anatomy, Side side) {
  const Landmarks& at = anatomy.at;
  const auto node = [&](Slot left) { return anatomy.joints.node(on_side(side, left)); };
  std::vector<Link> links{
      {anatomy.joints.spine.back()},
      {node(Slot::LeftShoulder), glm::mix(at.arm[0], at.arm[1], 0.35F), kLeft, 0.07F * at.unit}};
  add_segment(links, anatomy, side, Slot::LeftUpperArm, 0.06F * at.unit);
  add_segment(links, anatomy, side, Slot::LeftLowerArm, 0.05F * at.unit);
  links.push_back({node(Slot::LeftHand), at.arm[3], at.arm_drop * kLeft, 0.02F * at.hand_unit});
  return links;
}

std::vector<Link> leg_links(const Anatomy& anatomy, Side side) {
  const Landmarks& at = anatomy.at;
  const auto node = [&](Slot left) { return anatomy.joints.node(on_side(side, left)); };
  std::vector<Link> links{{anatomy.joints.node(Slot::Hips)}};
  add_segment(links, anatomy, side, Slot::LeftUpperLeg, 0.09F * at.unit);
  add_segment(links, anatomy, side, Slot::LeftLowerLeg, 0.06F * at.unit);
  links.push_back(
      {node(Slot::LeftFoot), at.leg[2] + 0.015F * at.foot_unit * kUp, -kUp, 0.025F * at.foot_unit});
  return links;
}

Limb trunk(const Anatomy& anatomy, float girth, float thigh_radius) {
  const Landmarks& at = anatomy.at;
  const float u = at.unit;
  const float length = at.neck.y - at.leg[0].y;
  const auto level = [&](float share) { return (at.leg[0].y + (share * length)) * kUp; };
  const float neck = 0.043F * u * std::sqrt(girth);
  Limb limb;
  limb.shape = {
      ellipsoid(level(0.07F),
                {at.leg[0].x + (0.7F * thigh_radius), 0.22F * length, 0.112F * u * girth}),
      ellipsoid(
          level(0.36F) + 0.05F * u * (girth - 0.8F) * kForward,
          {0.132F * u * std::pow(girth, 1.1F), 0.32F * length, 0.1F * u * std::pow(girth, 1.6F)},
          0.05F * u),
      ellipsoid(level(0.69F), {0.8F * at.arm[1].x, 0.3F * length, 0.112F * u * girth}, 0.05F * u),
      {at.neck - 0.04F * u * kUp, at.head + 0.02F * u * kUp, neck, neck, 0.025F * u}};
  const FigureJoints& joints = anatomy.joints;
  limb.links.push_back({joints.node(Slot::Hips)});
  const auto add = [&](int node, float half_width) {
    limb.links.push_back({node, anatomy.world[node].translation, kUp, half_width});
  };
  for (const int node : joints.spine) add(node, 0.6F * length / (joints.spine.size() + 1.0F));
  for (const int node : joints.neck) add(node, 0.03F * u);
  add(joints.node(Slot::Head), 0.03F * u);
  return limb;
}

Shape arm_shape(const Landmarks& at, float girth) {
  const float r = at.unit * std::pow(girth, 0.8F);
  const auto& [collar, shoulder, elbow, wrist] = at.arm;
  const glm::vec3 forearm = glm::mix(elbow, wrist, 0.25F);
  return {{collar, shoulder, 0.05F * r, 0.052F * r, 0.035F * at.unit},
          {shoulder, elbow, 0.052F * r, 0.039F * r, 0.01F * at.unit},
          {elbow, forearm, 0.039F * r, 0.04F * r},
          {forearm, glm::mix(elbow, wrist, 0.9F), 0.04F * r, 0.025F * at.hand_unit}};
}

Shape leg_shape(const Landmarks& at, float thigh_radius) {
  const float r = thigh_radius;
  const glm::vec3 calf = glm::mix(at.leg[1], at.leg[2], 0.3F) - 0.08F * r * kForward;
  return {{at.leg[0] - 0.2F * r * kUp, at.leg[1], r, 0.7F * r, 0.025F * at.unit},
          {at.leg[1], calf, 0.7F * r, 0.71F * r},
          {calf, at.leg[2] + 0.01F * at.unit * kUp, 0.71F * r, 0.034F * at.foot_unit}};
}

Limb finger(const Anatomy& anatomy, Side side, int index) {
  const auto& points = anatomy.at.fingers[index];
  const float h = anatomy.at.hand_unit;
  const glm::vec3 along = glm::normalize(points[3] - points[0]);
  const float base = (index == 0 ? 0.016F : 0.0102F) * h;
  const float tip = (index == 0 ? 0.0105F : 0.0088F) * h;
  std::vector<Link> links{{anatomy.joints.node(on_side(side, Slot::LeftHand))}};
  for (int joint = 0; joint < kFingerJointCount; ++joint) {
    links.push_back({anatomy.joints.node(finger_slot(side, index, joint)), points[joint], along,
                     (joint == 0 ? 0.014F : 0.009F) * h});
  }
  return on(side, {{points[0], points[3] - 0.6F * tip * along, base, tip, 0.003F * h}}, links);
}

}  // namespace

Shape mirrored(Side side, Shape left) {
  for (Blob& blob : left) {
    blob.from = mirrored(side, blob.from);
    blob.to = mirrored(side, blob.to);
  }
  return left;
}

Shape Flesh::shape() const {
  Shape all;
  for (const Limb& limb : limbs) all.insert(all.end(), limb.shape.begin(), limb.shape.end());
  return all;
}

std::vector<Influence> Flesh::influences_at(const glm::vec3& point) const {
  std::vector<float> distances;
  distances.reserve(limbs.size());
  for (const Limb& limb : limbs) distances.push_back(distance_to(limb.shape, point));
  const float nearest = std::ranges::min(distances);

  std::map<int, float> weights;
  for (std::size_t index = 0; index < limbs.size(); ++index) {
    const Limb& limb = limbs[index];
    float share = 1.0F - smoothstep(0.0F, softness, distances[index] - nearest);
    // One thigh must not drag the other, however close they are.
    if (limb.side != Side::Centre) {
      share *= smoothstep(-0.2F * softness, 0.2F * softness, mirrored(limb.side, point).x);
    }
    int node = limb.links.front().node;
    for (const Link& link : std::span(limb.links).subspan(1)) {
      const float passed = smoothstep(-link.half_width, link.half_width,
                                      glm::dot(point - link.point, link.direction));
      weights[node] += share * (1.0F - passed);
      share *= passed;
      node = link.node;
    }
    weights[node] += share;
  }

  std::vector<Influence> influences;
  for (const auto& [node, weight] : weights) {
    if (weight > 1e-3F) influences.push_back({node, weight});
  }
  std::ranges::stable_sort(influences, std::greater(), &Influence::weight);
  influences.resize(std::min(influences.size(), kMostInfluences));
  float total = 0.0F;
  for (const Influence& influence : influences) total += influence.weight;
  for (Influence& influence : influences) influence.weight /= total;
  return influences;
}

Flesh body_flesh(const Anatomy& anatomy, float girth) {
  const Landmarks& at = anatomy.at;
  const float thigh_radius = std::min(0.08F * at.unit * girth, 0.84F * at.leg[0].x);
  Flesh flesh{.limbs = {trunk(anatomy, girth, thigh_radius)}, .softness = 0.07F * at.unit};
  for (const Side side : kSides) {
    flesh.limbs.push_back(on(side, arm_shape(at, girth), arm_links(anatomy, side)));
    flesh.limbs.push_back(on(side, leg_shape(at, thigh_radius), leg_links(anatomy, side)));
  }
  return flesh;
}

Flesh hand_flesh(const Anatomy& anatomy, Side side) {
  const Landmarks& at = anatomy.at;
  const float h = at.hand_unit;
  const glm::vec3& wrist = at.arm[3];
  const glm::vec3 outward = at.arm_drop * kLeft * h;
  Shape palm{{wrist - 0.025F * outward, wrist + 0.004F * outward, 0.024F * h, 0.021F * h}};
  for (int index = 1; index < kFingerCount; ++index) {
    const glm::vec3& knuckle = at.fingers[index][0];
    palm.push_back({glm::mix(wrist + 0.02F * outward, knuckle, 0.25F), knuckle - 0.006F * outward,
                    0.013F * h, 0.0105F * h, 0.012F * h});
  }
  Flesh flesh{.limbs = {on(side, palm, arm_links(anatomy, side))}, .softness = 0.006F * h};
  for (int index = 0; index < kFingerCount; ++index) {
    flesh.limbs.push_back(finger(anatomy, side, index));
  }
  return flesh;
}

Flesh foot_flesh(const Anatomy& anatomy, Side side) {
  const Landmarks& at = anatomy.at;
  const float f = at.foot_unit;
  const auto point = [&](float up, float forward) {
    return glm::vec3(at.heel.x, up * f, forward * f);
  };
  const Shape shoe{
      {point(0.022F, -0.018F), point(0.014F, 0.155F), 0.043F * f, 0.05F * f, 0.0F, {1, 0.85F, 1}},
      {point(0.06F, 0.01F), point(0.03F, 0.1F), 0.036F * f, 0.028F * f, 0.02F * f},
      {point(0.05F, -0.008F), point(0.085F, -0.002F), 0.04F * f, 0.041F * f, 0.012F * f}};
  std::vector<Link> links = leg_links(anatomy, side);
  links.push_back(
      {anatomy.joints.node(on_side(side, Slot::LeftToes)), at.leg[3], kForward, 0.025F * f});
  return {.limbs = {on(side, shoe, links)}, .softness = 0.01F * f};
}

Flesh head_flesh(const Anatomy& anatomy) {
  const Landmarks& at = anatomy.at;
  const float h = at.head_unit;
  const Shape skull{
      ellipsoid(at.head + h * glm::vec3(0.0F, 0.1F, 0.005F), h * glm::vec3(0.092F, 0.1F, 0.098F)),
      ellipsoid(at.head + h * glm::vec3(0.0F, 0.045F, 0.022F),
                h * glm::vec3(0.076F, 0.066F, 0.074F), 0.03F * h)};
  return {.limbs = {{.shape = skull, .links = {{anatomy.joints.node(Slot::Head)}}}}};
}

}  // namespace understudy::samples
