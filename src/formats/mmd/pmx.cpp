// PMX 2.0 and 2.1, up to the morphs. The display panels and the physics after them are not read.
#include "formats/mmd/pmx.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/limits.h"
#include "formats/common/losses.h"
#include "formats/io/byte_reader.h"
#include "formats/io/encodings.h"

namespace understudy::mmd {
namespace {

/// The settings in the header, in order. From kVertexIndex on they are widths in bytes.
enum Setting : std::uint8_t {
  kEncoding,
  kExtraVectors,
  kVertexIndex,
  kTextureIndex,
  kMaterialIndex,
  kBoneIndex,
  kMorphIndex,
  kBodyIndex,
  kSettingCount,
};

enum BoneFlag : std::uint16_t {
  kTailIsBone = 0x1,
  kHasIk = 0x20,
  kInheritsTurn = 0x100,
  kInheritsMove = 0x200,
  kHasFixedAxis = 0x400,
  kHasLocalAxes = 0x800,
  kAfterPhysics = 0x1000,
  kHasOuterParent = 0x2000,
};

/// A morph of the file: one that moves vertices, a group of others, or neither.
struct FileMorph {
  std::string name;
  std::vector<std::pair<std::uint32_t, glm::vec3>> moves;
  std::vector<std::pair<int, float>> members;
};

float from_srgb(float value) {
  value = std::clamp(value, 0.0F, 1.0F);
  return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

Morph summed(std::string name, std::vector<std::pair<std::uint32_t, glm::vec3>> moves) {
  Morph morph{.name = std::move(name)};
  std::ranges::stable_sort(moves, {}, [](const auto& move) { return move.first; });
  for (const auto& [vertex, offset] : moves) {
    if (morph.vertices.empty() || morph.vertices.back() != vertex) {
      morph.vertices.push_back(vertex);
      morph.offsets.emplace_back(0.0F);
    }
    morph.offsets.back() += offset;
  }
  return morph;
}

class PmxParser {
 public:
  explicit PmxParser(std::string_view bytes) : in_(bytes) {}

  Pmx parse() && {
    read_header();
    read_vertices();
    read_triangles();
    read_materials();
    const std::vector<int> places = set_bones(pmx_.model, read_bones());
    settle_weights(places);
    read_morphs();
    if (bad_numbers_ > 0) {
      pmx_.warnings.push_back(
          fmt::format("{} values are not ordinary numbers, and were taken as 0", bad_numbers_));
    }
    if (bad_indices_ > 0) {
      pmx_.warnings.push_back(fmt::format(
          "{} references to bones or vertices that are not there were dropped", bad_indices_));
    }
    losses_.report(pmx_.losses);
    return std::move(pmx_);
  }

 private:
  /// A count of things that take `least_bytes` each or more.
  int count(std::string_view what, std::size_t least_bytes) {
    const auto stated = in_.read<std::uint32_t>();
    if (stated > in_.remaining() / least_bytes) {
      fail(ErrorKind::Malformed,
           "byte {} promises {} {}, more than the file can hold; it is truncated or damaged, so "
           "copy or export it again",
           in_.position() - 4, stated, what);
    }
    return static_cast<int>(stated);
  }

  std::string text() {
    const std::string_view bytes = in_.take(count("bytes of text", 1));
    return settings_[kEncoding] == 0 ? decode(bytes, kUtf16) : to_utf8(bytes);
  }

  float number() {
    const auto value = in_.read<float>();
    if (is_sane(value)) return value;
    ++bad_numbers_;
    return 0.0F;
  }

  glm::vec3 triple() { return {number(), number(), number()}; }
  glm::vec3 place() { return kMetresPerUnit * flip_z(triple()); }

  /// Only those of vertices are unsigned.
  int index(Setting kind) {
    if (settings_[kind] == 4) return in_.read<std::int32_t>();
    if (settings_[kind] == 2) {
      return kind == kVertexIndex ? in_.read<std::uint16_t>() : in_.read<std::int16_t>();
    }
    const int byte = in_.read<std::uint8_t>();
    return kind == kVertexIndex || byte < 128 ? byte : byte - 256;
  }

  int checked(int index, std::size_t count) {
    if (index >= kNoNode && index < static_cast<int>(count)) return index;
    ++bad_indices_;
    return kNoNode;
  }

  void read_header() {
    in_.take(kPmxMark.size());
    const auto version = in_.read<float>();
    if (!std::isfinite(version) || version < 1.95F || version > 2.15F) {
      fail(ErrorKind::Unsupported, "PMX version {:.1f} cannot be read; save it as 2.0 or 2.1",
           version);
    }
    pmx_.version = fmt::format("PMX {:.1f}", version);
    settings_ = ByteReader(in_.take(in_.read<std::uint8_t>()), "the header")
                    .read<std::array<std::uint8_t, kSettingCount>>();
    const auto is_width = [](int bytes) { return bytes == 1 || bytes == 2 || bytes == 4; };
    if (settings_[kEncoding] > 1 || settings_[kExtraVectors] > 4 ||
        !std::all_of(settings_.begin() + kVertexIndex, settings_.end(), is_width)) {
      fail(ErrorKind::Malformed, "the header is damaged; copy or export the file again");
    }
    pmx_.mesh.name = pmx_.model.name = text();
    for (int unused = 0; unused < 3; ++unused) text();  // The English name, and two comments.
  }

  void read_weights() {
    constexpr std::array kBoneCounts{1, 2, 4, 2, 4};
    constexpr std::uint8_t kSpherical = 3;
    const auto kind = in_.read<std::uint8_t>();
    if (kind >= kBoneCounts.size()) {
      fail(ErrorKind::Malformed, "byte {} names an unknown kind of skinning; the file is damaged",
           in_.position() - 1);
    }
    std::array<Influence, 4> own{};
    const std::span used(own.data(), kBoneCounts[kind]);
    for (Influence& influence : used) influence.joint = index(kBoneIndex);
    if (used.size() == 4) {
      for (Influence& influence : used) influence.weight = number();
    } else {
      own[0].weight = used.size() == 1 ? 1.0F : number();
      own[1].weight = 1.0F - own[0].weight;
    }
    if (kind == kSpherical) in_.take(36);
    if (kind >= kSpherical) blends_otherwise_ = true;
    for (const Influence& influence : used) {
      if (influence.weight > 0.0F) pmx_.mesh.influences.push_back(influence);
    }
  }

  void read_vertices() {
    const int total = count("vertices", 38);
    limits::kVertices.check(total);
    Mesh& mesh = pmx_.mesh;
    mesh.uvs.resize(1);
    mesh.influence_starts.push_back(0);
    for (int vertex = 0; vertex < total; ++vertex) {
      mesh.positions.push_back(place());
      mesh.normals.push_back(unit_or(flip_z(triple()), kUp));
      const float u = number();
      mesh.uvs[0].emplace_back(u, number());
      in_.take(std::size_t{16} * settings_[kExtraVectors]);
      read_weights();
      mesh.influence_starts.push_back(static_cast<std::uint32_t>(mesh.influences.size()));
      in_.take(4);  // The width of the outline.
    }
    if (blends_otherwise_) losses_.add("SDEF and QDEF skinning, which become linear", mesh.name);
  }

  void read_triangles() {
    const int total = count("corners of triangles", settings_[kVertexIndex]);
    limits::kVertices.check(total / 6);
    for (int corner = 0; corner + 3 <= total; corner += 3) {
      glm::uvec3 triangle(0U);
      // The mirror turns the faces inside out, so their corners are swapped.
      for (const int at : {0, 2, 1}) triangle[at] = index(kVertexIndex);
      if (std::max({triangle.x, triangle.y, triangle.z}) >= pmx_.mesh.positions.size()) {
        fail(ErrorKind::Malformed, "triangle {} uses a vertex that is not there; export it again",
             corner / 3);
      }
      pmx_.mesh.triangles.push_back(triangle);
    }
    in_.take(static_cast<std::size_t>(total % 3) * settings_[kVertexIndex]);
  }

  Material read_material(const std::vector<std::string>& textures) {
    Material material{.name = text(), .roughness = 1.0F};
    text();
    const glm::vec3 colour = triple();
    material.base_colour = {from_srgb(colour.r), from_srgb(colour.g), from_srgb(colour.b),
                            std::clamp(number(), 0.0F, 1.0F)};
    if (material.base_colour.a < 1.0F) material.alpha = AlphaMode::Blend;
    in_.take(28);  // The specular and ambient colours.
    material.double_sided = (in_.read<std::uint8_t>() & 1) != 0;
    in_.take(20);  // The outline.
    const int texture = index(kTextureIndex);
    pmx_.textures.push_back(texture >= 0 && texture < std::ssize(textures) ? textures[texture]
                                                                           : "");
    const bool has_sphere = index(kTextureIndex) >= 0;
    in_.take(1);
    const bool shares_toon = in_.read<std::uint8_t>() != 0;
    if (shares_toon) in_.take(1);
    const bool has_toon = shares_toon || index(kTextureIndex) >= 0;
    if (has_sphere || has_toon) losses_.add("toon and sphere maps", material.name);
    text();
    return material;
  }

  void read_materials() {
    constexpr std::size_t kLongestPath = 1024;
    const int texture_count = count("textures", 4);
    limits::kNodes.check(texture_count);
    std::vector<std::string> textures(texture_count);
    for (std::string& texture : textures) {
      texture = text();
      if (texture.size() > kLongestPath) texture.clear();
      std::ranges::replace(texture, '\\', '/');
    }
    const int total = count("materials", 86);
    limits::kNodes.check(total);
    const auto triangles = static_cast<std::uint32_t>(pmx_.mesh.triangles.size());
    std::uint32_t first = 0;
    for (int material = 0; material < total; ++material) {
      Surface& surface = pmx_.mesh.surfaces.emplace_back(read_material(textures), first);
      surface.triangle_count = std::min(in_.read<std::uint32_t>() / 3, triangles - first);
      first += surface.triangle_count;
    }
    pmx_.mesh.triangles.resize(first);  // MMD draws no face that has no material.
  }

  IkChain read_chain(int bones) {
    IkChain chain{checked(index(kBoneIndex), bones), in_.read<std::int32_t>(), std::abs(number())};
    const int links = count("links of an IK chain", 2);
    limits::kNesting.check(links);
    chain.links.resize(links);
    for (IkLink& link : chain.links) {
      link.bone = checked(index(kBoneIndex), bones);
      link.limited = in_.read<std::uint8_t>() != 0;
      if (!link.limited) continue;
      const glm::vec3 one = -flip_z(triple());
      const glm::vec3 other = -flip_z(triple());
      link.low = glm::min(one, other);
      link.high = glm::max(one, other);
    }
    return chain;
  }

  std::vector<Bone> read_bones() {
    const int total = count("bones", 28);
    limits::kNodes.check(total);
    std::vector<Bone> bones(total);
    for (Bone& bone : bones) {
      bone.name = text();
      text();
      bone.position = place();
      bone.parent = checked(index(kBoneIndex), total);
      bone.layer = in_.read<std::int32_t>();
      const auto flags = in_.read<std::uint16_t>();
      const auto has = [flags](BoneFlag flag) { return (flags & flag) != 0; };
      if (has(kAfterPhysics)) bone.layer += std::int64_t{1} << 32;
      in_.take(has(kTailIsBone) ? settings_[kBoneIndex] : 12);
      if (has(kInheritsTurn) || has(kInheritsMove)) {
        bone.inherits = {checked(index(kBoneIndex), total), number(), has(kInheritsTurn),
                         has(kInheritsMove)};
      }
      if (has(kHasFixedAxis)) in_.take(12);
      if (has(kHasLocalAxes)) in_.take(24);
      if (has(kHasOuterParent)) in_.take(4);
      if (has(kHasIk)) bone.ik = read_chain(total);
    }
    return bones;
  }

  void settle_weights(const std::vector<int>& places) {
    Mesh& mesh = pmx_.mesh;
    const std::vector<Influence> stated = std::exchange(mesh.influences, {});
    std::uint32_t at = 0;
    for (std::uint32_t& end : std::span(mesh.influence_starts).subspan(1)) {
      const std::size_t first = mesh.influences.size();
      float total = 0.0F;
      for (; at < end; ++at) {
        const int bone = checked(stated[at].joint, places.size());
        if (bone == kNoNode) continue;
        mesh.influences.push_back({places[bone], stated[at].weight});
        total += stated[at].weight;
      }
      for (Influence& own : std::span(mesh.influences).subspan(first)) own.weight /= total;
      end = static_cast<std::uint32_t>(mesh.influences.size());
    }
  }

  FileMorph read_morph() {
    constexpr std::uint8_t kGroup = 0;
    constexpr std::uint8_t kVertices = 1;
    // Each entry is an index and this many bytes: a group, vertices, bones, five sets of UVs,
    // materials, a switch and an impulse.
    constexpr std::array<std::pair<Setting, int>, 11> kEntries{{
        // clang-format off
        {kMorphIndex, 4}, {kVertexIndex, 12}, {kBoneIndex, 28}, {kVertexIndex, 16},
        {kVertexIndex, 16}, {kVertexIndex, 16}, {kVertexIndex, 16}, {kVertexIndex, 16},
        {kMaterialIndex, 113}, {kMorphIndex, 4}, {kBodyIndex, 25},
        // clang-format on
    }};
    FileMorph morph{text()};
    text();
    in_.take(1);  // Its panel.
    const auto kind = in_.read<std::uint8_t>();
    if (kind >= kEntries.size()) {
      fail(ErrorKind::Malformed, "morph '{}' is of an unknown kind; the file is damaged",
           morph.name);
    }
    const std::size_t bytes = settings_[kEntries[kind].first] + kEntries[kind].second;
    const int entries = count("entries of a morph", bytes);
    if (kind > kVertices) {
      in_.take(bytes * entries);
      losses_.add("morphs of bones, UVs, materials or physics", morph.name);
      return morph;
    }
    for (int entry = 0; entry < entries; ++entry) {
      const int target = index(kEntries[kind].first);
      if (kind == kGroup) {
        morph.members.emplace_back(target, number());
      } else if (const glm::vec3 move = place();
                 checked(target, pmx_.mesh.positions.size()) != kNoNode) {
        morph.moves.emplace_back(target, move);
      }
    }
    return morph;
  }

  /// A group becomes the sum of its members that move vertices. MMD ignores groups in groups.
  void read_morphs() {
    constexpr Limit kMoves{"vertex offsets in morphs", 20'000'000};
    const int total = count("morphs", 14);
    limits::kNodes.check(total);
    std::vector<FileMorph> morphs(total);
    for (FileMorph& morph : morphs) morph = read_morph();
    std::size_t move_count = 0;
    for (FileMorph& morph : morphs) {
      std::erase_if(morph.members,
                    [&](const auto& it) { return it.first < 0 || it.first >= total; });
      move_count += morph.moves.size();
      for (const auto& member : morph.members) move_count += morphs[member.first].moves.size();
    }
    kMoves.check(move_count);
    for (const FileMorph& morph : morphs) {
      auto moves = morph.moves;
      for (const auto& [member, share] : morph.members) {
        for (const auto& [vertex, move] : morphs[member].moves) {
          moves.emplace_back(vertex, share * move);
        }
      }
      if (!moves.empty()) pmx_.mesh.morphs.push_back(summed(morph.name, std::move(moves)));
    }
  }

  ByteReader in_;
  std::array<std::uint8_t, kSettingCount> settings_{};
  Pmx pmx_;
  Losses losses_;
  std::size_t bad_numbers_ = 0;
  std::size_t bad_indices_ = 0;
  bool blends_otherwise_ = false;
};

}  // namespace

Pmx parse_pmx(std::string_view bytes) { return PmxParser(bytes).parse(); }

}  // namespace understudy::mmd
