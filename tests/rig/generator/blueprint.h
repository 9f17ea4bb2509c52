// A generated rig while it is built: in metres, standing on the origin and facing +Z.
#pragma once
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <vector>

#include "base/slots.h"
#include "math/math.h"
#include "rig/generator/generated_rig.h"

namespace understudy::test {

/// Random numbers that are the same with every standard library. A copy repeats them, which is how
/// the right side comes to mirror the left.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_((seed * 2654435761U) | 1U) { engine_.discard(4); }

  float between(float low, float high) {
    return low + ((high - low) * static_cast<float>(engine_() / 16 % 100'000) / 1e5F);
  }
  /// Evenly spread in its logarithm.
  float scale(float low, float high) { return std::exp(between(std::log(low), std::log(high))); }
  bool chance(float probability) { return between(0.0F, 1.0F) < probability; }
  int below(std::size_t count) { return static_cast<int>(engine_() / 16 % count); }
  /// An index, each as likely as its entry in `shares`.
  int weighted(std::initializer_list<int> shares) {
    int total = 0;
    for (const int share : shares) total += share;
    int index = 0;
    for (int left = below(total); left >= shares.begin()[index]; ++index)
      left -= shares.begin()[index];
    return index;
  }
  glm::vec3 within(float reach) {
    const float x = between(-reach, reach);
    const float y = between(-reach, reach);
    return {x, y, between(-reach, reach)};
  }
  glm::quat rotation() {
    const glm::vec3 axis = within(1.0F);
    return glm::normalize(glm::quat(between(-1.0F, 1.0F), axis));
  }
  std::string word(std::initializer_list<const char*> words) {
    return words.begin()[below(words.size())];
  }
  /// Dice of their own, for a part.
  Dice split() { return Dice(static_cast<unsigned>(engine_())); }

 private:
  std::minstd_rand engine_;
};

/// The words of one naming convention.
struct Words {
  std::string hips, spine, neck, head;
  std::string clavicle, upper_arm, forearm, hand;
  std::string thigh, shin, foot, toes;
  std::array<std::string, kFingerCount> fingers;
};

struct Bone {
  std::string name;  ///< Without its side.
  Side side = Side::Centre;
  int parent = kNoNode;
  glm::vec3 at{0.0F};
  glm::vec3 tail{0.0F};
  float radius = 0.0F;   ///< Of the skin from `at` to `tail`; 0 for none.
  int leader = kNoNode;  ///< What it moves with, if that is not its parent.
  bool has_end = false;  ///< Whether it gets an end marker at its tail, in rigs that have those.
  bool is_joint = true;
};

/// Metres.
struct Build {
  float leg, ankle, trunk, arm, hand, head, shoulders, hips, girth;

  [[nodiscard]] float hip_height() const { return leg + ankle; }
  [[nodiscard]] float shoulder_height() const { return hip_height() + trunk; }
};

struct Blueprint {
  std::vector<Bone> bones;
  std::array<std::vector<int>, kSlotCount> answers;
  BodyPlan plan = BodyPlan::Biped;
  Words words;
  Build build{};
  bool named = true;
  bool skinned = false;
  bool has_ends = false;
  int root = kNoNode;  ///< What controls hang from.
  int chest = kNoNode;
  std::string traits;

  Bone& operator[](int bone) { return bones[bone]; }
  int add(Bone bone) {
    bones.push_back(std::move(bone));
    return static_cast<int>(bones.size()) - 1;
  }
  void answer(Side side, Slot left, int bone) {
    answers[index_of(on_side(side, left))].push_back(bone);
  }
  /// The best answer so far, or kNoNode.
  [[nodiscard]] int bone_in(Side side, Slot left) const {
    const std::vector<int>& answer = answers[index_of(on_side(side, left))];
    return answer.empty() ? kNoNode : answer.front();
  }
  /// Notes a trait once, and passes on whether the rig has it.
  bool has(bool it_does, const std::string& trait) {
    if (it_does && traits.find(trait) == std::string::npos) traits += trait + "; ";
    return it_does;
  }
  /// Joints along a line, numbered from 1, each the parent of the next. Returns the last.
  int add_run(const Bone& whole, int count, Dice& dice, float wander = 0.0F);
};

inline glm::vec3 on(Side side, const glm::vec3& left) {
  return {side == Side::Right ? -left.x : left.x, left.y, left.z};
}

// The steps, in their order.
Words choose_words(Dice& dice);
void add_biped(Blueprint& rig, Dice& dice);
void add_quadruped(Blueprint& rig, Dice& dice);
/// On `palm`, the hand or else the forearm, whose tail is at the knuckles.
void add_fingers(Blueprint& rig, Dice& dice, Side side, int palm, const glm::vec3& wrist);
/// Hair, face, clothes, tail and wings; then correctives, controls and end markers.
void add_extras(Blueprint& rig, Dice& dice);
/// Moves the bones from the T-pose to a rest pose.
void strike_rest_pose(Blueprint& rig, Dice& dice);
/// How each bone has moved in some frame of motion.
std::vector<Transform> random_frame(const Blueprint& rig, Dice& dice, float vigour);
std::vector<std::string> full_names(Blueprint& rig, Dice& dice);

}  // namespace understudy::test
