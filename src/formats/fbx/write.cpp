// Adds clips to the character's own document, and brings its bookkeeping up to date.
#include <algorithm>
#include <array>
#include <set>

#include "core/fail.h"
#include "formats/fbx/draft.h"
#include "formats/fbx/encoding.h"
#include "formats/fbx/fbx.h"

namespace understudy::fbx {
namespace {

constexpr std::array<std::string_view, 4> kAnimationKinds{"AnimationStack", "AnimationLayer",
                                                          "AnimationCurveNode", "AnimationCurve"};

const FbxDocument& document_of(const Asset& character) {
  const auto* document = dynamic_cast<const FbxDocument*>(character.document.get());
  if (document == nullptr) {
    const Format format = character.file.format;
    const bool gltf = format == Format::Gltf || format == Format::Vrm;
    fail(ErrorKind::Unsupported, "only an FBX character can be written as FBX; use {} for this one",
         gltf ? (format == Format::Vrm ? ".vrm, .glb or .bvh" : ".glb or .bvh") : ".bvh");
  }
  if (document->scene.tree.version < 7000) {
    fail(ErrorKind::Unsupported,
         "clips cannot be added to an {} character; save it as FBX 7 (2011 or later), or use .bvh",
         character.file.version);
  }
  if (document->node_models.size() != character.skeleton.nodes.size()) {
    fail(ErrorKind::Usage, "the character's skeleton is not the one in its file; read it again");
  }
  return *document;
}

void remove_animation(Record& root) {
  std::set<std::int64_t> removed;
  std::erase_if(root.ensure("Objects").children, [&](const Record& object) {
    if (std::ranges::find(kAnimationKinds, object.name) == kAnimationKinds.end()) return false;
    removed.insert(object.integer());
    return true;
  });
  std::erase_if(root.ensure("Connections").children, [&](const Record& connection) {
    return std::ranges::any_of(connection.values, [&](const Value& end) {
      return !end.is_text() && removed.contains(end.integer);
    });
  });
  root.ensure("Takes").children.clear();
}

/// A top-level section, which is put in front of `next` if the file lacks it.
Record& section(Record& root, std::string_view name, std::string_view next) {
  if (Record* found = root.find(name)) return *found;
  const auto place = std::ranges::find(root.children, next, &Record::name);
  return *root.children.insert(place, {.name = name, .has_block = true});
}

void recount_definitions(Record& root) {
  Record& definitions = section(root, "Definitions", "Objects");
  if (definitions.find("Version") == nullptr) definitions.add("Version", {int_value(100)});
  if (definitions.find("Count") == nullptr) definitions.add("Count", {int_value(0)});
  for (const std::string_view kind : kAnimationKinds) {
    const auto count = std::ranges::count(root.child("Objects").children, kind, &Record::name);
    const auto is_kind = [&](const Record& type) { return type.text() == kind; };
    if (count == 0) {
      std::erase_if(definitions.children, is_kind);
      continue;
    }
    const auto found = std::ranges::find_if(definitions.children, is_kind);
    Record& type = found != definitions.children.end()
                       ? *found
                       : definitions.add("ObjectType", {text_value(kind)});
    Record& stated = type.ensure("Count");
    stated = {.name = "Count", .values = {int_value(count)}};
  }
  std::int64_t total = 0;
  for (const Record& type : definitions.children) {
    total += static_cast<std::int32_t>(type.child("Count").integer());
  }
  definitions.ensure("Count").values = {int_value(total)};
}

/// Text files name their creator in the header only; binary ones repeat it at the top level.
void complete_header(Record& root) {
  if (root.find("Creator") == nullptr) {
    const Value creator = text_value(root.child("FBXHeaderExtension").child("Creator").text());
    root.children.insert(root.children.begin() + 1, {.name = "Creator", .values = {creator}});
  }
  set_file_identity(root);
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
void set_time_line(Draft& draft, std::span<const Clip> clips, bool keeps_keys,
                   WriteReport& report) {
  std::vector<FrameRate> rates;
  std::int64_t stop = 0;
  for (const Clip& clip : clips) {
    rates.push_back(clip.rate);
    stop = std::max(stop, draft.ticks(clip.rate, clip.frame_count - 1));
  }
  if (keeps_keys) rates.push_back(draft.document.scene.rate);
  const auto [lowest, highest] = std::ranges::minmax(rates, {}, &FrameRate::per_second);
  if (lowest.per_second() != highest.per_second()) {
    report.warnings.push_back(fmt::format(
        "the clips run at {:.5g} to {:.5g} frames a second, and an FBX file states one rate; it "
        "states the highest, and every clip keeps its timing",
        lowest.per_second(), highest.per_second()));
  }
  Record& settings = section(draft.root, "GlobalSettings", "Definitions");
  set_property(settings, "TimeMode", "enum", "", "", int_value(time_mode_of(highest)));
  set_property(settings, "CustomFrameRate", "double", "Number", "",
               real_value(highest.per_second()));
  set_time_property(settings, "TimeSpanStart", 0);
  set_time_property(settings, "TimeSpanStop", stop);
}

std::string unique_name(const std::string& wanted, std::set<std::string>& taken) {
  std::string base = wanted.empty() ? "Take" : wanted;
  std::ranges::replace(base, '\0', '_');  // It would be read as the end of the name.
  std::string name = base;
  for (int number = 2; !taken.insert(name).second; ++number) {
    name = fmt::format("{}_{}", base, number);
  }
  return name;
}

}  // namespace

std::string write(const WriteRequest& request, WriteReport& report) {
  const FbxDocument& document = document_of(request.character);
  Draft draft(document);
  const auto own_clips = static_cast<int>(std::ranges::count_if(document.stacks, &Stack::has_keys));
  std::set<std::string> names;
  if (request.options.keep_clips) {
    for (const Stack& stack : document.stacks) names.insert(stack.name);
  } else {
    remove_animation(draft.root);
    set_active_take(draft, "");
    report.clips_left_out = own_clips;
  }
  for (const Clip& clip : request.clips) {
    const std::string name = unique_name(clip.name, names);
    if (name != clip.name) {
      report.warnings.push_back(
          fmt::format("clip '{}' is written as '{}'", shown(clip.name), shown(name)));
    }
    add_clip(draft, request.character.skeleton, clip, name);
    if (&clip == &request.clips.front()) set_active_take(draft, name);
  }
  if (!draft.unlimited_nodes.empty()) {
    report.warnings.push_back(fmt::format(
        "the motion passes the limits set on {} of the joints, such as '{}'; those limits are "
        "switched off in the output, or Autodesk's importer would bend it",
        draft.unlimited_nodes.size(), shown(*draft.unlimited_nodes.begin())));
  }
  recount_definitions(draft.root);
  if (!request.clips.empty()) {
    set_time_line(draft, request.clips, request.options.keep_clips && own_clips > 0, report);
  }
  relocate_textures(draft, request.path);
  complete_header(draft.root);
  return to_binary(draft.root, document.scene.tree.version);
}

}  // namespace understudy::fbx
