#include "export_plan.h"

#include <algorithm>
#include <map>

#include "solving.h"
#include "system.h"
#include "understudy/character.h"
#include "understudy/job.h"
#include "understudy/settings.h"

namespace understudy::studio {
namespace fs = std::filesystem;
namespace {

/// The JSON that makes `settings` of `common`.
std::string settings_over(const Settings& common, const Settings& settings) {
  const Json usual = Json::parse(settings_text(common));
  const Json own = Json::parse(settings_text(settings));
  Json changes = Json::object();
  for (const auto& [key, value] : own.items()) {
    if (usual.at(key) != value) changes[key] = value;
  }
  return changes.dump();
}

class Planner {
 public:
  Planner(Catalogue& catalogue, const Json& request, const fs::path& folder)
      : catalogue_(catalogue), setup_(folder / kSetupFolder) {
    const Json& character = request.at("character");
    catalogue.check_unchanged(character.at("file").get<int>());
    job_ = {.characters = {path_to_utf8(catalogue.entry(character.at("file").get<int>()).path)},
            .output = folder / kResultsFolder,
            .format = request.at("extension").get<std::string>(),
            .engine = engine_named(request.at("engine").get<std::string>()),
            .add_root = request.at("addRoot").get<bool>(),
            .meshes = request.at("meshes").get<bool>()};
    if (!request.at("keepClips").get<bool>()) job_.keep_clips = false;
    if (std::ranges::count(extensions_for(job_.engine), job_.format) == 0) {
      throw Error(ErrorKind::Usage,
                  fmt::format("'{}' files cannot be written for this engine", job_.format));
    }
    if (const Json& name = request.at("oneFile"); !name.is_null()) {
      job_.output /= path_from_utf8(safe_file_name(name.get<std::string>()) + job_.format);
    }
    job_.target_rig.rig_file = write_rig("character", character.at("rig").get<std::string>());
    for (const Json& order : request.at("orders")) add(order);
    if (job_.listed_clips.empty()) throw Error(ErrorKind::Usage, "there is no clip to export");
  }

  Command command() && {
    if (!edited_contacts_.empty()) {
      job_.contacts = setup_ / "edited-contacts.json";
      write_contacts(job_.contacts, edited_contacts_);
    }
    const fs::path settings = setup_ / "settings.json";
    const fs::path clips = setup_ / "clips.json";
    write_job_settings(settings, job_);
    write_clip_list(clips, job_.listed_clips);

    Command command{.job = {.sources = job_.sources,
                            .listed_clips = read_clip_list(clips),
                            .characters = job_.characters,
                            .output = job_.output},
                    .line = "understudy retarget"};
    read_job_settings(settings, command.job);
    command.job.source_rig.library = command.job.target_rig.library = CharacterLibrary();
    const auto add_word = [&](const fs::path& word) {
      command.line += " " + shell_word(path_to_utf8(word));
    };
    std::ranges::for_each(job_.sources, add_word);
    std::ranges::for_each(
        std::initializer_list<fs::path>{"--to", path_from_utf8(job_.characters[0]), "--settings",
                                        settings, "--clip-list", clips, "-o", job_.output},
        add_word);
    return command;
  }

 private:
  fs::path write_rig(const std::string& name, const std::string& text) {
    fs::path path = setup_ / (name + ".rig.json");
    write_rig_file(path, with_pose_files_in(setup_ / (name + "-poses"), catalogue_.rig_spec(text)));
    return path;
  }

  int source_of(int file) {
    const fs::path path = catalogue_.entry(file).path;
    const auto index = std::ranges::find(job_.sources, path) - job_.sources.begin();
    if (index == std::ssize(job_.sources)) {
      catalogue_.check_unchanged(file);
      job_.sources.push_back(path);
    }
    return static_cast<int>(index);
  }

  /// The first clip's settings and rig are the job's, and the others state how theirs differ.
  void add(const Json& request) {
    const Order order(catalogue_, request);
    const int file = request.at("source").at("file").get<int>();
    const auto [rig, is_new] = rigs_.try_emplace(request.at("source").at("rig").get<std::string>());
    if (is_new) {
      rig->second = write_rig(rigs_.size() == 1 ? "source" : fmt::format("source-{}", rigs_.size()),
                              rig->first);
    }
    const Settings settings = parse_settings(order.settings);
    if (job_.listed_clips.empty()) {
      job_.settings = settings;
      job_.source_rig.rig_file = rig->second;
    }
    const ListedClip& clip = job_.listed_clips.emplace_back(ListedClip{
        .source = source_of(file),
        .actor = catalogue_.entry(file).actor,
        .take = order.clip,
        .name = names_.take(request.at("name").get<std::string>()),
        .settings = settings_over(job_.settings, settings),
        .source_rig = rig->second == job_.source_rig.rig_file ? fs::path() : rig->second});
    if (!order.contacts.empty()) edited_contacts_[clip.name] = order.given_contacts();
  }

  Catalogue& catalogue_;
  fs::path setup_;
  Job job_;
  std::map<std::string, fs::path> rigs_;  ///< By their text.
  UniqueNames names_;
  ContactSheet edited_contacts_;
};

}  // namespace

Command plan_export(Catalogue& catalogue, const Json& request, const fs::path& folder) {
  return Planner(catalogue, request, folder).command();
}

}  // namespace understudy::studio
