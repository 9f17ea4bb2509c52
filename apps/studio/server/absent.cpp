// What a build without the studio has in its place.
#include <fmt/format.h>

#include "studio.h"
#include "understudy/error.h"

namespace understudy::studio {

void serve(const Options& /*options*/,
           const std::function<void(const std::string&)>& /*on_ready*/) {
  throw Error(
      ErrorKind::Unsupported,
      fmt::format(
          "this build has no studio, as {}; 'make studio' installs what it needs and builds it",
          UNDERSTUDY_NO_STUDIO));
}

}  // namespace understudy::studio
