#pragma once
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>

namespace understudy {

/// Runs numbered tasks and the follow-ups that they add. Follow-ups go first, so that no more of
/// the numbered tasks are under way, and hold memory, than there are threads.
class TaskPool {
 public:
  using Task = std::function<void()>;

  /// Starts `task(0)` to `task(count - 1)` in that order, and returns when all is done. After an
  /// exception nothing more is started, and the first one is thrown from here.
  void run(int threads, int count, const std::function<void(int)>& task);

  /// For a running task to call.
  void add(Task follow_up);

 private:
  void work(int count, const std::function<void(int)>& task);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Task> follow_ups_;
  int next_ = 0;
  int running_ = 0;
  std::exception_ptr failure_;
};

/// Lets numbered tasks through one step in their order. Every number must pass once.
class Turnstile {
 public:
  void pass(int number, const std::function<void()>& step);

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  int turn_ = 0;
};

}  // namespace understudy
