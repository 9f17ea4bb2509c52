// Adds clips to the character's own document, and brings its bookkeeping up to date.
#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "formats/common/bare_vertices.h"
#include "formats/fbx/fbx.h"
#include "formats/fbx/write/build.h"

namespace understudy::fbx {
namespace {

void set_active_take(Draft& draft, const std::string& name) {
  const Value text = draft.arena.text(name);
  std::vector<Record>& takes = draft.root.ensure("Takes").children;
  std::erase_if(takes, [](const Record& record) { return record.name == "Current"; });
  takes.insert(takes.begin(), {.name = "Current", .values = {text}});
  Record* documents = draft.root.find("Documents");
  if (Record* document = documents != nullptr ? documents->find("Document") : nullptr) {
    set_property(*document, "ActiveAnimStackName", "KString", "", "", text);
  }
}

/// A file states one rate, at which engines resample every take; the highest loses nothing.
void set_time_line(Draft& draft, std::span<const Clip* const> clips,
                   std::span<const Stack* const> own) {
  std::vector<FrameRate> rates;
  std::int64_t stop = 0;
  for (const Clip* clip : clips) {
    rates.push_back(clip->rate);
    stop = std::max(stop, draft.ticks(clip->rate, clip->frame_count - 1));
  }
  if (std::ranges::any_of(own, &Stack::is_motion)) rates.push_back(draft.document.scene.rate);
  const FrameRate highest = std::ranges::max(rates, {}, &FrameRate::per_second);
  Record& settings = section(draft.root, "GlobalSettings",
                             draft.root.find("Definitions") != nullptr ? "Definitions" : "Objects");
  set_property(settings, "TimeMode", "enum", "", "", int_value(time_mode_of(highest)));
  set_property(settings, "CustomFrameRate", "double", "Number", "",
               real_value(highest.per_second()));
  set_time_property(settings, "TimeSpanStart", 0);
  set_time_property(settings, "TimeSpanStop", stop);
}

void add_takes(Draft& draft, const Skeleton& skeleton, const ClipsToWrite& given,
               std::span<const Stack* const> own, WriteReport& report) {
  UniqueNames names;
  for (const Stack* stack : own) names.take(stack->name);
  set_active_take(draft, own.empty() ? "" : own.front()->name);
  const std::vector<const Clip*> clips = given.all();
  for (const Clip* clip : clips) {
    std::string name = clip->name.empty() ? "Take" : clip->name;
    std::ranges::replace(name, '\0', '_');  // It would be read as the end of the name.
    name = names.take(name);
    if (name != clip->name) {
      report.warnings.push_back(
          fmt::format("clip '{}' is written as '{}'", shown(clip->name), shown(name)));
    }
    add_clip(draft, skeleton, given, *clip, name);
    if (clip == clips.front()) set_active_take(draft, name);
  }
  if (!draft.unlimited_nodes.empty()) {
    report.warnings.push_back(fmt::format(
        "the motion passes the limits set on {} of the joints, such as '{}'; those limits are "
        "switched off in the output, or Autodesk's importer would bend it",
        draft.unlimited_nodes.size(), shown(*draft.unlimited_nodes.begin())));
  }
  if (clips.empty()) return;
  set_time_line(draft, clips, own);
  put_takes_last(draft, own);
}

void bind_roots_off_centre(Rebuilt& character) {
  const std::vector<Node>& nodes = character.skeleton.nodes;
  const auto move_if_root = [&](int node, glm::dmat4& bind) {
    const int parent = nodes[node].parent;
    if (nodes[node].is_joint && (parent == kNoNode || !nodes[parent].is_joint)) {
      bind = off_centre(bind, 1e-6);
    }
  };
  for (int node = 0; node < std::ssize(nodes); ++node)
    move_if_root(node, character.bind_pose[node]);
  for (Skin& skin : character.skins) {
    for (std::size_t at = 0; at < skin.joints.size(); ++at)
      move_if_root(skin.joints[at], skin.bind[at]);
  }
}

void write_anew(const WriteRequest& request, WriteReport& report, const Sink& sink) {
  Rebuilt character = rebuild(request, report);
  bind_roots_off_centre(character);
  const auto document = build_document(character, request.options.meshes, report);
  Draft draft(*document);
  add_takes(draft, character.skeleton, character.clips, {}, report);
  draft.write(sink);
}

}  // namespace

void write(const WriteRequest& request, WriteReport& report, const Sink& sink) {
  const Asset& character = request.character;
  const auto* document = dynamic_cast<const FbxDocument*>(character.document.get());
  if (document == nullptr || !document->is_editable()) return write_anew(request, report, sink);
  if (document->node_models.size() != character.skeleton.nodes.size()) {
    fail(ErrorKind::Usage, "the character's skeleton is not the one in its file; read it again");
  }
  Draft draft(*document);
  const std::vector<const Stack*> own = sift_own_takes(draft, request, report);
  add_takes(draft, character.skeleton, ClipsToWrite(request.clips, request.options.meshes), own,
            report);
  if (request.options.meshes && has_bare_vertices(character)) weigh_bare_points(draft);
  request.options.meshes ? embed_textures(draft, report) : remove_meshes(draft);
  draft.write(sink);
}

}  // namespace understudy::fbx
