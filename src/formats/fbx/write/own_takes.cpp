// The takes that the user's own document has already.
#include <algorithm>
#include <array>

#include "formats/fbx/write/draft.h"

namespace understudy::fbx {
namespace {

/// Each kind is connected to the one before.
constexpr std::array<std::string_view, 4> kAnimationKinds{"AnimationStack", "AnimationLayer",
                                                          "AnimationCurveNode", "AnimationCurve"};

bool is_animation(const Object& object) {
  return std::ranges::count(kAnimationKinds, object.kind) > 0;
}

/// Adds the stack with its layers, curve nodes and curves to `parts`.
void collect_take(const Object& stack, std::set<const Object*>& parts) {
  for (std::vector waiting{&stack}; !waiting.empty();) {
    const Object* const part = waiting.back();
    waiting.pop_back();
    if (!is_animation(*part) || !parts.insert(part).second) continue;
    for (const Link& link : part->sources) waiting.push_back(link.object);
  }
}

/// Unlike Stack::has_keys, this knows of cameras, lights, materials and muted layers.
bool has_curves(const Object& stack) {
  return std::ranges::any_of(stack.parts("AnimationLayer"), [](const Object* layer) {
    return std::ranges::any_of(layer->sources, [](const Link& node) {
      return std::ranges::any_of(node.object->sources,
                                 [](const Link& curve) { return is_animation(*curve.object); });
    });
  });
}

}  // namespace

std::vector<const Stack*> sift_own_takes(Draft& draft, const WriteRequest& request,
                                         WriteReport& report) {
  std::vector<const Stack*> kept;
  std::set<const Object*> parts;
  std::set<std::string_view> names;
  for (const Stack& stack : draft.document.stacks) {
    if (!keeps_take(request, {stack.name, has_curves(*stack.object)}, report)) continue;
    kept.push_back(&stack);
    collect_take(*stack.object, parts);
    names.insert(stack.object->name);
  }
  std::set<std::int64_t> removed;
  for (const Object& object : draft.document.scene.objects.all()) {
    if (is_animation(object) && !parts.contains(&object)) removed.insert(object.record->integer());
  }
  draft.remove(removed);
  std::erase_if(draft.root.ensure("Takes").children, [&](const Record& take) {
    return take.name != "Take" || !names.contains(take.text());
  });
  return kept;
}

void put_takes_last(Draft& draft, std::span<const Stack* const> own) {
  std::set<std::int64_t> ids;
  std::set<std::string_view> names;
  for (const Stack* stack : own) {
    ids.insert(stack->object->record->integer());
    names.insert(stack->object->name);
  }
  std::ranges::stable_partition(draft.root.ensure("Objects").children, [&](const Record& object) {
    return object.name != "AnimationStack" || !ids.contains(object.integer());
  });
  std::ranges::stable_partition(draft.root.ensure("Takes").children, [&](const Record& take) {
    return take.name != "Take" || !names.contains(take.text());
  });
}

}  // namespace understudy::fbx
