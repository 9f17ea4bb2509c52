#pragma once
#include <list>
#include <memory>
#include <mutex>
#include <string>

#include "understudy/retargeter.h"

namespace understudy {

/// The Retargeters onto one character, shared among files whose rigs are alike. It keeps only the
/// last few that were used. Threads may share it.
class RetargeterCache {
 public:
  RetargeterCache(Rig target, Settings settings)
      : target_(std::move(target)), settings_(std::move(settings)) {}

  /// `digest` is that of `source`. Throws Error as Retargeter's constructor does.
  std::shared_ptr<const Retargeter> get(const Rig& source, const std::string& digest) {
    constexpr std::size_t kMostKept = 8;
    const std::scoped_lock lock(mutex_);
    auto entry = entries_.begin();
    while (entry != entries_.end() && entry->first != digest) ++entry;
    if (entry == entries_.end()) {
      entries_.emplace_front(digest, std::make_shared<Retargeter>(source, target_, settings_));
      if (entries_.size() > kMostKept) entries_.pop_back();
    } else {
      entries_.splice(entries_.begin(), entries_, entry);
    }
    return entries_.front().second;
  }

 private:
  Rig target_;
  Settings settings_;
  std::mutex mutex_;
  std::list<std::pair<std::string, std::shared_ptr<const Retargeter>>> entries_;
};

}  // namespace understudy
