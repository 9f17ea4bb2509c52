// The mapper on generated rigs that its model was not fitted to. docs/mapping.md has these figures.
#include <fmt/format.h>

#include <iostream>

#include "rig/generator/generated_rig.h"
#include "rig/mapping/clues.h"
#include "rig/mapping/test_rig.h"
#include "rig/pose/pose.h"
#include "samples/walk.h"
#include "support/support.h"
#include "understudy/retargeter.h"
#include "understudy/rig.h"

namespace understudy::test {
namespace {

constexpr unsigned kRigs = 1000;

struct Scores {
  int slots = 0;
  int wrong = 0;
  int sure = 0;
  int sure_and_wrong = 0;
  int broken = 0;  ///< Rigs with hips, head or a limb wrong.
  int broken_and_sure = 0;

  void add(const GeneratedRig& rig, const Mapping& mapping) {
    bool is_broken = false;
    bool is_sure = false;
    for (const auto& [slot, right, confidence] : judge_mapping(rig, mapping)) {
      sure += confidence >= 0.9F ? 1 : 0;
      sure_and_wrong += confidence >= 0.9F && !right ? 1 : 0;
      if (!rig.named && slot >= Slot::LeftThumbMetacarpal) continue;
      ++slots;
      wrong += right ? 0 : 1;
      is_broken = is_broken || (!right && is_core(slot));
      is_sure = is_sure || (!right && is_core(slot) && slot > Slot::Head && confidence >= 0.9F);
    }
    broken += is_broken ? 1 : 0;
    broken_and_sure += is_sure ? 1 : 0;
  }
};

Scores score_generated(bool named) {
  Scores scores;
  for (unsigned seed = 0; seed < kRigs; ++seed) {
    const GeneratedRig rig = generate_rig(seed, named);
    const SubSkeleton all(rig.asset.skeleton, std::vector(rig.asset.skeleton.nodes.size(), true));
    const Mapping mapping = map_skeleton(
        Clues(rig.asset, all, node_pose(rig.asset), motion_samples(rig.asset)).input());
    EXPECT_TRUE(is_well_formed(rig.asset.skeleton, mapping)) << seed << ": " << rig.traits;
    scores.add(rig, mapping);
  }
  std::cout << fmt::format(
      "{} of {} slots wrong; {} of {} sure ones; hips, head or a limb in {} rigs, and a limb "
      "marked sure in {}\n",
      scores.wrong, scores.slots, scores.sure_and_wrong, scores.sure, scores.broken,
      scores.broken_and_sure);
  EXPECT_LE(100 * scores.sure_and_wrong, scores.sure);
  EXPECT_GT(2 * scores.sure, scores.slots);
  return scores;
}

TEST(GeneratedRigs, WithNames) {
  const Scores scores = score_generated(true);
  EXPECT_LE(100 * scores.wrong, scores.slots);
}

TEST(GeneratedRigs, WithoutNames) {
  const Scores scores = score_generated(false);
  EXPECT_LE(100 * scores.wrong, 3 * scores.slots);
}

TEST(GeneratedRigs, EachTakesAWalkOrIsRefusedForHavingNoHips) {
  const Rig actor(samples::make_figure({}));
  const Clip walk = samples::make_walk({}, {.cycles = 1}).clip;
  int refused = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    const GeneratedRig made = generate_rig(seed, seed % 2 == 0);
    if (made.traits.find("no positions") != std::string::npos) continue;
    try {
      const Rig rig(made.asset);
      check_clip(Retargeter(actor, rig).retarget(walk).clip, made.asset.skeleton);
      if (!made.asset.clips.empty())
        check_clip(Retargeter(rig, actor).retarget(made.asset.clips[0]).clip, actor.skeleton());
    } catch (const Error& error) {
      ++refused;
      EXPECT_THAT(error.what(), testing::HasSubstr("no hips")) << seed << ": " << made.traits;
    }
  }
  EXPECT_LE(refused, 3);
}

TEST(GeneratedRigs, WhatIsDoubtfulIsNamedInOneNoteUntilARigFileSettlesIt) {
  int doubted = 0;
  for (unsigned seed = 0; seed < 20; ++seed) {
    const Asset asset = generate_rig(seed, false).asset;
    const Rig rig(asset);
    const auto is_doubtful = [](const SlotMatch& match) {
      return match.node != kNoNode && match.confidence < 0.9F;
    };
    const auto notes_of = [](const Rig& of) {
      return std::ranges::count_if(
          of.notes(), [](const std::string& note) { return note.starts_with("not sure of "); });
    };
    const bool doubtful = std::ranges::any_of(rig.mapping().slots, is_doubtful);
    doubted += doubtful ? 1 : 0;
    EXPECT_EQ(notes_of(rig), doubtful ? 1 : 0) << seed;
    EXPECT_EQ(notes_of(Rig(asset, rig.to_spec())), 0) << seed;
  }
  EXPECT_GT(doubted, 0);
}

}  // namespace
}  // namespace understudy::test
