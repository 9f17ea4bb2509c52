#include <algorithm>

#include "check/metrics/bones.h"
#include "check/preview/sheet.h"
#include "math/math.h"

namespace understudy::preview {
namespace {

using Features = std::vector<glm::vec3>;

/// The limbs' joints as the hips see them, then the hips' height and tilt, and the time. Or
/// else the curves.
Features features_at(const measure::Performance& body, const std::vector<measure::Bone>& bones,
                     int frame, bool by_face) {
  const int hips = body.mapping().node(Slot::Hips);
  const glm::quat to_hips =
      body.standing()[hips].rotation * glm::conjugate(body.pose(frame)[hips].rotation);
  Features features;
  for (const measure::Bone& bone : bones) {
    features.push_back(to_hips * (body.position(bone.to, frame) - body.hips(frame)));
  }
  features.push_back(to_hips * kUp);
  features.emplace_back(2.0F * body.hips(frame).y, 0.3F * frame / body.frame_count(), 0.0F);
  if (by_face && !body.clip().curves.empty()) features.clear();
  for (const Curve& curve : body.clip().curves) {
    if (by_face) features.emplace_back(curve.values[body.clip_frame(frame)]);
  }
  return features;
}

float squared_distance(const Features& a, const Features& b) {
  float sum = 0.0F;
  for (std::size_t i = 0; i < a.size(); ++i) sum += glm::dot(a[i] - b[i], a[i] - b[i]);
  return sum;
}

}  // namespace

std::vector<int> telling_frames(const measure::Performance& body, int count, bool by_face) {
  std::vector<int> candidates = measure::spread_over(body.frame_count(), 2000);
  if (std::ssize(candidates) <= count) return candidates;
  const auto bones = measure::limb_bones(body.mapping(), measure::Limbs::All);
  std::vector<Features> poses;
  poses.reserve(candidates.size());
  for (const int frame : candidates) poses.push_back(features_at(body, bones, frame, by_face));
  Features usual(poses[0].size(), glm::vec3(0.0F));
  for (const Features& pose : poses) {
    for (std::size_t i = 0; i < pose.size(); ++i)
      usual[i] += pose[i] / static_cast<float>(poses.size());
  }

  std::vector<float> novelty(poses.size());
  for (std::size_t i = 0; i < poses.size(); ++i) novelty[i] = squared_distance(poses[i], usual);
  std::vector<int> frames;
  while (std::ssize(frames) < count) {
    const auto best = std::ranges::max_element(novelty) - novelty.begin();
    for (std::size_t i = 0; i < poses.size(); ++i) {
      const float distance = squared_distance(poses[i], poses[best]);
      novelty[i] = frames.empty() ? distance : std::min(novelty[i], distance);
    }
    frames.push_back(candidates[best]);
  }
  std::ranges::sort(frames);
  return frames;
}

}  // namespace understudy::preview
