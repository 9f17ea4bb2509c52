#include "samples/files.h"

#include <libdeflate.h>

#include <algorithm>

#include "formats/io/encodings.h"

namespace understudy::samples {
namespace {

class FileBytes {
 public:
  template <typename... Values>
  FileBytes& put(const Values&... values) {
    (bytes.append(reinterpret_cast<const char*>(&values), sizeof(Values)), ...);
    return *this;
  }
  FileBytes& byte(int value) { return put(static_cast<char>(value)); }
  FileBytes& word(std::size_t value) { return put(static_cast<std::uint16_t>(value)); }
  FileBytes& count(std::size_t value) { return put(static_cast<std::uint32_t>(value)); }
  FileBytes& zeros(std::size_t size) { return raw(std::string(size, '\0')); }
  FileBytes& raw(const std::string& text) {
    bytes += text;
    return *this;
  }
  /// As MMD does, with rubbish after the terminator.
  FileBytes& field(const std::string& name, std::size_t width) {
    return raw(
        (encode(name, kShiftJis).value() + '\0' + std::string(width, '\xFD')).substr(0, width));
  }

  std::string bytes;
};

/// For characters of up to three bytes.
std::string as_utf16(const std::string& utf8) {
  FileBytes out;
  for (std::size_t at = 0; at < utf8.size();) {
    const auto lead = static_cast<unsigned char>(utf8[at++]);
    const int more = lead < 0x80 ? 0 : (lead < 0xE0 ? 1 : 2);
    std::size_t code = more == 0 ? lead : lead & (0x3F >> more);
    for (int next = 0; next < more; ++next) code = (code << 6) | (utf8[at++] & 0x3F);
    out.word(code);
  }
  return out.bytes;
}

class PmxWriter {
 public:
  explicit PmxWriter(const PmxSpec& spec) : spec_(spec) {}

  std::string write() && {
    out_.raw("PMX ").put(2.0F).byte(8).byte(spec_.utf16 ? 0 : 1).byte(1);
    out_.raw(std::string(6, static_cast<char>(spec_.index_bytes)));
    name("人形");
    name("A comment");
    write_skin();
    out_.count(spec_.bones.size());
    for (const PmxBone& bone : spec_.bones) write_bone(bone);
    out_.count(3);
    start_morph("あ", 1).put(0.0F, 1.0F, 0.0F);
    start_morph("half", 0).put(0.5F);
    start_morph("turn", 2).zeros(28);
    return out_.zeros(12).bytes;
  }

 private:
  void text(const std::string& utf8) {
    const std::string stored = spec_.utf16 ? as_utf16(utf8) : utf8;
    out_.count(stored.size()).raw(stored);
  }
  void name(const std::string& local) {
    text(local);
    text("");
  }
  FileBytes& index(int value) {
    return out_.raw(FileBytes().put(value).bytes.substr(0, spec_.index_bytes));
  }
  FileBytes& start_morph(const std::string& morph, int kind) {
    name(morph);
    out_.byte(4).byte(kind).count(1);
    return index(0);
  }

  /// The kinds take turns, and each gives all the weight to `bone`.
  void write_weights(int bone, int kind) {
    out_.byte(kind);
    index(bone);
    if (kind == 0) return;
    const bool has_four = kind == 2 || kind == 4;
    for (int unused = has_four ? 3 : 1; unused > 0; --unused) index(-1);
    out_.put(1.0F).zeros(has_four ? 12 : (kind == 3 ? 36 : 0));
  }

  void write_skin() {
    const int corners =
        3 * static_cast<int>(std::ranges::count(spec_.bones, true, &PmxBone::has_skin));
    out_.count(corners);
    int vertex = 0;
    for (int bone = 0; bone < std::ssize(spec_.bones); ++bone) {
      if (!spec_.bones[bone].has_skin) continue;
      const auto [x, y, z] = spec_.bones[bone].position;
      // Clockwise from the front.
      for (const auto& [u, v] : {std::pair(0.0F, 0.0F), {0.0F, 0.5F}, {0.5F, 0.0F}}) {
        out_.put(x + u, y + v, z, 0.0F, 0.0F, -1.0F, u, v).zeros(16);
        write_weights(bone, vertex++ % 5);
        out_.put(1.0F);
      }
    }
    out_.count(corners);
    for (int corner = 0; corner < corners; ++corner) index(corner);
    out_.count(1);
    text(spec_.texture);
    out_.count(1);
    name("肌");
    out_.put(1.0F, 0.5F, 0.0F, 1.0F).zeros(28).byte(1).zeros(20);
    index(0);
    index(-1).byte(0).byte(1).byte(0);
    text("");
    out_.count(corners);
  }

