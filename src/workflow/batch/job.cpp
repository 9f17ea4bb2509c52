#include "understudy/job.h"

#include <algorithm>
#include <thread>

#include "base/fail.h"
#include "base/text.h"
#include "formats/format.h"
#include "understudy/settings.h"
#include "workflow/batch/batch_names.h"
#include "workflow/batch/clip_work.h"
#include "workflow/batch/ledger.h"
#include "workflow/batch/records.h"
#include "workflow/batch/stamps.h"
#include "workflow/digest.h"
#include "workflow/outputs.h"
#include "workflow/overwriting.h"
#include "workflow/task_pool.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

void check_job(const Job& job) {
  check_settings(job.settings);
  const std::string output = path_to_utf8(job.output);
  if (job.sources.empty() || job.characters.empty() || output.empty()) {
    fail(ErrorKind::Usage, "a job needs clips, a character and an output");
  }
  if (const std::string stated = stated_extension(job.output, job.format); !stated.empty()) {
    naming_file(output, [&] { check_extension(job.engine, stated); });
  }
  const Shard& shard = job.execution.shard;
  if (shard.number < 1 || shard.number > shard.count) {
    fail(ErrorKind::Usage, "there is no shard {}/{}; they are counted from 1 to N", shard.number,
         shard.count);
  }
  if (!names_folder(job.output) && (shard.count > 1 || job.characters.size() > 1)) {
    fail(ErrorKind::Usage, "{}: is one file, but several {} need a folder as the output", output,
         shard.count > 1 ? "shards" : "characters");
  }
  for (const ListedClip& listed : job.listed_clips) {
    if (listed.source >= 0 && listed.source < std::ssize(job.sources)) continue;
    fail(ErrorKind::Usage, "the clip list takes '{}' from source {}, which is not given",
         listed.name, listed.source + 1);
  }
  if (job.together &&
      (job.characters.size() < 2 || !job.listed_clips.empty() || !job.source_rig.actor.empty())) {
    fail(ErrorKind::Usage,
         "`together` needs a character for each actor, two or more, and no `actor` or clip list");
  }
  if (job.face.offset && job.face.file.empty()) {
    fail(ErrorKind::Usage, "`face_offset` needs a face take, which `face_file` names");
  }
  if (job.characters.size() > 1 && !job.target_rig.rig_file.empty()) {
    fail(ErrorKind::Usage,
         "a rig file is for one character; save each in the library with its own");
  }
}

void add_inputs(const ListedClip& listed, std::vector<fs::path>& files) {
  files.insert(files.end(), {listed.source_rig, listed.face.file, listed.character.file,
                             listed.character.rig_file});
  for (const ListedClip& part : listed.parts) add_inputs(part, files);
  for (const ListedClip& other : listed.beside) add_inputs(other, files);
}

std::vector<fs::path> with_other_inputs(std::vector<fs::path> files, const Job& job) {
  for (const std::string& character : job.characters) files.push_back(path_from_utf8(character));
  for (const RigChoice& rig : {job.source_rig, job.target_rig}) {
    files.insert(files.end(), {rig.rig_file, rig.pose_file, rig.skeleton_file});
  }
  for (const ListedClip& listed : job.listed_clips) add_inputs(listed, files);
  files.insert(files.end(), {job.contacts, job.face.file});
  return files;
}

ContactSheet contacts_for(const Job& job) {
  ContactSheet sheet = job.edited_contacts;
  if (!job.contacts.empty()) sheet.merge(read_contacts(job.contacts));
  return sheet;
}

Listing sources_of(const Job& job) {
  return job.listed_clips.empty() ? list_inputs(job.sources, job.output) : Listing{job.sources};
}

/// The characters go by their files' names, told apart as the sources' are.
std::vector<std::string> names_of_characters(const Job& job) {
  std::vector<fs::path> files;
  std::ranges::transform(job.characters, std::back_inserter(files), path_from_utf8);
  const BatchNames stems(files, {}, job.engine);
  std::vector<std::string> names;
  names.reserve(files.size());
  for (int index = 0; index < std::ssize(files); ++index) names.push_back(stems.stem(index));
  return names;
}

