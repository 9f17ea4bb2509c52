#pragma once

namespace understudy::cli {

/// Asks the C library for a heap that takes few page faults, which are otherwise a sixth of a short
/// run. It does nothing except with glibc on Linux. To be called before any thread is started.
void tune_heap();

}  // namespace understudy::cli
