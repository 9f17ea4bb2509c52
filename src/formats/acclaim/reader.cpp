// Finds a motion's skeleton, and settles the unit.
#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "base/text.h"
#include "formats/acclaim/acclaim.h"
#include "formats/acclaim/asf.h"
#include "formats/io/encodings.h"
#include "formats/io/files.h"

namespace understudy::acclaim {
namespace {
namespace fs = std::filesystem;

bool starts_skeleton(const Lines& lines) {
  constexpr std::array<std::string_view, 6> kKeywords{":version",       ":name", ":units",
                                                      ":documentation", ":root", ":bonedata"};
  return std::ranges::count(kKeywords, lines.keyword()) > 0;
}

std::string lower_stem(const fs::path& file) { return lower_case(path_to_utf8(file.stem())); }

/// Whether the motion is named after the skeleton: "01" goes with "01" and "01_02", not "012".
bool is_named_after(std::string_view motion, std::string_view skeleton) {
  return motion.starts_with(skeleton) &&
         (motion.size() == skeleton.size() ||
          std::string_view("_-. ").find(motion[skeleton.size()]) != std::string_view::npos);
}

fs::path find_skeleton(const fs::path& motion, std::vector<std::string>& warnings) {
  std::vector<std::string> names;
  std::error_code error;
  const fs::path folder = whole_path(motion).parent_path();
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = path_to_utf8(entry->path().filename());
    if (lower_case(name).ends_with(".asf") && !name.starts_with('.') &&
        find_side_file(motion, name)) {
      names.push_back(name);
    }
  }
  std::ranges::sort(names);
  std::string best;
  for (const std::string& name : names) {
    const bool fits = is_named_after(lower_stem(motion), lower_stem(path_from_utf8(name)));
    if (fits && name.size() > best.size()) best = name;
  }
  if (best.empty() && names.size() == 1) {
    best = names[0];
    warnings.push_back(fmt::format("is played on {}, the only ASF file beside it", best));
  }
  if (const auto found = best.empty() ? std::nullopt : find_side_file(motion, best)) return *found;
  fail(ErrorKind::Unusable,
       "an AMC file holds no skeleton, and {}; `skeleton_file` names its ASF file",
       names.empty() ? "no ASF file is beside it"
                     : fmt::format("it is named after none of {}", list_some(names)));
}

Asf read_skeleton(const fs::path& file) {
  const std::string text = to_utf8(without_byte_order_mark(read_file(file)));
  return naming_file(path_to_utf8(file), [&] {
    Lines lines(text);
    if (!lines.next() || !starts_skeleton(lines)) {
      fail(ErrorKind::Usage, "is not an ASF skeleton, which is what an AMC file is played on");
    }
    return parse_asf(lines);
  });
}

/// Inches over the stated factor, as in the CMU database. Other programs mean a metric unit by it.
double find_metres_per_unit(const Asf& asf) {
  constexpr double kHumanReach = 1.1;  // Metres along the bones, from the hips to the toes.
  std::vector<double> reaches;
  for (const Segment& segment : asf.segments) {
    const double before = segment.parent == kNoNode ? 0.0 : reaches[segment.parent];
    reaches.push_back(before + glm::length(segment.span));
  }
  const double factor = asf.length_factor > 1e-6 ? asf.length_factor : 1.0;
  const double size = std::ranges::max(reaches) / kHumanReach;
  const double stated = 0.0254 / factor;
  if (size < 1e-6 || (size * stated > 0.5 && size * stated < 1.5)) return stated;
  return std::pow(10.0, -std::round(std::log10(size)));
}

/// A node for each segment, and then one for the end of each that has no child.
Skeleton make_skeleton(const Asf& asf, double unit) {
  Skeleton skeleton;
  std::vector<bool> has_child(asf.segments.size());
  for (int index = 0; index < std::ssize(asf.segments); ++index) {
    const Segment& segment = asf.segments[index];
    skeleton.nodes.push_back({segment.name, segment.parent, {glm::vec3(unit * asf.offset(index))}});
    if (segment.parent != kNoNode) has_child[segment.parent] = true;
  }
  skeleton.nodes[0].rest.rotation = asf.root_turn;
  for (int index = 0; index < std::ssize(asf.segments); ++index) {
    const Segment& segment = asf.segments[index];
    if (has_child[index]) continue;
    skeleton.nodes.push_back(
        {segment.name + "_End", index, {glm::vec3(unit * segment.span)}, false});
  }
  return skeleton;
}

}  // namespace

bool recognises(std::string_view bytes) {
  constexpr std::size_t kEnough = 1 << 16;
  Lines lines(bytes.substr(0, kEnough));
  if (!lines.next()) return false;
  if (lines.starts_section()) return starts_skeleton(lines) || starts_motion(lines);
  return lines.starts_frame() && lines.next() && lines.keyword() == "root";
}

Asset read(std::string bytes, const fs::path& path, const ReadOptions& options) {
  bytes = to_utf8(bytes);
  Lines lines(bytes);
  if (!lines.next()) fail(ErrorKind::Malformed, "the file holds only comments");
  Asset asset;
  const Asf asf = starts_skeleton(lines) ? parse_asf(lines)
                                         : read_skeleton(options.skeleton_file.empty()
                                                             ? find_skeleton(path, asset.warnings)
                                                             : options.skeleton_file);
  const bool has_motion = !lines.words().empty();
  const double unit = find_metres_per_unit(asf);
  asset.file = {
      .path = path,
      .format = Format::Acclaim,
      .version = has_motion ? "AMC" : "ASF" + (asf.version.empty() ? "" : " " + asf.version),
      .metres_per_unit = unit};
  asset.skeleton = make_skeleton(asf, unit);
  if (!has_motion) return asset;

  Clip clip = parse_amc(lines, asf, asset.warnings);
  clip.name = to_utf8(path_to_utf8(path.stem()));
  clip.tracks.resize(asset.skeleton.nodes.size());
  for (Track& track : clip.tracks) {
    for (glm::vec3& translation : track.translations) translation *= unit;
  }
  asset.takes.push_back({clip.name, clip.frame_count > 0});
  if (clip.frame_count > 0 && options.clips) asset.clips.push_back(std::move(clip));
  return asset;
}

}  // namespace understudy::acclaim
