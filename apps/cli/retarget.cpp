#include <algorithm>
#include <atomic>
#include <csignal>
#include <map>
#include <set>

#include "commands.h"
#include "progress_bar.h"
#include "terminal.h"
#include "understudy/contacts.h"
#include "understudy/job.h"
#include "understudy/reports.h"
#include "understudy/settings.h"

namespace understudy::cli {
namespace {

std::atomic<int> stop_signal = 0;

/// The clips under way are finished, so nothing is left half-written. A second signal kills.
void ask_to_stop(int signal) {
  stop_signal = signal;
  std::signal(signal, SIG_DFL);
}

/// The highest value of each main figure among the clips, and what is over its limit in any.
void print_figures(const std::vector<ClipSummary>& clips) {
  using enum measure::Figure;
  std::map<measure::Figure, float> highest;
  std::set<std::string> over;
  for (const ClipSummary& clip : clips) {
    for (const measure::Measurement& finding : clip.assessment.measurements) {
      highest[finding.figure] = std::max(highest[finding.figure], finding.value());
      if (!finding.passes()) over.emplace(info(finding.figure).name);
    }
  }
  std::string line;
  for (const auto figure : {Slide, Floating, FloorPenetration, KneePop, ArmError, LegError}) {
    if (!highest.contains(figure)) continue;
    line += fmt::format("{}{} {:.1f} {}", line.empty() ? "" : ", ", info(figure).name,
                        highest[figure], info(figure).unit);
  }
  if (!over.empty()) {
    line += fmt::format("; over the limit: {} (see 'understudy check')",
                        list_some({over.begin(), over.end()}));
  }
  if (!line.empty()) say("{:<11}{}", clips.size() > 1 ? "at worst" : "measured", line);
}

void print_source(const JobReport& report, int source) {
  const RigSummary& rig = report.sources[source];
  say("source     {}: {}", path_to_utf8(rig.file.filename()), describe(rig));
  std::vector<std::string> unused;
  for (const ClipSummary& clip : report.clips) {
    if (clip.source != source) continue;
    say("  clip     {}: {}, scale {:.3g} -> {}{}", clip.name, describe(clip.frames, clip.rate),
        clip.scale, clip.output, clip.up_to_date ? " (up to date)" : "");
    for (const std::string& joint : clip.unused_joints) {
      if (std::ranges::count(unused, joint) == 0) unused.push_back(joint);
    }
  }
  if (!unused.empty()) say("  unused   these joints move but drive nothing: {}", list_some(unused));
}

void print_summary(const Job& job, const JobReport& report) {
  constexpr int kMostListed = 60;
  for (const RigSummary& rig : report.characters) {
    say("character  {}: {}", path_to_utf8(rig.file.filename()), describe(rig));
  }
  for (const auto& file : report.character_files) say("  alone    -> {}", path_to_utf8(file));
  if (std::ssize(report.clips) <= kMostListed) {
    for (int source = 0; source < std::ssize(report.sources); ++source)
      print_source(report, source);
  } else {
    say("sources    {}; --report lists their clips", count_of(std::ssize(report.sources), "file"));
  }
  const auto kept = std::ranges::count(report.clips, true, &ClipSummary::up_to_date);
  std::string line = "wrote " + count_of(std::ssize(report.clips) - kept, "clip");
  if (job.engine != Engine::None) line += fmt::format(" for {}", word_for(job.engine));
  if (kept > 0) line += fmt::format("; {} up to date (--force redoes them)", kept);
  if (!report.failures.empty()) line += "; " + count_of(std::ssize(report.failures), "failure");
  print_line(line);
  print_figures(report.clips);
}

void print_notes(const std::vector<std::string>& notes) {
  constexpr std::size_t kMostShown = 40;
  for (std::size_t index = 0; index < std::min(notes.size(), kMostShown); ++index) {
    print_message("note", notes[index]);
  }
  if (notes.size() <= kMostShown) return;
  print_message("note", fmt::format("and {} more; --report lists all", notes.size() - kMostShown));
}

JobReport run_on_terminal(Job job) {
  ProgressBar bar;
  job.execution.on_progress = [&bar](const Progress& progress) { bar.show(progress); };
  job.execution.is_cancelled = [] { return stop_signal != 0; };
  for (const int signal : {SIGINT, SIGTERM}) {
    // A shell has background jobs ignore Ctrl-C.
    if (std::signal(signal, ask_to_stop) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  return run_job(job);
}

}  // namespace

int run(const RetargetCommand& command) {
  const Job& job = command.job;
  const JobReport report = run_on_terminal(job);
  if (report.cancelled) {
    print_message("stopped", names_folder(job.output)
                                 ? "no file is half-written; the same command does the rest"
                                 : "no file is half-written");
    std::raise(stop_signal);  // So that a calling script stops too.
    return kSomeFailed;
  }

  if (command.json) {
    print_json(job_json(report, flag_for));
  } else {
    print_summary(job, report);
  }
  print_notes(report.notes);
  if (report.clips_left_out > 0 && !job.keep_clips && names_folder(job.output)) {
    print_message(
        "note",
        fmt::format("each file holds just its clip; --keep-clips adds the character's own {}",
                    count_of(report.clips_left_out, "clip")));
  }
  for (const std::string& failure : report.failures) print_message("error", failure);
  return report.failures.empty() ? kDone : kSomeFailed;
}

}  // namespace understudy::cli
