#include "exporter.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "core/files.h"
#include "export_plan.h"

namespace understudy::studio {
namespace fs = std::filesystem;
namespace {

void add_new(Json& list, const std::vector<std::string>& texts) {
  for (const std::string& text : texts) {
    if (std::ranges::count(list, Json(text)) == 0) list.push_back(text);
  }
}

}  // namespace

Json Exporter::run(const JsonValue& request) {
  const std::unique_lock lock(running_, std::try_to_lock);
  if (!lock) fail(ErrorKind::Usage, "another export is under way; wait for it to end");
  progress_ = 0.0;
  is_cancelled_ = false;
  const fs::path folder = workspace_.fresh("export");
  std::vector<Command> commands = plan_export(catalogue_, request, folder);
  double all_clips = 0.0;
  for (const Command& command : commands) all_clips += command.clips;

  Json json{{"folder", path_to_utf8(folder)},
            {"commands", Json::array()},
            {"notes", Json::array()},
            {"failures", Json::array()}};
  int clips_done = 0;
  for (Command& command : commands) {
    command.job.execution.is_cancelled = [this] { return is_cancelled_.load(); };
    command.job.execution.on_progress = [&](const Progress& progress) {
      progress_ = (clips_done + (progress.share * command.clips)) / all_clips;
    };
    try {
      const JobReport report = run_job(command.job);
      if (report.cancelled) return nullptr;
      write_contacts(command.save_contacts, contacts_of(report));
      json["commands"].push_back(command.line);
      add_new(json["notes"], report.notes);
      add_new(json["failures"], report.failures);
    } catch (const Error& error) {
      if (commands.size() == 1) throw;
      add_new(json["failures"], {error.what()});
    }
    clips_done += command.clips;
  }
  workspace_.keep();
  json["results"] = offer_files(folder / kResultsFolder);
  json["setup"] = offer_files(folder / kSetupFolder);
  return json;
}

Json Exporter::offer_files(const fs::path& folder) {
  std::vector<fs::path> found;
  std::error_code ignored;
  for (fs::recursive_directory_iterator entry(folder, ignored), end; entry != end; ++entry) {
    if (path_to_utf8(entry->path().filename()).starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      found.push_back(entry->path());
    }
  }
  std::ranges::sort(found);
  Json list = Json::array();
  const std::scoped_lock lock(files_mutex_);
  for (const fs::path& file : found) {
    list.push_back({{"id", files_.size()},
                    {"name", path_to_utf8(file.lexically_relative(folder))},
                    {"bytes", fs::file_size(file)}});
    files_.push_back(file);
  }
  return list;
}

std::string Exporter::download(int file) const {
  std::unique_lock lock(files_mutex_);
  if (file < 0 || file >= std::ssize(files_)) fail(ErrorKind::Usage, "there is no export {}", file);
  const fs::path path = files_[file];
  lock.unlock();
  return read_file(path);
}

}  // namespace understudy::studio
