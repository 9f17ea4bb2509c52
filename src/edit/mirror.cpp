#include <algorithm>
#include <array>
#include <utility>

#include "base/slots.h"
#include "edit/edits.h"
#include "retarget/face/clip_face.h"
#include "rig/anatomy.h"

namespace understudy {
namespace {

bool is_small_letter(char letter) { return letter >= 'a' && letter <= 'z'; }
bool is_capital(char letter) { return letter >= 'A' && letter <= 'Z'; }

/// Whether `word` stands at `at` by itself, between separators or changes of case.
bool has_word_at(std::string_view name, std::size_t at, std::string_view word) {
  if (!name.substr(at).starts_with(word)) return false;
  const char before = at > 0 ? name[at - 1] : ' ';
  const char after = at + word.size() < name.size() ? name[at + word.size()] : ' ';
  const char third = at + word.size() + 1 < name.size() ? name[at + word.size() + 1] : ' ';
  if (is_small_letter(word.front())) {
    return !is_small_letter(before) && !is_capital(before) && !is_small_letter(after);
  }
  if (!is_capital(word.front())) return true;
  if (is_small_letter(word.back())) return !is_small_letter(after);
  return !is_capital(before) && !is_small_letter(after) &&
         (!is_capital(after) || is_small_letter(third));
}

glm::vec3 reflected(const glm::vec3& v) { return {-v.x, v.y, v.z}; }
glm::quat reflected(const glm::quat& q) { return {q.w, q.x, -q.y, -q.z}; }

class Mirror {
 public:
  explicit Mirror(const RigData& rig)
      : rig_(rig),
        middle_(hip_centre(rig.mapping, rig.aligned).x),
        twins_(rig.skeleton.nodes.size(), kNoNode) {
    pair_mapped();
    for (int node = 0; node < rig.skeleton.size(); ++node) {
      const std::string& name = rig.skeleton.nodes[node].name;
      const std::string other = other_side_name(name);
      if (other != name) pair(node, rig.skeleton.find(other));
    }
    for (const int node : rig.tree.order()) {
      if (twins_[node] == kNoNode) pair(node, twin_by_position(node));
    }
  }

  [[nodiscard]] Pose image_of(const Pose& world) const {
    Pose image = world;
    for (const int node : rig_.tree.order()) {
      const int parent = rig_.tree.parent(node);
      const int twin = twins_[node];
      if (twin == kNoNode) {
        if (parent == kNoNode) continue;
        image[node] = compose(image[parent], relative_to(world[parent], world[node]));
        continue;
      }
      const Transform& aligned = rig_.aligned[node];
      image[node] = {carried_position(image, node) +
                         reflected(world[twin].translation - carried_position(world, twin)),
                     reflected(rig_.delta_of(world, twin)) * aligned.rotation,
                     aligned.scale * relative_to(rig_.aligned[twin], world[twin]).scale};
    }
    return image;
  }

 private:
  void pair(int one, int other) {
    if (one == kNoNode || other == kNoNode) return;
    if (twins_[one] != kNoNode || twins_[other] != kNoNode) return;
    twins_[one] = other;
    twins_[other] = one;
  }

  void pair_mapped() {
    const Mapping& mapping = rig_.mapping;
    for (int index = 0; index < kAllSlotCount; ++index) {
      const Slot slot = slot_at(index);
      const int node = mapping.node(slot);
      if (side_of(slot) == Side::Centre) pair(node, node);
      if (side_of(slot) == Side::Left) pair(node, mapping.node(on_side(Side::Right, slot)));
    }
    for (const Chain& chain : mapping.chains) {
      const Chain* other = mapping.chain(other_side_name(chain.name));
      if (other == nullptr || (other == &chain && chain.role == ChainRole::Other)) continue;
      for (std::size_t i = 0; i < std::min(chain.joints.size(), other->joints.size()); ++i) {
        pair(chain.joints[i], other->joints[i]);
      }
    }
    for (int node = mapping.node(Slot::Hips); node != kNoNode;
         node = rig_.skeleton.nodes[node].parent) {
      pair(node, node);
    }
  }

  /// The free node on the twin of its parent that lies where its image does; it may be itself.
  [[nodiscard]] int twin_by_position(int node) const {
    const int parent = rig_.tree.parent(node);
    if (parent != kNoNode && twins_[parent] == kNoNode) return kNoNode;
    const int wanted_parent = parent == kNoNode ? kNoNode : twins_[parent];
    const auto offset = [&](int of, int from) {
      return from == kNoNode ? rig_.aligned[of].translation - middle_ * kLeft
                             : offset_between(rig_.aligned, from, of);
    };
    int best = kNoNode;
    float least = 0.03F * rig_.size;
    for (int other = 0; other < rig_.skeleton.size(); ++other) {
      if (twins_[other] != kNoNode || rig_.tree.parent(other) != wanted_parent) continue;
      const float gap =
          glm::distance(reflected(offset(node, parent)), offset(other, wanted_parent));
      // Of several joints in one place on the midline, each is its own twin.
      const float cost = other == node ? gap - (1e-3F * rig_.size) : gap;
      if (cost >= least) continue;
      least = cost;
      best = other;
    }
    return best;
  }

  /// Where `node` would be in `world` if it did not move on its parent.
  [[nodiscard]] glm::vec3 carried_position(const Pose& world, int node) const {
    const int parent = rig_.tree.parent(node);
    if (parent == kNoNode) return rig_.aligned[node].translation;
    return transform_point(world[parent],
                           relative_to(rig_.aligned[parent], rig_.aligned[node]).translation);
  }

  const RigData& rig_;
  float middle_;
  std::vector<int> twins_;
};

}  // namespace

std::string other_side_name(std::string_view name) {
  using Words = std::pair<std::string_view, std::string_view>;
  static constexpr std::array kSideWords{Words{"left", "right"}, Words{"Left", "Right"},
                                         Words{"LEFT", "RIGHT"}, Words{"左", "右"},
                                         Words{"l", "r"},        Words{"L", "R"}};
  // A lone letter is more likely the shape of a mouth.
  if (name.size() < 2) return std::string(name);
  std::string other;
  for (std::size_t at = 0; at < name.size();) {
    Words swap{name.substr(at, 1), name.substr(at, 1)};
    for (const auto& [left, right] : kSideWords) {
      if (has_word_at(name, at, left)) swap = {left, right};
      if (has_word_at(name, at, right)) swap = {right, left};
    }
    at += swap.first.size();
    other += swap.second;
  }
  return other;
}

Clip mirrored(const RigData& rig, Clip clip) {
  const Mirror mirror(rig);
  std::vector<Pose> frames = model_poses(rig, clip);
  for (Pose& world : frames) world = mirror.image_of(world);
  for (Curve& curve : clip.curves) curve = mirrored(std::move(curve));
  return with_model_poses(rig, std::move(clip), frames);
}

}  // namespace understudy
