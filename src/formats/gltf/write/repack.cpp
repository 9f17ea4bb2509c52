// Moves the data of the user's document into one buffer, without that of animations left out.
#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "base/fail.h"
#include "formats/common/images.h"
#include "formats/gltf/write/draft.h"

namespace understudy::gltf {
namespace {

using Indices = std::set<std::size_t>;

/// Takes the `dead` elements of a list out. Those before a live one become `stub`, so that no
/// index shifts, not even in an extension that we do not know.
void retire(Json& json, const char* list, const Indices& dead, const Json& stub) {
  if (dead.empty()) return;
  Json& items = json[list];
  while (!items.empty() && dead.contains(items.size() - 1)) items.erase(items.size() - 1);
  for (const std::size_t index : dead) {
    if (index < items.size()) items[index] = stub;
  }
  if (items.empty()) json.erase(list);
}

/// Removes those animations and their accessors, and returns the views that nothing uses any more.
Indices drop_animations(Json& json, const Indices& dropped) {
  if (dropped.empty()) return {};
  Indices accessors;
  Json& animations = json["animations"];
  for (const std::size_t index : std::views::reverse(dropped)) {
    for (const char* key : {"input", "output"}) collect_indices(animations[index], key, accessors);
    animations.erase(index);
  }
  Indices in_use;
  for (const char* key : {"input", "output"}) collect_indices(animations, key, in_use);
  if (animations.empty()) json.erase("animations");
  for (const char* key : {"attributes", "indices", "targets", "inverseBindMatrices"}) {
    for (const char* list : {"meshes", "skins", "nodes", "extensions"}) {
      if (json.contains(list)) collect_indices(json[list], key, in_use);
    }
  }
  const std::size_t accessor_count = Value(json)["accessors"].size();
  std::erase_if(accessors,
                [&](std::size_t at) { return at >= accessor_count || in_use.contains(at); });

  Indices views;
  for (const std::size_t index : accessors)
    collect_indices(json["accessors"][index], "bufferView", views);
  retire(json, "accessors", accessors,
         {{"componentType", static_cast<int>(Component::Float)}, {"count", 1}, {"type", "SCALAR"}});
  in_use.clear();
  collect_indices(json, "bufferView", in_use);
  const std::size_t view_count = Value(json)["bufferViews"].size();
  std::erase_if(views, [&](std::size_t at) { return at >= view_count || in_use.contains(at); });
  return views;
}

/// A stretch of a buffer: a view, or the compressed form of one.
struct Range {
  Json* json = nullptr;
  std::size_t begin = 0;
  std::size_t end = 0;
  bool dead = false;
};

/// The ranges of each buffer, by their start.
std::vector<std::vector<Range>> find_ranges(Json& json, const Indices& dead_views) {
  const Value root(json);
  std::vector<std::vector<Range>> ranges(root["buffers"].size());
  for (std::size_t index = 0; index < root["bufferViews"].size(); ++index) {
    const auto add = [&](const Value& stated, Json& editable) {
      const std::size_t begin = stated["byteOffset"].whole_or(0);
      const std::size_t end = begin + stated["byteLength"].whole();
      if (end > stated["buffer"].follow("buffers")["byteLength"].whole()) {
        stated.refuse("runs past its buffer");
      }
      ranges[stated["buffer"].whole()].push_back(
          {&editable, begin, end, dead_views.contains(index)});
    };
    const Value view = root["bufferViews"][index];
    Json& editable = json["bufferViews"][index];
    add(view, editable);
    for (const std::string_view name : kMeshoptExtensions) {
      const Value compression = view["extensions"][name];
      if (compression) add(compression, editable["extensions"][std::string(name)]);
    }
  }
  for (std::vector<Range>& own : ranges) std::ranges::stable_sort(own, {}, &Range::begin);
  return ranges;
}

/// Appends `bytes` to buffer 0, less the dead ranges that overlap no other, and re-points the rest.
void embed_buffer(Draft& draft, std::string_view bytes, std::span<const Range> ranges) {
  const std::size_t base = draft.add_bytes({});
  std::size_t copied = 0;  // Bytes before this are dealt with.
  std::size_t reach = 0;   // The furthest end of the ranges so far.
  std::size_t cut = 0;
  for (std::size_t at = 0; at < ranges.size(); ++at) {
    const Range& range = ranges[at];
    const bool alone =
        range.begin >= reach && (at + 1 == ranges.size() || ranges[at + 1].begin >= range.end);
    reach = std::max(reach, range.end);
    if (range.dead && alone) {
      const std::size_t length = (range.end - range.begin) / 4 * 4;  // Keeps the alignment.
      draft.binary += bytes.substr(copied, range.begin - copied);
      copied = range.begin + length;
      cut += length;
    } else if (base != cut) {
      (*range.json)["byteOffset"] = base + range.begin - cut;
    }
  }
  draft.binary += bytes.substr(copied);
}

void warn_of_reference(std::string_view what, const Value& uri, std::string_view cause,
                       WriteReport& report) {
  constexpr std::size_t kLongest = 200;
  report.warnings.push_back(fmt::format("the {} '{}' {}, so the output only refers to it", what,
                                        printable(uri.text().substr(0, kLongest)), cause));
}

constexpr std::string_view kOutOfReach =
    "is missing, is something else, or lies far from the character (see `outside_files`)";

void embed_buffers(Draft& draft, const GltfDocument& document, const Indices& dead_views,
                   WriteReport& report) {
  const auto ranges = find_ranges(draft.json, dead_views);
  Json buffers = Json::array({Json::object()});
  for (std::size_t index = 0; index < ranges.size(); ++index) {
    const Value stated = document.root()["buffers"][index];
    const Json& entry = document.json->at("buffers").at(index);
    const std::optional<std::string>& bytes = document.buffers[index];
    if (bytes) {
      embed_buffer(draft, *bytes, ranges[index]);
      if (index == 0 && !meshopt_of(stated)) buffers[0] = entry;
    } else {
      if (stated["uri"]) warn_of_reference("buffer", stated["uri"], kOutOfReach, report);
      buffers.push_back(entry);
    }
    for (const Range& range : ranges[index])
      (*range.json)["buffer"] = bytes ? 0 : buffers.size() - 1;
  }
  buffers[0].erase("uri");
  draft.json["buffers"] = std::move(buffers);
}

void embed_images(Draft& draft, const GltfDocument& document, WriteReport& report) {
  std::map<std::string_view, std::pair<std::size_t, std::string_view>> embedded;  // View and type.
  const Value images = document.root()["images"];
  for (std::size_t index = 0; index < images.size(); ++index) {
    const Value uri = images[index]["uri"];
    if (!uri) continue;
    if (!embedded.contains(uri.text())) {
      std::optional<std::string> bytes = load_uri(images[index], document);
      if (bytes && image_type(*bytes).empty()) {
        if (const auto converted = portable_image("", *bytes)) bytes = converted->bytes;
      }
      const std::string_view type = bytes ? image_type(*bytes) : "";
      if (type.empty()) {
        if (uri.text().starts_with("data:")) continue;
        warn_of_reference("image", uri, bytes ? "is of no type that glTF takes" : kOutOfReach,
                          report);
        continue;
      }
      embedded[uri.text()] = {draft.add_view(*bytes), type};
    }
    Json& image = draft.json["images"][index];
    image.erase("uri");
    image["bufferView"] = embedded[uri.text()].first;
    image["mimeType"] = embedded[uri.text()].second;
  }
}

}  // namespace

void collect_indices(const Json& json, std::string_view key, Indices& found) {
  if (!json.is_structured()) return;
  for (auto item = json.begin(); item != json.end(); ++item) {
    if (!json.is_object() || item.key() != key) {
      collect_indices(*item, key, found);
      continue;
    }
    // Iterating over a lone number yields that number.
    for (const Json& entry : *item) {
      if (entry.is_number_unsigned()) found.insert(entry.get<std::size_t>());
      if (!entry.is_object()) continue;
      for (const Json& inner : entry) {
        if (inner.is_number_unsigned()) found.insert(inner.get<std::size_t>());
      }
    }
  }
}

Draft repack(const GltfDocument& document, const Indices& dropped, WriteReport& report) {
  Draft draft{.file_nodes = document.file_nodes};
  draft.json = *document.json;
  const Indices dead_views = drop_animations(draft.json, dropped);
  embed_buffers(draft, document, dead_views, report);
  retire(draft.json, "bufferViews", dead_views, {{"buffer", 0}, {"byteLength", 4}});
  embed_images(draft, document, report);
  return draft;
}

}  // namespace understudy::gltf
