// The stages of a retarget, each by itself: reading, describing and writing.
#include <benchmark/benchmark.h>

#include "formats/io/files.h"
#include "inputs.h"
#include "understudy/retargeter.h"

namespace understudy::bench {
namespace {

std::string name_of(const Asset& asset) { return path_to_utf8(asset.file.path.filename()); }

void count_frames(benchmark::State& state, const Clip& clip) {
  state.counters["frames"] = {static_cast<double>(clip.frame_count),
                              benchmark::Counter::kIsIterationInvariantRate};
}

/// An FBX file is only written from another, so none can be generated.
bool lacks_fbx(benchmark::State& state, std::string_view wanted, const std::filesystem::path& got) {
  if (!wanted.ends_with(".fbx") || got.extension() == ".fbx") return false;
  state.SkipWithError("skipped: needs an FBX file of ../shared/corpus");
  return true;
}

void time_reading(benchmark::State& state, const char* name, const std::filesystem::path& path) {
  if (lacks_fbx(state, name, path)) return;
  for ([[maybe_unused]] const auto round : state) benchmark::DoNotOptimize(read_asset(path));
  state.SetBytesProcessed(state.iterations() *
                          static_cast<std::int64_t>(std::filesystem::file_size(path)));
  state.SetLabel(path_to_utf8(path.filename()));
}

void read_clip(benchmark::State& state, const char* name) {
  time_reading(state, name, clip_file(name));
}

void read_character(benchmark::State& state, const char* name) {
  time_reading(state, name, character_file(name));
}

void describe_character(benchmark::State& state, const char* name) {
  const Asset character = read_asset(character_file(name));
  for ([[maybe_unused]] const auto round : state) benchmark::DoNotOptimize(Rig(character));
  state.SetLabel(name_of(character));
}

struct Pair {
  Asset source;
  Asset character;
  Retargeter retargeter;

  Pair(const char* character_name, const Settings& settings)
      : source(read_asset(clip_file("lafan1-walk.bvh"))),
        character(read_asset(character_file(character_name))),
        retargeter(Rig(source), Rig(character), settings) {}

  [[nodiscard]] Clip solve() const { return retargeter.retarget(source.clips.front()).clip; }
  [[nodiscard]] std::string label() const { return name_of(source) + " on " + name_of(character); }
};

void write_result(benchmark::State& state, const char* character, const char* output) {
  if (lacks_fbx(state, output, character_file(character))) return;
  const Pair pair(character, {.fk = true});
  const std::vector clips{pair.solve()};
  for ([[maybe_unused]] const auto round : state) {
    write_asset(scratch_file(output), pair.character, clips);
  }
  count_frames(state, clips.front());
  state.SetLabel(pair.label());
}

constexpr benchmark::TimeUnit kUnit = benchmark::kMillisecond;
BENCHMARK_CAPTURE(read_clip, fbx, "mixamo-hip-hop-dance.fbx")->Unit(kUnit);
BENCHMARK_CAPTURE(read_clip, glb, "cc-idle.glb")->Unit(kUnit);
BENCHMARK_CAPTURE(read_clip, bvh, "lafan1-walk.bvh")->Unit(kUnit);
BENCHMARK_CAPTURE(read_character, fbx, "ue5-manny.fbx")->Unit(kUnit);
BENCHMARK_CAPTURE(read_character, glb, "mixamo-xbot.glb")->Unit(kUnit);
BENCHMARK_CAPTURE(describe_character, automatic, "ue5-manny.fbx")->Unit(kUnit);
BENCHMARK_CAPTURE(write_result, fbx, "ue5-manny.fbx", "result.fbx")->Unit(kUnit);
BENCHMARK_CAPTURE(write_result, glb, "mixamo-xbot.glb", "result.glb")->Unit(kUnit);
BENCHMARK_CAPTURE(write_result, bvh, "mixamo-xbot.glb", "result.bvh")->Unit(kUnit);

}  // namespace
}  // namespace understudy::bench
