#pragma once
#include <algorithm>
#include <future>
#include <list>
#include <memory>
#include <mutex>
#include <string>

namespace understudy::studio {

/// Keeps the values that were used last. Threads may share it: those that want the same value wait
/// for the one that makes it, and the others go on.
template <typename Value>
class Recent {
 public:
  using Shared = std::shared_ptr<const Value>;

  explicit Recent(std::size_t most) : most_(most) {}

  /// What `make` throws goes to all who wait, and is not kept.
  template <typename Make>
  Shared get(const std::string& key, const Make& make) {
    std::unique_lock lock(mutex_);
    const auto known = std::ranges::find(entries_, key, &Entry::key);
    if (known != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, known);
      const std::shared_future<Shared> value = known->value;
      lock.unlock();
      return value.get();
    }
    std::promise<Shared> promise;
    entries_.push_front({key, promise.get_future()});
    if (entries_.size() > most_) entries_.pop_back();
    lock.unlock();
    try {
      Shared value = std::make_shared<const Value>(make());
      promise.set_value(value);
      return value;
    } catch (...) {
      promise.set_exception(std::current_exception());
      lock.lock();
      entries_.remove_if([&](const Entry& entry) { return entry.key == key; });
      throw;
    }
  }

 private:
  struct Entry {
    std::string key;
    std::shared_future<Shared> value;
  };

  std::size_t most_;
  std::mutex mutex_;
  std::list<Entry> entries_;
};

}  // namespace understudy::studio
