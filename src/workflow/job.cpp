#include "workflow/job.h"

#include <algorithm>

#include "core/fail.h"
#include "core/files.h"
#include "core/slots.h"
#include "core/suggest.h"
#include "core/text.h"
#include "retarget/clip_edits.h"
#include "retarget/root_motion.h"
#include "retarget/settings_json.h"
#include "retarget/source_survey.h"
#include "rig/joint_names.h"
#include "workflow/outputs.h"
#include "workflow/writing.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

RigChoice with_pose(RigChoice choice, const std::string& pose) {
  choice.pose = pose;
  return choice;
}

std::string extension_of(const Job& job, Format character) {
  const std::string stated =
      lower_case(job.format.empty() || job.format.starts_with('.') ? job.format : "." + job.format);
  if (names_folder(job.output)) return stated.empty() ? own_extension(character) : stated;
  std::string own = lower_case(path_to_utf8(job.output.extension()));
  if (!stated.empty() && stated != own) {
    fail(ErrorKind::Usage, "{}: its extension contradicts the format '{}'; give one of the two",
         path_to_utf8(job.output), job.format);
  }
  return own;
}

class Run {
 public:
  explicit Run(const Job& job)
      : job_(job),
        sources_(list_inputs(job.sources, job.output)),
        character_(
            load_character(job.character, with_pose(job.target_rig, job.settings.target_pose))),
        extension_(extension_of(job, character_.asset.file.format)),
        inputs_(sources_) {
    inputs_.insert(inputs_.end(), {character_.asset.file.path, job.source_rig.pose_file,
                                   job.target_rig.pose_file});
    if (!names_folder(job.output)) refuse_overwriting(job.output, inputs_);
    report_.character = summarise(character_.asset, character_.rig);
    note_all(character_.asset.file.path, character_.asset.warnings);
    note_all(character_.asset.file.path, character_.rig.notes());
  }

  JobReport finish() && {
    for (const fs::path& file : sources_) {
      try {
        retarget_file(file);
      } catch (const Error& error) {
        if (sources_.size() == 1) throw;
        report_.failures.emplace_back(error.what());
      }
      if (names_folder(job_.output)) write_each();
    }
    check_all_found();
    if (!waiting_.empty()) {
      key_alike(waiting_, character_.asset.skeleton);
      write(job_.output, waiting_);
    }
    return std::move(report_);
  }

 private:
  void note(const fs::path& file, const std::string& text) {
    std::string line = fmt::format("{}: {}", path_to_utf8(file.filename()), text);
    if (noted_.insert(line).second) report_.notes.push_back(std::move(line));
  }

  void note_all(const fs::path& file, const std::vector<std::string>& texts) {
    for (const std::string& text : texts) note(file, text);
  }

  /// The clips of a source that the job asks for, under their output names.
  std::vector<Clip> choose_clips(Asset& source, const Rig& rig) {
    const fs::path& file = source.file.path;
    std::vector<Clip> chosen;
    for (Clip& clip : source.clips) {
      const std::string name = telling_name(clip.name, file, source.clips.size() == 1);
      offered_.push_back(name);
      const auto asked = [&](const std::string& wanted) {
        return (wanted == name || wanted == clip.name) && (found_.insert(wanted), true);
      };
      if (!job_.clip_names.empty()) {
        if (std::ranges::count_if(job_.clip_names, asked) == 0) continue;
      } else if (is_rest_pose(rig.data(), clip)) {
        note(file, fmt::format("take '{}' is only the rest pose, and was skipped", clip.name));
        continue;
      }
      clip.name = name;
      chosen.push_back(std::move(clip));
    }
    if (!job_.clip_names.empty()) return chosen;
    for (const Take& take : source.takes) {
      if (!take.has_keys) note(file, fmt::format("take '{}' is empty, and was skipped", take.name));
    }
    if (chosen.empty()) {
      fail(ErrorKind::Unusable, "{}: holds only its rest pose; use --clip '{}' to take that anyway",
           path_to_utf8(file), offered_.back());
    }
    return chosen;
  }

