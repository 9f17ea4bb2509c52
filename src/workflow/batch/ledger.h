#pragma once
#include <compare>
#include <map>
#include <mutex>
#include <set>
#include <span>

#include "understudy/job.h"
#include "workflow/batch/clip_work.h"

namespace understudy {

/// Where in a job something happened, as indices; -1 stands for the whole.
struct JobIndex {
  int file = -1;
  int character = -1;
  int clip = -1;

  friend auto operator<=>(const JobIndex&, const JobIndex&) = default;
};

/// Gathers what a job's threads have done, in any order, and reports it in the order of the job.
class Ledger {
 public:
  /// Both must outlive it.
  Ledger(const Job& job, const Listing& listing);

  // Any thread may call these.
  void add_source(int file, RigSummary rig, const std::vector<std::string>& notes);
  void note(int file, const std::vector<std::string>& notes);
  /// The names that `clip` may ask for.
  void offer(const std::vector<std::string>& names);
  void add_clip(const JobIndex& place, ClipOutcome outcome);
  void fail(const JobIndex& place, const Error& error);
  /// For the progress: a file has that many clips to do, and one of them is over.
  void expect(int file, int clips);
  void advance(int file);

  // These are for before and after the threads.
  void add_character(RigSummary rig, const std::vector<std::string>& notes);
  void add_character_file(const std::filesystem::path& file);
  void add_delivery(int character, const Delivery& delivery);
  /// Throws Error if no clip was made where one should have been, or if `clip` names none.
  void check_something_done() const;
  /// The clips that are yet to be written.
  std::vector<Clip> take_clips();
  JobReport report() &&;

 private:
  void check_clip_names() const;
  void record_delivery(const JobIndex& place, const Delivery& delivery);
  void tell_progress(int file, double share);
  [[nodiscard]] std::vector<std::string> gathered_notes() const;

  const Job& job_;
  std::span<const std::filesystem::path> files_;
  std::mutex mutex_;
  JobReport report_;
  std::map<int, RigSummary> sources_;
  std::map<JobIndex, ClipSummary> summaries_;
  std::map<JobIndex, Clip> clips_;
  std::multimap<JobIndex, Error> failures_;
  std::map<std::string, std::set<JobIndex>> notes_;  ///< Each text, and what it is about.
  std::map<int, int> left_out_;                      ///< By character.
  std::set<std::string> offered_;

  std::vector<double> weights_;  ///< Per file, its size, which stands for its work.
  std::vector<int> expected_;
  double total_weight_ = 0.0;
  double weight_done_ = 0.0;
  int clips_done_ = 0;
};

}  // namespace understudy
