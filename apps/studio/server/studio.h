// The studio: a page on this computer's loopback address, and the work behind it.
#pragma once
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "understudy/stream.h"

namespace understudy::studio {

struct Options {
  std::vector<std::filesystem::path> files;  ///< Files or folders that the page opens at once.
  int port = 0;                              ///< 0 takes a free one.
  bool opens_browser = true;
  std::function<StreamState()> live;  ///< A stream to show on the first file, if there is one.
  std::function<bool()> has_ended;    ///< Stops the studio as a signal does.
};

/// Tells `on_ready` the page's address, and serves it until SIGINT or SIGTERM. Throws Error.
void serve(const Options& options, const std::function<void(const std::string&)>& on_ready);

}  // namespace understudy::studio
