#include <algorithm>

#include "commands.h"
#include "terminal.h"
#include "understudy/reports.h"

namespace understudy::cli {
namespace {

void print_finding(const measure::Measurement& finding) {
  const measure::FigureInfo& about = info(finding.figure);
  const measure::Reading& result = finding.result;
  say("  {:<18}{:<9}{:>7.2f}{:>8.2f}{:>7}{:>8}  {}", about.name, about.unit, result.mean(),
      result.worst(), result.worst_frame(),
      finding.source ? fmt::format("{:.2f}", about.judged(*finding.source)) : "",
      finding.limit ? fmt::format("{:<5} {:<5.3g} {}", about.by_worst ? "worst" : "mean",
                                  *finding.limit, finding.passes() ? "ok" : "OVER")
                    : "none");
}

void print_checked(const CheckedClip& clip) {
  say("{}: {}{}", clip.name, describe(clip.frames, clip.rate),
      clip.assessment.in_place ? ", in place" : "");
  say("  {:<27}{:>7}{:>8}{:>7}{:>8}  limit", "at human size", "mean", "worst", "frame", "source");
  for (const measure::Measurement& finding : clip.assessment.measurements) print_finding(finding);
  for (const std::string& note : clip.assessment.notes) say("  note: {}", note);
  for (const measure::Measurement& finding : clip.assessment.measurements) {
    if (!finding.passes())
      say("  for {}: {}", info(finding.figure).name, spell(info(finding.figure).help, flag_for));
  }
}

}  // namespace

int run(const CheckCommand& command) {
  measure::Limits limits;
  for (const std::string& assignment : command.limits) set_limit(limits, assignment);
  const std::vector<CheckedClip> clips = check_clips(command.review, limits);
  const auto failed = std::ranges::count_if(
      clips, [](const CheckedClip& clip) { return !clip.assessment.passes(); });
  if (command.json) {
    print_json(check_json(command.review, clips, flag_for));
  } else {
    for (const CheckedClip& clip : clips) print_checked(clip);
    say("{} of {} within the limits", std::ssize(clips) - failed,
        count_of(std::ssize(clips), "clip"));
  }
  return failed == 0 ? kDone : kSomeFailed;
}

}  // namespace understudy::cli
