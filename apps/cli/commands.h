// The commands, apart from the parsing of their arguments. Each returns the exit status.
#pragma once
#include <filesystem>
#include <string>

#include "studio.h"
#include "terminal.h"
#include "understudy/job.h"
#include "understudy/preview.h"
#include "understudy/reports.h"

namespace understudy::cli {

inline constexpr int kDone = 0;
inline constexpr int kSomeFailed = 1;
inline constexpr int kUnusable = 2;

struct RetargetCommand {
  Job job;
  bool json = false;
};
int run(const RetargetCommand& command);

struct ConvertCommand {
  Conversion conversion;
};
int run(const ConvertCommand& command);

struct InspectCommand {
  std::string file;
  RigChoice rig;
  bool json = false;
};
int run(const InspectCommand& command);

struct MapCommand {
  std::string file;
  RigChoice rig;
  std::filesystem::path output;
  bool force = false;
  bool json = false;
};
int run(const MapCommand& command);
void print_mapping(const Rig& rig);

struct AddCharacterCommand {
  std::string name;
  std::filesystem::path file;
  RigChoice rig;
  bool replace = false;
};
int run(const AddCharacterCommand& command);

struct ListCharactersCommand {
  bool json = false;
};
int run(const ListCharactersCommand& command);

struct ShowCharacterCommand {
  std::string name;
  bool json = false;
};
int run(const ShowCharacterCommand& command);

struct RemoveCharacterCommand {
  std::string name;
};
int run(const RemoveCharacterCommand& command);

struct RestoreCharacterCommand {
  std::string name;
};
int run(const RestoreCharacterCommand& command);

struct CheckCommand {
  Review review;
  std::vector<std::string> limits;  ///< Such as "slide=2".
  bool json = false;
};
int run(const CheckCommand& command);

struct PreviewCommand {
  Review review;
  PreviewOptions sheet;
  std::string focus;
  std::filesystem::path output;
  bool force = false;
};
int run(const PreviewCommand& command);

struct BuildCommand {
  std::filesystem::path project;
  std::filesystem::path output;
  Execution execution;
};
int run(const BuildCommand& command);

struct StreamCommand {
  Job job;  ///< With an output, it cleans the recording at the end.
  std::string listen = std::to_string(kVmcPort);
  std::string send;
  std::filesystem::path recording;
  double seconds = 0.0;
  bool shows = true;
  studio::Options studio;
};
int run(const StreamCommand& command);

struct StudioCommand {
  studio::Options options;
};
int run(const StudioCommand& command);

}  // namespace understudy::cli
