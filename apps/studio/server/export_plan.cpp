#include "export_plan.h"

#include <algorithm>
#include <set>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "retarget/settings_json.h"
#include "rig_view.h"
#include "solving.h"
#include "system.h"
#include "workflow/file_copies.h"
#include "workflow/job_settings.h"
#include "workflow/outputs.h"

namespace understudy::studio {
namespace fs = std::filesystem;
namespace {

/// Clips that one command can make, in its order. A batch of many files holds none of their assets.
struct Batch {
  std::string settings;
  std::string rig;
  std::vector<fs::path> files;
  std::vector<int> usual_clips;         ///< Those of the first file that need no --clip.
  std::vector<int> clips;               ///< Those of the first file that are wanted.
  std::vector<std::string> clip_names;  ///< None where all the files' clips are taken.
  std::vector<std::optional<ClipContacts>> contacts;  ///< One for each clip.
};

/// One batch for each file and set of settings. The page lists a file's clips in their order.
std::vector<Batch> batches_by_file(Catalogue& catalogue, const JsonValue& orders) {
  std::vector<Batch> batches;
  for (const JsonValue& item : orders.items()) {
    const Order order(catalogue, item);
    const Asset& asset = *order.source.asset;
    auto batch = std::ranges::find_if(batches, [&](const Batch& other) {
      return other.files[0] == asset.file.path && other.settings == order.settings;
    });
    if (batch == batches.end()) {
      catalogue.check_unchanged(item.at("source").at("file").integer());
      batch = batches.insert(batch, {.settings = order.settings,
                                     .rig = item.at("source").at("rig").text(),
                                     .files = {asset.file.path},
                                     .usual_clips = clips_with_motion(asset, *order.source.rig)});
    }
    batch->clips.push_back(order.clip);
    batch->clip_names.push_back(shown_name(asset, order.clip));
    batch->contacts.emplace_back();
    if (!order.contacts.empty()) batch->contacts.back() = order.given_contacts();
  }
  for (Batch& batch : batches) {
    if (batch.clips == batch.usual_clips) batch.clip_names.clear();
  }
  return batches;
}

/// --clip applies to every file of a command, so only whole files share one.
std::vector<Batch> joined(const std::vector<Batch>& batches) {
  std::vector<Batch> fewer;
  for (const Batch& batch : batches) {
    const auto alike = std::ranges::find_if(fewer, [&](const Batch& other) {
      return other.settings == batch.settings && other.rig == batch.rig &&
             other.clip_names.empty() && batch.clip_names.empty();
    });
    if (alike == fewer.end()) {
      fewer.push_back(batch);
      continue;
    }
    alike->files.push_back(batch.files[0]);
    alike->contacts.insert(alike->contacts.end(), batch.contacts.begin(), batch.contacts.end());
  }
  return fewer;
}

std::string command_line(const Job& job, const fs::path& settings) {
  std::string line = "understudy retarget";
  const auto add = [&line](const std::string& word) { line += " " + shell_word(word); };
  for (const fs::path& source : job.sources) add(path_to_utf8(source));
  for (const std::string& name : job.clip_names) add("--clip=" + name);
  for (const std::string& word :
       {std::string("--to"), job.characters[0], std::string("--settings"), path_to_utf8(settings),
        std::string("-o"), path_to_utf8(job.output)}) {
    add(word);
  }
  return line;
}

class Planner {
 public:
  Planner(Catalogue& catalogue, const JsonValue& request, const fs::path& folder)
      : catalogue_(catalogue),
        batches_(joined(batches_by_file(catalogue, request.at("orders")))),
        setup_(folder / kSetupFolder) {
    const JsonValue character = request.at("character");
    catalogue.check_unchanged(character.at("file").integer());
    common_ = {.characters = {path_to_utf8(catalogue.entry(character.at("file").integer()).path)},
               .output = folder / kResultsFolder,
               .format = request.at("extension").text(),
               .engine = request.at("engine").word<Engine>(),
               .add_root = request.at("addRoot").boolean(),
               .keep_clips = request.at("keepClips").boolean(),
               .meshes = request.at("meshes").boolean()};
    check_extension(common_.engine, common_.format);
    if (batches_.empty()) fail(ErrorKind::Usage, "there is no clip to export");
    if (const JsonValue name = request.at("oneFile"); !name.is_null()) {
      if (batches_.size() > 1) {
        fail(ErrorKind::Usage,
             "these clips differ in their trim, loop or mapping, so they cannot share a file; "
             "export a file for each clip");
      }
      common_.output /= path_from_utf8(safe_file_name(name.text()) + common_.format);
    }
    common_.target_rig.rig_file = write_rig("character", character.at("rig").text());
  }

