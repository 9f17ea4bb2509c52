#include "base/fail.h"
#include "base/limits.h"
#include "edit/clip_edits.h"
#include "edit/edits.h"
#include "edit/loop_search.h"
#include "retarget/ops.h"
#include "retarget/plan/layout.h"
#include "retarget/scene/cycle.h"
#include "retarget/scene/scene.h"
#include "retarget/scene/stretch.h"
#include "rig/anatomy.h"
#include "understudy/clip.h"

namespace understudy {
namespace {

class SourceEditor {
 public:
  SourceEditor(const Setup& setup, const Clip& clip, Retargeted& result)
      : rig_(setup.source), settings_(setup.settings), original_(clip), result_(result) {}

  std::optional<Footing> run() {
    match_size();
    const Span frames = frames_to_take();
    const Footing footing = look_around(frames);
    keep_frames(frames);
    if (settings_.smooth > 0.0F) keep(smoothed(clip(), settings_.smooth));
    // A pose loops as it is.
    const bool closes = settings_.loop != LoopMode::Keep && clip().frame_count > 2;
    if (closes && settings_.loop == LoopMode::Find) cut_to_cycle();
    if (closes && settings_.loop == LoopMode::Close) accept_as_cycle();
    if (settings_.speed != 1.0F || settings_.fps > 0.0F) retime(closes);
    if (settings_.mirror) keep(mirrored(rig_, clip()));
    if (closes && clip().frame_count > 2) {
      result_.unclosed_source = clip();
      keep(closed_loop(rig_, clip()));
    }
    if (!seen_) return std::nullopt;
    Footing edited = retimed(rig_, footing, seen_->size(),
                             {static_cast<double>(result_.first_frame - seen_->first), step_,
                              clip().frame_count, closes, settings_.mirror});
    if (settings_.root.from_feet) add_travel(edited.ground);
    return edited;
  }

 private:
  [[nodiscard]] const Clip& clip() const {
    return result_.edited_source ? *result_.edited_source : original_;
  }

  void keep(Clip edited) { result_.edited_source = std::move(edited); }

  void keep_frames(const Span& frames) {
    if (frames.size() < clip().frame_count) keep(trimmed(clip(), frames));
    result_.first_frame += frames.first;
  }

  /// Scale keys on the armature, or keys that overrule the bones' lengths, make the body another
  /// size than its rig. The floor and all limits go by the rig.
  void match_size() {
    constexpr int kFramesAsked = 24;
    constexpr float kSameSize = 0.05F;
    const float at_rest = leg_length(rig_.mapping, rig_.reference);
    std::vector<float> lengths;
    for (int frame = 0; frame < clip().frame_count;
         frame += 1 + (clip().frame_count / kFramesAsked)) {
      lengths.push_back(leg_length(rig_.mapping, rig_.model_pose(clip(), frame)));
    }
    const float factor = at_rest / unstretched(lengths, at_rest);
    if (!std::isnormal(factor) || std::abs(factor - 1.0F) < kSameSize) return;
    Clip sized = clip();
    for (int node = 0; node < rig_.skeleton.size(); ++node) {
      const auto& [name, parent, rest, is_joint] = rig_.skeleton.nodes[node];
      if (parent != kNoNode) continue;
      Track& track = sized.tracks[node];
      track.translations.resize(sized.frame_count, rest.translation);
      track.scales.resize(sized.frame_count, rest.scale);
      for (glm::vec3& translation : track.translations) translation *= factor;
      for (glm::vec3& scale : track.scales) scale *= factor;
    }
    keep(std::move(sized));
  }

  [[nodiscard]] bool drops_first_frame() const {
    return settings_.drop_calibration_frame && starts_with_calibration(rig_, clip());
  }

  Span frames_to_take() {
    Span frames = frames_to_keep(settings_.trim, original_);
    if (frames.first == 0 && frames.last > 0 && drops_first_frame()) {
      frames.first = 1;
      result_.notes.emplace_back("its first frame is a calibration pose, and was dropped");
    }
    return frames;
  }

