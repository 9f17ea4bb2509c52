#include "formats/acclaim/asf.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <optional>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"

namespace understudy::acclaim {
namespace {

/// Angles are kept as they are written until the end, since the units may come after them.
struct StatedSegment {
  Segment segment;
  std::optional<glm::dvec3> direction;
  std::optional<double> length;
  glm::dvec3 angles{0.0};
  EulerOrder order{0, 1, 2};
  std::vector<int> children;
};

bool is_limit(const std::string& word) {
  return word.starts_with("inf") || word.find_first_of("+-.,0123456789") == 0;
}

class AsfParser {
 public:
  explicit AsfParser(Lines& lines) : lines_(lines) {
    using enum Channel;
    stated_.push_back({{.name = "root", .channels = {MoveX, MoveY, MoveZ, TurnX, TurnY, TurnZ}}});
    asf_.names["root"] = 0;
  }

  Asf parse() && {
    std::string section;
    do {
      // Free text may look like anything.
      if (starts_motion(lines_) && (section == ":hierarchy" || lines_.starts_section())) break;
      const std::string key = lines_.keyword();
      const Words values = lines_.words().subspan(1);
      if (lines_.starts_section()) {
        lines_.refuse_misspelt_section();
        section = key;
        if (key == ":version") asf_.version = joined(values).substr(0, 20);
      } else if (section == ":units") {
        read_unit(key, values);
      } else if (section == ":root") {
        read_root(key, values);
      } else if (section == ":bonedata") {
        read_bone(key, values);
      } else if (section == ":hierarchy") {
        read_family(key);
      }
    } while (lines_.next());
    if (!has_hierarchy_) {
      fail(ErrorKind::Malformed,
           "the :hierarchy is missing or has no 'end'; the file is truncated, so copy it again");
    }
    put_in_order();
    return std::move(asf_);
  }

 private:
  [[nodiscard]] glm::dvec3 triple(Words values, std::string_view key) const {
    const std::vector<double> numbers = lines_.numbers(values, 3, key);
    return {numbers[0], numbers[1], numbers[2]};
  }

  [[nodiscard]] EulerOrder axis_order(std::string_view word) const {
    const std::string axes = lower_case(word);
    if (!std::ranges::is_permutation(axes, std::string_view("xyz"))) {
      lines_.refuse(fmt::format("'{:.60}' is not an order of the axes, such as XYZ", word));
    }
    return {axes[0] - 'x', axes[1] - 'x', axes[2] - 'x'};
  }

  [[nodiscard]] std::vector<Channel> channels(Words values) const {
    constexpr std::array<std::string_view, 7> kNames{"tx", "ty", "tz", "rx", "ry", "rz", "l"};
    std::vector<Channel> found;
    for (std::string_view word : values) {
      if (word.ends_with(',')) word.remove_suffix(1);
      const auto index = std::ranges::find(kNames, lower_case(word)) - kNames.begin();
      const auto channel = static_cast<Channel>(index);
      if (index == std::ssize(kNames) || std::ranges::count(found, channel) > 0) {
        lines_.refuse(
            fmt::format("'{:.60}' is repeated, or is none of tx, ty, tz, rx, ry, rz and l", word));
      }
      found.push_back(channel);
    }
    return found;
  }

  void read_unit(const std::string& key, Words values) {
    lines_.expect_keyword({"mass", "length", "angle"});
    if (key == "length") asf_.length_factor = lines_.numbers(values, 1, key)[0];
    if (key != "angle") return;
    const std::string unit = lower_case(joined(values));
    if (unit.starts_with("rad")) {
      asf_.degrees_per_angle = 180.0 / std::numbers::pi;
    } else if (!unit.starts_with("deg")) {
      lines_.refuse(fmt::format("'{:.60}' is no unit of angles; write 'deg' or 'rad'", unit));
    }
  }

  void read_root(const std::string& key, Words values) {
    lines_.expect_keyword({"order", "axis", "position", "orientation"});
    StatedSegment& root = stated_[0];
    if (key == "order") root.segment.channels = channels(values);
    if (key == "axis") root.order = axis_order(joined(values));
    if (key == "position") asf_.root_position = triple(values, key);
    if (key == "orientation") root.angles = triple(values, key);
  }

