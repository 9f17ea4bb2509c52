#include "retarget/stretches.h"

#include <atomic>
#include <future>

namespace understudy {

void each_stretch(int frame_count, int threads, const std::function<void(Span)>& work) {
  each_task((frame_count + kStretchFrames - 1) / kStretchFrames, threads, [&](int stretch) {
    const int first = stretch * kStretchFrames;
    work({first, std::min(first + kStretchFrames, frame_count) - 1});
  });
}

void each_task(int count, int threads, const std::function<void(int)>& work) {
  std::atomic<int> next = 0;
  const auto take_tasks = [&] {
    for (int task = next++; task < count; task = next++) work(task);
  };
  std::vector<std::future<void>> helpers;
  for (int helper = 1; helper < std::min(threads, count); ++helper) {
    helpers.push_back(std::async(std::launch::async, take_tasks));
  }
  take_tasks();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace understudy
