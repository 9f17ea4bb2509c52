// The one list of formats. A new one is a folder with a Codec's functions, and a row here.
// Files are recognised by their content, in the order of the rows.
#include <algorithm>

#include "formats/acclaim/acclaim.h"
#include "formats/bvh/bvh.h"
#include "formats/capture/capture.h"
#include "formats/fbx/fbx.h"
#include "formats/format.h"
#include "formats/gltf/gltf.h"
#include "formats/mmd/mmd.h"
#include "formats/smpl/smpl.h"

namespace understudy {

namespace {

constexpr Codec kFbx{fbx::recognises, fbx::read, fbx::write};
constexpr Codec kGltf{gltf::recognises, gltf::read, gltf::write};
constexpr Codec kBvh{bvh::recognises, bvh::read, bvh::write};
constexpr Codec kVmd{mmd::recognises_vmd, mmd::read, mmd::write};
constexpr Codec kPmx{mmd::recognises, mmd::read};
constexpr Codec kNumpy{smpl::recognises, smpl::read};
constexpr Codec kAcclaim{acclaim::recognises, acclaim::read};
constexpr Codec kFaceCsv{capture::recognises_face_csv, capture::read_face_csv};
constexpr Codec kRecording{capture::recognises_recording, capture::read_recording};

constexpr std::array kRows{
    std::pair{FileType{".fbx", "FBX", Format::Fbx, true, Capacity::Character}, &kFbx},
    std::pair{FileType{".glb", "glTF", Format::Gltf, true, Capacity::Character}, &kGltf},
    std::pair{FileType{".gltf", "glTF", Format::Gltf, true, Capacity::Character}, &kGltf},
    std::pair{FileType{".vrm", "VRM", Format::Vrm, true, Capacity::Character}, &kGltf},
    std::pair{FileType{".vrma", "VRM", Format::Vrm, true, Capacity::Clips}, &kGltf},
    std::pair{FileType{".bvh", "BVH", Format::Bvh, true, Capacity::OneClip}, &kBvh},
    std::pair{FileType{".vmd", "VMD", Format::Vmd, true, Capacity::OneClip}, &kVmd},
    std::pair{FileType{".pmx", "PMX", Format::Pmx, false, Capacity::Nothing}, &kPmx},
    std::pair{FileType{".npz", "NumPy", Format::Smpl, true, Capacity::Nothing}, &kNumpy},
    std::pair{FileType{".npy", "NumPy", Format::JointPositions, true, Capacity::Nothing}, &kNumpy},
    // A folder of clips may hold any other table, so it is not searched for these.
    std::pair{FileType{".csv", "Live Link Face", Format::LiveLinkFace, false, Capacity::Nothing},
              &kFaceCsv},
    std::pair{FileType{".take", "stream take", Format::Recording, true, Capacity::Nothing},
              &kRecording},
    std::pair{FileType{".amc", "ASF/AMC", Format::Acclaim, true, Capacity::Nothing}, &kAcclaim},
    std::pair{FileType{".asf", "ASF/AMC", Format::Acclaim, false, Capacity::Nothing}, &kAcclaim},
};

constexpr auto kTypes = [] {
  std::array<FileType, kRows.size()> types{};
  for (std::size_t row = 0; row < types.size(); ++row) types[row] = kRows[row].first;
  return types;
}();

}  // namespace

std::span<const FileType> file_types() { return kTypes; }

const Codec& codec_of(const FileType& type) { return *kRows[&type - kTypes.data()].second; }

const FileType* type_of_extension(std::string_view extension) {
  const auto found = std::ranges::find(kTypes, extension, &FileType::extension);
  return found == kTypes.end() ? nullptr : &*found;
}

const FileType* type_of_content(std::string_view bytes) {
  const auto found = std::ranges::find_if(
      kTypes, [&](const FileType& type) { return codec_of(type).recognises(bytes); });
  return found == kTypes.end() ? nullptr : &*found;
}

Capacity capacity_of(std::string_view extension) {
  const FileType* type = type_of_extension(extension);
  return type == nullptr ? Capacity::Nothing : type->capacity;
}

std::vector<std::string> written_extensions() {
  std::vector<std::string> extensions;
  for (const FileType& type : kTypes) {
    if (type.capacity != Capacity::Nothing) extensions.emplace_back(type.extension);
  }
  return extensions;
}

std::string names_of_formats() {
  std::string names;
  for (const FileType& type : kTypes) {
    if (!names.ends_with(type.name)) names.append(names.empty() ? "" : ", ").append(type.name);
  }
  return names.replace(names.rfind(','), 1, " or");
}

}  // namespace understudy
