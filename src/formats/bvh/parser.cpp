#include "formats/bvh/parser.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "math/math.h"
#include "understudy/clip.h"

namespace understudy::bvh {
namespace {

bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }
/// Control characters count too: old tools end a file with Ctrl-Z or pad it with zeros.
bool is_space(char letter) { return static_cast<unsigned char>(letter) <= ' '; }
bool is_brace(char letter) { return letter == '{' || letter == '}'; }

std::string shown(std::string_view word) {
  constexpr std::size_t kLongest = 40;
  return word.empty() ? "the end of the file" : "'" + printable(word.substr(0, kLongest)) + "'";
}

class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  [[nodiscard]] std::size_t remaining() const { return text_.size() - at_; }

  bool at_end() {
    while (at_ < text_.size() && is_space(text_[at_])) ++at_;
    return at_ == text_.size();
  }

  bool at_line_end() {
    while (at_ < text_.size() && is_space(text_[at_]) && !is_line_end(text_[at_])) ++at_;
    return at_ == text_.size() || is_line_end(text_[at_]);
  }

  /// Empty at the end of the text. A brace is a word by itself.
  std::string_view word() {
    if (at_end()) return {};
    const std::size_t first = at_++;
    if (!is_brace(text_[first])) {
      while (at_ < text_.size() && !is_space(text_[at_]) && !is_brace(text_[at_])) ++at_;
    }
    return text_.substr(first, at_ - first);
  }

  /// Passes `keyword` (lower case) in any case, and a colon after it.
  bool accept(std::string_view keyword) {
    if (at_end() || lower_case(text_.substr(at_, keyword.size())) != keyword) return false;
    at_ += keyword.size();
    if (!at_line_end() && text_[at_] == ':') ++at_;
    return true;
  }

  void expect(std::string_view keyword) {
    if (!accept(lower_case(keyword))) refuse_word(word(), keyword);
  }

  /// The rest of the line, or as much of it as comes before the brace that opens the joint.
  std::string name() {
    if (at_line_end()) return {};
    const std::size_t first = at_;
    std::size_t end = at_;
    for (; at_ < text_.size() && !is_line_end(text_[at_]); ++at_) {
      if (text_[at_] == '{' && (at_ + 1 == text_.size() || is_space(text_[at_ + 1]))) break;
      if (!is_space(text_[at_])) end = at_ + 1;
    }
    return std::string(text_.substr(first, end - first));
  }

  double number() {
    const std::string_view text = word();
    std::optional<double> value = parse_number(text);
    if (!value) {
      std::string with_point(text);
      std::ranges::replace(with_point, ',', '.');
      value = parse_number(with_point);
    }
    constexpr double kLargest = 1e12;
    if (!value || std::abs(*value) > kLargest) refuse_word(text, "a number");
    return *value;
  }

  std::size_t count() {
    const double value = number();
    if (value < 0.0 || value != std::floor(value)) refuse(fmt::format("{} is not a count", value));
    return static_cast<std::size_t>(value);
  }

  [[noreturn]] void refuse_word(std::string_view found, std::string_view wanted) const {
    refuse(fmt::format("expected {}, but found {}", wanted, shown(found)));
  }

  [[noreturn]] void refuse(
      std::string_view problem,
      std::string_view remedy =
          "the file is truncated or damaged, so copy or export it again") const {
    std::size_t line = 1;
    for (std::size_t at = 0; at < at_; ++at) {
      if (is_line_end(text_[at]) && !text_.substr(at).starts_with("\r\n")) ++line;
    }
    fail(ErrorKind::Malformed, "line {}: {}; {}", line, problem, remedy);
  }

 private:
  std::string_view text_;
  std::size_t at_ = 0;
};

struct Channel {
  enum class Kind : std::uint8_t { Position, Rotation, Scale };
  Kind kind = Kind::Rotation;
  int axis = 0;

  friend bool operator==(const Channel&, const Channel&) = default;
};

struct AnimatedJoint {
  int node = 0;
  std::vector<Channel> channels;

  [[nodiscard]] bool has(Channel::Kind kind) const {
    return std::ranges::find(channels, kind, &Channel::kind) != channels.end();
  }

  /// Euler angles may come back to an axis, as ZXZ does, but only after another.
  [[nodiscard]] bool repeats(const Channel& next) const {
    if (next.kind == Channel::Kind::Rotation) return !channels.empty() && channels.back() == next;
    return std::ranges::count(channels, next) > 0;
  }
};

