#include <algorithm>

#include "base/fail.h"
#include "edit/edits.h"
#include "edit/root_path.h"

namespace understudy {
namespace {

/// Moves a body and its root apart from one another.
class Mover {
 public:
  Mover(const RigData& rig, const Pairing& pairing)
      : rig_(rig),
        in_body_(pairing.drives.size()),
        is_root_(pairing.drives.size()),
        before_(pairing.drives.size()) {
    const int hips = rig.mapping.node(Slot::Hips);
    for (int node = 0; node < rig.skeleton.size(); ++node) {
      const Drive& drive = pairing.drives[node];
      in_body_[node] = rig.tree.carries(hips, node) ||
                       (!drive.shares.empty() && drive.translation != TranslationMode::None);
    }
    for (const RootPair& pair : pairing.roots) {
      is_root_[pair.target] = true;
      if (pair.target == rig.mapping.root && stands_on_floor(rig, pair.target)) root_ = pair.target;
    }
  }

  /// The joint that can carry the travel, or kNoNode.
  [[nodiscard]] int root() const { return root_; }

  /// Moves the body by `body`, and puts the root at `root` from its rest. What hangs from the root
  /// with no motion of its own, such as Unreal's ik_foot_root, goes along with it.
  void move(const Frame& world, const Transform& body, const Transform& root) {
    for (const int node : world.rows().nodes()) {
      const int parent = rig_.tree.parent(node);
      before_[node] = world[node];
      if (in_body_[node]) {
        world.set(node, compose(body, before_[node]));
      } else if (is_root_[node]) {
        const bool goes_along = root_ != kNoNode && rig_.tree.carries(root_, node);
        world.set(node, goes_along ? compose(root, rig_.aligned[node]) : rig_.aligned[node]);
      } else if (parent != kNoNode) {
        world.set(node, compose(world[parent], relative_to(before_[parent], before_[node])));
      }
    }
  }

  /// How far the root is from its rest.
  [[nodiscard]] Transform root_move(FrameView world) const {
    if (root_ == kNoNode) return {};
    const glm::quat rotation = rig_.delta_of(world, root_);
    return {world[root_].translation - rotation * rig_.aligned[root_].translation, rotation};
  }

 private:
  const RigData& rig_;
  std::vector<bool> in_body_;
  std::vector<bool> is_root_;
  Pose before_;
  int root_ = kNoNode;
};

Transform undoing(const Transform& move) { return relative_to(move, {}); }

/// Along straight stretches of about a second, which leaves out the sway.
float ground_speed(const RigData& rig, const Motion& motion) {
  const int last = motion.frame_count() - 1;
  const glm::vec3 belt = motion.scene.scale * motion.ground.step;
  if (last < 1 || belt != glm::vec3(0.0F)) return glm::length(belt) * motion.per_second();
  const double seconds = motion.rate.seconds_at(last);
  const auto stretches = std::clamp<std::int64_t>(std::llround(seconds), 1, last);
  float way = 0.0F;
  for (std::int64_t i = 0; i < stretches; ++i) {
    way += glm::distance(floor_position(rig, motion.target[i * last / stretches]),
                         floor_position(rig, motion.target[(i + 1) * last / stretches]));
  }
  return static_cast<float>(way / seconds);
}

/// Returns the move that the body was given.
FloorMove line_up_start(const Setup& setup, Mover& mover, Motion& motion, bool loops) {
  const RigData& rig = setup.target;
  const RootSettings& settings = setup.settings.root;
  if (!settings.to_origin && !settings.face_forward) return {};
  const glm::vec3 start = floor_position(rig, motion.target[0]);
  const float angle = settings.face_forward ? -first_heading(rig, motion, loops) : 0.0F;
  const glm::vec3 goal = settings.to_origin ? floor_position(rig, rig.reference) : start;
  const FloorMove lined_up{angle, goal - glm::angleAxis(angle, kUp) * start};
  const Transform move = lined_up.transform();

  const bool root_moves = mover.root() != kNoNode && stirs(rig, motion.target, mover.root());
  const Transform first = compose(move, mover.root_move(motion.target[0]));
  // A root that moves goes the same way as before, but sets out from its rest.
  const glm::vec3 offset = settings.to_origin ? horizontal(first.translation) : glm::vec3(0.0F);
  const float yaw = settings.face_forward ? twist_angle(first.rotation, kUp) : 0.0F;
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    const Frame world = motion.target[frame];
    Transform root = compose(move, mover.root_move(world));
    root = {root.translation - offset, root.rotation * glm::angleAxis(-yaw, kUp)};
    mover.move(world, move, root_moves ? root : Transform());
  }
  return lined_up;
}

}  // namespace

void apply_root_motion(const Setup& setup, const Pairing& pairing, Motion& motion,
                       Retargeted& result) {
  const RigData& rig = setup.target;
  const RootSettings& settings = setup.settings.root;
  result.speed = ground_speed(rig, motion) * rig.true_scale;
  if (settings.motion == RootMotion::Keep && !settings.to_origin && !settings.face_forward) return;
  Mover mover(rig, pairing);
  const FloorMove lined_up = line_up_start(setup, mover, motion, result.loops);
  if (settings.motion == RootMotion::Keep) return;
  const bool extracts = settings.motion == RootMotion::Extract;
  if (extracts && mover.root() == kNoNode) {
    result.notes.emplace_back(
        "the character has no root joint, so the travel stays on its hips; `add_root` adds one");
    return;
  }

  const std::vector<FloorMove> path = find_root_path(setup, motion, result.loops, lined_up);
  const Transform model{.rotation = rig.to_model};
  for (int frame = 0; frame < motion.frame_count(); ++frame) {
    const Transform move = path[frame].transform();
    if (extracts) {
      mover.move(motion.target[frame], {}, move);
    } else {
      mover.move(motion.target[frame], undoing(move), {});
      result.removed_travel.push_back(relative_to(model, compose(move, model)));
    }
  }
  const bool travels = std::ranges::any_of(path, [&](const FloorMove& move) {
    return glm::length(horizontal(move.shift - path[0].shift)) > 0.1F * rig.size;
  });
  if (travels) {
    result.notes.push_back(fmt::format("its travel of {:.3g} m/s was {}", result.speed,
                                       extracts ? "put on the root" : "taken out"));
  } else if (extracts && motion.ground.step != glm::vec3(0.0F)) {
    result.notes.emplace_back("it has no travel to extract; `root.from_feet=true` gives it some");
  }
}

Clip with_travel(const Skeleton& skeleton, const Retargeted& result) {
  Clip clip = result.clip;
  for (int node = 0; node < skeleton.size() && !result.removed_travel.empty(); ++node) {
    if (skeleton.nodes[node].parent != kNoNode) continue;
    const Transform& rest = skeleton.nodes[node].rest;
    Track& track = clip.tracks[node];
    track.keys.clear();
    track.translations.resize(clip.frame_count, rest.translation);
    track.rotations.resize(clip.frame_count, rest.rotation);
    for (int frame = 0; frame < clip.frame_count; ++frame) {
      const Transform& move = result.removed_travel[frame];
      track.translations[frame] = transform_point(move, track.translations[frame]);
      track.rotations[frame] = move.rotation * track.rotations[frame];
    }
  }
  return clip;
}

}  // namespace understudy
