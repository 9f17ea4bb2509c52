// The solver by itself, on one core. Items are frames.
#include <benchmark/benchmark.h>

#include <cstring>

#include "inputs.h"
#include "math/simd/dispatch.h"
#include "understudy/live.h"
#include "understudy/retargeter.h"

namespace understudy::bench {
namespace {

struct Dance {
  Asset source = read_asset(clip_file("mixamo-hip-hop-dance.fbx"));
  Asset character = read_asset(character_file("ue5-manny.fbx"));
  Rig source_rig{source};
  Rig rig{character};
  const Clip& clip = source.clips.front();
};

const Dance& dance() {
  static const Dance kDance;
  return kDance;
}

const Settings kFkOnly{.fk = true};
const Settings kFeetOnly{.floor = 0.0F, .touch = 0.0F, .avoid = 0.0F};

void report(benchmark::State& state) {
  state.SetItemsProcessed(state.iterations() * dance().clip.frame_count);
  state.SetLabel(std::string(simd_level_name(simd_level())));
}

/// From the source's clip to the character's, allocation and all.
void time_solve(benchmark::State& state, const Settings& settings,
                SimdLevel most = SimdLevel::Avx512) {
  const Retargeter retargeter(dance().source_rig, dance().rig, settings);
  limit_simd_level(most);
  for ([[maybe_unused]] const auto round : state)
    benchmark::DoNotOptimize(retargeter.retarget(dance().clip));
  report(state);
  limit_simd_level(SimdLevel::Avx512);
}

void time_live(benchmark::State& state, const Settings& settings) {
  const LiveRetargeter retargeter(dance().source_rig, dance().rig, settings);
  LiveState memory = retargeter.make_state();
  const Clip& clip = dance().clip;
  std::vector<Pose> poses(clip.frame_count);
  for (int frame = 0; frame < clip.frame_count; ++frame)
    poses[frame] = clip.pose_at(dance().source.skeleton, frame);
  Pose result = dance().character.skeleton.rest_pose();
  const auto seconds = static_cast<float>(clip.rate.seconds_at(1));
  for ([[maybe_unused]] const auto round : state) {
    memory.reset();
    for (const Pose& pose : poses) {
      if (retargeter.step(memory, seconds, pose, result) != LiveStatus::Done)
        state.SkipWithError("a step failed");
      benchmark::DoNotOptimize(result.data());
    }
  }
  report(state);
}

void solve_fk(benchmark::State& state) { time_solve(state, kFkOnly); }
void solve_feet(benchmark::State& state) { time_solve(state, kFeetOnly); }
void solve_all(benchmark::State& state) { time_solve(state, {}); }
void solve_all_at(benchmark::State& state, SimdLevel most) { time_solve(state, {}, most); }
void live_fk(benchmark::State& state) { time_live(state, kFkOnly); }
void live_feet(benchmark::State& state) { time_live(state, {}); }

/// The limit: copying as many bytes as the result's tracks have.
void copy_poses(benchmark::State& state) {
  const Clip result =
      Retargeter(dance().source_rig, dance().rig, kFkOnly).retarget(dance().clip).clip;
  std::size_t size = 0;
  for (const Track& track : result.tracks) {
    size += std::span(track.translations).size_bytes() + std::span(track.rotations).size_bytes();
  }
  const std::vector<char> from(size, 1);
  std::vector<char> to(size);
  for ([[maybe_unused]] const auto round : state) {
    benchmark::DoNotOptimize(std::memcpy(to.data(), from.data(), size));
    benchmark::ClobberMemory();
  }
  report(state);
}

void pair_rigs(benchmark::State& state) {
  for ([[maybe_unused]] const auto round : state)
    benchmark::DoNotOptimize(Retargeter(dance().source_rig, dance().rig));
}

BENCHMARK(pair_rigs)->Unit(benchmark::kMicrosecond);
BENCHMARK(copy_poses)->Unit(benchmark::kMicrosecond);
BENCHMARK(solve_fk)->Unit(benchmark::kMicrosecond);
BENCHMARK(solve_feet)->Unit(benchmark::kMicrosecond);
BENCHMARK(solve_all)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(solve_all_at, avx2, SimdLevel::Avx2)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(solve_all_at, baseline, SimdLevel::Baseline)->Unit(benchmark::kMicrosecond);
BENCHMARK(live_fk)->Unit(benchmark::kMicrosecond);
BENCHMARK(live_feet)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace understudy::bench
