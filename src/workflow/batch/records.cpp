#include "workflow/batch/records.h"

#include <set>

#include "base/fail.h"
#include "formats/io/files.h"
#include "formats/json/json.h"
#include "understudy/reports.h"

namespace understudy {

namespace fs = std::filesystem;

void check_records(const Job& job, InputGuard inputs) {
  const Records& records = job.records;
  picture_folder(job);  // Throws if pictures have no page.
  for (const fs::path& report : records.reports) {
    if (has_extension(report, ".json") || has_extension(report, ".html")) continue;
    fail(ErrorKind::Usage, "{}: a report's name must end in .json or .html", path_to_utf8(report));
  }
  std::vector<fs::path> outputs = records.reports;
  outputs.insert(outputs.end(), {records.settings, records.contacts});
  std::erase(outputs, fs::path());
  if (outputs.empty()) return;
  for (const fs::path& input : records.inputs) inputs.add(input);
  std::set<fs::path> seen{fs::absolute(job.output).lexically_normal()};
  for (const fs::path& output : outputs) {
    inputs.refuse(output);
    if (seen.insert(fs::absolute(output).lexically_normal()).second) continue;
    fail(ErrorKind::Usage, "{}: is named for two outputs; give each its own", path_to_utf8(output));
  }
  if (job.execution.force) return;
  check_replaceable(records.settings, kSettingsFormat);
  check_unedited(records.contacts, kContactsFormat);
  for (const fs::path& report : records.reports) {
    check_replaceable(report, has_extension(report, ".html") ? "<title>Understudy report</title>"
                                                             : kReportFormat);
  }
}

fs::path picture_folder(const Job& job) {
  if (!job.records.pictures) return {};
  for (const fs::path& page : job.records.reports) {
    if (has_extension(page, ".html")) return page.parent_path() / (page.stem() += "-pictures");
  }
  fail(ErrorKind::Usage, "`pictures` are for a page; add `reports=NAME.html`");
}

void write_records(const Job& job, JobReport& report) {
  const Records& records = job.records;
  const auto attempt = [&](const fs::path& file, const auto& write) {
    try {
      if (!file.empty()) write();
    } catch (const Error& error) {
      report.failures.emplace_back(error.what());
    }
  };
  attempt(records.settings, [&] { write_job_settings(records.settings, job); });
  attempt(records.contacts,
          [&] { write_file(records.contacts, with_checksum(contacts_text(contacts_of(report)))); });
  for (const fs::path& file : records.reports) {
    attempt(file, [&] {
      write_file(file, has_extension(file, ".html") ? job_html(report, file, records.speller)
                                                    : job_json(report, records.speller));
    });
  }
}

}  // namespace understudy
