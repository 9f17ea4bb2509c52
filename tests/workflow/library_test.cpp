#include "understudy/library.h"

#include <cstdlib>
#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#endif

#include "formats/common/side_files.h"
#include "formats/io/files.h"
#include "samples/figure.h"
#include "samples/walk.h"
#include "support/support.h"
#include "understudy/job.h"

namespace understudy::test {
namespace {
namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const samples::FigureSpec kHero{.naming = samples::Naming::Engine, .spine_joints = 5};

void set_home(const std::string& home) {
#ifdef _WIN32
  _putenv_s("UNDERSTUDY_HOME", home.c_str());
#else
  setenv("UNDERSTUDY_HOME", home.c_str(), 1);
#endif
}

/// It consults the library of the test.
RigChoice asking(const fs::path& saved = {}) {
  return {.rig_file = saved, .library = CharacterLibrary()};
}

class Library : public testing::Test {
 public:
  Library() { set_home((scratch / "home").string()); }

  Asset file_of(const Asset& asset, const std::string& name,
                const std::vector<Clip>& clips = {}) const {
    write_asset(scratch / name, asset, clips);
    return read_asset(scratch / name);
  }

  void save_hero(const std::string& rig_text) const {
    library.add("Hero", file_of(samples::make_figure(kHero), "hero.glb"), {}, false);
    write_file(library.rig_file("hero"), rig_text);
  }

  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> found;
    for (const SavedCharacter& saved : library.list()) found.push_back(saved.name + saved.fault);
    return found;
  }

  ScratchFolder scratch;
  CharacterLibrary library{scratch / "home"};
};

std::string chest_of(const Rig& rig) {
  return rig.skeleton().nodes[rig.mapping().node(Slot::Chest)].name;
}

TEST_F(Library, ReadingAnEmptyOneMakesNothing) {
  EXPECT_THAT(names(), IsEmpty());
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "`library.add`",
                         [] { return load_character("hero", asking()); }));
  EXPECT_FALSE(fs::exists(scratch / "home"));
}

TEST_F(Library, ASavedCharacterOutlivesItsFileAndTakesEdits) {
  save_hero(R"({"slots": {"chest": "spine_02"}})");
  fs::remove(scratch / "hero.glb");
  file_of(samples::make_figure({}), "walk.glb", {samples::make_walk({}).clip});
  run_job({.sources = {scratch / "walk.glb"},
           .characters = {"HERO"},
           .output = scratch / "out.glb",
           .target_rig = asking()});
  const Asset result = read_asset(scratch / "out.glb");
  EXPECT_EQ(result.clips.size(), 1U);
  EXPECT_NE(result.skeleton.find("spine_05"), kNoNode);
  EXPECT_EQ(chest_of(load_character("hero", asking()).rig), "spine_02");

  library.remove("hero");
  EXPECT_THAT(names(), IsEmpty());
}

TEST_F(Library, KeepsBuffersAndTexturesAndNamesThoseThatAreMissing) {
  write_file(scratch / "in/data/a b.bin", "1234");
  write_file(scratch / "in/skin.png", "picture");
  write_file(scratch / "outside.png", "private");
  write_file(scratch / "in/x.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"name": "hips"}],
    "buffers": [{"uri": "data/a%20b.bin", "byteLength": 4}],
    "images": [{"uri": "skin.png"}, {"uri": "gone.png"}, {"uri": "../outside.png"}]})");
  EXPECT_THAT(library.add("x", read_asset(scratch / "in/x.gltf"), {}, false),
              ElementsAre("gone.png", "../outside.png"));
  const fs::path kept = library.get("x").file.parent_path();
  EXPECT_EQ(read_file(kept / "data/a b.bin"), "1234");
  EXPECT_EQ(read_file(kept / "skin.png"), "picture");
}

TEST_F(Library, KeepsAnFbxFilesTextures) {
  write_file(scratch / "in/maps/skin.png", "picture");
  write_file(scratch / "in/x.fbx", R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
Objects: {
  Model: 1, "Model::hips", "LimbNode" {
  }
  Texture: 2, "Texture::skin", "" {
    RelativeFilename: "maps\skin.png"
  }
}
Connections: {
  C: "OO",1,0
}
)");
  EXPECT_THAT(library.add("x", read_asset(scratch / "in/x.fbx"), {}, false), IsEmpty());
  fs::remove_all(scratch / "in");
  EXPECT_EQ(read_file(side_files(library.load("x").asset).at(0).found), "picture");
}

TEST_F(Library, RefusesBadAndTakenNames) {
  save_hero("{}");
  const Asset asset = read_asset(scratch / "hero.glb");
  for (const std::string name : {"", "..", "../x", "a/b", "hero.glb", "con", "x\n"}) {
    EXPECT_TRUE(fails_with(ErrorKind::Usage, "name", [&] { library.add(name, asset, {}, true); }));
  }
  EXPECT_TRUE(
      fails_with(ErrorKind::Usage, "`replace`", [&] { library.add("HERO", asset, {}, false); }));
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "'hero'", [&] { library.remove("heor"); }));
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "no saved character", [&] { library.remove(".."); }));
  EXPECT_THAT(names(), ElementsAre("Hero"));
}