/// Exporters print the frame time with few digits: 0.033 stands for 30 frames a second.
FrameRate rate_of(double frame_time) {
  const double plain = 1.0 / frame_time;
  if (std::abs(plain - std::round(plain)) < 1e-6) return snap_frame_rate(plain);
  for (const double digit : {1e-2, 1e-3, 1e-4}) {
    if (std::abs(std::remainder(frame_time, digit)) > 1e-9) continue;
    for (const int common : {30, 24, 60, 120, 90, 240, 48, 72, 15, 12}) {
      const double lost = (1.0 / common) - frame_time;  // To rounding or to cutting off.
      if (lost >= -digit / 2.0 && lost < digit) return {common, 1};
    }
    break;
  }
  return snap_frame_rate(plain);
}

class Parser {
 public:
  explicit Parser(std::string_view text) : scanner_(text) {}

  ParsedFile run() && {
    scanner_.accept("hierarchy");
    scanner_.expect("ROOT");
    do {
      read_tree();
      scanner_.accept("hierarchy");
    } while (scanner_.accept("root"));
    file_.clip.tracks.resize(file_.skeleton.nodes.size());
    file_.has_motion_section = !scanner_.at_end();
    if (file_.has_motion_section) read_motion();
    return std::move(file_);
  }

 private:
  void open_node(std::string name, bool is_joint) {
    limits::kNodes.check(file_.skeleton.size() + 1);
    limits::kNesting.check(open_.size() + 1);
    file_.skeleton.nodes.push_back({.name = std::move(name),
                                    .parent = open_.empty() ? kNoNode : open_.back(),
                                    .is_joint = is_joint});
    open_.push_back(file_.skeleton.size() - 1);
    scanner_.expect("{");
  }

  /// A bone needs its length from somewhere.
  void close_node() {
    const int index = open_.back();
    open_.pop_back();
    const Node& node = file_.skeleton.nodes[index];
    if (open_.empty() || !node.is_joint || with_offset_.contains(index)) return;
    const auto joint = std::ranges::find(animated_, index, &AnimatedJoint::node);
    if (joint != animated_.end() && joint->has(Channel::Kind::Position)) return;
    scanner_.refuse(fmt::format("the joint '{:.60}' ends without an OFFSET", printable(node.name)));
  }

  void read_offset() {
    if (!with_offset_.insert(open_.back()).second) scanner_.refuse("the joint has OFFSET twice");
    glm::vec3& offset = file_.skeleton.nodes[open_.back()].rest.translation;
    for (int axis = 0; axis < 3; ++axis) offset[axis] = static_cast<float>(scanner_.number());
  }

  void read_tree() {
    open_node(scanner_.name(), true);
    while (!open_.empty()) {
      const std::string_view word = scanner_.word();
      const std::string keyword = lower_case(word);
      const Node& node = file_.skeleton.nodes[open_.back()];
      if (keyword == "}") {
        close_node();
      } else if (keyword == "offset") {
        read_offset();
      } else if (keyword == "channels") {
        read_channels();
      } else if (keyword == "joint" && node.is_joint) {
        open_node(scanner_.name(), true);
      } else if ((keyword == "end" || keyword == "endsite") && node.is_joint) {
        scanner_.name();
        constexpr std::size_t kLongestName = 1000;  // Or many End Sites would multiply a huge one.
        open_node(to_utf8(node.name.substr(0, kLongestName)) + "_End", false);
      } else {
        scanner_.refuse_word(word, "OFFSET, CHANNELS, JOINT, End Site or }");
      }
    }
  }

  void read_channels() {
    if (!with_channels_.insert(open_.back()).second)
      scanner_.refuse("the joint has CHANNELS twice");
    AnimatedJoint joint{.node = open_.back()};
    for (std::size_t left = scanner_.count(); left > 0; --left) {
      const std::string_view word = scanner_.word();
      const std::string name = lower_case(word);
      const std::string kind = name.empty() ? name : name.substr(1);
      if ((kind != "position" && kind != "rotation" && kind != "scale") || name[0] < 'x' ||
          name[0] > 'z') {
        scanner_.refuse_word(word, "a channel such as Xposition or Zrotation");
      }
      const Channel channel{kind == "position"   ? Channel::Kind::Position
                            : kind == "rotation" ? Channel::Kind::Rotation
                                                 : Channel::Kind::Scale,
                            name[0] - 'x'};
      if (joint.repeats(channel)) {
        scanner_.refuse(fmt::format("the joint has {} twice", word), "correct its CHANNELS");
      }
      joint.channels.push_back(channel);
    }
    row_.resize(row_.size() + joint.channels.size());
    if (!joint.channels.empty()) animated_.push_back(std::move(joint));
  }

