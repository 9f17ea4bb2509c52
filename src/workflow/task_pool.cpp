#include "workflow/task_pool.h"

#include <future>
#include <vector>

#include "understudy/retargeter.h"

namespace understudy {

namespace {

Scheduler on_threads(int threads) {
  if (threads < 2) return {};
  return [threads](int count, const std::function<void(int)>& task) {
    TaskPool().run(std::min(threads, count), count, task);
  };
}

}  // namespace

Retargeted Retargeter::retarget(const Clip& clip, int threads) const {
  return retarget(clip, on_threads(threads));
}

Retargeted Retargeter::retarget(const Clip& clip, const ClipContacts& contacts, int threads) const {
  return retarget(clip, contacts, on_threads(threads));
}

void TaskPool::run(int threads, int count, const std::function<void(int)>& task) {
  {
    std::vector<std::future<void>> helpers;  // Each waits for its thread as it goes.
    for (int index = 1; index < threads; ++index)
      helpers.push_back(std::async(std::launch::async, [&] { work(count, task); }));
    work(count, task);
  }
  if (failure_) std::rethrow_exception(failure_);
}

void TaskPool::add(Task follow_up) {
  const std::scoped_lock lock(mutex_);
  follow_ups_.push_back(std::move(follow_up));
  changed_.notify_one();
}

void TaskPool::work(int count, const std::function<void(int)>& task) {
  const auto has_work = [&] { return !failure_ && (!follow_ups_.empty() || next_ < count); };
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return has_work() || running_ == 0; });
    if (!has_work()) return;
    Task mine;
    if (follow_ups_.empty()) {
      mine = [&task, number = next_++] { task(number); };
    } else {
      mine = std::move(follow_ups_.front());
      follow_ups_.pop_front();
    }
    ++running_;
    lock.unlock();
    std::exception_ptr failure;
    try {
      mine();
    } catch (...) {
      failure = std::current_exception();
    }
    mine = nullptr;  // What it holds is freed outside the lock.
    lock.lock();
    if (!failure_) failure_ = failure;
    if (--running_ == 0) changed_.notify_all();
  }
}

void Turnstile::pass(int number, const std::function<void()>& step) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return turn_ == number; });
  // The next one needs the lock, so it still comes after the step, even one that throws.
  ++turn_;
  changed_.notify_all();
  step();
}

}  // namespace understudy
