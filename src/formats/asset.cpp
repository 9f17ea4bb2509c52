// Picks the reader by content and the writer by extension.

#include "understudy/asset.h"

#include "base/fail.h"
#include "formats/common/checks.h"
#include "formats/format.h"
#include "formats/io/encodings.h"
#include "formats/io/files.h"
#include "formats/mmd/mmd.h"

namespace understudy {

namespace fs = std::filesystem;

namespace {

WriteReport serialise(WriteRequest request, const Sink& sink) {
  const Asset& character = request.character;
  const std::string extension = extension_of(request.path);
  if (capacity_of(extension) == Capacity::Nothing) {
    const std::vector<std::string> known = written_extensions();
    fail(ErrorKind::Usage, "'{}' files cannot be written; use {}", extension,
         list_some(known, known.size()));
  }
  WriteReport report;
  const auto has_curves = [](const Clip& clip) { return !clip.curves.empty(); };
  if (!request.options.meshes && (extension == ".glb" || extension == ".gltf") &&
      (std::ranges::any_of(request.clips, has_curves) ||
       (request.options.keep_clips && std::ranges::any_of(character.clips, has_curves)))) {
    report.warnings.emplace_back("not carried over: blend-shape curves, which need their meshes");
  }
  for (const Clip& clip : request.clips) check_clip(clip, character.skeleton);
  std::vector<Clip> baked;
  if (extension != ".vmd" && mmd::drives_bones(character)) {
    for (const Clip& clip : request.clips) baked.push_back(with_driven_bones(character, clip));
    request.clips = baked;
  }
  codec_of(*type_of_extension(extension)).write(request, report, sink);
  return report;
}

}  // namespace

Asset parse_asset(std::string bytes, const ReadOptions& options, const fs::path& path) {
  bytes = without_byte_order_mark(std::move(bytes));
  if (bytes.empty()) fail(ErrorKind::Malformed, "the file is empty; copy or export it again");
  const FileType* type = type_of_content(bytes);
  if (type == nullptr) refuse_unsupported(bytes, path);
  Asset asset = codec_of(*type).read(std::move(bytes), path, options);
  check_numbers(asset);
  return asset;
}

Asset read_asset(const fs::path& path, const ReadOptions& options) {
  std::string bytes = read_file(path);
  return naming_file(path_to_utf8(path),
                     [&] { return parse_asset(std::move(bytes), options, path); });
}

std::vector<SideFile> side_files(const Asset& asset) {
  return asset.document ? asset.document->side_files() : std::vector<SideFile>();
}

std::vector<std::string> missing_files(const Asset& asset) {
  std::vector<std::string> names;
  for (const SideFile& side : side_files(asset)) {
    if (side.found.empty() && std::ranges::count(names, side.name) == 0) names.push_back(side.name);
  }
  return names;
}

Clip with_driven_bones(const Asset& character, Clip clip) {
  if (!mmd::drives_bones(character)) return clip;
  return mmd::baked_bones(character, clip);
}

WriteReport write_asset(const fs::path& path, const Asset& character, std::span<const Clip> clips,
                        const WriteOptions& options) {
  FileDraft file(path);
  WriteReport report = naming_file(path_to_utf8(path), [&] {
    return serialise({character, clips, options, path},
                     [&file](std::string_view bytes) { file.append(bytes); });
  });
  file.commit();
  return report;
}

WriteReport serialise_asset(std::string& bytes, std::string_view extension, const Asset& character,
                            std::span<const Clip> clips, const WriteOptions& options) {
  WriteReport report;
  const WriteRequest request{character, clips, options, fs::path("asset") += extension};
  bytes = gather([&](const Sink& sink) { report = serialise(request, sink); });
  return report;
}

}  // namespace understudy