  void read_motion() {
    scanner_.expect("MOTION");
    scanner_.expect("Frames");
    const std::size_t stated = scanner_.count();
    scanner_.expect("Frame");
    scanner_.expect("Time");
    const double frame_time = scanner_.number();
    const Scanner at_frame_time = scanner_;
    if (row_.empty()) return;

    reserve(std::min(stated + 2, scanner_.remaining() / (2 * row_.size())));
    Clip& clip = file_.clip;
    while (!scanner_.at_end()) {
      check_size(++clip.frame_count);
      read_row();
      store_row();
    }
    check_row_count(stated);
    for (Track& track : clip.tracks) make_continuous(track.rotations);
    if (frame_time >= 1.0 / kFastestRate && frame_time <= 1.0 / kSlowestRate) {
      clip.rate = rate_of(frame_time);
    } else if (clip.frame_count > 1) {
      at_frame_time.refuse(fmt::format("a Frame Time of {} cannot be right", frame_time),
                           "write the seconds that one frame lasts, such as 0.008333 for 120 "
                           "frames a second");
    }
  }

  void check_size(std::size_t frames) const {
    limits::kFrames.check(frames);
    limits::kSamples.check(frames * animated_.size());
  }

  void reserve(std::size_t frames) {
    check_size(frames);
    for (const AnimatedJoint& joint : animated_) {
      Track& track = file_.clip.tracks[joint.node];
      if (joint.has(Channel::Kind::Position)) track.translations.reserve(frames);
      if (joint.has(Channel::Kind::Rotation)) track.rotations.reserve(frames);
    }
  }

  /// A row may be wrapped over several lines, but it ends with one.
  void read_row() {
    const int row = file_.clip.frame_count;
    for (std::size_t column = 0; column < row_.size(); ++column) {
      if (scanner_.at_line_end() && column > 0) {
        const Scanner line_end = scanner_;
        if (scanner_.at_end() || (row > 1 && !wrapped_)) {
          line_end.refuse(
              fmt::format("frame {} has {} of its {} values", row, column, row_.size()));
        }
        wrapped_ = true;
      }
      row_[column] = scanner_.number();
    }
    if (!scanner_.at_line_end()) {
      scanner_.refuse(fmt::format("frame {} does not have one value for each of the {} channels",
                                  row, row_.size()));
    }
  }

  void store_row() {
    auto value = row_.begin();
    for (const AnimatedJoint& joint : animated_) {
      glm::vec3 position(std::numeric_limits<float>::quiet_NaN());
      glm::vec3 scale(1.0F);
      glm::dquat rotation(1.0, 0.0, 0.0, 0.0);
      for (const auto& [kind, axis] : joint.channels) {
        if (kind == Channel::Kind::Rotation) {
          glm::dvec3 direction(0.0);
          direction[axis] = 1.0;
          rotation *= glm::angleAxis(glm::radians(*value++), direction);
        } else {
          (kind == Channel::Kind::Position ? position : scale)[axis] = static_cast<float>(*value++);
        }
      }
      Track& track = file_.clip.tracks[joint.node];
      if (joint.has(Channel::Kind::Position)) track.translations.push_back(position);
      if (joint.has(Channel::Kind::Rotation)) track.rotations.emplace_back(rotation);
      if (joint.has(Channel::Kind::Scale)) track.scales.push_back(scale);
    }
  }

  void check_row_count(std::size_t stated) {
    const auto rows = static_cast<std::size_t>(file_.clip.frame_count);
    if (rows == stated) return;
    const std::string counts =
        fmt::format("the header says {} frames, but there are {}", stated, rows);
    // Exporters miscount by a frame or two; more than that is data lost.
    if (rows == 0 || rows + std::max<std::size_t>(2, stated / 50) < stated) {
      fail(ErrorKind::Malformed,
           "{}; the file is truncated, so copy it again, or correct its Frames line", counts);
    }
    file_.warnings.push_back(counts + "; all of them are used");
  }

  Scanner scanner_;
  ParsedFile file_;
  std::vector<int> open_;  ///< The nodes whose closing brace is still to come.
  std::set<int> with_offset_;
  std::set<int> with_channels_;
  std::vector<AnimatedJoint> animated_;  ///< In the order of their columns.
  std::vector<double> row_;
  bool wrapped_ = false;
};

}  // namespace

ParsedFile parse(std::string_view text) { return Parser(text).run(); }

}  // namespace understudy::bvh
