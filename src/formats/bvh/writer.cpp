// BVH has no rest rotation and no scale, so everything is worked out from world transforms: a
// joint's OFFSET is its bone in the world's rest pose, and its rotation the turn since that pose.
#include <algorithm>
#include <optional>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/bvh/bvh.h"
#include "math/euler.h"
#include "math/math.h"

namespace understudy::bvh {
namespace {

constexpr EulerOrder kOrder{1, 0, 2};
constexpr std::string_view kRotationChannels = "Zrotation Xrotation Yrotation";

struct Joint {
  std::string name;
  int node = kNoNode;  ///< None for the ROOT that is added over several trees.
  int parent = kNoNode;
  std::vector<int> children;
  glm::vec3 offset{0.0F};  ///< Metres.
  std::optional<glm::vec3> end_site;
  bool has_position = false;
};

/// Many readers end a name at a space, and all of them at a line's end.
std::string safe_name(std::string_view stated, bool keep_spaces) {
  std::string name = to_utf8(stated);
  std::ranges::replace_if(
      name,
      [&](unsigned char letter) {
        return letter < ' ' || letter == '{' || letter == '}' || (letter == ' ' && !keep_spaces);
      },
      '_');
  return name.empty() ? "Joint" : name;
}

/// The joints without their containers, parents first, under one root.
std::vector<Joint> fold_skeleton(const Asset& character, const Pose& rest) {
  const Skeleton& skeleton = character.skeleton;
  const bool from_bvh = character.file.format == Format::Bvh;
  std::vector<Joint> joints(1);
  std::vector<int> nearest(skeleton.nodes.size());  // The joint at or above each node.
  UniqueNames names;
  for (int index = 0; index < skeleton.size(); ++index) {
    const Node& node = skeleton.nodes[index];
    const int parent = nearest[index] = node.parent == kNoNode ? 0 : nearest[node.parent];
    const glm::vec3 from = parent == 0 ? glm::vec3(0.0F) : rest[joints[parent].node].translation;
    const glm::vec3 offset = rest[index].translation - from;
    if (!node.is_joint) {
      joints[parent].end_site = offset;
      continue;
    }
    nearest[index] = static_cast<int>(joints.size());
    joints[parent].children.push_back(nearest[index]);
    joints.push_back({.name = names.take(safe_name(node.name, from_bvh)),
                      .node = index,
                      .parent = parent,
                      .offset = offset});
  }
  if (joints.size() == 1) fail(ErrorKind::Unusable, "the character has no joints");
  joints[0].name = names.take("Root");
  return joints;
}

class Writer {
 public:
  Writer(const Asset& character, const Clip& clip)
      : skeleton_(character.skeleton),
        clip_(clip),
        rest_(skeleton_.to_world(skeleton_.rest_pose())),
        joints_(fold_skeleton(character, rest_)),
        units_per_metre_(character.file.format == Format::Bvh ? 1.0 / character.file.metres_per_unit
                                                              : 100.0) {}

  std::string run() && {
    limits::kSamples.check(joints_.size() * clip_.frame_count);
    const int root = joints_[0].children.size() == 1 ? 1 : 0;
    joints_[root].has_position = true;
    find_moving_offsets();
    text_ = "HIERARCHY\n";
    write_joint(root, 0);
    text_ += fmt::format("MOTION\nFrames: {}\nFrame Time: {:.9f}\n", clip_.frame_count,
                         clip_.rate.seconds_at(1));
    std::vector<glm::dvec3> angles(joints_.size(), glm::dvec3(0.0));
    for (int frame = 0; frame < clip_.frame_count; ++frame) {
      const Pose local = local_pose(frame);
      for (const int joint : columns_) {
        if (joints_[joint].has_position) write_position(local[joint].translation);
        angles[joint] = to_euler(local[joint].rotation, kOrder, angles[joint]);
        write_numbers({angles[joint].z, angles[joint].x, angles[joint].y});
      }
      text_.back() = '\n';
      limits::kFileBytes.check(text_.size());
    }
    return std::move(text_);
  }

