#include "workflow/batch/source.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "edit/clip_edits.h"
#include "understudy/settings.h"
#include "workflow/digest.h"
#include "workflow/engines/engines.h"
#include "workflow/loading.h"
#include "workflow/outputs.h"

namespace understudy {
namespace fs = std::filesystem;

Asset read_motion(const Job& job, const fs::path& file, const fs::path& model) {
  RigChoice choice = job.source_rig;
  if (skeleton_for(file, choice.skeleton_file).empty() && has_extension(file, ".vmd")) {
    choice.skeleton_file = model;
  }
  Asset asset = read_performance(file, choice);
  if (asset.clips.empty() && !asset.skeleton.nodes.empty()) {
    fail(ErrorKind::Unusable,
         "{}: has no animation keys; export it with its animation baked, or, if it is the "
         "character, name it with `characters`",
         path_to_utf8(file));
  }
  asset.document.reset();
  return asset;
}

std::shared_ptr<const Performer> describe_performer(Asset& asset, RigChoice choice,
                                                    const Settings& settings, Source& source) {
  choice.pose = settings.source_pose;
  const Rig rig = describe_rig(asset, choice);
  std::ranges::copy(asset.warnings, std::back_inserter(source.notes));
  std::ranges::copy(rig.notes(), std::back_inserter(source.notes));
  std::string digest = digest_of_rig(asset, rig);
  Asset clips_alone{.clips = std::move(asset.clips)};
  return std::make_shared<const Performer>(
      Performer{std::exchange(asset, std::move(clips_alone)), rig, std::move(digest)});
}

void join_face(const FaceChoice& face, SourceClip& pick, Source& source) {
  if (face.file.empty() || !pick.is_wanted) return;
  std::vector<std::string> notes;
  const FaceTake take = read_face_take(face.file, &notes);
  const std::string name = path_to_utf8(face.file.filename());
  pick.clip = naming_file(path_to_utf8(face.file), [&] {
    return with_face(pick.performer->rig, std::move(pick.clip), take, face.offset,
                     &notes.emplace_back());
  });
  for (const std::string& note : notes) {
    if (!note.empty()) source.notes.push_back(fmt::format("{}: {}", name, note));
  }
}

namespace {

class Picker {
 public:
  Picker(const Job& job, const Asset& file, const std::string& stem)
      : job_(job), stem_(stem), path_(file.file.path), takes_(file.takes) {
    for (const Clip& clip : file.clips) own_names_.push_back(clip.name);
  }

  void add(Actor& actor, bool is_wanted) {
    if (actor.asset.clips.empty() && !actor.name.empty()) return;
    const auto performer = describe_performer(actor.asset, job_.source_rig, job_.settings, source_);
    for (std::size_t index = 0; index < actor.takes.size(); ++index) {
      Clip& clip = actor.asset.clips[index];
      const bool is_alone = own_names_.size() == 1;
      const std::string name = says_nothing(clip.name, is_alone) ? stem_ : clip.name;
      const std::string& own = own_names_[actor.takes[index]];
      const std::vector<std::string> aliases{name, own, telling_name(own, path_, is_alone)};
      source_.offered.insert(source_.offered.end(), aliases.begin(), aliases.end());
      const bool is_named = is_asked_for(aliases);
      if (!is_named && performer->rig.is_rest_pose(clip)) {
        note_skipped(clip.name, "is only the rest pose");
        continue;
      }
      std::string take = std::exchange(
          clip.name, engine_name(job_.engine, renamed(name, job_.settings, own_names_)));
      source_.picks.push_back({.clip = std::move(clip),
                               .take = std::move(take),
                               .take_index = static_cast<int>(actor.takes[index]),
                               .performer = performer,
                               .settings = job_.settings,
                               .is_wanted = is_wanted && (is_named || job_.clip_names.empty())});
    }
  }

  Source finish() && {
    for (const Take& take : takes_) {
      if (!take.has_keys) note_skipped(take.name, "is empty");
    }
    if (job_.clip_names.empty() && source_.picks.empty()) {
      fail(ErrorKind::Unusable, "{}: holds only its rest pose{}", path_to_utf8(path_),
           source_.offered.empty()
               ? ""
               : fmt::format("; use `clip` '{}' to take that anyway", source_.offered.back()));
    }
    for (SourceClip& pick : source_.picks) join_face(job_.face, pick, source_);
    return std::move(source_);
  }

 private:
  /// Letter case counts only where the file has a clip of the very name.
  [[nodiscard]] bool is_asked_for(const std::vector<std::string>& aliases) const {
    return std::ranges::any_of(job_.clip_names, [&](const std::string& wanted) {
      const auto found = find_named(aliases, wanted);
      return found != aliases.end() &&
             (*found == wanted || std::ranges::count(own_names_, wanted) == 0);
    });
  }

  void note_skipped(const std::string& take, std::string_view why) {
    if (!job_.clip_names.empty()) return;
    source_.notes.push_back(fmt::format("take '{}' {}, and was skipped", take, why));
  }

  const Job& job_;
  const std::string& stem_;
  fs::path path_;
  std::vector<Take> takes_;
  std::vector<std::string> own_names_;
  Source source_;
};

}  // namespace

Source read_source(const Job& job, const fs::path& file, const std::string& stem,
                   const fs::path& model) {
  Asset asset = read_motion(job, file, model);
  Picker picker(job, asset, stem);
  std::vector<Actor> cast = cast_of(std::move(asset), stem);
  const std::string& wanted = job.source_rig.actor;
  std::optional<std::size_t> chosen;
  if (!wanted.empty() && !cast.front().name.empty()) {
    chosen = naming_file(path_to_utf8(file), [&] { return find_actor(cast, wanted); });
  }
  for (std::size_t actor = 0; actor < cast.size(); ++actor) {
    picker.add(cast[actor], chosen.value_or(actor) == actor);
  }
  return std::move(picker).finish();
}

}  // namespace understudy
