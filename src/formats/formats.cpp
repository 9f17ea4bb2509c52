// Picks the reader by content and the writer by extension.
#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "formats/bvh/bvh.h"
#include "formats/fbx/fbx.h"
#include "formats/gltf/gltf.h"
#include "understudy/asset.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

Asset parse(std::string bytes, const fs::path& path, const ReadOptions& options) {
  if (bytes.empty()) fail(ErrorKind::Malformed, "the file is empty; copy or export it again");
  if (fbx::recognises(bytes)) return fbx::read(std::move(bytes), path, options);
  if (gltf::recognises(bytes)) return gltf::read(std::move(bytes), path, options);
  if (bvh::recognises(bytes)) return bvh::read(std::move(bytes), path, options);
  fail(ErrorKind::Unsupported, "this is not an FBX, glTF, VRM or BVH file; export it as one");
}

template <typename Vector>
bool fits(const std::vector<Vector>& values, int frame_count) {
  return values.empty() ||
         (std::ssize(values) == frame_count && std::ranges::all_of(values, [](const Vector& value) {
            return std::isfinite(glm::dot(value, value));
          }));
}

void check_clip(const Clip& clip, const Skeleton& skeleton) {
  if (clip.frame_count < 1 || clip.rate.numerator < 1 || clip.rate.denominator < 1) {
    fail(ErrorKind::Usage, "clip '{}' has no frames or no rate", clip.name);
  }
  if (clip.tracks.size() != skeleton.nodes.size()) {
    fail(ErrorKind::Usage, "clip '{}' has {} tracks for {} nodes; retarget it first", clip.name,
         clip.tracks.size(), skeleton.nodes.size());
  }
  const auto refuse = [&](const std::string& name) {
    fail(ErrorKind::Usage, "clip '{}' lacks one finite value a frame for '{}'", clip.name, name);
  };
  const int frames = clip.frame_count;
  for (int node = 0; node < skeleton.size(); ++node) {
    const Track& track = clip.tracks[node];
    if (!fits(track.translations, frames) || !fits(track.rotations, frames) ||
        !fits(track.scales, frames)) {
      refuse(skeleton.nodes[node].name);
    }
  }
  for (const Curve& curve : clip.curves) {
    if (curve.values.empty() || !fits(curve.values, frames)) refuse(curve.name);
  }
}

std::string serialise(const WriteRequest& request, WriteReport& report) {
  const std::string extension = lower_case(path_to_utf8(request.path.extension()));
  if (extension == ".fbx") return fbx::write(request, report);
  if (extension == ".glb" || extension == ".vrm") return gltf::write(request, report);
  if (extension == ".bvh") return bvh::write(request, report);
  fail(ErrorKind::Usage, "'{}' files cannot be written; use .fbx, .glb, .vrm or .bvh", extension);
}

}  // namespace

Asset read_asset(const fs::path& path, const ReadOptions& options) {
  std::string bytes = without_byte_order_mark(read_file(path));
  return naming_file(path_to_utf8(path), [&] { return parse(std::move(bytes), path, options); });
}

WriteReport write_asset(const fs::path& path, const Asset& character, std::span<const Clip> clips,
                        const WriteOptions& options) {
  WriteReport report;
  write_file(path, naming_file(path_to_utf8(path), [&] {
               for (const Clip& clip : clips) check_clip(clip, character.skeleton);
               return serialise({character, clips, options, path}, report);
             }));
  return report;
}

}  // namespace understudy