TEST_F(Library, RecognisesASkeletonUnderAnotherNamespaceAndWithOtherLeaves) {
  save_hero(R"({"slots": {"chest": "spine_02"}})");
  Asset clip = samples::make_figure(kHero);
  clip.skeleton.nodes.push_back({.name = "socket", .parent = clip.skeleton.find("hand_l")});
  for (Node& node : clip.skeleton.nodes) node.name = "take3:" + node.name;
  const Rig rig = describe_rig(clip, asking());
  EXPECT_EQ(chest_of(rig), "take3:spine_03");
  EXPECT_THAT(rig.notes(), Contains(HasSubstr("`rig=Hero` would use")));
  EXPECT_EQ(chest_of(describe_rig(clip, asking("hero"))), "take3:spine_02");
  EXPECT_EQ(chest_of(describe_rig(read_asset(scratch / "hero.glb"), asking())), "spine_02");
  // Unasked, not even the very file that was saved is looked up.
  EXPECT_EQ(chest_of(describe_rig(read_asset(scratch / "hero.glb"), {})), "spine_03");
  EXPECT_THAT(describe_rig(clip, {}).notes(), Not(Contains(HasSubstr("saved character"))));

  samples::FigureSpec other = kHero;
  other.spine_joints = 6;
  EXPECT_FALSE(library.recognise(samples::make_figure(other)));
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "not the skeleton", [&] {
    return describe_rig(samples::make_figure(other), asking("hero"));
  }));
  write_file(scratch / "none.json", "{}");
  EXPECT_EQ(chest_of(describe_rig(clip, {.rig_file = scratch / "none.json"})), "take3:spine_03");
}

TEST_F(Library, RecognisesAClipThatLacksTheCorrectivesAndHasARoot) {
  Asset character = samples::make_figure({});
  std::vector<Node>& nodes = character.skeleton.nodes;
  nodes.push_back({.name = "CorrectiveRoot", .parent = character.skeleton.find("LeftForearm")});
  nodes.push_back({.name = "Bulge", .parent = character.skeleton.size() - 1});
  library.add("hero", file_of(character, "hero.glb"), Rig(character).to_spec(), false);

  Asset clip = samples::make_figure({});
  for (Node& node : clip.skeleton.nodes) ++node.parent;
  clip.skeleton.nodes.insert(clip.skeleton.nodes.begin(), {.name = "Root"});
  EXPECT_THAT(describe_rig(clip, asking()).notes(), Contains(HasSubstr("saved character 'hero'")));
  EXPECT_EQ(describe_rig(clip, asking("hero")).mapping().root, 0);
}

