#include "exporter.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "export_plan.h"

namespace understudy::studio {
namespace fs = std::filesystem;

Json Exporter::run(const Json& project) {
  const std::unique_lock lock(running_, std::try_to_lock);
  if (!lock) throw Error(ErrorKind::Usage, "another export is under way; wait for it to end");
  progress_ = 0.0;
  is_cancelled_ = false;
  // A browser holds these files in memory, and has no command line that would need the older ones.
  const fs::path folder =
      workspace_.is_resumable() ? workspace_.folder() / "export" : workspace_.fresh("export");
  fs::remove_all(folder);
  std::vector<Command> commands = plan_export(catalogue_, project, folder);
  Json json{
      {"folder", path_to_utf8(folder)}, {"notes", Json::array()}, {"failures", Json::array()}};
  std::string line;
  double done = 0.0;
  for (Command& command : commands) {
    command.job.execution.is_cancelled = [this] { return is_cancelled_.load(); };
    command.job.execution.on_progress = [&](const Progress& now) {
      progress_ = (done + now.share) / static_cast<double>(commands.size());
      if (on_progress_) on_progress_(progress_);
    };
    const JobReport report = run_job(command.job);
    if (report.cancelled) return nullptr;
    if (line.empty()) write_contacts(folder / kSetupFolder / "contacts.json", contacts_of(report));
    line += (line.empty() ? "" : " && ") + command.line;
    for (const auto& note : report.notes) json["notes"].push_back(note);
    for (const auto& failure : report.failures) json["failures"].push_back(failure);
    ++done;
  }
  workspace_.keep();
  json["command"] = line;
  json["results"] = offer_files(folder / kResultsFolder);
  json["setup"] = offer_files(folder / kSetupFolder);
  return json;
}

Json Exporter::offer_library() {
  const fs::path folder = CharacterLibrary().folder();
  Json files = offer_files(folder);
  for (Json& file : files)
    file["name"] = path_to_utf8(folder.filename()) + "/" + file["name"].get<std::string>();
  return files;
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
  if (file < 0 || file >= std::ssize(files_))
    throw Error(ErrorKind::Usage, fmt::format("there is no export {}", file));
  const fs::path path = files_[file];
  lock.unlock();
  return read_file(path);
}

}  // namespace understudy::studio
