// Adds clips to the character's own document, and brings its bookkeeping up to date.
#include <algorithm>
#include <array>
#include <set>

#include "core/fail.h"
#include "core/unique_names.h"
#include "formats/fbx/build.h"
#include "formats/fbx/fbx.h"

namespace understudy::fbx {
namespace {

constexpr std::array<std::string_view, 4> kAnimationKinds{"AnimationStack", "AnimationLayer",
                                                          "AnimationCurveNode", "AnimationCurve"};

void remove_animation(Draft& draft) {
  std::set<std::int64_t> removed;
  for (const Record& object : draft.root.child("Objects").children) {
    if (std::ranges::count(kAnimationKinds, object.name) > 0) removed.insert(object.integer());
  }
  draft.remove(removed);
  draft.root.ensure("Takes").children.clear();
}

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
void set_time_line(Draft& draft, std::span<const Clip* const> clips, bool keeps_keys,
                   WriteReport& report) {
  std::vector<FrameRate> rates;
  std::int64_t stop = 0;
  for (const Clip* clip : clips) {
    rates.push_back(clip->rate);
    stop = std::max(stop, draft.ticks(clip->rate, clip->frame_count - 1));
  }
  if (keeps_keys) rates.push_back(draft.document.scene.rate);
  const auto [lowest, highest] = std::ranges::minmax(rates, {}, &FrameRate::per_second);
  if (lowest.per_second() != highest.per_second()) {
    report.warnings.push_back(fmt::format(
        "the clips run at {:.5g} to {:.5g} frames a second, and an FBX file states one rate; it "
        "states the highest, and every clip keeps its timing",
        lowest.per_second(), highest.per_second()));
  }
  Record& settings = section(draft.root, "GlobalSettings",
                             draft.root.find("Definitions") != nullptr ? "Definitions" : "Objects");
  set_property(settings, "TimeMode", "enum", "", "", int_value(time_mode_of(highest)));
  set_property(settings, "CustomFrameRate", "double", "Number", "",
               real_value(highest.per_second()));
  set_time_property(settings, "TimeSpanStart", 0);
  set_time_property(settings, "TimeSpanStop", stop);
}

void add_takes(Draft& draft, const Skeleton& skeleton, const ClipsToWrite& given, bool keep_own,
               WriteReport& report) {
  const std::vector<Stack>& stacks = draft.document.stacks;
  UniqueNames names;
  if (keep_own) {
    for (const Stack& stack : stacks) names.take(stack.name);
  } else {
    remove_animation(draft);
    set_active_take(draft, "");
  }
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
  if (!clips.empty()) {
    set_time_line(draft, clips, keep_own && std::ranges::any_of(stacks, &Stack::has_keys), report);
  }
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
  add_takes(draft, character.skeleton, character.clips, false, report);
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
  if (!request.options.keep_clips) {
    report.clips_left_out =
        static_cast<int>(std::ranges::count_if(document->stacks, &Stack::has_keys));
  }
  Draft draft(*document);
  add_takes(draft, character.skeleton, ClipsToWrite(request.clips), request.options.keep_clips,
            report);
  if (!request.options.meshes) remove_meshes(draft);
  relocate_textures(draft, request.path);
  draft.write(sink);
}

}  // namespace understudy::fbx
