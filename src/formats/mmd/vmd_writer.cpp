// Keys that give a clip's poses on a model, whether its leg IK is switched on or off.
#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "formats/mmd/mmd.h"
#include "formats/mmd/pmx.h"
#include "formats/mmd/vmd.h"

namespace understudy::mmd {
namespace {

/// IK will make the knee a pure hinge. This does so first, and rolls the leg about the line from
/// hip to ankle until the knee is back in its place.
void make_knee_a_hinge(Poser& poser, const IkChain& leg) {
  constexpr float kLever = 0.004F;  // Of the leg's length. A knee nearer the line shows no roll.
  const int knee = leg.links[0].bone;
  const int thigh = leg.links[1].bone;
  const glm::vec3 hip = poser.world(thigh).translation;
  const glm::vec3 meant = poser.world(knee).translation - hip;
  const Transform ankle = poser.world(leg.effector);
  poser.reach_with_leg(leg, ankle.translation);

  const glm::vec3 axis = unit_or(ankle.translation - hip, kUp);
  const glm::vec3 found = reject(poser.world(knee).translation - hip, axis);
  const float lever = kLever * glm::distance(ankle.translation, hip);
  const float roll = std::atan2(glm::dot(glm::cross(found, meant), axis),
                                glm::dot(found, meant) + (lever * lever));
  poser.turn_in_world(thigh, glm::angleAxis(roll, axis));
  poser.turn_in_world(leg.effector,
                      ankle.rotation * glm::conjugate(poser.world(leg.effector).rotation));
}

/// Whether `top` is `bone` or above it.
bool carries(const Model& model, int top, int bone) {
  while (bone > top) bone = model.bones[bone].parent;
  return bone == top;
}

/// Other models can move センター and not the bones below it, so it takes over their travel.
void move_by_centre(Poser& poser, const Model& model, int thigh, int centre) {
  constexpr float kRounding = 1e-5F;  // Metres.
  for (int bone = model.bones[thigh].parent; bone != centre; bone = model.bones[bone].parent) {
    const int parent = model.bones[bone].parent;
    const glm::vec3 shift = poser.motions[bone].move;
    if (shift == glm::vec3(0.0F)) continue;
    poser.motions[parent].move += poser.motions[parent].turn * shift;
    for (int child = parent + 1; child < model.size(); ++child) {
      if (model.bones[child].parent != parent || !poser.is_held(child)) continue;
      glm::vec3& move = poser.motions[child].move;
      move = glm::distance(move, shift) < kRounding ? glm::vec3(0.0F) : move - shift;
    }
  }
}

/// Leaves it to the bones that every model has to place the leg and its goal.
void make_leg_portable(Poser& poser, const Model& model, int goal, int centre) {
  const IkChain& leg = *model.bones[goal].ik;
  const int thigh = leg.links[1].bone;
  if (centre < thigh && carries(model, centre, thigh)) move_by_centre(poser, model, thigh, centre);
  for (int bone = model.bones[goal].parent; !carries(model, bone, leg.effector);
       bone = model.bones[bone].parent) {
    poser.motions[bone] = {};
  }
  make_knee_a_hinge(poser, leg);
}

void put_goal_on_effector(Poser& poser, const Model& model, int goal) {
  const Bone& bone = model.bones[goal];
  const Transform local = relative_to(poser.world(bone.parent), poser.world(bone.ik->effector));
  poser.motions[goal] = {local.translation - model.offset(goal), local.rotation};
}

/// The key of each bone on each frame; none for a bone that MMD moves by itself.
std::vector<std::vector<BoneMotion>> find_keys(const Model& model, const Clip& clip,
                                               std::span<const double> times) {
  Poser poser(model);
  poser.hold(clip);
  std::vector<int> goals;
  for (int bone = 0; bone < model.size(); ++bone) {
    if (!model.bones[bone].ik || !poser.is_held(*model.bones[bone].ik)) continue;
    goals.push_back(bone);
    poser.set_held(bone);
  }
  std::vector<std::vector<BoneMotion>> keys(model.size());
  std::size_t samples = 0;
  for (int bone = 0; bone < model.size(); ++bone) samples += poser.is_held(bone) ? times.size() : 0;
  limits::kSamples.check(samples);
  const auto centre = static_cast<int>(std::ranges::find(model.bones, "センター", &Bone::name) -
                                       model.bones.begin());
  for (const double time : times) {
    poser.take(clip, time);
    for (const int goal : goals) {
      if (model.bones[goal].ik->is_leg()) make_leg_portable(poser, model, goal, centre);
    }
    for (const int goal : goals) put_goal_on_effector(poser, model, goal);
    poser.solve();
    for (int bone = 0; bone < model.size(); ++bone) {
      if (!poser.is_held(bone)) continue;
      const BoneMotion extra = poser.inherited(bone);
      const auto& [move, turn] = poser.motions[bone];
      keys[bone].push_back({move - extra.move, turn * glm::conjugate(extra.turn)});
    }
  }
  return keys;
}

std::string padded(std::string text, std::size_t width) {
  text.resize(width, '\0');
  return text;
}

template <typename Value>
void append_bytes(std::string& bytes, const Value& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof(Value));
}

/// The 64 bytes that MMD writes for four straight curves.
std::string straight_easings() {
  const std::string row = std::string(8, 20) + std::string(8, 107);
  std::string rows;
  for (std::size_t shift = 0; shift < 4; ++shift) rows += padded(row.substr(shift), row.size());
  rows[2] = rows[3] = 0;  // The physics stays on.
  return rows;
}

/// The keys of bones or of morphs.
class Section {
 public:
  /// Takes the values that are not the same on the frames either side. `append` writes one. A name
  /// with no values still counts, as MMD gives keys to the first that fits.
  template <typename Value, typename Same, typename Append>
  void add(const std::string& name, const std::vector<Value>& values, const Same& same,
           const Append& append) {
    const std::optional<std::string> stored = stored_name(name, kKeyNameBytes);
    if (!stored || !names_.insert(*stored).second) {
      if (!values.empty()) left_out.push_back(name);
      return;
    }
    std::uint32_t last = 0;
    for (std::uint32_t frame = 0; frame < values.size(); ++frame) {
      const bool is_inner = frame > 0 && frame + 1 < values.size();
      if (is_inner && same(values[last], values[frame]) && same(values[last], values[frame + 1])) {
        continue;
      }
      last = frame;
      bytes_ += padded(*stored, kKeyNameBytes);
      append_bytes(bytes_, frame);
      append(bytes_, values[frame]);
      ++count_;
    }
  }

