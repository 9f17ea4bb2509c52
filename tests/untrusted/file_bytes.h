// Assets to and from bytes, by way of real files.
#pragma once
#include "formats/read_files.h"

namespace understudy::test {

inline Asset read_bytes(const std::string& bytes, const std::string& name) {
  const ScratchFolder folder;
  write_file(folder / name, bytes);
  return read_asset(folder / name);
}

inline std::string saved_bytes(const Asset& character, std::span<const Clip> clips,
                               const std::string& name) {
  const ScratchFolder folder;
  write_asset(folder / name, character, clips);
  return read_file(folder / name);
}

}  // namespace understudy::test