  std::vector<Command> commands() {
    std::vector<Command> commands;
    commands.reserve(batches_.size());
    for (const Batch& batch : batches_) {
      commands.push_back(command(
          batch, batches_.size() > 1 ? fmt::format("-{}", commands.size() + 1) : std::string()));
    }
    return commands;
  }

 private:
  fs::path write_rig(const std::string& name, const std::string& text) {
    fs::path path = setup_ / (name + ".rig.json");
    write_rig_file(path, with_pose_files_in(setup_ / (name + "-poses"), catalogue_.rig_spec(text)));
    return path;
  }

  Command command(const Batch& batch, const std::string& suffix) {
    Job job = common_;
    job.sources = batch.files;
    job.clip_names = batch.clip_names;
    job.settings = parse_settings(batch.settings);
    job.source_rig.rig_file = write_rig("source" + suffix, batch.rig);
    const bool has_edits =
        std::ranges::any_of(batch.contacts, &std::optional<ClipContacts>::has_value);
    if (has_edits || batches_.size() > 1) {
      const std::vector<std::string> names = clip_names_of(job);
      if (!claim(names)) job.output /= "more" + suffix;
      if (has_edits) job.contacts = write_edits(batch, names, suffix);
    }
    const fs::path settings = setup_ / fmt::format("settings{}.json", suffix);
    write_job_settings(settings, job);

    Command command{.job = {.sources = job.sources,
                            .clip_names = job.clip_names,
                            .characters = job.characters,
                            .output = job.output},
                    .line = command_line(job, settings),
                    .save_contacts = setup_ / fmt::format("contacts{}.json", suffix),
                    .clips = static_cast<int>(batch.contacts.size())};
    read_job_settings(settings, command.job);
    return command;
  }

  /// False if an earlier command writes a file of one of these names.
  bool claim(const std::vector<std::string>& names) {
    bool all_free = true;
    for (const std::string& name : names) all_free &= claimed_.insert(lower_case(name)).second;
    return all_free;
  }

  fs::path write_edits(const Batch& batch, const std::vector<std::string>& names,
                       const std::string& suffix) {
    if (names.size() != batch.contacts.size()) {
      fail(ErrorKind::Usage,
           "{}: has several clips of one name, so edited contacts cannot be told apart; export all "
           "its clips",
           path_to_utf8(batch.files[0]));
    }
    ContactSheet sheet;
    for (std::size_t clip = 0; clip < names.size(); ++clip) {
      if (batch.contacts[clip]) sheet[names[clip]] = *batch.contacts[clip];
    }
    fs::path path = setup_ / fmt::format("edited-contacts{}.json", suffix);
    write_contacts(path, sheet);
    return path;
  }

  Catalogue& catalogue_;
  std::vector<Batch> batches_;
  fs::path setup_;
  Job common_;
  std::set<std::string> claimed_;
};

}  // namespace

std::vector<Command> plan_export(Catalogue& catalogue, const JsonValue& request,
                                 const fs::path& folder) {
  return Planner(catalogue, request, folder).commands();
}

}  // namespace understudy::studio