/// The names that a clip's file must leave to a character's.
std::vector<std::string> reserved_names(const Job& job) {
  std::vector<std::string> names;
  for (const std::string& name : names_of_characters(job)) {
    const std::string file = character_file_name(job.engine, name);
    if (splits_character(job.engine) && clip_file_name(job.engine, name, file) == file) {
      names.push_back(file);
    }
  }
  return names;
}

/// The names of the listed clips' files, by source.
std::vector<std::vector<std::string>> listed_file_names(const Job& job) {
  UniqueNames unique;
  for (const std::string& name : reserved_names(job)) unique.take(name);
  std::vector<std::vector<std::string>> names(job.sources.size());
  for (const ListedClip& listed : job.listed_clips) {
    names[listed.source].push_back(
        unique.take(safe_file_name(engine_name(job.engine, listed.name))));
  }
  return names;
}

void name_for_one_file(UniqueNames& names, Source& source) {
  for (SourceClip& pick : source.picks) {
    if (pick.is_wanted) pick.name = pick.clip.name = names.take(pick.clip.name);
  }
}

/// The sources are read and their clips solved in any order, and the ledger puts the outcome in
/// the order of the job. So nothing depends on the number of threads.
class Run {
 public:
  explicit Run(const Job& job)
      : job_(job),
        to_folder_(names_folder(job.output)),
        listing_(sources_of(job)),
        inputs_(with_other_inputs(files_, job)),
        names_(files_, reserved_names(job), job.engine),
        listed_names_(listed_file_names(job)),
        contacts_(contacts_for(job)),
        ledger_(job, listing_) {
    check_records(job, inputs_);
    if (!to_folder_) inputs_.refuse(job.output);
    if (!to_folder_ && !job.execution.force) check_replaceable(job.output);
    const std::vector<std::string> names = names_of_characters(job);
    for (std::size_t index = 0; index < names.size(); ++index) {
      try {
        add_destination(job.characters[index], names[index]);
      } catch (const Error& error) {
        if (names.size() == 1 || job.together) throw;
        ledger_.fail({}, error);
      }
    }
  }

  JobReport finish() && {
    const int count = destinations_.empty() ? 0 : file_count();
    pool_.run(threads(), count, [this](int file) { open(file); });
    if (!cancelled()) {
      ledger_.check_something_done();
      to_folder_ ? write_characters() : write_one_file();
    }
    JobReport report = std::move(ledger_).report();
    report.cancelled = cancelled();
    if (!report.cancelled) write_records(job_, report);
    return report;
  }

 private:
  [[nodiscard]] int threads() const {
    const int asked = job_.execution.threads;
    return asked > 0 ? asked : static_cast<int>(std::thread::hardware_concurrency());
  }

  /// With fewer clips than threads, each clip's frames are shared out as well.
  [[nodiscard]] int threads_per_clip(const Source& source) const {
    const std::size_t clips = file_count() * source.picks.size() * destinations_.size();
    return std::max(static_cast<int>(threads() / clips), 1);
  }

  [[nodiscard]] bool cancelled() const {
    return job_.execution.is_cancelled && job_.execution.is_cancelled();
  }

  [[nodiscard]] int file_count() const { return static_cast<int>(files_.size()); }

  /// The character's file, if it is the only one and a PMX model.
  [[nodiscard]] fs::path mmd_model() const {
    const FileInfo& file = destinations_.front()->character().asset.file;
    return job_.characters.size() == 1 && file.format == Format::Pmx ? file.path : fs::path();
  }

  void add_destination(const std::string& character, const std::string& name) {
    auto destination = std::make_unique<Destination>(job_, character, name);
    const Character& rigged = destination->character();
    inputs_.add(rigged.asset);
    inputs_.refuse(to_folder_ ? destination->file_of_character() : job_.output);
    if (to_folder_) sweep_drafts(destination->folder());
    ledger_.add_character(summarise(rigged.asset, rigged.rig), rigged.notes);
    destinations_.push_back(std::move(destination));
  }