 private:
  /// One transform for each joint, as BVH would have it.
  [[nodiscard]] Pose local_pose(int frame) const {
    const Pose nodes = skeleton_.to_world(clip_.pose_at(skeleton_, frame));
    Pose world(joints_.size());
    Pose local(joints_.size());
    for (std::size_t joint = 1; joint < joints_.size(); ++joint) {
      const int node = joints_[joint].node;
      world[joint] = {nodes[node].translation,
                      glm::normalize(nodes[node].rotation * glm::conjugate(rest_[node].rotation))};
      local[joint] = relative_to(world[joints_[joint].parent], world[joint]);
    }
    return local;
  }

  /// A joint's place moves with its own translation, with a container's, or with a scale above it.
  void find_moving_offsets() {
    std::vector<bool> scaled(skeleton_.nodes.size());
    std::vector<bool> shifted(skeleton_.nodes.size());
    for (int index = 0; index < skeleton_.size(); ++index) {
      const Node& node = skeleton_.nodes[index];
      const Track& track = clip_.tracks[index];
      const bool from_above =
          node.parent != kNoNode &&
          (scaled[node.parent] || (!skeleton_.nodes[node.parent].is_joint && shifted[node.parent]));
      scaled[index] =
          leaves(track.scales, node.rest.scale) || (node.parent != kNoNode && scaled[node.parent]);
      shifted[index] = from_above || leaves(track.translations, node.rest.translation) ||
                       (!node.is_joint && !track.rotations.empty());
    }
    for (Joint& joint : joints_) joint.has_position |= joint.node != kNoNode && shifted[joint.node];
  }

  /// Whether `values` stray from `rest` by more than the noise that exporters leave.
  static bool leaves(std::span<const glm::vec3> values, const glm::vec3& rest) {
    const float noise = (2e-5F * glm::length(rest)) + 1e-8F;
    return std::ranges::any_of(
        values, [&](const glm::vec3& value) { return glm::distance(value, rest) > noise; });
  }

  void write_numbers(const glm::dvec3& values) {
    // Not format_to, which Clang 19 cannot link to Debian's fmt 9.
    text_ += fmt::format("{:.6f} {:.6f} {:.6f} ", values.x, values.y, values.z);
  }

  void write_position(const glm::vec3& metres) {
    write_numbers(glm::dvec3(metres) * units_per_metre_);
  }

  void write_offset(const std::string& indent, const glm::vec3& offset) {
    text_ += fmt::format("{0}{{\n{0}\tOFFSET ", indent);
    write_position(offset);
    text_.back() = '\n';
  }

  void write_joint(int index, std::size_t depth) {
    limits::kNesting.check(depth + 2);
    const Joint& joint = joints_[index];
    const std::string indent(depth, '\t');
    columns_.push_back(index);
    text_ += fmt::format("{}{} {}\n", indent, depth == 0 ? "ROOT" : "JOINT", joint.name);
    write_offset(indent, joint.offset);
    text_ += fmt::format("{}\tCHANNELS {} {}\n", indent,
                         joint.has_position ? "6 Xposition Yposition Zposition" : "3",
                         kRotationChannels);
    for (const int child : joint.children) write_joint(child, depth + 1);
    if (joint.children.empty()) {
      // Where the character has no tip, a short one carries on from the bone before.
      text_ += indent + "\tEnd Site\n";
      write_offset(indent + '\t', joint.end_site.value_or(0.25F * joint.offset));
      text_ += indent + "\t}\n";
    }
    text_ += indent + "}\n";
  }

  const Skeleton& skeleton_;
  const Clip& clip_;
  Pose rest_;  ///< World.
  std::vector<Joint> joints_;
  double units_per_metre_;
  std::vector<int> columns_;  ///< The joints in the order in which they are written.
  std::string text_;
};

}  // namespace

void write(const WriteRequest& request, WriteReport& report, const Sink& sink) {
  const Asset& character = request.character;
  if (request.clips.size() > 1) {
    fail(ErrorKind::Usage,
         "a BVH file holds one clip, and there are {}; write to a folder, or choose one clip",
         request.clips.size());
  }
  report.clips_left_out =
      static_cast<int>(std::ranges::count(character.takes, true, &Take::has_keys));
  const Clip rest{.frame_count = 1, .tracks = std::vector<Track>(character.skeleton.nodes.size())};
  const Clip& clip = request.clips.empty() ? rest : request.clips.front();
  if (!clip.curves.empty()) {
    report.warnings.push_back(
        fmt::format("BVH has no blend shapes, so {} curves are left out", clip.curves.size()));
  }
  sink(Writer(character, clip).run());
}

}  // namespace understudy::bvh
