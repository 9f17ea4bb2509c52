// Rotations from joint positions. A position shows where a bone points, and not how it is rolled:
// that comes from the hips, the collars and the bends of knees and elbows.
#include <algorithm>
#include <optional>

#include "formats/smpl/body.h"
#include "math/math.h"
#include "math/statistics.h"

namespace understudy::smpl {
namespace {

/// What a frame shows of a bone's roll.
struct RollClue {
  float angle = 0.0F;
  float weight = 0.0F;  ///< From 0 to 1.
};

/// Where the clues are weak, the roll leans on the frames around, and in the end on none at all.
std::vector<float> bridge_rolls(const std::vector<RollClue>& clues) {
  constexpr float kKeptPerFrame = 0.85F;
  constexpr float kPullToNone = 0.05F;
  std::vector<glm::vec2> sums(clues.size(), glm::vec2(0.0F));
  for (const bool forward : {true, false}) {
    glm::vec2 carried(0.0F);
    for (std::size_t step = 0; step < clues.size(); ++step) {
      const std::size_t frame = forward ? step : clues.size() - 1 - step;
      const auto [angle, weight] = clues[frame];
      carried = glm::mix((kKeptPerFrame * carried) + glm::vec2(kPullToNone, 0.0F),
                         glm::vec2(std::cos(angle), std::sin(angle)), weight);
      sums[frame] += carried;
    }
  }
  std::vector<float> rolls;
  rolls.reserve(sums.size());
  for (const glm::vec2& sum : sums) rolls.push_back(std::atan2(sum.y, sum.x));
  return rolls;
}

/// The axis about which a joint mostly bends, at rest.
std::optional<glm::vec3> hinge_of(int joint) {
  if (joint == kLeftElbow) return -kUp;
  if (joint == kRightElbow) return kUp;
  const bool of_leg =
      joint == kLeftKnee || joint == kRightKnee || joint == kLeftAnkle || joint == kRightAnkle;
  return of_leg ? std::optional(kLeft) : std::nullopt;
}

class Fitter {
 public:
  Fitter(Skeleton& body, std::span<const glm::vec3> positions)
      : body_(body),
        positions_(positions),
        frames_(static_cast<int>(positions.size()) / body.size()),
        turns_(body.size(), std::vector<glm::quat>(frames_)) {}

  Clip fit() && {
    fit_trunk();
    for (int joint = 1; joint < body_.size(); ++joint) measure_bone(joint);
    stand_on_floor(body_);
    for (int joint = 1; joint < body_.size(); ++joint) {
      if (joint == kSpine3) continue;
      const int child = child_of(joint);
      for (int frame = 0; frame < frames_; ++frame) aim(joint, child, frame);
      if (hinge_of(child) && !hinge_of(joint)) roll_limb(joint, *hinge_of(child));
    }
    return make_clip();
  }

 private:
  [[nodiscard]] const glm::vec3& at(int joint, int frame) const {
    return positions_[(static_cast<std::size_t>(frame) * body_.size()) + joint];
  }
  [[nodiscard]] int parent_of(int joint) const { return body_.nodes[joint].parent; }
  [[nodiscard]] glm::vec3& offset(int joint) const { return body_.nodes[joint].rest.translation; }
  [[nodiscard]] glm::vec3 bone_to(int joint, int frame) const {
    return at(joint, frame) - at(parent_of(joint), frame);
  }
  [[nodiscard]] int child_of(int joint) const {
    const auto child = std::ranges::find(body_.nodes, joint, &Node::parent);
    return child == body_.nodes.end() ? kNoNode : static_cast<int>(child - body_.nodes.begin());
  }
  /// Where the bones that are fitted so far put the joint.
  [[nodiscard]] glm::vec3 fitted(int joint, int frame) const {
    glm::vec3 place = at(kPelvis, frame);
    for (; joint != kPelvis; joint = parent_of(joint)) {
      place += turns_[parent_of(joint)][frame] * offset(joint);
    }
    return place;
  }

  /// The pelvis and the chest each carry three joints, which fix their turn.
  void fit_trunk() {
    const auto pelvis_axes = [](const auto& bone) {
      return frame_from(bone(kLeftHip) - bone(kRightHip),
                        (2.0F * bone(kSpine1)) - bone(kLeftHip) - bone(kRightHip));
    };
    const auto chest_axes = [](const auto& bone) {
      return frame_from(bone(kLeftCollar) - bone(kRightCollar),
                        bone(kNeck) + bone(kLeftCollar) + bone(kRightCollar));
    };
    const auto at_rest = [this](int joint) { return offset(joint); };
    for (int frame = 0; frame < frames_; ++frame) {
      const auto now = [&](int joint) { return bone_to(joint, frame); };
      turns_[kPelvis][frame] = pelvis_axes(now) * glm::conjugate(pelvis_axes(at_rest));
      turns_[kSpine3][frame] = chest_axes(now) * glm::conjugate(chest_axes(at_rest));
    }
  }

