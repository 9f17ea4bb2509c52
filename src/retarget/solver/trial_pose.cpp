#include "retarget/solver/trial_pose.h"

#include "retarget/goals/two_bone.h"

namespace understudy {

namespace {

/// Within a third of a degree, which is all that a joint's limits need.
float rough_atan2(float y, float x) {
  const float ratio = (std::abs(x) - std::abs(y)) / (std::abs(x) + std::abs(y) + 1e-30F);
  const float acute = (0.25F * kPi) + (ratio * ((0.1878F * ratio * ratio) - 0.9732F));
  return std::copysign(x < 0.0F ? kPi - acute : acute, y);
}

}  // namespace

TrialPose::TrialPose(const RigData& rig, const Linkage& linkage)
    : rig_(&rig),
      linkage_(&linkage),
      joints_(linkage.links().size()),
      charts_(linkage.block_count()) {}

[[gnu::flatten]] void TrialPose::load(FrameView transferred, float heading) {
  frame_ = transferred;
  const std::vector<Link>& links = linkage_->links();
  hips_axes_ = rig_->delta_of(transferred, links.front().node);
  charts_[kShiftBlock].axes = heading == 0.0F ? kIdentity : glm::angleAxis(heading, kUp);
  for (std::size_t index = 0; index < links.size(); ++index) {
    const Link& link = links[index];
    Joint& joint = joints_[index];
    joint.was = transferred[link.node];
    if (!link.is_hinge) continue;
    const Transform& above = joints_[link.parent].was;
    joint.hinge = above.rotation * link.hinge;
    if (link.next == kNoNode) continue;
    const glm::vec3 upper = joint.was.translation - above.translation;
    const glm::vec3 lower = transferred[link.next].translation - joint.was.translation;
    joint.hinge = bending_axis(upper, lower, joint.hinge);
    joint.bend =
        rough_atan2(glm::dot(glm::cross(upper, lower), joint.hinge), glm::dot(upper, lower));
  }
}

void TrialPose::correct(std::span<const Block> corrections) {
  const std::vector<Link>& links = linkage_->links();
  shift_ = charts_[kShiftBlock].axes * (rig_->shape.bulk * glm::vec3(corrections[kShiftBlock]));
  for (std::size_t index = 0; index < links.size(); ++index) {
    const Link& link = links[index];
    Joint& joint = joints_[index];
    const glm::quat above = link.turns_with == kNoLink ? kIdentity : joints_[link.turns_with].turn;
    joint.turn = above;
    if (link.block != kNoBlock) {
      Chart& chart = charts_[link.block];
      chart.half = 0.5F * corrections[link.block];
      glm::vec3 half = joint.hinge * chart.half.w;
      if (link.is_hinge) {
        joint.hinge_now = above * joint.hinge;
      } else {
        half = hips_axes_ * (link.share * glm::vec3(chart.half));
        chart.axes = above * hips_axes_;
      }
      joint.turn = above * glm::quat(1.0F, half) * (1.0F / std::sqrt(1.0F + glm::dot(half, half)));
    }
    joint.now.rotation = joint.turn * joint.was.rotation;
    if (link.parent == kNoLink) {
      joint.now.translation = joint.was.translation + shift_;
    } else {
      const Joint& parent = joints_[link.parent];
      joint.now.translation =
          parent.now.translation + parent.turn * (joint.was.translation - parent.was.translation);
    }
  }
}

Transform TrialPose::carried(int node, int link) const {
  const Transform was = frame_.value()[node];
  if (link == kNoLink) return was;
  const Joint& joint = joints_[link];
  return {joint.now.translation + joint.turn * (was.translation - joint.was.translation),
          joint.turn * was.rotation};
}

float TrialPose::bend(int link) const {
  return joints_[link].bend +
         (2.0F * rough_atan2(charts_[linkage_->links()[link].block].half.w, 1.0F));
}

void TrialPose::add_moment(Slopes& slopes, int index, const glm::vec3& moment) const {
  const Link& link = linkage_->links()[index];
  if (link.is_hinge) {
    slopes.add(link.block, {0.0F, 0.0F, 0.0F, glm::dot(moment, joints_[index].hinge_now)});
  } else if (link.block != kNoBlock) {
    slopes.add(link.block, {link.share * moment, 0.0F});
  }
}

glm::vec3 TrialPose::turn_of(int node) const {
  const glm::quat& turn = joints_[linkage_->link_of(node)].turn;
  return std::copysign(2.0F, turn.w) * glm::vec3(turn.x, turn.y, turn.z);
}

void TrialPose::add_turn_slopes(Slopes& slopes, int node, const glm::vec3& axis) const {
  const std::vector<Link>& links = linkage_->links();
  for (int link = linkage_->link_of(node); link != kNoLink && !links[link].in_trunk;
       link = links[link].turns_with)
    add_moment(slopes, link, axis);
}

void TrialPose::add_slopes(Slopes& slopes, int node, const glm::vec3& point,
                           const glm::vec3& direction, Reach reach) const {
  const glm::vec3 scaled = direction / rig_->shape.bulk;
  glm::vec3 end = point;
  // The moment of all that turns with a link further up.
  glm::vec3 passed(0.0F);
  int passed_to = kNoLink;
  for (int index = linkage_->link_of(node); index != kNoLink;) {
    const Link& link = linkage_->links()[index];
    if (link.in_trunk && reach == Reach::Limb) return;
    const Joint& joint = joints_[index];
    glm::vec3 moment = glm::cross(end - joint.now.translation, scaled);
    if (index == passed_to) moment += std::exchange(passed, glm::vec3(0.0F));
    add_moment(slopes, index, moment);
    if (link.turns_with != kNoLink) {
      passed += moment;
      passed_to = link.turns_with;
    }
    end = joint.now.translation;
    index = link.parent;
  }
  slopes.add(kShiftBlock, {direction, 0.0F});
}

Block TrialPose::to_step(int block, const Block& change) const {
  const auto& [half, axes] = charts_[block];
  const glm::vec3 ball(half);
  const glm::vec3 turn(change);
  return {axes * (turn + glm::cross(ball, turn)) / (1.0F + glm::dot(ball, ball)),
          change.w / (1.0F + (half.w * half.w))};
}

Block TrialPose::to_change(int block, const Block& step) const {
  const auto& [half, axes] = charts_[block];
  const glm::vec3 ball(half);
  const glm::vec3 turn = glm::conjugate(axes) * glm::vec3(step);
  return {turn - glm::cross(ball, turn) + (ball * glm::dot(ball, turn)),
          step.w * (1.0F + (half.w * half.w))};
}

void TrialPose::write(const Frame& frame) const {
  for (const int node : frame.rows().nodes()) {
    if (linkage_->link_of(node) != kNoLink) frame.set(node, (*this)[node]);
  }
}

}  // namespace understudy
