#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "formats/gltf/draft.h"
#include "formats/gltf/gltf.h"

namespace understudy::gltf {
namespace {

void check_request(const WriteRequest& request, const GltfDocument* document) {
  const Asset& character = request.character;
  if (character.file.format == Format::Fbx) {
    fail(ErrorKind::Unsupported, "an FBX character cannot be written as glTF; use .fbx or .bvh");
  }
  if (lower_case(path_to_utf8(request.path.extension())) == ".vrm" &&
      (document == nullptr || character.file.format != Format::Vrm)) {
    fail(ErrorKind::Unsupported, "only a VRM character can be written as .vrm; use .glb");
  }
  if (character.skeleton.nodes.empty()) fail(ErrorKind::Unusable, "the character has no skeleton");
  if (document != nullptr && document->file_nodes.size() != character.skeleton.nodes.size()) {
    fail(ErrorKind::Usage, "the skeleton is no longer that of the character's file");
  }
}

}  // namespace

std::string write(const WriteRequest& request, WriteReport& report) {
  const Asset& character = request.character;
  const auto* const document = dynamic_cast<const GltfDocument*>(character.document.get());
  check_request(request, document);
  const bool keep = request.options.keep_clips;
  try {
    Draft draft =
        document != nullptr ? repack(*document, keep, report) : draft_character(character);
    std::size_t kept = 0;
    if (keep && document != nullptr) kept = character.takes.size();
    if (keep && document == nullptr) {
      add_clips(draft, character.skeleton, character.clips, report);
      kept = character.clips.size();
    }
    if (kept < character.takes.size()) {
      report.clips_left_out = static_cast<int>(character.takes.size() - kept);
    }
    add_clips(draft, character.skeleton, request.clips, report);
    return std::move(draft).to_glb();
  } catch (const Json::exception& error) {
    // The parts of the document that the reader had no need of are unchecked until here.
    fail(ErrorKind::Malformed, "the character's JSON is damaged ({}); export it again",
         printable(error.what()));
  }
}

}  // namespace understudy::gltf
