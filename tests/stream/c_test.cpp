#include "understudy/c.h"

#include "samples/figure.h"
#include "samples/walk.h"
#include "support/support.h"
#include "understudy/retargeter.h"

namespace understudy {
namespace {

template <typename Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

std::string glb_of(const samples::FigureSpec& spec) {
  const Clip walk = samples::make_walk(spec).clip;
  std::string bytes;
  serialise_asset(bytes, ".glb", samples::make_figure(spec), {&walk, 1});
  return bytes;
}

Owned<understudy_character> character_of(const std::string& bytes, const char* rig = nullptr) {
  return {understudy_character_read(bytes.data(), bytes.size(), rig), understudy_character_free};
}

TEST(CApi, GivesWhatTheLibraryGives) {
  const std::string runner = glb_of(samples::runner_spec());
  const std::string gardener = glb_of(samples::gardener_spec());
  const auto source = character_of(runner);
  auto target = character_of(gardener);
  const Owned<understudy_clip> walk(understudy_character_clip(source.get(), 0),
                                    understudy_clip_free);
  const Owned<understudy_clip> result(
      understudy_retarget(source.get(), walk.get(), target.get(), R"({"stride": 1.2})"),
      understudy_clip_free);
  const int nodes = understudy_node_count(target.get());
  const int hand = understudy_slot_node(target.get(), "leftHand");
  target.reset();  // A clip outlives its character.
  std::vector<understudy_transform> pose(nodes);
  ASSERT_EQ(understudy_clip_frame(result.get(), 20, pose.data(), nodes, nullptr, 0), UNDERSTUDY_OK);

  const Asset from = parse_asset(runner);
  const Asset to = parse_asset(gardener);
  const Clip expected =
      Retargeter(Rig(from), Rig(to), {.stride = 1.2F}).retarget(from.clips[0]).clip;
  const auto [x, y, z, w] = pose.at(hand).rotation;
  EXPECT_EQ(glm::quat(w, x, y, z), expected.pose_at(to.skeleton, 20)[hand].rotation);
  EXPECT_EQ(understudy_frame_count(result.get()), expected.frame_count);
}

TEST(CApi, FailsWithAStatusAndACause) {
  using testing::HasSubstr;
  EXPECT_EQ(character_of("HIERARCHY\nROOT Hips\n{"), nullptr);
  EXPECT_EQ(understudy_last_status(), UNDERSTUDY_MALFORMED);
  const std::string bytes = glb_of(samples::runner_spec());
  EXPECT_EQ(character_of(bytes,
                         R"({"format": "understudy-rig", "version": 1, "slots": {"head": "Nob"}})"),
            nullptr);
  EXPECT_THAT(understudy_last_error(), HasSubstr("no joint 'Nob'"));

  const auto runner = character_of(bytes);
  EXPECT_EQ(understudy_node_count(nullptr), -1);
  EXPECT_EQ(understudy_node_name(runner.get(), -1), nullptr);
  understudy_transform one{};
  EXPECT_EQ(understudy_rest_pose(runner.get(), &one, 1), UNDERSTUDY_USAGE);
  EXPECT_EQ(understudy_live_create(runner.get(), nullptr, 0, runner.get(), R"({"strde": 1})"),
            nullptr);
  EXPECT_THAT(understudy_last_error(), HasSubstr("stride"));

  const Owned<understudy_live> live(
      understudy_live_create(runner.get(), nullptr, 0, runner.get(), nullptr),
      understudy_live_free);
  std::vector<understudy_transform> pose(understudy_node_count(runner.get()));
  ASSERT_EQ(understudy_rest_pose(runner.get(), pose.data(), static_cast<int>(pose.size())),
            UNDERSTUDY_OK);
  EXPECT_EQ(understudy_live_step(live.get(), NAN, pose.data(), nullptr, pose.data(), nullptr),
            UNDERSTUDY_USAGE);
  EXPECT_EQ(understudy_live_step(live.get(), 0.1F, nullptr, nullptr, pose.data(), nullptr),
            UNDERSTUDY_USAGE);
  EXPECT_EQ(understudy_live_step(live.get(), 0.1F, pose.data(), nullptr, pose.data(), nullptr),
            UNDERSTUDY_OK);
}

}  // namespace
}  // namespace understudy
