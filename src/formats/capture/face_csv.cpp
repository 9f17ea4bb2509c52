// Live Link Face's CSV: a timecode, a count, and a column for each of ARKit's shapes and angles.
#include <cmath>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/capture/capture.h"
#include "formats/capture/samples.h"
#include "math/statistics.h"
#include "rig/humanoid.h"

namespace understudy::capture {
namespace {

constexpr std::string_view kAroundCells = " \t\r\n\"";
constexpr std::string_view kFirstColumn = "timecode";

std::string_view bare(std::string_view cell) {
  cell.remove_prefix(std::min(cell.find_first_not_of(kAroundCells), cell.size()));
  return cell.substr(0, cell.find_last_not_of(kAroundCells) + 1);
}

/// A spreadsheet in a language with the decimal comma saves with semicolons.
std::optional<double> number_in(std::string_view cell) {
  std::string text(bare(cell));
  std::ranges::replace(text, ',', '.');
  return parse_number(text);
}

struct FaceRow {
  double whole_seconds = 0.0;
  double frames = 0.0;
  std::vector<float> values;  ///< None while the phone saw no face.
};

class FaceTable {
 public:
  explicit FaceTable(std::string text) {
    if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
    const std::vector<std::string_view> lines = split(text, '\n');
    limits::kFrames.check(lines.size());
    for (std::size_t line = 0; line < lines.size(); ++line) {
      if (lines[line].find_first_not_of(" \t\r\",;") == std::string_view::npos) continue;
      if (names.empty()) {
        read_header(lines[line]);
      } else {
        read_row(split(lines[line], separator_), line + 1, line + 1 == lines.size());
      }
    }
  }

  std::vector<std::string> names;
  std::vector<FaceRow> rows;
  std::vector<std::string> warnings;

 private:
  void read_header(std::string_view line) {
    constexpr Limit kColumns{"columns", 2000};
    const std::size_t at = line.find_first_of(",;\t", line.find_first_not_of(kAroundCells));
    if (at != std::string_view::npos) separator_ = line[at];
    std::vector<std::string_view> cells = split(line, separator_);
    kColumns.check(cells.size());
    while (bare(cells.back()).empty()) cells.pop_back();
    first_ = cells.size() > 1 && lower_case(bare(cells[1])) == "blendshapecount" ? 2 : 1;
    for (const std::string_view cell : std::span(cells).subspan(first_))
      names.push_back(to_utf8(bare(cell)));
    if (names.empty()) {
      fail(ErrorKind::Unusable,
           "it has no blend shapes; record in Live Link Face's ARKit mode, and use the CSV file "
           "that has the take's name");
    }
  }

  void read_row(std::vector<std::string_view> cells, std::size_t line, bool is_unfinished) {
    while (cells.size() > 1 && bare(cells.back()).empty()) cells.pop_back();
    const bool has_face = cells.size() > first_;
    const std::vector<std::string_view> clock = split(bare(cells[0]), ':');
    if (is_unfinished &&
        (clock.size() != 4 || (has_face && cells.size() < first_ + names.size()))) {
      warnings.emplace_back("its last line is cut short, and was left out");
      return;
    }
    const auto number = [&](std::string_view cell, std::string_view what) {
      const auto value = number_in(cell);
      if (value && std::abs(*value) < 1e6) return *value;
      fail(ErrorKind::Malformed, "line {}: {} is '{}', but must be a number", line, what,
           printable(bare(cell).substr(0, 40)));
    };
    if (clock.size() != 4) {
      fail(ErrorKind::Malformed, "line {}: the timecode is '{}', but must be as 16:48:39:43.245",
           line, printable(bare(cells[0]).substr(0, 40)));
    }
    if (has_face && cells.size() != first_ + names.size()) {
      fail(ErrorKind::Malformed, "line {}: has {} values, but the first line names {}", line,
           cells.size() - first_, names.size());
    }
    FaceRow row{(3600.0 * number(clock[0], "the hour")) + (60.0 * number(clock[1], "the minute")) +
                    number(clock[2], "the second"),
                number(clock[3], "the frame")};
    for (std::size_t column = 0; has_face && column < names.size(); ++column)
      row.values.push_back(static_cast<float>(number(cells[first_ + column], names[column])));
    rows.push_back(std::move(row));
  }

