// The parts are retargeted, blended on the character, and solved once more to plant the seams.
#include "base/fail.h"
#include "base/limits.h"
#include "edit/clip_edits.h"
#include "edit/edits.h"
#include "retarget/scene/cycle.h"
#include "rig/anatomy.h"
#include "understudy/joining.h"

namespace understudy {
namespace {

/// Seconds by which either side of a seam may be moved, to meet in the same step.
constexpr float kLongestCut = 0.6F;
/// What such a second costs, as leg lengths of difference in the pose.
constexpr float kCutCost = 0.08F;
/// Seconds. A loop up to this long, or one that travels, runs on where another part is cut. Any
/// other is a gesture, which must not begin again.
constexpr float kLongestCycle = 2.0F;
/// A change of heading below this is the sway of the hips, and no turn.
constexpr float kLeastTurn = 25.0F * kDegree;
constexpr float kHeadingSeconds = 0.5F;
/// Seconds to either side over which the body takes up the slide of the feet in a blend.
constexpr float kSlideSeconds = 0.15F;
constexpr float kLongestBlend = 10.0F;
/// Leg lengths that a root goes if it carries the travel.
constexpr float kLeastRootTravel = 0.1F;

struct Sequence {
  std::vector<Pose> frames;  ///< World poses in model space.
  std::vector<Contact> contacts;
  std::map<std::string, std::vector<float>> curves;
  std::shared_ptr<const Sequence> loop;  ///< What it ends with, if that can be played again.
  int settled = 0;                       ///< The frame after its last blend.

  [[nodiscard]] int size() const { return static_cast<int>(frames.size()); }
};

class Joiner {
 public:
  Joiner(const RigData& rig, float per_second) : rig_(rig), per_second_(per_second) {}

  void add_after(Sequence& whole, Sequence next, float blend_seconds) const {
    const int wanted = static_cast<int>(std::lround(blend_seconds * per_second_)) + 1;
    const int cut = static_cast<int>(kLongestCut * per_second_);
    const bool runs_on = is_cycle(whole);
    const bool runs_in = is_cycle(next);
    const int end = whole.size();
    const int period = next.size() - 1;
    if (runs_on) play_until(whole, end + cut + wanted);
    Sequence longer = next;
    if (runs_in) play_until(longer, cut + wanted);
    const int overlap =
        std::max(std::min({wanted, whole.size() - whole.settled, longer.size()}), 1);

    // No more than a third of a part is cut at either end.
    Span leaves{end - overlap - std::clamp((end - overlap - whole.settled) / 3, 0, cut),
                end - overlap};
    if (runs_on) leaves.first = std::max(end - ((overlap + 1) / 2), 0);
    if (runs_on) leaves.last = leaves.first + cut;
    const int last_entry =
        runs_in ? std::min(cut, period - 1) : std::min((next.size() - overlap) / 3, cut);
    const auto [leave, enter] = best_seam(whole, longer, leaves, runs_on, last_entry, overlap);
    if (runs_in) play_until(next, enter + overlap + (period / 2));
    splice(whole, next, {leave, enter, overlap});
    whole.loop = next.loop;
    whole.settled = leave + overlap;
  }

  void add_upper_body(Sequence& whole, const Sequence& upper) const {
    const Chain* spine = find_chain(rig_.mapping, ChainRole::Spine);
    if (spine == nullptr)
      fail(ErrorKind::Unusable, "the character has no spine to part its body at");
    play_until(whole, upper.size());
    const auto frame_of = [&](int frame) {
      return upper.loop ? frame % (upper.size() - 1) : std::min(frame, upper.size() - 1);
    };
    const std::vector<float> ours = steady_headings(whole);
    const std::vector<float> theirs = steady_headings(upper);
    for (int frame = 0; frame < whole.size(); ++frame) {
      const Pose& from = upper.frames[frame_of(frame)];
      const Pose& legs = whole.frames[frame];
      Pose relative = rig_.tree.to_relative(legs);
      const Pose taken = rig_.tree.to_relative(from);
      for (const int node : rig_.tree.branch(spine->joints.front())) relative[node] = taken[node];
      // The chest faces as it does in its own clip, however the pelvis sways under it.
      Pose world = rig_.tree.to_world(relative);
      const glm::quat facing = glm::angleAxis(ours[frame] - theirs[frame_of(frame)], kUp);
      for (std::size_t at = 0; at < spine->joints.size(); ++at) {
        const int joint = spine->joints[at];
        const float share = 1.0F / static_cast<float>(spine->joints.size() - at);
        rig_.tree.orient(world, joint,
                         glm::slerp(world[joint].rotation, facing * from[joint].rotation, share));
      }
      whole.frames[frame] = std::move(world);
    }
    for (const auto& [name, values] : upper.curves) {
      whole.curves[name].resize(whole.size());
      for (int frame = 0; frame < whole.size(); ++frame)
        whole.curves[name][frame] = values[frame_of(frame)];
    }
    std::erase_if(whole.contacts,
                  [](const Contact& contact) { return contact.part == ContactPart::Palm; });
    whole.loop = nullptr;
  }

