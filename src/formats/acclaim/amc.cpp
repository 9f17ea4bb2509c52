#include <algorithm>
#include <numbers>
#include <optional>
#include <utility>

#include "base/fail.h"
#include "base/limits.h"
#include "formats/acclaim/asf.h"
#include "math/math.h"
#include "understudy/clip.h"

namespace understudy::acclaim {
namespace {

/// That of nearly all of the CMU database, and of HDM05.
constexpr FrameRate kUsualRate{120, 1};

bool is_move(Channel channel) { return channel < Channel::TurnX; }
bool is_turn(Channel channel) { return channel >= Channel::TurnX && channel <= Channel::TurnZ; }

class AmcParser {
 public:
  AmcParser(Lines& lines, const Asf& asf, std::vector<std::string>& warnings)
      : lines_(lines), asf_(asf), warnings_(warnings), degrees_per_angle_(asf.degrees_per_angle) {}

  Clip parse() && {
    make_tracks();
    do {
      if (lines_.starts_section()) {
        read_setting();
      } else if (lines_.starts_frame()) {
        start_frame();
      } else {
        read_values();
      }
    } while (lines_.next());
    if (is_fully_specified_ && lines_in_frame_ < lines_in_frame_before_) {
      lines_.refuse("the last frame lacks bones; the file is truncated, so copy it again");
    }
    if (!rate_ && clip_.frame_count > 1) {
      warnings_.emplace_back(
          "states no rate, so 120 fps is assumed; if it was captured at 60, add `speed=0.5`");
    }
    clip_.rate = rate_.value_or(kUsualRate);
    for (Track& track : clip_.tracks) make_continuous(track.rotations);
    return std::move(clip_);
  }

 private:
  void make_tracks() {
    std::size_t frames = 0;
    Lines ahead = lines_;
    do {
      frames += ahead.starts_frame() ? 1 : 0;
    } while (ahead.next());
    limits::kFrames.check(frames);
    limits::kSamples.check(frames * asf_.segments.size());
    clip_.tracks.resize(asf_.segments.size());
  }

  void read_setting() {
    lines_.refuse_misspelt_section();
    const std::string key = lines_.keyword();
    if (key == ":fully-specified") is_fully_specified_ = true;
    if (key == ":degrees") degrees_per_angle_ = 1.0;
    if (key == ":radians") degrees_per_angle_ = 180.0 / std::numbers::pi;
    if (key == ":force-all-joints-be-3dof") has_all_turns_ = true;
    if (key == ":samples-per-second") {
      rate_ = snap_frame_rate(lines_.numbers(lines_.words().subspan(1), 1, key)[0]);
    }
  }

  /// A bone that a frame leaves out stays as it was.
  void start_frame() {
    const double number = lines_.numbers(lines_.words(), 1, "the frame")[0];
    if (clip_.frame_count > 0 && number != last_number_ + 1.0 && !std::exchange(has_gap_, true)) {
      warnings_.push_back(fmt::format(
          "frame {} follows frame {}; the frames are played one after another all the same", number,
          last_number_));
    }
    last_number_ = number;
    lines_in_frame_before_ = std::exchange(lines_in_frame_, 0);
    ++clip_.frame_count;
    for (Track& track : clip_.tracks) {
      if (!track.translations.empty()) track.translations.push_back(track.translations.back());
      if (!track.rotations.empty()) track.rotations.push_back(track.rotations.back());
    }
  }

  [[nodiscard]] std::vector<Channel> channels_of(const Segment& segment) const {
    std::vector<Channel> channels = segment.channels;
    for (const Channel turn : {Channel::TurnX, Channel::TurnY, Channel::TurnZ}) {
      if (has_all_turns_ && std::ranges::count(channels, turn) == 0) channels.push_back(turn);
    }
    return channels;
  }

  void read_values() {
    Words words = lines_.words();
    const int index = asf_.take_name(words);
    if (index == kNoNode) {
      lines_.refuse(fmt::format(
          "the skeleton has no bone '{:.60}'; `skeleton_file` names the ASF file of this motion",
          words[0]));
    }
    if (clip_.frame_count == 0) lines_.refuse("the number of the first frame is missing");
    ++lines_in_frame_;
    const Segment& segment = asf_.segments[index];
    const std::vector<Channel> channels = channels_of(segment);
    const std::vector<double> values = lines_.numbers(words, channels.size(), segment.name);
    glm::dvec3 move(0.0);
    glm::dvec3 degrees(0.0);
    for (std::size_t at = 0; at < channels.size(); ++at) {
      const int axis = static_cast<int>(channels[at]) % 3;
      if (is_move(channels[at])) {
        move[axis] = values[at];
      } else if (is_turn(channels[at])) {
        degrees[axis] = values[at] * degrees_per_angle_;
      } else if (!std::exchange(has_stretch_, true)) {
        warnings_.emplace_back("its bones stretch, which is left out");
      }
    }
    // The root's preset place and turn shift the whole motion.
    const glm::dquat before = index == 0 ? asf_.root_turn : segment.axes;
    Track& track = clip_.tracks[index];
    if (std::ranges::any_of(channels, is_move)) {
      set_last(track.translations, glm::vec3(asf_.offset(index) + (before * move)));
    }
    if (std::ranges::any_of(channels, is_turn)) {
      set_last(track.rotations, glm::quat(before * from_euler(degrees, order_of(channels)) *
                                          glm::conjugate(segment.axes)));
    }
  }

  /// A bone's first value also stands for the frames before it.
  template <typename Value>
  void set_last(std::vector<Value>& values, const Value& value) const {
    values.resize(clip_.frame_count, value);
    values.back() = value;
  }

  Lines& lines_;
  const Asf& asf_;
  std::vector<std::string>& warnings_;
  Clip clip_;
  std::optional<FrameRate> rate_;
  double degrees_per_angle_;
  double last_number_ = 0.0;
  std::size_t lines_in_frame_ = 0;
  std::size_t lines_in_frame_before_ = 0;
  bool is_fully_specified_ = false;
  bool has_all_turns_ = false;
  bool has_gap_ = false;
  bool has_stretch_ = false;
};

}  // namespace

Clip parse_amc(Lines& lines, const Asf& asf, std::vector<std::string>& warnings) {
  return AmcParser(lines, asf, warnings).parse();
}

}  // namespace understudy::acclaim