  /// Finds the footing of `frames` and their surroundings, if any edit could hide it.
  Footing look_around(const Span& frames) {
    constexpr double kAroundSeconds = 2.0;
    const bool is_edited = !settings_.trim.empty() || settings_.loop != LoopMode::Keep ||
                           settings_.speed != 1.0F || settings_.fps > 0.0F || settings_.mirror;
    if (!settings_.root.from_feet && (settings_.fk || !is_edited)) return {};
    const auto around = static_cast<int>(kAroundSeconds * clip().rate.per_second());
    seen_ = {std::max(frames.first - around, frames.first > 0 && drops_first_frame() ? 1 : 0),
             std::min(frames.last + around, clip().frame_count - 1)};
    Clip witness = trimmed(clip(), *seen_);
    if (settings_.smooth > 0.0F) witness = smoothed(std::move(witness), settings_.smooth);
    if (witness.stepped) witness = with_inbetweens(witness, step_frames(witness));
    const Posing posing(rig_, body_nodes(rig_));
    Motion motion{.rate = witness.rate, .source = pose_clip(posing, witness, {})};
    extend_loop(rig_, motion);
    return find_footing(rig_, motion);
  }

  [[nodiscard]] FrameGaps gaps_of(const Clip& of) const {
    return {rig_, model_poses(rig_, of), of.rate};
  }

  void cut_to_cycle() {
    std::optional<Span> cycle = gaps_of(clip()).best_cycle();
    // A sprint's velocity changes too fast to be estimated at the ends of the clip.
    if (!cycle && ends_as_it_starts(rig_, clip())) cycle = Span{0, clip().frame_count - 1};
    if (!cycle) {
      fail(ErrorKind::Unusable,
           "clip '{}' has no cycle: it never comes back to a pose at the same speed; use it "
           "without `loop=find`",
           original_.name);
    }
    keep_frames(*cycle);
    result_.notes.push_back(fmt::format("the loop is frames {}:{} of the source",
                                        result_.first_frame,
                                        result_.first_frame + cycle->size() - 1));
  }

  void accept_as_cycle() {
    if (ends_as_it_starts(rig_, clip())) return;
    const int last = clip().frame_count - 1;
    Clip longer = resampled(clip(), last + 2, 1.0);
    const FrameGaps gaps = gaps_of(longer);
    const bool stops_short = gaps.in_pose(0, last + 1) < 0.5F * gaps.in_pose(0, last);
    const float gap = gaps.in_motion(0, stops_short ? last + 1 : last);
    if (gap > kWidestSeam) {
      fail(ErrorKind::Unusable,
           "clip '{}' is no loop: its joints end {:.0f} cm from how they start, and {:.0f} can be "
           "closed; cut it with `trim`, or let `loop=find` look for a cycle",
           original_.name, 100.0F * gap * rig_.size * rig_.true_scale,
           100.0F * kWidestSeam * rig_.size * rig_.true_scale);
    }
    if (!stops_short) return;
    keep(std::move(longer));
    result_.notes.emplace_back("it stopped one frame short of its start, so that frame was added");
  }

  void retime(bool closes) {
    const FrameRate rate = settings_.fps > 0.0F ? snap_frame_rate(settings_.fps) : clip().rate;
    const int last = clip().frame_count - 1;
    double step = settings_.speed * clip().rate.per_second() / rate.per_second();
    const double steps = last > 0 ? std::max(std::round(last / step), 1.0) : 0.0;
    limits::kFrames.check(steps + 1.0);
    limits::kSamples.check((steps + 1.0) * rig_.skeleton.size());
    // A loop must last a whole number of frames.
    if (last > 0 && (closes || ends_as_it_starts(rig_, clip()))) step = last / steps;
    Clip timed = resampled(clip(), static_cast<int>(steps) + 1, step, last);
    timed.rate = rate;
    step_ = step;
    keep(std::move(timed));
  }

  void add_travel(Ground& ground) {
    const glm::vec3 step = std::exchange(ground.step, glm::vec3(0.0F));
    if (step == glm::vec3(0.0F)) {
      result_.notes.emplace_back("its feet do not step in place, so no travel was added");
      return;
    }
    for (std::optional<Clip>* edited : {&result_.edited_source, &result_.unclosed_source}) {
      if (edited == &result_.unclosed_source && !*edited) continue;
      const Clip& still = *edited ? **edited : original_;
      std::vector<Pose> frames = model_poses(rig_, still);
      for (std::size_t frame = 0; frame < frames.size(); ++frame) {
        for (Transform& node : frames[frame]) node.translation -= step * static_cast<float>(frame);
      }
      *edited = with_model_poses(rig_, still, frames);
    }
  }

  const RigData& rig_;
  const Settings& settings_;
  const Clip& original_;
  Retargeted& result_;
  std::optional<Span> seen_;  ///< The frames that the footing was found in.
  double step_ = 1.0;         ///< Frames of the original to each of the result.
};

}  // namespace

std::optional<Footing> edit_source(const Setup& setup, const Clip& clip, Retargeted& result) {
  return SourceEditor(setup, clip, result).run();
}

}  // namespace understudy
