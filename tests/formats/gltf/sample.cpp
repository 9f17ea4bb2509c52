#include "sample.h"

#include <cstring>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "formats/io/files.h"
#include "samples/files.h"

namespace understudy::gltf {
namespace {

std::string word(std::size_t value) {
  const auto narrow = static_cast<std::uint32_t>(value);
  return {reinterpret_cast<const char*>(&narrow), 4};
}

}  // namespace

Sample::Sample(const std::string& members)
    : json(nlohmann::ordered_json::parse(R"({"asset": {"version": "2.0"}, )" + members + "}")) {}

Sample Sample::from_glb(const std::string& glb) {
  std::uint32_t length = 0;
  std::memcpy(&length, &glb.at(12), 4);
  EXPECT_EQ(glb.substr(0, 12), "glTF" + word(2) + word(glb.size()));
  EXPECT_EQ(length % 4, 0U);
  Sample sample(R"("nodes": [])");
  sample.json = nlohmann::ordered_json::parse(glb.substr(20, length));
  sample.binary = glb.substr(28 + length);
  return sample;
}

int Sample::view_of(std::string_view bytes) {
  json["bufferViews"].push_back(
      {{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", bytes.size()}});
  binary += bytes;
  binary.resize((binary.size() + 3) / 4 * 4);
  json["buffers"][0]["byteLength"] = binary.size();
  return static_cast<int>(json["bufferViews"].size()) - 1;
}

int Sample::accessor(int view_index, int component, int count, const std::string& type) {
  json["accessors"].push_back(
      {{"bufferView", view_index}, {"componentType", component}, {"count", count}, {"type", type}});
  return static_cast<int>(json["accessors"].size()) - 1;
}

int Sample::floats(const std::vector<float>& values, const std::string& type) {
  const int width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
  return accessor(view(values), 5126, static_cast<int>(values.size()) / width, type);
}

void Sample::key(int node, const std::string& path, const std::vector<float>& times,
                 const std::vector<float>& values, const std::string& interpolation,
                 int animation) {
  const int input = floats(times, "SCALAR");
  const int output = floats(values, path == "rotation"  ? "VEC4"
                                    : path == "weights" ? "SCALAR"
                                                        : "VEC3");
  auto& clip = json["animations"][animation];
  clip["samplers"].push_back(
      {{"input", input}, {"output", output}, {"interpolation", interpolation}});
  const std::size_t sampler = clip["samplers"].size() - 1;
  clip["channels"].push_back({{"sampler", sampler}, {"target", {{"node", node}, {"path", path}}}});
}

std::string Sample::bytes_in(int view_index) const {
  const auto& stated = json.at("bufferViews").at(view_index);
  return binary.substr(stated.value("byteOffset", 0), stated.at("byteLength").get<std::size_t>());
}

std::vector<float> Sample::floats_in(int accessor_index) const {
  const std::string bytes = bytes_in(json.at("accessors").at(accessor_index).at("bufferView"));
  std::vector<float> values(bytes.size() / 4);
  std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

std::string Sample::glb() const { return samples::glb_file(json.dump(), binary); }

Sample skinned_sample(const glm::mat4& store) {
  Sample sample(R"(
    "nodes": [{"name": "head", "translation": [0, 0.6, 0]},
              {"name": "foot", "translation": [0.2, -1, 0]},
              {"name": "hips", "translation": [0, 1, 0], "children": [0, 1]},
              {"name": "Rig", "children": [2, 4]},
              {"name": "body", "mesh": 0, "skin": 0}],
    "skins": [{"joints": [0, 1, 2], "inverseBindMatrices": 1}],
    "materials": [{"name": "red", "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}],
    "meshes": [{"weights": [0, 0.25], "extras": {"targetNames": ["smile", "blink"]},
                "primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3},
                                "material": 0, "targets": [{"POSITION": 0}, {"POSITION": 0}]}]}])");
  std::vector<float> positions;
  std::vector<float> inverse_binds;
  for (const glm::vec3 joint : {glm::vec3(0, 1.6F, 0), glm::vec3(0.2F, 0, 0), glm::vec3(0, 1, 0)}) {
    const glm::vec4 stored = store * glm::vec4(joint, 1.0F);
    positions.insert(positions.end(), {stored.x, stored.y, stored.z});
    const glm::mat4 matrix = glm::inverse(glm::translate(store, joint));
    inverse_binds.insert(inverse_binds.end(), glm::value_ptr(matrix), glm::value_ptr(matrix) + 16);
  }
  sample.floats(positions, "VEC3");
  sample.floats(inverse_binds, "MAT4");
  sample.accessor(sample.view<std::uint8_t>({0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0}), 5121, 3, "VEC4");
  sample.floats({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, "VEC4");
  return sample;
}

Asset load_file(const std::filesystem::path& path) { return read(read_file(path), path, {}); }

}  // namespace understudy::gltf
