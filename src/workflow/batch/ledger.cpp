#include "workflow/batch/ledger.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"

namespace understudy {

Ledger::Ledger(const Job& job, const Listing& listing)
    : job_(job), files_(listing.files), report_{.notes = listing.notes}, expected_(files_.size()) {
  for (const Error& error : listing.failures) failures_.emplace(JobIndex(), error);
  const Shard& shard = job.execution.shard;
  for (int file = 0; file < std::ssize(files_); ++file) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(files_[file], error);
    const double weight = 1.0 + (error ? 0.0 : static_cast<double>(size));
    weights_.push_back(shard.reads(file, static_cast<int>(files_.size())) ? weight : 0.0);
    total_weight_ += weights_.back();
  }
}

void Ledger::add_source(int file, RigSummary rig, const std::vector<std::string>& notes) {
  note(file, notes);
  const std::scoped_lock lock(mutex_);
  sources_.emplace(file, std::move(rig));
}

void Ledger::note(int file, const std::vector<std::string>& notes) {
  const std::scoped_lock lock(mutex_);
  for (const std::string& text : notes) notes_[text].insert({file});
}

void Ledger::offer(const std::vector<std::string>& names) {
  const std::scoped_lock lock(mutex_);
  if (!job_.clip_names.empty()) offered_.insert(names.begin(), names.end());
}

void Ledger::add_clip(const JobIndex& place, ClipOutcome outcome) {
  const std::scoped_lock lock(mutex_);
  for (const std::string& text : outcome.summary.notes) notes_[text].insert(place);
  outcome.summary.assessment.measurements.shrink_to_fit();
  summaries_.emplace(place, std::move(outcome.summary));
  if (outcome.clip) clips_.emplace(place, std::move(*outcome.clip));
  if (outcome.delivery) record_delivery(place, *outcome.delivery);
}

void Ledger::fail(const JobIndex& place, const Error& error) {
  const std::scoped_lock lock(mutex_);
  failures_.emplace(place, error);
}

void Ledger::expect(int file, int clips) {
  const std::scoped_lock lock(mutex_);
  expected_[file] = clips;
  if (clips == 0) tell_progress(file, 1.0);
}

void Ledger::advance(int file) {
  const std::scoped_lock lock(mutex_);
  ++clips_done_;
  tell_progress(file, 1.0 / expected_[file]);
}

void Ledger::tell_progress(int file, double share) {
  weight_done_ += share * weights_[file];
  if (!job_.execution.on_progress) return;
  job_.execution.on_progress({std::min(1.0, weight_done_ / total_weight_), clips_done_});
}

void Ledger::add_character(RigSummary rig, const std::vector<std::string>& notes) {
  const JobIndex place{.character = static_cast<int>(report_.characters.size())};
  report_.characters.push_back(std::move(rig));
  for (const std::string& text : notes) notes_[text].insert(place);
}

void Ledger::add_character_file(const std::filesystem::path& file) {
  report_.character_files.push_back(file);
}

void Ledger::add_delivery(int character, const Delivery& delivery) {
  record_delivery({.character = character}, delivery);
}

void Ledger::record_delivery(const JobIndex& place, const Delivery& delivery) {
  int& left_out = left_out_[place.character];
  left_out = std::max(left_out, delivery.report.clips_left_out);
  for (const std::string& text : delivery.report.warnings) {
    notes_[text].insert({.character = place.character});
  }
  for (const std::string& fault : delivery.faults) {
    failures_.emplace(place, Error(ErrorKind::Malformed, fault));
  }
}

void Ledger::check_clip_names() const {
  const Shard& shard = job_.execution.shard;
  // A clip may be in a file that could not be read, or in another shard's.
  if (!failures_.empty() || (shard.count > 1 && std::ssize(files_) >= shard.count)) return;
  for (const std::string& wanted : job_.clip_names) {
    if (find_named(offered_, wanted) != offered_.end()) continue;
    understudy::fail(ErrorKind::Usage, "there is no clip '{}'; {}", wanted,
                     suggest(wanted, {offered_.begin(), offered_.end()}));
  }
}

void Ledger::check_something_done() const {
  check_clip_names();
  // To a shard, bad files are a part of the batch, even if they are all that it got.
  const bool is_shard =
      job_.execution.shard.count > 1 && !report_.characters.empty() && !files_.empty();
  if (!summaries_.empty() || failures_.empty() || is_shard) return;
  const Error& first = failures_.begin()->second;
  if (failures_.size() == 1) throw Error(first);
  understudy::fail(first.kind(), "nothing could be made. The first of {}: {}",
                   count_of(std::ssize(failures_), "failure"), first.what());
}

std::vector<Clip> Ledger::take_clips() {
  std::vector<Clip> clips;
  clips.reserve(clips_.size());
  for (auto& [place, clip] : clips_) clips.push_back(std::move(clip));
  clips_.clear();
  return clips;
}

/// A note that holds for many files or clips is given once.
std::vector<std::string> Ledger::gathered_notes() const {
  constexpr std::size_t kMostNamed = 3;
  std::multimap<JobIndex, std::string> lines;
  for (const auto& [text, places] : notes_) {
    std::vector<std::string> names;
    std::set<std::string> seen;
    for (const JobIndex& place : places) {
      const std::filesystem::path& file =
          place.file < 0 ? report_.characters[place.character].file : files_[place.file];
      std::string name = place.clip < 0 ? path_to_utf8(file.filename()) : summaries_.at(place).name;
      if (seen.insert(name).second) names.push_back(std::move(name));
    }
    lines.emplace(*places.begin(), fmt::format("{}: {}", list_some(names, kMostNamed), text));
  }
  std::vector<std::string> notes;
  notes.reserve(lines.size());
  for (auto& [place, line] : lines) notes.push_back(std::move(line));
  return notes;
}

JobReport Ledger::report() && {
  std::ranges::move(gathered_notes(), std::back_inserter(report_.notes));
  std::map<int, int> source_of_file;
  for (auto& [file, rig] : sources_) {
    source_of_file[file] = static_cast<int>(report_.sources.size());
    report_.sources.push_back(std::move(rig));
  }
  report_.clips.reserve(summaries_.size());
  for (auto& [place, summary] : summaries_) {
    summary.source = source_of_file.at(place.file);
    summary.character = place.character;
    report_.clips.push_back(std::move(summary));
  }
  for (const auto& [place, error] : failures_) report_.failures.emplace_back(error.what());
  for (const auto& [character, count] : left_out_) report_.clips_left_out += count;
  return std::move(report_);
}

}  // namespace understudy