  void retarget_file(const fs::path& file) {
    Asset source = read_asset(file);
    if (source.clips.empty() && !source.skeleton.nodes.empty()) {
      fail(ErrorKind::Unusable,
           "{}: has no animation keys; export it with its animation baked, or, if it is the "
           "character, name it after --to",
           path_to_utf8(file));
    }
    const Rig rig = describe_rig(source, with_pose(job_.source_rig, job_.settings.source_pose));
    const std::vector<Clip> clips = choose_clips(source, rig);
    if (clips.empty()) return;
    const Retargeter retargeter(rig, character_.rig, job_.settings);
    note_all(file, source.warnings);
    note_all(file, rig.notes());
    note_all(file, retargeter.notes());

    report_.sources.push_back(summarise(source, rig));
    for (const Clip& clip : clips) {
      const std::string name = clip_names_.take(renamed(clip.name, job_.settings));
      const auto given = job_.contacts.find(name);
      if (given == job_.contacts.end() && !job_.contacts.empty()) {
        note(file, fmt::format("the contacts file has no clip '{}', so they were detected", name));
      }
      Retargeted result = naming_file(path_to_utf8(file), [&] {
        return given == job_.contacts.end() ? retargeter.retarget(clip)
                                            : retargeter.retarget(clip, given->second);
      });
      result.clip.name = name;
      for (const std::string& text : result.notes) {
        note(file, clips.size() > 1 ? fmt::format("in '{}', {}", clip.name, text) : text);
      }
      ClipSummary summary{.name = result.clip.name,
                          .source = static_cast<int>(report_.sources.size()) - 1,
                          .output = job_.output,
                          .frames = result.clip.frame_count,
                          .rate = result.clip.rate,
                          .scale = result.scale,
                          .contacts = result.contacts};
      for (const int node : result.unused_joints) {
        summary.unused_joints.push_back(joint_label(source.skeleton, node));
      }
      const Clip travelling = with_travel(character_.asset.skeleton, result);
      const Clip& edited = result.edited_source ? *result.edited_source : clip;
      summary.assessment = assess(measure::line_up({character_.asset, character_.rig, travelling},
                                                   measure::Performance(source, rig, edited)),
                                  measure::Depth::Joints);
      report_.clips.push_back(std::move(summary));
      waiting_.push_back(std::move(result.clip));
    }
  }

  void check_all_found() const {
    for (const std::string& wanted : job_.clip_names) {
      if (found_.contains(wanted) || !report_.failures.empty()) continue;
      fail(ErrorKind::Usage, "there is no clip '{}'; {}", wanted, suggest(wanted, offered_));
    }
    if (report_.clips.empty()) {
      fail(ErrorKind::Unusable, "none of the {} could be used. The first: {}",
           count_of(std::ssize(sources_), "source"),
           report_.failures.empty() ? "it has no clips" : report_.failures.front());
    }
  }

  void write_each() {
    const std::span<ClipSummary> summaries = std::span(report_.clips).last(waiting_.size());
    for (std::size_t i = 0; i < waiting_.size(); ++i) {
      const std::string name = file_names_.take(safe_file_name(waiting_[i].name));
      summaries[i].output = job_.output / path_from_utf8(name + extension_);
      refuse_overwriting(summaries[i].output, inputs_);
      write(summaries[i].output, std::span(waiting_).subspan(i, 1));
    }
    waiting_.clear();
  }

  void write(const fs::path& path, std::span<const Clip> clips) {
    const WriteReport written = write_character(path, character_, clips, job_.write);
    report_.clips_left_out = written.clips_left_out;
    note_all(character_.asset.file.path, written.warnings);
  }

  const Job& job_;
  std::vector<fs::path> sources_;
  RiggedAsset character_;
  std::string extension_;
  std::vector<fs::path> inputs_;
  JobReport report_;
  std::vector<Clip> waiting_;  ///< Solved, and not yet written.
  UniqueNames clip_names_;
  UniqueNames file_names_;
  std::set<std::string> noted_;
  std::set<std::string> found_;       ///< Those of the job's clip names that some source has.
  std::vector<std::string> offered_;  ///< The names of all the sources' clips.
};

}  // namespace

RigSummary summarise(const Asset& asset, const Rig& rig) {
  RigSummary summary{
      .file = asset.file.path,
      .plan = rig.mapping().plan,
      .joints = static_cast<int>(std::ranges::count(asset.skeleton.nodes, true, &Node::is_joint)),
      .pose = rig.pose_origin()};
  for (int index = 0; index < kSlotCount; ++index) {
    if (rig.mapping().node(slot_at(index)) == kNoNode) continue;
    ++(is_finger(slot_at(index)) ? summary.finger_slots : summary.body_slots);
  }
  return summary;
}

JobReport run_job(const Job& job) {
  check_settings(job.settings);
  return Run(job).finish();
}

}  // namespace understudy