  void name_for_folder(int file, Source& source) const {
    std::vector<std::string> names(source.picks.size());
    std::ranges::transform(source.picks, names.begin(),
                           [](const SourceClip& pick) { return pick.clip.name; });
    names = job_.listed_clips.empty() ? names_.names(file, names) : listed_names_[file];
    for (std::size_t index = 0; index < names.size(); ++index)
      source.picks[index].name = names[index];
  }

  void open(int file) {
    std::shared_ptr<Source> source;
    std::exception_ptr unexpected;
    try {
      if (job_.execution.shard.reads(file, file_count()) && !cancelled()) {
        source = std::make_shared<Source>(
            job_.listed_clips.empty()
                ? read_source(job_, files_[file], names_.stem(file), mmd_model())
                : read_listed_source(job_, file, mmd_model(), *destinations_.front(), contacts_));
      }
    } catch (const Error& error) {
      ledger_.fail({file}, error);
    } catch (...) {
      unexpected = std::current_exception();  // Later files wait at the turnstile for this one.
    }
    if (to_folder_) {
      if (source) name_for_folder(file, *source);
    } else {
      turnstile_.pass(file, [&] {
        if (source) name_for_one_file(clip_names_, *source);
      });
    }
    if (unexpected) std::rethrow_exception(unexpected);

    std::vector<TaskPool::Task> tasks;
    if (source) tasks = plan(file, source);
    ledger_.expect(file, static_cast<int>(tasks.size()));
    for (TaskPool::Task& task : tasks) pool_.add(std::move(task));
  }

  std::vector<TaskPool::Task> plan(int file, const std::shared_ptr<const Source>& source) {
    std::vector<int> clips;
    int wanted = 0;
    for (int clip = 0; clip < std::ssize(source->picks); ++clip) {
      if (!source->picks[clip].is_wanted) continue;
      if (job_.execution.shard.takes(file, file_count(), wanted++)) clips.push_back(clip);
    }
    ledger_.offer(source->offered);
    if (clips.empty()) return {};
    const Performer& first = *source->picks[clips.front()].performer;
    ledger_.add_source(file, summarise(first.asset, first.rig), source->notes);

    std::vector<TaskPool::Task> tasks;
    for (int character = 0; character < std::ssize(destinations_); ++character) {
      try {
        for (const int clip : clips) {
          std::vector<CastMember> cast =
              job_.together ? cast_for(file, *source, clip) : std::vector<CastMember>();
          if (!cast.empty() && cast[character].pick != &source->picks[clip]) continue;
          tasks.push_back(task_for({file, character, clip}, source, std::move(cast)));
        }
      } catch (const Error& error) {
        ledger_.fail({file, character}, error);
        if (job_.together) return {};
      }
    }
    return tasks;
  }

  [[nodiscard]] Retargeter retargeter_for(int file, const Destination& destination,
                                          const SourceClip& pick) const {
    return naming_file(path_to_utf8(files_[file]), [&] {
      return Retargeter(pick.performer->rig, destination.character().rig,
                        destination.settings_for(pick.performer->rig, pick.settings));
    });
  }

  /// The actors of that clip's take, each with its character.
  [[nodiscard]] std::vector<CastMember> cast_for(int file, const Source& source, int clip) const {
    std::vector<const SourceClip*> picks;
    for (const SourceClip& pick : source.picks) {
      if (pick.take_index == source.picks[clip].take_index) picks.push_back(&pick);
    }
    if (picks.size() != destinations_.size()) {
      fail(ErrorKind::Usage, "{}: has {} in that take, but `together` was given {}",
           path_to_utf8(files_[file]), count_of(std::ssize(picks), "actor"),
           count_of(std::ssize(destinations_), "character"));
    }
    std::vector<CastMember> cast;
    cast.reserve(picks.size());
    for (std::size_t index = 0; index < picks.size(); ++index) {
      const Destination& destination = *destinations_[index];
      cast.push_back(
          {picks[index], &destination, retargeter_for(file, destination, *picks[index])});
    }
    return cast;
  }

