#include "export_plan.h"

#include <algorithm>
#include <map>
#include <set>

#include "project_text.h"
#include "system.h"
#include "understudy/character.h"
#include "understudy/project.h"
#include "understudy/settings.h"

namespace understudy::studio {
namespace fs = std::filesystem;
namespace {

/// Puts what a project's job holds in memory into files.
class SetupWriter {
 public:
  SetupWriter(Job job, fs::path setup) : job_(std::move(job)), setup_(std::move(setup)) {}

  Command command() && {
    job_.target_rig.rig_file = write_rig("character", *std::exchange(job_.target_rig.spec, {}));
    std::vector<ListedClip*> clips;
    for (ListedClip& clip : job_.listed_clips) {
      clips.push_back(&clip);
      for (ListedClip& part : clip.parts) clips.push_back(&part);
      for (ListedClip& other : clip.beside) clips.push_back(&other);
    }
    for (ListedClip* clip : clips) write_rigs_of(*clip);
    if (!job_.edited_contacts.empty()) {
      job_.contacts = setup_ / "edited-contacts.json";
      write_contacts(job_.contacts, job_.edited_contacts);
    }
    const fs::path settings = setup_ / "settings.json";
    const fs::path list = setup_ / "clips.json";
    write_job_settings(settings, job_);
    write_clip_list(list, job_.listed_clips);

    Command command{.job = {.sources = job_.sources,
                            .listed_clips = read_clip_list(list),
                            .characters = job_.characters,
                            .output = job_.output},
                    .line = "understudy retarget"};
    read_job_settings(settings, command.job);
    const auto add_word = [&](const fs::path& word) {
      command.line += " " + shell_word(path_to_utf8(word));
    };
    std::ranges::for_each(job_.sources, add_word);
    std::ranges::for_each(
        std::initializer_list<fs::path>{"--to", path_from_utf8(job_.characters[0]), "--settings",
                                        settings, "--clip-list", list, "-o", job_.output},
        add_word);
    return command;
  }

 private:
  [[nodiscard]] fs::path write_rig(const std::string& name, const RigSpec& spec) const {
    fs::path path = setup_ / (name + ".rig.json");
    write_rig_file(path, with_pose_files_in(setup_ / (name + "-poses"), spec));
    return path;
  }

  /// The first source's rig is the job's, and the other clips state theirs where it differs.
  void write_rigs_of(ListedClip& clip) {
    if (const auto spec = std::exchange(clip.character.spec, {}))
      clip.character.rig_file = write_rig("partner", *spec);
    const auto spec = std::exchange(clip.source_spec, {});
    if (!spec) return;
    const auto [rig, is_new] = rigs_.try_emplace(rig_file_text(*spec, setup_ / "rig.json"));
    if (is_new)
      rig->second =
          write_rig(rigs_.size() == 1 ? "source" : fmt::format("source-{}", rigs_.size()), *spec);
    if (job_.source_rig.rig_file.empty()) job_.source_rig.rig_file = rig->second;
    if (rig->second != job_.source_rig.rig_file) clip.source_rig = rig->second;
  }

  Job job_;
  fs::path setup_;
  std::map<std::string, fs::path> rigs_;  ///< By their text.
};

/// What is exported must be what the page shows.
void check_files(Catalogue& catalogue, Json project, const std::vector<Job>& jobs) {
  std::set<fs::path> used;
  for (const Job& job : jobs) {
    used.insert(job.sources.begin(), job.sources.end());
    used.insert(path_from_utf8(job.characters[0]));
    for (const ListedClip& clip : job.listed_clips) used.insert(clip.face.file);
  }
  for (const Json* entry : files_in(project)) {
    const int file = entry->at("file").get<int>();
    if (used.contains(catalogue.entry(file).path)) catalogue.check_unchanged(file);
  }
}

}  // namespace

std::vector<Command> plan_export(Catalogue& catalogue, const Json& project,
                                 const fs::path& folder) {
  const fs::path path = folder / "project";
  const std::string text =
      project_text(catalogue, project, path, folder, [](const fs::path& file) { return file; });
  Build build = parse_project(text, path, folder / kResultsFolder);
  check_files(catalogue, project, build.jobs);
  std::vector<Command> commands;
  for (Job& job : build.jobs) {
    const fs::path setup = folder / kSetupFolder;
    commands.push_back(
        SetupWriter(std::move(job), commands.empty() ? setup : setup / "partner").command());
  }
  return commands;
}

}  // namespace understudy::studio
