// What a file holds, and reading and writing it. The functions that take files are in formats.
#pragma once
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "understudy/clip.h"
#include "understudy/face.h"
#include "understudy/mesh.h"
#include "understudy/skeleton.h"
#include "understudy/slot.h"
#include "understudy/words.h"

namespace understudy {

/// A family of files. Gltf stands for .glb too, and Acclaim for ASF with AMC.
enum class Format : std::uint8_t {
  None,
  Fbx,
  Gltf,
  Vrm,
  Bvh,
  Pmx,
  Vmd,
  Acclaim,
  Smpl,
  JointPositions,
  LiveLinkFace,
  Recording,  ///< Of a stream.
};

enum class Axis : std::uint8_t { PlusX, MinusX, PlusY, MinusY, PlusZ, MinusZ };
template <>
inline constexpr std::array kWords<Axis>{"+X", "-X", "+Y", "-Y", "+Z", "-Z"};

/// Reads "Y", "+y" or "-Z". Throws Error, which calls the text `name`.
[[nodiscard]] Axis parse_axis(const std::string& text, std::string_view name);

/// What a file says of itself.
struct FileInfo {
  std::filesystem::path path;
  Format format = Format::None;  ///< None for an asset made in memory.
  std::string version;           ///< Such as "FBX 7400 binary" or "VRM 0.x".
  std::string creator;           ///< The program that wrote it, if the file says.
  double metres_per_unit = 1.0;  ///< Stated by the file; for BVH, guessed from the body's size.
  std::string up_axis = "+Y";    ///< The file's own; the asset is turned so that it is +Y.
};

/// An animation that the file lists, whether or not it was read.
struct Take {
  std::string name;
  bool has_keys = false;
};

/// The parsed file, kept so that clips can be added to it while the rest stays as it was.
class Document;

/// What a file holds, in metres, Y up and right-handed.
struct Asset {
  FileInfo file;
  Skeleton skeleton;
  std::vector<Take> takes;
  std::vector<Clip> clips;  ///< One for each take that has keys.
  std::vector<Skin> skins;
  std::vector<Mesh> meshes;               ///< Those that follow the skeleton.
  std::vector<std::string> blend_shapes;  ///< Distinct names; a curve of that name drives them.
  std::map<Slot, int> stated_slots;       ///< The file's own humanoid table (VRM), as nodes.
  std::vector<std::string> constraints;   ///< Constraints in the file; they are not evaluated.
  std::vector<std::string> warnings;      ///< What was repaired or passed over in reading.
  std::shared_ptr<const Document> document;
  FaceSpec stated_face;  ///< The file's own expressions and range of gaze (VRM).
};

/// The defaults read all that retargeting needs.
struct ReadOptions {
  bool clips = true;   ///< False leaves `clips` empty; `takes` is filled either way.
  bool meshes = true;  ///< False leaves `meshes` empty; the file's skins are read either way.
  /// Reads UVs, vertex colours, blend shapes and textures too, and the meshes that follow no joint.
  /// The warnings then list what the file has and an Asset cannot hold.
  bool appearance = false;
  /// Lets a file name any other file as a texture or buffer, wherever it lies and whatever it is.
  bool outside_files = false;
  /// The skeleton of a file that holds motion alone: a PMX model for VMD, an ASF file for AMC.
  /// If empty, VMD gets a standard skeleton, and AMC the ASF file beside it.
  std::filesystem::path skeleton_file;
  /// Which of its own axes is up in a NumPy file. None is what the layout of its arrays implies.
  std::optional<Axis> up;
  /// Lets a glTF file have no skeleton, for the sake of its curves or its meshes.
  bool skeleton_optional = false;
};

/// Reads any of `file_types`, going by the content and not the extension. Throws Error.
[[nodiscard]] Asset read_asset(const std::filesystem::path& path, const ReadOptions& options = {});

/// The same from the bytes of a file. Textures, buffers and skeletons in other files are looked for
/// only if there is a `path` to stand for the file's own.
[[nodiscard]] Asset parse_asset(std::string bytes, const ReadOptions& options = {},
                                const std::filesystem::path& path = {});

/// The textures and buffers that the asset's file names, and that were not found.
[[nodiscard]] std::vector<std::string> missing_files(const Asset& asset);

/// `clip` as it plays: with tracks for the bones that a PMX model moves by itself. write_asset adds
/// those unasked. Any other character's clip stays as it is.
[[nodiscard]] Clip with_driven_bones(const Asset& character, Clip clip);

/// The defaults write the whole character, with the new clips first and then its own.
struct WriteOptions {
  /// False leaves the character's own animations out. A new clip replaces its namesake either way.
  bool keep_clips = true;
  bool meshes = true;  ///< False writes the hierarchy and the clips alone.
  /// In glTF, a parent that scales the joints gets a plain node below it, which Blender needs.
  bool unscaled_armature = false;
};

/// What the written file lacks, for the user to read.
struct WriteReport {
  int clips_left_out = 0;  ///< The character's own animations that the output lacks.
  std::vector<std::string> warnings;
};

/// Writes `character` with `clips`, which are on its skeleton, in the format of `path`'s
/// extension, one of `written_extensions`. In its own format the character's
/// document is kept; in another, the warnings list what is not carried. For .vrma it needs
/// `stated_slots`, and a T-pose as its rest; for .vmd, an MMD character and one clip. The file is
/// written whole or not at all. Throws Error.
WriteReport write_asset(const std::filesystem::path& path, const Asset& character,
                        std::span<const Clip> clips, const WriteOptions& options = {});

/// The same into memory, for an extension such as ".glb".
WriteReport serialise_asset(std::string& bytes, std::string_view extension, const Asset& character,
                            std::span<const Clip> clips, const WriteOptions& options = {});

/// What a file can be made to hold.
enum class Capacity : std::uint8_t {
  Nothing,  ///< It is only read.
  OneClip,
  Clips,
  Character,  ///< Meshes, and any number of clips.
};

struct FileType {
  std::string_view extension;  ///< In lower case, with its dot.
  std::string_view name;
  Format format;
  bool has_motion;  ///< A folder of clips is searched for it.
  Capacity capacity;
};

/// All that is read.
[[nodiscard]] std::span<const FileType> file_types();
/// "FBX, glTF, VRM, ...", for messages.
[[nodiscard]] std::string names_of_formats();
/// The extensions of those that can be written.
[[nodiscard]] std::vector<std::string> written_extensions();

}  // namespace understudy