  void read_bone(const std::string& key, Words values) {
    const bool goes_on_with_limits = last_key_ == "limits" && is_limit(key);
    if (goes_on_with_limits) return;
    lines_.expect_keyword({"begin", "end", "id", "name", "direction", "length", "axis", "dof",
                           "limits", "bodymass", "cofmass"});
    last_key_ = key;
    if (key == "begin") {
      limits::kNodes.check(stated_.size());
      stated_.emplace_back();
    }
    if (stated_.size() == 1) return;
    StatedSegment& bone = stated_.back();
    if (key == "name") {
      bone.segment.name = joined(values);
      if (!asf_.names.emplace(lower_case(bone.segment.name), stated_.size() - 1).second) {
        lines_.refuse(fmt::format("a second bone is named '{:.60}'", bone.segment.name));
      }
    }
    if (key == "direction") bone.direction = triple(values, key);
    if (key == "length") bone.length = lines_.numbers(values, 1, key)[0];
    if (key == "end" && !(bone.direction && bone.length)) {
      lines_.refuse(fmt::format("the bone '{:.60}' ends without its {}", bone.segment.name,
                                bone.length ? "direction" : "length"));
    }
    if (key == "dof") bone.segment.channels = channels(values);
    if (key == "axis" && !values.empty()) {
      const bool has_order = values.back().find_first_of("xX") != std::string_view::npos;
      if (has_order) bone.order = axis_order(values.back());
      bone.angles = triple(values.first(values.size() - (has_order ? 1 : 0)), key);
    }
  }

  void read_family(const std::string& key) {
    Words words = lines_.words();
    if (words.size() == 1 && (key == "begin" || key == "end")) {
      has_hierarchy_ = key == "end";
      return;
    }
    const auto take = [&] {
      const int bone = asf_.take_name(words);
      if (bone == kNoNode) lines_.refuse(fmt::format("there is no bone '{:.60}'", words[0]));
      return bone;
    };
    const int parent = take();
    while (!words.empty()) {
      const int child = take();
      Segment& segment = stated_[child].segment;
      if (child == 0 || segment.parent != kNoNode) {
        lines_.refuse(fmt::format("'{:.60}' cannot have another parent", segment.name));
      }
      segment.parent = parent;
      stated_[parent].children.push_back(child);
    }
  }

  /// Each bone has one parent and the root has none, so this meets no loop.
  void add_tree(int index, int parent, int depth, std::vector<int>& places) {
    limits::kNesting.check(depth);
    const StatedSegment& stated = stated_[index];
    places[index] = static_cast<int>(asf_.segments.size());
    Segment& segment = asf_.segments.emplace_back(stated.segment);
    segment.parent = parent;
    const glm::dvec3 direction = stated.direction.value_or(glm::dvec3(0.0));
    const double norm = glm::length(direction);
    if (norm > 1e-12) segment.span = direction * (stated.length.value_or(0.0) / norm);
    (index == 0 ? asf_.root_turn : segment.axes) =
        from_euler(stated.angles * asf_.degrees_per_angle, stated.order);
    for (const int child : stated.children) add_tree(child, places[index], depth + 1, places);
  }

  void put_in_order() {
    std::vector<int> places(stated_.size(), kNoNode);
    add_tree(0, kNoNode, 1, places);
    std::vector<std::string> loose;
    for (auto& [name, index] : asf_.names) {
      if (places[index] == kNoNode) loose.push_back(stated_[index].segment.name);
      index = places[index];
    }
    if (loose.empty()) return;
    fail(ErrorKind::Malformed, "the :hierarchy does not lead from the root to {}; add them to it",
         list_some(loose));
  }

  Lines& lines_;
  Asf asf_;
  std::vector<StatedSegment> stated_;
  std::string last_key_;  ///< Of a bone.
  bool has_hierarchy_ = false;
};

}  // namespace

int Asf::take_name(Words& words) const {
  constexpr std::size_t kMostWords = 8;
  int found = kNoNode;
  std::size_t taken = 0;
  std::string name;
  for (std::size_t count = 1; count <= std::min(words.size(), kMostWords); ++count) {
    name += lower_case(words[count - 1]);
    const auto next = names.lower_bound(name);
    if (next == names.end() || !next->first.starts_with(name)) break;
    if (next->first == name) {
      found = next->second;
      taken = count;
    }
    name += ' ';
  }
  words = words.subspan(taken);
  return found;
}

glm::dvec3 Asf::offset(int segment) const {
  return segment == 0 ? root_position : segments[segments[segment].parent].span;
}

EulerOrder order_of(const std::vector<Channel>& channels) {
  EulerOrder order{0, 1, 2};
  const auto place = [&](int axis) {
    return std::ranges::find(channels, static_cast<Channel>(axis + 3));
  };
  std::ranges::sort(order, {}, place);
  return order;
}

bool starts_motion(const Lines& lines) {
  if (!lines.starts_section()) return lines.starts_frame();
  return std::ranges::count(kMotionSections, lines.keyword()) > 0;
}

Asf parse_asf(Lines& lines) { return AsfParser(lines).parse(); }

}  // namespace understudy::acclaim
