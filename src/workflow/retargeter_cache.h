#pragma once
#include <list>
#include <memory>
#include <mutex>
#include <string>

#include "formats/json/settings_file.h"
#include "understudy/retargeter.h"

namespace understudy {

/// The Retargeters onto one character, shared among clips whose rigs and settings are alike. It
/// keeps only the last few that were used. Threads may share it.
class RetargeterCache {
 public:
  explicit RetargeterCache(Rig target) : target_(std::move(target)) {}

  /// `digest` is that of `source`. Throws Error as Retargeter's constructor does.
  std::shared_ptr<const Retargeter> get(const Rig& source, const std::string& digest,
                                        const Settings& settings) {
    constexpr std::size_t kMostKept = 8;
    const std::string key = digest + settings_text(settings);
    const std::scoped_lock lock(mutex_);
    auto entry = entries_.begin();
    while (entry != entries_.end() && entry->first != key) ++entry;
    if (entry == entries_.end()) {
      entries_.emplace_front(key, std::make_shared<Retargeter>(source, target_, settings));
      if (entries_.size() > kMostKept) entries_.pop_back();
    } else {
      entries_.splice(entries_.begin(), entries_, entry);
    }
    return entries_.front().second;
  }

 private:
  Rig target_;
  std::mutex mutex_;
  std::list<std::pair<std::string, std::shared_ptr<const Retargeter>>> entries_;
};

}  // namespace understudy
