#include "heap.h"

#include <cstdint>

#if defined(__linux__) && defined(__GLIBC__)
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>

void understudy::cli::tune_heap() {
  constexpr int kMegabyte = 1 << 20;
  constexpr std::size_t kHugePage = std::size_t{2} * kMegabyte;
  // NOLINTBEGIN(concurrency-mt-unsafe,cppcoreguidelines-no-malloc)
  mallopt(M_MMAP_THRESHOLD, 4 * kMegabyte);
  mallopt(M_TOP_PAD, 32 * kMegabyte);
  mallopt(M_TRIM_THRESHOLD, 64 * kMegabyte);
  // A request that the heap has no room for makes it grow by the pad, which is not yet touched.
  void* start = sbrk(0);
  void* volatile const block = std::malloc(kHugePage);
  std::free(block);
  // NOLINTEND(concurrency-mt-unsafe,cppcoreguidelines-no-malloc)
  std::size_t grown = static_cast<char*>(sbrk(0)) - static_cast<char*>(start);
  if (std::align(kHugePage, kHugePage, start, grown) != nullptr) {
    madvise(start, grown, MADV_HUGEPAGE);
  }
}
#else
void understudy::cli::tune_heap() {}
#endif
