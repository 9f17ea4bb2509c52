#include "workflow/engines/read_back.h"

#include <algorithm>
#include <map>
#include <optional>

#include "base/fail.h"
#include "check/metrics/performance.h"
#include "math/math.h"
#include "rig/rig_data.h"

namespace understudy {
namespace {

constexpr float kPlaceSlack = 0.001F;  ///< Of the legs' length; a little more far from the origin.
constexpr int kFramesCompared = 9;

/// As much of a clip as is compared.
struct Excerpt {
  Clip head;  ///< Without tracks.
  bool has_every_key = true;
  std::map<int, Pose> poses;  ///< By frame.

  Excerpt(const Clip& clip, const Skeleton& skeleton)
      : head{clip.name, clip.rate, clip.frame_count},
        has_every_key(std::ranges::all_of(clip.tracks,
                                          [](const Track& track) { return track.keys.empty(); })) {
    for (const int frame : measure::spread_over(clip.frame_count, kFramesCompared)) {
      poses[frame] = clip.pose_at(skeleton, frame);
    }
  }
};

class ReadBack {
 public:
  ReadBack(const Asset& file, const RigData& rig) : file_(file), rig_(rig) {
    // A writer may rename namesakes and the nameless, so those are not compared.
    std::map<std::string, int> uses{{"", 1}};
    for (const Node& node : rig.skeleton.nodes) ++uses[node.name];
    // As Skeleton::find picks among namesakes, without a search for each.
    std::map<std::string_view, int> theirs;
    for (const bool joints : {true, false}) {
      for (int node = 0; node < file.skeleton.size(); ++node) {
        const Node& stated = file.skeleton.nodes[node];
        if (stated.is_joint == joints) theirs.emplace(stated.name, node);
      }
    }
    for (int node = 0; node < rig.skeleton.size(); ++node) {
      const Node& ours = rig.skeleton.nodes[node];
      if (!ours.is_joint || uses[ours.name] != 1) continue;
      twins_[node] = theirs.try_emplace(ours.name, kNoNode).first->second;
    }
  }

  [[nodiscard]] std::optional<std::string> hierarchy_fault() const {
    for (const auto& [ours, theirs] : twins_) {
      const Node& joint = rig_.skeleton.nodes[ours];
      if (theirs == kNoNode) return fmt::format("joint '{}' is missing", joint.name);
      const auto parent = twins_.find(joint.parent);
      if (parent != twins_.end() && file_.skeleton.nodes[theirs].parent != parent->second) {
        return fmt::format("joint '{}' has another parent", joint.name);
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<std::string> scale_fault() const {
    const auto miss = first_miss(rig_.skeleton.rest_pose(), file_.skeleton.rest_pose());
    return miss ? std::optional("the scale or rest pose differs: " + *miss) : std::nullopt;
  }

  /// The new clips come before those that the character keeps.
  [[nodiscard]] std::optional<std::string> clip_fault(const Excerpt& meant,
                                                      std::size_t index) const {
    const Clip& clip = meant.head;
    if (index >= file_.clips.size()) return "is missing";
    const Clip* found = &file_.clips[index];
    if (!found->name.starts_with(clip.name)) return "is missing";
    if (std::abs(found->seconds() - clip.seconds()) > 0.01 * clip.rate.seconds_at(1)) {
      return fmt::format("lasts {:.4f} s, not {:.4f}", found->seconds(), clip.seconds());
    }
    // glTF states no rate, and keys that were thinned out may not show it.
    const bool shows_rate = file_.file.format == Format::Fbx || meant.has_every_key;
    if (shows_rate && found->frame_count != clip.frame_count) {
      return fmt::format("has {:.5g} fps, not {:.5g}", found->rate.per_second(),
                         clip.rate.per_second());
    }
    for (const auto& [frame, pose] : meant.poses) {
      const double exact = clip.rate.seconds_at(frame) * found->rate.per_second();
      const int theirs = static_cast<int>(std::lround(exact));
      if (std::abs(exact - theirs) > 0.001 || theirs >= found->frame_count) continue;
      const auto miss = first_miss(pose, found->pose_at(file_.skeleton, theirs));
      if (miss) return fmt::format("moves otherwise: on frame {}, {}", frame, *miss);
    }
    return std::nullopt;
  }

 private:
  /// Parents come first, so lost root motion is reported as the root's.
  [[nodiscard]] std::optional<std::string> first_miss(const Pose& meant, const Pose& read) const {
    const Pose ours = rig_.skeleton.to_world(meant);
    const Pose theirs = file_.skeleton.to_world(read);
    for (const auto& [node, twin] : twins_) {
      const glm::vec3& place = ours[node].translation;
      const float gap = glm::distance(place, theirs[twin].translation);
      if (gap <= kPlaceSlack * (rig_.size + (0.01F * glm::length(place)))) continue;
      return fmt::format("joint '{}' is {:.3g} cm off", rig_.skeleton.nodes[node].name,
                         100.0F * gap * rig_.true_scale);
    }
    return std::nullopt;
  }

  const Asset& file_;
  const RigData& rig_;
  std::map<int, int> twins_;  ///< From the character's joints to the file's.
};

}  // namespace

std::vector<std::string> read_back(const std::filesystem::path& path, const Rig& character,
                                   std::vector<Clip> clips) {
  std::vector<Excerpt> excerpts;
  excerpts.reserve(clips.size());
  for (const Clip& clip : clips) excerpts.emplace_back(clip, character.skeleton());
  clips.clear();
  Asset file;
  try {
    file = read_asset(path, {.meshes = false});
  } catch (const Error& error) {
    return {error.what()};
  }
  const ReadBack check(file, RigData::of(character));
  if (const auto fault = check.hierarchy_fault()) return {*fault};
  if (const auto fault = check.scale_fault()) return {*fault};
  std::vector<std::string> faults;
  std::size_t index = 0;
  for (const Excerpt& meant : excerpts) {
    if (const auto fault = check.clip_fault(meant, index++)) {
      faults.push_back(fmt::format("clip '{}' {}", meant.head.name, *fault));
    }
  }
  return faults;
}

}  // namespace understudy