  void measure_bone(int joint) {
    const int parent = parent_of(joint);
    std::vector<glm::vec3> bones;
    std::vector<float> lengths;
    for (int frame = 0; frame < frames_; ++frame) {
      lengths.push_back(glm::length(bone_to(joint, frame)));
      if (parent != kPelvis && parent != kSpine3) continue;
      bones.push_back(glm::conjugate(turns_[parent][frame]) * bone_to(joint, frame));
    }
    offset(joint) = bones.empty() ? median(lengths) * glm::normalize(offset(joint)) : median(bones);
  }

  /// The shortest swing from the parent's turn, after a hinge has bent, or the spine has taken its
  /// share of the turn of the chest.
  void aim(int joint, int child, int frame) {
    glm::quat& turn = turns_[joint][frame] = turns_[parent_of(joint)][frame];
    if (joint == kSpine1 || joint == kSpine2) {
      turn = glm::slerp(turn, turns_[kSpine3][frame], joint == kSpine1 ? 1.0F / 3.0F : 0.5F);
    }
    if (child == kNoNode) return;
    const glm::vec3 wanted = at(child, frame) - fitted(joint, frame);
    if (const auto hinge = hinge_of(joint)) {
      turn *= glm::angleAxis(signed_angle(offset(child), glm::conjugate(turn) * wanted, *hinge),
                             *hinge);
    }
    turn = glm::normalize(arc(turn * offset(child), wanted) * turn);
  }

  /// The roll of the upper bone that lets the middle joint bend about `hinge` alone.
  [[nodiscard]] RollClue clue_in_bend(int upper, const glm::vec3& hinge, int frame) const {
    const int middle = child_of(upper);
    const int end = child_of(middle);
    const glm::vec3 above = unit_or(offset(middle), kForward);
    const glm::vec3 below = unit_or(offset(end), kForward);
    const glm::vec3 seen = glm::conjugate(turns_[upper][frame]) * unit_or(bone_to(end, frame), kUp);
    // The bones lean out of the hinge's plane, and keep that lean as they bend.
    const float lean = glm::dot(below, hinge);
    const float radius = glm::length(reject(below, hinge));
    const float cosine = (glm::dot(above, seen) - (glm::dot(above, hinge) * lean)) /
                         std::max(radius * glm::length(reject(above, hinge)), 1e-6F);
    const float bend = std::acos(std::clamp(cosine, -1.0F, 1.0F));
    const glm::vec3 bent = glm::angleAxis(bend, hinge) * unit_or(reject(above, hinge), kForward);
    return {signed_angle((radius * bent) + (lean * hinge), seen, above),
            smoothstep(12.0F * kDegree, 30.0F * kDegree, bend)};
  }

  /// A straight leg is rolled as its foot points, unless that is along the leg.
  [[nodiscard]] RollClue clue_in_foot(int hip, int frame) const {
    const int foot = hip - kLeftHip + kLeftFoot;
    const glm::vec3 axis = unit_or(offset(child_of(hip)), kUp);
    const glm::vec3 seen = glm::conjugate(turns_[hip][frame]) * unit_or(bone_to(foot, frame), kUp);
    return {signed_angle(offset(foot), seen, axis),
            smoothstep(0.3F, 0.7F, glm::length(reject(seen, axis)))};
  }

  void roll_limb(int upper, const glm::vec3& hinge) {
    std::vector<RollClue> clues;
    for (int frame = 0; frame < frames_; ++frame) {
      RollClue& clue = clues.emplace_back(clue_in_bend(upper, hinge, frame));
      if (parent_of(upper) != kPelvis) continue;
      const RollClue foot = clue_in_foot(upper, frame);
      const float added = (1.0F - clue.weight) * foot.weight;
      if (added <= 0.0F) continue;
      clue.weight += added;
      clue.angle = std::lerp(clue.angle, unwrap_angle(foot.angle, clue.angle), added / clue.weight);
    }
    const std::vector<float> rolls = bridge_rolls(clues);
    const glm::vec3 axis = unit_or(offset(child_of(upper)), kUp);
    for (int frame = 0; frame < frames_; ++frame) {
      turns_[upper][frame] *= glm::angleAxis(rolls[frame], axis);
    }
  }

  Clip make_clip() {
    Clip clip{.frame_count = frames_, .tracks = std::vector<Track>(body_.size())};
    for (int joint = body_.size() - 1; joint >= 0; --joint) {
      for (int frame = 0; frame < frames_; ++frame) {
        if (joint == kPelvis) {
          clip.tracks[joint].translations.push_back(at(joint, frame));
        } else {
          turns_[joint][frame] =
              glm::conjugate(turns_[parent_of(joint)][frame]) * turns_[joint][frame];
        }
      }
      if (child_of(joint) != kNoNode) clip.tracks[joint].rotations = std::move(turns_[joint]);
    }
    return clip;
  }

  Skeleton& body_;
  std::span<const glm::vec3> positions_;
  int frames_;
  std::vector<std::vector<glm::quat>> turns_;  ///< Of each joint on each frame, in the world.
};

}  // namespace

Clip fit_to_positions(Skeleton& body, std::span<const glm::vec3> positions) {
  return Fitter(body, positions).fit();
}

}  // namespace understudy::smpl
