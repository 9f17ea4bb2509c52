// Picks the reader by content and the writer by extension.
#include <algorithm>

#include "base/clip_check.h"
#include "base/fail.h"
#include "base/text.h"
#include "formats/acclaim/acclaim.h"
#include "formats/bvh/bvh.h"
#include "formats/common/asset_check.h"
#include "formats/common/side_files.h"
#include "formats/fbx/fbx.h"
#include "formats/foreign.h"
#include "formats/gltf/gltf.h"
#include "formats/io/files.h"
#include "formats/mmd/mmd.h"
#include "formats/smpl/smpl.h"
#include "understudy/asset.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

Asset parse(std::string bytes, const fs::path& path, const ReadOptions& options) {
  if (bytes.empty()) fail(ErrorKind::Malformed, "the file is empty; copy or export it again");
  if (fbx::recognises(bytes)) return fbx::read(std::move(bytes), path, options);
  if (gltf::recognises(bytes)) return gltf::read(std::move(bytes), path, options);
  if (bvh::recognises(bytes)) return bvh::read(std::move(bytes), path, options);
  if (mmd::recognises(bytes)) return mmd::read(std::move(bytes), path, options);
  if (smpl::recognises(bytes)) return smpl::read(std::move(bytes), path, options);
  if (acclaim::recognises(bytes)) return acclaim::read(std::move(bytes), path, options);
  refuse_foreign(bytes, path);
}

void serialise(const WriteRequest& request, WriteReport& report, const Sink& sink) {
  const std::string extension = extension_of(request.path);
  if (extension == ".fbx") return fbx::write(request, report, sink);
  if (extension == ".glb" || extension == ".gltf" || extension == ".vrm" || extension == ".vrma") {
    return gltf::write(request, report, sink);
  }
  if (extension == ".bvh") return sink(bvh::write(request, report));
  if (extension == ".vmd") return mmd::write(request, report, sink);
  fail(ErrorKind::Usage,
       "'{}' files cannot be written; use .fbx, .glb, .gltf, .vrm, .vrma, .bvh or .vmd", extension);
}

}  // namespace

Asset read_asset(const fs::path& path, const ReadOptions& options) {
  std::string bytes = without_byte_order_mark(read_file(path));
  return naming_file(path_to_utf8(path), [&] {
    Asset asset = parse(std::move(bytes), path, options);
    check_numbers(asset);
    return asset;
  });
}

std::vector<SideFile> side_files(const Asset& asset) {
  if (!asset.document || asset.file.format == Format::Bvh) return {};
  if (mmd::is_model(asset)) return mmd::side_files(*asset.document);
  return asset.file.format == Format::Fbx ? fbx::side_files(*asset.document)
                                          : gltf::side_files(*asset.document);
}

WriteReport write_asset(const fs::path& path, const Asset& character, std::span<const Clip> clips,
                        const WriteOptions& options) {
  WriteReport report;
  const auto has_curves = [](const Clip& clip) { return !clip.curves.empty(); };
  if (!options.meshes &&
      (std::ranges::any_of(clips, has_curves) ||
       (options.keep_clips && std::ranges::any_of(character.clips, has_curves)))) {
    report.warnings.emplace_back("not carried over: blend-shape curves, which need their meshes");
  }
  FileDraft file(path);
  naming_file(path_to_utf8(path), [&] {
    for (const Clip& clip : clips) check_clip(clip, character.skeleton);
    std::vector<Clip> baked;
    if (extension_of(path) != ".vmd" && mmd::drives_bones(character)) {
      for (const Clip& clip : clips) baked.push_back(mmd::with_driven_bones(character, clip));
      clips = baked;
    }
    serialise({character, clips, options, path}, report,
              [&file](std::string_view bytes) { file.append(bytes); });
  });
  file.commit();
  return report;
}

}  // namespace understudy