  void write_bone(const PmxBone& bone) {
    name(bone.name);
    out_.put(bone.position);
    index(bone.parent).put(bone.layer);
    out_.word(0x1E | (bone.inherits_from >= 0 ? 0x100 : 0) | (bone.effector >= 0 ? 0x20 : 0));
    out_.zeros(12);
    if (bone.inherits_from >= 0) index(bone.inherits_from).put(bone.share);
    if (bone.effector < 0) return;
    index(bone.effector).put(40, 2.0F).count(bone.links.size());
    for (const int link : bone.links) {
      const bool is_knee = bone.links.size() == 2 && link == bone.links[0];
      index(link).byte(is_knee ? 1 : 0);
      if (is_knee) out_.put(-3.14159F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F);
    }
  }

  const PmxSpec& spec_;
  FileBytes out_;
};

std::string deflate_bytes(const std::string& bytes) {
  libdeflate_compressor* const compressor = libdeflate_alloc_compressor(6);
  std::string packed(libdeflate_deflate_compress_bound(compressor, bytes.size()), '\0');
  packed.resize(libdeflate_deflate_compress(compressor, bytes.data(), bytes.size(), packed.data(),
                                            packed.size()));
  libdeflate_free_compressor(compressor);
  return packed;
}

}  // namespace

PmxSpec leg_pmx() {
  return {
      {{"センター", {0, 8, 0}},
       {"左足", {1, 10, 0}, 0},
       {.name = "左ひざ", .position = {1, 5, 0}, .parent = 1, .has_skin = true},
       {"左足首", {1, 0, 0}, 2},
       {"左つま先", {1, 0, -2}, 3},
       {.name = "左足ＩＫ", .position = {1, 0, 0}, .effector = 3, .links = {2, 1}},
       {.name = "左つま先ＩＫ", .position = {1, 0, -2}, .parent = 5, .effector = 4, .links = {3}},
       {"左足D", {1, 10, 0}, 0, 1, 1, 1.0F, -1, {}, true}}};
}

std::string pmx_file(const PmxSpec& spec) { return PmxWriter(spec).write(); }

std::string vmd_file(const std::vector<VmdKey>& keys, const std::vector<VmdValue>& morphs,
                     const std::vector<VmdValue>& switches) {
  FileBytes out;
  out.field("Vocaloid Motion Data 0002", 30).field("人形", 20).count(keys.size());
  for (const VmdKey& key : keys) {
    out.field(key.bone, 15).put(key.frame, key.move, key.turn);
    std::string row;
    for (std::size_t at = 0; at < 16; ++at) row += key.curves[at % 4][at / 4];
    out.raw(row.substr(0, 2)).zeros(2).raw(row.substr(4));  // With the switch of the physics.
    for (std::size_t shift = 1; shift < 4; ++shift) out.raw(row.substr(shift)).zeros(shift);
  }
  out.count(morphs.size());
  for (const VmdValue& key : morphs) out.field(key.name, 15).put(key.frame, key.value);
  out.zeros(12).count(switches.size());
  for (const VmdValue& key : switches) {
    out.put(key.frame).byte(1).count(1).field(key.name, 20).byte(key.value != 0.0F ? 1 : 0);
  }
  return out.bytes;
}

std::string asf_file() {
  return R"(# A leg.
:version 1.10
:units
  length 0.5
  angle deg
:documentation
  begin and end mean nothing here
:root
  order TX TY TZ RX RY RZ
  axis XYZ
  position 0 0 0
  orientation 0 0 0
:bonedata
  begin
    id 1
    name thigh
    direction 0 -1 0
    length 10.0
    axis 0 90.0 0 XYZ
    dof rx ry rz
    limits (-180.0 180.0)
           (-inf inf)
           (-180.0 180.0)
  end
  begin
    id 2
    name shin
    direction 0 -1 0
    length 10.0
    axis 0 0 0 XYZ
    dof rx
  end
:hierarchy
  begin
    root thigh
    thigh shin
  end
)";
}

