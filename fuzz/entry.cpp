// What libFuzzer calls. It passes over arguments that begin with two dashes:
//   understudy-fuzz --target=NAME --folder=WORK WORK/inputs
// The target's seeds are put in WORK/inputs first. Without a target, their names are listed.
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "formats/io/files.h"
#include "fuzz/targets.h"

namespace {
using understudy::fuzz::Target;

struct Choice {
  const Target* target = nullptr;
  std::filesystem::path folder;
};

Choice& choice() {
  static Choice chosen;
  return chosen;
}

std::string_view argument(std::span<char*> arguments, std::string_view prefix) {
  for (const std::string_view word : arguments) {
    if (word.starts_with(prefix)) return word.substr(prefix.size());
  }
  return {};
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const std::span arguments(*argv, *argc);
  const auto targets = understudy::fuzz::targets();
  const std::string_view name = argument(arguments, "--target=");
  const auto target = std::ranges::find(targets, name, &Target::name);
  const std::filesystem::path folder = argument(arguments, "--folder=");
  if (target == targets.end() || folder.empty()) {
    for (const Target& known : targets) fmt::print("{}\n", known.name);
    std::exit(name.empty() ? 0 : 2);
  }
  choice() = {&*target, folder / "scratch"};
  int count = 0;
  for (const std::string& seed : target->seeds(choice().folder)) {
    understudy::write_file(folder / "inputs" / fmt::format("seed-{}", ++count), seed);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  choice().target->run({reinterpret_cast<const char*>(data), size}, choice().folder);
  return 0;
}
// NOLINTEND(readability-identifier-naming)