  TaskPool::Task task_for(const JobIndex& place, const std::shared_ptr<const Source>& source,
                          std::vector<CastMember> cast) {
    const Destination& destination = *destinations_[place.character];
    const SourceClip& pick = source->picks[place.clip];
    const Settings settings = destination.settings_for(pick.performer->rig, pick.settings);
    const Retargeter retargeter = retargeter_for(place.file, destination, pick);
    ledger_.note(place.file, retargeter.notes());
    return [this, source, settings, retargeter, place, cast = std::move(cast)] {
      if (cancelled()) return;
      solve(place, {job_, *destinations_[place.character], *source, source->picks[place.clip],
                    settings, retargeter, contacts_, threads_per_clip(*source), cast});
    };
  }

  void solve(const JobIndex& place, const ClipWork& work) {
    try {
      ledger_.add_clip(place, to_folder_ ? work.make_file(inputs_) : work.make_clip());
    } catch (const Error& error) {
      ledger_.fail(place, error);
    }
    ledger_.advance(place.file);
  }

  void write_one_file() {
    std::vector<Clip> clips = ledger_.take_clips();
    if (clips.empty()) fail(ErrorKind::Unusable, "none of the sources has a clip to take");
    const Ingredients ingredients{.provenance = clips.front().provenance};
    ledger_.add_delivery(0, deliver_together(job_.output, destinations_.front()->character(),
                                             std::move(clips), {job_.keep_clips, job_.meshes}));
    // These formats have no place to say that the file is a result.
    if (capacity_of(extension_of(job_.output)) == Capacity::OneClip) {
      write_stamp({.output = path_to_utf8(job_.output)}, "", ingredients);
    }
  }

  void write_characters() {
    if (job_.execution.shard.number != 1) return;
    for (int character = 0; character < std::ssize(destinations_); ++character) {
      try {
        write_character_file(character);
      } catch (const Error& error) {
        ledger_.fail({.character = character}, error);
      }
    }
  }

  void write_character_file(int character) {
    const Destination& destination = *destinations_[character];
    const fs::path file = destination.file_of_character();
    if (file.empty()) return;
    const bool force = job_.execution.force;
    ClipSummary summary{.output = path_to_utf8(file)};
    const Ingredients& ingredients = destination.ingredients();
    // The project may hold the very file that the character was saved from.
    const bool is_original =
        !job_.add_root && digest_of_file(file) == ingredients.character.content;
    if (force || (!is_original && !recall_stamp(summary, destination.digest()))) {
      Delivery delivery;
      write_own_file(file, ingredients, force, [&](const fs::path& path) {
        delivery = destination.write_character_alone(path);
      });
      write_stamp(summary, delivery.faults.empty() ? destination.digest() : "", ingredients);
      ledger_.add_delivery(character, delivery);
    }
    ledger_.add_character_file(file);
  }

  const Job& job_;
  bool to_folder_;
  Listing listing_;
  const std::vector<fs::path>& files_ = listing_.files;
  InputGuard inputs_;
  BatchNames names_;
  std::vector<std::vector<std::string>> listed_names_;
  ContactSheet contacts_;
  Ledger ledger_;
  std::vector<std::unique_ptr<Destination>> destinations_;
  TaskPool pool_;
  Turnstile turnstile_;
  UniqueNames clip_names_;  ///< Of one file; behind the turnstile.
};

}  // namespace

ContactSheet contacts_of(const JobReport& report) {
  ContactSheet sheet;
  for (const ClipSummary& clip : report.clips) {
    sheet.emplace(clip.name, ClipContacts{clip.rate, clip.contacts, clip.touches, clip.floor});
  }
  return sheet;
}

void check_output(const Job& job) {
  const std::string extension = stated_extension(job.output, job.format);
  if (!extension.empty())
    naming_file(path_to_utf8(job.output), [&] { check_extension(job.engine, extension); });
  if (names_folder(job.output)) return;
  InputGuard(with_other_inputs({}, job)).refuse(job.output);
  if (!job.execution.force) check_replaceable(job.output);
}

JobReport run_job(const Job& job) {
  check_job(job);
  return Run(job).finish();
}

}  // namespace understudy