 private:
  /// The first frames of an overlap in the earlier and the later part, and its length.
  struct Seam {
    int leave = 0;
    int enter = 0;
    int overlap = 1;
  };

  [[nodiscard]] bool is_cycle(const Sequence& sequence) const {
    if (!sequence.loop) return false;
    const std::vector<Pose>& frames = sequence.loop->frames;
    return static_cast<float>(frames.size()) <= kLongestCycle * per_second_ ||
           glm::distance(frames.front()[hips_].translation, frames.back()[hips_].translation) >
               rig_.size;
  }

  /// Adds whole turns of its loop, if it has one.
  void play_until(Sequence& sequence, int frames) const {
    while (sequence.loop && sequence.size() < frames)
      splice(sequence, *sequence.loop, {sequence.size() - 1}, 0.0F);
  }

  [[nodiscard]] float heading_of(const Pose& world) const {
    return twist_angle(rig_.delta_of(world, hips_), kUp);
  }

  [[nodiscard]] std::vector<float> steady_headings(const Sequence& sequence) const {
    std::vector<float> headings;
    headings.reserve(sequence.frames.size());
    for (const Pose& world : sequence.frames)
      headings.push_back(
          unwrap_angle(heading_of(world), headings.empty() ? 0.0F : headings.back()));
    return blurred(std::move(headings), kHeadingSeconds * per_second_);
  }

  /// Of the feet and hands from the hips, in leg lengths. Feet count most.
  [[nodiscard]] float difference(const Pose& a, const Pose& b) const {
    constexpr float kHandShare = 0.2F;
    const glm::quat turn = glm::angleAxis(heading_of(a) - heading_of(b), kUp);
    float sum = 0.0F;
    for (const Chain& chain : rig_.mapping.chains) {
      const bool is_leg = chain.role == ChainRole::Leg || chain.role == ChainRole::Foreleg;
      if (!is_leg && chain.role != ChainRole::Arm) continue;
      const int end = chain.joints.back();
      sum += (is_leg ? 1.0F : kHandShare) *
             glm::distance(offset_between(a, hips_, end), turn * offset_between(b, hips_, end));
    }
    return sum / rig_.size;
  }

  /// The frames at which to leave and to enter. A part that `runs_on` had best leave early, and
  /// any other late.
  [[nodiscard]] std::pair<int, int> best_seam(const Sequence& a, const Sequence& b,
                                              const Span& leaves, bool runs_on, int last_entry,
                                              int overlap) const {
    std::pair best{leaves.first, 0};
    float least = INFINITY;
    for (int leave = leaves.first; leave <= leaves.last; ++leave) {
      const int moved = runs_on ? leave - leaves.first : leaves.last - leave;
      for (int enter = 0; enter <= last_entry; ++enter) {
        float cost = kCutCost * static_cast<float>(moved + enter) / per_second_;
        for (const int at : {0, overlap / 2, overlap - 1})
          cost += difference(a.frames[leave + at], b.frames[enter + at]) / 3.0F;
        if (cost < least) best = {leave, enter};
        least = std::min(least, cost);
      }
    }
    return best;
  }

  void move_body(Pose& world, const glm::vec3& offset, float turn = 0.0F) const {
    rig_.tree.rotate(world, hips_, glm::angleAxis(turn, kUp));
    rig_.tree.shift(world, hips_, offset);
  }

  /// How far the feet that are down have moved over the floor since the frame before.
  [[nodiscard]] glm::vec3 slide_at(const Sequence& whole, int frame) const {
    glm::vec3 sum(0.0F);
    float count = 0.0F;
    for (const Contact& contact : whole.contacts) {
      if (contact.first >= frame || contact.last < frame) continue;
      for (const Foot& foot : rig_.shape.feet) {
        if (rig_.mapping.chains[foot.chain].name != contact.limb) continue;
        const BodyPoint& point =
            contact.part == ContactPart::Heel && foot.has_heel ? foot.heel : foot.ball;
        sum += point.in(whole.frames[frame]) - point.in(whole.frames[frame - 1]);
        count += 1.0F;
      }
    }
    return horizontal(sum) / std::max(count, 1.0F);
  }

