#include "core/limits.h"

#include "core/fail.h"

namespace understudy {

void Limit::check(double count) const {
  if (count <= static_cast<double>(most)) return;
  fail(ErrorKind::TooLarge,
       "{:.0f} {} is past the limit of {}; if the file is sound, export a smaller part of it",
       count, what, most);
}

}  // namespace understudy
