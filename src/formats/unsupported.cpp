
#include <algorithm>
#include <array>

#include "base/fail.h"
#include "base/text.h"
#include "formats/format.h"
#include "formats/smpl/numpy.h"

namespace understudy {
namespace {

struct ForeignFormat {
  std::array<std::string_view, 2> marks;  ///< A file begins with one of these.
  std::string_view extensions;            ///< Each is followed by a space.
  std::string_view advice;
};

constexpr std::array<ForeignFormat, 14> kForeignFormats{{
    {{"version https://git-lfs"},
     "",
     "a Git LFS pointer, and not the file itself; run 'git lfs pull' in its repository"},
    {{"BLENDER"},
     ".blend .blend1 ",
     "a Blender file; export it from Blender as glTF or FBX, or use the Understudy add-on there"},
    {{},
     ".bip ",
     "a 3ds Max Biped motion; load it onto a Biped, and export that as FBX with Bake Animation"},
    {{}, ".max ", "a 3ds Max scene; export it as FBX with Bake Animation"},
    {{"//Maya ASCII"}, ".ma .mb ", "a Maya scene; export it as FBX with Bake Animation"},
    {{"\xC1\x83\x2A\x9E"},
     ".uasset .umap ",
     "an Unreal asset; in the Content Browser, choose Asset Actions > Export, and FBX"},
    {{}, ".dae ", "a COLLADA file; export FBX or glTF instead, or convert it to one in Blender"},
    {{},
     ".c3d ",
     "a C3D file, which holds markers and no skeleton; solve it to one in your capture software, "
     "and export FBX or BVH"},
    {{"#usda", "PXR-USDC"},
     ".usd .usda .usdc .usdz ",
     "a USD file; export FBX or glTF instead, or convert it to one in Blender 4 or later"},
    {{"Pmd"}, ".pmd ", "a PMD model; open it in PMX Editor, and save it as PMX"},
    {{"Vocaloid Pose Data"}, ".vpd ", "a VPD pose; key it in MMD, and save the motion as VMD"},
    {{"\x80\x04\x95", "\x80\x05\x95"},
     ".pkl .pt ",
     "a Python pickle, which could run code and is never loaded; save its 'poses', 'trans' and "
     "'mocap_framerate' with np.savez"},
    {{"PK\3\4", "PK\5\6"}, ".zip ", "a zip archive; unpack it, and give the files in it"},
    {{"Rar!", "7z\xBC\xAF"}, ".rar .7z ", "an archive; unpack it, and give the files in it"},
}};

/// The usual extension of the formats that no fixed mark begins; else empty.
std::string_view extension_by_content(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 1024);
  if (start.find("<COLLADA") != std::string_view::npos) return ".dae";
  if (smpl::first_zip_member(bytes).find(".usd") != std::string_view::npos) return ".usdz";
  if (smpl::first_zip_member(bytes).ends_with(".pkl")) return ".pt";
  // The first byte is the block of the parameters, whose fourth byte names a processor.
  if (bytes.size() < 1024 || bytes[1] != 0x50 || bytes[0] < 2) return "";
  const std::size_t processor = (512 * static_cast<std::size_t>(bytes[0] - 1)) + 3;
  const bool is_c3d = processor < bytes.size() && bytes[processor] >= 84 && bytes[processor] <= 86;
  return is_c3d ? ".c3d" : "";
}

const ForeignFormat* find_foreign(std::string_view bytes, const std::filesystem::path& path) {
  const auto by_extension = [](std::string_view extension) -> const ForeignFormat* {
    for (const ForeignFormat& format : kForeignFormats) {
      if (extension.empty()) break;
      if (format.extensions.find(std::string(extension) + ' ') != std::string::npos) return &format;
    }
    return nullptr;
  };
  if (const ForeignFormat* format = by_extension(extension_by_content(bytes))) return format;
  const auto begins = [&](std::string_view mark) {
    return !mark.empty() && bytes.starts_with(mark);
  };
  for (const ForeignFormat& format : kForeignFormats) {
    if (std::ranges::any_of(format.marks, begins)) return &format;
  }
  // A compressed .blend file, a .bip and a .max have only the marks of their containers.
  return by_extension(extension_of(path));
}

}  // namespace

void refuse_unsupported(std::string_view bytes, const std::filesystem::path& path) {
  const ForeignFormat* const format = find_foreign(bytes, path);
  fail(ErrorKind::Unsupported, "this is {}",
       format != nullptr ? std::string(format->advice)
                         : fmt::format("not an {} file; export it as one", names_of_formats()));
}

}  // namespace understudy