  /// The body goes as far as the feet take it. That is evened out, since they take turns, and the
  /// solver plants what is left.
  void follow_feet(Sequence& whole, const Seam& seam) const {
    std::vector<glm::vec3> slides(whole.size(), glm::vec3(0.0F));
    const int last = std::min(seam.leave + seam.overlap, whole.size() - 1);
    for (int frame = std::max(seam.leave, 1); frame <= last; ++frame)
      slides[frame] = slide_at(whole, frame);
    slides = blurred(std::move(slides), kSlideSeconds * per_second_);
    glm::vec3 sum(0.0F);
    for (int frame = 0; frame < whole.size(); ++frame) {
      sum += slides[frame];
      if (sum != glm::vec3(0.0F)) rig_.tree.shift(whole.frames[frame], hips_, -sum);
    }
  }

  /// Each side has its say up to `middle`, and a foot that is down on both stays down.
  static void splice_contacts(std::vector<Contact>& contacts, const std::vector<Contact>& later,
                              int middle, int shift) {
    std::erase_if(contacts, [&](const Contact& contact) { return contact.first > middle; });
    for (Contact& contact : contacts) contact.last = std::min(contact.last, middle);
    for (Contact contact : later) {
      contact.first = std::max(contact.first + shift, middle);
      contact.last += shift;
      if (contact.last < middle) continue;
      const auto before = std::ranges::find_if(contacts, [&](const Contact& other) {
        return other.limb == contact.limb && other.part == contact.part &&
               other.last >= contact.first;
      });
      if (before == contacts.end()) {
        contacts.push_back(std::move(contact));
      } else {
        before->last = contact.last;
      }
    }
  }

  void splice(Sequence& whole, const Sequence& next, const Seam& seam,
              float least_turn = kLeastTurn) const {
    const int leave = seam.leave;
    const int enter = seam.enter;
    const int overlap = seam.overlap;
    const int middle = overlap / 2;
    float turn = unwrap_angle(
        heading_of(whole.frames[leave + middle]) - heading_of(next.frames[enter + middle]), 0.0F);
    if (std::abs(turn) < least_turn) turn = 0.0F;
    const glm::quat facing = glm::angleAxis(turn, kUp);
    const auto step_of = [&](const std::vector<Pose>& frames, int frame) {
      return horizontal(frames[frame][hips_].translation - frames[frame - 1][hips_].translation);
    };
    const auto share_at = [&](int at) {
      return smoothstep(0.0F, static_cast<float>(overlap + 1), static_cast<float>(at + 1));
    };
    const std::vector<Pose> ending(whole.frames.begin() + leave,
                                   whole.frames.begin() + leave + overlap);
    const int count = next.size() - enter;
    limits::kFrames.check(leave + count);
    splice_contacts(whole.contacts, next.contacts, leave + middle, leave - enter);
    whole.frames.resize(leave);
    glm::vec3 place = ending[0][hips_].translation;
    for (int at = 0; at < count; ++at) {
      Pose world = next.frames[enter + at];
      move_body(world, glm::vec3(0.0F), turn);
      glm::vec3 step = at > 0 ? facing * step_of(next.frames, enter + at) : glm::vec3(0.0F);
      if (at < overlap) {
        Pose relative = rig_.tree.to_relative(ending[at]);
        const Pose towards = rig_.tree.to_relative(world);
        for (const int node : rig_.tree.branch(hips_)) {
          relative[node].translation =
              glm::mix(relative[node].translation, towards[node].translation, share_at(at));
          relative[node].rotation =
              glm::slerp(relative[node].rotation, towards[node].rotation, share_at(at));
        }
        world = rig_.tree.to_world(relative);
        if (at > 0) step = glm::mix(step_of(ending, at), step, share_at(at));
      }
      place += step;
      move_body(world, horizontal(place - world[hips_].translation));
      whole.frames.push_back(std::move(world));
    }
    if (overlap > 1) follow_feet(whole, seam);
    for (const auto& [name, values] : next.curves) whole.curves.try_emplace(name);
    for (auto& [name, values] : whole.curves) {
      values.resize(leave + count);
      const auto own = next.curves.find(name);
      const std::vector<float> later =
          own != next.curves.end() ? own->second : std::vector<float>(next.size());
      for (int at = 0; at < count; ++at)
        values[leave + at] =
            std::lerp(values[leave + at], later[enter + at], at < overlap ? share_at(at) : 1.0F);
    }
  }

