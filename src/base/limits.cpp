#include "base/limits.h"

#include "base/fail.h"

namespace understudy {

void Limit::check(double count) const {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
  // A fuzzer would else spend its time on sound inputs that ask for hours of motion.
  const std::uint64_t allowed = most > 1'000'000 ? most / 1000 : most;
#else
  const std::uint64_t allowed = most;
#endif
  if (count <= static_cast<double>(allowed)) return;
  fail(ErrorKind::TooLarge,
       "{:.0f} {} is past the limit of {}; if the file is sound, export a smaller part of it",
       count, what, allowed);
}

}  // namespace understudy
