#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "understudy/reports.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kPageHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Understudy report</title>
<style>
:root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif; }
body { margin: 1.5em; }
table { border-collapse: collapse; }
thead th { position: sticky; top: 0; background: Canvas; }
th, td { padding: .3em .7em; text-align: right; vertical-align: top; }
th:first-child, td:first-child { text-align: left; }
tbody { border-top: 1px solid #8886; }
small { display: block; font-weight: normal; opacity: .7; }
.over { background: #e3342f38; font-weight: bold; }
img { max-width: min(100%, 70em); }
</style>
<h1>Understudy report</h1>
)";

std::string as_html(std::string_view text) {
  std::string html;
  for (const char letter : printable(to_utf8(text))) {
    if (std::string_view("&<>\"'").find(letter) == std::string_view::npos) {
      html += letter;
    } else {
      html += fmt::format("&#{};", static_cast<int>(letter));
    }
  }
  return html;
}

std::string as_link(const std::string& file, const fs::path& page) {
  std::error_code ignored;
  const fs::path way =
      fs::proximate(path_from_utf8(file), fs::absolute(page, ignored).parent_path(), ignored);
  std::string link;
  for (const unsigned char byte : path_to_utf8(way)) {
    const bool is_plain = (byte >= '-' && byte <= '9') || byte == '_' ||
                          (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
    link += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return link;
}

std::string html_list(std::string_view title, const std::vector<std::string>& items,
                      const Speller& speller) {
  if (items.empty()) return {};
  std::string html = fmt::format("<h2>{}</h2>\n<ul>\n", title);
  for (const std::string& item : items)
    html += fmt::format("<li>{}\n", as_html(spell(item, speller)));
  return html + "</ul>\n";
}

std::string html_cell(const measure::Measurement* finding, const Speller& speller) {
  if (finding == nullptr) return "<td>";
  if (finding->passes()) return fmt::format("<td>{:.1f}", finding->value());
  return fmt::format(R"(<td class="over" title="{}">{:.1f}<small>limit {:.1f}</small>)",
                     as_html(spell(info(finding->figure).help, speller)), finding->value(),
                     *finding->limit);
}

std::string html_rows(const JobReport& report, const ClipSummary& clip,
                      const std::set<measure::Figure>& columns, const fs::path& page,
                      const Speller& speller) {
  std::string html = fmt::format(
      "<tbody><tr><th>{}<small>{} &rarr; {}</small><td>{}<small>{:.5g} fps</small>",
      as_html(clip.name), as_html(path_to_utf8(report.sources[clip.source].file.filename())),
      as_html(clip.output), clip.frames, clip.rate.per_second());
  for (const measure::Figure figure : columns)
    html += html_cell(clip.assessment.find(figure), speller);
  if (clip.notes.empty() && clip.picture.empty()) return html + "\n";
  html += fmt::format(R"(<tr><td colspan="{}">)", columns.size() + 2);
  for (const std::string& note : clip.notes)
    html += "<small>" + as_html(spell(note, speller)) + "</small>";
  if (!clip.picture.empty()) {
    html += fmt::format(R"(<img loading="lazy" src="{}" alt="{}, below its source">)",
                        as_link(clip.picture, page), as_html(clip.name));
  }
  return html + "\n";
}

/// The highest of a clip's figures as a share of its limit.
float worst_share(const ClipSummary& clip) {
  float worst = 0.0F;
  for (const measure::Measurement& finding : clip.assessment.measurements) {
    if (finding.limit > 0.0F) worst = std::max(worst, finding.value() / *finding.limit);
  }
  return worst;
}

}  // namespace

std::string job_html(const JobReport& report, const fs::path& page, const Speller& speller) {
  std::vector<const ClipSummary*> clips;
  std::set<measure::Figure> columns;
  int over = 0;
  for (const ClipSummary& clip : report.clips) {
    clips.push_back(&clip);
    if (!clip.assessment.passes()) ++over;
    for (const measure::Measurement& finding : clip.assessment.measurements)
      columns.insert(finding.figure);
  }
  std::ranges::stable_sort(clips, std::greater(), [](const auto* c) { return worst_share(*c); });

  std::string html(kPageHead);
  html += fmt::format("<p>{} on {}: {} over a limit, {}. The worst come first.\n",
                      count_of(std::ssize(clips), "clip"),
                      count_of(std::ssize(report.characters), "character"), over,
                      count_of(std::ssize(report.failures), "failure"));
  html += html_list("Failures", report.failures, speller);
  html += "<h2>Clips</h2>\n<table>\n<thead><tr><th>clip<th>frames";
  for (const measure::Figure figure : columns) {
    html += fmt::format("<th>{}<small>{}</small>", info(figure).name, as_html(info(figure).unit));
  }
  html += "</thead>\n";
  for (const ClipSummary* clip : clips) html += html_rows(report, *clip, columns, page, speller);
  html += "</table>\n" + html_list("Notes", report.notes, speller) + "</html>\n";
  return html;
}

}  // namespace understudy