  const RigData& rig_;
  float per_second_;
  int hips_ = rig_.mapping.node(Slot::Hips);
};

/// With all that is above the hips at rest. `root_travels` is set if the root did not rest.
Sequence sequence_of(const RigData& rig, Retargeted part, bool& root_travels) {
  Sequence sequence{model_poses(rig, part.clip), std::move(part.contacts)};
  const int hips = rig.mapping.node(Slot::Hips);
  const int root = rig.mapping.root;
  for (Pose& world : sequence.frames) {
    root_travels =
        root_travels || (root != kNoNode &&
                         glm::distance(world[root].translation, rig.reference[root].translation) >
                             kLeastRootTravel * rig.size);
    for (int node = 0; node < rig.skeleton.size(); ++node) {
      if (!rig.tree.carries(hips, node)) world[node] = rig.reference[node];
    }
  }
  std::erase_if(sequence.contacts,
                [&](const Contact& contact) { return rig.mapping.chain(contact.limb) == nullptr; });
  for (Curve& curve : part.clip.curves) sequence.curves[curve.name] = std::move(curve.values);
  if (part.loops && sequence.size() > 1) sequence.loop = std::make_shared<const Sequence>(sequence);
  return sequence;
}

}  // namespace

Clip join_clips(const Rig& character, std::span<const JoinPart> parts) {
  if (parts.empty()) fail(ErrorKind::Usage, "a joined clip needs a part");
  const RigData& rig = RigData::of(character);
  Clip joined{.tracks = std::vector<Track>(rig.skeleton.nodes.size())};
  Sequence whole;
  bool root_travels = false;
  for (const auto& [source, clip, own, contacts, join] : parts) {
    if (std::isnan(join.blend_seconds) || join.blend_seconds < 0.0F ||
        join.blend_seconds > kLongestBlend)
      fail(ErrorKind::Usage, "a blend lasts from 0 to {} seconds, not {}", kLongestBlend,
           join.blend_seconds);
    Settings settings = own;
    settings.root = {.from_feet = true};
    settings.reduce_keys = false;
    const Retargeter retargeter(source, character, settings);
    Retargeted part = naming_file(clip->name, [&, &motion = *clip, given = contacts] {
      return given == nullptr ? retargeter.retarget(motion) : retargeter.retarget(motion, *given);
    });
    if (whole.frames.empty()) {
      joined.name = part.clip.name;
      joined.rate = part.clip.rate;
      whole = sequence_of(rig, std::move(part), root_travels);
      continue;
    }
    if (part.clip.rate != joined.rate) {
      const double step = part.clip.rate.per_second() / joined.rate.per_second();
      const int last = part.clip.frame_count - 1;
      const auto frames = static_cast<int>(std::lround(last / step));
      part.clip = resampled(std::move(part.clip), frames + 1,
                            frames > 0 ? static_cast<double>(last) / frames : step, last);
      for (Contact& contact : part.contacts) {
        contact.first = static_cast<int>(std::lround(contact.first / step));
        contact.last = static_cast<int>(std::lround(contact.last / step));
      }
    }
    const Joiner joiner(rig, static_cast<float>(joined.rate.per_second()));
    Sequence next = sequence_of(rig, std::move(part), root_travels);
    if (join.mode == JoinMode::After) {
      joiner.add_after(whole, std::move(next), join.blend_seconds);
    } else {
      joiner.add_upper_body(whole, next);
    }
  }
  joined = with_model_poses(rig, std::move(joined), whole.frames);
  for (auto& [name, values] : whole.curves) joined.curves.push_back({name, std::move(values)});
  const Settings planting{
      .fk = parts[0].settings.fk,
      .drop_calibration_frame = false,
      .root = {.motion = root_travels ? RootMotion::Extract : RootMotion::Keep}};
  return Retargeter(character, character, planting)
      .retarget(joined, {joined.rate, std::move(whole.contacts), std::nullopt, Floor()})
      .clip;
}

Settings inherited_by_joined(Settings shared) {
  shared.trim.clear();
  shared.speed = 1.0F;
  shared.mirror = false;
  shared.loop = LoopMode::Keep;
  shared.fixes.clear();
  return shared;
}

Settings settings_for_joined(const Settings& settings) {
  Settings edits = settings;
  const Settings usual;
  edits.foot_ik = usual.foot_ik;
  edits.hand_ik = usual.hand_ik;
  edits.foot_offset = edits.hand_offset = {};
  edits.hips = {};
  edits.stride = edits.stance = 1.0F;
  edits.arm_spacing = edits.smooth = 0.0F;
  edits.world = edits.drop_calibration_frame = edits.root.from_feet = false;
  edits.fingers = edits.same_names = true;
  edits.face = {};
  edits.chains.clear();
  edits.props.clear();
  edits.source_pose = edits.target_pose;
  return edits;
}

}  // namespace understudy