  char separator_ = ',';
  std::size_t first_ = 2;  ///< The first column with a shape.
};

/// The file does not say how many frames its timecode counts to the second, but shows it.
std::vector<double> times_of(std::span<const FaceRow> rows) {
  constexpr double kDay = 86'400.0;
  constexpr std::array kBases{24.0, 25.0, 30.0, 48.0, 50.0, 60.0, 100.0, 120.0};
  const double highest = std::ranges::max(rows, {}, &FaceRow::frames).frames;
  const bool wraps = rows.front().whole_seconds != rows.back().whole_seconds;
  const auto fitting = std::ranges::upper_bound(kBases, std::max(highest, wraps ? 0.0 : 59.0));
  const double base = fitting == kBases.end() ? std::floor(highest) + 1.0 : *fitting;
  std::vector<double> times;
  for (const FaceRow& row : rows) {
    const double time = row.whole_seconds + (row.frames / base);
    times.push_back(!times.empty() && time < times.front() - (kDay / 2.0) ? time + kDay : time);
  }
  return times;
}

/// While the face is lost, it goes to the performer's usual look, and not slowly through a blink.
Samples<float> column_of(const FaceTable& table, std::span<const double> times,
                         std::size_t column) {
  std::vector<float> seen;
  for (const FaceRow& row : table.rows) {
    if (!row.values.empty()) seen.push_back(row.values[column]);
  }
  const float usual = percentile(std::move(seen), 0.5F);
  Samples<float> samples;
  bool was_lost = false;
  for (std::size_t row = 0; row < times.size(); ++row) {
    const bool is_lost = table.rows[row].values.empty();
    if (!is_lost && was_lost && !samples.times.empty() &&
        times[row] - samples.times.back() > 3.0 * kLongestBridge) {
      samples.add(samples.times.back() + (1.2 * kLongestBridge), usual);
      samples.add(times[row] - (1.2 * kLongestBridge), usual);
    }
    if (!is_lost) samples.add(times[row], table.rows[row].values[column]);
    was_lost = is_lost;
  }
  return samples;
}

}  // namespace

bool recognises_face_csv(std::string_view bytes) {
  return lower_case(bare(bytes.substr(0, 64))).starts_with(kFirstColumn);
}

Asset read_face_csv(std::string bytes, const std::filesystem::path& path,
                    const ReadOptions& options) {
  const FaceTable table(std::move(bytes));
  const auto lost =
      std::ranges::count_if(table.rows, [](const FaceRow& row) { return row.values.empty(); });
  if (lost == std::ssize(table.rows)) {
    fail(ErrorKind::Unusable, "no face was tracked in this take; record it again");
  }
  Clip clip{.name = to_utf8(path_to_utf8(path.stem()))};
  Asset asset{
      .file = {.path = path, .format = Format::LiveLinkFace, .version = "Live Link Face CSV"},
      .takes = {{clip.name, true}},
      .warnings = table.warnings};
  const std::vector<double> times = times_of(table.rows);
  clip.rate = rate_of_step(usual_step(times));
  clip.timecode = times.front();
  const double frames =
      std::round((std::ranges::max(times) - clip.timecode) * clip.rate.per_second()) + 1.0;
  limits::kFrames.check(frames);
  limits::kSamples.check(frames * static_cast<double>(table.names.size()));
  clip.frame_count = static_cast<int>(frames);
  for (std::size_t column = 0; column < table.names.size(); ++column) {
    // The angles of the eyes only repeat their look shapes.
    const std::string name = lower_case(table.names[column]);
    if (name.starts_with("lefteye") || name.starts_with("righteye")) continue;
    clip.curves.push_back(
        {table.names[column], weights_on_frames(column_of(table, times, column), clip.timecode,
                                                clip.rate, clip.frame_count)});
  }
  if (lost > 0) {
    asset.warnings.push_back(fmt::format("the phone lost the face for {:.1f} s, which were bridged",
                                         clip.rate.seconds_at(static_cast<int>(lost))));
  }
  if (options.clips) asset.clips.push_back(std::move(clip));
  return with_stand_in_body(std::move(asset));
}

}  // namespace understudy::capture
