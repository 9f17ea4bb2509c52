// The kernels of posing, transfer, twist and baking, beside their plain versions.
#include "edit/edits.h"
#include "retarget/kernels/levels.h"
#include "retarget/kernels/plain_fk.h"
#include "retarget/kernels/tracking.h"
#include "retarget/ops.h"
#include "retarget/scene/gait.h"
#include "retarget/solver/stage.h"
#include "rig/rig_data.h"

namespace understudy::test {
namespace {

/// A walk in which every joint also wanders off, far enough to turn over.
Clip wild_clip(const Actor& actor, int frames) {
  const Clip walk = samples::make_walk(actor.spec, {.cycles = 1}).clip;
  Clip clip = still_clip(actor, frames);
  for (int frame = 0; frame < frames; ++frame) {
    const Pose pose = walk.pose_at(actor.asset.skeleton, frame % walk.frame_count);
    for (int node = 0; node < std::ssize(pose); ++node) {
      const glm::vec3 rotation =
          glm::sin(glm::vec3(0.11F, 0.07F, 0.19F) * (1.0F * frame) + 1.0F * node);
      // A file may give a rotation either sign.
      clip.tracks[node].rotations[frame] = pose[node].rotation *
                                           from_rotation_vector(0.8F * rotation) *
                                           (frame % 3 == 0 ? -1.0F : 1.0F);
      clip.tracks[node].translations[frame] =
          pose[node].translation *
          (1.0F + (0.04F * rotation.x));  // Too little to count as stretch.
    }
  }
  return clip;
}

void expect_plain_result(const Asset& source, const Clip& clip, const Asset& target,
                         Settings settings = {}) {
  settings.fk = true;
  settings.drop_calibration_frame = false;
  const RetargetPlan plan(Rig{source}, Rig{target}, settings);
  const Clip result = Retargeter(plan.source_rig, plan.target_rig, settings).retarget(clip).clip;
  const std::vector<Pose> plain = plain_fk(plan, clip);
  for (int frame = 0; frame < clip.frame_count; frame += 1 + (frame / 16)) {
    const Pose world = plan.setup.target.model_pose(result, frame);
    for (int node = 0; node < target.skeleton.size(); ++node) {
      ASSERT_TRUE(near(world[node].rotation, plain[frame][node].rotation, 0.03F))
          << target.skeleton.nodes[node].name << " in frame " << frame;
      ASSERT_TRUE(near(world[node].translation, plain[frame][node].translation,
                       5e-4F * plan.setup.target.size))
          << target.skeleton.nodes[node].name << " in frame " << frame;
    }
  }
  for (const Track& track : result.tracks) {
    for (std::size_t frame = 1; frame < track.rotations.size(); ++frame) {
      ASSERT_GE(glm::dot(track.rotations[frame - 1], track.rotations[frame]), 0.0F);
    }
  }
}

using Fk = EachLevel;
FOR_EACH_LEVEL(Fk);

TEST_P(Fk, MatchesThePlainVersionAtLengthsAroundABlockAndAStretch) {
  const Actor source({});
  for (const int frames : {1, 15, 16, 17, 530})
    expect_plain_result(source.asset, wild_clip(source, frames), Actor(stocky()).asset);
}

TEST_P(Fk, MatchesWithWeightsTranslationAndAnOffset) {
  const Actor source(stocky());
  const Settings settings{.hips = {.offset = {0.1F, -0.05F, 0.2F}},
                          .twist = 0.5F,
                          .chains = {{.target = "leftArm", .weight = 0.4F},
                                     {.target = "spine", .translation = TranslationMode::Scaled},
                                     {.target = "rightIndex", .source = "rightThumb"}}};
  expect_plain_result(source.asset, wild_clip(source, 40), Actor({}).asset, settings);
  expect_plain_result(source.asset, wild_clip(source, 40), source.asset);
}

TEST_P(Fk, MatchesOnRealRigs) {
  SKIP_WITHOUT_CORPUS();
  const Asset source = read_asset(shared_path("corpus/clips/mixamo-run.fbx"));
  for (const std::string name :
       {"ue4-mannequin.fbx", "barbarian-french-names.fbx", "robot-expressive.glb"}) {
    SCOPED_TRACE(name);
    expect_plain_result(source, source.clips[0],
                        read_asset(shared_path("corpus/characters/" + name), {.meshes = false}));
  }
}

TEST_P(Fk, PosesAndTracksFollowAnimatedAndMirroredScale) {
  const Actor actor(stocky());
  const Rig rig(actor.asset);
  const RigData& data = RigData::of(rig);
  Clip clip = wild_clip(actor, 21);
  for (int frame = 0; frame < clip.frame_count; ++frame) {
    clip.tracks[actor.node(Slot::LeftUpperLeg)].scales.push_back(
        glm::vec3(frame < 9 ? -1 : 1, 1, 1) * (1.0F + number(0.3F)));
  }
  const Posing posing(data, body_nodes(data));
  const Frames frames = pose_clip(posing, clip, {});
  const Foot& foot = data.shape.feet[0];
  const SoleTrack sole = track_soles(data, frames)[0];
  const std::vector<float> legs = leg_lengths(data, frames);
  for (int frame = 0; frame < clip.frame_count; ++frame) {
    const Pose plain = data.model_pose(clip, frame);
    for (const int node : posing.rows.nodes()) {
      ASSERT_TRUE(near(frames[frame][node].translation, plain[node].translation, 1e-5F));
      ASSERT_TRUE(near(frames[frame][node].rotation, plain[node].rotation, 0.01F));
    }
    ASSERT_TRUE(near(sole[frame].heel, foot.heel.in(plain)-data.shape.floor * kUp, 1e-5F));
    ASSERT_NEAR(sole[frame].lean, std::abs((data.delta_of(plain, foot.ankle()) * kLeft).y), 1e-5F);
    ASSERT_NEAR(legs[frame], leg_length(data.mapping, plain), 1e-5F);
  }
}

}  // namespace
}  // namespace understudy::test
