#include "formats/gltf/write/draft.h"

#include <algorithm>
#include <cstring>

#include "base/fail.h"
#include "base/limits.h"
#include "formats/io/encodings.h"
#include "math/math.h"

namespace understudy::gltf {
namespace {

void pad(std::string& bytes, char filler) { bytes.resize((bytes.size() + 3) / 4 * 4, filler); }

void append_size(std::string& bytes, std::size_t size) {
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(size >> shift);
}

void close_buffer(Draft& draft) {
  if (draft.binary.empty()) draft.binary += '\0';  // A buffer may not be empty.
  pad(draft.binary, '\0');
  draft.json["buffers"][0]["byteLength"] = draft.binary.size();
}

}  // namespace

std::size_t Draft::append(const char* list, Json item) {
  Json& items = json[list];
  items.push_back(std::move(item));
  return items.size() - 1;
}

std::size_t Draft::add_bytes(std::string_view bytes) {
  pad(binary, '\0');
  limits::kFileBytes.check(binary.size() + bytes.size());
  binary += bytes;
  return binary.size() - bytes.size();
}

std::size_t Draft::add_view(std::string_view bytes, Use use) {
  Json view{{"buffer", 0}, {"byteOffset", add_bytes(bytes)}, {"byteLength", bytes.size()}};
  if (use != Use::Other) view["target"] = static_cast<int>(use);
  return append("bufferViews", std::move(view));
}

std::size_t Draft::add_accessor(std::string_view bytes, Component component, std::size_t width,
                                Use use) {
  const std::size_t component_bytes = component == Component::Uint16 ? 2 : 4;
  const std::string type = width == 1    ? "SCALAR"
                           : width == 16 ? "MAT4"
                                         : fmt::format("VEC{}", width);
  return append("accessors", {{"bufferView", add_view(bytes, use)},
                              {"componentType", static_cast<int>(component)},
                              {"count", bytes.size() / component_bytes / width},
                              {"type", type}});
}

std::size_t Draft::add_bounded_accessor(const std::vector<float>& values, std::size_t width,
                                        Use use) {
  std::vector<float> least(width, std::numeric_limits<float>::max());
  std::vector<float> most(width, std::numeric_limits<float>::lowest());
  for (std::size_t at = 0; at < values.size(); ++at) {
    least[at % width] = std::min(least[at % width], values[at]);
    most[at % width] = std::max(most[at % width], values[at]);
  }
  const std::size_t index = add_accessor(bytes_of(values), Component::Float, width, use);
  json["accessors"][index]["min"] = least;
  json["accessors"][index]["max"] = most;
  return index;
}

std::size_t Draft::add_matrices(const std::vector<glm::dmat4>& matrices) {
  std::vector<glm::mat4> singles;
  singles.reserve(matrices.size());
  // Going through 4x3 makes the last row exact, as the validator demands.
  for (const glm::dmat4& matrix : matrices) singles.emplace_back(glm::mat4x3(glm::mat4(matrix)));
  return add_accessor(bytes_of(singles), Component::Float, 16);
}

void Draft::attach(std::size_t node, int parent) {
  Json& list = parent == kNoNode ? json["scenes"][0]["nodes"] : json["nodes"][parent]["children"];
  list.push_back(node);
}

std::string Draft::to_text() && {
  close_buffer(*this);
  limits::kFileBytes.check(binary.size() / 3 * 4);
  json["buffers"][0]["uri"] = "data:application/octet-stream;base64," + to_base64(binary);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

void Draft::write_glb(const Sink& sink) {
  close_buffer(*this);
  std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
  pad(text, ' ');

  constexpr std::size_t kHeaderBytes = 12 + 8 + 8;
  const std::size_t total = kHeaderBytes + text.size() + binary.size();
  limits::kFileBytes.check(total);
  std::string glb(kGlbMagic);
  append_size(glb, 2);
  append_size(glb, total);
  append_size(glb, text.size());
  glb.append(kJsonChunk).append(text);
  append_size(glb, binary.size());
  sink(glb.append(kBinaryChunk));
  sink(binary);
}

void set_transform(Json& node, const Transform& transform) {
  const auto& [move, unnormalised, scale] = transform;
  const glm::quat turn = glm::normalize(unnormalised);
  if (move != glm::vec3(0.0F)) node["translation"] = {move.x, move.y, move.z};
  if (turn != kIdentity) {
    // The validator takes no part past 1, which rounding can leave.
    const glm::vec4 parts = glm::clamp(glm::vec4(turn.x, turn.y, turn.z, turn.w), -1.0F, 1.0F);
    node["rotation"] = {parts.x, parts.y, parts.z, parts.w};
  }
  if (scale != glm::vec3(1.0F)) node["scale"] = {scale.x, scale.y, scale.z};
}

}  // namespace understudy::gltf
