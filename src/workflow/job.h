// The main job, from files to files.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "measure/assessment.h"
#include "understudy/error.h"
#include "understudy/retargeter.h"
#include "workflow/loading.h"

namespace understudy {

struct Job {
  std::vector<std::filesystem::path> sources;  ///< Files or folders.
  std::vector<std::string> clip_names;         ///< None takes every clip that has motion or a pose.
  std::string character;
  std::filesystem::path output;  ///< A file for all the clips, or a folder for a file each.
  std::string format;            ///< A folder's file extension; empty for the character's own.
  RigChoice source_rig;
  RigChoice target_rig;
  Settings settings;
  ContactSheet contacts;  ///< For the clips that it names, in place of the detected ones.
  WriteOptions write;
};

struct RigSummary {
  std::filesystem::path file;
  BodyPlan plan = BodyPlan::Biped;
  int joints = 0;
  int body_slots = 0;
  int finger_slots = 0;
  PoseOrigin pose = PoseOrigin::Node;
};

struct ClipSummary {
  std::string name;
  int source = 0;  ///< Index into the report's sources.
  std::filesystem::path output;
  int frames = 0;
  FrameRate rate;
  float scale = 1.0F;
  std::vector<std::string> unused_joints;
  std::vector<Contact> contacts;
  measure::Assessment assessment;  ///< Of the joints only.
};

struct JobReport {
  RigSummary character;
  std::vector<RigSummary> sources;
  std::vector<ClipSummary> clips;
  int clips_left_out = 0;  ///< Of the character's own.
  std::vector<std::string> notes;
  std::vector<std::string> failures;  ///< Source files that were passed over, and why.
};

RigSummary summarise(const Asset& asset, const Rig& rig);

/// One bad source among several is listed in the report, and the rest go on. Throws Error when
/// nothing can be done.
JobReport run_job(const Job& job);

}  // namespace understudy