  void write(const Sink& sink) const {
    std::string count;
    append_bytes(count, count_);
    sink(count);
    sink(bytes_);
  }

  std::vector<std::string> left_out;

 private:
  std::set<std::string> names_;
  std::string bytes_;
  std::uint32_t count_ = 0;
};

Section bone_section(const Model& model, const Clip& clip, std::span<const double> times) {
  const auto same = [](const BoneMotion& a, const BoneMotion& b) {
    return glm::distance(a.move, b.move) < 1e-6F && !differ(a.turn, b.turn, 1e-5F);
  };
  const auto append = [easings = straight_easings()](std::string& bytes, const BoneMotion& key) {
    const glm::vec3 move = flip_z(key.move) / kMetresPerUnit;
    const glm::quat turn = flip_z(key.turn);
    append_bytes(bytes, std::array{move.x, move.y, move.z, turn.x, turn.y, turn.z, turn.w});
    bytes += easings;
  };
  const auto keys = find_keys(model, clip, times);
  Section section;
  for (int bone = 0; bone < model.size(); ++bone) {
    section.add(model.bones[bone].name, keys[bone], same, append);
  }
  return section;
}

Section morph_section(const Clip& clip, std::span<const double> times) {
  Section section;
  for (const Curve& curve : clip.curves) {
    std::vector<float> weights;
    for (const double time : times) {
      const auto before = static_cast<int>(time);
      weights.push_back(std::lerp(curve.values[before],
                                  curve.values[std::min(before + 1, clip.frame_count - 1)],
                                  static_cast<float>(time - before)));
    }
    section.add(curve.name, weights, std::equal_to<>(), append_bytes<float>);
  }
  return section;
}

/// Where each frame of the file falls among the clip's.
std::vector<double> times_in(const Clip& clip) {
  const double last = std::round(clip.seconds() * kVmdRate.per_second());
  kVmdFrames.check(last + 1.0);
  const double step = clip.rate.per_second() / kVmdRate.per_second();
  std::vector<double> times;
  for (int frame = 0; frame <= static_cast<int>(last); ++frame) {
    times.push_back(std::min(frame * step, clip.frame_count - 1.0));
  }
  return times;
}

}  // namespace

void write(const WriteRequest& request, WriteReport& report, const Sink& sink) {
  if (!is_model(request.character)) {
    fail(ErrorKind::Unsupported, "a VMD file is made for an MMD model; retarget to a PMX file");
  }
  if (request.clips.empty()) {
    fail(ErrorKind::Usage, "a VMD file holds motion alone, and there is none; use .glb or .fbx");
  }
  if (request.clips.size() > 1) {
    fail(ErrorKind::Usage,
         "a VMD file holds one clip, and there are {}; write to a folder, or choose one clip",
         request.clips.size());
  }
  const Model& model = model_of(request.character);
  const Clip& clip = request.clips.front();
  report.clips_left_out =
      static_cast<int>(std::ranges::count(request.character.takes, true, &Take::has_keys));
  const std::vector<double> times = times_in(clip);

  sink(padded("Vocaloid Motion Data 0002", kMarkBytes));
  sink(padded(stored_name(model.name, kModelNameBytes).value_or("Understudy"), kModelNameBytes));
  for (const Section& section : {bone_section(model, clip, times), morph_section(clip, times)}) {
    section.write(sink);
    if (section.left_out.empty()) continue;
    report.warnings.push_back(fmt::format(
        "VMD names are 15 bytes of Shift-JIS, which cannot hold or tell apart {}; their keys are "
        "left out, so rename them in the model",
        list_some(section.left_out)));
  }
  sink(std::string(16, '\0'));  // No keys of the camera, the light, the shadow or the IK switches.
}

}  // namespace understudy::mmd
