#include "base/fail.h"
#include "base/text.h"
#include "formats/common/bare_vertices.h"
#include "formats/gltf/gltf.h"
#include "formats/gltf/write/draft.h"

namespace understudy::gltf {
namespace {

Draft draft_anew(const WriteRequest& request, WriteReport& report) {
  const Rebuilt character = rebuild(request, report);
  Draft draft = draft_character(character, request.options.meshes);
  add_clips(draft, character.skeleton, character.clips, report);
  return draft;
}

Draft draft_own(const WriteRequest& request, const GltfDocument& document, WriteReport& report) {
  const Asset& character = request.character;
  if (document.file_nodes.size() != character.skeleton.nodes.size()) {
    fail(ErrorKind::Usage, "the skeleton is no longer that of the character's file");
  }
  if (!request.options.meshes) {
    Draft draft = draft_without_meshes(character);
    add_clips(draft, character.skeleton, ClipsToWrite(request, report), report);
    return draft;
  }
  std::set<std::size_t> dropped;
  const Value own = document.root()["animations"];
  for (std::size_t index = 0; index < own.size(); ++index) {
    const Take take{std::string(own[index]["name"].text()), own[index]["channels"].size() > 0};
    if (!keeps_take(request, take, report)) dropped.insert(index);
  }
  Draft draft = repack(document, dropped, report);
  if (has_bare_vertices(character)) weigh_bare_vertices(draft, document);
  add_clips(draft, character.skeleton, ClipsToWrite(request.clips), report);
  return draft;
}

}  // namespace

void write(const WriteRequest& request, WriteReport& report, const Sink& sink) {
  const Asset& character = request.character;
  const auto* const document = dynamic_cast<const GltfDocument*>(character.document.get());
  const std::string extension = extension_of(request.path);
  if (extension == ".vrm" && (document == nullptr || character.file.format != Format::Vrm)) {
    fail(ErrorKind::Unsupported, "only a VRM character can be written as .vrm; use .glb");
  }
  if (extension == ".vrm" && !request.options.meshes) {
    fail(ErrorKind::Usage, "a .vrm file needs its meshes; use .vrma for the animation alone");
  }
  naming_damage([&] {
    Draft draft = extension == ".vrma"
                      ? draft_vrma(character, ClipsToWrite(request, report), report)
                  : document != nullptr ? draft_own(request, *document, report)
                                        : draft_anew(request, report);
    if (request.options.unscaled_armature) unscale_armatures(draft);
    extension == ".gltf" ? sink(std::move(draft).to_text()) : draft.write_glb(sink);
  });
}

}  // namespace understudy::gltf
