// From solved frames to the tracks of a clip.
#include "formats/mmd/mmd.h"
#include "formats/mmd/pmx.h"
#include "formats/mmd/poser.h"

namespace understudy::mmd {

TrackRecorder::TrackRecorder(const Model& model, int frames)
    : model_(model), frames_(frames), tracks_(model.size()) {
  kPosingSteps.check(static_cast<double>(frames) * model.size());
}

template <typename Value>
void TrackRecorder::record(std::vector<Value>& values, const Value& value, const Value& rest,
                           bool moved) {
  if (values.empty()) {
    if (!moved) return;
    limits::kSamples.check(samples_ += frames_);
    values.assign(frames_, rest);
  }
  values[frame_] = value;
}

void TrackRecorder::add(std::span<const BoneMotion> motions) {
  constexpr float kRounding = 1e-5F;  // Radians.
  for (int bone = 0; bone < model_.size(); ++bone) {
    const auto& [move, turn] = motions[bone];
    const glm::vec3 rest = model_.offset(bone);
    record(tracks_[bone].translations, rest + move, rest, move != glm::vec3(0.0F));
    record(tracks_[bone].rotations, turn, kIdentity, differ(turn, kIdentity, kRounding));
  }
  ++frame_;
}

std::vector<Track> TrackRecorder::finish() && {
  for (Track& track : tracks_) make_continuous(track.rotations);
  return std::move(tracks_);
}

bool drives_bones(const Asset& asset) {
  return asset.file.format == Format::Pmx && is_model(asset);
}

Clip baked_bones(const Asset& character, const Clip& clip) {
  const Model& model = model_of(character);
  Poser poser(model);
  poser.hold(clip);
  TrackRecorder recorder(model, clip.frame_count);
  for (int frame = 0; frame < clip.frame_count; ++frame) {
    poser.take(clip, frame);
    poser.solve();
    recorder.add(poser.motions);
  }
  Clip baked{clip.name, clip.rate, clip.frame_count, std::move(recorder).finish(), clip.curves};
  for (int bone = 0; bone < model.size(); ++bone) {
    if (poser.is_held(bone)) baked.tracks[bone] = clip.tracks[bone];
  }
  return baked;
}

}  // namespace understudy::mmd
