#include <algorithm>
#include <map>
#include <set>

#include "commands.h"
#include "core/files.h"
#include "core/suggest.h"
#include "terminal.h"
#include "workflow/outputs.h"
#include "workflow/report_json.h"

namespace understudy::cli {
namespace {

/// The highest value of each main figure among the clips, and what is over its limit in any.
void print_figures(const std::vector<ClipSummary>& clips) {
  using enum measure::Figure;
  std::map<measure::Figure, float> highest;
  std::set<std::string> over;
  for (const ClipSummary& clip : clips) {
    for (const measure::Finding& finding : clip.assessment.findings) {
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
    say("  clip     {}: {}, scale {:.3g} -> {}", clip.name, describe(clip.frames, clip.rate),
        clip.scale, path_to_utf8(clip.output));
    for (const std::string& joint : clip.unused_joints) {
      if (std::ranges::count(unused, joint) == 0) unused.push_back(joint);
    }
  }
  if (!unused.empty()) say("  unused   these joints move but drive nothing: {}", list_some(unused));
}

void print_summary(const JobReport& report) {
  say("character  {}: {}", path_to_utf8(report.character.file.filename()),
      describe(report.character));
  for (int source = 0; source < std::ssize(report.sources); ++source) print_source(report, source);
  say("wrote {}", count_of(std::ssize(report.clips), "clip"));
  print_figures(report.clips);
}

}  // namespace

int run(const RetargetCommand& command) {
  const Job& job = command.job;
  for (const std::filesystem::path& saved : {command.save_settings, command.save_contacts}) {
    if (saved.empty()) continue;
    std::vector inputs = job.sources;
    inputs.insert(inputs.end(), {path_from_utf8(job.character), job.source_rig.rig_file,
                                 job.target_rig.rig_file});
    refuse_overwriting(saved, inputs);
  }
  const JobReport report = run_job(job);
  if (!command.save_settings.empty()) write_settings(command.save_settings, job.settings);
  if (!command.save_contacts.empty()) {
    ContactSheet sheet;
    for (const ClipSummary& clip : report.clips) sheet[clip.name] = {clip.rate, clip.contacts};
    write_contacts(command.save_contacts, sheet);
  }

  if (command.json) {
    print_json(job_json(report));
  } else {
    print_summary(report);
  }
  for (const std::string& note : report.notes) print_message("note", note);
  if (report.clips_left_out > 0) {
    print_message("note", fmt::format("left out {} of the character's own; --keep-clips keeps them",
                                      count_of(report.clips_left_out, "clip")));
  }
  for (const std::string& failure : report.failures) print_message("error", failure);
  return report.failures.empty() ? kDone : kSomeFailed;
}

}  // namespace understudy::cli
