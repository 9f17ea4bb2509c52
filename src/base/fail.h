#pragma once
#include <fmt/format.h>

#include <string_view>
#include <utility>

#include "understudy/error.h"

namespace understudy {

/// Throws Error. Parsers leave out the file's name; read_asset puts it in front.
template <typename... Args>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Args...> message, Args&&... args) {
  throw Error(kind, fmt::format(message, std::forward<Args>(args)...));
}

/// Returns `work()`, and puts `file` in front of the message of any Error from it.
template <typename Work>
auto naming_file(std::string_view file, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    fail(error.kind(), "{}: {}", file, error.what());
  }
}

}  // namespace understudy
