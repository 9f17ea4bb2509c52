// Edits to the text of files.
#pragma once
#include "core/files.h"
#include "support/support.h"
#include "understudy/asset.h"

namespace understudy::test {

/// `text` with every `from`, of which there must be one, changed.
inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  EXPECT_THAT(text, testing::HasSubstr(from));
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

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