std::string amc_file() {
  return R"(#!OML:ASF leg.asf
:FULLY-SPECIFIED
:DEGREES
1
root 0 20.5 0 0 0 0
thigh 0 0 0
shin 0
2
root 5.0 20.5 0 0 0 0
thigh 90.0 0 0
shin 90.0
)";
}

std::string npy_file(const std::string& shape, const std::vector<float>& values) {
  const std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': " + shape + ", }\n";
  FileBytes out;
  out.raw("\x93NUMPY").byte(1).byte(0).word(header.size()).raw(header);
  for (const float value : values) out.put(value);
  return out.bytes;
}

std::string npz_file(const std::map<std::string, std::string>& arrays, bool deflated) {
  FileBytes out;
  FileBytes list;
  for (const auto& [array, bytes] : arrays) {
    const std::string name = array + ".npy";
    const std::string stored = deflated ? deflate_bytes(bytes) : bytes;
    FileBytes head;
    head.word(45).word(0).word(deflated ? 8 : 0).count(0);
    head.count(libdeflate_crc32(0, bytes.data(), bytes.size()))
        .put(-1, -1)
        .word(name.size())
        .word(20);
    FileBytes tail;
    tail.raw(name).word(1).word(16).put(std::uint64_t{bytes.size()}, std::uint64_t{stored.size()});
    list.raw("PK\1\2").word(45).raw(head.bytes).zeros(10).count(out.bytes.size()).raw(tail.bytes);
    out.raw("PK\3\4").raw(head.bytes).raw(tail.bytes).raw(stored);
  }
  const std::uint64_t start = out.bytes.size();
  const std::uint64_t size = list.bytes.size();
  const std::uint64_t count = arrays.size();
  out.raw(list.bytes).raw("PK\6\6").put(std::uint64_t{44}).word(45).word(45).zeros(8);
  out.put(count, count, size, start).raw("PK\6\7").count(0).put(start + size).count(1);
  return out.raw("PK\5\6").zeros(4).put(-1, -1, -1).word(0).bytes;
}

std::vector<std::string> mmd_files() {
  PmxSpec wide = leg_pmx();
  wide.utf16 = false;
  wide.index_bytes = 4;
  return {pmx_file(leg_pmx()), pmx_file(wide),
          vmd_file({{"センター"}, {"センター", 3, {0, -2, 0}}, {"左足ＩＫ", 2, {0, 1, -1}}},
                   {{"あ", 1, 1.0F}}, {{"左足ＩＫ", 0, 1.0F}, {"左足ＩＫ", 3, 0.0F}})};
}

std::vector<std::string> acclaim_files() { return {asf_file(), asf_file() + amc_file()}; }

std::vector<std::string> numpy_files() {
  const std::map<std::string, std::string> arrays{
      {"poses", npy_file("(2, 72)", std::vector(144, 0.1F))},
      {"trans", npy_file("(2, 3)", {0, 0, 1, 1, 0, 1})},
      {"mocap_framerate", npy_file("()", {60})}};
  // A figure with its arms down, in decimetres.
  const std::vector<float> pose{
      // clang-format off
      0, 9, 0,   1, 8, 0,   -1, 8, 0,   0, 10, 0,  1, 4, 1,   -1, 4, 0,  0, 11, 0,  1, 0, 0,
      -1, 0, 0,  0, 12, 0,  1, 0, 1,    -1, 0, 1,  0, 14, 0,  1, 13, 0,  -1, 13, 0, 0, 15, 1,
      2, 14, 0,  -2, 14, 0, 2, 11, 0,   -2, 11, 0, 2, 9, 2,   -2, 8, 0,
      // clang-format on
  };
  std::vector<float> frames = pose;
  frames.insert(frames.end(), pose.begin(), pose.end());
  return {npz_file(arrays, false), npz_file(arrays, true), npy_file("(2, 22, 3)", frames)};
}

std::string glb_file(std::string json, const std::string& binary) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  FileBytes out;
  out.raw("glTF").count(2).count(28 + json.size() + binary.size());
  out.count(json.size()).raw("JSON").raw(json);
  out.count(binary.size()).raw("BIN").zeros(1).raw(binary);
  return out.bytes;
}

}  // namespace understudy::samples
