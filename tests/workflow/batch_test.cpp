#include <algorithm>
#include <atomic>
#include <random>

#include "base/text.h"
#include "math/math.h"
#include "samples/walk.h"
#include "support/support.h"
#include "workflow/batch/batch_names.h"
#include "workflow/digest.h"
#include "workflow/engines/engines.h"
#include "workflow/engines/godot.h"
#include "workflow/engines/read_back.h"
#include "workflow/task_pool.h"
#include "workflow/writing.h"

namespace understudy {
namespace {
namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(BatchNames, NeverCollideWhateverTheFilesAndTakesAreCalled) {
  std::mt19937 random(5);
  const auto word = [&] {
    std::string text(1 + (random() % 4), ' ');
    for (char& letter : text) letter = "aA_2: "[random() % 6];
    return text;
  };
  for (int round = 0; round < 500; ++round) {
    std::vector<fs::path> files(1 + (random() % 6));
    for (fs::path& file : files) file = fs::path(word()) / (word() + ".fbx");
    const BatchNames names(files, {"a_a"}, round % 2 == 0 ? Engine::None : Engine::Unreal);
    std::set<std::string> seen{"a_a"};
    for (int file = 0; file < std::ssize(files); ++file) {
      std::vector<std::string> takes(1 + (random() % 4));
      std::ranges::generate(takes, word);
      for (const std::string& name : names.names(file, takes)) {
        ASSERT_TRUE(seen.insert(lower_case(name)).second) << name << " in round " << round;
      }
    }
  }
}

TEST(BatchNames, TellNamesakesApartByFolderAndThenByExtension) {
  const std::vector<fs::path> files{"01/walk.bvh", "02/Walk.bvh", "02/run.bvh", "02/run.fbx"};
  const BatchNames names(files, {}, Engine::None);
  EXPECT_THAT((std::array{names.stem(0), names.stem(1), names.stem(2), names.stem(3)}),
              ElementsAre("01_walk", "02_Walk", "run_bvh", "run_fbx"));
}

TEST(TaskPool, HoldsNoMoreFilesThanThreads) {
  constexpr int kThreads = 4;
  TaskPool pool;
  const auto file = std::make_shared<int>();
  std::atomic<int> done = 0;
  pool.run(kThreads, 300, [&](int /*number*/) {
    const auto held = std::make_shared<std::shared_ptr<int>>(file);
    EXPECT_LE(file.use_count() - 1, kThreads);
    for (int clip = 0; clip < 3; ++clip) pool.add([held, &done] { ++done; });
  });
  EXPECT_EQ(done, 900);
}

TEST(TaskPool, StopsAtAnExceptionAndThrowsIt) {
  int started = 0;
  const auto task = [&](int number) {
    ++started;
    if (number == 2) throw Error(ErrorKind::Io, "disk full");
  };
  EXPECT_TRUE(test::fails_with(ErrorKind::Io, "disk full", [&] { TaskPool().run(1, 9, task); }));
  EXPECT_EQ(started, 3);
}

TEST(Digests, AreEqualOnlyForRigsThatAreAlike) {
  const auto get = [&](float stride, const RigSpec& spec) {
    Asset asset = samples::make_figure({});
    asset.clips = {samples::make_walk({}, {.stride = stride}).clip};
    const Rig rig(asset, spec);
    return digest_of_rig(asset, rig);
  };
  EXPECT_EQ(get(1.0F, {}), get(1.6F, {}));
  // One skeleton, but each file's motion gives it another reference pose.
  EXPECT_NE(get(1.0F, {.pose = "first-frame"}), get(1.6F, {.pose = "first-frame"}));
  EXPECT_NE(get(1.0F, {}), get(1.0F, {.slots = {{Slot::LeftToes, ""}}}));
}

class ReadingBack : public testing::TestWithParam<const char*> {
 protected:
  /// The faults of a file that was written from a spoilt character or clip.
  std::vector<std::string> faults(const std::function<void(Asset&, Clip&)>& spoil) const {
    const samples::FigureSpec spec{.naming = samples::Naming::Engine};
    const Asset meant = samples::make_figure(spec);
    const Clip walk = samples::make_walk(spec).clip;
    Asset character = meant;
    Clip clip = walk;
    spoil(character, clip);
    const test::ScratchFolder scratch;
    write_asset(scratch / GetParam(), character, {&clip, 1});
    return read_back(scratch / GetParam(), Rig(meant), {walk});
  }
};

TEST_P(ReadingBack, FindsEachKindOfFault) {
  const auto one_with = [](const char* words) { return ElementsAre(HasSubstr(words)); };
  EXPECT_THAT(faults([](Asset&, Clip&) {}), IsEmpty());
  EXPECT_THAT(faults([](Asset& a, Clip&) { a.skeleton.nodes[3].name = "x"; }), one_with("missing"));
  EXPECT_THAT(faults([](Asset& a, Clip&) { a.skeleton.nodes[3].parent = 0; }), one_with("parent"));
  EXPECT_THAT(faults([](Asset& a, Clip&) { a.skeleton.nodes[0].rest.scale *= 1.01F; }),
              one_with("scale"));
  EXPECT_THAT(faults([](Asset&, Clip& c) { c.name = "x"; }), one_with("is missing"));
  EXPECT_THAT(faults([](Asset&, Clip& c) { c.rate = {25, 1}; }), one_with("lasts"));
  EXPECT_THAT(faults([](Asset&, Clip& c) { c.tracks[0] = {}; }), one_with("joint 'root'"));
  const auto at_twice_the_rate = [](Asset& asset, Clip& clip) {
    clip = {clip.name, {60, 1}, (2 * clip.frame_count) - 1, std::vector<Track>(clip.tracks.size())};
    clip.tracks[0].translations.assign(clip.frame_count, asset.skeleton.nodes[0].rest.translation);
    for (int frame = 0; frame < clip.frame_count; ++frame) {
      clip.tracks[0].translations[frame].z = std::sin(static_cast<float>(frame));
    }
  };
  EXPECT_THAT(faults(at_twice_the_rate), one_with("60 fps"));
}

INSTANTIATE_TEST_SUITE_P(Formats, ReadingBack, testing::Values("out.fbx", "out.glb"));

TEST(Engines, GodotClipsStayApartWithoutTheirHints) {
  std::array clips{Clip{"Jump"}, Clip{"Jump_Loop"}, Clip{"Run-cycle"}, Clip{"Run"}};
  godot::keep_names_apart(clips, {});
  EXPECT_THAT((std::array{clips[0].name, clips[1].name, clips[2].name, clips[3].name}),
              ElementsAre("Jump", "Jump_2_Loop", "Run-cycle", "Run_2"));
}

TEST(Engines, GodotClipsStayApartFromTheCharactersOwn) {
  std::array clips{Clip{"Walk-loop"}, Clip{"Idle"}, Clip{"Death_Loop_01"}};
  godot::keep_names_apart(
      clips, std::array{Take{"Walk", true}, Take{"idle", true}, Take{"Death_01", true}});
  EXPECT_THAT((std::array{clips[0].name, clips[1].name, clips[2].name}),
              ElementsAre("Walk_2-loop", "Idle", "Death_2_Loop_01"));
}

TEST(Engines, NamesAndHierarchiesThatWillGoWrongAreNoted) {
  Asset figure = samples::make_figure({.naming = samples::Naming::Engine});
  for (const Engine engine : {Engine::Unreal, Engine::Godot, Engine::Web}) {
    EXPECT_THAT(engine_notes(engine, Rig(figure)), IsEmpty());
  }
  for (const char* name : {"cape_Col", "cape.1", "cape:1"}) figure.skeleton.nodes.push_back({name});
  const Rig rig(figure);
  EXPECT_THAT(engine_notes(Engine::Unreal, rig), ElementsAre(HasSubstr("`add_root`")));
  EXPECT_THAT(engine_notes(Engine::Godot, rig), ElementsAre(HasSubstr("cape_Col")));
  EXPECT_THAT(engine_notes(Engine::Web, rig), ElementsAre(HasSubstr("cape:1")));
}

}  // namespace
}  // namespace understudy
