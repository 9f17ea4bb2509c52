#include "workflow/batch/batch_names.h"

#include <fmt/format.h>

#include <map>

#include "base/text.h"
#include "workflow/outputs.h"

namespace understudy {
namespace fs = std::filesystem;
namespace {

std::string name_for_file(const std::string& text, Engine engine) {
  return safe_file_name(engine_name(engine, to_utf8(text)));
}

/// Namesakes are told apart by their folders, or in one folder by their extensions.
std::vector<std::string> telling_stems(std::span<const fs::path> sources) {
  std::map<std::string, std::vector<std::size_t>> namesakes;
  std::vector<std::string> stems;
  std::vector<fs::path> folders;
  for (const fs::path& source : sources) {
    std::error_code ignored;
    folders.push_back(fs::absolute(source, ignored).lexically_normal().parent_path().filename());
    stems.push_back(path_to_utf8(source.stem()));
    namesakes[lower_case(stems.back())].push_back(stems.size() - 1);
  }
  for (const auto& [stem, group] : namesakes) {
    std::map<fs::path, int> in_folder;
    for (const std::size_t index : group) ++in_folder[folders[index]];
    for (const std::size_t index : group) {
      const std::string extension = path_to_utf8(sources[index].extension());
      if (in_folder.size() > 1) stems[index].insert(0, path_to_utf8(folders[index]) + "_");
      if (in_folder[folders[index]] > 1 && !extension.empty()) {
        stems[index] += "_" + extension.substr(1);
      }
    }
  }
  return stems;
}

}  // namespace

BatchNames::BatchNames(std::span<const fs::path> sources, std::vector<std::string> reserved,
                       Engine engine)
    : engine_(engine), reserved_(std::move(reserved)), stems_(telling_stems(sources)) {
  UniqueNames unique;
  for (const std::string& name : reserved_) taken_.insert(lower_case(unique.take(name)));
  for (std::string& stem : stems_) {
    stem = unique.take(name_for_file(stem, engine));
    taken_.insert(lower_case(stem));
  }
}

/// A name belongs to the longest stem that it starts with, so no two sources can claim it.
bool BatchNames::belongs_to_another(const std::string& name, std::size_t own_length) const {
  const std::string lower = lower_case(name);
  for (std::size_t end = own_length + 1; end <= lower.size(); ++end) {
    if ((end == lower.size() || lower[end] == '_') && taken_.contains(lower.substr(0, end))) {
      return true;
    }
  }
  return false;
}

std::vector<std::string> BatchNames::names(int source, std::span<const std::string> clips) const {
  const bool is_alone = stems_.size() == 1;
  const std::string& own = stems_[source];
  if (!is_alone && clips.size() == 1) return {own};
  UniqueNames unique;
  for (const std::string& name : reserved_) unique.take(name);
  std::vector<std::string> names;
  for (const std::string& clip : clips) {
    const std::string safe = name_for_file(clip, engine_);
    std::string name = unique.take(is_alone ? safe : fmt::format("{}_{}", own, safe));
    for (int count = 2; !is_alone && belongs_to_another(name, own.size()); ++count) {
      name = unique.take(fmt::format("{}_{}_{}", own, count, safe));
    }
    names.push_back(std::move(name));
  }
  return names;
}

}  // namespace understudy