TEST_F(Library, AJointGivenByIndexIsFoundInAFileThatCountsOtherwise) {
  Asset clip = samples::make_figure(kHero);
  const int chest = file_of(clip, "hero.glb").skeleton.find("spine_02");
  save_hero(R"({"slots": {"chest": "#)" + std::to_string(chest) + "\"}}");
  for (int added = 0; added < 2; ++added) {
    for (Node& node : clip.skeleton.nodes) ++node.parent;
    clip.skeleton.nodes.insert(clip.skeleton.nodes.begin(), {.name = "group", .is_joint = false});
  }
  clip.skins.clear();
  clip.meshes.clear();
  ASSERT_NE(clip.skeleton.find("spine_02"), chest);
  EXPECT_EQ(chest_of(describe_rig(clip, asking("hero"))), "spine_02");
}

TEST_F(Library, AChainThatIsRemovedNeedNotBeInEveryFile) {
  Asset character = samples::make_figure(kHero);
  const int first = character.skeleton.size();
  std::vector<Node>& nodes = character.skeleton.nodes;
  nodes.push_back({"tail_1", character.skeleton.find("pelvis"), {.translation = {0, 0, -0.1}}});
  nodes.push_back({"tail_2", first, {.translation = {0, 0, -0.2}}});
  library.add("hero", file_of(character, "hero.glb"), {}, false);
  write_file(library.rig_file("hero"), R"({"chains": {"tail": null, "leftThumb": null}})");
  EXPECT_EQ(load_character("hero", asking()).rig.mapping().chain("tail"), nullptr);
  const Asset other = samples::make_figure(kHero);
  EXPECT_EQ(describe_rig(other, asking("hero")).mapping().chain("leftThumb"), nullptr);
  EXPECT_NE(describe_rig(other, asking()).mapping().chain("leftThumb"), nullptr);
}

TEST_F(Library, ANewExportKeepsTheRigFileAsTheUserLeftIt) {
  const std::string text = R"({"poses": {"a": {"file": "mine/a.glb"}}}  // Why.)";
  save_hero(text);
  write_file(library.folder() / "hero/mine/a.glb", read_file(scratch / "hero.glb"));
  library.replace_file("hero", file_of(samples::make_figure(kHero), "second.glb"));
  EXPECT_EQ(library.get("hero").file.filename(), "second.glb");
  EXPECT_EQ(read_file(library.rig_file("hero")), text);
  EXPECT_EQ(load_character("hero", asking()).rig.pose_origin(), PoseOrigin::File);
}

TEST_F(Library, ARigFileThatCannotBeReadIsListed) {
  save_hero("{");
  EXPECT_NO_THROW(describe_rig(samples::make_figure(kHero), asking()));
  EXPECT_THAT(names(), ElementsAre(HasSubstr("character.rig.json")));
}

TEST_F(Library, AUnitStaysWithItsFileAndOffsetsWithTheirBuild) {
  save_hero(R"({"metres_per_unit": 2, "poses": {"a": {"offsets": {"head": [5, 0, 0]}}}})");
  EXPECT_TRUE(describe_rig(read_asset(scratch / "hero.glb"), asking()).to_spec().metres_per_unit);
  const RigSpec same_build = describe_rig(samples::make_figure(kHero), asking("hero")).to_spec();
  EXPECT_FALSE(same_build.metres_per_unit);
  EXPECT_EQ(same_build.poses.at("a").offsets.size(), 1U);
  samples::FigureSpec shorter = kHero;
  shorter.proportions.height = 1.5F;
  EXPECT_FALSE(
      describe_rig(samples::make_figure(shorter), asking("hero")).to_spec().poses.contains("a"));
}

TEST_F(Library, AMistakeInTheSavedRigNamesItsFileAndHarmsNoOtherSkeleton) {
  save_hero(R"({"slots": {"chest": "spien_02"}})");
  EXPECT_TRUE(fails_with(ErrorKind::Usage, "character.rig.json",
                         [] { return load_character("hero", asking()); }));
  EXPECT_THAT(describe_rig(samples::make_figure({}), asking()).notes(), IsEmpty());
}

TEST_F(Library, AnEntryOfALaterVersionIsListedAsUnusableAndCanBeRemoved) {
  save_hero("{}");
  write_file(library.folder() / "hero/character.json", R"({"version": 2})");
  EXPECT_THAT(names(), ElementsAre(HasSubstr("upgrade")));
  library.remove("hero");
  EXPECT_THAT(names(), IsEmpty());
}

TEST_F(Library, AFailedOrCutOffReplacementLeavesTheOldCharacter) {
  save_hero(R"({"slots": {"chest": "spine_02"}})");
  const Asset gone = file_of(samples::make_figure({}), "gone.glb");
  fs::remove(gone.file.path);
  EXPECT_TRUE(fails_with(ErrorKind::Io, "gone.glb", [&] { library.add("hero", gone, {}, true); }));
  EXPECT_THAT(names(), ElementsAre("Hero"));

  fs::create_directories(library.folder() / ".work/replaced");
  fs::rename(library.folder() / "hero", library.folder() / ".work/replaced/hero");
  EXPECT_EQ(chest_of(load_character("hero", asking()).rig), "spine_02");
}

#ifndef _WIN32
/// Runs `work` in a process of its own, which exits with 1 if it throws.
pid_t start_process(const std::function<void()>& work) {
  const pid_t child = fork();
  if (child != 0) return child;
  try {
    work();
  } catch (const std::exception&) {
    _exit(1);
  }
  _exit(0);
}

bool succeeds(pid_t child) {
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0;
}

TEST_F(Library, OfProcessesThatAddOneNameOneWins) {
  const Asset asset = file_of(samples::make_figure(kHero), "hero.glb");
  std::array<pid_t, 6> children{};
  for (pid_t& child : children)
    child = start_process([&] { library.add("hero", asset, {}, false); });
  EXPECT_EQ(std::ranges::count_if(children, succeeds), 1);
  EXPECT_THAT(names(), ElementsAre("hero"));
}

TEST_F(Library, AReaderSeesWholeCharactersWhileOthersReplaceThemAndAreKilled) {
  // Neither's rig file fits the other's skeleton.
  const std::array assets{file_of(samples::make_figure(kHero), "a.glb"),
                          file_of(samples::make_figure({}), "b.glb")};
  const std::array specs{Rig(assets[0]).to_spec(), Rig(assets[1]).to_spec()};
  library.add("hero", assets[0], specs[0], false);
  const auto replace = [&](int which) {
    return start_process([&] {
      for (int round = 0; round < 10; ++round)
        library.add("hero", assets[which], specs[which], true);
    });
  };
  for (int round = 0; round < 4; ++round) {
    const pid_t steady = replace(0);
    const pid_t doomed = replace(1);
    ASSERT_TRUE(steady > 0 && doomed > 0);
    for (int read = 0; read < 8; ++read) {
      EXPECT_NO_THROW(load_character("hero", asking()));
      if (read == round) kill(doomed, SIGKILL);
    }
    waitpid(doomed, nullptr, 0);
    EXPECT_TRUE(succeeds(steady));
  }
  EXPECT_THAT(names(), ElementsAre("hero"));
}
#endif

}  // namespace
}  // namespace understudy::test
