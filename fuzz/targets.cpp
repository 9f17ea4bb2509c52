#include "fuzz/targets.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "base/clip_check.h"
#include "base/fail.h"
#include "base/text.h"
#include "formats/common/add_root.h"
#include "formats/common/checks.h"
#include "formats/common/side_files.h"
#include "formats/fbx/encoding.h"
#include "formats/io/encodings.h"
#include "formats/io/files.h"
#include "fuzz/seeds.h"
#include "rig/humanoid.h"
#include "samples/files.h"
#include "understudy/contacts.h"
#include "understudy/project.h"
#include "understudy/rig.h"
#include "understudy/settings.h"
#include "understudy/stream.h"

namespace understudy::fuzz {
namespace fs = std::filesystem;
namespace {

void require(bool promise, const char* broken) {
  if (!promise) throw std::logic_error(broken);
}

template <typename Vector>
bool is_finite(const Vector& value) {
  for (int part = 0; part < Vector::length(); ++part) {
    if (!std::isfinite(value[part])) return false;
  }
  return true;
}

/// What the rest of the library takes for granted of a reader's result.
void require_sound(const Asset& asset) {
  for (int index = 0; index < asset.skeleton.size(); ++index) {
    const auto& [name, parent, rest, is_joint] = asset.skeleton.nodes[index];
    require(is_utf8(name), "a node's name is not UTF-8");
    require(parent >= kNoNode && parent < index, "a node comes before its parent");
    require(is_finite(rest.translation) && is_finite(rest.rotation) && is_finite(rest.scale),
            "a node's rest is not finite");
  }
  for (const Clip& clip : asset.clips) {
    require(is_utf8(clip.name), "a clip's name is not UTF-8");
    check_clip(clip, asset.skeleton);
  }
  check_meshes(asset);
  for (const Skin& skin : asset.skins) {
    for (const glm::dmat4& bind : skin.bind) {
      require(is_finite(bind * glm::dvec4(1.0)), "a bind matrix is not finite");
    }
  }
  for (const Mesh& mesh : asset.meshes) {
    require(std::ranges::all_of(mesh.positions, is_finite<glm::vec3>) &&
                std::ranges::all_of(mesh.normals, is_finite<glm::vec3>),
            "a vertex is not finite");
    for (const Influence& influence : mesh.influences) {
      require(std::isfinite(influence.weight), "a weight is not finite");
    }
  }
}

/// False if `work` ends in an Error.
template <typename Work>
bool succeeds(const Work& work) {
  try {
    work();
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// Writers edit the user's own document, so they meet its damage too. To be quick, each input takes
/// one of the ways out, picked by its size.
void write_again(const Asset& asset, std::size_t way, const fs::path& folder) {
  constexpr std::array kNames{"out.fbx", "out.glb", "out.bvh"};
  const WriteOptions options{.keep_clips = way % 5 == 1, .meshes = way % 5 != 2};
  const bool with_root = way % 4 == 1 && asset.skeleton.size() > 0;
  const Asset character = with_root ? add_root(asset, 0) : asset;
  const std::span clips(character.clips.data(), std::min<std::size_t>(character.clips.size(), 1));
  side_files(character);
  write_asset(folder / kNames[way % kNames.size()], character, clips, options);
}

bool run_file(std::string_view bytes, const fs::path& file, const ReadOptions& options = {}) {
  write_file(file, bytes);
  Asset asset;
  if (!succeeds([&] { asset = read_asset(file, options); })) return false;
  require_sound(asset);
  succeeds([&] { write_again(asset, bytes.size(), file.parent_path()); });
  return true;
}

bool run_binary_fbx(std::string_view bytes, const fs::path& folder) {
  return bytes.starts_with(fbx::kBinaryMagic) && run_file(bytes, folder / "in.fbx");
}

bool run_ascii_fbx(std::string_view bytes, const fs::path& folder) {
  return !bytes.starts_with(fbx::kBinaryMagic) && run_file(bytes, folder / "in.fbx");
}

bool run_gltf(std::string_view bytes, const fs::path& folder) {
  return run_file(bytes, folder / "in.glb");
}

bool run_bvh(std::string_view bytes, const fs::path& folder) {
  return run_file(bytes, folder / "in.bvh");
}

/// A model's IK chains and inherited turns are only used when a motion is played on it.
bool run_pmx(std::string_view bytes, const fs::path& folder) {
  static const std::string kMotion = vmd_seeds(folder).front();
  if (!run_file(bytes, folder / "in.pmx")) return false;
  run_file(kMotion, folder / "in.vmd", {.skeleton_file = folder / "in.pmx"});
  return true;
}

bool run_vmd(std::string_view bytes, const fs::path& folder) {
  return run_file(bytes, folder / "in.vmd");
}

bool run_acclaim(std::string_view bytes, const fs::path& folder) {
  return run_file(bytes, folder / "in.amc");
}

/// An archive's checksums stop nearly every mutation, so two arrays on end are packed as one.
bool run_numpy(std::string_view bytes, const fs::path& folder) {
  constexpr std::string_view kMark = "\x93NUMPY";
  const std::size_t second = bytes.starts_with(kMark) ? bytes.find(kMark, 1) : std::string::npos;
  if (second == std::string::npos) return run_file(bytes, folder / "in.npz");
  const std::string archive = samples::npz_file({{"poses", std::string(bytes.substr(0, second))},
                                                 {"trans", std::string(bytes.substr(second))}},
                                                false);
  return run_file(archive, folder / "in.npz");
}

bool run_capture(std::string_view bytes, const fs::path& folder) {
  return run_file(bytes, folder / "in.take");
}

/// Whatever comes, the stream must go on, and its recording must open.
bool run_vmc(std::string_view bytes, const fs::path& folder) {
  static const Rig kCharacter(humanoid_asset({}));
  VmcStream stream(kCharacter,
                   {.recording = folder / "out.take", .send = [](std::string_view /*packet*/) {}});
  const std::vector<char> packet(bytes.begin(), bytes.end());  // So that a sanitiser sees its end.
  for (const double seconds : {0.0, 0.02}) stream.receive({packet.data(), packet.size()}, seconds);
  stream.wait(INFINITY);
  return stream.state().frames > 0 && !read_asset(folder / "out.take").clips.empty();
}

/// What is read must also be written as text that reads again.
template <typename Parse, typename Print>
bool comes_back(const std::string& text, const Parse& parse, const Print& print) {
  std::string printed;
  if (!succeeds([&] { printed = print(parse(text)); })) return false;
  parse(printed);
  return true;
}

bool run_json(std::string_view bytes, const fs::path& folder) {
  const std::string text = to_utf8(without_byte_order_mark(std::string(bytes)));
  const fs::path rig_file = folder / "in.rig.json";
  return comes_back(
             text, [&](const std::string& json) { return parse_rig_file(json, rig_file); },
             [&](const RigSpec& spec) { return rig_file_text(spec, rig_file); }) ||
         comes_back(
             text, [](const std::string& json) { return parse_settings(json); }, settings_text) ||
         comes_back(text, parse_contacts, contacts_text);
}

/// Its files need only exist. It lies deep, since a file that is missing is sought from above.
bool run_project(std::string_view bytes, const fs::path& folder) {
  const fs::path own = folder / "projects" / "one" / "hero";
  fs::create_directories(own);
  for (const char* name : {"a.glb", "b.bvh"}) write_file(own / name, name);
  write_file(own / "in.understudy", bytes);
  Build build;
  if (!succeeds([&] { build = read_project(own / "in.understudy"); })) return false;
  for (const Job& job : build.jobs) {
    require(*job.output.lexically_relative(own).begin() != "..",
            "a project writes outside its folder");
    for (const ListedClip& clip : job.listed_clips)
      require(clip.source >= 0 && clip.source < std::ssize(job.sources), "a clip has no source");
  }
  return true;
}

}  // namespace

std::span<const Target> targets() {
  static constexpr auto kTargets = std::to_array<Target>({
      {"fbx-binary", binary_fbx_seeds, run_binary_fbx},
      {"fbx-ascii", ascii_fbx_seeds, run_ascii_fbx},
      {"gltf", gltf_seeds, run_gltf},
      {"bvh", bvh_seeds, run_bvh},
      {"pmx", pmx_seeds, run_pmx},
      {"vmd", vmd_seeds, run_vmd},
      {"acclaim", acclaim_seeds, run_acclaim},
      {"numpy", numpy_seeds, run_numpy},
      {"capture", capture_seeds, run_capture},
      {"vmc", vmc_seeds, run_vmc},
      {"json", json_seeds, run_json},
      {"project", project_seeds, run_project},
  });
  return kTargets;
}

}  // namespace understudy::fuzz
