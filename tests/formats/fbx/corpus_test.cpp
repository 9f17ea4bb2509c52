// Real files, checked against the matrices that ufbx evaluates for them.
#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>

#include "formats/fbx/document.h"
#include "formats/fbx/encoding.h"
#include "formats/fbx/fbx.h"
#include "formats/fbx/read/evaluator.h"
#include "formats/io/files.h"
#include "math/math.h"
#include "math/skinning.h"
#include "support/support.h"

namespace understudy::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> fbx_files(const std::string& folder) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(shared_path(folder))) {
    if (entry.path().extension() == ".fbx") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

Asset read_path(const fs::path& path, const ReadOptions& options = {}) {
  return fbx::read(read_file(path), path, options);
}

/// The corpus has a table for all but its wild files.
std::vector<fs::path> files_with_reference() {
  std::vector<fs::path> files;
  for (const char* folder : {"corpus/characters", "corpus/clips", "corpus/fbx-conformance"}) {
    std::ranges::move(fbx_files(folder), std::back_inserter(files));
  }
  return files;
}

struct Reference {
  /// World matrices by take and time, then by node.
  std::map<std::pair<std::string, double>, std::map<std::string, glm::dmat4>> poses;
  double size = 0.0;  ///< The farthest that a node gets from the origin.
};

Reference read_reference(const fs::path& file) {
  Reference reference;
  std::ifstream table(shared_path("corpus/expected") / file.filename().replace_extension(".tsv"));
  std::string line;
  std::getline(table, line);
  while (std::getline(table, line)) {
    std::istringstream row(line);
    std::array<std::string, 3> fields;
    for (std::string& field : fields) std::getline(row, field, '\t');
    glm::dmat4 matrix(1.0);
    for (int i = 0; i < 12; ++i) row >> matrix[i / 3][i % 3];
    reference.poses[{fields[0], std::stod(fields[1])}][fields[2]] = matrix;
    reference.size = std::max(reference.size, glm::length(glm::dvec3(matrix[3])));
  }
  return reference;
}

/// The worst error: of an axis against its length, or of the origin against `size`.
double difference(const glm::dmat4& actual, const glm::dmat4& expected, double size) {
  double worst = glm::distance(actual[3], expected[3]) / std::max(size, 1e-9);
  for (int axis = 0; axis < 3; ++axis) {
    worst =
        std::max(worst, glm::distance(actual[axis], expected[axis]) / glm::length(expected[axis]));
  }
  return worst;
}

void expect_conformance(const fs::path& file) {
  const fbx::FbxDocument document(read_file(file), file);
  const Reference reference = read_reference(file);
  ASSERT_FALSE(reference.poses.empty());
  const fbx::Stack no_take;
  for (const auto& [when, matrices] : reference.poses) {
    const auto stack = std::ranges::find(document.stacks, when.first, &fbx::Stack::name);
    ASSERT_TRUE(when.first == "-" || stack != document.stacks.end()) << when.first;
    fbx::ArrayDecoder decoder;
    const auto world = fbx::Evaluator(document.scene, when.first == "-" ? no_take : *stack, decoder)
                           .world(when.second);
    std::map<std::string_view, glm::dmat4> by_name;
    for (std::size_t i = 0; i < world.size(); ++i) {
      by_name[document.scene.models[i].object->name] = world[i];
    }
    for (const auto& [node, expected] : matrices) {
      ASSERT_LT(difference(by_name.at(node), expected, reference.size), 1e-4)
          << node << " in " << when.first << " at " << when.second;
    }
  }
}

bool same(const fbx::Record& a, const fbx::Record& b) {
  const auto same_value = [](const fbx::Value& x, const fbx::Value& y) {
    const bool same_number =
        x.type == 'F' ? static_cast<float>(x.real) == y.real : x.real == y.real;
    return x.type == y.type && x.deflated == y.deflated && x.bytes == y.bytes && same_number;
  };
  return a.name == b.name && std::ranges::equal(a.values, b.values, same_value) &&
         std::ranges::equal(a.children, b.children, same);
}

TEST(FbxCorpus, EveryMatrixMatchesTheReference) {
  SKIP_WITHOUT_CORPUS();
  const std::vector<fs::path> files = files_with_reference();
  ASSERT_FALSE(files.empty());
  for (const fs::path& file : files) {
    SCOPED_TRACE(file.filename().string());
    expect_conformance(file);
  }
}

TEST(FbxCorpus, SkeletonsStandWhereTheReferenceDoes) {
  SKIP_WITHOUT_CORPUS();
  for (const fs::path& file : files_with_reference()) {
    const Asset asset = read_path(file, {.clips = false, .meshes = false});
    const fbx::Space& space = dynamic_cast<const fbx::FbxDocument&>(*asset.document).scene.space;
    const Reference reference = read_reference(file);
    const Pose world = asset.skeleton.to_world(asset.skeleton.rest_pose());
    for (const auto& [name, matrix] : reference.poses.at({"-", 0.0})) {
      const int node = asset.skeleton.find(name);
      if (node == kNoNode) continue;
      ASSERT_LT(difference(to_matrix(world[node]), space.to_asset(matrix),
                           reference.size * space.metres_per_unit),
                1e-3)
          << name << " in " << file.filename();
    }
  }
}

TEST(FbxCorpus, ClipsLastAsLongAsTheirBakedKeys) {
  SKIP_WITHOUT_CORPUS();
  const std::map<std::string, double> seconds{
      {"mixamo-walk", 31.0 / 30},          {"mixamo-clapping-60fps", 138.0 / 60},
      {"ue5-walk-fwd", 82.0 / 30},         {"pab-cross-arms", 258.0 / 30},
      {"neuron-hip-contact", 2093.0 / 96}, {"accurig-stand-to-sit-ue4-names", 151.0 / 30}};
  for (const auto& [name, expected] : seconds) {
    const Asset asset = read_path(shared_path("corpus/clips/" + name + ".fbx"));
    EXPECT_NEAR(asset.clips.at(asset.clips.size() - 1).seconds(), expected, 1e-9) << name;
  }
  EXPECT_TRUE(fails_with(ErrorKind::TooLarge, "frames in a clip", [] {
    read_path(shared_path("corpus/fbx-conformance/maya-huge-stepped-tangents-7700-ascii.fbx"));
  }));
}

TEST(FbxCorpus, CharactersStandOnTheFloorAtTheirHeight) {
  SKIP_WITHOUT_CORPUS();
  for (const std::string name : {"ue5-manny", "geno", "lafan1-model-ascii", "rokoko-newton"}) {
    const Asset asset = read_path(shared_path("corpus/characters/" + name + ".fbx"));
    const Pose world = asset.skeleton.to_world(asset.skeleton.rest_pose());
    std::vector<float> heights;
    for (const Mesh& mesh : asset.meshes) {
      for (const glm::vec3& point : skin_vertices(mesh, asset.skins.at(mesh.skin), world)) {
        heights.push_back(point.y);
      }
    }
    ASSERT_FALSE(heights.empty());
    EXPECT_NEAR(std::ranges::min(heights), 0.0F, 0.02F) << name;
    EXPECT_NEAR(std::ranges::max(heights), 1.77F, 0.1F) << name;
  }
}

TEST(FbxCorpus, WritingChangesNothingButTheAnimation) {
  SKIP_WITHOUT_CORPUS();
  for (const fs::path& file : fbx_files("corpus/characters")) {
    SCOPED_TRACE(file.filename().string());
    // Under another path, so that no texture is found and relocated.
    const Asset character = fbx::read(read_file(file), "nowhere/character.fbx", {.meshes = false});
    Clip clip{.name = "slide", .frame_count = 2};
    for (const Node& node : character.skeleton.nodes) {
      clip.tracks.push_back({.translations = {node.rest.translation, kUp}});
    }
    WriteReport report;
    const fbx::Tree after = fbx::parse_binary(gather([&](const Sink& sink) {
      fbx::write({character, {&clip, 1}, {.keep_clips = false}, "out.fbx"}, report, sink);
    }));
    const fbx::Scene& scene = dynamic_cast<const fbx::FbxDocument&>(*character.document).scene;
    const fbx::ObjectGraph written(after);

    const auto is_animation = [](const fbx::Object& object) {
      return object.kind.starts_with("Animation");
    };
    const auto still_sources = [&](const fbx::Object& object) {
      std::vector<std::pair<std::int64_t, std::string_view>> ids;
      for (const auto& [source, name] : object.sources) {
        if (!is_animation(*source)) ids.emplace_back(source->record->integer(), name);
      }
      return ids;
    };
    for (const fbx::Object& object : scene.objects.all()) {
      const fbx::Object* copy = written.find(object.record->values[0]);
      ASSERT_EQ(copy == nullptr, is_animation(object)) << object.name;
      if (copy == nullptr) continue;
      ASSERT_TRUE(same(*object.record, *copy->record)) << object.name;
      ASSERT_EQ(still_sources(object), still_sources(*copy)) << object.name;
    }
    EXPECT_TRUE(
        same(scene.tree.root.child("FBXHeaderExtension"), after.root.child("FBXHeaderExtension")));
  }
}

}  // namespace
}  // namespace understudy::test
